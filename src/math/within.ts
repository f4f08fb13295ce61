import { reachOfBounds } from './boxes.js';
import type { Bounds, Vec3 } from './types.js';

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
