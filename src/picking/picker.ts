// Casts rays and regions into a store, through a hierarchy over its rows that is refitted only when a pick needs it.
import { frustumPlanes, type View, windowOf } from '../camera/view.js';
import { PARALLEL, roundingOf } from '../coplanar/faces.js';
import { cached, resized } from '../math/arrays.js';
import { BOX, clearBox, isEmptyBox } from '../math/boxes.js';
import type { Ray, Rect, Vec2 } from '../math/types.js';
import { dot, subtract } from '../math/vectors.js';
import { type Changes, CONTENT, TRANSFORM } from '../scene/changes.js';
import { isClipped, planesCutting } from '../scene/clip.js';
import { isProjector } from '../scene/content.js';
import { GHOST, type Store, UNPICKABLE } from '../scene/store.js';
import { pixelMargin, planesTest, rayTest } from './box-tests.js';
import type { Cast, Region, RowHit } from './cast.js';
import { Hierarchy } from './hierarchy.js';

/** Distances that differ by less than this share are one to the depth buffer. */
const TIE = 1e-7;
/** Marks content that may be drawn over nearer things, and so is asked at any distance. */
const MIN_PADDING = 1e-9;

type RowTest = (row: number) => boolean;
type MutableCast = { -readonly [Field in keyof Cast]: Cast[Field] };

/** How far past the nearest hit, as a share of its distance, another may lie and yet be in its plane. */
const PLANE_MARGIN = 1e-3;

const PASSED = UNPICKABLE | GHOST;

const tied = (a: RowHit, b: RowHit): boolean => Math.abs(a.distance - b.distance) <= a.distance * TIE;

const pickers = new WeakMap<Store, Picker>();

export class Picker {
  /** The picker that all users of a store share, so that its hierarchy is built once. */
  static of(store: Store): Picker {
    return cached(pickers, store, () => new Picker(store));
  }

  /** How many rays it has cast. */
  casts = 0;
  #changes?: Changes;
  #hierarchy?: Hierarchy;
  #paddings = new Float32Array(0);
  readonly #decals = new Set<number>();
  /** Rows that have a size on screen but no place in the world. */
  readonly #fixed = new Set<number>();

  constructor(readonly store: Store) {}

  #refit(): Hierarchy {
    const decals = this.#decals;
    const { store } = this;
    const changes = (this.#changes ??= store.watch());
    if (this.#hierarchy?.count !== store.capacity) {
      const paddings = (this.#paddings = resized(this.#paddings, store.capacity));
      this.#hierarchy = new Hierarchy(store.capacity, (row, box) => {
        for (let part = 0; part < BOX; part++) box[part] = store.boxes[row * BOX + part];
        if (row >= store.size) clearBox(box);
        box[BOX] = paddings[row];
      });
    }
    const paddings = this.#paddings;
    const hierarchy = this.#hierarchy;
    const { rows, bits, count, union } = changes;
    for (let index = 0; index < count && union & CONTENT; index++) {
      const row = rows[index];
      const content = store.shown(row);
      paddings[row] = content?.padding || (!content || content.kind === 'surface' ? 0 : MIN_PADDING);
      if (isProjector(content)) decals.add(row);
      else if (decals.size) decals.delete(row);
      if (content?.padding && !content.bounds && !isProjector(content)) this.#fixed.add(row);
      else if (this.#fixed.size) this.#fixed.delete(row);
    }
    if (count * 16 > store.capacity && union & (TRANSFORM | CONTENT)) hierarchy.movedAll();
    else for (let index = 0; index < count; index++) if (bits[rows[index]] & (TRANSFORM | CONTENT)) hierarchy.moved(rows[index]);
    changes.clear();
    return hierarchy;
  }

  /** Starts building, in short tasks, the hierarchies that picks will need. */
  prepare(): void {
    void this.#refit().prepare();
    for (const content of this.store.content) content?.prepare?.();
  }

  /** Whether two hits are at one depth. Faces of meshes are when they lie in one plane, as the renderer finds too. */
  #areLevel(a: RowHit, b: RowHit): boolean {
    const { store } = this;
    const areFaces = a.faceIndex !== undefined && b.faceIndex !== undefined;
    if (!areFaces || a.row === b.row || Math.abs(dot(a.normal, b.normal)) < PARALLEL) return tied(a, b);
    const rounding = roundingOf(store, a.row, a.normal) + roundingOf(store, b.row, a.normal) + a.distance * 1e-12;
    return Math.abs(dot(a.normal, subtract(a.point, b.point))) <= rounding;
  }

  /** Sorts what is drawn on top first. */
  readonly #compare = (a: RowHit, b: RowHit): number => {
    const above = (b.layer ?? 0) - (a.layer ?? 0);
    if (above || !this.#areLevel(a, b)) return above || a.distance - b.distance;
    const pass = (hit: RowHit): number => (hit.opaque ? 0 : this.#decals.has(hit.row) ? 1 : 2);
    const later = (): number => (a.row === b.row ? (b.index ?? 0) - (a.index ?? 0) : this.store.order.compare(b.row, a.row));
    return pass(b) - pass(a) || (b.order ?? 0) - (a.order ?? 0) || later();
  };

  /** A cast that keeps all its hits in `hits`, or only the first. */
  #createCast(ray: Ray, view: View, pixel: Vec2 | null, all: boolean, hits: RowHit[], opaqueOnly = false): MutableCast {
    const { store } = this;
    const { origin, direction } = ray;
    const slant = dot(direction, view.forward);
    const start = view.orthographic ? view.near : 0;
    const near = pixel ? (view.near - start) / slant : 0;
    const far = pixel ? (view.far - start) / slant : Infinity;
    const wants = (hit: RowHit): boolean => all || !hits[0] || this.#compare(hit, hits[0]) < 0;
    const report = (hit: RowHit): void => {
      if (!(hit.layer ? hit.distance <= far : hit.distance >= near && hit.distance <= cast.far)) return;
      if ((opaqueOnly && !hit.opaque) || isClipped(store, hit.row, hit.point)) return;
      if (all) return void hits.push(hit);
      if (wants(hit)) hits[0] = hit;
      if (!hit.layer) cast.far = Math.min(cast.far, hit.distance * (1 + PLANE_MARGIN));
    };
    const cast: MutableCast = { origin, direction, store, view, pixel, all, near, far, surface: undefined, report, wants };
    return cast;
  }

  #traverse(cast: Cast, accepts: RowTest, padded = true): void {
    const hierarchy = this.#refit();
    const paddings = this.#paddings;
    const { boxes, content, size } = this.store;
    const enters = rayTest(cast, padded ? pixelMargin(cast.view) : undefined);
    const test = (from: Float64Array, at: number, padding: number): number => {
      const entry = enters(from, at, padding);
      return padded && padding && entry < Infinity ? 0 : entry;
    };
    this.casts++;
    hierarchy.search(test, cast, (row) => {
      if (row >= size) return;
      const entry = test(boxes, row * BOX, paddings[row]);
      if (entry < Infinity && entry <= cast.far && !isProjector(content[row]) && accepts(row)) content[row]!.raycast?.(cast, row);
    });
    if (!cast.all) this.store.sections?.raycast(cast, accepts);
  }

  /** The nearest opaque hit along a ray, of the rows that `accepts` lets through, whatever their `pick-mode`. No ghost is opaque. */
  opaqueAlong(ray: Ray, view: View, far = Infinity, accepts?: RowTest, pixel: Vec2 | null = null): RowHit | undefined {
    const hits: RowHit[] = [];
    const cast = this.#createCast(ray, view, pixel, false, hits, true);
    cast.far = Math.min(cast.far, far);
    const { content, flags } = this.store;
    this.#traverse(cast, (row) => !(flags[row] & GHOST) && !!content[row]!.triangles && (accepts?.(row) ?? true), false);
    return hits[0];
  }

  /** Hits from near to far: all of them, or only the first. Rays pass through the rows that `ignores` names. */
  cast(ray: Ray, view: View, pixel: Vec2 | null, all: boolean, ignores?: RowTest): RowHit[] {
    const hits: RowHit[] = [];
    const cast = this.#createCast(ray, view, pixel, all, hits);
    const { far } = cast;
    const pickable = (row: number): boolean => !(this.store.flags[row] & PASSED) && !ignores?.(row);
    this.#traverse(cast, pickable);
    if (pixel) for (const row of this.#fixed) if (pickable(row)) this.store.content[row]!.raycast?.(cast, row);
    if (this.#decals.size) {
      // A decal is picked on a surface that is not, and behind one.
      const seen = this.opaqueAlong(ray, view, far, undefined, pixel);
      this.#castDecals(cast, seen, pickable);
      if (seen && !pickable(seen.row)) this.#castDecals(cast, this.opaqueAlong(ray, view, far, pickable, pixel), pickable);
    }
    // A ray through the edge that two triangles share hits one surface.
    const repeats = (hit: RowHit, last?: RowHit): boolean =>
      hit.row === last?.row &&
      hit.index === last.index &&
      tied(hit, last) &&
      dot(hit.normal, ray.direction) * dot(last.normal, ray.direction) > 0;
    return all ? hits.sort(this.#compare).filter((hit, index) => !repeats(hit, hits[index - 1])) : hits;
  }

  #castDecals(cast: MutableCast, surface: RowHit | undefined, pickable: RowTest): void {
    const { content, style } = this.store;
    if (!surface || surface.distance > cast.far || style[surface.row].noDecals) return;
    cast.surface = surface;
    for (const row of this.#decals) if (pickable(row)) content[row]!.raycast?.(cast, row);
  }

  /** The rows whose boxes may lie inside planes as from `frustumPlanes`. */
  rowsInside(view: View, planes: Float64Array): number[] {
    const { boxes, size } = this.store;
    const test = planesTest(planes, view.eye, pixelMargin(view));
    const rows: number[] = [];
    this.#refit().search(test, { far: 0 }, (row) => {
      if (row < size && !isEmptyBox(boxes, row * BOX) && !test(boxes, row * BOX, this.#paddings[row])) rows.push(row);
    });
    return rows;
  }

  /** Whether what section cuts leave of a row lies partly in a region. */
  touches(region: Region, row: number): boolean {
    const content = this.store.content[row]!;
    // The margin keeps what lies in a plane.
    const inward = ([x, y, z, d]: readonly number[]): number[] => [-x, -y, -z, d + Math.abs(d) * 1e-9 + 1e-9];
    const cuts = planesCutting(this.store, row, region.view.eye).flatMap(inward);
    if (cuts.length) region = { ...region, planes: Float64Array.of(...region.planes, ...cuts) };
    return content.touches?.(region, row) ?? !!content.bounds;
  }

  /** The pickable rows that touch a rectangle of the view, in no order. */
  region(view: View, rect: Rect): number[] {
    const { store } = this;
    const region = { store, view, rect, planes: frustumPlanes(view, windowOf(view, rect)) };
    const rows = [...this.rowsInside(view, region.planes), ...this.#decals, ...this.#fixed];
    return rows.filter((row) => store.content[row]!.raycast && !(store.flags[row] & PASSED) && this.touches(region, row));
  }
}
