// The order in which translucent items are drawn.
import type { View } from '../../src/camera/view.js';
import { AFFINE } from '../../src/math/affine.js';
import { put, withRoom } from '../../src/math/arrays.js';
import { BOX } from '../../src/math/boxes.js';
import { descendingKey, RadixSort } from '../../src/math/radix-sort.js';
import type { Sight } from '../../src/occlusion/sight.js';
import { drawTest } from '../../src/scene/drawn.js';
import type { Store } from '../../src/scene/store.js';
import { isExactInOrder } from './overlap.js';
import type { TranslucentItem } from './translucent.wgsl.js';

const isDeep = (item?: TranslucentItem): number => +(!!item && item.form !== 'level' && !item.onTop);

/** A row has two slots: `row * 2` for its content, and the next for what lies on that. */
export class DrawOrder {
  readonly items: (TranslucentItem | undefined)[] = [];
  count = 0;
  /** How many of them have depth of their own, and lie among the rest of the scene. */
  #deep = 0;
  readonly #sorter = new RadixSort();
  /** The slots with items, as ties are broken: text last, then by the document. */
  #tieOrder?: Uint32Array;
  #orderVersion = -1;
  /** By slot: the point that it is sorted by. A camera move reads far less memory here than it would in the store. */
  #places = new Float64Array(0);

  constructor(readonly store: Store) {}

  /** Returns the item that it replaces. */
  set(slot: number, item: TranslucentItem | undefined): TranslucentItem | undefined {
    const old = this.items[slot];
    if (item === old) return old;
    if (!item || !old || item.last !== old.last) this.#tieOrder = undefined;
    this.count += +!!item - +!!old;
    this.#deep += isDeep(item) - isDeep(old);
    put(this.items, slot, item);
    this.place(slot);
    return old;
  }

  /** Call it when the slot's row has moved or changed its content. */
  place(slot: number): void {
    const item = this.items[slot];
    if (!item) return;
    const { world, boxes } = this.store;
    const row = slot >> 1;
    const places = (this.#places = withRoom(this.#places, slot * 3 + 3));
    for (let axis = 0; axis < 3; axis++) {
      const box = row * BOX + axis;
      places[slot * 3 + axis] = item.anchored ? world[row * AFFINE + 9 + axis] : (boxes[box] + boxes[box + 3]) / 2;
    }
  }

  /** The slots with items, in the order that breaks ties. */
  breakTies(): Uint32Array {
    const { items } = this;
    if (this.#tieOrder && this.#orderVersion === this.store.order.version) return this.#tieOrder;
    const order = this.store.order.byRow();
    this.#sorter.reserve(this.count);
    const { keys, values } = this.#sorter;
    let sorted = true;
    for (let slot = 0, at = 0; slot < items.length; slot++) {
      if (!items[slot]) continue;
      keys[at] = order[slot >> 1] | (items[slot]!.last ? 1 << 31 : 0);
      if (at && keys[at] < keys[at - 1]) sorted = false;
      values[at++] = slot;
    }
    if (!sorted) this.#sorter.sort(this.count);
    this.#orderVersion = this.store.order.version;
    return (this.#tieOrder = this.#sorter.values.slice(0, this.count));
  }

  /** The slots to draw, far to near. Valid until the next call. */
  sort(view: View, hiddenLabels?: Uint8Array, sight?: Sight): Uint32Array {
    const ties = this.breakTies();
    const count = this.#gather(ties, view, hiddenLabels, sight);
    this.#sorter.sort(count);
    return this.#sorter.values.subarray(0, count);
  }

  /** Whether drawing the result of `sort` as it stands blends every pixel by depth. */
  isExact(view: View, slots: Uint32Array): boolean {
    return !this.#deep || isExactInOrder(this.store, view, slots, this.items);
  }

  #gather(ties: Uint32Array, view: View, hiddenLabels?: Uint8Array, sight?: Sight): number {
    const { items } = this;
    const places = this.#places;
    const { keys, values } = this.#sorter;
    const { eye, forward, right, up, window, near, far, orthographic } = view;
    const { left: leftSide, right: rightSide, bottom, top } = window;
    const isDrawn = drawTest(this.store, view);
    let count = 0;
    for (let index = 0; index < ties.length; index++) {
      const slot = ties[index];
      const row = slot >> 1;
      const item = items[slot]!;
      if (!item.quads || (item.isLabel && hiddenLabels![row]) || (sight?.hides(row) && !item.outsideRow)) continue;
      const x = places[slot * 3] - eye[0],
        y = places[slot * 3 + 1] - eye[1],
        z = places[slot * 3 + 2] - eye[2];
      const depth = x * forward[0] + y * forward[1] + z * forward[2];
      const spread = orthographic ? 1 : depth;
      const across = x * right[0] + y * right[1] + z * right[2];
      const above = x * up[0] + y * up[1] + z * up[2];
      // Only one whose place is out of view needs its box tested.
      const withinSides = across > leftSide * spread && across < rightSide * spread;
      const seen = withinSides && above > bottom * spread && above < top * spread && depth > near && depth < far;
      if (!(seen || item.unbounded || !this.store.content[row]!.bounds || isDrawn(row))) continue;
      keys[count] =
        item.onTop && this.store.content[row]!.overlay ? ~0 : (descendingKey(depth) >>> 1) | (item.onTop ? 1 << 31 : 0);
      values[count++] = slot;
    }
    return count;
  }
}
