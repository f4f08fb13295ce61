// Reads a glTF's accessors, which check.ts has held to their buffer views, into packed arrays.
import type { GLTF } from '@gltf-transform/core';
import { cached } from '../../math/arrays.js';
import type { Slices } from '../../slices.js';
import { ARRAY_TYPES, COMPONENTS, item, type Numbers } from './check.js';

/** By component type: the value that stands for 1 in a normalized accessor. */
const FULL_SCALE: Record<number, number> = { 5120: 127, 5121: 255, 5122: 32767, 5123: 65535 };

export class Accessors {
  readonly #results = new Map<string, Promise<unknown>>();

  /** `views` are the bytes of each buffer view, decompressed. */
  constructor(
    readonly json: GLTF.IGLTF,
    readonly views: Uint8Array[],
    readonly slices: Slices,
  ) {}

  at(index: number): GLTF.IAccessor {
    return item(this.json.accessors, index, 'accessor');
  }

  /** Primitives often share accessors, and converting one for each of them could multiply a small file without bound. */
  once<T>(index: number, use: string, convert: () => Promise<T>): Promise<T> {
    return cached(this.#results, `${index} ${use}`, convert) as Promise<T>;
  }

  async #unpack(componentType: number, size: number, count: number, source: Partial<GLTF.IAccessor>): Promise<Numbers> {
    const Type = ARRAY_TYPES[componentType];
    const values = new Type(count * size);
    const { bufferView, byteOffset = 0 } = source;
    if (bufferView === undefined) return values;
    const [view, bytes, itemBytes] = [this.views[bufferView], new Uint8Array(values.buffer), size * Type.BYTES_PER_ELEMENT];
    const stride = this.json.bufferViews![bufferView].byteStride || itemBytes;
    await this.slices.each(count, (from, to) => {
      let at = byteOffset + from * stride;
      if (stride === itemBytes) return bytes.set(view.subarray(at, byteOffset + to * stride), from * itemBytes);
      for (let out = from * itemBytes; out < to * itemBytes; at += stride) {
        for (let byte = 0; byte < itemBytes; byte++) bytes[out++] = view[at + byte];
      }
    });
    return values;
  }

  /** A copy of an accessor's values in their stored type. Each item must be `size` numbers. */
  async read(index: number, size: number): Promise<Numbers> {
    const accessor = this.checked(index, size, 0);
    const { componentType, count, sparse } = accessor;
    const values = await this.#unpack(componentType, size, count, accessor);
    if (!sparse) return values;
    const places = await this.#unpack(sparse.indices.componentType, 1, sparse.count, sparse.indices);
    const replacements = await this.#unpack(componentType, size, sparse.count, sparse.values);
    await this.slices.each(sparse.count, (from, to) => {
      for (let i = from * size; i < to * size; i++) values[places[Math.floor(i / size)] * size + (i % size)] = replacements[i];
    });
    return values;
  }

  /** Throws unless an accessor holds at least `least` items of `size` numbers. */
  checked(index: number, size: number, least: number): GLTF.IAccessor {
    const accessor = this.at(index);
    const { count, type } = accessor;
    if (COMPONENTS[type] === size && count >= least) return accessor;
    throw new Error(`an accessor holds ${count} of ${type}, where ${least || 'items'} of ${size} numbers belong`);
  }

  /** An accessor's values as floats, shared by all who ask. It must hold at least `least` items of `size` numbers. */
  floats(index: number | undefined, size: number, least = 0): Promise<Float32Array> | undefined {
    if (index === undefined) return undefined;
    const { normalized, componentType } = this.checked(index, size, least);
    return this.once(index, 'floats', async () => {
      const values = await this.read(index, size);
      if (values instanceof Float32Array) return values;
      const floats = new Float32Array(values.length);
      const full = normalized && FULL_SCALE[componentType];
      await this.slices.each(floats.length, (from, to) => {
        for (let i = from; i < to; i++) floats[i] = full ? Math.max(-1, values[i] / full) : values[i];
      });
      return floats;
    });
  }
}
