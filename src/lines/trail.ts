// The lists of a line that grows at its end, and may lose its start.
import { originOf, type Range, unionOf, type ValueList, valueListOf, without } from '../data/values.js';
import {
  boundsOfBox,
  boundsOfPoints,
  BOX,
  centreOf,
  clearBox,
  growBox,
  isEmptyBox,
  reachOfBox,
  reachOfPoints,
} from '../math/boxes.js';
import type { Vec3 } from '../math/types.js';
import { subtract } from '../math/vectors.js';
import type { BoxTest } from '../picking/hierarchy.js';
import { hasGaps } from '../values/data-lists.js';
import { formatCount } from '../values/kinds.js';
import { LinePath, type Topology } from './path.js';
import { type Measure, SlidingList, type Span } from './sliding-list.js';

/** A pivot, or the origin of values, stays until it is this many times their own size away. Moving it sends them all again. */
const MAX_DRIFT = 64;

export interface PointLists {
  readonly points: Float64Array;
  readonly colors: Uint32Array | null;
  readonly values: Float64Array | null;
}

/** What a line shows of its lists. `known` is its path less the points whose values are NaN, if there are any. */
export interface LineData {
  readonly path: LinePath;
  readonly known: LinePath | null;
  readonly colors: Uint32Array | null;
  readonly values: ValueList | null;
}

const BOXES: Measure<Float64Array, Float64Array> = {
  of(points) {
    const bounds = boundsOfPoints(points);
    return bounds ? Float64Array.of(...bounds.min, ...bounds.max) : clearBox(new Float64Array(BOX));
  },
  join(a, b) {
    const box = a.slice();
    growBox(box, b, 0);
    return box;
  },
};

const RANGES: Measure<Float64Array, Range> = { of: valueListOf, join: unionOf };

/** It is searched and fitted by its list's tree of boxes, most of which outlasts it. */
class TrailPath extends LinePath {
  readonly #tree: Span<Float64Array>;

  constructor(list: SlidingList<Float64Array, Float64Array>, topology: Topology, gaps: boolean, oldPivot?: Vec3) {
    const { tree, items, first } = list;
    const bounds = boundsOfBox(tree.summary);
    const distance = (a: Vec3, b: Vec3): number => Math.hypot(...subtract(a, b));
    const stays = bounds && oldPivot && distance(centreOf(bounds), oldPivot) <= MAX_DRIFT * distance(bounds.max, bounds.min);
    super(items, topology, { bounds, pivot: stays ? oldPivot : undefined, hasGaps: gaps, first });
    this.#tree = tree;
  }

  protected override searchAll(test: BoxTest, limit: { far: number }, visit: (segment: number) => void): void {
    const step = this.topology === 'segments' ? 2 : 1;
    const search = ({ summary, halves, from, to }: Span<Float64Array>): void => {
      const entry = isEmptyBox(summary) ? Infinity : test(summary, 0, 0);
      if (!(entry < Infinity && entry <= limit.far)) return;
      if (halves.length) return halves.forEach(search);
      for (let point = from; point < to - 1; point += step) visit((point - this.first) / step);
    };
    search(this.#tree);
    if (this.topology === 'loop') visit(this.count - 1);
  }

  override reach(x: number, y: number, z: number): number {
    const bound = ({ summary }: Span<Float64Array>): number =>
      isEmptyBox(summary) ? -Infinity : reachOfBox(summary, 0, x, y, z);
    const search = (span: Span<Float64Array>, most: number): number => {
      if (bound(span) <= most) return most;
      const [a, b] = span.halves;
      if (a) return bound(a) > bound(b) ? search(b, search(a, most)) : search(a, search(b, most));
      return Math.max(
        most,
        reachOfPoints(this.points.subarray((span.from - this.first) * 3, (span.to - this.first) * 3), x, y, z),
      );
    };
    return search(this.#tree, -Infinity);
  }

  override prepare(): void {}
}

export class Trail {
  readonly #points: SlidingList<Float64Array, Float64Array>;
  #known?: SlidingList<Float64Array, Float64Array>;
  readonly #colors?: SlidingList<Uint32Array>;
  readonly #values?: SlidingList<Float64Array, Range>;
  #hasGaps: boolean;
  #last?: LineData;

  /** `shown` is what the line has shown of these lists, which its painter need not send again. */
  constructor(
    { points, colors, values }: PointLists,
    readonly topology: Topology,
    readonly maxCount: number,
    shown?: LineData,
  ) {
    this.#points = new SlidingList(points, 3, BOXES);
    if (colors) this.#colors = new SlidingList(colors, 1);
    if (values) this.#values = new SlidingList(values, 1, RANGES);
    if (values && hasGaps(values)) this.#known = new SlidingList(without(points, values), 3, BOXES);
    this.#hasGaps = hasGaps(points);
    this.#last = shown;
    this.#trim();
  }

  get lists(): PointLists {
    return { points: this.#points.items, colors: this.#colors?.items ?? null, values: this.#values?.items ?? null };
  }

  /** Throws, with nothing added, unless the new points have the same lists as the old. */
  append({ points, colors, values }: PointLists): void {
    const count = points.length / 3;
    for (const [name, list, added] of [
      ['colors', this.#colors, colors],
      ['values', this.#values, values],
    ] as const) {
      if (added && !list) throw new TypeError(`the points before these have no ${name}`);
      if (list && (added?.length ?? 0) !== count)
        throw new TypeError(
          `${name} has ${formatCount(added?.length ?? 0)} entries; expected one for each of the ${formatCount(count)} points`,
        );
    }
    if (values && hasGaps(values)) this.#known ??= this.#points.copy();
    this.#points.append(points);
    this.#known?.append(without(points, values!));
    if (colors) this.#colors!.append(colors);
    if (values) this.#values!.append(values);
    this.#hasGaps ||= hasGaps(points);
    this.#trim();
  }

  /** Separate segments go in pairs. */
  #trim(): void {
    const over = this.#points.end - this.maxCount;
    const first = Math.min(this.topology === 'segments' ? over + (over & 1) : over, this.#points.end);
    for (const list of [this.#points, this.#known, this.#colors, this.#values]) list?.dropBefore(first);
  }

  /** As it is now. Later changes leave the result alone. */
  read(): LineData {
    const last = this.#last;
    const path = new TrailPath(this.#points, this.topology, this.#hasGaps, last?.path.pivot);
    const known = this.#known ? new TrailPath(this.#known, this.topology, true, last?.known?.pivot) : null;
    return (this.#last = { path, known, colors: this.#colors?.items ?? null, values: this.#readValues(last?.values?.origin) });
  }

  #readValues(oldOrigin?: number): ValueList | null {
    if (!this.#values) return null;
    const range = this.#values.tree.summary;
    const best = originOf(range);
    const stays = oldOrigin !== undefined && best && Math.abs(best - oldOrigin) <= MAX_DRIFT * (range.max - range.min);
    return { ...range, origin: stays ? oldOrigin : best, list: this.#values.items, hasGaps: !!this.#known };
  }
}
