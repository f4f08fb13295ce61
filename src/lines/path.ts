import { boundsOfPoints, centreOf, clearBox, reachOfPoints } from '../math/boxes.js';
import type { Bounds, Vec3 } from '../math/types.js';
import { type BoxTest, Hierarchy, MAX_LINEAR_SEARCH } from '../picking/hierarchy.js';
import { hasGaps } from '../values/data-lists.js';

export type Topology = 'polyline' | 'loop' | 'segments';

/** With more segments, building the hierarchy during a pick would be felt. */
const SLOW_TO_PICK = 20_000;

/** The points with NaN for each that ends no segment, as between two gaps: nothing is drawn there. */
export function withoutStrays(points: Float64Array, topology: Topology): Float64Array {
  const count = points.length / 3;
  const isThere = (point: number): boolean => points[(topology === 'loop' ? (point + count) % count : point) * 3] > -Infinity;
  let kept = points;
  for (let point = 0; point < count; point++) {
    if (!isThere(point) || (topology === 'segments' ? isThere(point ^ 1) : isThere(point - 1) || isThere(point + 1))) continue;
    if (kept === points) kept = points.slice();
    kept.fill(NaN, point * 3, point * 3 + 3);
  }
  return kept;
}

/** A line's points. It outlives changes of style, and so do its bounds and hierarchy. A point that is NaN is a gap. */
export class LinePath {
  readonly count: number;
  readonly segments: number;
  readonly bounds: Bounds | null;
  readonly pivot?: Vec3;
  readonly hasGaps: boolean;
  /** How many points the line has lost from its start. */
  readonly first: number;
  readonly #stride: number;
  #built?: Hierarchy;
  #ends?: Float64Array;

  constructor(
    readonly points: Float64Array,
    readonly topology: Topology,
    measured?: Pick<LinePath, 'bounds' | 'pivot' | 'hasGaps' | 'first'>,
  ) {
    const count = (this.count = points.length / 3);
    this.segments = count < 2 ? 0 : topology === 'segments' ? count >> 1 : topology === 'loop' ? count : count - 1;
    this.#stride = topology === 'segments' ? 6 : 3;
    this.hasGaps = measured?.hasGaps ?? hasGaps(points);
    this.bounds = !this.segments ? null : measured ? measured.bounds : boundsOfPoints(this.#drawn);
    this.pivot = this.bounds ? (measured?.pivot ?? centreOf(this.bounds)) : undefined;
    this.first = measured?.first ?? 0;
  }

  get #drawn(): Float64Array {
    return (this.#ends ??= this.hasGaps ? withoutStrays(this.points, this.topology) : this.points);
  }

  /** Whether either of its ends is a gap. */
  isMissing(segment: number): boolean {
    return this.hasGaps && Number.isNaN(this.points[this.startOf(segment)] + this.points[this.endOf(segment)]);
  }

  reach(x: number, y: number, z: number): number {
    return reachOfPoints(this.#drawn, x, y, z);
  }

  /** Where a segment's ends are in `points`. */
  startOf(segment: number): number {
    return segment * this.#stride;
  }

  endOf(segment: number): number {
    return segment === this.count - 1 ? 0 : this.startOf(segment) + 3;
  }

  lengthOf(segment: number): number {
    if (this.isMissing(segment)) return 0;
    const { points } = this;
    const a = this.startOf(segment),
      b = this.endOf(segment);
    return Math.sqrt((points[b] - points[a]) ** 2 + (points[b + 1] - points[a + 1]) ** 2 + (points[b + 2] - points[a + 2]) ** 2);
  }

  get length(): number {
    let total = 0;
    for (let segment = 0; segment < this.segments; segment++) total += this.lengthOf(segment);
    return total;
  }

  /** As for a `Hierarchy`, over the segments that are not missing. */
  search(test: BoxTest, limit: { far: number }, visit: (segment: number) => void): void {
    this.searchAll(test, limit, this.hasGaps ? (segment) => this.isMissing(segment) || visit(segment) : visit);
  }

  protected searchAll(test: BoxTest, limit: { far: number }, visit: (segment: number) => void): void {
    if (this.segments > MAX_LINEAR_SEARCH) return this.#hierarchy.search(test, limit, visit);
    for (let segment = 0; segment < this.segments; segment++) visit(segment);
  }

  prepare(): void {
    if (this.segments > SLOW_TO_PICK) void this.#hierarchy.prepare();
  }

  get #hierarchy(): Hierarchy {
    const { points } = this;
    return (this.#built ??= new Hierarchy(this.segments, (segment, box) => {
      if (this.isMissing(segment)) return void clearBox(box);
      const a = this.startOf(segment),
        b = this.endOf(segment);
      for (let axis = 0; axis < 3; axis++) {
        box[axis] = Math.min(points[a + axis], points[b + axis]);
        box[axis + 3] = Math.max(points[a + axis], points[b + axis]);
      }
    }));
  }
}
