// The lists that place the copies of an instanced row.
import { type ValueList, without } from '../data/values.js';
import { AFFINE, setEuler } from '../math/affine.js';
import { boundsOfPoints } from '../math/boxes.js';
import type { Bounds } from '../math/types.js';
import { WHITE } from '../values/color.js';
import { hasGaps } from '../values/data-lists.js';

export interface InstanceLists {
  /** x y z for each copy. */
  readonly positions: Float64Array;
  /** Degrees about X, then Y, then Z, for each copy. */
  readonly rotations?: Float64Array | null;
  /** Three numbers for each copy, or one. */
  readonly scales?: Float64Array | null;
  /** Packed, one for each copy. */
  readonly colors?: Uint32Array | null;
  /** One for each copy, used instead of `colors`. */
  readonly values?: ValueList | null;
}

/** A copy that has NaN in any list is missing. Its position is then NaN, and its colour is clear. */
export interface Copies extends Required<InstanceLists> {
  /** The row in whose space the lists are. */
  readonly row: number;
  readonly count: number;
  readonly hasGaps: boolean;
  /** The bounds of the positions. Null if there are none. */
  readonly places: Bounds | null;
  /** The least and greatest scale along each axis. */
  readonly scaleRange: Bounds | null;
}

/** Lists that are the same objects as in `old` are not measured again. */
export function copiesOf(row: number, lists: InstanceLists, old?: Copies): Copies {
  const { rotations = null, scales = null, values = null } = lists;
  const count = lists.positions.length / 3;
  const positions = [rotations, scales].reduce<Float64Array>(
    (kept, list) => (list && hasGaps(list) ? without(kept, list) : kept),
    lists.positions,
  );
  const gaps = hasGaps(positions);
  const own = values ? null : (lists.colors ?? null);
  const clear = (_: number, index: number): number => (Number.isNaN(positions[index * 3]) ? 0 : (own?.[index] ?? WHITE));
  const colors = gaps && !values ? new Uint32Array(count).map(clear) : own;
  const places = positions === old?.positions ? old.places : boundsOfPoints(positions);
  const scaleRange = scales === old?.scales && count === old.count ? old.scaleRange : scales && rangeOfScales(scales, count);
  return { row, count, hasGaps: gaps, positions, rotations, scales, colors, values, places, scaleRange };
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

function rangeOfScales(scales: Float64Array, count: number): Bounds | null {
  if (scales.length > count) return boundsOfPoints(scales);
  let [least, most] = [Infinity, -Infinity];
  for (let index = 0; index < count; index++) {
    if (scales[index] < least) least = scales[index];
    if (scales[index] > most) most = scales[index];
  }
  return { min: [least, least, least], max: [most, most, most] };
}
