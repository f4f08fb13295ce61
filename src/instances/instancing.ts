// The store's instancing stage: below a row that has instance lists, it swaps each row's content for a `Repeated`.
import { showsUnknown } from '../data/forms.js';
import { without } from '../data/values.js';
import type { Geometry } from '../geometry/geometry.js';
import type { Billboard } from '../labels/billboard.js';
import { AFFINE, IDENTITY, multiply } from '../math/affine.js';
import { areEqual, cached } from '../math/arrays.js';
import { CONTENT, TRANSFORM } from '../scene/changes.js';
import type { Store } from '../scene/store.js';
import { NONE } from '../scene/tree.js';
import { type Copies, copiesOf, type InstanceLists } from './copies.js';
import { Repeated } from './repeated.js';

const toCopy = new Float64Array(AFFINE);
const found = new Float64Array(AFFINE);

const known = new WeakMap<Copies, Copies>();
const withKnownValues = (copies: Copies): Copies =>
  cached(known, copies, () => copiesOf(copies.row, { ...copies, positions: without(copies.positions, copies.values!.list) }));

export class Instancing {
  /** Called for a row that cannot be instanced, and is drawn once: one of another kind, or with lists of its own. */
  onUnsupported?: (row: number) => void;
  readonly #copies = new Map<number, Copies>();
  /** Neighbouring sets mostly place their child alike, and then share this matrix. */
  #lastInner: Float64Array = Float64Array.from(IDENTITY);

  constructor(readonly store: Store) {}

  /** Repeats the surfaces and billboards below a row, or with null ends that. The lists are kept, not copied or checked. */
  set(row: number, lists: InstanceLists | null): void {
    if (lists?.values) this.store.mapping.active = true;
    if (lists) this.#copies.set(row, copiesOf(row, lists, this.#copies.get(row)));
    else this.#copies.delete(row);
    this.store.touch(row, TRANSFORM);
  }

  /** The lists of the nearest row above this one that has any. */
  copiesAbove(row: number): Copies | undefined {
    const { parent } = this.store;
    let copies: Copies | undefined;
    while (this.#copies.size && !copies && (row = parent[row]) !== NONE) copies = this.#copies.get(row);
    return copies;
  }

  /** Returns CONTENT if it has changed what the row shows. */
  apply(row: number): number {
    const { store } = this;
    const shown = store.content[row];
    const before = shown instanceof Repeated ? (shown as Repeated) : undefined;
    const lists = shown && this.copiesAbove(row);
    if (!lists && !before) return 0;
    const one = (store.content[row] = before?.one ?? shown) as Geometry | Billboard;
    if (!lists || !one.bounds) return before ? CONTENT : 0;
    if (one.kind !== 'surface' && one.kind !== 'billboard') {
      this.onUnsupported?.(row);
      return 0;
    }
    if (this.copiesAbove(lists.row)) this.onUnsupported?.(lists.row);
    for (let at = 0; at < AFFINE; at++) toCopy[at] = store.local[row * AFFINE + at];
    for (let above = store.parent[row]; above !== lists.row; above = store.parent[above]) {
      multiply(toCopy, 0, store.local, above * AFFINE, toCopy, 0);
    }
    store.contentMatrix(row, found, 0, toCopy, 0);
    const inner = before && areEqual(before.inner, found) ? before.inner : this.#shared(found);
    const copies = store.clamping.liftCopies(
      row,
      lists.values?.hasGaps && !showsUnknown(store.style[row].colormap) ? withKnownValues(lists) : lists,
    );
    const same = before?.copies === copies && inner === before.inner;
    store.content[row] = same ? before : new Repeated(one, copies, inner, before);
    return same ? 0 : CONTENT;
  }

  #shared(matrix: Float64Array): Float64Array {
    if (!areEqual(this.#lastInner, matrix)) this.#lastInner = matrix.slice();
    return this.#lastInner;
  }
}
