import type { Kind } from '../values/kinds.js';
import { isList, listedText } from '../values/numbers.js';

/** Whether each named pattern has a pixel set. All repeat every eight. */
const PATTERNS: Record<string, (x: number, y: number) => boolean> = {
  hatch: (x, y) => (x + y) % 8 < 2,
  cross: (x, y) => (x + y) % 8 < 1 || (x - y + 32) % 8 < 1,
  dots: (x, y) => x % 4 < 2 && y % 4 < 2 && (x ^ y) % 8 < 4,
  checker: (x, y) => (x ^ y) % 8 < 4,
};

/** A name, or the 32 rows as hexadecimal. As a property the rows may be numbers. */
export const stipple: Kind<string> = {
  type: 'text',
  expected: `none, ${Object.keys(PATTERNS).join(', ')}, or 32 rows of up to 8 hexadecimal digits`,
  read(value) {
    const written = isList(value)
      ? Array.from(value, (row) => (Number.isInteger(row) ? ((row as number) >>> 0).toString(16) : row))
      : value;
    const text = listedText(written).trim().toLowerCase();
    if (text === 'none' || Object.hasOwn(PATTERNS, text)) return text;
    const rows = text.replace(/\b0x/g, '').match(/[^\s,;[\]"']{1,8}/g);
    return rows?.length === 32 && rows.every((row) => /^[\da-f]+$/.test(row)) ? rows.join(' ') : undefined;
  },
};

/** The top row first, each with its leftmost pixel in the highest bit. */
export function stippleRows(value: string): number[] {
  const isSet = PATTERNS[value];
  if (!isSet) return value.split(' ').map((row) => parseInt(row, 16));
  const places = [...Array(32).keys()];
  return places.map((y) => places.reduce((row, x) => row * 2 + +isSet(x, y), 0));
}
