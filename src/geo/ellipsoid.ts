// WGS 84. A place is a longitude and a latitude in degrees, and a height; Earth-centred points are in metres, with Z to the north pole.
import { RADIANS } from '../math/affine.js';
import type { Vec3 } from '../math/types.js';

export const EQUATOR_RADIUS = 6_378_137;
const ECCENTRICITY_SQUARED = 0.00669437999014;
/** The polar radius over the equator's. */
export const AXIS_RATIO = Math.sqrt(1 - ECCENTRICITY_SQUARED);

/** The radius of curvature from west to east, at a latitude with this sine. */
export const primeVerticalRadius = (sine: number): number => EQUATOR_RADIUS / Math.sqrt(1 - ECCENTRICITY_SQUARED * sine ** 2);

export function toEarth([lng, lat, height]: Vec3): Vec3 {
  const sine = Math.sin(lat * RADIANS);
  const radius = primeVerticalRadius(sine);
  const level = (radius + height) * Math.cos(lat * RADIANS);
  return [level * Math.cos(lng * RADIANS), level * Math.sin(lng * RADIANS), (radius * AXIS_RATIO ** 2 + height) * sine];
}

/** By Bowring's formula, which is true to a millimetre within 100 km of the ground. */
export function fromEarth([x, y, z]: Vec3): Vec3 {
  const level = Math.hypot(x, y);
  const reduced = Math.atan2(z, level * AXIS_RATIO);
  const bulge = ECCENTRICITY_SQUARED * EQUATOR_RADIUS;
  const lat = Math.atan2(z + (bulge / AXIS_RATIO) * Math.sin(reduced) ** 3, level - bulge * Math.cos(reduced) ** 3);
  const sine = Math.sin(lat);
  const height = level * Math.cos(lat) + z * sine - EQUATOR_RADIUS ** 2 / primeVerticalRadius(sine);
  return [Math.atan2(y, x) / RADIANS, lat / RADIANS, height];
}

/** The transform from metres east, north and up of a place, to the Earth. */
export function frameAt(place: Vec3): Float64Array {
  const [[sinLng, cosLng], [sinLat, cosLat]] = place.map((angle) => [Math.sin(angle * RADIANS), Math.cos(angle * RADIANS)]);
  const east = [-sinLng, cosLng, 0];
  const north = [-sinLat * cosLng, -sinLat * sinLng, cosLat];
  const up = [cosLat * cosLng, cosLat * sinLng, sinLat];
  return Float64Array.of(...east, ...north, ...up, ...toEarth(place));
}
