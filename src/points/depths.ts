// What a few of a cloud's points tell of how they all lie along a view's direction.
import { project, type View } from '../camera/view.js';
import { transform } from '../math/affine.js';
import { add } from '../math/vectors.js';
import type { PointPositions } from './positions.js';

/** Points are taken in pairs of neighbours, which is where a lattice has its equal depths. */
const PAIRS = 32;
/** In a layered cloud, a smaller share of them have depths of their own. */
const DISTINCT = 0.8;

export interface Depths {
  /** The median of those in front of the eye, if any are. */
  readonly middle?: number;
  /** Many lie at equal depths, as in a chart whose series each have their own z. */
  readonly isLayered: boolean;
}

/** `matrix` takes the points to the world. */
export function sampleDepths(positions: PointPositions, matrix: Float64Array, view: View): Depths {
  const { first, end, length, origin } = positions;
  const depths: number[] = [];
  for (let from = first; from < end; from += Math.max(Math.ceil(length / PAIRS), 2)) {
    positions.forEach(from, Math.min(from + 2, end), (items) => {
      for (let at = 0; at < items.length; at += 3) {
        const { depth } = project(view, transform(matrix, 0, add(origin, [items[at], items[at + 1], items[at + 2]])));
        if (depth >= view.near) depths.push(Math.fround(depth));
      }
    });
  }
  depths.sort((a, b) => a - b);
  return { middle: depths[depths.length >> 1], isLayered: new Set(depths).size < depths.length * DISTINCT };
}
