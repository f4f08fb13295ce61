// Lines in the heap: a header, where dashes end, points, and whichever of colours and phases they have.
import type { Line } from '../../src/lines/line.js';
import type { LinePath } from '../../src/lines/path.js';
import { amountOf, inPixels, type Length } from '../../src/values/kinds.js';
import type { Block, Page } from '../memory/heap.js';
import * as flag from './flags.js';
import { POINTS_PER_RUN } from './phases.js';
import { LINE } from './strip.wgsl.js';

const SWITCHES: Record<string, number> = {
  loop: flag.LOOP,
  segments: flag.PAIRS,
  miter: flag.MITER,
  bevel: flag.BEVEL,
  butt: flag.BUTT,
  square: flag.SQUARE,
  start: flag.START_ARROW,
  end: flag.END_ARROW,
  both: flag.START_ARROW | flag.END_ARROW,
};

export function flagsOf({ path, stroke }: Line): number {
  const { join, cap, arrow, dash, colors, picture, tile } = stroke;
  const shape = SWITCHES[join] | SWITCHES[cap] | SWITCHES[arrow];
  const image = !picture
    ? 0
    : flag.IMAGE | (tile ? (inPixels(tile) ? flag.PIXEL_TILE : 0) : flag.STRETCHED | (stroke.flow ? 0 : flag.CLAMPED));
  return (
    SWITCHES[path.topology] |
    shape |
    image |
    (colors ? flag.COLORS : 0) |
    (shape || dash || colors || picture ? flag.SHAPED : 0) |
    (dash?.pixels ? flag.PIXEL_DASH : 0) |
    (stroke.additive ? flag.ADDITIVE : 0) |
    (stroke.onTop ? flag.ON_TOP : 0)
  );
}

/** Whether only their headers differ. */
export function sameBody(a: Line, b: Line): boolean {
  const patterns = ({ stroke: { dash, picture, tile } }: Line): string =>
    `${dash?.ends} ${dash?.pixels} ${picture && (tile ?? 0)}`;
  return a.path === b.path && a.stroke.colors === b.stroke.colors && patterns(a) === patterns(b);
}

/** A loop's first point comes again at its end. */
const pointsOf = (path: LinePath): number => path.count + +(path.topology === 'loop');
/** Each pair starts its patterns afresh, and needs none. The totals of runs follow the points' phases. */
const phaseWords = (path: LinePath): number =>
  path.topology === 'segments' ? 0 : pointsOf(path) + Math.ceil(path.segments / POINTS_PER_RUN);

export const wordsOf = ({ path, stroke: { dash, colors, picture } }: Line): number =>
  LINE.words + (dash?.ends.length ?? 0) + pointsOf(path) * (colors ? 4 : 3) + phaseWords(path) * (+!!dash + +!!picture);

/**
 * Writes a pattern's period, and from `at` on, how far along the line each point is. Returns where those end.
 * Sums are kept in doubles, and a pattern that repeats drops all whole periods but the first.
 */
function writePhases({ f32, u32 }: Page, phasesAt: number, at: number, path: LinePath, repeat: Length, wraps = true): number {
  const period = amountOf(repeat);
  const words = period && phaseWords(path);
  f32[phasesAt - 1] = period || 1;
  u32[phasesAt] = words && at;
  for (let point = 0, sum = 0; words && !inPixels(repeat) && point <= path.segments; point++) {
    f32[at + point] = wraps ? Math.min(sum, period + (sum % period)) : sum;
    if (point < path.segments) sum += path.lengthOf(point);
  }
  return at + words;
}

export function writeBody({ page, address, words }: Block, { path, stroke }: Line): void {
  const { f32, u32 } = page;
  const { points, pivot } = path;
  const { dash, colors, picture, tile } = stroke;
  const count = pointsOf(path);
  const { 0: x, 1: y, 2: z } = pivot!;
  let at = address + LINE.words;
  u32[address + LINE.at.points] = count;
  if (dash) f32.set(dash.ends, at);
  at += u32[address + LINE.at.dashEnds] = dash?.ends.length ?? 0;
  u32[address + LINE.at.pointsAt] = at;
  for (let point = 0; point < count; point++, at += 3) {
    const from = point < path.count ? point * 3 : 0;
    f32[at] = points[from] - x;
    f32[at + 1] = points[from + 1] - y;
    f32[at + 2] = points[from + 2] - z;
  }
  u32[address + LINE.at.colorsAt] = colors ? at : 0;
  if (colors) {
    u32[at + count - 1] = colors[0];
    u32.set(colors, at);
    at += count;
  }
  at = writePhases(page, address + LINE.at.dashPhasesAt, at, path, dash?.pixels ? `${dash.period}px` : (dash?.period ?? 0));
  const repeat = picture && (tile ?? path.length / (path.topology === 'segments' ? path.segments : 1));
  writePhases(page, address + LINE.at.tilePhasesAt, at, path, repeat ?? 0, !!tile);
  page.touch(address, words);
}

/** Returns its count of quads. */
export function writeHeader({ page, address }: Block, line: Line, flags: number, layer: number): number {
  const { f32, u32 } = page;
  const { path, stroke } = line;
  const heads = stroke.arrow === 'none' ? 0 : stroke.arrow === 'both' ? 2 : 1;
  u32[address + LINE.at.flags] = flags;
  u32[address + LINE.at.layer] = layer;
  f32[address + LINE.at.half] = line.halfUnits - line.halfPixels;
  f32[address + LINE.at.miterLimit] = stroke.miterLimit;
  f32[address + LINE.at.flow] = stroke.flow;
  f32[address + LINE.at.dashOffset] = stroke.dash ? stroke.dashOffset % stroke.dash.period : 0;
  page.touch(address, LINE.words);
  return (u32[address + LINE.at.quads] = path.segments + heads * (flags & flag.PAIRS ? path.segments : 1));
}
