// Kinds that labels and particles share.
import type { Vec2 } from '../math/types.js';
import { type Kind, vector } from './kinds.js';
import { isList } from './numbers.js';

/** From one to `most` values of a kind. In text, a range such as `1 .. 3` is one of them. */
export const shortList = <T>(item: Kind<T>, most: number, expected: string): Kind<readonly T[]> => ({
  type: `${item.type}s`,
  expected,
  read(value) {
    const parts =
      typeof value === 'string' ? value.replace(/ ?\.\. ?/g, '..').match(/[^\s,;[\]"']+/g) : isList(value) ? value : [value];
    const read = parts?.length && parts.length <= most ? Array.from(parts, item.read) : [undefined];
    return read.includes(undefined) ? undefined : (read as T[]);
  },
});

export const grid = (most: number): Kind<Vec2> =>
  vector<Vec2>(2, `columns and rows, as whole numbers from 1 to ${most}`, {
    holds: (counts) => counts.every((count) => Number.isInteger(count) && count >= 1 && count <= most),
  });
