// The kinds of value that attributes take. Each reads text and JavaScript values alike.
import { pooledCopy } from '../math/arrays.js';
import type { Vec2, Vec3, Vec4 } from '../math/types.js';
import { clamp } from '../math/vectors.js';
import { isList, listedText, readNumbers } from './numbers.js';

export interface Kind<T> {
  /** Groups kinds for typings and docs: `number`, `vector`, `list`, `length`, `keyword`, `boolean`, `text`, `color`, `image`. */
  readonly type: string;
  /** Completes "expected …" in an error. */
  readonly expected: string;
  /** For the typings: what may be written, where `type` does not say. */
  readonly input?: string;
  readonly keywords?: readonly string[];
  /** Whether `''` and `false` reach `read`; otherwise they mean the default. */
  readonly readsEmpty?: boolean;
  /** Undefined for a bad value. It may throw instead, with a message that says more than `expected`. */
  readonly read: (value: unknown) => T | undefined;
}

export const formatCount = (count: number): string => count.toLocaleString('en');

export function numberWhere(expected: string, holds: (value: number) => boolean, angles = false): Kind<number> {
  const rules = { angles, most: 1 };
  return {
    type: 'number',
    expected,
    read(value) {
      const numbers = readNumbers(value, rules);
      return numbers?.length === 1 && holds(numbers[0]) ? numbers[0] : undefined;
    },
  };
}

export const number = numberWhere('a number', () => true);
export const positive = numberWhere('a number above 0', (value) => value > 0);
export const nonNegative = numberWhere('a number, 0 or more', (value) => value >= 0);
export const count = numberWhere('a whole number, 0 or more', (value) => Number.isInteger(value) && value >= 0);
export const angle = numberWhere('an angle', () => true, true);

/** For what has no limit by default: Infinity says so too. */
export const orUnlimited = (kind: Kind<number>): Kind<number | null> => ({
  ...kind,
  read: (value) => (/^\s*infinity\s*$/i.test(listedText(value)) ? null : kind.read(value)),
});

/** Like CSS opacity: a number or a percentage, held to 0…1. */
export const fraction: Kind<number> = {
  type: 'number',
  expected: 'a number from 0 to 1',
  read(value) {
    const percent = typeof value === 'string' && value.trimEnd().endsWith('%');
    const amount = number.read(percent ? value.trimEnd().slice(0, -1) : value);
    return amount === undefined ? undefined : clamp(percent ? amount / 100 : amount, 0, 1);
  },
};

interface VectorRules {
  readonly angles?: boolean;
  /** One number stands for all. */
  readonly fills?: boolean;
  readonly holds?: (numbers: number[]) => boolean;
}

export function vector<T extends readonly number[]>(size: number, expected: string, options: VectorRules = {}): Kind<T> {
  const { angles, fills, holds } = options;
  const rules = { angles, most: size };
  return {
    type: 'vector',
    expected,
    read(value) {
      const numbers = readNumbers(value, rules);
      // A copy sheds the spare room of a list that has grown, which is most of its bytes.
      const filled = fills && numbers?.length === 1 ? new Array<number>(size).fill(numbers[0]) : numbers?.slice();
      return filled?.length === size && (!holds || holds(filled)) ? (filled as unknown as T) : undefined;
    },
  };
}

const notAllZero = (numbers: number[]): boolean => numbers.some((value) => value !== 0);

export const vector2 = vector<Vec2>(2, 'two numbers');
export const vector3 = vector<Vec3>(3, 'three numbers');
export const size2 = vector<Vec2>(2, 'one or two numbers', { fills: true });
export const size3 = vector<Vec3>(3, 'one or three numbers', { fills: true });
export const angles3 = vector<Vec3>(3, 'three angles', { angles: true });
export const direction = vector<Vec3>(3, 'three numbers, not all 0', { holds: notAllZero });
export const quaternion = vector<Vec4>(4, 'four numbers (x y z w), not all 0', { holds: notAllZero });
export const matrix = vector<readonly number[]>(16, '16 numbers by column, with a last row of 0 0 0 1', {
  holds: (m) => Math.hypot(m[3], m[7], m[11], m[15] - 1) < 1e-6,
});

/** Any number of items of `stride` numbers each, up to `limit` of them. */
export function numberList(stride: number, items: string, limit: number, angles = false): Kind<Float64Array> {
  const rules = { angles, stride, most: limit * stride };
  return {
    type: 'list',
    expected: stride > 1 ? `${items} of ${stride} numbers each` : 'a list of numbers',
    read(value) {
      const typed = value instanceof Float64Array || value instanceof Float32Array || value instanceof Uint32Array;
      const numbers = typed ? value : readNumbers(value, rules);
      if (!numbers) return undefined;
      if (numbers.length > rules.most) throw new RangeError(`the limit is ${formatCount(limit)} ${items}`);
      const list = pooledCopy(Float64Array, numbers);
      if (typed) for (let index = 0; index < list.length; index++) if (list[index] - list[index] !== 0) return undefined;
      return list.length % stride ? undefined : list;
    },
  };
}

/** World units as a number, CSS pixels as text. */
export type Length = number | `${number}px`;
export const inPixels = (value: Length): boolean => typeof value === 'string';
export const amountOf = (value: Length): number => (typeof value === 'string' ? parseFloat(value) : value);

function lengthOf(amounts: Kind<number>, expected: string): Kind<Length> {
  return {
    type: 'length',
    expected,
    read(value) {
      const pixels = typeof value === 'string' && /px\s*$/i.test(value);
      const amount = amounts.read(pixels ? value.trimEnd().slice(0, -2) : value);
      return pixels && amount !== undefined ? `${amount}px` : amount;
    },
  };
}

export const length = lengthOf(nonNegative, 'a length such as 2 or 2px, 0 or more');
export const signedLength = lengthOf(number, 'a length such as 2 or 2px');

export function keyword<const Word extends string>(...keywords: Word[]): Kind<Word> {
  return {
    type: 'keyword',
    expected: `one of ${keywords.join(', ')}`,
    keywords,
    read(value) {
      const word = typeof value === 'string' && value.trim().toLowerCase();
      return keywords.find((candidate) => candidate === word);
    },
  };
}

export const boolean: Kind<boolean> = {
  type: 'boolean',
  expected: 'true or false',
  readsEmpty: true,
  read: (value) => (typeof value === 'string' ? value.trim().toLowerCase() !== 'false' : Boolean(value)),
};

/** A number, or else a switch that may be written with no value. */
export const orSwitch = (kind: Kind<number>, expected: string): Kind<boolean | number> => ({
  type: 'boolean or number',
  input: 'BooleanInput | NumberInput',
  expected,
  readsEmpty: true,
  read: (value) =>
    typeof value === 'boolean' || (typeof value === 'string' && /^\s*(true|false)?\s*$/i.test(value))
      ? boolean.read(value)
      : kind.read(value),
});

export const text: Kind<string> = {
  type: 'text',
  expected: 'text',
  read: (value) => (typeof value === 'string' || typeof value === 'number' ? String(value) : undefined),
};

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
