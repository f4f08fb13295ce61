// Where iso-lines lie.
import type { Kind } from '../values/kinds.js';
import { isList, readNumbers } from '../values/numbers.js';

/** Each pixel tries every level. */
export const MAX_LEVELS = 64;

/** The interval whose multiples have a line, or the levels that do. */
export type Contours = number | readonly number[];

/** One number is an interval, unless it is in an array or in brackets. */
export const contours: Kind<Contours> = {
  type: 'list',
  expected: `an interval above 0, or up to ${MAX_LEVELS} levels`,
  read(value) {
    const levels = readNumbers(value, { most: MAX_LEVELS });
    if (!levels || levels.length > MAX_LEVELS) return undefined;
    const listed = levels.length !== 1 || isList(value) || String(value).includes('[');
    return listed ? levels : levels[0] > 0 ? levels[0] : undefined;
  },
};
