import { read } from '../src/camera/arguments.js';
import { type GeoJson, pathOf } from '../src/geo/path.js';
import { place } from '../src/geo/place.js';
import { Site } from '../src/geo/site.js';
import type { Vec3 } from '../src/math/types.js';
import { vector3 } from '../src/values/kinds.js';
import { D3Assembly } from './core/assembly.js';
import { define, withAttributes } from './core/attributes.js';

const attributes = {
  origin: {
    kind: place,
    initial: [0, 0],
    doc: 'The longitude and latitude of its origin, in degrees; then the height of y = 0, by default 0.',
  },
};

/** A group in metres about a place on the Earth: X is east, Y is up, and north is −Z. */
export class D3Geo extends withAttributes(D3Assembly, attributes) {
  #site?: Site;

  /** The same object for as long as `origin` is the same place. @internal */
  get site(): Site {
    const [lng, lat, height = 0] = this.parsed.origin;
    const origin = [lng, lat, height] as const;
    return this.#site?.origin.every((part, at) => part === origin[at]) ? this.#site : (this.#site = new Site(origin));
  }

  /** `[lng, lat, height]` as a point of its own space. With no height, it is at y = 0. @public */
  toPosition(lngLat: ArrayLike<number> | string): Vec3 {
    return this.site.toPosition(read('toPosition(): lngLat', place, lngLat));
  }

  /** A point of its own space as `[lng, lat, height]`. @public */
  toLngLat(point: ArrayLike<number> | string): Vec3 {
    return this.site.toLngLat(read('toLngLat(): point', vector3, point));
  }

  /** Path data for a decal or an extrusion, from GeoJSON's polygons and lines, however their rings wind. @public */
  path<Given extends GeoJson>(geojson: Given | readonly Given[]): string {
    return pathOf(this.site, geojson);
  }
}

define('d3-geo', D3Geo);
