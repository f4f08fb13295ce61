import { worldPerPixel } from '../camera/view.js';
import { AFFINE, invert, transform } from '../math/affine.js';
import { boundsOfPoints, BOX, centreOf, reachOfPoints } from '../math/boxes.js';
import { clipPolygon } from '../math/polygons.js';
import type { Bounds, Vec3 } from '../math/types.js';
import { add, dot } from '../math/vectors.js';
import { pixelMargin, planesInto, planesTest, rayTest } from '../picking/box-tests.js';
import { type Cast, PICK_RADIUS, type Region } from '../picking/cast.js';
import { Hierarchy } from '../picking/hierarchy.js';
import { THINNEST } from '../picking/triangles.js';
import type { Content } from '../scene/content.js';
import { greatestScale, measureBox } from '../scene/measure.js';
import type { Style } from '../scene/style.js';
import { amountOf, inPixels, type Length } from '../values/kinds.js';

export const pointSizeOf = (style: Style & { pointSize?: Length }): Length => style.pointSize ?? '2px';

const matrix = new Float64Array(AFFINE);
const inverse = new Float64Array(AFFINE);
const worldBox = new Float64Array(BOX);

/** Unlit dots that face the camera. */
export class PointCloud implements Content {
  readonly kind = 'points';
  readonly bounds: Bounds;
  readonly pivot: Vec3;
  readonly padding = PICK_RADIUS * 2;
  readonly #hierarchy: Hierarchy;

  /** `positions` are measured from `centre`, and `colors` are packed. */
  constructor(
    readonly positions: Float32Array,
    readonly centre: Vec3,
    readonly colors: Uint32Array | undefined,
    readonly defaultColor: number,
  ) {
    const { min, max } = boundsOfPoints(positions)!;
    this.bounds = { min: add(min, centre), max: add(max, centre) };
    this.pivot = centreOf(this.bounds);
    this.#hierarchy = new Hierarchy(positions.length / 3, (point, box) => {
      for (let axis = 0; axis < 3; axis++) box[axis] = box[axis + 3] = positions[point * 3 + axis];
    });
  }

  reach(x: number, y: number, z: number): number {
    return reachOfPoints(this.positions, x, y, z) + dot(this.centre, [x, y, z]);
  }

  prepare(): void {
    void this.#hierarchy.prepare();
  }

  /** Sets `matrix` to the transform from `positions` to world space. */
  #setMatrix({ store }: Cast | Region, row: number): void {
    store.contentMatrix(row, matrix, THINNEST);
    matrix.set(transform(matrix, 0, this.centre), 9);
  }

  raycast(cast: Cast, row: number): void {
    const { view, origin, direction } = cast;
    this.#setMatrix(cast, row);
    if (!invert(inverse, matrix)) return;
    const size = pointSizeOf(cast.store.style[row]);
    const pixels = Math.max(PICK_RADIUS, inPixels(size) ? amountOf(size) / 2 : 0);
    const units = inPixels(size) ? 0 : (amountOf(size) * greatestScale(matrix)) / 2;
    const marginOf = pixelMargin(view);
    const shrink = greatestScale(inverse);
    const marginAround = (boxes: Float64Array, at: number): number => {
      const min: Vec3 = [boxes[at], boxes[at + 1], boxes[at + 2]];
      measureBox(worldBox, 0, matrix, { min, max: [boxes[at + 3], boxes[at + 4], boxes[at + 5]] });
      return Math.max(units, marginOf(worldBox, 0, pixels)) * shrink;
    };
    const test = rayTest({ origin: transform(inverse, 0, origin), direction: transform(inverse, 0, direction, 0) }, marginAround);
    const { positions: p } = this;
    const m = matrix;
    const [dx, dy, dz] = direction;
    const [ox, oy, oz] = origin.map((value, axis) => m[9 + axis] - value);
    // What those pixels cover at the ray's origin, and how that grows along it.
    const depth = dot(view.forward, origin) - dot(view.forward, view.eye);
    const start = pixels * worldPerPixel(view, depth);
    const slope = pixels * worldPerPixel(view, depth + dot(view.forward, direction)) - start;
    this.#hierarchy.search(test, cast, (index) => {
      const u = p[index * 3],
        v = p[index * 3 + 1],
        w = p[index * 3 + 2];
      const x = m[0] * u + m[3] * v + m[6] * w + ox,
        y = m[1] * u + m[4] * v + m[7] * w + oy,
        z = m[2] * u + m[5] * v + m[8] * w + oz;
      const distance = x * dx + y * dy + z * dz;
      const radius = Math.max(units, start + slope * distance);
      if ((x - dx * distance) ** 2 + (y - dy * distance) ** 2 + (z - dz * distance) ** 2 > radius * radius) return;
      if (distance > cast.far) return;
      cast.report({ row, distance, point: [origin[0] + x, origin[1] + y, origin[2] + z], normal: [-dx, -dy, -dz] });
    });
  }

  touches(region: Region, row: number): boolean {
    this.#setMatrix(region, row);
    const planes = planesInto(matrix, region.planes, region.view.eye);
    const { positions: p } = this;
    const limit = { far: 0 };
    this.#hierarchy.search(planesTest(planes, [0, 0, 0]), limit, (index) => {
      if (clipPolygon([[p[index * 3], p[index * 3 + 1], p[index * 3 + 2]]], planes).length) limit.far = -Infinity;
    });
    return !!limit.far;
  }
}
