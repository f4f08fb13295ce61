// Which of a scene's labels show: those that are not crowded out, and whose anchor no surface hides.
import { project, rayThrough, type View, worldPerPixel } from '../camera/view.js';
import { AFFINE } from '../math/affine.js';
import { withRoom } from '../math/arrays.js';
import { BOX } from '../math/boxes.js';
import type { Ray, Vec3 } from '../math/types.js';
import { dot } from '../math/vectors.js';
import { rayTest } from '../picking/box-tests.js';
import type { RowHit } from '../picking/cast.js';
import { FEW } from '../picking/hierarchy.js';
import { type Changes, CONTENT, LOOK } from '../scene/changes.js';
import type { Store } from '../scene/store.js';
import { NONE } from '../scene/tree.js';
import { Crowd } from './crowd.js';
import { screenBox } from './facing.js';
import type { Label } from './label.js';

export interface Surroundings {
  /** The row of the nearest shape or model above a row, or 0. */
  solidAbove(row: number): number;
  /** The row of the element that a row belongs to. */
  ownerOf(row: number): number;
  /** The nearest hit on an opaque surface before `far`, among the rows that `counts`. */
  blocker(ray: Ray, view: View, far: number, counts: (row: number) => boolean): RowHit | undefined;
}

export const sights = new WeakMap<Store, Sight>();

/** A label that was crowded out comes back only with this many pixels to spare, so that it cannot flicker. */
const COMEBACK_MARGIN = 4;
/** With more anchors than this to test again, the rest keep their answer until a later frame. */
export const CASTS_PER_FRAME = 200;

const PLACED = 1;
const CROWDED_OUT = 2;
const OCCLUDED = 4;
const TESTED = 8;
const STALE = 16;

export const originOf = (m: Float64Array, at: number): Vec3 => [m[at + 9], m[at + 10], m[at + 11]];

const box = new Float64Array(4);

export class Sight {
  /** By row. The GPU tests most anchors itself, so 0 does not yet mean that a label shows. */
  hidden = new Uint8Array(0);
  /** Of the last frame, in seconds. */
  time = 0;
  /** Some answers are out of date, so another frame is wanted. */
  unsettled = false;
  #state = new Uint8Array(0);
  readonly #changes: Changes;
  /** The rows that are decided here, and the same in runs of one priority, highest first. */
  readonly #rows = new Set<number>();
  #ranks?: number[][] = [];
  #orderVersion = -1;
  readonly #surfaces: number[] = [];
  #surfacesVersion = -1;
  #view?: View;
  #viewKey = '';
  #seen = '';
  #sweepSeen = '';
  #sweeping = false;
  readonly #store: Store;
  readonly #surroundings: Surroundings;

  constructor(store: Store, surroundings: Surroundings) {
    this.#store = store;
    this.#surroundings = surroundings;
    this.#changes = store.watch();
  }

  #labelOf(row: number): Label | undefined {
    const content = this.#store.shown(row);
    return content?.kind === 'text' || content?.kind === 'billboard' ? (content as Label) : undefined;
  }

  /** The shape that a label's anchor ignores, if it fills a unit cube as the GPU assumes; 0 if there is none; else NONE. */
  cubeAbove(row: number): number {
    const solid = this.#surroundings.solidAbove(row);
    return !solid || (this.#store.content[solid] as { common?: boolean } | undefined)?.common ? solid : NONE;
  }

  /** Among many labels, trying a few surfaces' boxes is far quicker than a cast. */
  #missesAll(ray: Ray): boolean {
    const store = this.#store;
    const surfaces = this.#surfaces;
    if (this.#surfacesVersion !== store.version) {
      this.#surfacesVersion = store.version;
      surfaces.length = 0;
      for (let row = 0; row < store.size && surfaces.length <= FEW; row++) if (store.shown(row)?.triangles) surfaces.push(row);
    }
    const enters = surfaces.length <= FEW && rayTest(ray);
    return enters && surfaces.every((row) => enters(store.boxes, row * BOX, 0) === Infinity);
  }

  /** Whether an opaque surface hides a row's origin, other than its parent's and one that it touches. */
  occluded(row: number, view: View, m: Float64Array = this.#store.world, at = row * AFFINE): boolean {
    const anchor = originOf(m, at);
    const { x, y, depth } = project(view, anchor);
    const ray = rayThrough(view, x, y);
    if (this.#missesAll(ray)) return false;
    const pixel = worldPerPixel(view, depth);
    const distance = dot(ray.direction, [anchor[0] - ray.origin[0], anchor[1] - ray.origin[1], anchor[2] - ray.origin[2]]);
    const far = distance - pixel * 0.1 - Math.abs(depth) * 1e-5;
    // As on the GPU, which knows of one cube above a label and of none above a copy.
    const cube = m === this.#store.world ? this.cubeAbove(row) : 0;
    const counts = (other: number): boolean =>
      cube === NONE ? !this.#store.isWithin(row, this.#surroundings.ownerOf(other)) : other !== cube;
    const hit = this.#surroundings.blocker(ray, view, far, counts);
    if (!hit) return false;
    // A sloping surface touches the anchor if it passes it within a pixel.
    const cos = Math.abs(dot(hit.normal, ray.direction));
    return (far - hit.distance) * cos > pixel * Math.sqrt(Math.max(1 - cos * cos, 0));
  }

  shows(row: number, view: View): boolean {
    this.update(view);
    const label = this.#store.content[row] as Label;
    return !this.hidden[row] && !label.isCut(this.#store, row) && !(label.look.occlude === 'anchor' && this.occluded(row, view));
  }

  #readChanges(): void {
    const changes = this.#changes;
    this.#state = withRoom(this.#state, this.#store.size);
    this.hidden = withRoom(this.hidden, this.#store.size);
    for (let index = 0; changes.union & (CONTENT | LOOK) && index < changes.count; index++) {
      const row = changes.rows[index];
      if (!(changes.bits[row] & (CONTENT | LOOK))) continue;
      const look = this.#labelOf(row)?.look;
      if (look && (look.declutter || (look.occlude === 'anchor' && this.cubeAbove(row) === NONE))) this.#rows.add(row);
      else if (this.#rows.delete(row)) this.#state[row] = 0;
      else continue;
      this.#ranks = undefined;
    }
    changes.clear();
  }

  #rank(): number[][] {
    const order = this.#store.documentOrder();
    const priorityOf = (row: number): number => this.#labelOf(row)!.look.priority;
    this.#orderVersion = this.#store.orderVersion;
    const sorted = [...this.#rows].sort((a, b) => priorityOf(b) - priorityOf(a) || order[a] - order[b]);
    return [...Map.groupBy(sorted, priorityOf).values()];
  }

  /** Brings `hidden` up to date. A frame gives a number of `casts`, and also goes on with answers that had to wait. */
  update(view: View, casts?: number): void {
    this.#readChanges();
    if (!this.#rows.size && this.#ranks) return;
    if (view !== this.#view) this.#viewKey = JSON.stringify((this.#view = view));
    const seen = this.#store.version + this.#viewKey;
    if (seen === this.#seen && !(casts && this.unsettled)) return;
    this.#seen = seen;
    if (!this.#ranks || this.#orderVersion !== this.#store.orderVersion) this.#ranks = this.#rank();
    if (!this.#sweeping || casts === Infinity) {
      this.#sweepSeen = seen;
      for (const row of this.#rows) this.#state[row] |= STALE;
    }
    this.#decide(view, casts ?? CASTS_PER_FRAME);
    this.unsettled = this.#sweeping || this.#sweepSeen !== seen;
  }

  #decide(view: View, casts: number): void {
    const { hidden } = this;
    const store = this.#store;
    const state = this.#state;
    const crowd = new Crowd(view.width, view.height);
    let row = 0;
    const related = (other: number): boolean => store.isWithin(row, other) || store.isWithin(other, row);
    const shows = (): boolean => {
      const label = this.#labelOf(row)!;
      const { declutter, occlude } = label.look;
      const margin = state[row] & CROWDED_OUT ? COMEBACK_MARGIN : 0;
      state[row] &= ~(PLACED | CROWDED_OUT);
      if (!store.opacity[row] || label.isCut(store, row) || !label.pose(store, view, row) || !screenBox(box, label.look, view))
        return true;
      if (declutter && crowd.meets(box, margin, related)) {
        state[row] |= CROWDED_OUT;
        return false;
      }
      if (occlude === 'anchor' && (state[row] & STALE || !(state[row] & TESTED))) {
        if (state[row] & TESTED && casts-- <= 0) this.#sweeping = true;
        else state[row] = TESTED | (this.occluded(row, view) ? OCCLUDED : 0);
      }
      if (occlude === 'anchor' && state[row] & OCCLUDED) return false;
      if (declutter) crowd.take(box, row);
      state[row] |= PLACED;
      return true;
    };
    const hide = (): void => {
      hidden[row] = 1;
      // A caption goes with its icon.
      if (store.firstChild[row] !== NONE) for (const below of store.subtrees([row])) hidden[below] = 1;
    };
    this.#sweeping = false;
    hidden.fill(0);
    for (const rank of this.#ranks!) {
      // Among equals, those that show keep their place.
      const others: number[] = [];
      for (row of rank) {
        if (!(state[row] & PLACED)) others.push(row);
        else if (hidden[row] || !shows()) hide();
      }
      for (row of others) if (hidden[row] || !shows()) hide();
    }
  }
}
