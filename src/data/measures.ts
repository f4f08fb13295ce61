// What the growing lists of lines and points keep track of, and where the GPU measures their numbers from.
import { boundsOfPoints, BOX, centreOf, clearBox, growBox } from '../math/boxes.js';
import type { Bounds, Vec3 } from '../math/types.js';
import type { Measure } from '../values/growing-list.js';
import { NO_RANGE, originOf, type Range, unionOf, valueListOf } from './values.js';

/** A pivot, or the origin of values, may lie this many of the data's own sides from it, which leaves a float 16 bits for one side. */
const MAX_DRIFT = 256;

export const BOXES: Measure<Float32Array | Float64Array, Float64Array> = {
  leaf: 2048,
  of(points) {
    const bounds = boundsOfPoints(points);
    return bounds ? Float64Array.of(...bounds.min, ...bounds.max) : clearBox(new Float64Array(BOX));
  },
  join(a, b) {
    const box = a.slice();
    growBox(box, b, 0);
    return box;
  },
};

/** Its summaries hold on to no array. */
export const RANGES: Measure<Float32Array | Float64Array, Range> = {
  leaf: 2048,
  of: (numbers) => unionOf(NO_RANGE, valueListOf(numbers)),
  join: unionOf,
};

/** The old one for as long as that is precise, since a new one sends every point to the GPU again. */
export function pivotFor(bounds: Bounds, old?: Vec3): Vec3 {
  const centre = centreOf(bounds);
  const isNear = (part: number, axis: number): boolean =>
    Math.abs(part - centre[axis]) <= MAX_DRIFT * (bounds.max[axis] - bounds.min[axis]);
  return old?.every(isNear) ? old : centre;
}

/** The same, for values. */
export function originFor(range: Range, old = NaN): number {
  const best = originOf(range);
  return best && Math.abs(best - old) <= MAX_DRIFT * (range.max - range.min) ? old : best;
}
