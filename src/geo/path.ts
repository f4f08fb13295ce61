// GeoJSON as SVG path data, in a site's x and z.
import { read, throwInvalid } from '../camera/arguments.js';
import type { Vec3 } from '../math/types.js';
import { add, distance, scale } from '../math/vectors.js';
import { place } from './place.js';
import type { Site } from './site.js';

/** A geometry, a feature or a collection. */
export interface GeoJson {
  readonly type: string;
}

type Place = readonly number[];
type Fields = Partial<Record<'geometry' | 'features' | 'geometries' | 'coordinates', unknown>>;

/** An edge is halved until it strays by less than a centimetre, or this share of its distance from the origin. */
const [TOLERANCE, FAR_TOLERANCE] = [0.01, 1e-6];
const MAX_HALVINGS = 10;

const listOf = (list: unknown): unknown[] => (Array.isArray(list) ? list : throwInvalid('path(): a list', 'an array', list));

function pointsOf(site: Site, coordinates: unknown): Vec3[] {
  const points: Vec3[] = [];
  const follow = (from: Place, to: Place, end: Vec3, halvings: number): void => {
    const eastward = to[0] - from[0];
    const halfway = [from[0] + (eastward - 360 * Math.round(eastward / 360)) / 2, (from[1] + to[1]) / 2];
    const middle = site.toPosition(halfway);
    const strays = distance(middle, scale(add(points.at(-1)!, end), 0.5));
    if (!halvings || strays < TOLERANCE + FAR_TOLERANCE * Math.hypot(...middle)) return void points.push(end);
    follow(from, halfway, middle, halvings - 1);
    follow(halfway, to, end, halvings - 1);
  };
  const places = listOf(coordinates).map((given) => read('path(): a position', place, listOf(given).slice(0, 2)));
  places.forEach((to, at) =>
    at ? follow(places[at - 1], to, site.toPosition(to), MAX_HALVINGS) : points.push(site.toPosition(to)),
  );
  return points;
}

const dataOf = (points: Vec3[]): string =>
  points.map(([x, , z], at) => `${at ? 'L' : 'M'}${+x.toFixed(3)} ${+z.toFixed(3)}`).join('');

/** Outlines all wind one way and holes the other, so that either fill rule cuts the holes, and `nonzero` joins polygons that overlap. */
function ringOf(site: Site, coordinates: unknown, isHole: boolean): string {
  const ring = listOf(coordinates);
  // Closing it again does no harm, and some writers leave a ring open.
  const points = pointsOf(site, [...ring, ...ring.slice(0, +(`${ring[0]}` !== `${ring.at(-1)}`))]).slice(0, -1);
  const area = points.reduce((sum, [x, , z], at) => sum + (points.at(at - 1)![0] - x) * (points.at(at - 1)![2] + z), 0);
  return points.length ? `${dataOf(area < 0 === isHole ? points : points.reverse())}Z` : '';
}

export function pathOf(site: Site, geojson: unknown): string {
  const { type, geometry, features, geometries, coordinates } = Object(geojson) as GeoJson & Fields;
  const each = (list: unknown, write: (item: unknown, at: number) => string): string => listOf(list).map(write).join('');
  if (Array.isArray(geojson)) return each(geojson, (item) => pathOf(site, item));
  if (type === 'Feature') return geometry ? pathOf(site, geometry) : '';
  if (/.Collection$/.test(type)) return each(features ?? geometries, (item) => pathOf(site, item));
  if (/^Multi/.test(type)) return each(coordinates, (item) => pathOf(site, { type: type.slice(5), coordinates: item }));
  if (type === 'Polygon') return each(coordinates, (ring, at) => ringOf(site, ring, at > 0));
  if (type === 'LineString') return dataOf(pointsOf(site, coordinates));
  return type === 'Point' ? '' : throwInvalid('path(): geojson', 'a GeoJSON object', type ?? geojson);
}
