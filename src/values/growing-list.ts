// A list that takes new items at its end, and drops its oldest, at a cost that does not depend on its length.
// Items keep the numbers that they were given: from `first`, which rises as they are dropped, up to `end`.
import { formatCount } from './kinds.js';

type Numbers = Float32Array | Float64Array | Uint32Array;

/** How a list sums up its items. */
export interface Measure<T, Summary> {
  /** How many it takes at a time: a power of two. */
  readonly leaf: number;
  of(items: T): Summary;
  join(a: Summary, b: Summary): Summary;
}

/** A node of a binary tree over the items' numbers. It never changes, so each new tree shares all but its edges with the last. */
export interface Span<Summary> {
  /** The numbers that it stands for: a power of two of them, from a multiple of that. */
  readonly start: number;
  readonly size: number;
  /** The items that it sums up. They take in the next span's first, so that no segment of a line falls between two. */
  readonly from: number;
  readonly to: number;
  readonly summary: Summary;
  readonly halves: readonly Span<Summary>[];
}

/** Items that lie together in one array. */
export interface Run<T> {
  /** The number of its first item, which may have been dropped. */
  readonly start: number;
  /** It has room for more items unless it is full. */
  readonly data: T;
  count: number;
}

const [SMALLEST_RUN, LARGEST_RUN] = [1024, 32_768];

/** It never changes an item, so the arrays that it is given, and gives out, stay as they are. */
export class GrowingList<T extends Numbers, Summary = unknown> {
  readonly runs: Run<T>[];
  end: number;
  #capacity = SMALLEST_RUN / 2;
  #tree?: Span<Summary>;

  /** It keeps `items`, each of which is `stride` numbers. What is appended is kept in arrays of `Type`. */
  constructor(
    items: T,
    readonly stride: number,
    readonly Type: new (length: number) => T,
    readonly measure?: Measure<T, Summary>,
    public first = 0,
  ) {
    const count = items.length / stride;
    this.runs = count ? [{ start: first, data: items, count }] : [];
    this.end = first + count;
  }

  get length(): number {
    return this.end - this.first;
  }

  /** Needs a `measure`. */
  get tree(): Span<Summary> {
    return (this.#tree = this.#span(0, Math.max(this.measure!.leaf, 2 ** Math.ceil(Math.log2(this.end))), this.#tree));
  }

  #span(start: number, size: number, old?: Span<Summary>): Span<Summary> {
    const [from, to, half] = [Math.max(start, this.first), Math.min(start + size + 1, this.end), size / 2];
    const { leaf, of, join } = this.measure!;
    while (old && old.size > size) old = old.halves.find((span) => span.start < start + size && start < span.start + span.size);
    if (old?.size === size && old.from === from && old.to === to) return old;
    if (size === leaf) {
      const pieces: Summary[] = [];
      this.forEach(from, to, (items) => pieces.push(of(items)));
      return { start, size, from, to, summary: pieces.length ? pieces.reduce(join) : of(new this.Type(0)), halves: [] };
    }
    if (this.end <= start + half) return this.#span(start, half, old);
    if (this.first >= start + half) return this.#span(start + half, half, old);
    const halves = [this.#span(start, half, old), this.#span(start + half, half, old)];
    return { start, size, from, to, summary: join(halves[0].summary, halves[1].summary), halves };
  }

  isFull({ data, count }: Run<T>): boolean {
    return data.length === count * this.stride;
  }

  append(items: Numbers): void {
    const { stride, runs } = this;
    for (let at = 0; at < items.length;) {
      if (!runs.length || this.isFull(runs.at(-1)!)) this.makeRoom((items.length - at) / stride);
      const run = runs.at(-1)!;
      const taken = items.subarray(at, at + run.data.length - run.count * stride);
      run.data.set(taken, run.count * stride);
      run.count += taken.length / stride;
      this.end += taken.length / stride;
      at += taken.length;
    }
  }

  /** Leaves its last run with room for at least this many items. */
  protected makeRoom(count: number): void {
    this.#capacity = Math.min(this.#capacity * 2, LARGEST_RUN);
    this.runs.push({ start: this.end, data: new this.Type(Math.max(this.#capacity, count) * this.stride), count: 0 });
  }

  /** Drops the oldest items, so that at most `count` are left. */
  keepLast(count: number): void {
    const { runs } = this;
    const first = (this.first = Math.max(this.end - count, this.first));
    while (runs.length && runs[0].start + runs[0].count <= first) runs.shift();
  }

  /** Visits the items from one number up to another, in as few pieces as they lie in. */
  forEach(from: number, to: number, visit: (items: T, start: number) => void): void {
    for (const { start, data, count } of this.runs) {
      const low = Math.max(from - start, 0),
        high = Math.min(to - start, count);
      if (low < high) visit(data.subarray(low * this.stride, high * this.stride) as T, start + low);
    }
  }

  /** The first number of an item. */
  at(item: number): number {
    const { start, data } = this.runs.findLast((run) => run.start <= item)!;
    return data[(item - start) * this.stride];
  }

  /** A copy of its items, in an array with room for `capacity` of them. */
  toArray(capacity = this.length): T {
    const all = new this.Type(capacity * this.stride);
    this.forEach(this.first, this.end, (items, start) => all.set(items, (start - this.first) * this.stride));
    return all;
  }
}

/** For readers that index one array. The price is that now and then, as an array does, it is copied to twice the room. */
export class ContiguousList<T extends Numbers, Summary = unknown> extends GrowingList<T, Summary> {
  get items(): T {
    let all = new this.Type(0);
    this.forEach(this.first, this.end, (items) => (all = items));
    return all;
  }

  protected override makeRoom(count: number): void {
    this.runs[0] = { start: this.first, data: this.toArray((this.length + count) * 2), count: this.length };
  }
}

export const misfitOf = (name: string, entries: number, points: number): string =>
  `${name} has ${formatCount(entries)} entries; expected one for each of the ${formatCount(points)} points`;

/** Throws unless `count` new points bring a list if, and only if, those before them have it. */
export function checkAppended(name: string, before: boolean, added: Numbers | null | undefined, count: number): void {
  if (added && !before) throw new TypeError(`the points before these have no ${name}`);
  if (before && (added?.length ?? 0) !== count) throw new TypeError(misfitOf(name, added?.length ?? 0, count));
}
