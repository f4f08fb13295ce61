import { floatBits, withRoom } from './arrays.js';

const MAX_DIGIT_BITS = 12;
const MAX_INSERTION_SORT = 24;

/** A stable sort of numbers by unsigned keys, which reuses its arrays. Call `reserve`, fill `keys` and `values`, then `sort`. */
export class RadixSort {
  keys = new Uint32Array(0);
  values = new Uint32Array(0);
  #spareKeys = new Uint32Array(0);
  #spareValues = new Uint32Array(0);
  readonly #starts = new Uint32Array(1 << MAX_DIGIT_BITS);

  reserve(count: number): void {
    this.keys = withRoom(this.keys, count);
    this.values = withRoom(this.values, count);
    this.#spareKeys = withRoom(this.#spareKeys, count);
    this.#spareValues = withRoom(this.#spareValues, count);
  }

  /** Only the bits in which keys differ from the least are sorted by, which for a scene's depths spares one pass in three. */
  sort(count: number): void {
    if (count <= MAX_INSERTION_SORT) return this.#insert(count);
    const { keys } = this;
    let least = keys[0];
    let most = least;
    for (let index = 1; index < count; index++) {
      if (keys[index] < least) least = keys[index];
      if (keys[index] > most) most = keys[index];
    }
    const bits = 32 - Math.clz32(most - least);
    // Fewer keys get shorter digits, whose counts are quicker to clear.
    const digitBits = Math.ceil(bits / Math.ceil(bits / Math.min(MAX_DIGIT_BITS, 34 - Math.clz32(count))));
    for (let shift = 0; shift < bits; shift += digitBits) this.#sortByDigit(count, least | 0, shift, (1 << digitBits) - 1);
  }

  #insert(count: number): void {
    const { keys, values } = this;
    for (let next = 1; next < count; next++) {
      const key = keys[next],
        value = values[next];
      let to = next;
      for (; to && keys[to - 1] > key; to--) {
        keys[to] = keys[to - 1];
        values[to] = values[to - 1];
      }
      keys[to] = key;
      values[to] = value;
    }
  }

  #sortByDigit(count: number, least: number, shift: number, mask: number): void {
    const { keys, values } = this;
    const spareKeys = this.#spareKeys;
    const spareValues = this.#spareValues;
    const starts = this.#starts;
    starts.fill(0, 0, mask + 1);
    for (let index = 0; index < count; index++) starts[((keys[index] - least) >>> shift) & mask]++;
    for (let digit = 0, sum = 0; digit <= mask; digit++) {
      sum += starts[digit];
      starts[digit] = sum - starts[digit];
    }
    for (let index = 0; index < count; index++) {
      const to = starts[((keys[index] - least) >>> shift) & mask]++;
      spareKeys[to] = keys[index];
      spareValues[to] = values[index];
    }
    [this.keys, this.#spareKeys, this.values, this.#spareValues] = [spareKeys, keys, spareValues, values];
  }
}

/** A key that sorts greater numbers first. */
export function descendingKey(value: number): number {
  const bits = floatBits(value + 0);
  return bits < 0 ? bits : bits ^ 0x7fffffff;
}
