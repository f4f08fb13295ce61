// Iso-lines in the heap: a count of levels, an interval, one multiple of that, and the levels.
import type { Contours } from '../../src/data/contours.js';
import { offsetOf } from '../../src/data/values.js';

/** As floats, with levels measured from the values' origin. */
export function contourWords(contours: Contours, origin: number): number[] {
  if (typeof contours === 'number') return [0, contours, -(origin % contours)];
  return [contours.length, 0, 0, ...contours.map((level) => offsetOf(level, origin))];
}
