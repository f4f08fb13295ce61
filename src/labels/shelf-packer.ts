// Packs rectangles that come and go into shelves: rows of like height. Libraries such as potpack pack a fixed set, and cannot take one back.

import type { Rect } from '../math/types.js';

/** Allocates ranges of a line by first fit, and merges them when they are freed. */
class RangeAllocator {
  /** One past the last in use. */
  end = 0;
  readonly #gaps: { start: number; end: number }[] = [];

  allocate(length: number, limit: number): number | undefined {
    const index = this.#gaps.findIndex(({ start, end }) => end - start >= length);
    if (index < 0) return this.end + length <= limit ? (this.end += length) - length : undefined;
    const gap = this.#gaps[index];
    if ((gap.start += length) === gap.end) this.#gaps.splice(index, 1);
    return gap.start - length;
  }

  free(start: number, length: number): void {
    const gaps = this.#gaps;
    let end = start + length;
    let index = gaps.findLastIndex((gap) => gap.start < start) + 1;
    if (gaps[index]?.start === end) end = gaps.splice(index, 1)[0].end;
    if (gaps[index - 1]?.end === start) start = gaps.splice(--index, 1)[0].start;
    if (end === this.end) this.end = start;
    else gaps.splice(index, 0, { start, end });
  }
}

interface Shelf {
  readonly y: number;
  readonly height: number;
  readonly ranges: RangeAllocator;
}

export interface PackedRect extends Rect {
  readonly shelf: Shelf;
}

export class ShelfPacker {
  /** The size to pack into. It may be raised at any time. */
  width = 0;
  height = 0;
  readonly #heights = new RangeAllocator();
  readonly #shelves = new Set<Shelf>();
  #last?: Shelf;

  get empty(): boolean {
    return !this.#shelves.size;
  }

  allocate(width: number, height: number): PackedRect | undefined {
    const on = (shelf: Shelf): PackedRect | undefined => {
      if (shelf.height < height || shelf.height > height * 1.2 + 1) return undefined;
      const x = shelf.ranges.allocate(width, this.width);
      return x === undefined ? x : { x, y: shelf.y, width, height, shelf: (this.#last = shelf) };
    };
    let rect = this.#last && on(this.#last);
    for (const shelf of this.#shelves) if ((rect ??= on(shelf))) return rect;
    const y = width > this.width ? undefined : this.#heights.allocate(height, this.height);
    if (y === undefined) return undefined;
    const shelf = { y, height, ranges: new RangeAllocator() };
    this.#shelves.add(shelf);
    return on(shelf);
  }

  free({ x, width, shelf }: PackedRect): void {
    shelf.ranges.free(x, width);
    if (shelf.ranges.end) return;
    this.#shelves.delete(shelf);
    this.#heights.free(shelf.y, shelf.height);
    this.#last = undefined;
  }
}
