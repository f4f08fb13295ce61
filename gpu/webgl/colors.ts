/** The product of two packed colours. */
export function multiplied(a: number, b: number): number {
  let product = 0;
  for (let shift = 0; shift < 32; shift += 8) product |= ((((a >>> shift) & 255) * ((b >>> shift) & 255)) / 255 + 0.5) << shift;
  return product >>> 0;
}
