// Affine transforms as 12 doubles inside a larger array: the x, y and z axes, then the origin.
// gl-matrix takes whole arrays only, and a view for each row of the store would cost more than the row.
import type { Vec3, Vec4 } from './types.js';

export const AFFINE = 12;
export const IDENTITY: readonly number[] = [1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0];
export const RADIANS = Math.PI / 180;

/** Turns about X, then Y, then Z, in degrees. Writes the axes only. */
export function setEuler(out: Float64Array, at: number, x: number, y: number, z: number): void {
  const sx = x && Math.sin(x * RADIANS);
  const cx = x ? Math.cos(x * RADIANS) : 1;
  const sy = y && Math.sin(y * RADIANS);
  const cy = y ? Math.cos(y * RADIANS) : 1;
  const sz = z && Math.sin(z * RADIANS);
  const cz = z ? Math.cos(z * RADIANS) : 1;
  out[at] = cy * cz;
  out[at + 1] = cy * sz;
  out[at + 2] = -sy;
  out[at + 3] = sx * sy * cz - cx * sz;
  out[at + 4] = sx * sy * sz + cx * cz;
  out[at + 5] = sx * cy;
  out[at + 6] = cx * sy * cz + sx * sz;
  out[at + 7] = cx * sy * sz - sx * cz;
  out[at + 8] = cx * cy;
}

/** Writes the axes only. The quaternion need not be of unit length. */
export function setQuaternion(out: Float64Array, at: number, { 0: x, 1: y, 2: z, 3: w }: Vec4): void {
  const twice = 2 / (x * x + y * y + z * z + w * w);
  out[at] = 1 - twice * (y * y + z * z);
  out[at + 1] = twice * (x * y + z * w);
  out[at + 2] = twice * (x * z - y * w);
  out[at + 3] = twice * (x * y - z * w);
  out[at + 4] = 1 - twice * (x * x + z * z);
  out[at + 5] = twice * (y * z + x * w);
  out[at + 6] = twice * (x * z + y * w);
  out[at + 7] = twice * (y * z - x * w);
  out[at + 8] = 1 - twice * (x * x + y * y);
}

/** Completes a transform whose rotation is already written. */
export function scaleAndMove(out: Float64Array, at: number, scale: Vec3, position: Vec3): void {
  for (let axis = 0; axis < 3; axis++) {
    const factor = scale[axis];
    const column = at + axis * 3;
    out[column] *= factor;
    out[column + 1] *= factor;
    out[column + 2] *= factor;
    out[at + 9 + axis] = position[axis];
  }
}

export function setMatrix(out: Float64Array, at: number, matrix: ArrayLike<number>): void {
  for (let index = 0; index < AFFINE; index++) out[at + index] = matrix[index + Math.floor(index / 3)];
}

/** As 16 numbers by column. */
export const toMatrix = (m: ArrayLike<number>): number[] =>
  Array.from({ length: 16 }, (_, index) => (index % 4 < 3 ? m[index - (index >> 2)] + 0 : index === 15 ? 1 : 0));

/** out = a × b. `out` may be `b`. */
export function multiply(out: Float64Array, at: number, a: Float64Array, aAt: number, b: Float64Array, bAt: number): void {
  const a0 = a[aAt],
    a1 = a[aAt + 1],
    a2 = a[aAt + 2];
  const a3 = a[aAt + 3],
    a4 = a[aAt + 4],
    a5 = a[aAt + 5];
  const a6 = a[aAt + 6],
    a7 = a[aAt + 7],
    a8 = a[aAt + 8];
  for (let column = 0; column < AFFINE; column += 3) {
    const x = b[bAt + column],
      y = b[bAt + column + 1],
      z = b[bAt + column + 2];
    out[at + column] = a0 * x + a3 * y + a6 * z;
    out[at + column + 1] = a1 * x + a4 * y + a7 * z;
    out[at + column + 2] = a2 * x + a5 * y + a8 * z;
  }
  out[at + 9] += a[aAt + 9];
  out[at + 10] += a[aAt + 10];
  out[at + 11] += a[aAt + 11];
}

export const determinant = (m: Float64Array, at = 0): number =>
  m[at] * (m[at + 4] * m[at + 8] - m[at + 5] * m[at + 7]) +
  m[at + 1] * (m[at + 5] * m[at + 6] - m[at + 3] * m[at + 8]) +
  m[at + 2] * (m[at + 3] * m[at + 7] - m[at + 4] * m[at + 6]);

/** Writes the inverse at the start of `out`, which may be `m`. False if the transform flattens space. */
export function invert(out: Float64Array, m: Float64Array, at = 0): boolean {
  const volume = determinant(m, at);
  if (!volume) return false;
  const a = m[at],
    b = m[at + 1],
    c = m[at + 2],
    d = m[at + 3],
    e = m[at + 4],
    f = m[at + 5];
  const g = m[at + 6],
    h = m[at + 7],
    i = m[at + 8],
    x = m[at + 9],
    y = m[at + 10],
    z = m[at + 11];
  out[0] = (e * i - f * h) / volume;
  out[1] = (c * h - b * i) / volume;
  out[2] = (b * f - c * e) / volume;
  out[3] = (f * g - d * i) / volume;
  out[4] = (a * i - c * g) / volume;
  out[5] = (c * d - a * f) / volume;
  out[6] = (d * h - e * g) / volume;
  out[7] = (b * g - a * h) / volume;
  out[8] = (a * e - b * d) / volume;
  for (let axis = 0; axis < 3; axis++) out[axis + 9] = 0 - out[axis] * x - out[axis + 3] * y - out[axis + 6] * z;
  return true;
}

/** `w` is 1 for a point and 0 for a direction. */
export const transform = (m: Float64Array, at: number, [x, y, z]: Vec3, w = 1): Vec3 => [
  m[at] * x + m[at + 3] * y + m[at + 6] * z + m[at + 9] * w,
  m[at + 1] * x + m[at + 4] * y + m[at + 7] * z + m[at + 10] * w,
  m[at + 2] * x + m[at + 5] * y + m[at + 8] * z + m[at + 11] * w,
];

/** By the transposed axes: carries a normal out through an inverse, or a direction of reach in. */
export const transformTransposed = (m: Float64Array, at: number, [x, y, z]: Vec3): Vec3 => [
  m[at] * x + m[at + 1] * y + m[at + 2] * z,
  m[at + 3] * x + m[at + 4] * y + m[at + 5] * z,
  m[at + 6] * x + m[at + 7] * y + m[at + 8] * z,
];

export function normalized([x, y, z]: Vec3): Vec3 {
  const length = Math.hypot(x, y, z) || 1;
  return [x / length + 0, y / length + 0, z / length + 0];
}

/** The translation of the transform at `at`. */
export const originOf = (m: Float64Array, at: number): Vec3 => [m[at + 9], m[at + 10], m[at + 11]];
