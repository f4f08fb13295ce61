// The hover and keyboard highlight. It is drawn over a store and is no part of it, so nothing fits or picks it.
import { Repeated } from '../instances/repeated.js';
import { AFFINE, IDENTITY, invert, transform } from '../math/affine.js';
import { cornersOf } from '../math/boxes.js';
import type { Vec3 } from '../math/types.js';
import { boundsOfReach } from '../scene/measure.js';
import type { Store } from '../scene/store.js';

export interface Highlight {
  readonly color: number;
  /** Rows that get a selection outline, with their subtrees. */
  readonly outlined: readonly number[];
  /** Of instances, only this one is outlined. */
  readonly index: number | null;
  /** The eight corners of a translucent box, in the world. */
  readonly box?: readonly Vec3[];
}

const BOX_SCALE = 1.1;

/** A box round some rows and their subtrees, or round one instance among them, turned as they are. */
export function boxAround(store: Store, rows: readonly number[], index: number | null): Vec3[] | undefined {
  const repeated = index === null ? undefined : store.subtrees(rows).find((row) => store.shown(row) instanceof Repeated);
  const copy = repeated && (store.content[repeated] as Repeated).copyAt(store, repeated, index!);
  let matrix = copy ? copy.matrix : store.world.slice(rows[0] * AFFINE, (rows[0] + 1) * AFFINE);
  const inverse = Float64Array.from(IDENTITY);
  if (!copy && !invert(inverse, matrix)) matrix = inverse;
  const bounds = copy ? copy.bounds : boundsOfReach(store.reach(rows), inverse);
  return bounds ? cornersOf(bounds, BOX_SCALE).map((corner) => transform(matrix, 0, corner)) : undefined;
}
