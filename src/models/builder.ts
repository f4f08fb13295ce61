// What the STL, OBJ and PLY readers share: growing lists, positions about an origin, and polygons.
import earcut from 'earcut';
import { resized } from '../math/arrays.js';
import type { Vec3 } from '../math/types.js';

/** From a file's space, in which Z is up and a unit is so many metres, to ours. */
export const zUpMatrix = (metres: number): number[] => [metres, 0, 0, 0, 0, 0, -metres, 0, 0, metres, 0, 0, 0, 0, 0, 1];

export class List<T extends Float32Array | Uint32Array | Int32Array | Float64Array> {
  length = 0;
  items: T;

  constructor(Type: new (length: number) => T, capacity = 12) {
    this.items = new Type(capacity);
  }

  push(value: number): void {
    if (this.length === this.items.length) this.items = resized(this.items, this.length * 2 + 12);
    this.items[this.length++] = value;
  }

  finish(): T {
    return this.items.subarray(0, this.length) as T;
  }
}

/** Single-precision positions, measured from the first one. */
export class Positions extends List<Float32Array> {
  origin: Vec3 = [0, 0, 0];

  constructor(count?: number) {
    super(Float32Array, count && count * 3);
  }

  add(x: number, y: number, z: number): void {
    if (!this.length) this.origin = [x, y, z];
    this.push(x - this.origin[0]);
    this.push(y - this.origin[1]);
    this.push(z - this.origin[2]);
  }
}

/** Adds the triangles of a face, which may be concave, keeping its winding. `corners` index `positions`. */
export function addPolygon(indices: List<Uint32Array>, corners: number[], count: number, positions: Float32Array): void {
  if (count === 3) {
    for (let i = 0; i < 3; i++) indices.push(corners[i]);
    return;
  }
  // Newell's normal picks the axis plane in which the face is largest.
  let [nx, ny, nz] = [0, 0, 0];
  for (let i = 0; i < count; i++) {
    const a = corners[i] * 3;
    const b = corners[(i + 1) % count] * 3;
    nx += (positions[a + 1] - positions[b + 1]) * (positions[a + 2] + positions[b + 2]);
    ny += (positions[a + 2] - positions[b + 2]) * (positions[a] + positions[b]);
    nz += (positions[a] - positions[b]) * (positions[a + 1] + positions[b + 1]);
  }
  const axis = Math.abs(nx) > Math.max(Math.abs(ny), Math.abs(nz)) ? 0 : Math.abs(ny) > Math.abs(nz) ? 1 : 2;
  const sign = Math.sign(axis === 0 ? nx : axis === 1 ? ny : nz);
  const u = (i: number): number => positions[corners[i % count] * 3 + ((axis + 1) % 3)];
  const v = (i: number): number => positions[corners[i % count] * 3 + ((axis + 2) % 3)];
  const turn = (a: number, b: number, c: number): number =>
    sign * ((u(b) - u(a)) * (v(c) - v(a)) - (v(b) - v(a)) * (u(c) - u(a)));
  const add = (a: number, b: number, c: number): void => {
    indices.push(corners[a]);
    indices.push(corners[b]);
    indices.push(corners[c]);
  };

  let convex = true;
  for (let i = 0; convex && i < count; i++) convex = turn(i, i + 1, i + 2) >= 0;
  if (convex) {
    for (let i = 2; i < count; i++) add(0, i - 1, i);
    return;
  }
  const ears = earcut(Array.from({ length: count * 2 }, (_, i) => (i & 1 ? v : u)(i >> 1)));
  for (let i = 0; i < ears.length; i += 3) {
    const flipped = turn(ears[i], ears[i + 1], ears[i + 2]) < 0;
    add(ears[i], ears[i + (flipped ? 2 : 1)], ears[i + (flipped ? 1 : 2)]);
  }
}
