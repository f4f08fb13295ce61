// What the pointer and the keyboard have singled out. Marks are drawn over a store and are no part of it, so nothing fits or picks them.
import { AFFINE, IDENTITY, invert, transform } from '../math/affine.js';
import type { Bounds, Vec3 } from '../math/types.js';
import { boundsOfReach } from '../scene/measure.js';
import type { Store } from '../scene/store.js';

export interface Marks {
  readonly color: number;
  /** Rows that get a ring, with their subtrees. */
  readonly ringed: readonly number[];
  /** Of instances, only this one is ringed. */
  readonly index: number | null;
  /** The eight corners of a translucent box, in the world. */
  readonly box?: readonly Vec3[];
  /** The last frame's answer: the lines, labels and decals that it drew a ring round. */
  flatRows?: ReadonlySet<number>;
}

export const marksOf = new WeakMap<Store, Marks>();

/** Bit 0 of a corner's number is its x, bit 1 its y and bit 2 its z. */
export const cornersOf = ({ min, max }: Bounds, scale = 1): Vec3[] =>
  Array.from({ length: 8 }, (_, corner) => {
    const along = (axis: number): number =>
      (min[axis] + max[axis] + (max[axis] - min[axis]) * ((corner >> axis) & 1 ? scale : -scale)) / 2;
    return [along(0), along(1), along(2)];
  });

const BOX_SCALE = 1.1;

/** A box round some rows and their subtrees, or round one instance among them, turned as they are. */
export function boxAround(store: Store, rows: readonly number[], index: number | null): Vec3[] | undefined {
  const repeated = index === null ? undefined : store.subtrees(rows).find((row) => store.shown(row)?.copyAt);
  const copy = repeated && store.content[repeated]!.copyAt!(store, repeated, index!);
  let matrix = copy ? copy.matrix : store.world.slice(rows[0] * AFFINE, (rows[0] + 1) * AFFINE);
  const inverse = Float64Array.from(IDENTITY);
  if (!copy && !invert(inverse, matrix)) matrix = inverse;
  const bounds = copy ? copy.bounds : boundsOfReach(store.reach(rows), inverse);
  return bounds ? cornersOf(bounds, BOX_SCALE).map((corner) => transform(matrix, 0, corner)) : undefined;
}
