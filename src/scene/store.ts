// One scene's data: a row for each node. Writers set a row's own values; `update` derives the rest.
// The arrays are replaced as the store grows, so hold none across `add`.
import { Mapping } from '../data/mapping.js';
import type { Margins } from '../camera/camera.js';
import type { View } from '../camera/view.js';
import { Instancing } from '../instances/instancing.js';
import { Repeated } from '../instances/repeated.js';
import { AFFINE, determinant, IDENTITY, multiply } from '../math/affine.js';
import { resized } from '../math/arrays.js';
import { BOX, clearBox } from '../math/boxes.js';
import type { Bounds, Reach, Vec3, Size } from '../math/types.js';
import { UNIT } from '../math/vectors.js';
import type { Sections } from '../sections/sections.js';
import { Clamping } from '../terrain/clamping.js';
import { BLACK, WHITE } from '../values/color.js';
import { BoxUnion } from './box-union.js';
import { Changes, CONTENT, EVERYTHING, INHERITED, LOOK, STYLE, TRANSFORM } from './changes.js';
import type { Content } from './content.js';
import { DocumentOrder } from './document-order.js';
import { Explosions } from './explosions.js';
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
/** The bottom of its content, rather than the origin, is at its position. */
const BOTTOM_ORIGIN = 32;
/** Derived: its content is drawn inside out. */
export const MIRRORED = 64;
/** Derived: it is a faint veil, which picks, snaps and lines of sight pass through. */
export const GHOST = 128;

const SOLID = -1;
/** The colour of a ghost, less its alpha. */
const GREY = 0x808080;
const scratch = new Float64Array(AFFINE);

export class Store extends Tree {
  /** Write a row's 12 numbers, then `touch(row, TRANSFORM)`. */
  local = new Float64Array(0);
  ownFlags = new Uint16Array(0);
  #contentSize = new Float64Array(0);
  #ownColor = new Uint32Array(0);
  #ownOpacity = new Float32Array(0);
  /** The opacity of a ghost; SOLID; or NaN, to inherit. */
  #ownGhost = new Float32Array(0);
  readonly #ownStyle: (Partial<Style> | undefined)[] = [];
  readonly content: (Content | undefined)[] = [];

  world = new Float64Array(0);
  /** The world box of a row's own content; empty while it is hidden. */
  boxes = new Float64Array(0);
  flags = new Uint16Array(0);
  /** What it is drawn with, which for a ghost is less than what it passes down. */
  opacity = new Float32Array(0);
  #solidOpacity = new Float32Array(0);
  #ghost = new Float32Array(0);
  #color = new Uint32Array(0);
  readonly style: Style[] = [];

  /** Rows whose y is measured from the terrain under them. */
  readonly clamped = new Set<number>();
  readonly clamping = new Clamping(this);
  readonly explosions = new Explosions(this);
  readonly instancing = new Instancing(this);
  readonly mapping = new Mapping(this);
  readonly order = new DocumentOrder(this);
  /** Rises whenever `update` changes anything. */
  version = 0;
  /** How many models show rows that are soon to be replaced. @internal */
  previews = 0;
  /** How many things in it cover all the world, as a map does. @internal */
  backdrops = 0;
  /** Set by the code that caps cuts, once there is one. @internal */
  sections?: Sections;
  /** Each writes rows that depend on the view, such as a chart's ticks. */
  readonly layouts = new Set<(view: View) => void>();
  /** The room that legends take, while there are any. */
  margins?: (view: Size) => Margins;

  readonly #pending = new Changes();
  #watchers: Changes[] = [];
  readonly #union = new BoxUnion();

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
    this.#solidOpacity = resized(this.#solidOpacity, capacity);
    this.#ownGhost = resized(this.#ownGhost, capacity);
    this.#ghost = resized(this.#ghost, capacity);
    this.order.grow(capacity);
  }

  add(parent: number): number {
    const row = this.allocate();
    for (let index = 0; index < AFFINE; index++) this.local[row * AFFINE + index] = IDENTITY[index];
    clearBox(this.boxes, row * BOX);
    this.#union.changed(row);
    this.content[row] = this.#ownStyle[row] = undefined;
    this.style[row] = DEFAULT_STYLE;
    this.ownFlags[row] = 0;
    this.#ownOpacity[row] = 1;
    this.#ownGhost[row] = NaN;
    this.order.noteAdded(row);
    this.setSize(row, UNIT, false);
    this.move(row, parent);
    return row;
  }

  move(row: number, parent: number): void {
    this.order.noteMoved(row);
    if (parent === this.parent[row] && parent !== NONE) return;
    this.explosions.noteChange(row);
    this.link(row, parent);
    this.touch(row, INHERITED);
  }

  /** Frees one row. Its children are hidden until they are moved or removed in turn. */
  remove(row: number): void {
    this.explosions.noteChange(row);
    this.explosions.set(row, null);
    while (this.firstChild[row] !== NONE) {
      this.touch(this.firstChild[row], INHERITED);
      this.link(this.firstChild[row], NONE);
    }
    this.link(row, NONE);
    this.content[row] = this.#ownStyle[row] = undefined;
    this.style[row] = DEFAULT_STYLE;
    this.clamped.delete(row);
    this.instancing.set(row, null);
    this.mapping.setValue(row, null);
    this.touch(row, EVERYTHING);
    this.free(row);
  }

  touch(row: number, bits: number): void {
    this.#pending.add(row, bits);
  }

  /** `flags` is any of HIDDEN, UNPICKABLE, NO_CULL and PICKS_PARENT. `ghost` is an opacity, false for solid, or null to inherit. */
  setLook(row: number, color: number | null, opacity: number, flags: number, ghost?: number | false | null): void {
    this.#ownGhost[row] = ghost === false ? SOLID : (ghost ?? NaN);
    this.#ownColor[row] = color ?? 0;
    this.#ownOpacity[row] = opacity;
    this.ownFlags[row] = (this.ownFlags[row] & ~LOOK_FLAGS) | flags | (color === null ? 0 : COLORED);
    this.touch(row, LOOK);
  }

  setStyle(row: number, style: Partial<Style> | undefined): void {
    this.#ownStyle[row] = style;
    if (style?.colormap) this.mapping.active = true;
    this.touch(row, STYLE);
  }

  /** Gives a row the transform, look, value and style that another has of its own. */
  mirror(from: number, to: number): void {
    this.local.copyWithin(to * AFFINE, from * AFFINE, (from + 1) * AFFINE);
    for (const own of [this.ownFlags, this.#ownColor, this.#ownOpacity, this.#ownGhost, this.#ownStyle]) own[to] = own[from];
    this.mapping.mirror(from, to);
    this.touch(to, INHERITED);
  }

  setContent(row: number, content: Content | undefined): void {
    this.content[row] = content;
    // A scan's form follows its style alone. That of a terrain changes only under a colormap, and need not fetch the code for one.
    if (content?.values || content?.contours || (content?.under && content.kind === 'points')) this.mapping.active = true;
    this.touch(row, CONTENT);
  }

  /** Scales the row's content, and not its children. */
  setSize(row: number, size: Vec3, bottomOrigin: boolean): void {
    for (let axis = 0; axis < 3; axis++) this.#contentSize[row * 3 + axis] = size[axis];
    this.ownFlags[row] = bottomOrigin ? this.ownFlags[row] | BOTTOM_ORIGIN : this.ownFlags[row] & ~BOTTOM_ORIGIN;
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

  /** Derives the changed rows, each through these stages: transform, explosion, clamping, inheritance, instancing, mapping and bounding box. */
  update(): void {
    const { explosions } = this;
    const { rows, bits, count } = this.#pending;
    if (!count) return;
    for (let index = 0; explosions.amounts.size && index < count; index++)
      if (bits[rows[index]] & (TRANSFORM | CONTENT)) explosions.noteChange(rows[index]);
    this.#deriveAll();
    // An explosion is measured from what its rows now show, and then moves them in a second round.
    explosions.settle();
    this.#deriveAll();
  }

  #deriveAll(): void {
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
    // Rows that stand on a terrain which has just changed need a second round.
    this.clamping.touchAffected();
    if (this.mapping.active) this.mapping.settle();
    this.#deriveAll();
  }

  /** A renderer calls it before each picture, with the view of the whole picture. */
  layOut(view: View): void {
    this.update();
    for (const layout of this.layouts) layout(view);
  }

  #derive(row: number, inherited: number): void {
    const bits = inherited | this.#pending.bits[row];
    const parent = this.parent[row];
    const wasHidden = this.flags[row] & HIDDEN;
    this.#pending.bits[row] = 0;
    if (parent === NONE) {
      this.world.set(IDENTITY, row * AFFINE);
      this.flags[row] = row === ROOT ? this.ownFlags[row] : HIDDEN;
      this.#fade(row, 1, SOLID);
      if (row === ROOT) {
        this.#color[row] = this.#ownColor[row];
        if (bits & STYLE) this.style[row] = this.#ownStyle[row] ? { ...DEFAULT_STYLE, ...this.#ownStyle[row] } : DEFAULT_STYLE;
      }
    } else {
      if (bits & TRANSFORM) {
        multiply(this.world, row * AFFINE, this.world, parent * AFFINE, this.local, row * AFFINE);
        if (this.explosions.amounts.size) this.explosions.apply(row);
        if (this.clamped.size) this.clamping.lift(row);
      }
      if (bits & (LOOK | CONTENT)) {
        this.flags[row] = this.ownFlags[row] | (this.flags[parent] & INHERITED_FLAGS) | (this.flags[row] & MIRRORED);
        this.#color[row] = this.ownFlags[row] & COLORED ? this.#ownColor[row] : this.#color[parent];
        this.#fade(row, this.#solidOpacity[parent], this.#ghost[parent]);
      }
      if (bits & STYLE)
        this.style[row] = this.#ownStyle[row] ? { ...this.style[parent], ...this.#ownStyle[row] } : this.style[parent];
    }
    // To a watcher, being hidden or shown is losing or gaining content.
    let changed = (this.flags[row] & HIDDEN) === wasHidden ? bits : bits | CONTENT;
    const { mapping } = this;
    if (mapping.active) changed |= mapping.reshape(row, !!(this.flags[row] & COLORED));
    changed |= this.instancing.apply(row);
    if (mapping.active) changed |= mapping.apply(row, changed, this.hasOwnColor(row));
    if (changed & (TRANSFORM | CONTENT)) {
      this.clamping.noteChange(row);
      this.#measure(row);
    }
    // Half of a model's rows show nothing, and their look matters only to their children.
    if (changed !== LOOK || this.content[row])
      for (let index = 0; index < this.#watchers.length; index++) this.#watchers[index].add(row, changed);
    if (bits & INHERITED) {
      for (let child = this.firstChild[row]; child !== NONE; child = this.nextSibling[child])
        this.#derive(child, bits & INHERITED);
    }
  }

  /** Derives a row's opacity, and whether it is a ghost, from those of its parent. */
  #fade(row: number, opacity: number, ghost: number): void {
    const own = this.#ownGhost[row];
    this.#solidOpacity[row] = opacity *= this.#ownOpacity[row];
    this.#ghost[row] = ghost = isNaN(own) ? ghost : own;
    if (ghost !== SOLID) this.flags[row] |= GHOST;
    this.opacity[row] = ghost === SOLID ? opacity : opacity * ghost;
  }

  #measure(row: number): void {
    const content = this.shown(row);
    this.#union.changed(row);
    if (!content?.bounds || content.overlay) return void clearBox(this.boxes, row * BOX);
    this.contentMatrix(row, scratch);
    this.flags[row] = determinant(scratch) < 0 ? this.flags[row] | MIRRORED : this.flags[row] & ~MIRRORED;
    measureBox(this.boxes, row * BOX, scratch, content.bounds, content.radius);
  }

  /** The row's content, unless it is hidden. */
  shown(row: number): Content | undefined {
    return this.flags[row] & HIDDEN ? undefined : this.content[row];
  }

  hasOwnColor(row: number): boolean {
    return !!(this.ownFlags[row] & COLORED);
  }

  colorOf(row: number): number {
    const content = this.content[row];
    const color =
      (this.mapping.active ? this.mapping.colorOf(row) : undefined) ??
      ((content?.ownColorOnly ? this.ownFlags : this.flags)[row] & COLORED ? this.#color[row] : (content?.defaultColor ?? WHITE));
    return this.flags[row] & GHOST ? ((color & BLACK) | GREY) >>> 0 : color;
  }

  /** From the content's space to the world. A size of 0 is replaced by `thinnest`, so that the matrix can have an inverse. */
  contentMatrix(row: number, out: Float64Array, thinnest = 0, world = this.world, at = row * AFFINE): Float64Array {
    const contentSize = this.#contentSize;
    const content = this.content[row];
    if (content instanceof Repeated) {
      // Repeated content lies in the space of its lists.
      for (let part = 0; part < AFFINE; part++) out[part] = world[content.copies.row * AFFINE + part];
      return out;
    }
    const x = contentSize[row * 3] || thinnest,
      y = contentSize[row * 3 + 1] || thinnest,
      z = contentSize[row * 3 + 2] || thinnest;
    const lift = this.ownFlags[row] & BOTTOM_ORIGIN ? -(content?.bounds?.min[1] ?? 0) * y : 0;
    for (let axis = 0; axis < 3; axis++) {
      out[axis] = world[at + axis] * x;
      out[axis + 3] = world[at + axis + 3] * y;
      out[axis + 6] = world[at + axis + 6] * z;
      out[axis + 9] = world[at + axis + 9] + world[at + axis + 3] * lift;
    }
    return out;
  }

  /** The union of the world boxes of all that is shown. `reach` is tighter, and costs more. */
  get looseBounds(): Bounds | null {
    return this.#union.of(this.boxes, this.size);
  }

  /** The exact extent of these rows and their subtrees, until the next change. */
  reach(roots: readonly number[] = [ROOT]): Reach {
    return reachOf(this, this.subtrees(roots), roots[0] !== ROOT);
  }
}
