// Products' properties as JSON records in one array. A set that many products share is written once, and theirs point at it.
import { cached } from '../../math/arrays.js';
import type { PropertyTable } from './types.js';

export type Json = Record<string, unknown>;

const isJson = (value: unknown): value is Json => typeof value === 'object' && value !== null && !Array.isArray(value);

/** So that each character is one byte, and a record's place can be counted without encoding it. */
const toAscii = (json: string): string =>
  json.replace(/[^ -~]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);

export class TableWriter {
  readonly #records: string[] = [];
  readonly #index: number[] = [];
  readonly #shared = new Map<number, number[]>();
  #size = 0;

  /** Returns the record's start and end. */
  #write(record: unknown): number[] {
    const text = toAscii(JSON.stringify(record));
    this.#records.push(text);
    return [this.#size, (this.#size += text.length)];
  }

  /** The place of a line's record, which is written the first time. */
  shared(line: number, read: () => Json): number[] {
    return cached(this.#shared, line, () => this.#write(read()));
  }

  addProduct(attributes: Json, shared: number[][]): void {
    this.#index.push(...this.#write([attributes, shared]));
  }

  finish(): PropertyTable {
    return { records: new TextEncoder().encode(this.#records.join('')), index: new Uint32Array(this.#index) };
  }
}

/** Sets of one name are merged, and the later value wins. */
export function propertiesIn({ records, index }: PropertyTable, product: number): Json {
  const read = ([start, end]: Iterable<number>) => JSON.parse(new TextDecoder().decode(records.subarray(start, end)));
  const [attributes, shared]: [Json, number[][]] = read(index.subarray(product * 2, product * 2 + 2));
  const merged = new Map(Object.entries(attributes));
  for (const record of shared.map<Json>(read)) {
    for (const [name, value] of Object.entries(record)) {
      const before = merged.get(name);
      // A set may be named like an attribute, or like the list of materials.
      const key = before === undefined || isJson(before) === isJson(value) ? name : `${name} (2)`;
      const earlier = merged.get(key);
      merged.set(key, isJson(earlier) && isJson(value) ? { ...earlier, ...value } : value);
    }
  }
  return Object.fromEntries(merged);
}
