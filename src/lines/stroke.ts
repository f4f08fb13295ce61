// Dashes and arrowheads, the same for every kind of stroke.
import { amountOf, inPixels, type Kind, length, type Length } from '../values/kinds.js';
import { listedText } from '../values/numbers.js';

export const MAX_DASHES = 32;

/** A line shows on a surface that it lies on, as long as no part of it is more than this many half widths under that surface. */
export const MAX_SINK_DEPTH = 16;

/** An arrowhead's tip is the end point. It is as wide as it is long: this many stroke widths, and at least these CSS pixels. */
export const ARROW_WIDTHS = 3;
export const MIN_ARROW_PIXELS = 10;
/** The stroke stops this share of the head's length short of the tip. */
export const ARROW_TRIM = 0.8;

const SOLID = { dash: null, dashOffset: 0, flow: 0, picture: null, tile: null };
export const DEFAULT_STROKE = { join: 'round', cap: 'round', miterLimit: 4, arrow: 'none', ...SOLID } as const;

export const dashList: Kind<readonly Length[]> = {
  type: 'list',
  expected: `none, or up to ${MAX_DASHES} lengths of 0 or more, all in px or all in world units`,
  read(value) {
    const words = listedText(value)
      .split(/[\s,;[\]"']+/, MAX_DASHES + 3)
      .filter(Boolean);
    if (/^none$/i.test(words.join())) return [];
    const lengths = words.map(length.read) as Length[];
    if (lengths.length > MAX_DASHES || lengths.some((item) => item === undefined)) return undefined;
    return new Set(lengths.filter(amountOf).map(inPixels)).size < 2 ? lengths : undefined;
  },
};

export interface DashPattern {
  /** Where each dash and each gap ends, in turn. The last is the period. */
  readonly ends: readonly number[];
  readonly period: number;
  readonly pixels: boolean;
}

/** Null for a solid stroke. As in SVG, an odd list is used twice. */
export function dashPattern(dash: readonly Length[] | null): DashPattern | null {
  if (!dash?.some(amountOf)) return null;
  let period = 0;
  const ends = (dash.length % 2 ? [...dash, ...dash] : dash).map((item) => (period += amountOf(item)));
  return { ends, period, pixels: dash.filter(amountOf).some(inPixels) };
}
