// The store's stage for exploded views. It shifts rows in the world, and leaves their own transforms as they are.
// Centres are those of boxes in the exploded row's own space, so no part's axes or origin matter, nor how the whole is turned.
import { AFFINE, IDENTITY, multiply } from '../math/affine.js';
import { withRoom } from '../math/arrays.js';
import { BOX, clearBox, growBox, isEmptyBox } from '../math/boxes.js';
import { TRANSFORM } from './changes.js';
import { measureBox } from './measure.js';
import type { Store } from './store.js';
import { NONE } from './tree.js';

/** Among a row's `ownFlags`: it is a model's root; it is one of a model's nodes or meshes, or was inserted among them. */
export const HOLDS_MODEL = 256;
export const IN_MODEL = 512;

const scratch = new Float64Array(AFFINE);

export class Explosions {
  /** By exploded row. */
  readonly amounts = new Map<number, number>();
  /** By exploded row: the rows that it shifts. */
  readonly #shifted = new Map<number, number[]>();
  /** The exploded rows below which nothing has changed since they were measured. */
  readonly #measured = new Set<number>();
  /** By row: the exploded row that shifts it, or 0; and how far, for an amount of 1. */
  #roots = new Int32Array(0);
  #shifts = new Float64Array(0);
  /** By row, while measuring: its transform, the box of its subtree, and how many of its children have a box. */
  #matrices = new Float64Array(0);
  #boxes = new Float64Array(0);
  #partCounts = new Uint32Array(0);

  constructor(readonly store: Store) {}

  /** Then touch the row's TRANSFORM. A row with an amount, even 0, is one part to the explosions above it. */
  set(row: number, amount: number | null): void {
    if (amount !== null) this.amounts.set(row, amount);
    else if (this.amounts.delete(row)) {
      this.#release(this.#shifted.get(row), row);
      this.#shifted.delete(row);
      this.#measured.delete(row);
    }
  }

  /** The row has moved or changed shape, or is about to leave its parent. */
  noteChange(row: number): void {
    while (this.#measured.size && (row = this.store.parent[row]) !== NONE) this.#measured.delete(row);
  }

  /** Puts back those of the rows that still have this root. */
  #release(rows: readonly number[] = [], root: number): void {
    for (const row of rows) {
      if (this.#roots[row] !== root) continue;
      this.#roots[row] = 0;
      this.store.touch(row, TRANSFORM);
    }
  }

  /** Shifts a row whose world transform has just been derived. */
  apply(row: number): void {
    const root = this.#roots[row];
    if (!root) return;
    const { world } = this.store;
    const amount = this.amounts.get(root)!;
    const shifts = this.#shifts;
    for (let axis = 0, at = root * AFFINE; axis < 3; axis++, at++) {
      const shift = world[at] * shifts[row * 3] + world[at + 3] * shifts[row * 3 + 1] + world[at + 6] * shifts[row * 3 + 2];
      world[row * AFFINE + 9 + axis] += shift * amount;
    }
  }

  /** Measures the explosions that have changed, and touches only the rows that this moves. */
  settle(): void {
    const { store } = this;
    for (const [root, amount] of this.amounts) {
      if (!amount || this.#measured.has(root)) continue;
      this.#measured.add(root);
      this.#roots = withRoom(this.#roots, store.size);
      this.#shifts = withRoom(this.#shifts, store.size * 3);
      this.#matrices = withRoom(this.#matrices, store.size * AFFINE);
      this.#boxes = withRoom(this.#boxes, store.size * BOX);
      this.#partCounts = withRoom(this.#partCounts, store.size);
      this.#matrices.set(IDENTITY, root * AFFINE);
      this.#measure(root);
      // A negative root marks the rows that have yet to be found again.
      const before = this.#shifted.get(root) ?? [];
      for (const row of before) if (this.#roots[row] === root) this.#roots[row] = -root;
      this.#shifted.set(root, []);
      this.#spread(root, root, 1);
      this.#release(before, -root);
    }
  }

  /** What a page puts inside a shape, a model or a part only follows it. */
  #isPart(row: number, parent: number): boolean {
    const { content, ownFlags } = this.store;
    return ownFlags[parent] & (HOLDS_MODEL | IN_MODEL) ? !!(ownFlags[row] & IN_MODEL) : !content[parent];
  }

  /** Hidden rows count too, so that hiding one moves no other. Labels do not. */
  #measure(row: number): void {
    const { store } = this;
    const matrices = this.#matrices;
    const boxes = this.#boxes;
    const content = store.content[row];
    if (!content?.bounds || content.screenSides) clearBox(boxes, row * BOX);
    else measureBox(boxes, row * BOX, store.contentMatrix(row, scratch, 0, matrices), content.bounds);
    this.#partCounts[row] = 0;
    for (let child = store.firstChild[row]; child !== NONE; child = store.nextSibling[child]) {
      clearBox(boxes, child * BOX);
      if (!this.#isPart(child, row)) continue;
      multiply(matrices, child * AFFINE, matrices, row * AFFINE, store.local, child * AFFINE);
      this.#measure(child);
      growBox(boxes, boxes, child * BOX, row * BOX);
      if (!isEmptyBox(boxes, child * BOX)) this.#partCounts[row]++;
    }
  }

  /** Each level moves less than the one above, so that an assembly's parts stay nearer to each other than to the rest. */
  #spread(root: number, row: number, level: number): void {
    const { store } = this;
    const boxes = this.#boxes;
    const splits = this.#partCounts[row] > 1;
    for (let child = store.firstChild[row]; child !== NONE; child = store.nextSibling[child]) {
      // The meshes of one node are one part.
      if (isEmptyBox(boxes, child * BOX) || (store.ownFlags[child] & IN_MODEL && store.content[child])) continue;
      for (let axis = 0; axis < 3; axis++) {
        const own = child * BOX + axis;
        const whole = row * BOX + axis;
        const shift = (boxes[own] - boxes[whole] + (boxes[own + 3] - boxes[whole + 3])) / 2 / level;
        if (shift !== this.#shifts[child * 3 + axis] || this.#roots[child] !== -root) store.touch(child, TRANSFORM);
        this.#shifts[child * 3 + axis] = shift;
      }
      this.#roots[child] = root;
      this.#shifted.get(root)!.push(child);
      if (!store.content[child] && !this.amounts.has(child)) this.#spread(root, child, level + +splits);
    }
  }
}
