// Which labels show in one view: those that decluttering keeps, and whose anchor no surface hides.
import type { View } from '../camera/view.js';
import { cached, withRoom } from '../math/arrays.js';
import { type Changes, CONTENT, LOOK } from '../scene/changes.js';
import type { Content } from '../scene/content.js';
import { GHOST, type Store } from '../scene/store.js';
import { NONE } from '../scene/tree.js';
import { CollisionGrid } from './collision-grid.js';
import { screenBox } from './facing.js';
import type { Label } from './label.js';
import { AnchorOcclusion } from './occlusion.js';

/** A decluttered label comes back only with this many pixels to spare, so that it cannot flicker. */
const COMEBACK_MARGIN = 4;
/** With more anchors than this to test again, the rest keep their answer until a later frame. */
export const CASTS_PER_FRAME = 200;

// The bits of a label's state.
const PLACED = 1;
const DECLUTTERED = 2;
const OCCLUDED = 4;
const TESTED = 8;
/** OCCLUDED was found for an earlier view or scene. */
const STALE = 16;

const box = new Float64Array(4);
const byView = new WeakMap<Store, Map<number, LabelVisibility>>();

export class LabelVisibility {
  /** That of the view with this `id`, which its picks consult. */
  static of(store: Store, id = 0): LabelVisibility {
    const all = cached(byView, store, () => new Map<number, LabelVisibility>());
    return cached(all, id, () => new LabelVisibility(store, id > 0));
  }

  readonly occlusion: AnchorOcclusion;
  /** By row. The GPU tests most anchors itself, so 0 does not yet mean that a label shows. */
  hidden = new Uint8Array(0);
  /** The time of the view's last frame in seconds, by which a pick finds the frame that an animated billboard shows. */
  time = 0;
  /** The renderer tests no anchors, so all are tested here. It takes effect for rows as they change. */
  testsAll = false;
  /** Whether some answers are out of date, so that another frame is wanted. */
  unsettled = false;
  #state = new Uint8Array(0);
  /** The labels that are decided here, and not by the GPU alone. */
  readonly #rows = new Set<number>();
  /** `#rows` grouped by priority, highest first. Undefined when they must be sorted again. */
  #byPriority?: number[][] = [];
  #orderVersion = -1;
  #view?: View;
  #viewKey = '';
  /** The store's version and the view: at the last update, and when the current round of anchor tests began. */
  #inputs = '';
  #roundInputs = '';
  #roundUnfinished = false;
  readonly #changes: Changes;

  /** A second view leaves out what belongs to the scene's own block. */
  constructor(
    readonly store: Store,
    readonly isSecond = false,
  ) {
    this.#changes = store.watch();
    this.occlusion = AnchorOcclusion.of(store);
  }

  destroy(): void {
    byView.get(this.store)?.forEach((each, id, all) => each === this && all.delete(id));
    this.store.unwatch(this.#changes);
  }

  /** The whole answer for one label, with the anchor test that drawing leaves to the GPU. */
  shows(row: number, view: View): boolean {
    this.update(view);
    const label = this.store.content[row] as Label;
    if (this.hidden[row] || this.#leavesOut(label) || label.isCut(this.store, row)) return false;
    return label.look.occlude !== 'anchor' || !this.occlusion.isOccluded(row, view);
  }

  /** Brings `hidden` up to date. A frame passes its budget of `casts`, and so also resumes the tests that had to wait. */
  update(view: View, casts?: number): void {
    this.#readChanges();
    if (!this.#rows.size && this.#byPriority) return;
    if (view !== this.#view) this.#viewKey = JSON.stringify((this.#view = view));
    const inputs = this.store.version + this.#viewKey;
    if (inputs === this.#inputs && !(casts && this.unsettled)) return;
    this.#inputs = inputs;
    if (!this.#byPriority || this.#orderVersion !== this.store.order.version) this.#byPriority = this.#sort();
    if (!this.#roundUnfinished || casts === Infinity) {
      this.#roundInputs = inputs;
      for (const row of this.#rows) this.#state[row] |= STALE;
    }
    this.#place(view, casts ?? CASTS_PER_FRAME);
    this.unsettled = this.#roundUnfinished || this.#roundInputs !== inputs;
  }

  /** Pins, captions and legends. */
  #leavesOut(label: Label): boolean {
    return this.isSecond && (label.kind === 'html' || (!!label.look.fixed && !(label as Content).overlay));
  }

  #labelOf(row: number): Label | undefined {
    const content = this.store.shown(row);
    return content?.kind === 'text' || content?.kind === 'billboard' ? (content as Label) : undefined;
  }

  #readChanges(): void {
    const changes = this.#changes;
    this.#state = withRoom(this.#state, this.store.size);
    this.hidden = withRoom(this.hidden, this.store.size);
    for (let index = 0; changes.union & (CONTENT | LOOK) && index < changes.count; index++) {
      const row = changes.rows[index];
      if (!(changes.bits[row] & (CONTENT | LOOK))) continue;
      const label = this.#labelOf(row);
      const look = label?.look;
      if (
        look &&
        (this.#leavesOut(label) ||
          look.declutter ||
          (look.occlude === 'anchor' && (this.testsAll || this.occlusion.parentShape(row) === NONE)))
      )
        this.#rows.add(row);
      else if (this.#rows.delete(row)) this.#state[row] = 0;
      else continue;
      this.#byPriority = undefined;
    }
    changes.clear();
  }

  #sort(): number[][] {
    const order = this.store.order.byRow();
    const priorityOf = (row: number): number => this.#labelOf(row)!.look.priority;
    this.#orderVersion = this.store.order.version;
    const sorted = [...this.#rows].sort((a, b) => priorityOf(b) - priorityOf(a) || order[a] - order[b]);
    return [...Map.groupBy(sorted, priorityOf).values()];
  }

  /** Greedy placement: each label in turn takes its box of the screen, unless an earlier one has part of it. */
  #place(view: View, casts: number): void {
    const { hidden, store } = this;
    const state = this.#state;
    const grid = new CollisionGrid(view.width, view.height);
    let row = 0;
    const related = (other: number): boolean => store.isWithin(row, other) || store.isWithin(other, row);
    const shows = (): boolean => {
      const label = this.#labelOf(row)!;
      if (this.#leavesOut(label)) return false;
      const { declutter, occlude } = label.look;
      const margin = state[row] & DECLUTTERED ? COMEBACK_MARGIN : 0;
      state[row] &= ~(PLACED | DECLUTTERED);
      if (!store.opacity[row] || label.isCut(store, row) || !label.pose(store, view, row) || !screenBox(box, label.look, view))
        return true;
      if (declutter && grid.collides(box, margin, related)) {
        state[row] |= DECLUTTERED;
        return false;
      }
      if (occlude === 'anchor' && (state[row] & STALE || !(state[row] & TESTED))) {
        if (state[row] & TESTED && casts-- <= 0) this.#roundUnfinished = true;
        else state[row] = TESTED | (this.occlusion.isOccluded(row, view) ? OCCLUDED : 0);
      }
      if (occlude === 'anchor' && state[row] & OCCLUDED) return false;
      if (declutter && !(store.flags[row] & GHOST)) grid.insert(box, row);
      state[row] |= PLACED;
      return true;
    };
    const hide = (): void => {
      hidden[row] = 1;
      // A caption is hidden with its icon.
      if (store.firstChild[row] !== NONE) for (const below of store.subtrees([row])) hidden[below] = 1;
    };
    this.#roundUnfinished = false;
    hidden.fill(0);
    for (const equals of this.#byPriority!) {
      // Among labels of one priority, those already showing go first, so that they keep their place.
      const others: number[] = [];
      for (row of equals) {
        if (!(state[row] & PLACED)) others.push(row);
        else if (hidden[row] || !shows()) hide();
      }
      for (row of others) if (hidden[row] || !shows()) hide();
    }
  }
}
