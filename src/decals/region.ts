// Whether a decal paints anything inside a region. Its plane is halved until a cell is all paint or all clear, and cells
// under which no surface lies in the region are dropped, so the work follows the outline only where it nears the region.
import { frustumPlanes, windowOf, worldPerPixel } from '../camera/view.js';
import { normalized, transform, transformTransposed } from '../math/affine.js';
import { BOX, boxInPlanes } from '../math/boxes.js';
import type { Bounds, Vec3, Vec4 } from '../math/types.js';
import { clamp, distance, dot, subtract } from '../math/vectors.js';
import type { Region } from '../picking/cast.js';
import { Picker } from '../picking/picker.js';
import { fillAt } from './coverage.js';
import type { Decal } from './decal.js';
import { segmentsOf, strokeRadius } from './paint.js';

/** A cell on the outline counts as paint once it is this many pixels from its centre to its corner. */
const TOLERANCE = 0.25;

function distanceToSegment([ax, ay, bx, by]: Vec4, x: number, y: number): number {
  const t = clamp(((x - ax) * (bx - ax) + (y - ay) * (by - ay)) / ((bx - ax) ** 2 + (by - ay) ** 2) || 0, 0, 1);
  return Math.sqrt((ax + (bx - ax) * t - x) ** 2 + (ay + (by - ay) * t - y) ** 2);
}

/** `bounds` are those of the projector in its own space, `inverse` leads into that space, and `axis` is its Y in the world. */
export function paintTouches(decal: Decal, region: Region, { min, max }: Bounds, inverse: Float64Array, axis: Vec3): boolean {
  const { drawing, paint } = decal;
  const { store, view, rect } = region;
  if (!paint.fill && !paint.stroke) return false;
  const picker = Picker.of(store);
  const [radius, pixels] = strokeRadius(paint);
  const grown = { x: rect.x - pixels, y: rect.y - pixels, width: rect.width + 2 * pixels, height: rect.height + 2 * pixels };
  const frustum = [...frustumPlanes(view, windowOf(view, grown)), ...region.planes.subarray(24)];
  const eye = transform(inverse, 0, view.eye);
  const slack = 1e-7 * distance(max, min);
  /** The frustum, and the six sides of the projector over a cell. */
  const planesOf = ([left, top, right, bottom]: Vec4): Float64Array => {
    const sides = [-left, -min[1], -top, right, max[1], bottom].flatMap((limit, side) => {
      const inward = [0, 1, 2].map((along) => (along === side ? 1 : along === side - 3 ? -1 : 0)) as unknown as Vec3;
      return [...transformTransposed(inverse, 0, inward), dot(inward, eye) + limit + slack];
    });
    return Float64Array.of(...sides, ...frustum);
  };
  const whole: Vec4 = [min[0], min[2], max[0], max[2]];
  const inside = picker.rowsInside(view, planesOf(whole));
  const receivers = inside.filter((row) => store.content[row]!.triangles && !store.style[row].noDecals);
  if (!receivers.length) return false;

  const up = normalized(axis);
  const unitsPerWorld = Math.hypot(inverse[0], inverse[3], inverse[6], inverse[2], inverse[5], inverse[8]) / Math.SQRT2;
  const unmasked = { ...paint, picture: null };
  const search = (cell: Vec4, segments: Vec4[], rows: number[]): boolean => {
    const [left, top, right, bottom] = cell;
    const [x, y, reach] = [(left + right) / 2, (top + bottom) / 2, Math.hypot(right - left, bottom - top) / 2];
    const near = segments.filter((segment) => distanceToSegment(segment, x, y) <= reach + radius + slack);
    if (!near.length && !fillAt(drawing, unmasked, x, y)) return false;
    const planes = planesOf(cell);
    let depth = 0;
    const first = rows.findIndex((row) => {
      const accepts = (point: Vec3, normal: Vec3): boolean => {
        depth = dot(subtract(point, view.eye), view.forward);
        return (store.style[row].doubleSided ? Math.abs(dot(normal, up)) : dot(normal, up)) >= paint.leastFacing;
      };
      return boxInPlanes(store.boxes, row * BOX, planes, view.eye) && picker.touches({ ...region, planes, accepts }, row);
    });
    if (first < 0) return false;
    if (!near.length || reach <= Math.max(TOLERANCE * worldPerPixel(view, depth) * unitsPerWorld, slack)) return true;
    const searchHalf = (cell: Vec4): boolean => search(cell, near, rows.slice(first));
    if (right - left > bottom - top) return searchHalf([left, top, x, bottom]) || searchHalf([x, top, right, bottom]);
    return searchHalf([left, top, right, y]) || searchHalf([left, y, right, bottom]);
  };
  const segments = segmentsOf(drawing, !!paint.fill);
  // A decal that is wholly in the region is found at any point of its outline, with no halving.
  const [x, y] = [clamp(segments[0][0], min[0], max[0]), clamp(segments[0][1], min[2], max[2])];
  return search([x, y, x, y], segments, receivers) || search(whole, segments, receivers);
}
