import type { Kind } from '../values/kinds.js';
import { readNumbers } from '../values/numbers.js';

/** Longitudes may run from 0 to 360, as some data has them. Numbers past that are in some other system. */
export const place: Kind<readonly number[]> = {
  type: 'vector',
  expected: 'a longitude, a latitude from -90 to 90, and perhaps a height',
  read(value) {
    const numbers = readNumbers(value, { most: 3 });
    return numbers && numbers.length < 4 && Math.abs(numbers[0]) <= 360 && Math.abs(numbers[1]) <= 90 ? numbers : undefined;
  },
};
