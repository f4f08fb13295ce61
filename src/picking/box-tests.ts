// The tests that a hierarchy is searched with.
import { type View, worldPerPixel } from '../camera/view.js';
import { boxInPlanes, reachOfBox } from '../math/boxes.js';
import type { Ray, Vec3 } from '../math/types.js';
import { dot } from '../math/vectors.js';
import type { BoxTest } from './hierarchy.js';

/** How far to grow a box before testing it. */
type Margin = (boxes: Float64Array, at: number, padding: number) => number;

/** For boxes in world space whose padding is in CSS pixels. */
export function pixelMargin(view: View): Margin {
  const [x, y, z] = view.forward;
  const eyeDepth = dot(view.forward, view.eye);
  // A lens may be stretched, so that its pixels are wider than they are high.
  const perPixel = Math.max(worldPerPixel(view, 1), (view.window.right - view.window.left) / view.width);
  return (boxes, at, padding) =>
    padding && padding * perPixel * (view.orthographic ? 1 : Math.max(reachOfBox(boxes, at, x, y, z) - eyeDepth, 0));
}

/** Gives the distance at which a ray enters a box, in lengths of its direction. It misses an empty box. */
export function rayTest({ origin, direction }: Ray, margin?: Margin): BoxTest {
  const [x, y, z] = origin;
  // A tiny step in place of none keeps NaN out of the sums.
  const perX = 1 / (direction[0] || 1e-200),
    perY = 1 / (direction[1] || 1e-200),
    perZ = 1 / (direction[2] || 1e-200);
  const nearX = perX < 0 ? 3 : 0,
    nearY = perY < 0 ? 4 : 1,
    nearZ = perZ < 0 ? 5 : 2;
  const rounding = (Math.abs(x) + Math.abs(y) + Math.abs(z)) * 1e-14 + 1e-12;
  return (boxes, at, padding) => {
    const grown = margin ? margin(boxes, at, padding) + rounding : rounding;
    const slackX = Math.abs(grown * perX),
      slackY = Math.abs(grown * perY),
      slackZ = Math.abs(grown * perZ);
    let entry = 0;
    let exit = (boxes[at + 3 - nearX] - x) * perX + slackX;
    let next = (boxes[at + nearX] - x) * perX - slackX;
    if (next > entry) entry = next;
    if ((next = (boxes[at + nearY] - y) * perY - slackY) > entry) entry = next;
    if ((next = (boxes[at + nearZ] - z) * perZ - slackZ) > entry) entry = next;
    if ((next = (boxes[at + 5 - nearY] - y) * perY + slackY) < exit) exit = next;
    if ((next = (boxes[at + 7 - nearZ] - z) * perZ + slackZ) < exit) exit = next;
    return entry <= exit ? entry : Infinity;
  };
}

/** Passes boxes that may lie inside planes as from `frustumPlanes`. */
export const planesTest =
  (planes: Float64Array, eye: Vec3, margin?: Margin): BoxTest =>
  (boxes, at, padding) =>
    boxInPlanes(boxes, at, planes, eye, margin?.(boxes, at, padding)) ? 0 : Infinity;

/** Planes about `eye` in the world, as planes about the origin of the space that `m` leads out of. Their normals are not units. */
export function planesInto(m: Float64Array, planes: Float64Array, eye: Vec3, local = new Float64Array(planes.length)) {
  for (let at = 0; at < planes.length; at += 4) {
    const x = planes[at],
      y = planes[at + 1],
      z = planes[at + 2];
    for (let axis = 0; axis < 3; axis++) local[at + axis] = x * m[axis * 3] + y * m[axis * 3 + 1] + z * m[axis * 3 + 2];
    local[at + 3] = planes[at + 3] + x * (m[9] - eye[0]) + y * (m[10] - eye[1]) + z * (m[11] - eye[2]);
  }
  return local;
}
