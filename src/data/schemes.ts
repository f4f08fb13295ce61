// The schemes of d3-scale-chromatic, by their names in small letters.
import * as chromatic from 'd3-scale-chromatic';
import { readPlainColor } from '../values/color.js';

/** A colour for each place from 0 to 1, or one for each category. Colours are packed. */
export type Scheme = ((t: number) => number) | readonly number[];

const byName = new Map<string, Scheme>();
for (const [key, source] of Object.entries(chromatic)) {
  const name = key.replace(/^(interpolate|scheme)/, '').toLowerCase();
  if (typeof source === 'function') byName.set(name, (t) => readPlainColor(source(t))!);
  // The other lists are the continuous schemes again, in classes.
  else if (typeof source[0] === 'string') byName.set(name, (source as string[]).map(readPlainColor) as number[]);
}

export const SCHEMES: ReadonlyMap<string, Scheme> = byName;
export const DEFAULT_SCHEME = 'viridis';
