// Each way to move a camera, once, for every lens and hand. Angles are degrees; pixels are CSS pixels from the top left.
import { normalized, RADIANS } from '../math/affine.js';
import type { Rect, Size, Vec2, Vec3 } from '../math/types.js';
import { across, add, clamp, cross, dot, rotated, scale, subtract } from '../math/vectors.js';
import { compass, distanceOf, forwardOf, lookAt, viewOf, withTarget, type Camera, type Constraints } from './camera.js';
import { centredLike } from './lens.js';
import { alongAxes, windowOf, type View } from './view.js';

export function translate(camera: Camera, offset: Vec3): Camera {
  return { ...camera, position: add(camera.position, offset), target: add(camera.target, offset) };
}

/** The axis, and the angle in radians, of a quaternion of any length. */
export function axisAngle([x, y, z, w]: readonly number[]): [Vec3, number] {
  const sine = Math.hypot(x, y, z);
  return sine ? [normalized([x, y, z]), 2 * Math.atan2(sine, w)] : [[0, 1, 0], 0];
}

/** Turns the whole camera by radians about a unit axis through a point. */
export function rotate(camera: Camera, axis: Vec3, angle: number, about: Vec3): Camera {
  if (!angle) return camera;
  const turn = (point: Vec3): Vec3 => add(about, rotated(subtract(point, about), axis, angle));
  return { ...camera, ...lookAt(turn(camera.position), turn(camera.target), rotated(camera.up, axis, angle)) };
}

/** The world point seen at a pixel, at a distance along the line of sight. */
export function pointAt(view: View, [x, y]: Vec2, depth: number): Vec3 {
  const { left, top } = windowOf(view, { x, y, width: 0, height: 0 });
  const spread = view.orthographic ? 1 : depth;
  return add(view.eye, alongAxes(view, left * spread, top * spread, depth));
}

export const centreOf = ({ width, height }: Size): Vec2 => [width / 2, height / 2];

/** The lens magnifies about a pixel, which then goes to the pixel `to`. */
export function zoom(camera: Camera, constraints: Constraints, byX: number, byY = byX, at = centreOf(constraints), to = at) {
  const { left, right, bottom, top } = viewOf(camera, constraints).window;
  const { lens } = camera;
  const shift = (axis: 0 | 1, size: number, by: number): number => at[axis] / size - 0.5 - (to[axis] / size - 0.5) / by;
  const x = lens.x + (right - left) * shift(0, constraints.width, byX);
  const y = lens.y - (top - bottom) * shift(1, constraints.height, byY);
  return { ...camera, lens: { ...lens, width: lens.width / byX, height: lens.height / byY, x, y } };
}

export function zoomToRegion(camera: Camera, constraints: Constraints, { x, y, width, height }: Rect, stretch = false): Camera {
  const byX = constraints.width / width;
  const byY = constraints.height / height;
  const even = Math.min(byX, byY);
  const middle: Vec2 = [x + width / 2, y + height / 2];
  const zoomed = zoom(camera, constraints, stretch ? byX : even, stretch ? byY : even, middle, centreOf(constraints));
  return camera.orthographic ? withTargetAsIn(zoomed, constraints, camera) : zoomed;
}

/** An orthographic camera can step aside instead of shifting its lens: the picture is the same, and the target stays in it. */
export function withTargetAsIn(camera: Camera, constraints: Constraints, other: Camera): Camera {
  const lens = centredLike(camera.lens, other.lens);
  return move({ ...camera, lens }, constraints, camera.lens.x - lens.x, camera.lens.y - lens.y, 0);
}

/** The same picture, with the target as near to a depth as the limits allow. */
export function withTargetAt(camera: Camera, { minDistance, maxDistance }: Constraints, depth: number): Camera {
  return depth > 0
    ? { ...camera, target: add(camera.position, forwardOf(camera), clamp(depth, minDistance, maxDistance)) }
    : camera;
}

/** Divides the camera's distance from a point, as far as the limits allow. */
export function dolly(camera: Camera, constraints: Constraints, factor: number, toward = camera.target): Camera {
  const range = distanceOf(camera);
  const next = clamp(range / factor, constraints.minDistance, constraints.maxDistance);
  return next === range ? camera : withTarget(camera, add(toward, subtract(camera.target, toward), next / range), next);
}

/** What is at `depth` moves that many pixels right and down. */
export function pan(camera: Camera, constraints: Constraints, dx: number, dy: number, depth = distanceOf(camera)): Camera {
  const view: View = { ...viewOf(camera, constraints), eye: [0, 0, 0] };
  return translate(camera, subtract(pointAt(view, [0, 0], depth), pointAt(view, [dx, dy], depth)));
}

export function move(camera: Camera, constraints: Constraints, right: number, up: number, forward: number): Camera {
  return translate(camera, alongAxes(viewOf(camera, constraints), right, up, forward));
}

/** The level direction in which the camera faces. Straight from above or below, the screen's up tells. */
export function headingOf(camera: Camera, pole: Vec3): Vec3 {
  const forward = forwardOf(camera);
  return across(forward, pole) ?? normalized(scale(camera.up, -dot(forward, pole)));
}

/** The position goes right and up round a point: about the pole, stopping there, or if `free` about the camera's own axes. */
export function orbit(camera: Camera, constraints: Constraints, yaw: number, pitch: number, free = false, about = camera.target) {
  const angle = Math.hypot(yaw, pitch);
  if (free && angle) {
    const axis = cross(alongAxes(viewOf(camera, constraints), yaw / angle, pitch / angle, 0), forwardOf(camera));
    // What follows then only applies the limits.
    [camera, yaw, pitch] = [rotate(camera, axis, angle * RADIANS, about), 0, 0];
  }
  const { pole } = constraints;
  const forward = forwardOf(camera);
  // Upside down, right and up on screen are the other way round the pole.
  const upright = dot(camera.up, pole) < -1e-6 ? -1 : 1;
  const heading = headingOf(camera, pole);
  const now = Math.atan2(-dot(forward, pole), Math.abs(dot(forward, heading))) / RADIANS;
  const next = clamp(now + pitch * upright, constraints.minPitch, constraints.maxPitch);
  const pitched = rotate(camera, cross(pole, heading), (next - now) * RADIANS, about);
  return rotate(pitched, pole, yaw * RADIANS * (camera.leftHanded ? -upright : upright), about);
}

export function turn(camera: Camera, constraints: Constraints, yaw: number, pitch: number, free = false): Camera {
  return orbit(camera, constraints, -yaw, -pitch, free, camera.position);
}

/** Clockwise, as seen from behind the camera. */
export function roll(camera: Camera, angle: number): Camera {
  return { ...camera, up: rotated(camera.up, forwardOf(camera), (camera.leftHanded ? -angle : angle) * RADIANS) };
}

/** The nearest camera within the limits of distance and pitch. */
export const constrain = (camera: Camera, constraints: Constraints): Camera =>
  dolly(orbit(camera, constraints, 0, 0), constraints, 1);

/** Where each side lies, toward the right, the top and the front. */
export const SIDES = {
  top: [0, 1, 0],
  bottom: [0, -1, 0],
  front: [0, 0, 1],
  back: [0, 0, -1],
  left: [-1, 0, 0],
  right: [1, 0, 0],
  iso: [1, 1, 1],
} satisfies Record<string, Vec3>;

export type Side = keyof typeof SIDES;

export function lookFrom(camera: Camera, pole: Vec3, [x, y, z]: Vec3): Camera {
  const { right, front } = compass(pole);
  const back = normalized(add(add(scale(right, x), pole, y), front, z));
  return { ...camera, ...lookAt(add(camera.target, back, distanceOf(camera)), camera.target, pole) };
}
