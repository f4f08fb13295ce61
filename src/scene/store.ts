// The truth about one scene: a row for each node. Writers set a row's own values; `update` derives the rest.
// The arrays are replaced as the store grows, so hold none across `add`.
import type { Copies } from '../instances/copies.js';
import { AFFINE, determinant, IDENTITY, multiply } from '../math/affine.js';
import { resized, withRoom } from '../math/arrays.js';
import { boundsOfBox, BOX, clearBox, growBox, isEmptyBox } from '../math/boxes.js';
import type { Bounds, Reach, Vec3 } from '../math/types.js';
import { UNIT } from '../math/vectors.js';
import { WHITE } from '../values/color.js';
import { Changes, CONTENT, EVERYTHING, INHERITED, LOOK, STYLE, TRANSFORM } from './changes.js';
import type { Content } from './content.js';
import { measureBox, reachOf } from './measure.js';
import { DEFAULT_STYLE, type Style } from './style.js';
import { NONE, ROOT, Tree } from './tree.js';

export const HIDDEN = 1;
export const UNPICKABLE = 2;
export const NO_CULL = 4;
/** It or an ancestor has a colour. */
export const COLORED = 8;
const INHERITED_FLAGS = HIDDEN | UNPICKABLE | NO_CULL | COLORED;
export const PICKS_PARENT = 16;
const LOOK_FLAGS = INHERITED_FLAGS | PICKS_PARENT;
/** Its content stands on its position. */
export const STANDS = 32;
/** Derived: its content is drawn inside out. */
export const MIRRORED = 64;

/** When more rows than this have come or moved, all are numbered afresh. */
const MOST_MOVED = 512;
const scratch = new Float64Array(AFFINE);

/** Stands clamped rows on the ground. A scene's first terrain brings one. */
export interface Lifter {
  /** Sees each world transform as it is derived, and may raise it. */
  lift(row: number): void;
  /** The copies of a row, each stood on the ground if the row is clamped within them. */
  liftCopies(row: number, copies: Copies): Copies;
  /** Ends each update. It may touch rows and update again. */
  review(): void;
}

export class Store extends Tree {
  /** Write a row's 12 numbers, then `touch(row, TRANSFORM)`. */
  local = new Float64Array(0);
  ownFlags = new Uint8Array(0);
  #contentSize = new Float64Array(0);
  #ownColor = new Uint32Array(0);
  #ownOpacity = new Float32Array(0);
  readonly #ownStyle: (Partial<Style> | undefined)[] = [];
  readonly content: (Content | undefined)[] = [];

  world = new Float64Array(0);
  /** The world box of a row's own content; empty while it is hidden. */
  boxes = new Float64Array(0);
  flags = new Uint8Array(0);
  opacity = new Float32Array(0);
  #color = new Uint32Array(0);
  readonly style: Style[] = [];

  /** Rows whose y is measured from the terrain under them. */
  readonly clamped = new Set<number>();
  lifter?: Lifter;
  /** Swaps the content of rows that have `copies` in their style, and returns the bits that it changed. Instances bring one. */
  repeater?: (store: Store, row: number) => number;
  /** Rises whenever `update` changes anything. */
  version = 0;
  /** Rises whenever rows are added or moved, and `documentOrder` may differ. */
  orderVersion = 0;
  /** Numbers the rows as they stand in the document. Rows it leaves at 0 follow their parent. */
  numberRows?: (order: Uint32Array) => void;
  /** Numbers only these rows, among the rest. False if it cannot. */
  numberMoved?: (order: Uint32Array, moved: Set<number>) => boolean;

  readonly #pending = new Changes();
  #watchers: Changes[] = [];
  #order = new Uint32Array(0);
  /** The rows that have come or moved since they were numbered, while those are few. */
  #moved?: Set<number>;
  readonly #loose = clearBox(new Float64Array(BOX));
  #looseness = 0;

  constructor() {
    super();
    this.add(NONE);
  }

  protected override grow(capacity: number): void {
    super.grow(capacity);
    this.local = resized(this.local, capacity * AFFINE);
    this.world = resized(this.world, capacity * AFFINE);
    this.boxes = resized(this.boxes, capacity * BOX);
    this.#contentSize = resized(this.#contentSize, capacity * 3);
    this.ownFlags = resized(this.ownFlags, capacity);
    this.flags = resized(this.flags, capacity);
    this.#ownColor = resized(this.#ownColor, capacity);
    this.#color = resized(this.#color, capacity);
    this.#ownOpacity = resized(this.#ownOpacity, capacity);
    this.opacity = resized(this.opacity, capacity);
  }

  add(parent: number): number {
    const row = this.allocate();
    for (let index = 0; index < AFFINE; index++) this.local[row * AFFINE + index] = IDENTITY[index];
    clearBox(this.boxes, row * BOX);
    this.content[row] = this.#ownStyle[row] = undefined;
    this.style[row] = DEFAULT_STYLE;
    this.ownFlags[row] = 0;
    this.#ownOpacity[row] = 1;
    this.setSize(row, UNIT, false);
    this.move(row, parent);
    return row;
  }

  move(row: number, parent: number): void {
    this.orderVersion++;
    if (this.#moved && this.#moved.add(row).size > MOST_MOVED) this.#moved = undefined;
    if (parent === this.parent[row] && parent !== NONE) return;
    this.link(row, parent);
    this.touch(row, INHERITED);
  }

  /** Frees one row. Its children are hidden until they are moved or removed in turn. */
  remove(row: number): void {
    while (this.firstChild[row] !== NONE) {
      this.touch(this.firstChild[row], INHERITED);
      this.link(this.firstChild[row], NONE);
    }
    this.link(row, NONE);
    this.content[row] = this.#ownStyle[row] = undefined;
    this.style[row] = DEFAULT_STYLE;
    this.clamped.delete(row);
    this.touch(row, EVERYTHING);
    this.free(row);
  }

  touch(row: number, bits: number): void {
    this.#pending.add(row, bits);
  }

  /** `flags` is any of HIDDEN, UNPICKABLE, NO_CULL and PICKS_PARENT. */
  setLook(row: number, color: number | null, opacity: number, flags: number): void {
    this.#ownColor[row] = color ?? 0;
    this.#ownOpacity[row] = opacity;
    this.ownFlags[row] = (this.ownFlags[row] & ~LOOK_FLAGS) | flags | (color === null ? 0 : COLORED);
    this.touch(row, LOOK);
  }

  setStyle(row: number, style: Partial<Style> | undefined): void {
    this.#ownStyle[row] = style;
    this.touch(row, STYLE);
  }

  setContent(row: number, content: Content | undefined): void {
    this.content[row] = content;
    this.touch(row, CONTENT);
  }

  /** Scales the row's content, and not its children. */
  setSize(row: number, size: Vec3, stands: boolean): void {
    for (let axis = 0; axis < 3; axis++) this.#contentSize[row * 3 + axis] = size[axis];
    this.ownFlags[row] = stands ? this.ownFlags[row] | STANDS : this.ownFlags[row] & ~STANDS;
    this.touch(row, CONTENT);
  }

  /** A list that `update` adds to, starting with every row. Its reader clears it. */
  watch(): Changes {
    const changes = new Changes();
    for (let row = 0; row < this.size; row++) changes.add(row, EVERYTHING);
    this.#watchers.push(changes);
    return changes;
  }

  unwatch(changes: Changes): void {
    this.#watchers = this.#watchers.filter((watcher) => watcher !== changes);
  }

  update(): void {
    const { parent } = this;
    const pending = this.#pending;
    if (!pending.count) return;
    for (let index = 0; index < pending.count; index++) {
      const row = pending.rows[index];
      if (!pending.bits[row]) continue;
      let top = row;
      for (let above = parent[row]; above !== NONE; above = parent[above]) if (pending.bits[above] & INHERITED) top = above;
      this.#derive(top, 0);
    }
    pending.clear();
    this.version++;
    this.lifter?.review();
  }

  #derive(row: number, inherited: number): void {
    const bits = inherited | this.#pending.bits[row];
    const parent = this.parent[row];
    const wasHidden = this.flags[row] & HIDDEN;
    this.#pending.bits[row] = 0;
    if (parent === NONE) {
      this.world.set(IDENTITY, row * AFFINE);
      this.flags[row] = row === ROOT ? this.ownFlags[row] : HIDDEN;
      this.opacity[row] = 1;
    } else {
      if (bits & TRANSFORM) {
        multiply(this.world, row * AFFINE, this.world, parent * AFFINE, this.local, row * AFFINE);
        this.lifter?.lift(row);
      }
      if (bits & (LOOK | CONTENT)) {
        this.flags[row] = this.ownFlags[row] | (this.flags[parent] & INHERITED_FLAGS) | (this.flags[row] & MIRRORED);
        this.#color[row] = this.ownFlags[row] & COLORED ? this.#ownColor[row] : this.#color[parent];
        this.opacity[row] = this.#ownOpacity[row] * this.opacity[parent];
      }
      if (bits & STYLE)
        this.style[row] = this.#ownStyle[row] ? { ...this.style[parent], ...this.#ownStyle[row] } : this.style[parent];
    }
    // To a reader, being hidden or shown is losing or gaining content.
    let changed = (this.flags[row] & HIDDEN) === wasHidden ? bits : bits | CONTENT;
    if (this.repeater) changed |= this.repeater(this, row);
    if (changed & (TRANSFORM | CONTENT)) this.#measure(row);
    for (let index = 0; index < this.#watchers.length; index++) this.#watchers[index].add(row, changed);
    if (bits & INHERITED) {
      for (let child = this.firstChild[row]; child !== NONE; child = this.nextSibling[child])
        this.#derive(child, bits & INHERITED);
    }
  }

  #measure(row: number): void {
    const content = this.shown(row);
    if (!isEmptyBox(this.boxes, row * BOX)) this.#looseness++;
    if (!content?.bounds) return void clearBox(this.boxes, row * BOX);
    this.contentMatrix(row, scratch);
    this.flags[row] = determinant(scratch) < 0 ? this.flags[row] | MIRRORED : this.flags[row] & ~MIRRORED;
    measureBox(this.boxes, row * BOX, scratch, content.bounds, content.radius);
    growBox(this.#loose, this.boxes, row * BOX);
  }

  /** The row's content, unless it is hidden. */
  shown(row: number): Content | undefined {
    return this.flags[row] & HIDDEN ? undefined : this.content[row];
  }

  colorOf(row: number): number {
    const content = this.content[row];
    return (content?.ownColorOnly ? this.ownFlags : this.flags)[row] & COLORED
      ? this.#color[row]
      : (content?.defaultColor ?? WHITE);
  }

  /** From the content's space to the world. A size of 0 is replaced by `thinnest`, for those who need an inverse. */
  contentMatrix(row: number, out: Float64Array, thinnest = 0, world = this.world, at = row * AFFINE): Float64Array {
    const contentSize = this.#contentSize;
    if (this.repeater && this.content[row]?.copyAt) {
      // Repeated content lies in the space of its lists.
      for (let part = 0; part < AFFINE; part++) out[part] = world[this.style[row].copies!.row * AFFINE + part];
      return out;
    }
    const x = contentSize[row * 3] || thinnest,
      y = contentSize[row * 3 + 1] || thinnest,
      z = contentSize[row * 3 + 2] || thinnest;
    const lift = this.ownFlags[row] & STANDS ? -(this.content[row]?.bounds?.min[1] ?? 0) * y : 0;
    for (let axis = 0; axis < 3; axis++) {
      out[axis] = world[at + axis] * x;
      out[axis + 3] = world[at + axis + 3] * y;
      out[axis + 6] = world[at + axis + 6] * z;
      out[axis + 9] = world[at + axis + 9] + world[at + axis + 3] * lift;
    }
    return out;
  }

  /** Holds all that is shown, and perhaps some places where things were. */
  get looseBounds(): Bounds | null {
    // Tightening walks every row, so it waits until enough of them have moved to pay for it.
    if (this.#looseness * 64 > this.size) {
      clearBox(this.#loose);
      for (let row = 0; row < this.size; row++) growBox(this.#loose, this.boxes, row * BOX);
      this.#looseness = 0;
    }
    return boundsOfBox(this.#loose);
  }

  /** The exact extent of these rows and their subtrees, until the next change. */
  reach(roots: readonly number[] = [ROOT]): Reach {
    return reachOf(this, this.subtrees(roots), roots[0] !== ROOT);
  }

  /** By row: a number that is greater for what comes later in the document. */
  documentOrder(): Uint32Array {
    if (this.#moved?.size === 0) return this.#order;
    const order = (this.#order = withRoom(this.#order, this.size));
    if (!this.#moved || !this.numberMoved?.(order, this.#moved)) {
      this.numberRows?.(order.fill(0));
      for (const row of this.subtrees([ROOT])) if (row !== ROOT) order[row] ||= order[this.parent[row]];
    }
    this.#moved = new Set();
    return order;
  }
}
