// How many fragments to make room for, and which rows of pixels to draw together so that they fit.
import { MAX_HEADS, MAX_LAYERS } from './layers.wgsl.js';

/** The count of fragments in each row of a picture that is so wide. */
export interface Census {
  readonly width: number;
  readonly rows: ArrayLike<number>;
}

export interface Band {
  readonly top: number;
  readonly bottom: number;
}

/** A census is some frames old when it arrives. */
const HEADROOM = 1.5;
/** There is always room for this many layers of each pixel, or for this many in all. */
const LEAST_FOR_PIXEL = 16;
const LEAST = 2 ** 20;

/** Before there is a census: one fragment for each pixel. */
export const NO_CENSUS: Census = { width: 1, rows: [1] };

/** `held` is the room that there is now, which is kept while it is about right. The bands hold every row once. */
export function planBands(census: Census, width: number, height: number, held: number): { room: number; bands: Band[] } {
  const needOf = (y: number): number =>
    (census.rows[Math.floor((y * census.rows.length) / height)] * HEADROOM * width) / census.width;
  let need = 0;
  for (let y = 0; y < height; y++) need += needOf(y);
  const wanted = Math.min(Math.max(need, Math.min(width * height * LEAST_FOR_PIXEL, LEAST)), MAX_LAYERS);
  const room = held >= wanted && held <= wanted * 4 ? held : 2 ** Math.ceil(Math.log2(wanted));
  const bands: Band[] = [];
  for (let top = 0, bottom = 1; top < height; top = bottom++) {
    let used = needOf(top);
    while (bottom < height && (used += needOf(bottom)) <= room && (bottom + 1 - top) * width <= MAX_HEADS) bottom++;
    bands.push({ top, bottom });
  }
  return { room, bands };
}

/** Whether fragments were left over that another plan would have room for. The first layer is never used. */
export function overflowed({ rows }: Census, bands: readonly Band[], room: number): boolean {
  return bands.some(({ top, bottom }) => {
    let count = 0;
    for (let y = top; y < bottom; y++) count += rows[y];
    return count >= room && (room < MAX_LAYERS || bottom - top > 1);
  });
}
