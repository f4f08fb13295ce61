// Takes tiles from the space of their files to that of their element. On a site, that lays the curved Earth flat.
import { EQUATOR_RADIUS, frameAt, fromEarth, toEarth } from '../geo/ellipsoid.js';
import type { Site } from '../geo/site.js';
import { originOf, transform, transformTransposed } from '../math/affine.js';
import type { Vec3 } from '../math/types.js';
import { add, BASIS, distance, scale, subtract, vectorAt } from '../math/vectors.js';
import { formatCount } from '../values/kinds.js';
import { product } from './product.js';
import { distanceTo, radiusOf, type Volume } from './volume.js';

export interface Placement {
  project(point: Vec3): Vec3;
  /** Where the files are in Earth-centred coordinates and the element is on a site: the point at its origin. */
  readonly home?: Vec3;
}

/** Farther from a site's origin, laying the Earth flat would stretch a tile by over 1.5%. */
export const REACH = 2e6;
/** Nearer to the far side of the Earth, one triangle could span the whole site. */
export const RIM = 15e6;
/** A box this large may have its centre far under the ground. */
const LARGE = 20_000;
/** In metres: the step over which a slope is measured, and how far above or below the ellipsoid the ground may be. */
const [STEP, RELIEF] = [10, 11_000];

export const outOfReach = (): Error =>
  new Error(
    `it lies over ${formatCount(REACH / 1000)} km from the origin of its <d3-geo>, which is a longitude and then a latitude`,
  );

export const toYUp = ([x, y, z]: Vec3): Vec3 => [x, z, 0 - y];

/** Whether a box of Earth-centred coordinates would meet the ground. */
export function isOnEarth(box: Float64Array): boolean {
  return Math.abs(fromEarth(originOf(box, 0))[2]) < radiusOf(box) + RELIEF;
}

/** For files in Earth-centred coordinates, within a box. With no site, the box stands at the origin, unless it is a whole globe. */
export function earthPlacement(box: Float64Array, site?: Site): Placement {
  if (site) return { project: (point) => site.toPosition(fromEarth(point)), home: toEarth(site.origin) };
  if (radiusOf(box) > REACH) return { project: toYUp };
  const frame = frameAt(fromEarth(originOf(box, 0)));
  const depth = transformTransposed(box, 0, vectorAt(frame, 6)).reduce((sum, part) => sum + Math.abs(part), 0);
  const foot = transform(frame, 0, [0, 0, -depth]);
  return { project: (point) => toYUp(transformTransposed(frame, 0, subtract(point, foot))) };
}

/** The affine transform that is most like a placement in a box, and the point at which the two agree. */
export function tangentOf({ project, home }: Placement, box: Float64Array): { matrix: Float64Array; anchor: Vec3 } {
  const anchor = home && radiusOf(box) > LARGE ? home : originOf(box, 0);
  const slopes = BASIS.flatMap((axis) =>
    scale(subtract(project(add(anchor, axis, STEP)), project(add(anchor, axis, -STEP))), 0.5 / STEP),
  );
  const matrix = Float64Array.of(...slopes, 0, 0, 0);
  matrix.set(subtract(project(anchor), transform(matrix, 0, anchor)), 9);
  return { matrix, anchor };
}

/** Undefined if the box is out of reach. */
export function placeVolume(placement: Placement, box: Float64Array): Volume | undefined {
  const { home } = placement;
  if (home && distanceTo({ box, margin: 0 }, home) > REACH) return undefined;
  const { matrix, anchor } = tangentOf(placement, box);
  const span = home ? Math.min(distance(anchor, originOf(box, 0)) + radiusOf(box), REACH) : 0;
  return { box: product(matrix, box), margin: span ** 2 / EQUATOR_RADIUS };
}
