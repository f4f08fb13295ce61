import { centreOf, clearBox, reachOfPoints } from '../math/boxes.js';
import { cached } from '../math/arrays.js';
import type { Bounds, Vec3 } from '../math/types.js';
import { add, dot, ORIGIN, scale } from '../math/vectors.js';
import { type BoxTest, Hierarchy, MAX_LINEAR_SEARCH } from '../picking/hierarchy.js';
import { GrowingList, type Run } from '../values/growing-list.js';

export type Floats = Float32Array | Float64Array;

/** With more points, building the hierarchy during a pick would be felt. */
const SLOW_TO_PICK = 20_000;
/** A pivot may lie this many of the cloud's own sides from it, which leaves a float 16 bits for one side. */
export const MAX_DRIFT = 256;

/** How far points reach along −X, −Y, −Z, X, Y and Z. A point with a NaN in it is a gap. */
function reachAlongAxes(points: Floats): number[] {
  let left = Infinity,
    bottom = Infinity,
    back = Infinity,
    right = -Infinity,
    top = -Infinity,
    front = -Infinity;
  for (let at = 0; at < points.length; at += 3) {
    const x = points[at],
      y = points[at + 1],
      z = points[at + 2];
    if (x !== x || y !== y || z !== z) continue;
    if (x < left) left = x;
    if (x > right) right = x;
    if (y < bottom) bottom = y;
    if (y > top) top = y;
    if (z < back) back = z;
    if (z > front) front = z;
  }
  return [-left, -bottom, -back, right, top, front];
}

/** Where a cloud's points are. It outlives changes of colour and size, and so do its bounds and hierarchies. */
export class PointPositions extends GrowingList<Floats> {
  readonly #hierarchies = new WeakMap<Run<Floats>, Hierarchy>();
  #pivot: Vec3;

  /** `points` are measured from `origin`. */
  constructor(
    points: Floats,
    readonly origin: Vec3 = ORIGIN,
  ) {
    super(points, 3, Float64Array, reachAlongAxes);
    this.#pivot = origin;
  }

  get bounds(): Bounds | null {
    const [left, bottom, back, right, top, front] = this.greatest;
    const { origin } = this;
    return -left <= right ? { min: add(origin, scale([left, bottom, back], -1)), max: add(origin, [right, top, front]) } : null;
  }

  /** It stays where it is for as long as that is precise, since moving it sends every point to the GPU again. */
  get pivot(): Vec3 {
    const { bounds } = this;
    const isFar = (value: number, axis: number): boolean =>
      Math.abs(value - this.#pivot[axis]) > MAX_DRIFT * (bounds!.max[axis] - bounds!.min[axis]);
    if (bounds && centreOf(bounds).some(isFar)) this.#pivot = centreOf(bounds);
    return this.#pivot;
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
        this.#hierarchyOf(run).search(test, limit, (item) => item < dropped || visit(start + item, data, item * 3));
      else for (let item = dropped; item < count; item++) visit(start + item, data, item * 3);
    }
  }

  prepare(): void {
    if (this.length > SLOW_TO_PICK) for (const run of this.runs) if (this.isFull(run)) void this.#hierarchyOf(run).prepare();
  }

  #hierarchyOf(run: Run<Floats>): Hierarchy {
    const { data, count } = run;
    const measure = (point: number, box: Float64Array): void => {
      for (let axis = 0; axis < 3; axis++) box[axis] = box[axis + 3] = data[point * 3 + axis];
      if (Number.isNaN(box[0] + box[1] + box[2])) clearBox(box);
    };
    return cached(this.#hierarchies, run, () => new Hierarchy(count, measure));
  }
}
