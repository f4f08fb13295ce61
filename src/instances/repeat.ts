// Swaps what each row below `<d3-instances>` shows for its copies.
import type { Geometry } from '../geometry/geometry.js';
import type { Billboard } from '../labels/billboard.js';
import { AFFINE, IDENTITY, multiply } from '../math/affine.js';
import { areEqual } from '../math/arrays.js';
import { CONTENT } from '../scene/changes.js';
import type { Store } from '../scene/store.js';
import { Repeated } from './repeated.js';

const below = new Float64Array(AFFINE);
const found = new Float64Array(AFFINE);
/** Neighbours mostly hold their child alike, and then share this. */
let lastInner: Float64Array = Float64Array.from(IDENTITY);

/** The store's `repeater`. Returns CONTENT if it has changed what the row shows. */
export function repeat(store: Store, row: number): number {
  const source = store.style[row].copies;
  const shown = store.content[row];
  const before = shown instanceof Repeated ? (shown as Repeated) : undefined;
  if (!shown || !(source || before)) return 0;
  const one = (store.content[row] = before?.one ?? shown) as Geometry | Billboard;
  if (!source || !one.bounds) return before ? CONTENT : 0;
  if (one.kind !== 'surface' && one.kind !== 'billboard') {
    source.refuse(row);
    return 0;
  }
  for (let at = 0; at < AFFINE; at++) below[at] = store.local[row * AFFINE + at];
  for (let above = store.parent[row]; above > 0 && above !== source.row; above = store.parent[above]) {
    multiply(below, 0, store.local, above * AFFINE, below, 0);
  }
  store.contentMatrix(row, found, 0, below, 0);
  const inner =
    before && areEqual(before.inner, found) ? before.inner : areEqual(lastInner, found) ? lastInner : (lastInner = found.slice());
  const copies = store.lifter?.liftCopies(row, source.copies) ?? source.copies;
  const same = before?.copies === copies && inner === before.inner;
  store.content[row] = same ? before : new Repeated(one, copies, inner, before);
  return same ? 0 : CONTENT;
}
