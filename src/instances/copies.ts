// The lists of a `<d3-instances>`. They reach the rows below it as a style.
import { AFFINE, setEuler } from '../math/affine.js';
import { boundsOfPoints } from '../math/boxes.js';
import type { Bounds } from '../math/types.js';

export interface Copies {
  /** The row in whose space the lists are. */
  readonly row: number;
  readonly count: number;
  /** Three numbers for each copy. */
  readonly positions: Float64Array;
  readonly rotations: Float64Array | null;
  /** Three numbers for each copy, or one. */
  readonly scales: Float64Array | null;
  readonly colors: Uint32Array | null;
  /** Of the positions; and the least and greatest scale along each axis. Null if there are none. */
  readonly places: Bounds | null;
  readonly scaleRange: Bounds | null;
}

/** Its lists are replaced in place, which spares the rows below a new style. Touch its row afterwards. */
export interface CopySource {
  readonly row: number;
  copies: Copies;
  /** Hears of content that cannot be repeated. */
  refuse(row: number): void;
}

export const scaleOf = ({ scales, count }: Copies, index: number, axis: number): number =>
  scales ? scales[scales.length > count ? index * 3 + axis : index] : 1;

export function copyMatrix(out: Float64Array, copies: Copies, index: number): Float64Array {
  const { positions, rotations } = copies;
  const at = index * 3;
  if (rotations) setEuler(out, 0, rotations[at], rotations[at + 1], rotations[at + 2]);
  else setEuler(out, 0, 0, 0, 0);
  for (let part = 0; part < 9; part++) out[part] *= scaleOf(copies, index, (part / 3) | 0);
  for (let part = 9; part < AFFINE; part++) out[part] = positions[at + part - 9];
  return out;
}

export function rangeOfScales(scales: Float64Array, count: number): Bounds | null {
  if (scales.length > count) return boundsOfPoints(scales);
  let [least, most] = [Infinity, -Infinity];
  for (let index = 0; index < count; index++) {
    if (scales[index] < least) least = scales[index];
    if (scales[index] > most) most = scales[index];
  }
  return { min: [least, least, least], max: [most, most, most] };
}
