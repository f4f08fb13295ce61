import { resized } from '../math/arrays.js';

export const ROOT = 0;
export const NONE = -1;

/** Rows linked as a tree, with siblings in no order. Freed rows are used again. */
export class Tree {
  /** One past the highest row ever used. */
  size = 0;
  capacity = 0;
  parent = new Int32Array(0);
  firstChild = new Int32Array(0);
  nextSibling = new Int32Array(0);
  #previousSibling = new Int32Array(0);
  readonly #freed: number[] = [];

  protected grow(capacity: number): void {
    this.capacity = capacity;
    this.parent = resized(this.parent, capacity);
    this.firstChild = resized(this.firstChild, capacity);
    this.nextSibling = resized(this.nextSibling, capacity);
    this.#previousSibling = resized(this.#previousSibling, capacity);
  }

  /** Makes room for more rows: at least `count` in all. Growing once spares copying the arrays many times. */
  reserve(count: number): void {
    this.grow(Math.ceil(Math.max(16, this.capacity * 1.4, count * 1.05)));
  }

  protected allocate(): number {
    const row = this.#freed.pop() ?? this.size++;
    if (row === this.capacity) this.reserve(0);
    this.parent[row] = this.firstChild[row] = NONE;
    return row;
  }

  protected free(row: number): void {
    this.#freed.push(row);
  }

  protected link(row: number, parent: number): void {
    const { firstChild, nextSibling } = this;
    const previousSibling = this.#previousSibling;
    if (this.parent[row] !== NONE) {
      const previous = previousSibling[row];
      const next = nextSibling[row];
      if (previous === NONE) firstChild[this.parent[row]] = next;
      else nextSibling[previous] = next;
      if (next !== NONE) previousSibling[next] = previous;
    }
    this.parent[row] = parent;
    if (parent === NONE) return;
    previousSibling[row] = NONE;
    nextSibling[row] = firstChild[parent];
    if (firstChild[parent] !== NONE) previousSibling[firstChild[parent]] = row;
    firstChild[parent] = row;
  }

  /** The rows and all below them. */
  subtrees(roots: readonly number[]): number[] {
    const rows = [...roots];
    for (let index = 0; index < rows.length; index++) {
      for (let child = this.firstChild[rows[index]]; child !== NONE; child = this.nextSibling[child]) rows.push(child);
    }
    return rows;
  }

  isWithin(row: number, ancestor: number): boolean {
    while (row !== NONE && row !== ancestor) row = this.parent[row];
    return row !== NONE;
  }
}
