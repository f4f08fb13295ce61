// How a gizmo looks.
import type { TextLayout } from '../../labels/text.js';
import { RADIANS } from '../../math/affine.js';
import type { Vec2 } from '../../math/types.js';
import { add, add2, clamp, dot, subtract } from '../../math/vectors.js';
import { faded, packColor, WHITE } from '../../values/color.js';
import { pixelsOf, type Sketch } from '../sketch.js';
import { arc, circle, type Figure } from './figures.js';
import type { Handle } from './handle.js';
import type { Face } from './section.js';
import type { Tracker } from './tracking.js';

const rgb = (r: number, g: number, b: number): number => packColor(r / 255, g / 255, b / 255, 1);

/** X, Y and Z, as in most tools, and apart in lightness too. */
const AXIS_COLORS = [rgb(234, 62, 76), rgb(64, 184, 82), rgb(48, 118, 245)];
const NEUTRAL = rgb(134, 142, 158);
const ACTIVE = rgb(255, 179, 0);
const CUT = AXIS_COLORS[2];
const READOUT = rgb(32, 36, 46);

// In pixels.
const LINE = 3;
const THIN_LINE = 1.5;
/** A pale edge, which parts a handle from a shape of its own colour. */
const CASING = 2;
/** Half of the double arrow on a grip, and its barbs. */
const ARROW = 7.5;
const BARB = 3;
const READOUT_FONT = 12;
const READOUT_HEIGHT = 24;
/** Above the pointer, where a finger does not hide it. */
const READOUT_RISE = 40;
/** Longer than any view. */
const GUIDE = 1e4;

const colorOf = ({ axis }: Handle): number => AXIS_COLORS[axis!] ?? NEUTRAL;

const LOOP = { topology: 'loop' } as const;

/** Two arrowheads that show which way a grip slides. */
function drawGripArrows(sketch: Sketch, { handleView }: Figure, color: number): void {
  const [direction] = handleView.handle.directions;
  const way = handleView.way(direction);
  sketch.stroke([add2(handleView.centre, way, -ARROW), add2(handleView.centre, way, ARROW)], color, THIN_LINE);
  for (const end of [1, -1]) {
    const corner = (ahead: number, side: number): Vec2 =>
      add2(add2(handleView.centre, way, ahead * end), [-way[1], way[0]], side);
    sketch.stroke([corner(ARROW - BARB, BARB), corner(ARROW, 0), corner(ARROW - BARB, -BARB)], color, THIN_LINE);
  }
}

export function drawFigure(sketch: Sketch, figure: Figure, active: boolean): void {
  const { handleView, line, head } = figure;
  const { shape } = handleView.handle;
  const opacity = active ? 1 : figure.opacity;
  const color = faded(active ? ACTIVE : colorOf(handleView.handle), opacity);
  const casing = faded(WHITE, 0.7 * opacity);
  const width = (shape === 'circle' ? LINE - 1 : LINE) + +active;
  if (shape !== 'circle') sketch.stroke(line, casing, width + CASING);
  sketch.stroke(head, shape === 'grip' ? faded(WHITE, opacity) : casing, THIN_LINE + CASING + +(shape === 'grip'), LOOP);
  sketch.stroke(line, color, width);
  sketch.fill(head, shape === 'square' ? faded(color, 0.55) : shape === 'dot' && !active ? WHITE : color);
  sketch.stroke(head, color, THIN_LINE, LOOP);
  if (shape === 'grip') drawGripArrows(sketch, figure, faded(WHITE, Math.sqrt(opacity)));
}

/** The outline of the ball that several rings lie on, where their front halves end. */
export function drawGlobe(sketch: Sketch, figures: readonly Figure[]): void {
  const [, second] = figures.filter(({ handleView }) => handleView.handle.shape === 'ring');
  if (second) sketch.stroke(circle(second.handleView.centre, second.handleView.handle.reach), faded(NEUTRAL, 0.45), 1);
}

/** The planes of a cut. Those that face away are fainter, so that a box reads as one. */
export function drawFaces(sketch: Sketch, faces: readonly Face[], active?: string): void {
  const { view } = sketch;
  for (const { corners, normal, grip } of faces) {
    const isActive = !!active && grip?.name === active;
    const pixels = pixelsOf(view, corners);
    const isSeen = faces.length === 1 || dot(normal, view.orthographic ? view.forward : subtract(corners[0], view.eye)) < 0;
    if (isActive || faces.length === 1) sketch.fill(pixels, faded(isActive ? ACTIVE : CUT, isActive ? 0.1 : 0.06));
    sketch.stroke(pixels, faded(isActive ? ACTIVE : CUT, isSeen || isActive ? 0.9 : 0.18), isActive ? 2 : THIN_LINE, LOOP);
  }
}

/** Under a handle that is held: the lines that it moves along, or the angle that it has turned. */
export function drawGuides(sketch: Sketch, tracker: Tracker, { handleView }: Figure): void {
  const { shape, origin, directions, reach } = handleView.handle;
  const color = colorOf(handleView.handle);
  if (shape === 'ring') {
    const turn = tracker.amounts[0] % 360;
    const rim = arc(0, turn * RADIANS, (angle) => handleView.at(tracker.spoke(angle / RADIANS), reach));
    sketch.fill([handleView.centre, ...rim], faded(color, 0.3));
    sketch.stroke([rim[0], handleView.centre, rim.at(-1)!], color, THIN_LINE);
  } else if (shape !== 'circle' && shape !== 'grip' && directions.length < 3) {
    for (const direction of directions) {
      const ends = [-GUIDE, GUIDE].map((end) => add(origin, direction, end * handleView.unit));
      sketch.stroke(pixelsOf(sketch.view, ends), faded(color, 0.6), 1);
    }
  }
}

/** Words on a plate, above a pixel and within the view. */
export function drawReadout(sketch: Sketch, words: TextLayout, [x, y]: Vec2): void {
  const { width, height } = sketch.view;
  const unit = READOUT_FONT / words.fontSize;
  const [half, radius] = [(words.width * unit) / 2, READOUT_HEIGHT / 2];
  const centre: Vec2 = [clamp(x, half + radius, width - half - radius), clamp(y - READOUT_RISE, radius, height - radius)];
  const ends = [-1, 1].map((side) => add2(centre, [half - radius / 4, 0], side));
  sketch.stroke(ends, faded(WHITE, 0.35), READOUT_HEIGHT + CASING);
  sketch.stroke(ends, READOUT, READOUT_HEIGHT);
  sketch.text(words, centre, WHITE, { unit });
}
