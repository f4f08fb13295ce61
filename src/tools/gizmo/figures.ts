// The outline of each handle on screen, which is both drawn and pointed at.
import type { View } from '../../camera/view.js';
import type { Vec2 } from '../../math/types.js';
import { add, add2, clamp, distance2, dot, dot2, scale, subtract } from '../../math/vectors.js';
import type { Handle } from './handle.js';
import { LEAST_SHOWN, HandleView } from './handle-view.js';

export interface Figure {
  readonly handleView: HandleView;
  readonly line: readonly Vec2[];
  /** A filled, convex part. */
  readonly head: readonly Vec2[];
  /** It fades as it turns edge on, before it goes. */
  readonly opacity: number;
}

// In pixels.
const SHAFT_START = 16;
const ARROWHEAD = { length: 17, halfWidth: 6 };
const SQUARE_SIDE = 18;
const KNOB_RADIUS = 5.5;
const DOT_RADIUS = 6;
const GRIP_RADIUS = 12;
/** A filled part is nearer to the pointer than a line by this much. */
const HEAD_START = 3;

const LEAST_FACING = 0.2;
const FADE = 0.12;
/** A ring is drawn this far behind its centre, as a share of its radius: whole when it is seen square on, and half from the side. */
const RING_DEPTH = 0.1;

/** Points from one angle to another, at most `fine` apart, in radians. */
export function arc(from: number, to: number, pointAt: (angle: number) => Vec2, fine = 0.09): Vec2[] {
  const steps = Math.ceil(Math.abs(to - from) / fine) || 1;
  return Array.from({ length: steps + 1 }, (_, at) => pointAt(from + ((to - from) * at) / steps));
}

export const circle = (centre: Vec2, radius: number): Vec2[] =>
  arc(0, 2 * Math.PI, (angle) => add2(centre, [Math.cos(angle), Math.sin(angle)], radius), Math.sqrt(0.6 / radius));

const fadeIn = (amount: number, least: number): number => (amount < least ? 0 : clamp(0.35 + (amount - least) / FADE, 0, 1));

type Parts = Partial<Omit<Figure, 'handleView'>>;

/** An arrow or a knob, whose head has corners so far back from its end and so far to the side. */
function stalk(handleView: HandleView, corners: readonly Vec2[]): Parts {
  const { directions, reach } = handleView.handle;
  const [way, end] = [handleView.way(directions[0]), handleView.at(directions[0], reach)];
  const head = corners.map(([back, side]) => add2(add2(end, way, -back), [-way[1], way[0]], side));
  const neck = Math.max(distance2(end, handleView.centre) - corners[1][0], 0);
  const line = [Math.min(SHAFT_START, neck), neck].map((length) => add2(handleView.centre, way, length));
  return { line, head, opacity: fadeIn(handleView.shown(directions[0]), LEAST_SHOWN) };
}

const PARTS: Record<Handle['shape'], (handleView: HandleView, whole: boolean) => Parts> = {
  arrow: (handleView) =>
    stalk(handleView, [[0, 0], ...[1, -1].map((side): Vec2 => [ARROWHEAD.length, side * ARROWHEAD.halfWidth])]),
  knob: (handleView) =>
    stalk(
      handleView,
      [0, 1, 3, 2].map((at) => [at & 1 ? KNOB_RADIUS : -KNOB_RADIUS, at & 2 ? KNOB_RADIUS : -KNOB_RADIUS]),
    ),
  dot: ({ centre }) => ({ head: circle(centre, DOT_RADIUS).slice(1) }),
  grip({ centre, toEye, handle }) {
    const isBehind = handle.ofBox && dot(handle.directions[0], toEye) < -LEAST_SHOWN;
    return { head: circle(centre, GRIP_RADIUS).slice(1), opacity: isBehind ? 0.4 : 1 };
  },
  circle: ({ centre, handle }) => ({ line: circle(centre, handle.reach) }),
  square(handleView) {
    const { directions, reach } = handleView.handle;
    const sideOf = (outer: number): number => (outer ? reach : reach - SQUARE_SIDE);
    const head = [0, 1, 3, 2].map((at) =>
      handleView.at(add(scale(directions[0], sideOf(at & 1)), directions[1], sideOf(at & 2)), 1),
    );
    return { head, opacity: fadeIn(handleView.facing, LEAST_FACING) };
  },
  ring(handleView, whole) {
    const [near, side] = handleView.ringAxes;
    const half = whole ? Math.PI : Math.acos(Math.max(-RING_DEPTH / Math.abs(dot(near, handleView.toEye)), -1));
    const { reach } = handleView.handle;
    return { line: arc(-half, half, (angle) => handleView.at(add(scale(near, Math.cos(angle)), side, Math.sin(angle)), reach)) };
  },
};

/** Undefined if it cannot be used from here. One that is `whole` is shown however it lies, and a ring with its back too. */
export function figureOf(handleView: HandleView, whole = false): Figure | undefined {
  if (!handleView.inFront) return;
  const { line = [], head = [], opacity = 1 } = PARTS[handleView.handle.shape](handleView, whole);
  return opacity || whole ? { handleView, line, head, opacity: whole ? 1 : opacity } : undefined;
}

/** In the order that they are drawn: rings under the rest, and far before near. */
export function figuresOf(handles: readonly Handle[], view: View): Figure[] {
  const depthOf = ({ handleView: { handle, unit } }: Figure): number => {
    const end = handle.directions.reduce((sum, each) => add(sum, each, handle.reach * unit), subtract(handle.origin, view.eye));
    return dot(end, view.forward);
  };
  const layerOf = ({ handleView, head }: Figure): number => (/dot|knob/.test(handleView.handle.shape) ? 2 : +!!head.length);
  const hasOneRing = handles.filter(({ shape }) => shape === 'ring').length === 1;
  const figures = handles.flatMap(
    (handle) => figureOf(new HandleView(handle, view), hasOneRing && handle.shape === 'ring') ?? [],
  );
  return figures.sort((a, b) => layerOf(a) - layerOf(b) || depthOf(b) - depthOf(a));
}

function distanceToLine(pixel: Vec2, line: readonly Vec2[]): number {
  const distances = line.slice(1).map((to, at) => {
    const [run, offset] = [add2(to, line[at], -1), add2(pixel, line[at], -1)];
    return distance2(offset, add2([0, 0], run, clamp(dot2(offset, run) / dot2(run, run), 0, 1) || 0));
  });
  return Math.min(...distances);
}

function distanceToHead(pixel: Vec2, head: readonly Vec2[]): number {
  const ring = [...head, head[0]];
  const sides = head.map(([x, y], at) => (ring[at + 1][0] - x) * (pixel[1] - y) - (ring[at + 1][1] - y) * (pixel[0] - x));
  const inside = sides.every((side) => side >= -1e-6) || sides.every((side) => side <= 1e-6);
  return inside ? 0 : distanceToLine(pixel, ring);
}

/** The nearest within so many pixels; of equals, the last, which is drawn on top. */
export function figureAt(figures: readonly Figure[], pixel: Vec2, within: number): Figure | undefined {
  const distances = figures.map(({ line, head }) =>
    Math.min(distanceToLine(pixel, line), head.length ? distanceToHead(pixel, head) - HEAD_START : Infinity),
  );
  const least = Math.min(...distances);
  return least <= within ? figures[distances.lastIndexOf(least)] : undefined;
}
