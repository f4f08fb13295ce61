// Picks lines as they are drawn: by distance on the screen.
import { dot, type View, worldPerPixel } from '../camera/view.js';
import { AFFINE, normalized, transform } from '../math/affine.js';
import { cached } from '../math/arrays.js';
import { boxInPlanes } from '../math/boxes.js';
import type { Vec3 } from '../math/types.js';
import { planesInto } from '../picking/box-tests.js';
import type { Cast, Region, RowHit } from '../picking/cast.js';
import { greatestScale } from '../scene/measure.js';
import type { Line } from './line.js';
import { DEEPEST_REST } from './resting.js';

/** In CSS pixels. */
export const LEAST_PICK_RADIUS = 3;
const ORIGIN: Vec3 = [0, 0, 0];
const matrix = new Float64Array(AFFINE);
const sides = new Float64Array(24);

/**
 * Four planes about the eye. A point's distances from them are: x and y from the pointer, in pixels times `w`;
 * `w`, which is the size of a pixel there; and its depth. A script's ray has pixels of one size, as at `centre`.
 */
function gaugeOf({ view, pixel, origin, direction }: Cast, centre: Vec3): Float64Array {
  const { right, up, forward, window, orthographic } = view;
  const unit = worldPerPixel(view, 1);
  if (!pixel) {
    const [x, y, z] = direction;
    const across = normalized(Math.abs(x) > Math.abs(z) ? [-y, x, 0] : [0, -z, y]);
    const down = [y * across[2] - z * across[1], z * across[0] - x * across[2], x * across[1] - y * across[0]];
    const size = worldPerPixel(view, Math.hypot(...centre.map((value, axis) => value - view.eye[axis])));
    return Float64Array.of(...across, 0, ...down, 0, 0, 0, 0, size, ...direction, 0);
  }
  const squeeze = (unit * view.width) / (window.right - window.left);
  const plane = (axis: Vec3, scale: number): number[] => {
    const lean = dot(axis, direction) / dot(forward, direction);
    return [...axis.map((part, index) => (part - lean * forward[index]) * scale), 0];
  };
  const size = orthographic ? [0, 0, 0, unit] : [...forward.map((part) => part * unit), 0];
  const behind = dot(forward, origin) - dot(forward, view.eye);
  return Float64Array.of(...plane(right, squeeze), ...plane(up, 1), ...size, ...forward, behind);
}

const gauges = new WeakMap<Cast, Float64Array>();
const surfaces = new WeakMap<Cast, { hit?: RowHit }>();

const apply = (planes: Float64Array, plane: number, points: Float64Array, at: number): number =>
  planes[plane] * points[at] + planes[plane + 1] * points[at + 1] + planes[plane + 2] * points[at + 2] + planes[plane + 3];

export function raycastLine(line: Line, cast: Cast, row: number): void {
  const { store, view, pixel, direction } = cast;
  const { path, stroke } = line;
  const { points } = path;
  store.contentMatrix(row, matrix);
  const world = pixel ? cached(gauges, cast, () => gaugeOf(cast, ORIGIN)) : gaugeOf(cast, transform(matrix, 0, path.pivot!));
  const gauge = planesInto(matrix, world, cast.origin);
  const pixels = Math.max(line.halfPixels, LEAST_PICK_RADIUS);
  const units = line.halfUnits * greatestScale(matrix);
  const near = pixel ? view.near : 0;
  for (let at = 0; at < 16; at++) {
    const part = at & 3;
    sides[at] = gauge[8 + part] * pixels + (part === 3 ? units : 0) + gauge[(at & 4) + part] * (at & 8 ? -1 : 1);
  }
  sides.set(gauge.subarray(12), 16);
  sides.fill(0, 20)[19] -= near;

  // Segments that follow one another under the pointer are one place on the line: the closest stands for them.
  const found: { segment: number; t: number; off: number; depth: number; size: number }[] = [];
  path.search((boxes, at) => (boxInPlanes(boxes, at, sides, ORIGIN) ? 0 : Infinity), { far: 0 }, (segment) => {
    const a = path.startOf(segment), b = path.endOf(segment);
    if (apply(sides, 0, points, a) < 0 ? apply(sides, 0, points, b) < 0 : apply(sides, 8, points, a) < 0 && apply(sides, 8, points, b) < 0) return;
    const depthA = apply(gauge, 12, points, a), depthB = apply(gauge, 12, points, b);
    if (depthA < near && depthB < near) return;
    const cut = (near - depthA) / (depthB - depthA);
    const from = depthA < near ? cut : 0, to = depthB < near ? cut : 1;
    const at = (plane: number, t: number): number => apply(gauge, plane, points, a) * (1 - t) + apply(gauge, plane, points, b) * t;
    const w0 = at(8, from), w1 = at(8, to);
    const x = at(0, from) / w0, y = at(4, from) / w0;
    const dx = at(0, to) / w1 - x, dy = at(4, to) / w1 - y;
    const share = Math.min(Math.max(-(x * dx + y * dy) / (dx * dx + dy * dy) || +(depthB < depthA), 0), 1);
    const t = from + ((to - from) * share * w0) / (share * w0 + (1 - share) * w1);
    const off = Math.hypot(x + dx * share, y + dy * share);
    const size = at(8, t);
    if (off <= Math.max(pixels, units / size)) found.push({ segment, t, off, depth: at(12, t), size });
  });
  if (!found.length) return;
  found.sort((a, b) => a.segment - b.segment);
  const places = found.slice(0, 1);
  found.forEach((each, index) => {
    if (index && (path.topology === 'segments' || each.segment > found[index - 1].segment + 1)) places.push(each);
    else if (each.off < places.at(-1)!.off) places[places.length - 1] = each;
  });
  const m = matrix.slice();
  for (const { segment, t, depth, size } of places) {
    const a = path.startOf(segment), b = path.endOf(segment);
    const point = transform(m, 0, ORIGIN.map((_, axis) => points[a + axis] * (1 - t) + points[b + axis] * t) as unknown as Vec3);
    const own = pixel ? (depth - (view.orthographic ? near : 0)) / dot(direction, view.forward) : depth;
    const distance = stroke.onTop ? own : rested(cast, point, own, size, Math.max(pixels * size, units));
    const normal = normalized([-direction[0], -direction[1], -direction[2]]);
    cast.report({ row, distance, point, normal, index: segment, layer: +stroke.onTop });
  }
}

/** Part of the width of a line that lies on a surface is under it, and is drawn all the same: there it is hit at the surface. */
function rested(cast: Cast, point: Vec3, distance: number, pixelSize: number, radius: number): number {
  const reach = radius * DEEPEST_REST;
  if (distance - reach > cast.far) return distance;
  const { hit } = cached(surfaces, cast, () => ({ hit: cast.opaqueAlong(cast) }));
  if (!hit || Math.abs(hit.distance - distance) > reach) return distance;
  const height = dot(hit.normal, point.map((value, axis) => value - hit.point[axis]) as unknown as Vec3);
  const above = height * -Math.sign(dot(hit.normal, cast.direction));
  return above < -pixelSize ? distance : above < pixelSize ? hit.distance : Math.min(distance, hit.distance);
}

/** Moves the sides of a frustum out by pixels and by world units. */
function widened(planes: Float64Array, view: View, pixels: number, units: number): Float64Array {
  const wider = planes.slice();
  const spread = pixels * worldPerPixel(view, 1);
  for (let at = 0; at < 16; at += 4) {
    const slant = Math.sqrt(1 - dot(view.forward, planes.subarray(at) as unknown as Vec3) ** 2);
    wider[at + 3] += units * slant + (view.orthographic ? spread : 0);
    for (let axis = 0; axis < 3 && !view.orthographic; axis++) wider[at + axis] += view.forward[axis] * spread * slant;
  }
  return wider;
}

export function lineTouches(line: Line, { store, view, planes }: Region, row: number): boolean {
  const { path } = line;
  store.contentMatrix(row, matrix);
  const local = planesInto(matrix, widened(planes, view, line.halfPixels, line.halfUnits * greatestScale(matrix)), view.eye);
  const limit = { far: 0 };
  path.search((boxes, at) => (boxInPlanes(boxes, at, local, ORIGIN) ? 0 : Infinity), limit, (segment) => {
    let from = 0, to = 1;
    for (let plane = 0; plane < local.length && from <= to; plane += 4) {
      const a = apply(local, plane, path.points, path.startOf(segment)), b = apply(local, plane, path.points, path.endOf(segment));
      if (a < 0) from = b < 0 ? 2 : Math.max(from, a / (a - b));
      else if (b < 0) to = Math.min(to, a / (a - b));
    }
    if (from <= to) limit.far = -Infinity;
  });
  return limit.far < 0;
}
