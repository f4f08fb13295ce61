// A list that takes items at its end and drops its oldest, and stays in one array. On average, each costs only what it adds.

/** Items are measured in cells of this many. */
export const CELL = 1024;

export class SlidingList<List extends Float64Array | Uint32Array, Measure = void> {
  /** The numbers of its oldest item, and of the one after its newest. They count all that it has ever held. */
  first = 0;
  end: number;
  #data: List;
  /** The number of the item at the start of `#data`. */
  #base = 0;
  /** From the cell that holds `first`. */
  readonly #cells: (Measure | undefined)[] = [];

  /** It never writes to `items`, nor to any array that it has given out. Each item is `stride` numbers. */
  constructor(
    items: List,
    readonly stride: number,
    readonly measure?: (items: List) => Measure,
  ) {
    this.#data = items;
    this.end = items.length / stride;
  }

  get items(): List {
    return this.#slice(this.first, this.end);
  }

  /** The measure of each cell, from that of `first`. Each takes in the next one's first item, so that no segment falls between two. */
  get cells(): readonly Measure[] {
    const cells = this.#cells;
    const start = this.first - (this.first % CELL);
    for (let cell = 0, from = start; from < this.end; cell++, from += CELL) {
      if (cells[cell] === undefined)
        cells[cell] = this.measure!(this.#slice(Math.max(from, this.first), Math.min(from + CELL + 1, this.end)));
    }
    return cells as Measure[];
  }

  #slice(from: number, to: number): List {
    return this.#data.subarray((from - this.#base) * this.stride, (to - this.#base) * this.stride) as List;
  }

  /** With the same items, under the same numbers. */
  copy(): SlidingList<List, Measure> {
    const copy = new SlidingList(this.items, this.stride, this.measure);
    copy.first = copy.#base = this.first;
    copy.end = this.end;
    return copy;
  }

  append(added: List): void {
    const { stride } = this;
    if ((this.end - this.#base) * stride + added.length > this.#data.length) {
      const { items } = this;
      this.#data = new (items.constructor as new (length: number) => List)((items.length + added.length) * 2);
      this.#data.set(items);
      this.#base = this.first;
    }
    this.#data.set(added, (this.end - this.#base) * stride);
    const whole = Math.floor((this.end - 1) / CELL) - Math.floor(this.first / CELL);
    this.#cells.splice(Math.max(whole, 0));
    this.end += added.length / stride;
  }

  dropBefore(first: number): void {
    if (first <= this.first) return;
    this.#cells.splice(0, Math.floor(first / CELL) - Math.floor(this.first / CELL));
    if (this.#cells.length) this.#cells[0] = undefined;
    this.first = first;
    if (first >= this.end) this.#cells.length = 0;
  }
}
