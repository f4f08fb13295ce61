// A tileset's three kinds of bounding volume, each as a box.
import { EQUATOR_RADIUS, frameAt, toEarth } from '../../geo/ellipsoid.js';
import { originOf, RADIANS, transformTransposed } from '../../math/affine.js';
import { boundsOfPoints } from '../../math/boxes.js';
import type { Vec3 } from '../../math/types.js';
import { add, scale, subtract, UNIT, vectorAt } from '../../math/vectors.js';

import { product } from '../product.js';
import { boxOfBounds } from '../volume.js';
import type { BoundingVolume } from './schema.js';

const holds = (list: number[] | undefined, length: number): list is number[] =>
  list?.length === length && list.every(Number.isFinite);

/** A region that crosses the date line has its east less than its west. */
const widthOf = ([west, , east]: number[]): number => east - west + (east < west ? 2 * Math.PI : 0);

/** Upright at its middle. */
function boxOfRegion(region: number[]): Float64Array {
  const [west, south, , north, low, high] = region;
  const placeAt = (across: number, along: number, height: number): Vec3 => [
    (west + widthOf(region) * across) / RADIANS,
    (south + (north - south) * along) / RADIANS,
    height,
  ];
  const frame = frameAt(placeAt(0.5, 0.5, low));
  const points: number[] = [];
  for (const across of [0, 0.5, 1])
    for (const along of [0, 0.5, 1])
      for (const height of [low, high])
        points.push(...transformTransposed(frame, 0, subtract(toEarth(placeAt(across, along, height)), originOf(frame, 0))));
  const { min, max } = boundsOfPoints(points)!;
  // The ground bulges between those points.
  const bulge = EQUATOR_RADIUS * (1 - Math.cos(Math.max(widthOf(region), north - south) / 4));
  return product(frame, boxOfBounds({ min: add(min, UNIT, -bulge), max: add(max, UNIT, bulge) }));
}

/** In the tileset's space. A region is on the Earth, whatever the tile's transform. */
export function boxOf(volume: BoundingVolume | undefined, transform: Float64Array): Float64Array {
  const { box, region, sphere } = volume ?? {};
  if (holds(box, 12)) return product(transform, Float64Array.of(...box.slice(3), ...box.slice(0, 3)));
  if (holds(region, 6)) return boxOfRegion(region);
  if (!holds(sphere, 4)) throw new Error('a tile has no valid box, region or sphere');
  const [centre, radius] = [vectorAt(sphere, 0), sphere[3]];
  return product(transform, boxOfBounds({ min: add(centre, UNIT, -radius), max: add(centre, UNIT, radius) }));
}

/** One cell of a volume that is cut into so many along each axis. */
export function cellOf({ box, region }: BoundingVolume, cell: Vec3, counts: Vec3): BoundingVolume {
  if (holds(box, 12)) {
    const axes = counts.map((count, axis) => scale(vectorAt(box, 3 + axis * 3), 1 / count));
    const centre = axes.reduce((sum, half, axis) => add(sum, half, 2 * cell[axis] + 1 - counts[axis]), vectorAt(box, 0));
    return { box: [...centre, ...axes.flat()] };
  }
  if (!holds(region, 6)) throw new Error('implicit tiling needs a box or a region');
  const [west, south, , north, low, high] = region;
  const sides = [widthOf(region), north - south, high - low];
  const [from, to] = [0, 1].map((end) =>
    [west, south, low].map((start, axis) => start + (sides[axis] * (cell[axis] + end)) / counts[axis]),
  );
  return { region: [from[0], from[1], to[0], to[1], from[2], to[2]] };
}
