// What a terrain's hills hide of it, from an eye that is over it. A line of sight that gets under the ground has already met it.
import { boundsOfPoints } from '../math/boxes.js';
import type { Vec3 } from '../math/types.js';
import { clamp } from '../math/vectors.js';
import { inSteps } from '../picking/hierarchy.js';
import type { HeightField } from '../terrain/height-field.js';

/** The lowest height in each square of a grid, for squares 2, 4, 8 and more steps wide. */
export type Lows = readonly { readonly columns: number; readonly rows: number; readonly heights: Float32Array }[];

/** The view is divided into so many bearings, and into rings, of which each is this much wider than the last. */
const BEARINGS = 1024;
const RING_GROWTH = 1.04;
const BEARING = (2 * Math.PI) / BEARINGS;
/** The ground under the near plane is searched only if it has so few vertices. */
const MAX_SEARCHED = 1024;

/** `positions` are those of a grid's vertices. */
export function* lowsOf(positions: Float32Array, columns: number): Generator<void, Lows> {
  const lows: Lows[number][] = [];
  let finer: Lows[number] = { columns, rows: positions.length / 3 / columns, heights: positions };
  do {
    // Squares share the vertices of their borders, but not the squares within them.
    const [stride, offset, shared] = lows.length ? [1, 0, 0] : [3, 1, 1];
    const [columns, rows] = [finer.columns, finer.rows].map((count) => Math.ceil((count - shared) / 2));
    const heights = new Float32Array(columns * rows).fill(Infinity);
    yield* inSteps(heights.length, (from, to) => {
      for (let at = from; at < to; at++) {
        const left = (at % columns) * 2,
          top = Math.floor(at / columns) * 2;
        for (let z = top; z < Math.min(top + 2 + shared, finer.rows); z++)
          for (let x = left; x < Math.min(left + 2 + shared, finer.columns); x++)
            heights[at] = Math.min(heights[at], finer.heights[(z * finer.columns + x) * stride + offset]);
      }
    });
    lows.push((finer = { columns, rows, heights }));
  } while (finer.heights.length > 1);
  return lows;
}

/** The ground is no lower than this within `reach` of a place. */
function lowestNear(lows: Lows, x: number, z: number, reach: number): number {
  const level = Math.min(32 - Math.clz32(reach), lows.length - 1);
  const { columns, rows, heights } = lows[level];
  const side = 2 << level;
  const left = clamp(Math.floor((x - reach) / side), 0, columns - 1),
    right = clamp(Math.floor((x + reach) / side), 0, columns - 1),
    top = clamp(Math.floor((z - reach) / side), 0, rows - 1) * columns,
    bottom = clamp(Math.floor((z + reach) / side), 0, rows - 1) * columns;
  return Math.min(heights[top + left], heights[top + right], heights[bottom + left], heights[bottom + right]);
}

/** Its x and z are in steps of the grid, from the first vertex. */
class Horizon {
  /** For each bearing that has been asked about, and each ring: the steepest that the ground surely rises from the eye, out to there. */
  readonly #slopes: number[][] = [];

  constructor(
    readonly lows: Lows,
    readonly eye: Vec3,
  ) {}

  #slopeAt(bearing: number, ring: number): number {
    const slopes = (this.#slopes[bearing] ??= []);
    if (ring < slopes.length) return slopes[ring];
    const [x, y, z] = this.eye;
    const [cosine, sine] = [Math.cos((bearing + 0.5) * BEARING), Math.sin((bearing + 0.5) * BEARING)];
    let steepest = slopes.at(-1) ?? -Infinity;
    for (let distance = RING_GROWTH ** slopes.length; slopes.length <= ring; distance *= RING_GROWTH) {
      const lowest = lowestNear(this.lows, x + cosine * distance, z + sine * distance, (distance * BEARING) / 2);
      slopes.push((steepest = Math.max(steepest, (lowest - y) / distance)));
    }
    return steepest;
  }

  /** Whether all is hidden that lies over a rectangle of the grid, up to a height. */
  hides(left: number, top: number, right: number, bottom: number, height: number): boolean {
    const [x, y, z] = this.eye;
    const [x0, x1, z0, z1] = [left - x, right - x, top - z, bottom - z];
    const nearest = Math.hypot(Math.max(x0, -x1, 0), Math.max(z0, -z1, 0));
    if (nearest < 1) return false;
    const slope = (height - y) / (height > y ? nearest : Math.hypot(Math.max(-x0, x1), Math.max(-z0, z1)));
    const ring = Math.floor(Math.log(nearest) / Math.log(RING_GROWTH));
    const middle = Math.atan2(z0 + z1, x0 + x1);
    const bearings = [Math.atan2(z0, x0), Math.atan2(z0, x1), Math.atan2(z1, x0), Math.atan2(z1, x1)].map(
      (angle) => Math.floor(angle / BEARING) + BEARINGS * Math.round((middle - angle) / (2 * Math.PI)),
    );
    for (let bearing = Math.min(...bearings), last = Math.max(...bearings); bearing <= last; bearing++)
      if (this.#slopeAt(bearing & (BEARINGS - 1), ring) <= slope) return false;
    return true;
  }
}

/**
 * Tells whether a box is hidden. Boxes and `tip` are in the space of the field's positions times `stretch`. `tip` is the eye, and then the
 * corners of the near plane. There is no test unless all of that is over the ground, since a view can see in through the side or the plane.
 */
export function hiddenByHills({ columns, rows, positions }: HeightField, lows: Lows, stretch: Vec3, tip: Vec3[]) {
  const across = (x: number): number => (x / stretch[0] + 0.5) * (columns - 1);
  const down = (z: number): number => (z / stretch[2] + 0.5) * (rows - 1);
  const inGrid = tip.map(([x, y, z]): Vec3 => [across(x), y / stretch[1], down(z)]);
  const { min, max } = boundsOfPoints(inGrid.flat())!;
  const [left, top, right, bottom] = [Math.floor(min[0]), Math.floor(min[2]), Math.ceil(max[0]), Math.ceil(max[2])];
  if (left < 0 || top < 0 || right >= columns || bottom >= rows || (right - left + 1) * (bottom - top + 1) > MAX_SEARCHED) return;
  for (let z = top; z <= bottom; z++)
    for (let x = left; x <= right; x++) if (positions[(z * columns + x) * 3 + 1] >= min[1]) return;
  const horizon = new Horizon(lows, inGrid[0]);
  return (boxes: Float64Array, at: number): boolean =>
    horizon.hides(across(boxes[at]), down(boxes[at + 2]), across(boxes[at + 3]), down(boxes[at + 5]), boxes[at + 4] / stretch[1]);
}
