// A cutting plane with axes of its own, in which sections are flat drawings.
import { AFFINE, normalized, originOf, transform } from '../math/affine.js';
import { BOX } from '../math/boxes.js';
import type { Vec3 } from '../math/types.js';
import { across, add, cross, dot, subtract } from '../math/vectors.js';
import { type Cut, worldPlanes } from '../scene/clip.js';
import type { Store } from '../scene/store.js';

/** In world space. `u` turns anticlockwise to `v`, as seen from what is cut away, where `normal` points. */
export interface CutPlane {
  readonly origin: Vec3;
  readonly normal: Vec3;
  readonly u: Vec3;
  readonly v: Vec3;
}

/** Their axes follow those of the cut's row, so that a pattern turns with it. */
export function planesOfCut(store: Store, cut: Cut): CutPlane[] {
  const at = cut.row * AFFINE;
  const origin = originOf(store.world, at);
  const [x, z] = [transform(store.world, at, [1, 0, 0], 0), transform(store.world, at, [0, 0, 1], 0)];
  return worldPlanes(store, cut, origin).map(([a, b, c, d]) => {
    const normal: Vec3 = [a, b, c];
    const u = across(Math.abs(dot(normalized(x), normal)) < 0.9 ? x : z, normal) ?? normalized(cross(normal, [1, 2, 4]));
    return { origin: add(origin, normal, d), normal, u, v: cross(normal, u) };
  });
}

export const heightOver = ({ origin, normal }: CutPlane, point: Vec3): number => dot(subtract(point, origin), normal);

export const pointOn = ({ origin, u, v }: CutPlane, x: number, y: number): Vec3 => [
  origin[0] + u[0] * x + v[0] * y,
  origin[1] + u[1] * x + v[1] * y,
  origin[2] + u[2] * x + v[2] * y,
];

/** 1 if the plane cuts all of a box away, -1 if none of it, and otherwise 0. */
export function sideOfBox({ origin, normal }: CutPlane, boxes: Float64Array, index = 0): number {
  let height = 0;
  let reach = 0;
  for (let axis = 0, at = index * BOX; axis < 3; axis++, at++) {
    height += ((boxes[at] + boxes[at + 3]) / 2 - origin[axis]) * normal[axis];
    reach += ((boxes[at + 3] - boxes[at]) / 2) * Math.abs(normal[axis]);
  }
  return Math.abs(height) > reach * 1.0001 ? Math.sign(height) : 0;
}
