// Picks points as they are drawn: by distance on the screen, which no uneven scale distorts.
import { AFFINE, transform } from '../math/affine.js';
import { centreOf, isEmptyBox } from '../math/boxes.js';
import { clipPolygon } from '../math/polygons.js';
import type { Vec3 } from '../math/types.js';
import { clamp, dot, ORIGIN, scale } from '../math/vectors.js';
import { planesInto, planesTest } from '../picking/box-tests.js';
import type { Cast, Region, RowHit } from '../picking/cast.js';
import type { BoxTest } from '../picking/hierarchy.js';
import { Picker } from '../picking/picker.js';
import { planesAtPointer } from '../picking/pointer-planes.js';
import { isClipped } from '../scene/clip.js';
import { greatestScale } from '../scene/measure.js';
import type { Store } from '../scene/store.js';
import { amountOf, inPixels } from '../values/kinds.js';
import { PointCloud } from './cloud.js';
import { symbolGauge } from './gauge.js';
import { MAX_FITTED_RADIUS, MIN_FITTED_RADIUS, SYMBOL_REACH } from './symbols.js';

/** From the space of a cloud's positions to the world. */
function matrixOf({ positions }: PointCloud, store: Store, row: number): Float64Array {
  const matrix = store.contentMatrix(row, new Float64Array(AFFINE));
  matrix.set(transform(matrix, 0, positions.origin), 9);
  return matrix;
}

/** How far from the pointer a search looks: so many pixels and world units aside, and so deep. It may shrink as it goes. */
interface Scope {
  pixels: number;
  units: number;
  far: number;
}

/** `p` is as from `planesAtPointer`. Gives the least depth of what the box's points may draw under the pointer. */
const pointerTest =
  (p: Float64Array, scope: Scope, near: number): BoxTest =>
  (boxes, at) => {
    if (isEmptyBox(boxes, at)) return Infinity;
    const x = (boxes[at] + boxes[at + 3]) / 2,
      y = (boxes[at + 1] + boxes[at + 4]) / 2,
      z = (boxes[at + 2] + boxes[at + 5]) / 2;
    const u = boxes[at + 3] - x,
      v = boxes[at + 4] - y,
      w = boxes[at + 5] - z;
    const pixel = p[8] * x + p[9] * y + p[10] * z + p[11] + Math.abs(p[8]) * u + Math.abs(p[9]) * v + Math.abs(p[10]) * w;
    const radius = pixel * scope.pixels + scope.units;
    for (let side = 0; side < 8; side += 4) {
      const half = Math.abs(p[side]) * u + Math.abs(p[side + 1]) * v + Math.abs(p[side + 2]) * w;
      if (Math.abs(p[side] * x + p[side + 1] * y + p[side + 2] * z + p[side + 3]) > half + radius) return Infinity;
    }
    const depth = p[12] * x + p[13] * y + p[14] * z + p[15];
    const half = Math.abs(p[12]) * u + Math.abs(p[13]) * v + Math.abs(p[14]) * w;
    return depth + half < near ? Infinity : depth - half;
  };

/** Reports the points that are drawn under the pointer, or if there are none, the closest one within the pick radius. */
export function raycastCloud(cloud: PointCloud, cast: Cast, row: number): void {
  const { store, view, pixel, direction } = cast;
  const { positions, symbol, look } = cloud;
  const matrix = matrixOf(cloud, store, row);
  const centre = transform(store.world, row * AFFINE, centreOf(cloud.bounds!));
  const p = planesInto(matrix, Float64Array.from(planesAtPointer(cast, centre)), cast.origin);
  const fitted = cloud.fittedSizeIn?.(store.style[row]);
  const size = fitted ?? cloud.sizeIn(store.style[row]);
  const amount = amountOf(size);
  // What a size of 1 adds to a symbol's radius.
  const [pixels, units] = inPixels(size) ? [0.5, 0] : [0, greatestScale(matrix) / 2];
  const widest = (cloud.largest ?? amount) * SYMBOL_REACH[symbol];
  const near = pixel ? view.near : 0;
  const [start, slant] = pixel ? [view.orthographic ? near : 0, dot(direction, view.forward)] : [0, 1];
  // A point that lies on a surface is hit at the surface, though half of it is under that.
  const surface = (cast.all ? undefined : Picker.of(store).opaqueAlong(cast, view)?.distance) ?? Infinity;
  const scope: Scope = { pixels: pixels * widest, units: units * widest, far: Infinity };
  if (fitted) Object.assign(scope, { pixels: MAX_FITTED_RADIUS, units: 0 });
  let anyUnder = false;
  let closest: RowHit | undefined;

  const search = (under: boolean): void =>
    positions.search(pointerTest(p, scope, near), scope, (point, data, at) => {
      const u = data[at],
        v = data[at + 1],
        w = data[at + 2];
      const pixelSize = p[8] * u + p[9] * v + p[10] * w + p[11];
      const x = p[0] * u + p[1] * v + p[2] * w + p[3],
        y = p[4] * u + p[5] * v + p[6] * w + p[7];
      const reach = pixelSize * scope.pixels + scope.units;
      if (!(x * x + y * y <= reach * reach)) return;
      const depth = p[12] * u + p[13] * v + p[14] * w + p[15];
      let radius = (look.sizes?.at(point) ?? amount) * (pixelSize * pixels + units);
      if (fitted) radius = clamp(radius, MIN_FITTED_RADIUS * pixelSize, MAX_FITTED_RADIUS * pixelSize);
      if (depth < near || depth > scope.far || !(radius > 0) || (under && symbolGauge(symbol, -x, -y) > radius)) return;
      const value = cloud.valueAt(point);
      if (Number.isNaN(value) && !store.mapping.rows.get(row)?.colormap.showsUnknown) return;
      const along = (depth - start) / slant;
      const distance = along - Math.max(radius, pixelSize * cloud.pickRadius) > surface ? along : Math.min(along, surface);
      const place = transform(matrix, 0, [u, v, w]);
      if (distance > Math.min(cast.far, surface) || isClipped(store, row, place)) return;
      const index = cloud.isScan ? undefined : point - positions.first;
      const hit = { row, distance, point: place, normal: scale(direction, -1), index, vertex: point, value };
      if (under) {
        anyUnder = true;
        cast.report(hit);
        if (!cast.all) scope.far = depth + Math.abs(depth) * 1e-7;
      } else {
        closest = hit;
        scope.pixels = Math.hypot(x, y) / pixelSize;
      }
    });

  search(true);
  if (anyUnder) return;
  Object.assign(scope, { pixels: cloud.pickRadius, units: 0 });
  search(false);
  if (closest) cast.report(closest);
}

export function cloudTouches(cloud: PointCloud, { store, planes, view }: Region, row: number): boolean {
  const local = planesInto(matrixOf(cloud, store, row), planes, view.eye);
  const limit = { far: 0 };
  cloud.positions.search(planesTest(local, ORIGIN), limit, (_, data, at) => {
    const point: Vec3 = [data[at], data[at + 1], data[at + 2]];
    if (!point.includes(NaN) && clipPolygon([point], local).length) limit.far = -Infinity;
  });
  return !!limit.far;
}

PointCloud.picking = { raycast: raycastCloud, touches: cloudTouches };
