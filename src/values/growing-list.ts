// A list that takes new items at its end, and drops its oldest, at a cost that does not depend on its length.
// Items keep the numbers that they were given: from `first`, which rises as they are dropped, up to `end`.

type Numbers = Float32Array | Float64Array | Uint32Array;

/** Sums up some items as a few numbers, such that the greatest of each sums up several sets of items. */
export type Measure<T> = (items: T) => readonly number[];

/** Items that lie together in one array. */
export interface Run<T> {
  /** The number of its first item, which may have been dropped. */
  readonly start: number;
  /** It has room for more items unless it is full. */
  readonly data: T;
  count: number;
  /** The measure of each `CELL` of its items, until they change. */
  readonly cells: (readonly number[] | undefined)[];
}

const CELL = 2048;
const [SMALLEST_RUN, LARGEST_RUN] = [1024, 32_768];

export class GrowingList<T extends Numbers> {
  readonly runs: Run<T>[];
  end: number;
  #capacity = SMALLEST_RUN / 2;
  #greatest?: number[];

  /** It keeps `items`, each of which is `stride` numbers. What is appended is kept in arrays of `Type`. */
  constructor(
    items: T,
    readonly stride: number,
    readonly Type: new (length: number) => T,
    readonly measure: Measure<T>,
    public first = 0,
  ) {
    const count = items.length / stride;
    this.runs = count ? [{ start: first, data: items, count, cells: [] }] : [];
    this.end = first + count;
  }

  get length(): number {
    return this.end - this.first;
  }

  /** The measure of all its items. Empty if it has none. */
  get greatest(): readonly number[] {
    if (this.#greatest) return this.#greatest;
    const greatest: number[] = [];
    for (const { start, data, count, cells } of this.runs) {
      const dropped = Math.max(this.first - start, 0);
      for (let cell = Math.floor(dropped / CELL); cell * CELL < count; cell++) {
        const from = Math.max(cell * CELL, dropped),
          to = Math.min((cell + 1) * CELL, count);
        const own = (cells[cell] ??= this.measure(data.subarray(from * this.stride, to * this.stride) as T));
        for (let part = 0; part < own.length; part++) if (!(greatest[part] >= own[part])) greatest[part] = own[part];
      }
    }
    return (this.#greatest = greatest);
  }

  isFull({ data, count }: Run<T>): boolean {
    return data.length === count * this.stride;
  }

  append(items: Numbers): void {
    const { stride, runs } = this;
    for (let at = 0; at < items.length;) {
      if (!runs.length || this.isFull(runs.at(-1)!)) {
        this.#capacity = Math.min(this.#capacity * 2, LARGEST_RUN);
        const data = new this.Type(Math.max(this.#capacity * stride, items.length - at));
        runs.push({ start: this.end, data, count: 0, cells: [] });
      }
      const run = runs.at(-1)!;
      const taken = items.subarray(at, at + run.data.length - run.count * stride);
      run.data.set(taken, run.count * stride);
      run.cells[Math.floor(run.count / CELL)] = undefined;
      run.count += taken.length / stride;
      this.end += taken.length / stride;
      at += taken.length;
    }
    this.#greatest = undefined;
  }

  /** Drops the oldest items, so that at most `count` are left. */
  keepLast(count: number): void {
    if (this.length <= count) return;
    const { runs } = this;
    const first = (this.first = this.end - count);
    while (runs.length && runs[0].start + runs[0].count <= first) runs.shift();
    if (runs.length) runs[0].cells[Math.floor((first - runs[0].start) / CELL)] = undefined;
    this.#greatest = undefined;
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

  toArray(): T {
    const all = new this.Type(this.length * this.stride);
    this.forEach(this.first, this.end, (items, start) => all.set(items, (start - this.first) * this.stride));
    return all;
  }
}
