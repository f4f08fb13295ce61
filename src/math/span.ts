import { RADIANS } from './affine.js';
import type { Vec3 } from './types.js';
import { cross, distance, dot, subtract } from './vectors.js';

/** What a dimension measures: the length between two points, or the angle between them at a third. */
export interface Span {
  readonly from: Vec3;
  readonly to: Vec3;
  readonly via: Vec3 | null;
}

/** An angle is in degrees, from 0 to 180. */
export function sizeOfSpan({ from, to, via }: Span): number {
  if (!via) return distance(from, to);
  const [a, b] = [subtract(from, via), subtract(to, via)];
  return Math.atan2(Math.hypot(...cross(a, b)), dot(a, b)) / RADIANS;
}
