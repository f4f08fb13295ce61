// The order in which translucent items are drawn.
import type { View } from '../../src/camera/view.js';
import { AFFINE } from '../../src/math/affine.js';
import { put } from '../../src/math/arrays.js';
import { BOX } from '../../src/math/boxes.js';
import { descendingKey, RadixSort } from '../../src/math/radix-sort.js';
import { viewTest } from '../../src/scene/measure.js';
import { NO_CULL, type Store } from '../../src/scene/store.js';
import type { Item } from './chunk.js';

export class Order {
  readonly items: (Item | undefined)[] = [];
  count = 0;
  private readonly sorter = new RadixSort();
  /** The rows with items, as ties are broken: text last, then by the document. */
  private tieOrder?: Uint32Array;
  private orderVersion = -1;

  constructor(private readonly store: Store) {}

  /** Returns the item that it replaces. */
  set(row: number, item: Item | undefined): Item | undefined {
    const old = this.items[row];
    if (item === old) return old;
    if (!item || !old || item.last !== old.last) this.tieOrder = undefined;
    this.count += +!!item - +!!old;
    put(this.items, row, item);
    return old;
  }

  private breakTies(): Uint32Array {
    const { store, sorter, items } = this;
    if (this.tieOrder && this.orderVersion === store.orderVersion) return this.tieOrder;
    const order = store.documentOrder();
    sorter.reserve(this.count);
    for (let row = 0, at = 0; row < items.length; row++) {
      if (!items[row]) continue;
      sorter.keys[at] = order[row] + (items[row]!.last ? 2 ** 31 : 0);
      sorter.values[at++] = row;
    }
    sorter.sort(this.count);
    this.orderVersion = store.orderVersion;
    return (this.tieOrder = sorter.values.slice(0, this.count));
  }

  /** The rows to draw, far to near. Valid until the next call. */
  sort(view: View): Uint32Array {
    const ties = this.breakTies();
    const { items, sorter } = this;
    const { keys, values } = sorter;
    const { boxes, world, flags } = this.store;
    const inView = viewTest(this.store, view);
    const [x, y, z] = view.forward;
    const eye = x * view.eye[0] + y * view.eye[1] + z * view.eye[2];
    let count = 0;
    for (let index = 0; index < ties.length; index++) {
      const row = ties[index];
      const item = items[row]!;
      if (!item.quads || !(flags[row] & NO_CULL || item.strays || !this.store.content[row]!.bounds || inView(row))) continue;
      const box = row * BOX;
      const origin = row * AFFINE + 9;
      const depth = item.anchored
        ? x * world[origin] + y * world[origin + 1] + z * world[origin + 2]
        : (x * (boxes[box] + boxes[box + 3]) + y * (boxes[box + 1] + boxes[box + 4]) + z * (boxes[box + 2] + boxes[box + 5])) / 2;
      keys[count] = (descendingKey(depth - eye) >>> 1) | (item.onTop ? 2 ** 31 : 0);
      values[count++] = row;
    }
    sorter.sort(count);
    return sorter.values.subarray(0, count);
  }
}
