// Where a laser scan stands, by the coordinate system that it names.
import { lazyImport } from '../lazy-import.js';
import { boundsOfPoints, centreOf, cornersOf } from '../math/boxes.js';
import type { Bounds, Vec3 } from '../math/types.js';
import { subtract } from '../math/vectors.js';
import type { CoordinateSystem } from '../models/las/units.js';
import { earthPlacement, isOnEarth, outOfReach, type Placement, REACH, toYUp } from './placement.js';
import type { SourceContext } from './context.js';
import { boxOfBounds } from './volume.js';

const importProj4 = lazyImport('map projections', () => import('./projections.js'));

const toZUp = ([x, y, z]: Vec3): Vec3 => [x, -z, y];

/** `bounds` and the placement's points are the file's coordinates times `metres`, with Y up. */
export async function scanPlacement(
  bounds: Bounds,
  { wkt = '' }: CoordinateSystem,
  metres: Vec3,
  { site, report }: SourceContext,
  signal: AbortSignal,
): Promise<Placement> {
  const centre = centreOf(bounds);
  const atOrigin = (why: string): Placement => {
    if (site) report('placement', `${why}, so it stands at the origin`);
    return { project: (point) => subtract(point, [centre[0], bounds.min[1], centre[2]]) };
  };

  if (/^\s*(GEOCCS|GEOD(ETIC)?CRS.*CS\[\s*Cartesian)/is.test(wkt)) {
    const box = boxOfBounds(boundsOfPoints(cornersOf(bounds).flatMap(toZUp))!);
    if (!isOnEarth(box))
      return atOrigin("it says that it is measured from the Earth's centre, which would put it far from the ground");
    const { project, home } = earthPlacement(box, site);
    return near({ project: (point) => project(toZUp(point)), home: home && toYUp(home) });
  }
  if (!site || !wkt) return atOrigin('it names no coordinate system');
  const { proj4 } = await importProj4(signal);
  let placement: Placement;
  try {
    const { forward } = proj4(wkt, 'WGS84');
    const [lng, lat] = forward([centre[0] / metres[0], -centre[2] / metres[1]]);
    if (!(Math.abs(lng) <= 360 && Math.abs(lat) <= 90)) return atOrigin('it lies outside its own coordinate system');
    placement = { project: ([x, y, z]) => site.toPosition([...forward([x / metres[0], -z / metres[1]]), y]) };
  } catch {
    return atOrigin('its coordinate system is not one that is known');
  }
  return near(placement);

  function near(found: Placement): Placement {
    if (Math.hypot(...found.project(centre)) > REACH) throw outOfReach();
    return found;
  }
}
