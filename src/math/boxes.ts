// Axis-aligned boxes as six doubles inside a larger array: min, then max. An empty box has min above max.
import type { Bounds, Vec3 } from './types.js';

export const BOX = 6;

export function clearBox(boxes: Float64Array, at = 0): Float64Array {
  boxes[at] = boxes[at + 1] = boxes[at + 2] = Infinity;
  boxes[at + 3] = boxes[at + 4] = boxes[at + 5] = -Infinity;
  return boxes;
}

export const isEmptyBox = (boxes: Float64Array, at = 0): boolean => !(boxes[at] <= boxes[at + 3]);

export function growBox(box: Float64Array, boxes: Float64Array, at: number, to = 0): void {
  for (let axis = 0; axis < 3; axis++) {
    if (boxes[at + axis] < box[to + axis]) box[to + axis] = boxes[at + axis];
    if (boxes[at + axis + 3] > box[to + axis + 3]) box[to + axis + 3] = boxes[at + axis + 3];
  }
}

export function boxesTouch(boxes: Float64Array, a: number, b: number): boolean {
  for (let axis = 0; axis < 3; axis++)
    if (boxes[a + axis] > boxes[b + axis + 3] || boxes[b + axis] > boxes[a + axis + 3]) return false;
  return true;
}

export const boundsOfBox = (b: Float64Array, at = 0): Bounds | null =>
  isEmptyBox(b, at) ? null : { min: [b[at], b[at + 1], b[at + 2]], max: [b[at + 3], b[at + 4], b[at + 5]] };

/** A point with a NaN in it is a gap. */
export function boundsOfPoints(points: ArrayLike<number>): Bounds | null {
  let left = Infinity,
    bottom = Infinity,
    back = Infinity,
    right = -Infinity,
    top = -Infinity,
    front = -Infinity;
  for (let at = 0; at < points.length; at += 3) {
    const x = points[at],
      y = points[at + 1],
      z = points[at + 2];
    if (x !== x || y !== y || z !== z) continue;
    if (x < left) left = x;
    if (x > right) right = x;
    if (y < bottom) bottom = y;
    if (y > top) top = y;
    if (z < back) back = z;
    if (z > front) front = z;
  }
  return left <= right ? { min: [left, bottom, back], max: [right, top, front] } : null;
}

export const volumeOf = (bounds?: Bounds | null): number =>
  bounds ? (bounds.max[0] - bounds.min[0]) * (bounds.max[1] - bounds.min[1]) * (bounds.max[2] - bounds.min[2]) : 0;

export const centreOf = ({ min, max }: Bounds): Vec3 => [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2, (min[2] + max[2]) / 2];

/** Bit 0 of a corner's number is its x, bit 1 its y and bit 2 its z. */
export const cornersOf = ({ min, max }: Bounds, scale = 1): Vec3[] =>
  Array.from({ length: 8 }, (_, corner) => {
    const along = (axis: number): number =>
      (min[axis] + max[axis] + (max[axis] - min[axis]) * ((corner >> axis) & 1 ? scale : -scale)) / 2;
    return [along(0), along(1), along(2)];
  });

export const reachOfBounds = ({ min, max }: Bounds, x: number, y: number, z: number): number =>
  x * (x > 0 ? max : min)[0] + y * (y > 0 ? max : min)[1] + z * (z > 0 ? max : min)[2];

export const reachOfBox = (boxes: Float64Array, at: number, x: number, y: number, z: number): number =>
  x * boxes[x > 0 ? at + 3 : at] + y * boxes[y > 0 ? at + 4 : at + 1] + z * boxes[z > 0 ? at + 5 : at + 2];

export function reachOfPoints(points: ArrayLike<number>, x: number, y: number, z: number): number {
  let most = -Infinity;
  for (let at = 0; at < points.length; at += 3) {
    const reach = x * points[at] + y * points[at + 1] + z * points[at + 2];
    if (reach > most) most = reach;
  }
  return most;
}

/** Whether a box, grown by `margin`, may lie inside planes from `frustumPlanes`. */
export function boxInPlanes(boxes: Float64Array, at: number, planes: Float64Array, eye: Vec3, margin = 0): boolean {
  for (let plane = 0; plane < planes.length; plane += 4) {
    const x = planes[plane],
      y = planes[plane + 1],
      z = planes[plane + 2];
    if (reachOfBox(boxes, at, x, y, z) - (x * eye[0] + y * eye[1] + z * eye[2]) + planes[plane + 3] < -margin) return false;
  }
  return true;
}

/** Whether all of the bounds lie inside the four sides of planes from `frustumPlanes`, so that there is nothing to cull. */
export function isWithinSides(bounds: Bounds, planes: Float64Array, eye: Vec3): boolean {
  for (let at = 0; at < 16; at += 4) {
    const x = planes[at],
      y = planes[at + 1],
      z = planes[at + 2];
    if (reachOfBounds(bounds, -x, -y, -z) + x * eye[0] + y * eye[1] + z * eye[2] > planes[at + 3]) return false;
  }
  return true;
}
