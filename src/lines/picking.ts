// Picks lines as they are drawn: by distance on the screen.
import { type View, worldPerPixel } from '../camera/view.js';
import { AFFINE, transform } from '../math/affine.js';
import type { Vec3 } from '../math/types.js';
import { clamp, dot, ORIGIN, scale, subtract } from '../math/vectors.js';
import { planesInto, planesTest } from '../picking/box-tests.js';
import { type Cast, PICK_RADIUS, type Region, type RowHit } from '../picking/cast.js';
import { Picker } from '../picking/picker.js';
import { planesAtPointer } from '../picking/pointer-planes.js';
import { greatestScale } from '../scene/measure.js';
import type { Line } from './line.js';
import type { LinePath } from './path.js';
import { ARROW_WIDTHS, MAX_SINK_DEPTH, MIN_ARROW_PIXELS } from './stroke.js';

const matrix = new Float64Array(AFFINE);
const worldPointerPlanes = new Float64Array(16);
const pointerPlanes = new Float64Array(16);
const sides = new Float64Array(20);

/** What all the lines that one pick meets have in common. */
let pick: { key: unknown; surface?: RowHit | null } | undefined;

const distanceTo = (planes: Float64Array, plane: number, points: Float64Array, at: number): number =>
  planes[plane] * points[at] + planes[plane + 1] * points[at + 1] + planes[plane + 2] * points[at + 2] + planes[plane + 3];

const inSides = planesTest(sides, ORIGIN);

interface ClosestPoint {
  readonly segment: number;
  /** How far along the segment it is, and how many pixels from the pointer. */
  readonly t: number;
  readonly pixelsAway: number;
  readonly depth: number;
  readonly pixelSize: number;
}

/** A bit for each of the `sides` that a point is beyond. Nearly every segment has both ends beyond one. */
function sidesPassed(points: Float64Array, at: number): number {
  let passed = 0;
  for (let side = 0; side < 20; side += 4) if (distanceTo(sides, side, points, at) < 0) passed |= 1 << side;
  return passed;
}

/** The closest that the part of a segment past `near` comes to the pointer, by `pointerPlanes`. */
function closestPoint(path: LinePath, segment: number, near: number): ClosestPoint {
  const { points } = path;
  const [a, b] = [path.startOf(segment), path.endOf(segment)];
  const at = (plane: number, t: number): number =>
    distanceTo(pointerPlanes, plane, points, a) * (1 - t) + distanceTo(pointerPlanes, plane, points, b) * t;
  const [depthA, depthB] = [at(12, 0), at(12, 1)];
  const cut = (near - depthA) / (depthB - depthA);
  const [from, to] = [depthA < near ? cut : 0, depthB < near ? cut : 1];
  const [w0, w1] = [at(8, from), at(8, to)];
  const [x, y] = [at(0, from) / w0, at(4, from) / w0];
  const [dx, dy] = [at(0, to) / w1 - x, at(4, to) / w1 - y];
  const share = dx || dy ? clamp(-(x * dx + y * dy) / (dx * dx + dy * dy), 0, 1) : +(depthB < depthA);
  const t = from + ((to - from) * share * w0) / (share * w0 + (1 - share) * w1);
  return {
    segment,
    t,
    pixelsAway: Math.sqrt((x + dx * share) ** 2 + (y + dy * share) ** 2),
    depth: at(12, t),
    pixelSize: at(8, t),
  };
}

/** Whether the pointer is on the head of an arrow that points from one of the path's points to another. */
function onArrowhead({ points }: LinePath, from: number, tip: number, near: number, pixels: number, units: number): boolean {
  const distancesOf = (at: number): number[] => [0, 4, 8, 12].map((plane) => distanceTo(pointerPlanes, plane, points, at));
  const [tipX, tipY, size, depth] = distancesOf(tip);
  if (depth < near) return false;
  const [x, y] = [tipX / size, tipY / size];
  // Written so, the direction holds even when the other point is behind the eye.
  const [fromX, fromY, fromSize] = distancesOf(from);
  const [dx, dy] = [fromX - x * fromSize, fromY - y * fromSize];
  const [back, aside] = [-(x * dx + y * dy) / Math.hypot(dx, dy), Math.abs(x * dy - y * dx) / Math.hypot(dx, dy)];
  return back <= Math.max((pixels + units / size) * 2 * ARROW_WIDTHS, MIN_ARROW_PIXELS) && aside <= back / 2;
}

/** Segments that follow one another under the pointer are one place on the line: the closest stands for them. */
function mergeConsecutive(found: ClosestPoint[]): ClosestPoint[] {
  const places: ClosestPoint[] = [];
  found.sort((a, b) => a.segment - b.segment);
  found.forEach((each, index) => {
    if (!index || each.segment > found[index - 1].segment + 1) places.push(each);
    else if (each.pixelsAway < places.at(-1)!.pixelsAway) places[places.length - 1] = each;
  });
  return places;
}

export function raycastLine(line: Line, cast: Cast, row: number): void {
  const { store, view, pixel, direction } = cast;
  const { path, stroke } = line;
  store.contentMatrix(row, matrix);
  if (!pixel || pick?.key !== pixel) {
    pick = { key: pixel };
    worldPointerPlanes.set(planesAtPointer(cast, transform(matrix, 0, path.pivot!)));
  }
  planesInto(matrix, worldPointerPlanes, cast.origin, pointerPlanes);
  const pixels = Math.max(line.halfPixels, PICK_RADIUS);
  const units = line.halfUnits && line.halfUnits * greatestScale(matrix);
  const near = pixel ? view.near : 0;
  const { arrow } = stroke;
  const arrowScale = arrow === 'none' ? 1 : ARROW_WIDTHS;
  const onHead = (segment: number): boolean => {
    const pairs = path.topology === 'segments';
    const [a, b] = [path.startOf(segment), path.endOf(segment)];
    return (
      (arrow !== 'start' && (pairs || segment === path.segments - 1) && onArrowhead(path, a, b, near, line.halfPixels, units)) ||
      (arrow !== 'end' && (pairs || !segment) && onArrowhead(path, b, a, near, line.halfPixels, units))
    );
  };
  // Four planes that enclose the pointer, and the near plane.
  for (let part = 0; part < 4; part++) {
    const slack = (pointerPlanes[8 + part] * pixels + (part === 3 ? units : 0)) * arrowScale;
    sides[part] = slack + pointerPlanes[part];
    sides[part + 4] = slack - pointerPlanes[part];
    sides[part + 8] = slack + pointerPlanes[part + 4];
    sides[part + 12] = slack - pointerPlanes[part + 4];
    sides[part + 16] = pointerPlanes[part + 12] - (part === 3 ? near : 0);
  }
  const found: ClosestPoint[] = [];
  let lastEnd = -1;
  let passed = 0;
  path.search(inSides, { far: Infinity }, (segment) => {
    const start = path.startOf(segment);
    const atStart = start === lastEnd ? passed : sidesPassed(path.points, start);
    if (atStart & (passed = sidesPassed(path.points, (lastEnd = path.endOf(segment))))) return;
    const closest = closestPoint(path, segment, near);
    if (closest.pixelsAway <= Math.max(pixels, units / closest.pixelSize) || (arrowScale > 1 && onHead(segment)))
      found.push(closest);
  });
  if (!found.length) return;
  for (const { segment, t, depth, pixelSize } of path.topology === 'segments' ? found : mergeConsecutive(found)) {
    const alongRay = pixel ? (depth - (view.orthographic ? near : 0)) / dot(direction, view.forward) : depth;
    const reach = Math.max(pixels * pixelSize, units) * MAX_SINK_DEPTH;
    if (!stroke.onTop && alongRay - reach > cast.far) continue;
    const part = (axis: number): number =>
      path.points[path.startOf(segment) + axis] * (1 - t) + path.points[path.endOf(segment) + axis] * t;
    const point = transform(matrix, 0, [part(0), part(1), part(2)]);
    const distance = stroke.onTop ? alongRay : distanceOnSurface(cast, point, alongRay, pixelSize, reach);
    const [from, to] = [path.startOf(segment), path.endOf(segment)].map((at) => line.values?.list[at / 3] ?? 0);
    const value = line.values && from + (to - from) * t;
    cast.report({ row, distance, point, normal: scale(direction, -1), index: segment, value, layer: +stroke.onTop });
  }
}

/** A line that lies on a surface is drawn whole, even the half of its width that is under it. That half is hit at the surface. */
function distanceOnSurface(cast: Cast, point: Vec3, distance: number, pixelSize: number, reach: number): number {
  if (pick!.surface === undefined) pick!.surface = Picker.of(cast.store).opaqueAlong(cast, cast.view) ?? null;
  const hit = pick!.surface;
  if (!hit || Math.abs(hit.distance - distance) > reach) return distance;
  const height = dot(hit.normal, subtract(point, hit.point));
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
  path.search(planesTest(local, ORIGIN), limit, (segment) => {
    let [from, to] = [0, 1];
    for (let plane = 0; plane < local.length && from <= to; plane += 4) {
      const a = distanceTo(local, plane, path.points, path.startOf(segment)),
        b = distanceTo(local, plane, path.points, path.endOf(segment));
      if (a < 0) from = b < 0 ? 2 : Math.max(from, a / (a - b));
      else if (b < 0) to = Math.min(to, a / (a - b));
    }
    if (from <= to) limit.far = -Infinity;
  });
  return limit.far < 0;
}
