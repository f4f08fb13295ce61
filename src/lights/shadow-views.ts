// What a light's shadow maps look at. A view is kept for as long as it serves, since a new one has to be drawn.
import { alongAxes, rayThrough, type View, worldPerPixel } from '../camera/view.js';
import { orthographicView } from '../camera/orthographic.js';
import { RADIANS } from '../math/affine.js';
import { areEqual } from '../math/arrays.js';
import { cornersOf } from '../math/boxes.js';
import type { Bounds, Vec3 } from '../math/types.js';
import { add, clamp, dot } from '../math/vectors.js';
import { pointAlong } from '../picking/cast.js';

/** The widest cone that one flat map can cover. */
const MAX_CONE = 160;
/** Each finer cascade of a directional light reaches this many times less far. */
const CASCADE_RATIO = 3;

export function spotView(eye: Vec3, direction: Vec3, cone: number, range: number, side: number, old: readonly View[]): View {
  const half = Math.tan((clamp(cone, 0.01, MAX_CONE) / 2) * RADIANS) * 1.01;
  const near = 1e-4 * Math.min(range, 1);
  const [last] = old;
  const kept =
    last && areEqual(last.eye, eye) && areEqual(last.forward, direction) && last.window.top === half && last.far === range;
  return kept ? last : { ...orthographicView(direction, half, side), eye, orthographic: false, near, far: range };
}

/** The middle and half the width of points along an axis. */
function extentAlong(points: readonly Vec3[], axis: Vec3): [number, number] {
  const along = points.map((point) => dot(point, axis));
  const [low, high] = [Math.min(...along), Math.max(...along)];
  return [(low + high) / 2, (high - low) / 2];
}

/** A view across `points` and through `corners`. Its size is one of few and it moves by whole texels, so edges stay still. */
function fitOrthographic(direction: Vec3, points: Vec3[], corners: Vec3[], side: number, old: View[]): View {
  const axes = orthographicView(direction, 1, side);
  const [x, width] = extentAlong(points, axes.right);
  const [y, height] = extentAlong(points, axes.up);
  const [z, depth] = extentAlong(corners, direction);
  const needed = Math.max(width, height, depth * 1e-5, 1e-9) * 1.08;
  const stillFits = ({ eye, forward, window: { top: half }, far, orthographic }: View): boolean =>
    orthographic &&
    areEqual(forward, direction) &&
    half < needed * 2 &&
    Math.max(Math.abs(x - dot(eye, axes.right)) + width, Math.abs(y - dot(eye, axes.up)) + height) < half * 0.99 &&
    Math.abs(z - dot(eye, direction)) + depth < far;
  const half = 2 ** (Math.ceil(Math.log2(needed) * 2) / 2);
  const snap = (value: number): number => (Math.round((value * side) / 2 / half) * 2 * half) / side;
  const far = depth * 1.5 + half * 0.1;
  const eye = alongAxes(axes, snap(x), snap(y), z);
  return old.find(stillFits) ?? { ...orthographicView(direction, half, side), eye, near: -far, far };
}

/** Where rays across the camera's view run through the bounds. */
function raysThroughBounds(camera: View, { min, max }: Bounds): { from: number; to: number; at(distance: number): Vec3 }[] {
  return Array.from({ length: 25 }, (_, index) => {
    const ray = rayThrough(camera, ((index % 5) / 4) * camera.width, (Math.floor(index / 5) / 4) * camera.height);
    let [from, to] = [0, Infinity];
    for (let axis = 0; axis < 3; axis++) {
      const ends = [min, max].map((corner) => (corner[axis] - ray.origin[axis]) / (ray.direction[axis] || 1e-200));
      from = Math.max(from, Math.min(...ends));
      to = Math.min(to, Math.max(...ends));
    }
    return { from, to, at: (distance: number) => pointAlong(ray, distance) };
  }).filter(({ from, to }) => from <= to);
}

/** Cascades, from fine to coarse. The last holds all of `bounds`; the others exist only while its texels would show on screen. */
export function sunViews(direction: Vec3, bounds: Bounds, camera: View, side: number, maxViews: number, old: readonly View[]) {
  const corners = cornersOf(bounds);
  const whole = fitOrthographic(direction, corners, corners, side, old.slice(-1));
  const lines = raysThroughBounds(camera, bounds);
  // From inside the bounds, the shortest line is about the way to the floor.
  let start = Math.max(Math.min(...lines.map(({ from }) => from)), Math.min(...lines.map(({ to }) => to)) * 0.7);
  const views: View[] = [];
  while (lines.length && views.length < maxViews - 1 && worldPerPixel(whole, 1) > worldPerPixel(camera, start) * 1.5) {
    const end = camera.orthographic ? Infinity : start * CASCADE_RATIO * (views.length + 1);
    const points = lines.flatMap(({ from, to, at }) => (from <= end ? [at(from), at(Math.min(to, end))] : []));
    // Room to spare lets the camera move a little, and holds the band in which one map fades into the next.
    const room = worldPerPixel(camera, start) * camera.height * 0.15;
    const diagonal = alongAxes(whole, 1, 1, 0);
    const padded = points.flatMap((point) => [add(point, diagonal, room), add(point, diagonal, -room)]);
    const view = fitOrthographic(direction, padded, corners, side, old.slice(0, -1));
    if (view.window.top > whole.window.top * 0.6 || view.window.top <= (views.at(-1)?.window.top ?? 0)) break;
    views.push(view);
    start = end;
  }
  return [...views, whole];
}
