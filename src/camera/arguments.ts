// What commands are given, checked. Each reader returns a clean value or throws an error that names the argument.

export type Options = Readonly<Record<string, unknown>>;

export function refuse(name: string, expected: string, value: unknown): never {
  const shown = typeof value === 'string' ? `"${value}"` : Array.isArray(value) ? `[${value.join(', ')}]` : String(value);
  throw new TypeError(`${name} must be ${expected}, not ${shown.slice(0, 80)}`);
}

/** Text counts, as it comes from an `<input>` or a button's value. */
export function readNumber(name: string, value: unknown, expected = 'a number', valid = (_: number) => true): number {
  const number = typeof value === 'string' && value.trim() ? Number(value) : value;
  return typeof number === 'number' && Number.isFinite(number) && valid(number) ? number : refuse(name, expected, value);
}

export const readPositive = (name: string, value: unknown): number => readNumber(name, value, 'a number above 0', (n) => n > 0);

export const readAmount = (name: string, value: unknown): number => readNumber(name, value, '0 or more', (n) => n >= 0);

const DEGREES: Record<string, number> = { deg: 1, rad: 180 / Math.PI, turn: 360 };

export function readAngle(name: string, value: unknown): number {
  const [, number, unit] = (typeof value === 'string' && /^(.*\d)(deg|rad|turn)$/.exec(value.toLowerCase())) || [];
  return readNumber(name, number ?? value, 'an angle') * (unit ? DEGREES[unit] : 1);
}

export const wordsOf = (text: string): string[] => text.match(/[^\s,[\]]+/g) ?? [];

/** From a list, from text, or from an object with these fields. */
export function readNumbers<T extends readonly number[]>(name: string, value: unknown, fields: readonly string[]): T {
  if (!value || (typeof value !== 'object' && typeof value !== 'string')) refuse(name, fields.join(', '), value);
  const list = typeof value === 'string' ? wordsOf(value) : 'length' in value ? (value as ArrayLike<unknown>) : null;
  if (list && list.length !== fields.length) refuse(name, `${fields.length} numbers`, value);
  const numbers = fields.map((field, index) => readNumber(`${name}.${field}`, list ? list[index] : (value as Options)[field]));
  return numbers as unknown as T;
}

export function readKeyword<T extends string>(name: string, value: unknown, keywords: readonly T[]): T {
  const word = String(value).trim().toLowerCase() as T;
  return keywords.includes(word) ? word : refuse(name, `one of ${keywords.join(', ')}`, value);
}
