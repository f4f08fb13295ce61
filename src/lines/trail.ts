// The lists of a line that grows at its end, and may lose its start.
import { BOXES, originFor, pivotFor, RANGES } from '../data/measures.js';
import { type Range, type ValueList, without } from '../data/values.js';
import { boundsOfBox, isEmptyBox, reachOfBox, reachOfPoints } from '../math/boxes.js';
import type { Vec3 } from '../math/types.js';
import type { BoxTest } from '../picking/hierarchy.js';
import { hasGaps } from '../values/data-lists.js';
import { checkAppended, ContiguousList, type Span } from '../values/growing-list.js';
import { LinePath, type Topology, withoutStrays } from './path.js';

/** A pick tries every segment of a leaf. */
const LEAF = 256;
/** A long line is fitted by the boxes of at least this many stretches. Its exact reach may take a look at every point. */
const FITTED_STRETCHES = 8;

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

type PointList = ContiguousList<Float64Array, Float64Array>;

/** The ends of the segments of one leaf, which is never closed. */
const endsIn = (leaf: Float64Array, topology: Topology): Float64Array =>
  topology !== 'segments' && leaf.length > 3 && !leaf.includes(NaN)
    ? leaf
    : withoutStrays(leaf, topology === 'loop' ? 'polyline' : topology);

function pointListOf(points: Float64Array, topology: Topology, first = 0): PointList {
  const boxes = { ...BOXES, leaf: LEAF, of: (leaf: Float64Array) => BOXES.of(endsIn(leaf, topology)) };
  return new ContiguousList<Float64Array, Float64Array>(points, 3, Float64Array, boxes, first);
}

/** It is searched and fitted by its list's tree of boxes, most of which outlasts it. */
class TrailPath extends LinePath {
  readonly #tree: Span<Float64Array>;
  /** The ends of a loop's last segment, which is in no leaf. */
  readonly #closing: Float64Array;

  constructor({ tree, items, first }: PointList, topology: Topology, gaps: boolean, oldPivot?: Vec3) {
    const ends = topology === 'loop' ? [...items.subarray(-3), ...items.subarray(0, 3)] : [];
    const closing = withoutStrays(Float64Array.from(ends), 'segments');
    const bounds = boundsOfBox(BOXES.join(tree.summary, BOXES.of(closing)));
    super(items, topology, { bounds, pivot: bounds ? pivotFor(bounds, oldPivot) : undefined, hasGaps: gaps, first });
    this.#tree = tree;
    this.#closing = closing;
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
      if (span.size > LEAF && span.size * FITTED_STRETCHES <= this.count) return bound(span);
      const [a, b] = span.halves;
      if (a) return bound(a) > bound(b) ? search(b, search(a, most)) : search(a, search(b, most));
      const leaf = this.points.subarray((span.from - this.first) * 3, (span.to - this.first) * 3);
      const mayStray = this.hasGaps || this.topology === 'segments';
      return Math.max(most, reachOfPoints(mayStray ? endsIn(leaf, this.topology) : leaf, x, y, z));
    };
    return search(this.#tree, reachOfPoints(this.#closing, x, y, z));
  }

  override prepare(): void {}
}

export class Trail {
  readonly #points: PointList;
  #known?: PointList;
  readonly #colors?: ContiguousList<Uint32Array>;
  readonly #values?: ContiguousList<Float64Array, Range>;
  #hasGaps: boolean;
  #last?: LineData;

  /** `shown` is what the line has shown of these lists, which its painter need not send again. */
  constructor(
    { points, colors, values }: PointLists,
    readonly topology: Topology,
    readonly maxCount: number,
    shown?: LineData,
  ) {
    this.#points = pointListOf(points, topology);
    if (colors) this.#colors = new ContiguousList<Uint32Array>(colors, 1, Uint32Array);
    if (values) this.#values = new ContiguousList<Float64Array, Range>(values, 1, Float64Array, RANGES);
    if (values && hasGaps(values)) this.#known = pointListOf(without(points, values), topology);
    this.#hasGaps = hasGaps(points);
    this.#last = shown;
    this.#trim();
  }

  get lists(): PointLists {
    return { points: this.#points.items, colors: this.#colors?.items ?? null, values: this.#values?.items ?? null };
  }

  /** Throws, with nothing added, unless the new points have the same lists as the old. */
  append({ points, colors, values }: PointLists): void {
    checkAppended('colors', !!this.#colors, colors, points.length / 3);
    checkAppended('values', !!this.#values, values, points.length / 3);
    if (values && hasGaps(values)) this.#known ??= pointListOf(this.#points.items, this.topology, this.#points.first);
    this.#points.append(points);
    this.#known?.append(without(points, values!));
    if (colors) this.#colors!.append(colors);
    if (values) this.#values!.append(values);
    this.#hasGaps ||= hasGaps(points);
    this.#trim();
  }

  /** Separate segments go in pairs. */
  #trim(): void {
    const { end } = this.#points;
    const odd = this.topology === 'segments' ? (end - this.maxCount) & 1 : 0;
    for (const list of [this.#points, this.#known, this.#colors, this.#values]) list?.keepLast(Math.max(this.maxCount - odd, 0));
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
    return { ...range, origin: originFor(range, oldOrigin), list: this.#values.items, hasGaps: !!this.#known };
  }
}
