// What billboards, text and pinned HTML have in common: a flat box that is anchored to a point.
import { vec3 } from 'gl-matrix';
import type { Corners } from '../camera/fit.js';
import type { View } from '../camera/view.js';
import { AFFINE, normalized, originOf, RADIANS } from '../math/affine.js';
import { boundsOfPoints, reachOfPoints } from '../math/boxes.js';
import type { Bounds, Vec3 } from '../math/types.js';
import { type Cast, pointAlong, type Region, type RowHit } from '../picking/cast.js';
import { isClipped } from '../scene/clip.js';
import type { Content } from '../scene/content.js';
import type { Store } from '../scene/store.js';
import { clipPosed, type Placing, pose, poseLabel, screenBox, twistOf } from './facing.js';
import { LabelVisibility } from './visibility.js';

export const OCCLUSIONS = ['pixel', 'anchor', 'none'] as const;

export interface LabelLook extends Placing {
  readonly occlude: (typeof OCCLUSIONS)[number];
  readonly declutter: boolean;
  readonly priority: number;
}

export const DEFAULT_LABEL = { offset: [0, 0], angle: 0, facing: 'screen', declutter: false, priority: 0 } as const;

/** What is sized in pixels is hidden whole, since it would otherwise cut into the surface that it marks. */
export const defaultOcclusion = (pixels: boolean): LabelLook['occlude'] => (pixels ? 'anchor' : 'pixel');

export const defaultLook = (pixels: boolean) =>
  ({ ...DEFAULT_LABEL, anchor: [0.5, 0.5], unit: 1, pixels, occlude: defaultOcclusion(pixels) }) as const;

const POINT: Bounds = { min: [0, 0, 0], max: [0, 0, 0] };
const [normal, start, moment] = [0, 1, 2].map(() => [0, 0, 0]);
const box = new Float64Array(4);
/** A fit makes no room for a label that reaches further from its anchor than this share of the view. */
const MAX_FITTED_SHARE = 0.4;

export class Label<Look extends LabelLook = LabelLook> implements Content {
  readonly ownColorOnly = true;
  readonly bounds: Bounds | null = POINT;
  readonly radius: number = 0;
  readonly padding: number;
  /** Its corners before it turns to the camera, in world units. */
  readonly #corners?: number[];

  /** `overflow` is how far its glyphs and halo may pass its box. */
  constructor(
    readonly kind: string,
    readonly look: Look,
    overflow = 0,
  ) {
    const { width, height, unit, offset, angle, facing } = look;
    const [x, y] = look.anchor;
    const farthest = (Math.hypot(width * Math.max(x, 1 - x), height * Math.max(y, 1 - y)) + overflow) * unit;
    this.padding = Math.hypot(offset[0], offset[1]) + (look.pixels ? farthest + 1 : 0);
    if (look.fixed) this.bounds = null;
    if (look.pixels) return;
    this.radius = farthest;
    if (facing !== 'none' && facing !== 'axis') return;
    const [sin, cos] = [Math.sin(angle * RADIANS) * unit, Math.cos(angle * RADIANS) * unit];
    this.#corners = [0, 1, 2, 3].flatMap((corner) => {
      const [right, down] = [((corner & 1) - x) * width, ((corner >> 1) - y) * height];
      return [right * cos - down * sin, -right * sin - down * cos, 0];
    });
    if (facing === 'axis') return;
    this.bounds = boundsOfPoints(this.#corners);
    this.radius = overflow * unit;
  }

  /** Callers add `radius` to this, so it is subtracted where the corners give the exact extent. */
  reach(x: number, y: number, z: number): number {
    const { look, radius } = this;
    const corners = this.#corners;
    if (!corners) return 0;
    const swept = Math.hypot(x, z);
    const sides = look.facing === 'axis' ? [swept, -swept] : [x];
    return Math.max(...sides.map((side) => reachOfPoints(corners, side, y, 0))) - radius * Math.hypot(swept, y);
  }

  twist(store: Store, row: number): number {
    return this.look.facing === 'axis' ? twistOf(store.local, row * AFFINE) : 0;
  }

  /** As `poseLabel`. */
  pose(store: Store, view: View, row: number): boolean {
    return poseLabel(this.look, view, store.world, row * AFFINE, this.twist(store, row));
  }

  /** Whether `clip` takes it away whole, by its anchor, as it does a label sized in pixels. */
  isCut(store: Store, row: number, m: Float64Array = store.world, at = row * AFFINE): boolean {
    return !!store.style[row].clip && this.look.pixels && !this.look.fixed && isClipped(store, row, originOf(m, at));
  }

  screenSides(store: Store, row: number, view: View): ArrayLike<number> | undefined {
    if (!this.pose(store, view, row)) return;
    screenBox(box, this.look, view);
    return box;
  }

  /** If a side of the view cuts it, and a fit could mend that: its corners in any later view. */
  cutBy(store: Store, row: number, view: View): Corners | undefined {
    const { look } = this;
    const { width, height, unit, anchor, offset } = look;
    // HTML is measured only after a frame, too late for that frame's fit.
    if (!look.pixels || look.fixed || this.kind === 'html' || !this.pose(store, view, row)) return;
    screenBox(box, look, view);
    if (box[0] >= 0 && box[1] >= 0 && box[2] <= view.width && box[3] <= view.height) return;
    const farthest = (side: number, axis: number): number =>
      side * unit * Math.max(anchor[axis], 1 - anchor[axis]) + Math.abs(offset[axis]);
    if (Math.max(farthest(width, 0) / view.width, farthest(height, 1) / view.height) > MAX_FITTED_SHARE) return;
    const cornerAt = (eye: Vec3, x: number, y: number): number[] =>
      eye.map((part, axis) => part + pose.corner[axis] + pose.right[axis] * x * width + pose.down[axis] * y * height);
    return (later) => (this.pose(store, later, row) ? [0, 1, 2, 3].flatMap((at) => cornerAt(later.eye, at & 1, at >> 1)) : []);
  }

  /** Whether it shows anything at a point of its box, at a time in seconds. Without this, all of the box is picked. */
  covers?(u: number, v: number, time: number): boolean;

  /** Where a ray meets one copy of it, whose transform is at `at`. */
  hit(cast: Cast, m: Float64Array, at: number, twist = 0): Omit<RowHit, 'row'> | undefined {
    const { direction, view } = cast;
    if (!poseLabel(this.look, view, m, at, twist)) return;
    vec3.sub(start, vec3.sub(start, cast.origin, view.eye), pose.corner);
    const facing = -vec3.dot(direction, vec3.cross(normal, pose.right, pose.down));
    vec3.cross(moment, start, direction);
    const u = vec3.dot(pose.down, moment) / facing / this.look.width;
    const v = -vec3.dot(pose.right, moment) / facing / this.look.height;
    const distance = vec3.dot(start, normal) / facing;
    if (!(u >= 0 && u <= 1 && v >= 0 && v <= 1 && distance >= cast.near * (1 - 1e-9))) return;
    if (this.covers?.(u, v, LabelVisibility.of(cast.store, view.id).time) === false) return;
    const front = normalized(vec3.scale(normal, normal, Math.sign(facing)) as unknown as Vec3);
    return { distance, point: pointAlong(cast, distance), normal: front, uv: [u, v] };
  }

  /** With `copy`, of one instance that has that transform. */
  raycast(cast: Cast, row: number, copy?: Float64Array): void {
    const { store, view } = cast;
    const { occlude, pixels } = this.look;
    const visibility = LabelVisibility.of(store, view.id);
    const [m, at] = copy ? [copy, 0] : [store.world, row * AFFINE];
    const hit = this.hit(cast, m, at, this.twist(store, row));
    if (!hit || this.isCut(store, row, m, at)) return;
    // What surfaces cannot cover is picked before them; HTML lies over the whole canvas.
    const layer = this.kind === 'html' ? 2 : OCCLUSIONS.indexOf(occlude) / 2;
    // The part of it that reaches past a cut still shows.
    const point = pixels && isClipped(store, row, hit.point) ? originOf(m, at) : hit.point;
    const found = { row, distance: hit.distance, point, normal: hit.normal, uv: hit.uv, layer, order: +(this.kind === 'text') };
    if (copy && occlude === 'anchor' && visibility.occlusion.isOccluded(row, view, copy)) return;
    if (copy || (cast.wants(found) && visibility.shows(row, view))) cast.report(found);
  }

  touches({ store, view, planes }: Region, row: number, copy?: Float64Array): boolean {
    const { look } = this;
    const posed = copy ? poseLabel(look, view, copy, 0, this.twist(store, row)) : this.pose(store, view, row);
    const inside = posed && clipPosed([0, 0, look.width, look.height], look.pixels ? planes.subarray(0, 24) : planes).length > 0;
    return inside && (copy ? !this.isCut(store, row, copy, 0) : LabelVisibility.of(store, view.id).shows(row, view));
  }
}
