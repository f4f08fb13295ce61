// Estimates how far apart a scan's points lie on the surfaces that it shows, by counting the cells of ever finer grids.
import type { Primitive } from '../types.js';

const MAX_SAMPLES = 30_000;
/** With fewer points in a cell, cells would be empty by chance; with many more, they would not follow the surface. */
const POINTS_PER_CELL = 12;
/** Past this, the points are copies of each other. */
const MAX_HALVINGS = 24;
const GOLDEN = 0.6180339887498949;

/** Pieces are of one length, but for the last. */
export function spacingOf(pieces: readonly Primitive[], count: number): number {
  const perPiece = pieces[0].positions.length / 3;
  const samples = Math.min(count, MAX_SAMPLES);
  const points = new Float64Array(samples * 3);
  let cell = 0;
  for (let sample = 0; sample < samples; sample++) {
    // An even stride could fall in step with the scanner's sweep.
    const point = count === samples ? sample : Math.floor(((sample + ((sample * sample * GOLDEN) % 1)) * count) / samples);
    const { origin, positions } = pieces[Math.floor(point / perPiece)];
    for (let axis = 0; axis < 3; axis++) {
      points[sample * 3 + axis] = origin[axis] + positions[(point % perPiece) * 3 + axis];
      cell = Math.max(cell, Math.abs(points[sample * 3 + axis] - points[axis]) * 2);
    }
  }
  for (let halvings = 0; cell && halvings < MAX_HALVINGS; halvings++, cell /= 2) {
    const cells = new Set<number>();
    for (let at = 0; at < points.length; at += 3) {
      const index = (axis: number): number => Math.round((points[at + axis] - points[axis]) / cell);
      cells.add((Math.imul(index(0), 73_856_093) + Math.imul(index(1), 19_349_663) + Math.imul(index(2), 83_492_791)) | 0);
    }
    if (samples <= cells.size * POINTS_PER_CELL) return cell * Math.sqrt(cells.size / count);
  }
  return 0;
}
