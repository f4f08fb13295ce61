// Lines in the heap: a header, where dashes end, points, and whichever of colours and phases they have.
import type { Line } from '../../src/lines/line.js';
import type { Path } from '../../src/lines/path.js';
import { amountOf, inPixels } from '../../src/values/kinds.js';
import type { Block } from '../memory/heap.js';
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
const pointsOf = (path: Path): number => path.count + +(path.topology === 'loop');
/** Each pair starts its patterns afresh, and needs none. The totals of runs follow the points' phases. */
const phaseWords = (path: Path): number =>
  path.topology === 'segments' ? 0 : pointsOf(path) + Math.ceil(path.segments / POINTS_PER_RUN);

export const wordsOf = ({ path, stroke: { dash, colors, picture } }: Line): number =>
  LINE.words + (dash?.ends.length ?? 0) + pointsOf(path) * (colors ? 4 : 3) + phaseWords(path) * (+!!dash + +!!picture);

export function writeBody({ page, address, words }: Block, { path, stroke }: Line): void {
  const { f32, u32 } = page;
  const { points, pivot } = path;
  const { dash, colors, picture, tile } = stroke;
  const count = pointsOf(path);
  let at = address + LINE.words;
  const place = (name: keyof typeof LINE.at, length: number): number => {
    u32[address + LINE.at[name]] = length && at;
    return (at += length) - length;
  };
  // Sums are kept in doubles, and only what is left over from whole periods is stored.
  const writePhases = (phasesAt: 'dashPhasesAt' | 'tilePhasesAt', period: number, pixels: boolean, wraps: boolean): void => {
    f32[address + LINE.at[phasesAt] - 1] = period || 1;
    const start = place(phasesAt, period && phaseWords(path));
    for (let point = 0, sum = 0; point < count && at > start && !pixels; point++) {
      f32[start + point] = wraps ? sum % period : sum;
      if (point < path.segments) sum += path.lengthOf(point);
    }
  };
  u32[address + LINE.at.points] = count;
  u32[address + LINE.at.dashEnds] = dash?.ends.length ?? 0;
  for (const end of dash?.ends ?? []) f32[at++] = end;
  const pointsAt = place('pointsAt', count * 3);
  for (let axis = 0; axis < 3; axis++) {
    const origin = pivot![axis];
    for (let from = axis; from < points.length; from += 3) f32[pointsAt + from] = points[from] - origin;
  }
  u32.copyWithin(pointsAt + points.length, pointsAt, pointsAt + count * 3 - points.length);
  const colorsAt = place('colorsAt', colors ? count : 0);
  if (colors) {
    u32[at - 1] = colors[0];
    u32.set(colors, colorsAt);
  }
  writePhases('dashPhasesAt', dash?.period ?? 0, !!dash?.pixels, true);
  const stretch = picture && !tile ? path.length / (path.topology === 'segments' ? path.segments : 1) : 0;
  writePhases('tilePhasesAt', picture && tile ? amountOf(tile) : stretch, !!tile && inPixels(tile), !!tile);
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
