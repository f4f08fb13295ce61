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
