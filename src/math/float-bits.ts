const float = new Float32Array(1);
const word = new Int32Array(float.buffer);

/** The bits of a 32-bit float, as a signed whole number. */
export function bitsOf(value: number): number {
  float[0] = value;
  return word[0];
}
