// A struct's layout, written once for both WGSL and the code that fills it.
import type { StagedBuffer } from './memory/staged-buffer.js';

export interface Struct<Field extends string> {
  readonly wgsl: string;
  /** Its size, and each field's offset, in 32-bit words. */
  readonly words: number;
  readonly at: Record<Field, number>;
  /** Writes these fields of the struct at `start`, growing the buffer if need be, and marks the whole struct to be sent. */
  write(buffer: StagedBuffer, start: number, values: Partial<Record<Field, number | ArrayLike<number>>>): void;
}

function measure(type: string): { words: number; alignment: number } {
  const repeats = /^array<vec4., (\d+)>$/.exec(type)?.[1] ?? (type === 'mat4x4f' && 4);
  const words = repeats ? 4 * +repeats : +(/^vec(\d)/.exec(type)?.[1] ?? 1);
  return { words, alignment: words > 2 ? 4 : words };
}

/** Fields are 32-bit scalars, vectors, `mat4x4f` or `array<vec4f, N>`. */
export function struct<Field extends string>(name: string, fields: Record<Field, string>): Struct<Field> {
  const at = {} as Record<Field, number>;
  const unsigned = new Set(Object.keys(fields).filter((field) => /u32|vec.u/.test(fields[field as Field])));
  let end = 0;
  let widest = 1;
  let members = '';
  for (const field in fields) {
    const { words, alignment } = measure(fields[field]);
    at[field] = Math.ceil(end / alignment) * alignment;
    end = at[field] + words;
    widest = Math.max(widest, alignment);
    members += `${field}: ${fields[field]},`;
  }
  const words = Math.ceil(end / widest) * widest;
  const write: Struct<Field>['write'] = (buffer, start, values) => {
    buffer.reserve(start + words);
    buffer.touch(start, words);
    for (const field in values) {
      const array = unsigned.has(field) ? buffer.u32 : buffer.f32;
      const value: number | ArrayLike<number> = values[field]!;
      if (typeof value === 'number') array[start + at[field]] = value;
      else array.set(value, start + at[field]);
    }
  };
  return { wgsl: `struct ${name} {${members}}`, words, at, write };
}
