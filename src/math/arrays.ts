type Numbers = Uint8Array | Uint16Array | Uint32Array | Int32Array | Float32Array | Float64Array;

/** A copy with a new length. */
export function resized<T extends Numbers>(array: T, length: number): T {
  const copy = new (array.constructor as new (length: number) => T)(length);
  copy.set(array.length > length ? array.subarray(0, length) : array);
  return copy;
}

/** The same array if it is long enough, or else a copy with room to grow. */
export const withRoom = <T extends Numbers>(array: T, length: number): T =>
  array.length >= length ? array : resized(array, Math.max(length, Math.ceil(array.length * 1.5)));

const SLAB_BYTES = 16_384;
let slab = new ArrayBuffer(0);
let slabUsed = SLAB_BYTES;

/**
 * A new array of zeros, for many small things to hold. A buffer of its own would cost five times as much to make and to collect,
 * so small ones are views of a shared one: never transfer it, or hand it to a page.
 */
export function pooledArray<T extends Numbers>(
  Type: { new (length: number): T; new (buffer: ArrayBuffer, offset: number, length: number): T; BYTES_PER_ELEMENT: number },
  length: number,
): T {
  const bytes = (length * Type.BYTES_PER_ELEMENT + 7) & ~7;
  if (length > 256) return new Type(length);
  if (slabUsed + bytes >= SLAB_BYTES) [slab, slabUsed] = [new ArrayBuffer(SLAB_BYTES), 0];
  return new Type(slab, (slabUsed += bytes) - bytes, length);
}

export function pooledCopy<T extends Numbers>(Type: Parameters<typeof pooledArray<T>>[0], list: ArrayLike<number>): T {
  const copy = pooledArray(Type, list.length);
  copy.set(list);
  return copy;
}

export function areEqual(a: ArrayLike<unknown>, b: ArrayLike<unknown>): boolean {
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return a.length === b.length;
}

/** The same array, or a copy if it shares its buffer. */
export const unshared = <T extends Numbers>(array: T): T =>
  array.byteLength < array.buffer.byteLength ? (array.slice() as T) : array;

/** Sets an item without leaving a gap before it, which would turn the array into a slow dictionary. */
export function put<T>(array: (T | undefined)[], index: number, item: T | undefined): void {
  while (array.length < index) array.push(undefined);
  array[index] = item;
}

/** The value for a key, made on first use. */
export function cached<K, V>(cache: { get(key: K): V | undefined; set(key: K, value: V): unknown }, key: K, make: () => V): V {
  let value = cache.get(key);
  if (value === undefined) cache.set(key, (value = make()));
  return value;
}

const float = new Float32Array(1);
const word = new Int32Array(float.buffer);

/** The bits of a 32-bit float, as a signed whole number. */
export function floatBits(value: number): number {
  float[0] = value;
  return word[0];
}
