// Follows a pointer that holds a handle: finds the amounts that keep the grabbed point under it.
import { rayThrough, type View } from '../../camera/view.js';
import { AFFINE, invert, normalized, RADIANS, transform } from '../../math/affine.js';
import type { Vec2, Vec3 } from '../../math/types.js';
import { add, add2, clamp, cross, distance2, dot, dot2, scale, subtract } from '../../math/vectors.js';
import { stepped } from './handle.js';
import { LEAST_SHOWN, HandleView } from './handle-view.js';

/** Where a pixel is, in a handle's own terms. Undefined where no point of its line or plane shows there. */
type Locate = (handleView: HandleView, pixel: Vec2) => number[] | undefined;

/** Nothing is dragged farther than this many times its distance from the eye, as it would be on the horizon. */
const FARTHEST = 1000;
/** A ring or a plane that faces the eye less than this is followed on screen: a small move there would be a long way on it. */
const GRAZING = 0.15;

/** From the handle's origin to where a pixel's ray meets a plane through it. */
function onPlane({ view, handle }: HandleView, pixel: Vec2, normal: Vec3): Vec3 | undefined {
  const { origin, direction } = rayThrough(view, ...pixel);
  const start = subtract(origin, handle.origin);
  const distance = -dot(start, normal) / dot(direction, normal);
  const usable = view.orthographic ? Number.isFinite(distance) : distance > 0 && distance < FARTHEST * Math.hypot(...start);
  return usable ? add(start, direction, distance) : undefined;
}

/** The point of the axis that is nearest to the pixel on screen. */
const onAxis: Locate = (handleView, pixel) => {
  const [direction] = handleView.handle.directions;
  const way = handleView.way(direction);
  const foot = add2(handleView.centre, way, dot2(add2(pixel, handleView.centre, -1), way));
  const point = onPlane(handleView, foot, cross(direction, cross(handleView.toEye, direction)));
  return point && [dot(point, direction)];
};

/** For an axis that points at the eye, and so has no line on screen to follow. */
const onScreen: Locate = (handleView, pixel) => [dot2(pixel, handleView.way(handleView.handle.directions[0])) * handleView.unit];

/** A point of a plane through the origin, in parts of the handle's two or three directions. */
const inDirections =
  (normal: Vec3): Locate =>
  (handleView, pixel) => {
    const { directions } = handleView.handle;
    const point = onPlane(handleView, pixel, normal);
    const parts = Float64Array.from({ length: AFFINE }, (_, at) => (directions[(at / 3) | 0] ?? handleView.normal)[at % 3]);
    return point && invert(parts, parts) ? transform(parts, 0, point, 0).slice(0, directions.length) : undefined;
  };

/** In degrees, as the space that the ring turns in has them. */
function angleOf({ handle }: HandleView, spoke: Vec3): number[] {
  const [from, to, at] = [...handle.directions, spoke].map((each) => normalized(transform(handle.toTurning!, 0, each, 0)));
  return [Math.atan2(dot(cross(from, at), normalized(cross(from, to))), dot(from, at)) / RADIANS];
}

const onRing: Locate = (handleView, pixel) => {
  const spoke = onPlane(handleView, pixel, handleView.normal);
  return spoke && angleOf(handleView, spoke);
};

/** The near side of a ring that is seen edge on. Past its ends, it goes on turning. */
const onEdgeOfRing: Locate = (handleView, pixel) => {
  const [near, side] = handleView.ringAxes;
  const radii = dot2(add2(pixel, handleView.centre, -1), handleView.way(side)) / handleView.handle.reach;
  const within = clamp(radii, -1, 1);
  const angle = Math.asin(within) + radii - within;
  return angleOf(handleView, add(scale(near, Math.cos(angle)), side, Math.sin(angle)));
};

function locatorOf(handleView: HandleView): Locate {
  const { shape, directions } = handleView.handle;
  if (shape === 'circle') return ({ centre }, pixel) => [distance2(pixel, centre)];
  if (shape === 'ring') return handleView.facing < GRAZING ? onEdgeOfRing : onRing;
  if (directions.length === 1) return handleView.shown(directions[0]) < LEAST_SHOWN ? onScreen : onAxis;
  if (directions.length === 3) return inDirections(handleView.view.forward);
  return inDirections(handleView.facing < GRAZING ? handleView.toEye : handleView.normal);
}

export class Tracker {
  /** For the handle's `edit`. */
  amounts: readonly number[];
  readonly #locate: Locate;
  readonly #start: number[] | undefined;
  /** A ring's whole turn so far, before its steps. */
  #turn = 0;

  constructor(
    readonly handleView: HandleView,
    pixel: Vec2,
  ) {
    this.#locate = locatorOf(handleView);
    this.#start = this.#locate(handleView, pixel);
    this.amounts = this.#start?.map(() => 0) ?? [0];
  }

  /** For a ring: the world directions from its centre to the point that was grabbed, once that has turned by some degrees. */
  spoke(degrees: number): Vec3 {
    const { toTurning, directions } = this.handleView.handle;
    const toWorld = new Float64Array(AFFINE);
    invert(toWorld, toTurning!);
    const [from, to] = directions.map((each) => normalized(transform(toTurning!, 0, each, 0)));
    const angle = ((this.#start?.[0] ?? 0) + degrees) * RADIANS;
    const side = cross(normalized(cross(from, to)), from);
    return normalized(transform(toWorld, 0, add(scale(from, Math.cos(angle)), side, Math.sin(angle)), 0));
  }

  /** Whether the amounts have changed. They stay as they were where the pointer is off the handle's line or plane. */
  follow(view: View, pixel: Vec2): boolean {
    const { handle, unit } = this.handleView;
    const start = this.#start;
    const now = this.#locate(new HandleView(handle, view, unit), pixel);
    if (!start || !now) return false;
    let changes = now.map((part, at) => part - start[at]);
    if (handle.shape === 'ring') changes = [(this.#turn = changes[0] + 360 * Math.round((this.#turn - changes[0]) / 360))];
    else if (handle.shape === 'knob' || handle.shape === 'circle') changes = [(changes[0] / start[0]) * (handle.value || 1)];
    const amounts = changes.map((change) => stepped(change, handle.step));
    if (!amounts.every(Number.isFinite) || amounts.every((amount, at) => amount === this.amounts[at])) return false;
    this.amounts = amounts;
    return true;
  }
}
