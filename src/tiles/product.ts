import { AFFINE, multiply } from '../math/affine.js';

/** Two affine transforms, a × b, in a new array. */
export function product(a: Float64Array, b: Float64Array): Float64Array {
  const out = new Float64Array(AFFINE);
  multiply(out, 0, a, 0, b, 0);
  return out;
}
