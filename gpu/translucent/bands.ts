// How many fragments to make room for, and which rows of pixels to draw together so that they fit.
import { CUT_OFF_WORDS, MAX_HEADS, MAX_LAYERS, SORTED_LAYERS } from './layers.wgsl.js';

/** The fragments in each row of a picture that is so wide. */
export interface Census {
  readonly width: number;
  readonly all: ArrayLike<number>;
  /** Those that were not cut off, if any were. */
  readonly kept?: ArrayLike<number>;
}

export interface Plan {
  /** In layers. */
  readonly room: number;
  /** Each band is drawn twice: first to find each pixel's last sorted layer, so that what is behind that takes no room. */
  readonly cutsOff: boolean;
  /** They hold every row once. */
  readonly bands: readonly { readonly top: number; readonly bottom: number }[];
}

/** A census is some frames old when it arrives. */
const HEADROOM = 1.5;
/** There is always room for the sorted layers of each pixel, or for this many in all. */
const LEAST = 2 ** 20;

/** Before there is a census: one fragment for each pixel. A guess is met with bands, and takes no more than the least room. */
export const NO_CENSUS: Census = { width: 1, all: [1] };

function sumOf(from: number, to: number, valueOf: (y: number) => number): number {
  let sum = 0;
  for (let y = from; y < to; y++) sum += valueOf(y);
  return sum;
}

/** `held` is the room that there is now, which is kept while it is about right. */
export function planBands(census: Census, width: number, height: number, held = 0): Plan {
  const scaled = (rows: ArrayLike<number>) => (y: number) =>
    (rows[Math.floor((y * rows.length) / height)] * HEADROOM * width) / census.width;
  const all = scaled(census.all);
  const sorted = (y: number): number => Math.min(all(y), width * SORTED_LAYERS * HEADROOM);
  const cutsOff = sumOf(0, height, all) > 2 * Math.max(sumOf(0, height, sorted), MAX_LAYERS);
  const needOf = cutsOff ? (census.kept ? scaled(census.kept) : sorted) : all;
  const need = census === NO_CENSUS ? 0 : sumOf(0, height, needOf);
  const wanted = Math.min(Math.max(need, Math.min(width * height * SORTED_LAYERS, LEAST)), MAX_LAYERS);
  const room = held >= wanted && held < wanted * 4 ? held : 2 ** Math.ceil(Math.log2(wanted));
  const mostRows = MAX_HEADS / (cutsOff ? CUT_OFF_WORDS : 1) / width;
  const bands = [];
  for (let top = 0, bottom = 1; top < height; top = bottom++) {
    let used = needOf(top);
    while (bottom < height && (used += needOf(bottom)) <= room && bottom + 1 - top <= mostRows) bottom++;
    bands.push({ top, bottom });
  }
  return { room, cutsOff, bands };
}

/** Whether fragments were left over that another plan would have room for. The first layer is never used. */
export const overflowed = ({ all, kept = all }: Census, { bands, room }: Plan): boolean =>
  bands.some(({ top, bottom }) => sumOf(top, bottom, (y) => kept[y]) >= room && (room < MAX_LAYERS || bottom - top > 1));
