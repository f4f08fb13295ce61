// Web Mercator, in which the world is a unit square: u runs east from the date line, and v south from 85° north.
import { RADIANS } from '../math/affine.js';
import type { Vec2 } from '../math/types.js';

export const fromMercator = (u: number, v: number): Vec2 => [
  u * 360 - 180,
  Math.atan(Math.sinh(Math.PI * (1 - 2 * v))) / RADIANS,
];

export const toMercator = ([lng, lat]: readonly number[]): Vec2 => [
  lng / 360 + 0.5,
  0.5 - Math.asinh(Math.tan(lat * RADIANS)) / (2 * Math.PI),
];

/** A difference in u, the short way round. */
export const wrapped = (u: number): number => u - Math.round(u);
