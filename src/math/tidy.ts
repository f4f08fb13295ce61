import { clamp } from './vectors.js';

const SURE_DIGITS = 14;

/** Less the noise of arithmetic on numbers of this size, so that three steps of 0.1 make 0.3. */
export const tidy = (value: number, size: number): number =>
  +value.toFixed(clamp(SURE_DIGITS - Math.ceil(Math.log10(size)), 0, 100)) || 0;
