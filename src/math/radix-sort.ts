import { withRoom } from './arrays.js';

const DIGIT_BITS = 11;
const DIGIT_MASK = (1 << DIGIT_BITS) - 1;

/** A stable sort of numbers by unsigned keys, which reuses its arrays. Call `reserve`, fill `keys` and `values`, then `sort`. */
export class RadixSort {
  keys = new Uint32Array(0);
  values = new Uint32Array(0);
  private spareKeys = new Uint32Array(0);
  private spareValues = new Uint32Array(0);
  private readonly starts = new Uint32Array(DIGIT_MASK + 1);

  reserve(count: number): void {
    this.keys = withRoom(this.keys, count);
    this.values = withRoom(this.values, count);
    this.spareKeys = withRoom(this.spareKeys, count);
    this.spareValues = withRoom(this.spareValues, count);
  }

  sort(count: number): void {
    for (let shift = 0; shift < 32 && count > 1; shift += DIGIT_BITS) {
      const { keys, values, spareKeys, spareValues, starts } = this;
      starts.fill(0);
      for (let index = 0; index < count; index++) starts[(keys[index] >>> shift) & DIGIT_MASK]++;
      for (let digit = 0, sum = 0; digit <= DIGIT_MASK; digit++) {
        sum += starts[digit];
        starts[digit] = sum - starts[digit];
      }
      for (let index = 0; index < count; index++) {
        const to = starts[(keys[index] >>> shift) & DIGIT_MASK]++;
        spareKeys[to] = keys[index];
        spareValues[to] = values[index];
      }
      [this.keys, this.spareKeys, this.values, this.spareValues] = [spareKeys, keys, spareValues, values];
    }
  }
}

const float = new Float32Array(1);
const floatBits = new Int32Array(float.buffer);

/** A key that sorts greater numbers first. */
export function descendingKey(value: number): number {
  float[0] = value + 0;
  return floatBits[0] < 0 ? floatBits[0] : floatBits[0] ^ 0x7fffffff;
}
