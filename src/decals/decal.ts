// A projector. It takes no room of its own: where it is, for picking and fitting, is where it paints.
import { rayThrough, type View, worldPerPixel } from '../camera/view.js';
import { AFFINE, invert, normalized, transform } from '../math/affine.js';
import { cached } from '../math/arrays.js';
import { boundsOfBox, BOX, boxInPlanes, clearBox, isEmptyBox } from '../math/boxes.js';
import type { Bounds, Rect, Vec2, Vec3, Vec4 } from '../math/types.js';
import { dot } from '../math/vectors.js';
import { type Cast, PICK_RADIUS, pointAlong, type Region, type RowHit } from '../picking/cast.js';
import '../picking/decals.js';
import { isClipped } from '../scene/clip.js';
import type { Projector } from '../scene/content.js';
import { measureBox } from '../scene/measure.js';
import type { Store } from '../scene/store.js';
import { boundsUv, fillAt, strokeAt } from './coverage.js';
import { type Drawing, type Paint, strokeReach } from './paint.js';
import { gridOver, outlineSamples } from './samples.js';

/** A surface that is hit, with the steps along it for a CSS pixel right and down. */
interface Spot {
  readonly surface: RowHit;
  readonly across: Vec3;
  readonly down: Vec3;
}

function spotOf(surface: RowHit, view: View): Spot {
  const { point, normal } = surface;
  const offset: Vec3 = [point[0] - view.eye[0], point[1] - view.eye[1], point[2] - view.eye[2]];
  const sight = view.orthographic ? view.forward : offset;
  const step = (axis: Vec3, size: number): Vec3 => {
    const slid = pointAlong({ origin: axis, direction: sight }, -dot(normal, axis) / (dot(normal, sight) || Infinity));
    return [slid[0] * size, slid[1] * size, slid[2] * size];
  };
  const pixel = worldPerPixel(view, Math.abs(dot(offset, view.forward)));
  return { surface, across: step(view.right, pixel), down: step(view.up, -pixel) };
}

/** What every decal asked about one cast or region has in common. */
let lastSpot: Spot | undefined;
const regionSpots = new WeakMap<Rect, Spot[]>();
const box = new Float64Array(BOX);

export class Decal implements Projector {
  readonly kind = 'decal';
  readonly bounds = null;
  readonly pivot: Vec3;
  readonly padding: number;
  /** What it may paint, in its own space, but for its `padding`. */
  readonly volume: Bounds;
  readonly #inverse = new Float64Array(AFFINE);
  #inverted = false;
  #invertedAt = -1;
  readonly #scout: () => Cast['opaqueAlong'];

  /** `scout` gives the way to cast rays into its scene. */
  constructor(
    readonly drawing: Drawing,
    readonly paint: Paint,
    scout: () => Cast['opaqueAlong'],
  ) {
    this.#scout = scout;
    const [{ left, top, right, bottom }] = drawing.nodes;
    const [reach, padding] = strokeReach(paint);
    const [x, y, z] = paint.halfSize;
    this.pivot = [(left + right) / 2, 0, (top + bottom) / 2];
    this.padding = padding;
    this.volume = {
      min: [Math.max(left - reach, -x), -y, Math.max(top - reach, -z)],
      max: [Math.min(right + reach, x), y, Math.min(bottom + reach, z)],
    };
  }

  /** Brings `inverse` up to date. False if its space is flattened. */
  #invert(store: Store, row: number): boolean {
    if (this.#invertedAt !== store.version) this.#inverted = invert(this.#inverse, store.world, row * AFFINE);
    this.#invertedAt = store.version;
    return this.#inverted;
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

  /** The uv there, if it paints that spot as seen from `direction`. */
  #paints(store: Store, row: number, { surface: { point, normal }, across, down }: Spot, direction: Vec3): Vec2 | undefined {
    if (!this.#invert(store, row)) return undefined;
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
    return (
      fillAt(drawing, paint, x, own[2]) ??
      (strokeAt(drawing, paint, x, own[2], perPixel) ? boundsUv(drawing, x, own[2]) : undefined)
    );
  }

  raycast(cast: Cast, row: number): void {
    const surface = cast.surface!;
    if (lastSpot?.surface !== surface) lastSpot = spotOf(surface, cast.view);
    const uv = this.#paints(cast.store, row, lastSpot, cast.direction);
    if (uv)
      cast.report({ row, distance: surface.distance, point: surface.point, normal: surface.normal, uv, order: this.paint.order });
  }

  /** Found by casting rays from the projector: along its outlines, and on grids over its fill. */
  *paintedPoints(store: Store, row: number, detail: number): Iterable<Vec3> {
    const bounds = this.within(store, row, store.looseBounds);
    if (!bounds) return;
    const { drawing, paint } = this;
    const { min, max } = bounds;
    const opaqueAlong = this.#scout();
    const axis = this.#axis(store, row);
    const direction = normalized([-axis[0], -axis[1], -axis[2]]);
    const slack = (max[0] - min[0] + max[1] - min[1] + max[2] - min[2]) * 1e-6;
    const far = (max[1] - min[1] + 2 * slack) * Math.hypot(...axis);
    const receivers = new Set<number>();
    function* project(samples: Iterable<Vec2>): Iterable<Vec3> {
      for (const [x, z] of samples) {
        if (x < min[0] || x > max[0] || z < min[2] || z > max[2]) continue;
        const origin = transform(store.world, row * AFFINE, [x, max[1] + slack, z]);
        const hit = opaqueAlong({ origin, direction }, far, (receiver) => !store.style[receiver].noDecals);
        if (!hit || Math.abs(dot(hit.normal, direction)) < paint.leastFacing) continue;
        if (receivers.size < detail) receivers.add(hit.row);
        yield hit.point;
      }
    }
    const grid = ({ min, max }: Bounds): Vec2[] =>
      gridOver(min[0], min[2], max[0], max[2], detail).filter(([x, z]) => fillAt(drawing, paint, x, z));
    yield* project(
      outlineSamples(drawing, strokeReach({ ...paint, join: 'round', cap: 'round', arrow: 'none' })[0], detail * detail),
    );
    yield* project(grid(bounds));
    // Where it overhangs a receiver, the paint ends at that one's edges.
    for (const receiver of [...receivers]) {
      const shared = this.within(store, row, boundsOfBox(store.boxes, receiver * BOX));
      if (shared) yield* project(grid(shared));
    }
  }

  touches(region: Region, row: number): boolean {
    const { store, view, rect, planes } = region;
    if (isEmptyBox(this.paintedBox(store, row)) || !boxInPlanes(box, 0, planes, view.eye)) return false;
    for (const point of this.paintedPoints(store, row, 8))
      if (boxInPlanes(new Float64Array([...point, ...point]), 0, planes, view.eye)) return true;
    const spots = cached(regionSpots, rect, () => {
      const opaqueAlong = this.#scout();
      const hits = gridOver(rect.x, rect.y, rect.x + rect.width, rect.y + rect.height, 8).map(([x, y]) =>
        opaqueAlong(rayThrough(view, x, y)),
      );
      return hits.flatMap((hit) => (hit && !store.style[hit.row].noDecals ? [spotOf(hit, view)] : []));
    });
    return spots.some((spot) => this.#paints(store, row, spot, view.forward) && !isClipped(store, row, spot.surface.point));
  }
}
