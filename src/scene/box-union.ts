import { resized } from '../math/arrays.js';
import { boundsOfBox, BOX, clearBox, growBox } from '../math/boxes.js';
import type { Bounds } from '../math/types.js';
import { Changes } from './changes.js';

const BLOCK = 128;

/** The union of many boxes. It keeps one for each block of them, so that a change rereads only its own block. */
export class BoxUnion {
  #blocks = new Float64Array(0);
  #bounds: Bounds | null = null;
  readonly #stale = new Changes();

  changed(index: number): void {
    this.#stale.add((index / BLOCK) | 0, 1);
  }

  /** Each of the first `count` boxes must have been passed to `changed` at least once. */
  of(boxes: Float64Array, count: number): Bounds | null {
    if (!this.#stale.count) return this.#bounds;
    const length = Math.ceil(count / BLOCK) * BOX;
    if (length > this.#blocks.length) this.#blocks = resized(this.#blocks, length);
    const box = new Float64Array(BOX);
    for (const block of this.#stale.rows.subarray(0, this.#stale.count)) {
      clearBox(box);
      for (let index = block * BLOCK, end = Math.min(index + BLOCK, count); index < end; index++)
        growBox(box, boxes, index * BOX);
      this.#blocks.set(box, block * BOX);
    }
    this.#stale.clear();
    clearBox(box);
    for (let at = 0; at < length; at += BOX) growBox(box, this.#blocks, at);
    return (this.#bounds = boundsOfBox(box));
  }
}
