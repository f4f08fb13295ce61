// Casts rays and regions into a store, through a hierarchy over its rows that catches up only when it is asked.
import { frustumPlanes, type View, windowOf } from '../camera/view.js';
import type { LabelVisibility } from '../labels/visibility.js';
import { cached } from '../math/arrays.js';
import { BOX, isEmptyBox } from '../math/boxes.js';
import type { Ray, Rect, Vec2, Vec3 } from '../math/types.js';
import { dot } from '../math/vectors.js';
import { type Changes, CONTENT, TRANSFORM } from '../scene/changes.js';
import { isClipped, planesCutting } from '../scene/clip.js';
import { isProjector } from '../scene/content.js';
import { type Store, UNPICKABLE } from '../scene/store.js';
import { pixelMargin, planesTest, rayTest } from './box-tests.js';
import { type Cast, entryThroughCut, type RowHit } from './cast.js';
import type { castDecals } from './decals.js';
import { Hierarchy } from './hierarchy.js';

/** Distances that differ by less than this share are one to the depth buffer. */
export const TIE = 1e-7;
/** Marks content that may be drawn over nearer things, and so is asked at any distance. */
const LEAST_PADDING = 1e-9;

export type Sweep = { -readonly [Field in keyof Cast]: Cast[Field] };

const tied = (a: RowHit, b: RowHit): boolean => Math.abs(a.distance - b.distance) <= a.distance * TIE;

export const holds = (boxes: Float64Array, at: number, point: Vec3, grown: number): boolean =>
  point.every((value, axis) => value >= boxes[at + axis] - grown && value <= boxes[at + axis + 3] + grown);

/** A hit on the inside of an open mesh, moved back to where the ray came in through a cut, if it did. */
function onCut(cast: Cast, hit: RowHit): RowHit | undefined {
  const entry = entryThroughCut(cast, hit.row);
  return entry && holds(cast.store.boxes, hit.row * BOX, entry.point, entry.distance * TIE)
    ? { ...entry, index: hit.index }
    : undefined;
}

const pickers = new WeakMap<Store, Picker>();

export class Picker {
  /** The picker that all users of a store share, so that its hierarchy is built once. */
  static of(store: Store): Picker {
    return cached(pickers, store, () => new Picker(store));
  }

  /** Which labels show in the view that picks are made in. */
  labels?: LabelVisibility;
  /** Decals bring it. */
  static castDecals?: typeof castDecals;
  /** How many rays it has cast. */
  casts = 0;
  #changes?: Changes;
  #hierarchy?: Hierarchy;
  paddings = new Float32Array(0);
  readonly decals = new Set<number>();
  /** Rows that have a size on screen but no place in the world. */
  readonly #fixed = new Set<number>();
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  #rows(): Hierarchy {
    const { decals } = this;
    const store = this.#store;
    const changes = (this.#changes ??= store.watch());
    if (this.#hierarchy?.count !== store.capacity) {
      const paddings = new Float32Array(store.capacity);
      paddings.set(this.paddings);
      this.paddings = paddings;
      this.#hierarchy = new Hierarchy(store.capacity, (row, box) => {
        for (let part = 0; part < BOX; part++) box[part] = store.boxes[row * BOX + part];
        if (row >= store.size) box.fill(Infinity, 0, 3).fill(-Infinity, 3, BOX);
        box[BOX] = paddings[row];
      });
    }
    const { paddings } = this;
    const hierarchy = this.#hierarchy;
    const { rows, bits, count, union } = changes;
    for (let index = 0; index < count && union & CONTENT; index++) {
      const row = rows[index];
      const content = store.shown(row);
      paddings[row] = content?.padding || (!content || content.kind === 'surface' ? 0 : LEAST_PADDING);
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
    void this.#rows().prepare();
    for (const content of this.#store.content) content?.prepare?.();
  }

  /** Sorts what is drawn on top first. */
  readonly #compare = (a: RowHit, b: RowHit): number => {
    const above = (b.layer ?? 0) - (a.layer ?? 0);
    if (above || !tied(a, b)) return above || a.distance - b.distance;
    const pass = (hit: RowHit): number => (hit.opaque ? 0 : this.decals.has(hit.row) ? 1 : 2);
    return (
      pass(b) - pass(a) ||
      (b.order ?? 0) - (a.order ?? 0) ||
      (a.row === b.row
        ? (b.index ?? 0) - (a.index ?? 0)
        : this.#store.documentOrder()[b.row] - this.#store.documentOrder()[a.row])
    );
  };

  /** A cast that keeps in `hits` all that `wanted` lets through, or only the first. */
  #begin(ray: Ray, view: View, pixel: Vec2 | null, all: boolean, hits: RowHit[], wanted?: (hit: RowHit) => unknown): Sweep {
    const slant = dot(ray.direction, view.forward);
    const start = view.orthographic ? view.near : 0;
    const near = pixel ? (view.near - start) / slant : 0;
    const far = pixel ? (view.far - start) / slant : Infinity;
    const cast: Sweep = {
      origin: ray.origin,
      direction: ray.direction,
      store: this.#store,
      view,
      pixel,
      all,
      near,
      far,
      surface: undefined,
      report: (hit) => {
        if (!(hit.layer ? hit.distance <= far : hit.distance >= near && hit.distance <= cast.far)) return;
        if ((wanted && !wanted(hit)) || isClipped(this.#store, hit.row, hit.point) || (hit.cap && !onCut(cast, hit))) return;
        if (all) return void hits.push(hit);
        if (cast.wants(hit)) hits[0] = hit;
        if (!hit.layer) cast.far = Math.min(cast.far, hit.distance * (1 + TIE));
      },
      wants: (hit) => all || !hits[0] || this.#compare(hit, hits[0]) < 0,
      opaqueAlong: (other, reach, accepts) => this.opaqueAlong(other, view, reach, accepts),
    };
    return cast;
  }

  #sweep(cast: Cast, accepts: (row: number) => boolean, padded = true): void {
    const hierarchy = this.#rows();
    const { paddings } = this;
    const { boxes, content, size } = this.#store;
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
  }

  /** The nearest opaque hit along a ray, of the rows that `accepts` lets through, whatever their `pick-mode`. */
  opaqueAlong(
    ray: Ray,
    view: View,
    far = Infinity,
    accepts?: (row: number) => boolean,
    pixel: Vec2 | null = null,
  ): RowHit | undefined {
    const hits: RowHit[] = [];
    const cast = this.#begin(ray, view, pixel, false, hits, (hit) => hit.opaque);
    cast.far = Math.min(cast.far, far);
    this.#sweep(cast, (row) => !!this.#store.content[row]!.triangles && (accepts?.(row) ?? true), false);
    return hits[0];
  }

  /** Hits from near to far: all of them, or only the first. Rays pass through the rows that `ignores` names. */
  cast(ray: Ray, view: View, pixel: Vec2 | null, all: boolean, ignores?: (row: number) => boolean): RowHit[] {
    const hits: RowHit[] = [];
    const cast = this.#begin(ray, view, pixel, all, hits);
    const { far } = cast;
    const pickable = (row: number): boolean => !(this.#store.flags[row] & UNPICKABLE) && !ignores?.(row);
    this.#sweep(cast, pickable);
    if (pixel) for (const row of this.#fixed) if (pickable(row)) this.#store.content[row]!.raycast?.(cast, row);
    if (this.decals.size) Picker.castDecals!(this, cast, far, pickable);
    if (hits[0]?.cap) return [onCut(cast, hits[0])!];
    // A ray through the edge that two triangles share hits one surface.
    const repeats = (hit: RowHit, last?: RowHit): boolean =>
      hit.row === last?.row &&
      hit.index === last.index &&
      tied(hit, last) &&
      dot(hit.normal, ray.direction) * dot(last.normal, ray.direction) > 0;
    return all ? hits.sort(this.#compare).filter((hit, index) => !repeats(hit, hits[index - 1])) : hits;
  }

  /** The pickable rows that touch a rectangle of the view, in no order. */
  region(view: View, rect: Rect): number[] {
    const hierarchy = this.#rows();
    const { paddings } = this;
    const store = this.#store;
    const planes = frustumPlanes(view, windowOf(view, rect));
    const test = planesTest(planes, view.eye, pixelMargin(view));
    const rows: number[] = [];
    const ask = (row: number): void => {
      const content = store.content[row]!;
      if (!content.raycast || store.flags[row] & UNPICKABLE) return;
      // The margin keeps what lies in a plane.
      const cuts = planesCutting(store, row, view.eye).flatMap(([x, y, z, d]) => [-x, -y, -z, d + Math.abs(d) * 1e-9 + 1e-9]);
      const region = { store, view, rect, planes: cuts.length ? Float64Array.of(...planes, ...cuts) : planes };
      if (content.touches?.(region, row) ?? content.bounds) rows.push(row);
    };
    hierarchy.search(test, { far: 0 }, (row) => {
      if (row < store.size && !isEmptyBox(store.boxes, row * BOX) && !test(store.boxes, row * BOX, paddings[row])) ask(row);
    });
    for (const row of [...this.decals, ...this.#fixed]) if (isEmptyBox(store.boxes, row * BOX)) ask(row);
    return rows;
  }
}
