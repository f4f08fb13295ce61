// Which of a store's rows comes later in the document. Rows are numbered only when that is asked.
import { resized, withRoom } from '../math/arrays.js';
import { ROOT, type Tree } from './tree.js';

/** When more rows than this have come or moved, all are numbered afresh. */
const MAX_MOVED = 512;

/** Where the order of rows comes from, such as the DOM. */
export interface RowOrder {
  /** Gives each row a number that is greater for what comes later. Rows that it leaves at 0 follow their parent. */
  numberAll(order: Uint32Array): void;
  /** Numbers only these rows, among the rest. False if it cannot. */
  numberMoved(order: Uint32Array, moved: Set<number>): boolean;
}

export class DocumentOrder {
  /** Rises whenever rows are added or moved, and `byRow` may differ. */
  version = 0;
  source?: RowOrder;
  #order = new Uint32Array(0);
  /** By row: `version` when it was added. */
  #addedAt = new Float64Array(0);
  /** The rows that have come or moved since they were numbered, while those are few. */
  #moved?: Set<number>;

  constructor(readonly tree: Tree) {}

  grow(capacity: number): void {
    this.#addedAt = resized(this.#addedAt, capacity);
  }

  noteAdded(row: number): void {
    this.#addedAt[row] = this.version;
  }

  noteMoved(row: number): void {
    this.version++;
    if (this.#moved && this.#moved.add(row).size > MAX_MOVED) this.#moved = undefined;
  }

  /** Negative if `a` comes before `b`. Rows with no element, such as a model's, come as they were added. */
  compare(a: number, b: number): number {
    const order = this.byRow();
    return order[a] - order[b] || this.#addedAt[a] - this.#addedAt[b];
  }

  /** A number that is greater for what comes later. */
  byRow(): Uint32Array {
    if (this.#moved?.size === 0) return this.#order;
    const { tree, source } = this;
    const order = (this.#order = withRoom(this.#order, tree.size));
    if (!this.#moved || !source?.numberMoved(order, this.#moved)) {
      source?.numberAll(order.fill(0));
      for (const row of tree.subtrees([ROOT])) if (row !== ROOT) order[row] ||= order[tree.parent[row]];
    }
    this.#moved = new Set();
    return order;
  }
}
