// Whether triangles enclose a volume in spite of their faults. A line crosses a solid an even number of times, however its faces are
// wound or divided, and only the few lines that pass through a gap do not.
import type { Geometry } from '../geometry/geometry.js';
import { determinant, transform } from '../math/affine.js';
import { BOX, clearBox, growBox } from '../math/boxes.js';
import { measureBox } from '../scene/measure.js';

/** A mesh, with the matrix that leads to the space that it shares with others. */
export type Placed = readonly [Geometry, Float64Array];

export interface Enclosure {
  /** The share of lines that cross an odd number of times: 0 for a solid, a third for a box with no lid, and 1 for a flat sheet. */
  readonly leak: number;
  /** Some faces look in, and others out. */
  readonly flipped: boolean;
}

/** What leaks more is a sheet. */
export const MAX_LEAK = 0.2;

const GRID = 32;
/** The lines run near the four diagonals of the bounds, as x and y for each unit of z. Uneven numbers keep them off edges. */
const SLANTS = [
  [0.913, 1.071],
  [-1.093, 0.887],
  [0.859, -0.941],
  [-1.037, -1.129],
];

/** For each line, the front faces that it crosses, less the back faces; and whether it crosses any. */
const sums = new Int32Array(GRID * GRID);
const crossed = new Uint8Array(GRID * GRID);

/** `points` are pairs, in which the lines lie at whole numbers. */
function addCrossings(points: Float32Array, indices: Uint32Array): void {
  for (let at = 0; at < indices.length; at += 3) {
    const ax = points[indices[at] * 2],
      bx = points[indices[at + 1] * 2],
      cx = points[indices[at + 2] * 2];
    const left = Math.ceil(Math.min(ax, bx, cx)),
      right = Math.max(ax, bx, cx);
    if (left > right) continue;
    const ay = points[indices[at] * 2 + 1],
      by = points[indices[at + 1] * 2 + 1],
      cy = points[indices[at + 2] * 2 + 1];
    for (let y = Math.ceil(Math.min(ay, by, cy)), top = Math.max(ay, by, cy); y <= top; y++) {
      for (let x = left; x <= right; x++) {
        const side = Math.sign((ax - x) * (by - y) - (ay - y) * (bx - x));
        if (!side || side !== Math.sign((bx - x) * (cy - y) - (by - y) * (cx - x))) continue;
        if (side !== Math.sign((cx - x) * (ay - y) - (cy - y) * (ax - x))) continue;
        sums[y * GRID + x] += side;
        crossed[y * GRID + x] = 1;
      }
    }
  }
}

export function boxOfPlaced(pieces: readonly Placed[]): Float64Array {
  const [whole, box] = [clearBox(new Float64Array(BOX)), new Float64Array(BOX)];
  for (const [{ bounds }, matrix] of pieces) {
    measureBox(box, 0, matrix, bounds!);
    growBox(whole, box, 0);
  }
  return whole;
}

export function enclosureOf(pieces: readonly Placed[]): Enclosure {
  const whole = boxOfPlaced(pieces);
  const sizes = [0, 1, 2].map((axis) => whole[axis + 3] - whole[axis]);
  if (!sizes.every((size) => size > Math.max(...sizes) * 1e-6)) return { leak: 1, flipped: false };
  let [lines, odd, unbalanced] = [0, 0, 0];
  for (const slant of SLANTS) {
    sums.fill(0);
    crossed.fill(0);
    for (const [{ positions: p, indices, centre }, m] of pieces) {
      const points = new Float32Array((p.length / 3) * 2);
      const start = transform(m, 0, centre).map((part, axis) => part - (whole[axis] + whole[axis + 3]) / 2);
      for (const axis of [0, 1]) {
        // The bounds become a unit cube, whose slanted shadow fits the grid.
        const onGrid = (v: ArrayLike<number>): number => (v[axis] / sizes[axis] - (slant[axis] * v[2]) / sizes[2]) * GRID * 0.45;
        const [x, y, z] = [0, 3, 6].map((at) => onGrid(m.subarray(at)));
        const offset = onGrid(start) + GRID / 2 - 0.43 - axis * 0.18;
        for (let at = 0, to = axis; at < p.length; at += 3, to += 2)
          points[to] = p[at] * x + p[at + 1] * y + p[at + 2] * z + offset;
      }
      addCrossings(points, determinant(m) < 0 ? indices.toReversed() : indices);
    }
    for (let line = 0; line < sums.length; line++) {
      lines += crossed[line];
      if (sums[line] % 2) odd++;
      else if (sums[line]) unbalanced++;
    }
  }
  // A line that passes through two gaps is unbalanced too, but that is rarer than passing through one.
  return { leak: lines ? odd / lines : 1, flipped: unbalanced > odd / 4 };
}
