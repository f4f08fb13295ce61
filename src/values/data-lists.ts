// Lists of data, in which NaN or null is a gap.
import { pooledCopy } from '../math/arrays.js';
import { formatCount, type Kind } from './kinds.js';
import { type ListRules, readNumbers } from './numbers.js';

/** One number, or NaN. */
export const datum: Kind<number> = {
  type: 'number',
  expected: 'a number',
  read(value) {
    const numbers = readNumbers(value, { gaps: true, most: 1 });
    return numbers?.length === 1 ? numbers[0] : undefined;
  },
};

/** Where the first infinite number is, or -1. */
function findInfinite(list: Float64Array): number {
  for (let at = 0; at < list.length; at++) if (list[at] - list[at] !== 0 && list[at] === list[at]) return at;
  return -1;
}

/** As `numberList`, with NaN in its gaps. In an array of arrays, one `null` may stand for a whole item. */
export function dataList(stride: number, items: string, limit: number): Kind<Float64Array> & { input: string } {
  const rules: ListRules = { gaps: true, stride, most: limit * stride };
  const expected = stride > 1 ? `${items} of ${stride} numbers each` : 'a list of numbers';
  const failAt = (at: number): never => {
    throw new TypeError(`expected ${expected}; the one at index ${formatCount(Math.floor(at / stride))} is not`);
  };
  return {
    type: 'list',
    input: 'DataInput',
    expected,
    read(value) {
      const before: number[] = [];
      const numbers = value instanceof Float64Array || value instanceof Float32Array ? value : readNumbers(value, rules, before);
      if (!numbers) return before.length ? failAt(before.length) : undefined;
      if (numbers.length > rules.most!) throw new RangeError(`the limit is ${formatCount(limit)} ${items}`);
      const list = pooledCopy(Float64Array, numbers);
      const infinite = numbers === value ? findInfinite(list) : -1;
      return infinite >= 0 ? failAt(infinite) : list.length % stride ? undefined : list;
    },
  };
}
