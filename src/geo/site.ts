// The Earth laid flat about an origin, by an azimuthal equidistant projection: X is east, Y is height, and north is −Z.
import { RADIANS, transform, transformTransposed } from '../math/affine.js';
import type { Vec3 } from '../math/types.js';
import { add, dot, subtract } from '../math/vectors.js';
import { AXIS_RATIO, EQUATOR_RADIUS, frameAt, fromEarth, primeVerticalRadius, toEarth } from './ellipsoid.js';

/** Stretches the ellipsoid into a sphere. */
const toSphere = ([x, y, z]: Vec3): Vec3 => [x, y, z / AXIS_RATIO];

export class Site {
  readonly #frame: Float64Array;
  /** Of the sphere that fits the ground best at the origin. A distance is an angle at its centre. */
  readonly #radius: number;
  readonly #centre: Vec3;

  constructor(readonly origin: Vec3) {
    this.#frame = frameAt([origin[0], origin[1], 0]);
    this.#radius = (primeVerticalRadius(Math.sin(origin[1] * RADIANS)) ** 2 * AXIS_RATIO) / EQUATOR_RADIUS;
    this.#centre = transform(this.#frame, 0, [0, 0, -this.#radius]);
  }

  toPosition([lng, lat, height = this.origin[2]]: readonly number[]): Vec3 {
    const [east, north, up] = transformTransposed(this.#frame, 0, subtract(toEarth([lng, lat, 0]), this.#centre));
    const level = Math.hypot(east, north);
    const stretch = level && (this.#radius * Math.atan2(level, up)) / level;
    return [east * stretch, height - this.origin[2], 0 - north * stretch];
  }

  toLngLat([x, y, z]: Vec3): Vec3 {
    const level = Math.hypot(x, z);
    const angle = level / this.#radius;
    const shrink = level && Math.sin(angle) / level;
    const direction = transform(this.#frame, 0, [x * shrink, -z * shrink, Math.cos(angle)], 0);
    // Where the ray from the centre leaves the ellipsoid.
    const [start, step] = [this.#centre, direction].map(toSphere);
    const [a, b, c] = [dot(step, step), dot(start, step), dot(start, start) - EQUATOR_RADIUS ** 2];
    const [lng, lat] = fromEarth(add(this.#centre, direction, (Math.sqrt(b * b - a * c) - b) / a));
    return [lng, lat, y + this.origin[2]];
  }
}
