// What a pointer's motion does to the camera, for each action.
import { RADIANS } from '../math/affine.js';
import type { Rect, Size, Vec2, Vec3 } from '../math/types.js';
import { add, clamp, cross, dot, scale, subtract } from '../math/vectors.js';
import type { Action, DragAction } from './bindings.js';
import { distanceOf, viewOf, withTarget, type Camera, type Constraints } from './camera.js';
import { heightOfFov } from './lens.js';
import { centreOf, dolly, headingOf, move, orbit, pan, pointAt, roll, translate, turn, withTargetAsIn, zoom } from './moves.js';
import { project, rayThrough } from './view.js';

interface DragStep {
  readonly from: Vec2;
  readonly to: Vec2;
  /** The world point that was under the pointer when the drag began. */
  readonly grabbed: Vec3;
  /** What an orbit goes round. Default: the target. */
  readonly pivot?: Vec3;
  /** Rotations are about the camera's own axes. */
  readonly free: boolean;
}

/** A drag of the view's height turns this far, and doubles or halves the picture this many times. */
const DEGREES_PER_HEIGHT = 240;
const DOUBLINGS_PER_HEIGHT = 3;

/** Orbits a pivot, or the target; or, once the lens has been zoomed away from that, the middle of the view, which would otherwise fly off. */
export function orbitInView(
  camera: Camera,
  constraints: Constraints,
  yaw: number,
  pitch: number,
  free: boolean,
  pivot?: Vec3,
): Camera {
  const view = viewOf(camera, constraints);
  const { left, right, bottom, top } = view.window;
  pivot ??= left * right > 0 || bottom * top > 0 ? pointAt(view, centreOf(constraints), distanceOf(camera)) : camera.target;
  return orbit(camera, constraints, yaw, pitch, free, pivot);
}

/** Where to look for a pivot: at a pixel, and then, in case that falls in a hole, ever farther round it. */
export const ringsAbout = ([x, y]: Vec2, radius: number): Vec2[][] =>
  [0, 0.15, 0.4, 0.8].map((share) =>
    Array.from({ length: share ? 8 : 1 }, (_, at) => {
      const angle = (at * Math.PI) / 4;
      return [x + Math.cos(angle) * radius * share, y + Math.sin(angle) * radius * share];
    }),
  );

/** Moves over the ground, right and ahead, in world units. */
export function walk(camera: Camera, { pole }: Constraints, right: number, ahead: number): Camera {
  const heading = headingOf(camera, pole);
  return translate(camera, add(scale(heading, ahead), cross(heading, pole), camera.leftHanded ? -right : right));
}

/** Carries a point along its level to a pixel. Near the horizon that would go on for ever, so there it goes by the screen. */
function slide(camera: Camera, constraints: Constraints, { from, to, grabbed }: DragStep): Camera {
  const view = viewOf(camera, constraints);
  const [start, end] = [from, to].map((pixel) => {
    const { origin, direction } = rayThrough(view, ...pixel);
    const slope = dot(direction, constraints.pole);
    const along = dot(subtract(grabbed, origin), constraints.pole) / slope;
    return Math.abs(slope) > 0.03 && (along > 0 || view.orthographic) ? add(origin, direction, along) : null;
  });
  if (start && end) return translate(camera, subtract(start, end));
  const step = (camera.lens.height * (view.orthographic ? 1 : distanceOf(camera))) / constraints.height;
  return walk(camera, constraints, (from[0] - to[0]) * step, (to[1] - from[1]) * step);
}

export function drag(camera: Camera, constraints: Constraints, action: DragAction, motion: DragStep): Camera {
  const { from, to, grabbed, pivot, free } = motion;
  const view = viewOf(camera, constraints);
  const right = (to[0] - from[0]) / constraints.height;
  const up = (from[1] - to[1]) / constraints.height;
  const factor = (heights: number): number => 2 ** (heights * DOUBLINGS_PER_HEIGHT);
  switch (action) {
    case 'orbit':
      return orbitInView(camera, constraints, -right * DEGREES_PER_HEIGHT, -up * DEGREES_PER_HEIGHT, free, pivot);
    case 'pan':
      return pan(camera, constraints, to[0] - from[0], to[1] - from[1], project(view, grabbed).depth);
    case 'slide':
      return slide(camera, constraints, motion);
    case 'turn': {
      const spread = (view.window.top - view.window.bottom) / (view.orthographic ? distanceOf(camera) : 1);
      const degrees = (2 * Math.atan(spread / 2)) / RADIANS;
      return turn(camera, constraints, right * degrees, up * degrees, free);
    }
    case 'zoom':
      return zoom(camera, constraints, factor(right + up));
    case 'stretch':
      return zoom(camera, constraints, factor(right), factor(up));
    case 'advance':
      return move(camera, constraints, 0, 0, up * distanceOf(camera));
    default: {
      // The angle swept about the line of sight, clockwise on screen.
      const axis = project(view, camera.target);
      const [a, b] = [from, to].map(([x, y]) => Math.atan2(y - axis.y, x - axis.x));
      return roll(camera, (action === 'roll' ? b - a : a - b) / RADIANS);
    }
  }
}

/** Brings a world point nearer by a factor, keeping it at its pixel: what the wheel and a pinch do. */
export function approach(camera: Camera, constraints: Constraints, factor: number, point: Vec3): Camera {
  if (!camera.orthographic) return dolly(camera, constraints, factor, point);
  // Distance shows no change here, so the limits apply to the distance at which the default lens would show as much.
  const apparent = camera.lens.height / heightOfFov(45);
  const next = clamp(apparent / factor, Math.min(constraints.minDistance, apparent), Math.max(constraints.maxDistance, apparent));
  const { x, y } = project(viewOf(camera, constraints), point);
  const held = withTargetAsIn(zoom(camera, constraints, apparent / next, apparent / next, [x, y]), constraints, camera);
  // The eye backs away with the picture, so that it does not cut what comes into view.
  return factor < 1 && next > distanceOf(held) ? withTarget(held, held.target, next) : held;
}

/** The rectangle dragged out from a corner; `zoom-region` grows it to the view's shape. */
export function regionOf(action: Action, size: Size, [x, y]: Vec2, to: Vec2): Rect {
  let [width, height] = [Math.abs(to[0] - x), Math.abs(to[1] - y)];
  if (action === 'zoom-region') {
    const share = Math.max(width / size.width, height / size.height);
    [width, height] = [share * size.width, share * size.height];
  }
  return { x: to[0] < x ? x - width : x, y: to[1] < y ? y - height : y, width, height };
}

/** The share of what remains of an easing motion that is covered in this many ms: the same at any frame rate. */
export const easedShare = (elapsed: number): number => 1 - Math.exp(-elapsed / EASE_MS);

/** Easing motion falls to 1/e in this time. */
export const EASE_MS = 80;
