// Vectors as values: for work on a handful of them, where clarity wins over reuse of arrays.
import { normalized } from './affine.js';
import type { Vec2, Vec3 } from './types.js';

export const ORIGIN: Vec3 = [0, 0, 0];
export const UNIT: Vec3 = [1, 1, 1];
export const BASIS: readonly Vec3[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

/** The three numbers from `at` on. */
export const vectorAt = (list: ArrayLike<number>, at: number): Vec3 => [list[at], list[at + 1], list[at + 2]];

export const dot = (a: Vec3, b: Vec3): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

export const clamp = (value: number, low: number, high: number): number => Math.min(Math.max(value, low), high);

/** `a + b * times` */
export const add = (a: Vec3, b: Vec3, times = 1): Vec3 => [a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times];

export const subtract = (a: Vec3, b: Vec3): Vec3 => add(a, b, -1);

export const scale = (a: Vec3, times: number): Vec3 => add([0, 0, 0], a, times);

export const cross = (a: Vec3, b: Vec3): Vec3 => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

export const distance = (a: Vec3, b: Vec3): number => Math.hypot(...subtract(a, b));

/** The direction of what is left of `a` across a unit axis, or null if it lies along that axis. */
export function across(a: Vec3, axis: Vec3): Vec3 | null {
  const side = cross(axis, a);
  return Math.hypot(...side) > 1e-7 * Math.hypot(...a) ? normalized(cross(side, axis)) : null;
}

/** Rodrigues' rotation about a unit axis, by radians. */
export function rotated(a: Vec3, axis: Vec3, angle: number): Vec3 {
  const cos = Math.cos(angle);
  return add(add(scale(a, cos), cross(axis, a), Math.sin(angle)), axis, dot(axis, a) * (1 - cos));
}

export const dot2 = (a: Vec2, b: Vec2): number => a[0] * b[0] + a[1] * b[1];

export const add2 = (a: Vec2, b: Vec2, times = 1): Vec2 => [a[0] + b[0] * times, a[1] + b[1] * times];

export const distance2 = (a: Vec2, b: Vec2): number => Math.hypot(a[0] - b[0], a[1] - b[1]);
