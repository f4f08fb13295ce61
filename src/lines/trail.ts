// The lists of a line that grows at its end, and may lose its start.
import { NO_RANGE, originOf, type Range, unionOf, type ValueList, valueListOf, without } from '../data/values.js';
import { boundsOfBox, boundsOfPoints, BOX, centreOf, clearBox, growBox, reachOfBox, reachOfPoints } from '../math/boxes.js';
import type { Vec3 } from '../math/types.js';
import { subtract } from '../math/vectors.js';
import type { BoxTest } from '../picking/hierarchy.js';
import { hasGaps } from '../values/data-lists.js';
import { formatCount } from '../values/kinds.js';
import { LinePath, type Topology } from './path.js';
import { CELL, SlidingList } from './sliding-list.js';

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

function boxOf(points: Float64Array): Float64Array {
  const bounds = boundsOfPoints(points);
  return bounds ? Float64Array.of(...bounds.min, ...bounds.max) : clearBox(new Float64Array(BOX));
}

/** It is searched and fitted by the boxes of its list's cells, which outlast it. */
class TrailPath extends LinePath {
  readonly #boxes: readonly Float64Array[];

  constructor(list: SlidingList<Float64Array, Float64Array>, topology: Topology, gaps: boolean, oldPivot?: Vec3) {
    const boxes = [...list.cells];
    const all = clearBox(new Float64Array(BOX));
    for (const box of boxes) growBox(all, box, 0);
    const bounds = boundsOfBox(all);
    const distance = (a: Vec3, b: Vec3): number => Math.hypot(...subtract(a, b));
    const stays = bounds && oldPivot && distance(centreOf(bounds), oldPivot) <= MAX_DRIFT * distance(bounds.max, bounds.min);
    super(list.items, topology, { bounds, pivot: stays ? oldPivot : undefined, hasGaps: gaps, first: list.first });
    this.#boxes = boxes;
  }

  /** Where a cell's points start. */
  #startOf(cell: number): number {
    return Math.min(Math.max(cell * CELL - (this.first % CELL), 0), this.count);
  }

  protected override searchAll(test: BoxTest, limit: { far: number }, visit: (segment: number) => void): void {
    const step = this.topology === 'segments' ? 2 : 1;
    this.#boxes.forEach((box, cell) => {
      const entry = box[0] <= box[3] ? test(box, 0, 0) : Infinity;
      if (!(entry < Infinity && entry <= limit.far)) return;
      const end = Math.min(this.#startOf(cell + 1), this.count - 1);
      for (let point = this.#startOf(cell); point < end; point += step) visit(point / step);
    });
    if (this.topology === 'loop') visit(this.count - 1);
  }

  override reach(x: number, y: number, z: number): number {
    const reaches = this.#boxes.map((box) => (box[0] <= box[3] ? reachOfBox(box, 0, x, y, z) : -Infinity));
    const exact = (cell: number): number =>
      reachOfPoints(this.points.subarray(this.#startOf(cell) * 3, this.#startOf(cell + 1) * 3), x, y, z);
    let most = exact(reaches.indexOf(Math.max(...reaches)));
    reaches.forEach((reach, cell) => reach > most && (most = Math.max(most, exact(cell))));
    return most;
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
    this.#points = new SlidingList(points, 3, boxOf);
    if (colors) this.#colors = new SlidingList(colors, 1);
    if (values) this.#values = new SlidingList(values, 1, valueListOf);
    if (values && hasGaps(values)) this.#known = new SlidingList(without(points, values), 3, boxOf);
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
    const range = this.#values.cells.reduce(unionOf, NO_RANGE);
    const best = originOf(range);
    const stays = oldOrigin !== undefined && best && Math.abs(best - oldOrigin) <= MAX_DRIFT * (range.max - range.min);
    return { ...range, origin: stays ? oldOrigin : best, list: this.#values.items, hasGaps: !!this.#known };
  }
}
