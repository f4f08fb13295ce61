// What a content tells its colormap of the numbers that it holds, and how those are stored on the GPU.
import { clamp } from '../math/vectors.js';

/** Of the numbers that are not NaN. With none, `min` is above `max`. */
export interface Range {
  readonly min: number;
  readonly max: number;
  /** Where a logarithmic domain starts. */
  readonly leastPositive: number;
}

export interface Values extends Range {
  /** The GPU holds each number as a float's distance from this, which keeps the detail of such numbers as times. */
  readonly origin: number;
}

export interface ValueList extends Values {
  readonly list: ArrayLike<number>;
  readonly hasGaps: boolean;
}

export const NO_RANGE: Range = { min: Infinity, max: -Infinity, leastPositive: Infinity };

export const unionOf = (a: Range, b: Range): Range => ({
  min: Math.min(a.min, b.min),
  max: Math.max(a.max, b.max),
  leastPositive: Math.min(a.leastPositive, b.leastPositive),
});

/** 0 unless all the numbers are far from it, so that a logarithmic scale keeps its small ones. */
export const originOf = ({ min, max }: Range): number =>
  min > max ? 0 : min > max / 2 && min > 0 ? min : max < min / 2 && max < 0 ? max : 0;

export function valueListOf(list: ArrayLike<number>): ValueList {
  // Literals keep these unboxed in the loop.
  let min = Infinity,
    max = -Infinity,
    leastPositive = Infinity;
  let hasGaps = false;
  for (let at = 0; at < list.length; at++) {
    const value = list[at];
    if (value < min) min = value;
    if (value > max) max = value;
    if (value < leastPositive && value > 0) leastPositive = value;
    if (value !== value) hasGaps = true;
  }
  return { min, max, leastPositive, origin: originOf({ min, max, leastPositive }), list, hasGaps };
}

/** A copy of x y z positions, with NaN for each that has NaN in a list. */
export function without(positions: Float64Array, list: ArrayLike<number>): Float64Array {
  const stride = (list.length * 3) / positions.length;
  const kept = positions.slice();
  for (let at = 0; at < list.length; at++) {
    if (list[at] !== list[at]) kept.fill(NaN, Math.floor(at / stride) * 3, Math.floor(at / stride) * 3 + 3);
  }
  return kept;
}

/** Shaders cannot rely on NaN, so this stands for it. It swamps whatever it is interpolated with. */
export const UNKNOWN_OFFSET = 1e36;
export const MAX_OFFSET = 1e31;

/** A number as the GPU holds it. */
export const offsetOf = (value: number, origin: number): number =>
  value === value ? clamp(value - origin, -MAX_OFFSET, MAX_OFFSET) : UNKNOWN_OFFSET;
