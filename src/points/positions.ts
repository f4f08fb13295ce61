import { BOXES, pivotFor } from '../data/measures.js';
import { boundsOfBox, clearBox, reachOfPoints } from '../math/boxes.js';
import { cached } from '../math/arrays.js';
import type { Bounds, Vec3 } from '../math/types.js';
import { add, dot, ORIGIN } from '../math/vectors.js';
import { type BoxTest, Hierarchy, MAX_LINEAR_SEARCH } from '../picking/hierarchy.js';
import { GrowingList, type Run } from '../values/growing-list.js';

export type Floats = Float32Array | Float64Array;

/** With more points, building the hierarchy during a pick would be felt. */
const SLOW_TO_PICK = 20_000;

/** Where a cloud's points are. It outlives changes of colour and size, and so do its bounds and hierarchies. */
export class PointPositions extends GrowingList<Floats, Float64Array> {
  readonly #hierarchies = new WeakMap<Run<Floats>, Hierarchy>();
  #pivot: Vec3;

  /** `points` are measured from `origin`. */
  constructor(
    points: Floats,
    readonly origin: Vec3 = ORIGIN,
  ) {
    super(points, 3, Float64Array, BOXES);
    this.#pivot = origin;
  }

  get bounds(): Bounds | null {
    const own = boundsOfBox(this.tree.summary);
    return own && { min: add(this.origin, own.min), max: add(this.origin, own.max) };
  }

  get pivot(): Vec3 {
    const { bounds } = this;
    return bounds ? (this.#pivot = pivotFor(bounds, this.#pivot)) : this.#pivot;
  }

  reach(x: number, y: number, z: number): number {
    let most = -Infinity;
    this.forEach(this.first, this.end, (points) => (most = Math.max(most, reachOfPoints(points, x, y, z))));
    return most + dot(this.origin, [x, y, z]);
  }

  /** As for a `Hierarchy`, in the space of `origin`. A point is visited with its number, and where it is in an array. */
  search(test: BoxTest, limit: { far: number }, visit: (point: number, data: Floats, at: number) => void): void {
    for (const run of this.runs) {
      const { start, data, count } = run;
      const dropped = Math.max(this.first - start, 0);
      if (count > MAX_LINEAR_SEARCH && this.isFull(run))
        this.hierarchyOf(run).search(test, limit, (item) => item < dropped || visit(start + item, data, item * 3));
      else for (let item = dropped; item < count; item++) visit(start + item, data, item * 3);
    }
  }

  prepare(): void {
    if (this.length > SLOW_TO_PICK) for (const run of this.runs) if (this.isFull(run)) void this.hierarchyOf(run).prepare();
  }

  protected hierarchyOf(run: Run<Floats>): Hierarchy {
    const { data, count } = run;
    const measure = (point: number, box: Float64Array): void => {
      for (let axis = 0; axis < 3; axis++) box[axis] = box[axis + 3] = data[point * 3 + axis];
      if (Number.isNaN(box[0] + box[1] + box[2])) clearBox(box);
    };
    return cached(this.#hierarchies, run, () => new Hierarchy(count, measure));
  }
}
