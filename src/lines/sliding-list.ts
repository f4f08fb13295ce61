// A list that takes items at its end and drops its oldest, and stays in one array. On average, each costs only what it adds.

const LEAF_SIZE = 256;

export interface Measure<List, Summary> {
  of(items: List): Summary;
  join(a: Summary, b: Summary): Summary;
}

/** A node of a binary tree over the items' numbers. It never changes, so each new tree shares all but its edges with the last. */
export interface Span<Summary> {
  /** The numbers that it stands for: a power of two of them, from a multiple of that. */
  readonly start: number;
  readonly size: number;
  /** The items that it sums up. They take in the next span's first, so that no segment falls between two. */
  readonly from: number;
  readonly to: number;
  readonly summary: Summary;
  readonly halves: readonly Span<Summary>[];
}

export class SlidingList<List extends Float64Array | Uint32Array, Summary = never> {
  /** The numbers of its oldest item, and of the one after its newest. They count all that it has ever held. */
  first = 0;
  end: number;
  #data: List;
  /** The number of the item at the start of `#data`. */
  #base = 0;
  #tree?: Span<Summary>;

  /** It never changes `items`, nor any array that it has given out. Each item is `stride` numbers. */
  constructor(
    items: List,
    readonly stride: number,
    readonly measure?: Measure<List, Summary>,
  ) {
    this.#data = items;
    this.end = items.length / stride;
  }

  get items(): List {
    return this.#slice(this.first, this.end);
  }

  /** Needs a `measure`. */
  get tree(): Span<Summary> {
    return (this.#tree = this.#span(0, Math.max(LEAF_SIZE, 2 ** Math.ceil(Math.log2(this.end))), this.#tree));
  }

  #span(start: number, size: number, old?: Span<Summary>): Span<Summary> {
    const [from, to, half] = [Math.max(start, this.first), Math.min(start + size + 1, this.end), size / 2];
    while (old && old.size > size) old = old.halves.find((span) => span.start < start + size && start < span.start + span.size);
    if (old?.size === size && old.from === from && old.to === to) return old;
    if (size === LEAF_SIZE) return { start, size, from, to, summary: this.measure!.of(this.#slice(from, to)), halves: [] };
    if (this.end <= start + half) return this.#span(start, half, old);
    if (this.first >= start + half) return this.#span(start + half, half, old);
    const halves = [this.#span(start, half, old), this.#span(start + half, half, old)];
    return { start, size, from, to, summary: this.measure!.join(halves[0].summary, halves[1].summary), halves };
  }

  #slice(from: number, to: number): List {
    return this.#data.subarray((from - this.#base) * this.stride, (to - this.#base) * this.stride) as List;
  }

  /** With the same items, under the same numbers. */
  copy(): SlidingList<List, Summary> {
    const copy = new SlidingList(this.items, this.stride, this.measure);
    copy.first = copy.#base = this.first;
    copy.end = this.end;
    copy.#tree = this.#tree;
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
    this.end += added.length / stride;
  }

  dropBefore(first: number): void {
    this.first = Math.max(this.first, first);
  }
}
