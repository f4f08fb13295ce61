// A laser scan's readings: each point's intensity in the low 16 bits of a word, and its class above them.
import type { Vec2 } from '../math/types.js';

export const unpackReading = (word: number) => ({ intensity: word & 0xffff, classification: word >>> 16 });

/** The least and greatest of the half that starts at bit `shift`. */
export function endsOfReadings(readings: Uint32Array, shift: number): Vec2 {
  let min = 0xffff,
    max = 0;
  for (let at = 0; at < readings.length; at++) {
    const value = (readings[at] >>> shift) & 0xffff;
    if (value < min) min = value;
    if (value > max) max = value;
  }
  return [min, max];
}
