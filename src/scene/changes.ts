import { withRoom } from '../math/arrays.js';

/** What changed about a row. The first three pass down to its subtree. */
export const TRANSFORM = 1;
/** Colour, opacity, and flags such as HIDDEN. */
export const LOOK = 2;
export const STYLE = 4;
export const CONTENT = 8;
export const INHERITED = TRANSFORM | LOOK | STYLE;
export const EVERYTHING = INHERITED | CONTENT;

/** The rows that changed since the list was last cleared, each once. A row may since have been freed, or used again. */
export class Changes {
  rows = new Uint32Array(64);
  count = 0;
  /** By row. */
  bits = new Uint8Array(64);
  /** Every bit in the list, so that a reader can skip the lot. */
  union = 0;

  add(row: number, bits: number): void {
    if (row >= this.bits.length) this.bits = withRoom(this.bits, row + 1);
    if (!this.bits[row]) {
      if (this.count === this.rows.length) this.rows = withRoom(this.rows, this.count + 1);
      this.rows[this.count++] = row;
    }
    this.bits[row] |= bits;
    this.union |= bits;
  }

  clear(): void {
    for (let index = 0; index < this.count; index++) this.bits[this.rows[index]] = 0;
    this.count = this.union = 0;
  }
}
