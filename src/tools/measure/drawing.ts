// Draws a length or an angle as on an engineering drawing: thin lines, closed arrowheads and a level figure.
import { project, type View, worldPerPixel } from '../../camera/view.js';
import type { TextLayout } from '../../labels/text.js';
import { normalized, RADIANS } from '../../math/affine.js';
import { sizeOfSpan, type Span } from '../../math/span.js';
import type { Vec2, Vec3 } from '../../math/types.js';
import { across, add, clamp, cross, distance, distance2, rotated, subtract } from '../../math/vectors.js';
import { pixelOf, pixelsOf, type Sketch } from '../sketch.js';
import { placeFigure } from './figures.js';

/** Lines and figures are in `ink` on `paper`, so that they read over any scene. */
export interface Colors {
  readonly ink: number;
  readonly paper: number;
}

// In CSS pixels.
const LINE = { ink: 1.25, paper: 3.25 };
const ARROW = { length: 11, halfWidth: 2.2 };
/** An extension line stops short of what it measures, and runs on past the arrow. */
const EXTENSION = { gap: 3, overshoot: 6 };
const ARC_RADIUS = { least: 36, most: 110 };
const ARC_STEP = 4 * RADIANS;
/** Where along its line a figure may go, the best first. */
const FIGURE_SHARES = [0.5, 0.35, 0.65, 0.2, 0.8];

/** So many pixels from `from` toward `to`, and to the side. */
function toward(from: Vec2, to: Vec2, pixels: number, aside = 0): Vec2 {
  const length = distance2(from, to);
  const [x, y] = length > 1e-6 ? [(to[0] - from[0]) / length, (to[1] - from[1]) / length] : [1, 0];
  return [from[0] + x * pixels - y * aside, from[1] + y * pixels + x * aside];
}

/** Two pixels for each stroke, on a casing of the paper's colour. */
export function strokeCased(sketch: Sketch, segments: readonly Vec2[], { ink, paper }: Colors, bolder = 0): void {
  sketch.stroke(segments, paper, LINE.paper + bolder, { topology: 'segments' });
  sketch.stroke(segments, ink, LINE.ink + bolder, { topology: 'segments' });
}

/** It is narrow enough for strokes to fill, which keeps a whole dimension in one line. */
function arrowhead(tip: Vec2, tail: Vec2): Vec2[] {
  const [left, middle, right] = [-1, 0, 1].map((side) => toward(tip, tail, ARROW.length, side * ARROW.halfWidth));
  return [
    tip,
    left,
    tip,
    middle,
    tip,
    right,
    left,
    right,
    toward(tip, tail, 5),
    toward(left, right, 1),
    toward(tip, tail, 5),
    toward(right, left, 1),
  ];
}

function extensionLine(view: View, point: Vec3, offset: Vec3): Vec2[] {
  const [start, end] = pixelsOf(view, [point, add(point, offset)]);
  return start && distance2(start, end) > EXTENSION.gap
    ? [toward(start, end, EXTENSION.gap), toward(end, start, -EXTENSION.overshoot)]
    : [];
}

/** Its size on screen is kept within limits, however long its legs are. */
function arcOf(view: View, span: Span, via: Vec3): Vec3[] {
  const [first, second] = [normalized(subtract(span.from, via)), normalized(subtract(span.to, via))];
  // A straight angle has no plane of its own, so it faces the eye.
  const axis = across(second, first) ? normalized(cross(first, second)) : (across(view.forward, first) ?? view.up);
  const shorter = Math.min(distance(span.from, via), distance(span.to, via));
  const { depth } = project(view, via);
  const pixel = worldPerPixel(view, depth);
  const radius = pixel > 0 ? clamp(shorter * 0.7, ARC_RADIUS.least * pixel, ARC_RADIUS.most * pixel) : shorter * 0.7;
  const angle = sizeOfSpan(span) * RADIANS;
  const steps = Math.ceil(angle / ARC_STEP) || 1;
  return Array.from({ length: steps + 1 }, (_, step) => add(via, rotated(first, axis, (angle * step) / steps), radius));
}

/** The pixel so far along some segments. */
function along(segments: readonly Vec2[], pixels: number): Vec2 {
  let at = 0;
  for (; at < segments.length - 2 && pixels > distance2(segments[at], segments[at + 1]); at += 2)
    pixels -= distance2(segments[at], segments[at + 1]);
  return toward(segments[at], segments[at + 1], pixels);
}

export function drawDimension(sketch: Sketch, span: Span, offset: Vec3, figure: TextLayout, colors: Colors): void {
  const { view } = sketch;
  const [from, to] = [add(span.from, offset), add(span.to, offset)];
  const via = span.via && add(span.via, offset);
  if (!(via ? distance(from, via) && distance(to, via) : distance(from, to))) return;
  const path = via ? arcOf(view, span, span.via!).map((point) => add(point, offset)) : [from, to];
  const ends = [path[0], path.at(-1)!];
  const strokes = [span.from, span.to, ...(span.via ? [span.via] : [])].flatMap((point) => extensionLine(view, point, offset));
  // A leg that is shorter than the arc's radius is drawn on to meet it.
  if (via)
    [from, to].forEach((end, at) =>
      strokes.push(...pixelsOf(view, [via, distance(via, end) > distance(via, ends[at]) ? end : ends[at]])),
    );
  const line = path.slice(1).flatMap((point, at) => pixelsOf(view, [path[at], point]));
  const length = line.reduce((sum, pixel, at) => sum + (at % 2 && distance2(line[at - 1], pixel)), 0);
  if (!line.length) return strokeCased(sketch, strokes, colors);

  // Where there is no room between them, the arrows point in from outside.
  const outside = length < ARROW.length * 3;
  [line, line.toReversed()].forEach((run, at) => {
    if (distance2(run[0], pixelOf(view, ends[at])) > 0.5) return;
    const inward = along(run, ARROW.length);
    const tail = outside ? toward(run[0], inward, -ARROW.length * 1.8) : inward;
    strokes.push(...arrowhead(run[0], tail), run[0], tail);
  });
  strokeCased(sketch, [...strokes, ...line], colors);

  const inView = ([x, y]: Vec2): boolean => x >= 0 && y >= 0 && x <= view.width && y <= view.height;
  const onLine = FIGURE_SHARES.map((share) => along(line, length * share));
  if (![...onLine, ...line].some(inView)) return;
  // Half the figure's extent along the line there, and across it.
  const [middle, ahead] = [onLine[0], along(line, length / 2 + 1)];
  const [x, y] = toward([0, 0], [ahead[0] - middle[0], ahead[1] - middle[1]], 0.5).map(Math.abs);
  const [halfAlong, halfAcross] = [x * figure.width + y * figure.height, y * figure.width + x * figure.height];
  const beside = [-1, 1, -3, 3].map((side) => toward(middle, ahead, 0, side * (halfAcross + 5)));
  // It goes above a line, and outside an arc.
  const inner = via ? pixelOf(view, via) : ([middle[0], middle[1] + 1e4] as const);
  if (distance2(beside[0], inner) < distance2(beside[1], inner)) beside.unshift(beside[1]);
  const fits = length > 2 * (halfAlong + ARROW.length + 3);
  sketch.text(figure, placeFigure(sketch, figure, fits ? [...onLine, ...beside] : beside), colors.ink, {
    background: colors.paper,
  });
}
