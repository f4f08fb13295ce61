// Lines in the heap: a header, where dashes end, points, and whichever of colours and phases they have.
import { offsetOf } from '../../src/data/values.js';
import type { Line } from '../../src/lines/line.js';
import type { LinePath } from '../../src/lines/path.js';
import { amountOf, inPixels, type Length } from '../../src/values/kinds.js';
import type { Block, Page } from '../memory/heap.js';
import * as flag from './flags.js';
import { POINTS_PER_RUN } from './phases.js';
import { GAP, LINE } from './strip.wgsl.js';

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

export function flagsOf({ path, stroke, values }: Line): number {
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
    (values ? flag.VALUES : 0) |
    (shape || dash || colors || values || picture || path.hasGaps ? flag.SHAPED : 0) |
    (dash?.pixels ? flag.PIXEL_DASH : 0) |
    (stroke.additive ? flag.ADDITIVE : 0) |
    (stroke.onTop ? flag.ON_TOP : 0)
  );
}

const patternsOf = ({ stroke: { dash, picture, tile } }: Line): string =>
  `${dash?.ends} ${dash?.pixels} ${picture && (tile ?? 0)}`;

/** Whether only their headers differ. */
export const sameBody = (a: Line, b: Line): boolean =>
  a.path === b.path && a.stroke.colors === b.stroke.colors && a.values === b.values && patternsOf(a) === patternsOf(b);

/** The room that a block has for points: for `capacity` of them, from the one whose number is `first`. */
export interface Body {
  readonly first: number;
  readonly capacity: number;
}

/** A loop's first point comes again at its end. */
const pointsOf = (path: LinePath): number => path.count + +(path.topology === 'loop');

/** A long line has a little room to spare, so that its first appended points do not send it all again. One that `grows` has more. */
export function bodyOf({ path }: Line, grows: boolean): Body {
  const count = pointsOf(path);
  return { first: path.first, capacity: count + (grows ? count : count < 512 ? 0 : Math.min(count >> 3, 16_384)) };
}

/** Whether a line is an older one with points added and lost, which fit its block. An image's phases depend on every point. */
export function continues(old: Line, line: Line, { first, capacity }: Body): boolean {
  const { path, stroke } = line;
  const sameLists = stroke.series && stroke.series === old.stroke.series && line.values?.origin === old.values?.origin;
  const samePatterns = !stroke.picture && !(stroke.dash && path.topology === 'loop') && patternsOf(old) === patternsOf(line);
  const fits = path.first < old.path.first + old.path.count && path.first + pointsOf(path) <= first + capacity;
  return !!sameLists && samePatterns && fits && path.pivot === old.pivot;
}

/** Each pair starts its patterns afresh, and needs none. The totals of runs follow the points' phases. */
const phaseWords = (path: LinePath, { capacity }: Body): number =>
  path.topology === 'segments' ? 0 : capacity + Math.ceil(capacity / POINTS_PER_RUN);

export const wordsOf = ({ path, values, stroke: { dash, colors, picture } }: Line, body: Body): number =>
  LINE.words +
  (dash?.ends.length ?? 0) +
  body.capacity * (colors || values ? 4 : 3) +
  phaseWords(path, body) * (+!!dash + +!!picture);

/**
 * Writes a pattern's period, and from `at` on, how far along the line each point is, but for the first `kept`.
 * Sums are kept in doubles, and a pattern that repeats drops all whole periods but the first.
 */
function writePhases(page: Page, phasesAt: number, at: number, path: LinePath, repeat: Length, kept: number, wraps = true): void {
  const { f32, u32 } = page;
  const period = amountOf(repeat);
  const used = period && path.topology !== 'segments';
  f32[phasesAt - 1] = period || 1;
  u32[phasesAt] = used ? at : 0;
  if (!used || inPixels(repeat)) return;
  const from = Math.max(kept - 1, 0);
  for (let point = from, sum = kept ? f32[at + from] : 0; point <= path.segments; point++) {
    f32[at + point] = wraps ? Math.min(sum, period + (sum % period)) : sum;
    if (point < path.segments) sum += path.lengthOf(point);
  }
  page.touch(at + from, path.segments + 1 - from);
}

/** Its first `kept` points are in the block already. */
export function writeBody({ page, address }: Block, { path, stroke, values }: Line, body: Body, kept: number): void {
  const { f32, u32 } = page;
  const { points, pivot } = path;
  const { dash, colors, picture, tile } = stroke;
  const count = pointsOf(path);
  const lost = path.first - body.first;
  const { 0: x, 1: y, 2: z } = pivot!;
  let at = address + LINE.words;
  u32[address + LINE.at.points] = count;
  if (dash) f32.set(dash.ends, at);
  at += u32[address + LINE.at.dashEnds] = dash?.ends.length ?? 0;
  page.touch(address, at - address);
  const pointsAt = (u32[address + LINE.at.pointsAt] = at + lost * 3);
  for (let point = kept, to = pointsAt + kept * 3; point < count; point++, to += 3) {
    const from = point < path.count ? point * 3 : 0;
    const gap = points[from] !== points[from];
    f32[to] = gap ? GAP : points[from] - x;
    f32[to + 1] = gap ? 0 : points[from + 1] - y;
    f32[to + 2] = gap ? 0 : points[from + 2] - z;
  }
  page.touch(pointsAt + kept * 3, (count - kept) * 3);
  at += body.capacity * 3;
  const colorsAt = (u32[address + LINE.at.colorsAt] = colors || values ? at + lost : 0);
  if (colorsAt) {
    if (colors) u32.set(colors.subarray(kept), colorsAt + kept);
    for (let point = kept; values && point < path.count; point++)
      f32[colorsAt + point] = offsetOf(values.list[point], values.origin);
    if (count > path.count) u32[colorsAt + path.count] = u32[colorsAt];
    page.touch(colorsAt + kept, count - kept);
    at += body.capacity;
  }
  const dashPeriod = dash?.pixels ? (`${dash.period}px` as const) : (dash?.period ?? 0);
  writePhases(page, address + LINE.at.dashPhasesAt, dash?.pixels ? at : at + lost, path, dashPeriod, kept);
  if (dash) at += phaseWords(path, body);
  const repeat = picture && (tile ?? path.length / (path.topology === 'segments' ? path.segments : 1));
  writePhases(page, address + LINE.at.tilePhasesAt, at, path, repeat ?? 0, 0, !!tile);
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
  // Dashes start at its first point, however many it has lost.
  const phasesAt = stroke.dash?.pixels ? 0 : u32[address + LINE.at.dashPhasesAt];
  f32[address + LINE.at.dashOffset] = stroke.dash ? (stroke.dashOffset - (phasesAt && f32[phasesAt])) % stroke.dash.period : 0;
  page.touch(address, LINE.words);
  return (u32[address + LINE.at.quads] = path.segments + heads * (flags & flag.PAIRS ? path.segments : 1));
}
