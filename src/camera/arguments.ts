// Checks the arguments of commands. Each reader returns a clean value or throws an error that names the argument.
import { keyword, number, type Kind } from '../values/kinds.js';
import { isList, readNumbers } from '../values/numbers.js';

export type Options = Readonly<Record<string, unknown>>;

export function throwInvalid(name: string, expected: string, value: unknown): never {
  const shown = typeof value === 'string' ? `"${value}"` : Array.isArray(value) ? `[${value.join(', ')}]` : String(value);
  throw new TypeError(`${name} must be ${expected}, not ${shown.slice(0, 80)}`);
}

/** Reads a value as an attribute of that kind would, so text from an `<input>` or a button's value will do. */
export const read = <T>(name: string, kind: Kind<T>, value: unknown): T =>
  kind.read(value) ?? throwInvalid(name, kind.expected, value);

export const readKeyword = <T extends string>(name: string, value: unknown, words: readonly T[]): T =>
  read(name, keyword(...words), value);

export const wordsOf = (text: string): string[] => text.match(/[^\s,[\]]+/g) ?? [];

/** Numbers from a list, from text, or from an object with these fields. */
export function readFields<T extends readonly number[]>(name: string, value: unknown, fields: readonly string[]): T {
  const named = value && typeof value === 'object' && !isList(value);
  const numbers = named ? fields.map((field) => read(`${name}.${field}`, number, (value as Options)[field])) : readNumbers(value);
  if (numbers?.length !== fields.length) throwInvalid(name, `the numbers ${fields.join(', ')}`, value);
  return numbers as unknown as T;
}
