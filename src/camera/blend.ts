// Interpolation between two cameras.
import { normalized } from '../math/affine.js';
import type { Size, Vec3 } from '../math/types.js';
import { add, cross, dot, subtract } from '../math/vectors.js';
import { distanceOf, forwardOf, withTarget, type Camera, type Constraints } from './camera.js';
import { withProjection } from './lens.js';
import { rotate } from './moves.js';

/** A camera for each `t` from 0 to 1. */
export type CameraPath = (t: number) => Camera;

const axesOf = (camera: Camera): Vec3[] => [cross(forwardOf(camera), camera.up), camera.up, forwardOf(camera)];

/** The shortest turn from one camera's bearing to another's, as a unit axis and an angle. */
function turnBetween(from: Camera, to: Camera): [Vec3, number] {
  const [before, after] = [axesOf(from), axesOf(to)];
  // Each of a camera's axes moves at right angles to the turn's. Unlike a sine, that does not vanish at half a turn.
  const moves = before.map((axis, at) => subtract(after[at], axis));
  const [longest] = moves.map((move, at) => cross(move, moves[(at + 1) % 3])).sort((a, b) => dot(b, b) - dot(a, a));
  const axis = dot(longest, longest) > 1e-60 ? normalized(longest) : from.up;
  const sum = (term: (a: Vec3, b: Vec3) => number): number =>
    before.reduce((total, each, at) => total + term(each, after[at]), 0);
  return [
    axis,
    Math.atan2(
      sum((a, b) => dot(axis, cross(a, b))),
      sum(dot) - 1,
    ),
  ];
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
  const [axis, angle] = turnBetween(from, to);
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
      ...withTarget(rotate(from, axis, angle * t, from.target), target, grown(distanceOf(from), distanceOf(to))),
      lens: { ...b, width: grown(a.width, b.width), height: grown(a.height, b.height), x, y },
      near: from.near === null || to.near === null ? null : Math.min(from.near, to.near),
      far: from.far === null || to.far === null ? null : Math.max(from.far, to.far),
    };
  };
}
