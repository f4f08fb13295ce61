// Packs rectangles that come and go. Libraries such as potpack pack a fixed set, and cannot take one back.

/** Stretches of a line, handed out first fit and joined again when given back. */
class Spans {
  /** One past the last in use. */
  end = 0;
  readonly #gaps: { start: number; end: number }[] = [];

  take(length: number, limit: number): number | undefined {
    const index = this.#gaps.findIndex(({ start, end }) => end - start >= length);
    if (index < 0) return this.end + length <= limit ? (this.end += length) - length : undefined;
    const gap = this.#gaps[index];
    if ((gap.start += length) === gap.end) this.#gaps.splice(index, 1);
    return gap.start - length;
  }

  giveBack(start: number, length: number): void {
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
  readonly spans: Spans;
}

export interface Spot {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
  readonly shelf: Shelf;
}

export class Shelves {
  /** The room. It may be raised at any time. */
  width = 0;
  height = 0;
  readonly #heights = new Spans();
  readonly #shelves = new Set<Shelf>();
  #last?: Shelf;

  get empty(): boolean {
    return !this.#shelves.size;
  }

  take(width: number, height: number): Spot | undefined {
    const on = (shelf: Shelf | undefined): Spot | undefined => {
      const x =
        shelf && shelf.height >= height && shelf.height <= height * 1.2 + 1 ? shelf.spans.take(width, this.width) : undefined;
      return x === undefined ? x : { x, y: shelf!.y, width, height, shelf: (this.#last = shelf!) };
    };
    let spot = on(this.#last);
    for (const shelf of this.#shelves) {
      if (spot) break;
      spot = on(shelf);
    }
    const y = spot || width > this.width ? undefined : this.#heights.take(height, this.height);
    if (y === undefined) return spot;
    const shelf = { y, height, spans: new Spans() };
    this.#shelves.add(shelf);
    return on(shelf);
  }

  giveBack({ x, width, shelf }: Spot): void {
    shelf.spans.giveBack(x, width);
    if (shelf.spans.end) return;
    this.#shelves.delete(shelf);
    this.#heights.giveBack(shelf.y, shelf.height);
    this.#last = undefined;
  }
}
