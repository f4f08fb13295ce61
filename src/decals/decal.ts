// A projector. It takes no room of its own: where it is, for picking and fitting, is where it paints.
import { orthographicView } from '../camera/orthographic.js';
import { type View, worldPerPixel } from '../camera/view.js';
import type { Values } from '../data/values.js';
import { AFFINE, invert, normalized, transform } from '../math/affine.js';
import { boundsOfBox, BOX, clearBox, isEmptyBox } from '../math/boxes.js';
import type { Bounds, Vec2, Vec3, Vec4 } from '../math/types.js';
import { add, dot, scale, subtract } from '../math/vectors.js';
import { pixelMargin, planesTest } from '../picking/box-tests.js';
import { type Cast, PICK_RADIUS, type Region, type RowHit } from '../picking/cast.js';
import { Picker } from '../picking/picker.js';
import type { Projector } from '../scene/content.js';
import { measureBox } from '../scene/measure.js';
import type { Store } from '../scene/store.js';
import { boundsUv, fillAt, strokeAt } from './coverage.js';
import { type Drawing, type Paint, segmentsOf, strokeRadius, strokeReach } from './paint.js';
import { paintTouches } from './region.js';

/** A surface that is hit, with the steps along it for a CSS pixel right and down. */
interface SurfacePixel {
  readonly surface: RowHit;
  readonly across: Vec3;
  readonly down: Vec3;
}

function pixelOn(surface: RowHit, view: View): SurfacePixel {
  const { point, normal } = surface;
  const offset = subtract(point, view.eye);
  const viewRay = view.orthographic ? view.forward : offset;
  const step = (axis: Vec3, size: number): Vec3 =>
    scale(add(axis, viewRay, -dot(normal, axis) / (dot(normal, viewRay) || Infinity)), size);
  const pixel = worldPerPixel(view, Math.abs(dot(offset, view.forward)));
  return { surface, across: step(view.right, pixel), down: step(view.up, -pixel) };
}

/** `cells` by `cells`, from just inside one edge of the bounds to just inside the other. */
function gridOver({ min, max }: Bounds, cells: number): Vec2[] {
  const parts = Array.from({ length: cells + 1 }, (_, step) => 0.5 + (step / cells - 0.5) * (1 - 1e-6));
  return parts.flatMap((u) => parts.map((v): Vec2 => [min[0] + (max[0] - min[0]) * u, min[2] + (max[2] - min[2]) * v]));
}

/** Its outermost corners in 16 directions, pushed out by `radius`, then `count` points spaced evenly along its rings. */
function* outlineSamples(drawing: Drawing, radius: number, count: number): Iterable<Vec2> {
  const segments = segmentsOf(drawing, false);
  for (let step = 0; step < 16; step++) {
    const [x, y] = [Math.cos((Math.PI * step) / 8), Math.sin((Math.PI * step) / 8)];
    let [most, cornerX, cornerY] = [-Infinity, 0, 0];
    for (const p of segments)
      for (let at = 0; at < 4; at += 2)
        if (p[at] * x + p[at + 1] * y > most) most = (cornerX = p[at]) * x + (cornerY = p[at + 1]) * y;
    yield [cornerX + x * radius, cornerY + y * radius];
  }
  const spacing = segments.reduce((sum, [ax, ay, bx, by]) => sum + Math.hypot(bx - ax, by - ay), 0) / count;
  let due = 0;
  for (const [ax, ay, bx, by] of segments) {
    const length = Math.hypot(bx - ax, by - ay);
    for (; due < length && spacing; due += spacing) yield [ax + ((bx - ax) * due) / length, ay + ((by - ay) * due) / length];
    due -= length;
  }
}

/** Every decal is asked about the same hit, so this is worked out once. */
let lastPixel: SurfacePixel | undefined;
/** A ray from the projector goes through at most this many floors. */
const MAX_LAYERS = 16;
const box = new Float64Array(BOX);

export class Decal implements Projector {
  readonly kind = 'decal';
  readonly bounds = null;
  readonly pivot: Vec3;
  readonly padding: number;
  readonly values?: Values;
  /** What it may paint, in its own space, but for its `padding`. */
  readonly volume: Bounds;
  readonly #inverse = new Float64Array(AFFINE);
  #inverted = false;
  /** The store's `world`, its version and the row that `#inverse` is for. Rows may share a decal. */
  #invertedFor?: [Float64Array, number, number];

  constructor(
    readonly drawing: Drawing,
    readonly paint: Paint,
  ) {
    const [{ left, top, right, bottom }] = drawing.nodes;
    const [reach, padding] = strokeReach(paint);
    const [x, y, z] = paint.halfSize;
    this.pivot = [(left + right) / 2, 0, (top + bottom) / 2];
    this.padding = padding;
    this.values = paint.field?.values;
    this.volume = {
      min: [Math.max(left - reach, -x), -y, Math.max(top - reach, -z)],
      max: [Math.min(right + reach, x), y, Math.min(bottom + reach, z)],
    };
  }

  /** Brings `inverse` up to date. False if its space is flattened. */
  #invert(store: Store, row: number): boolean {
    const last = this.#invertedFor;
    if (last?.[0] === store.world && last[1] === store.version && last[2] === row) return this.#inverted;
    this.#invertedFor = [store.world, store.version, row];
    return (this.#inverted = invert(this.#inverse, store.world, row * AFFINE));
  }

  /** The part of its volume that these world bounds may share, in its own space. */
  within(store: Store, row: number, bounds: Bounds | null): Bounds | null {
    if (!bounds || !this.#invert(store, row)) return null;
    measureBox(box, 0, this.#inverse, bounds);
    // Keeps a surface that lies exactly on the projector's end, whatever the rounding.
    const slack = 1e-7 * (box[3] - box[0] + box[5] - box[2]);
    for (let axis = 0; axis < 3; axis++) {
      box[axis] = Math.max(this.volume.min[axis], box[axis] - (axis === 1 ? slack : 0));
      box[axis + 3] = Math.min(this.volume.max[axis], box[axis + 3] + (axis === 1 ? slack : 0));
      if (!(box[axis] <= box[axis + 3])) return null;
    }
    return boundsOfBox(box);
  }

  paintedBox(store: Store, row: number): Float64Array {
    const bounds = this.within(store, row, store.looseBounds);
    if (!bounds) return clearBox(box);
    measureBox(box, 0, store.world.subarray(row * AFFINE), bounds);
    return box;
  }

  #axis({ world }: Store, row: number): Vec3 {
    return transform(world, row * AFFINE, [0, 1, 0], 0);
  }

  /** The uv there, if it paints that pixel as seen from `direction`. */
  #paints(store: Store, row: number, { surface, across, down }: SurfacePixel, direction: Vec3): Vec2 | undefined {
    if (!this.#invert(store, row)) return undefined;
    const { point, normal } = surface;
    const { drawing, paint, volume } = this;
    const m = this.#inverse;
    // Every decal is asked at every pick, so most must leave here, with nothing allocated.
    const x = m[0] * point[0] + m[3] * point[1] + m[6] * point[2] + m[9];
    const acrossX = m[0] * across[0] + m[3] * across[1] + m[6] * across[2],
      downX = m[0] * down[0] + m[3] * down[1] + m[6] * down[2];
    const margin = (this.padding + PICK_RADIUS) * (Math.abs(acrossX) + Math.abs(downX));
    if (x < volume.min[0] - margin || x > volume.max[0] + margin) return undefined;
    const own = transform(m, 0, point);
    if (own.some((value, axis) => Math.abs(value) > paint.halfSize[axis] * (1 + 1e-6) + 1e-9)) return undefined;
    const facing = dot(normal, normalized(this.#axis(store, row))) * (dot(normal, direction) > 0 ? -1 : 1);
    if (facing < paint.leastFacing) return undefined;
    const perPixel: Vec4 = [acrossX, transform(m, 0, across, 0)[2], downX, transform(m, 0, down, 0)[2]];
    const z = own[2];
    return fillAt(drawing, paint, x, z) ?? (strokeAt(drawing, paint, x, z, perPixel) ? boundsUv(drawing, x, z) : undefined);
  }

  raycast(cast: Cast, row: number): void {
    const surface = cast.surface!;
    if (lastPixel?.surface !== surface) lastPixel = pixelOn(surface, cast.view);
    const uv = this.#paints(cast.store, row, lastPixel, cast.direction);
    const { distance, point, normal } = surface;
    if (!uv) return;
    const { field, order } = this.paint;
    const [x, , z] = transform(this.#inverse, 0, point);
    const value = field?.valueAt(x, z);
    if (value !== 0 || !field!.fadeBelow) cast.report({ row, distance, point, normal, uv, order, value });
  }

  /** Found by casting rays from the projector: along its outlines, and on grids over its fill. */
  *paintedPoints(store: Store, row: number, detail: number): Iterable<Vec3> {
    const bounds = this.within(store, row, store.looseBounds);
    if (!bounds) return;
    const { drawing, paint } = this;
    const { min, max } = bounds;
    const axis = this.#axis(store, row);
    const direction = normalized(scale(axis, -1));
    const slack = (max[0] - min[0] + max[1] - min[1] + max[2] - min[2]) * 1e-6;
    const far = (max[1] - min[1] + 2 * slack) * Math.hypot(...axis);
    const view = orthographicView(direction, 1, 1);
    const receivers = new Set<number>();
    function* project(samples: Iterable<Vec2>): Iterable<Vec3> {
      for (const [x, z] of samples) {
        if (x < min[0] || x > max[0] || z < min[2] || z > max[2]) continue;
        const top = transform(store.world, row * AFFINE, [x, max[1] + slack, z]);
        for (let layer = 0, passed = 0; layer < MAX_LAYERS; layer++) {
          const ray = { origin: add(top, direction, passed), direction };
          const hit = Picker.of(store).opaqueAlong(ray, view, far - passed, (receiver) => !store.style[receiver].noDecals);
          if (!hit) break;
          passed += hit.distance + slack;
          if (Math.abs(dot(hit.normal, direction)) < paint.leastFacing) continue;
          if (receivers.size < detail) receivers.add(hit.row);
          yield hit.point;
        }
      }
    }
    const grid = (over: Bounds): Vec2[] => gridOver(over, detail).filter(([x, z]) => fillAt(drawing, paint, x, z));
    yield* project(outlineSamples(drawing, strokeRadius(paint)[0], detail * detail));
    yield* project(grid(bounds));
    // Where it reaches past a receiver, the paint ends at that one's edges.
    for (const receiver of [...receivers]) {
      const shared = this.within(store, row, boundsOfBox(store.boxes, receiver * BOX));
      if (shared) yield* project(grid(shared));
    }
  }

  touches(region: Region, row: number): boolean {
    const { store, view, planes } = region;
    if (isEmptyBox(this.paintedBox(store, row)) || planesTest(planes, view.eye, pixelMargin(view))(box, 0, this.padding))
      return false;
    return paintTouches(this, region, this.within(store, row, store.looseBounds)!, this.#inverse, this.#axis(store, row));
  }
}
