// The bounds of what a row holds, in that row's own space.
import { AFFINE, IDENTITY, multiply } from '../math/affine.js';
import { withRoom } from '../math/arrays.js';
import { boundsOfBox, BOX, clearBox, growBox } from '../math/boxes.js';
import type { Bounds } from '../math/types.js';
import type { Changes } from '../scene/changes.js';
import { measureBox } from '../scene/measure.js';
import { HIDDEN, type Store } from '../scene/store.js';
import { NONE } from '../scene/tree.js';

const [matrix, box] = [new Float64Array(AFFINE), new Float64Array(BOX)];
/** While measuring, by row: from its space to that of the one measured. It is as long as the store, so all its charts share it. */
const relatives = new WeakMap<Store, Float64Array<ArrayBuffer>>();

/** Measured through the rows' own transforms: the way back from the world would lose the last digits of a time. */
export class DataBounds {
  readonly #changes: Changes;
  #measured = new Set<number>();

  /** `skipped` is a child that holds no data. */
  constructor(
    readonly store: Store,
    readonly row: number,
    readonly skipped: number,
  ) {
    this.#changes = store.watch();
    this.#changes.clear();
  }

  /** Whether the data may have changed since this was made or last asked. */
  takeChanges(): boolean {
    const { store } = this;
    const { rows, count } = this.#changes;
    const isData = (row: number): boolean =>
      this.#measured.has(row) || (store.isWithin(row, this.row) && !store.isWithin(row, this.skipped));
    const changed = count > 0 && rows.subarray(0, count).some(isData);
    this.#changes.clear();
    return changed;
  }

  /** `dataOf` may give a row's bounds, in its own space, in place of its content's. */
  measure(dataOf: (row: number) => Bounds | null | undefined): Bounds | null {
    const { store } = this;
    const relative = withRoom(relatives.get(store) ?? new Float64Array(0), store.size * AFFINE);
    relatives.set(store, relative);
    const all = clearBox(new Float64Array(BOX));
    relative.set(IDENTITY, this.row * AFFINE);
    this.#measured = new Set([this.row]);
    for (const parent of this.#measured) {
      for (let row = store.firstChild[parent]; row !== NONE; row = store.nextSibling[row]) {
        if (row === this.skipped || store.ownFlags[row] & HIDDEN) continue;
        this.#measured.add(row);
        multiply(relative, row * AFFINE, relative, parent * AFFINE, store.local, row * AFFINE);
        const bounds = store.content[row]?.bounds;
        if (!bounds) continue;
        const own = dataOf(row);
        if (own) measureBox(box, 0, relative.subarray(row * AFFINE), own);
        else measureBox(box, 0, store.contentMatrix(row, matrix, 0, relative), bounds);
        growBox(all, box, 0);
      }
    }
    return boundsOfBox(all);
  }

  destroy(): void {
    this.store.unwatch(this.#changes);
  }
}
