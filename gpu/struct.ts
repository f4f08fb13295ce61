// A struct's layout, written once for both WGSL and the code that fills it.
export interface Struct<Field extends string> {
  readonly wgsl: string;
  /** Its size, and each field's offset, in 32-bit words. */
  readonly words: number;
  readonly at: Record<Field, number>;
}

function measure(type: string): { words: number; alignment: number } {
  const repeats = /^array<vec4., (\d+)>$/.exec(type)?.[1] ?? (type === 'mat4x4f' && 4);
  const words = repeats ? 4 * +repeats : +(/^vec(\d)/.exec(type)?.[1] ?? 1);
  return { words, alignment: words > 2 ? 4 : words };
}

/** Fields are 32-bit scalars, vectors, `mat4x4f` or `array<vec4f, N>`. */
export function struct<Field extends string>(name: string, fields: Record<Field, string>): Struct<Field> {
  const at = {} as Record<Field, number>;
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
  return { wgsl: `struct ${name} {${members}}`, words: Math.ceil(end / widest) * widest, at };
}
