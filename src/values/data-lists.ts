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

/** Long lists that were found to have no gap as they were read, which spares a second pass. */
const knownWhole = /* @__PURE__ */ new WeakSet<Float64Array>();

export const hasGaps = (list: Float64Array): boolean => !knownWhole.has(list) && list.includes(NaN);

/** Makes all of an item NaN where any part is. Returns the place of an infinite number, or else -1. */
function widenGaps(list: Float64Array, stride: number): number {
  let whole = true;
  for (let at = 0; at < list.length; at++) {
    if (list[at] - list[at] === 0) continue;
    if (list[at] === list[at]) return at;
    const start = at - (at % stride);
    for (let part = 0; part < stride; part++) list[(at = start + part)] = NaN;
    whole = false;
  }
  if (whole && list.length > 4096) knownWhole.add(list);
  return -1;
}

/** As `numberList`, with NaN in its gaps. In an array of arrays, one `null` may stand for a whole item. */
export function dataList(stride: number, items: string, limit: number, angles = false): Kind<Float64Array> & { input: string } {
  const rules: ListRules = { gaps: true, angles, stride, most: limit * stride };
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
      const infinite = widenGaps(list, stride);
      return infinite >= 0 ? failAt(infinite) : list.length % stride ? undefined : list;
    },
  };
}
