// Interpolation between two cameras.
import { quat } from 'gl-matrix';
import type { Size } from '../math/types.js';
import { add, cross, scale, subtract } from '../math/vectors.js';
import { distanceOf, forwardOf, withTarget, type Camera, type Constraints } from './camera.js';
import { withProjection } from './lens.js';
import { axisAngle, rotate } from './moves.js';

/** A camera for each `t` from 0 to 1. */
export type CameraPath = (t: number) => Camera;

function orientationOf(camera: Camera): quat {
  const back = scale(forwardOf(camera), -1);
  return quat.fromMat3([0, 0, 0, 1], [...cross(camera.up, back), ...camera.up, ...back]);
}

/** The same picture, through a lens of another camera's projection and `follows`. */
function withLensTypeOf(camera: Camera, other: Camera, { width, height }: Size): Camera {
  const { lens } = camera;
  const { follows } = other.lens;
  const gain = (side: string): number => (width / height) ** (Number(lens.follows === side) - Number(follows === side));
  const same = { ...camera, lens: { ...lens, follows, width: lens.width * gain('width'), height: lens.height / gain('height') } };
  return withProjection(same, other.orthographic, other.lens.height);
}

/** Sizes change by a steady factor, and places in step with them, so that the goal of a long move stays in view. */
export function blend(start: Camera, to: Camera, constraints: Constraints): CameraPath {
  const from = withLensTypeOf(start, to, constraints);
  const change = quat.multiply([0, 0, 0, 1], orientationOf(to), quat.conjugate([0, 0, 0, 1], orientationOf(from)));
  const [axis, angle] = axisAngle([...change]);
  const shortest = angle > Math.PI ? angle - 2 * Math.PI : angle;
  const fieldOf = (camera: Camera): number => camera.lens.height * (camera.orthographic ? 1 : distanceOf(camera));
  return (t) => {
    if (t >= 1) return to;
    const grown = (a: number, b: number): number => a * (b / a) ** t;
    const share = (a: number, b: number): number => (Math.abs(b / a - 1) < 1e-6 ? t : (grown(a, b) - a) / (b - a));
    const [a, b] = [from.lens, to.lens];
    const x = a.x + (b.x - a.x) * share(a.width, b.width);
    const y = a.y + (b.y - a.y) * share(a.height, b.height);
    const target = add(from.target, subtract(to.target, from.target), share(fieldOf(from), fieldOf(to)));
    return {
      ...withTarget(rotate(from, axis, shortest * t, from.target), target, grown(distanceOf(from), distanceOf(to))),
      lens: { ...b, width: grown(a.width, b.width), height: grown(a.height, b.height), x, y },
      near: from.near === null || to.near === null ? null : Math.min(from.near, to.near),
      far: from.far === null || to.far === null ? null : Math.max(from.far, to.far),
    };
  };
}
