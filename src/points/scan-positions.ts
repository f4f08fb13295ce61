// Where the points of one piece of a laser scan are. A scan may have dozens of pieces, so none may visit all its points to answer.
// A scanner writes neighbours together, which makes the boxes of the list's own spans a hierarchy that costs nothing.
import { reachOfBox, reachOfPoints } from '../math/boxes.js';
import { dot } from '../math/vectors.js';
import type { BoxTest } from '../picking/hierarchy.js';
import type { Span } from '../values/growing-list.js';
import { type Floats, PointPositions } from './positions.js';

/** In a shuffled scan every span reaches about as far. Past this many, a span's box stands for its points. */
const MAX_MEASURED_SPANS = 8;

/** Pieces build their hierarchies in turn, since their short tasks side by side would hold up the page. */
let building = Promise.resolve();

export class ScanPositions extends PointPositions {
  #queued = false;

  override reach(x: number, y: number, z: number): number {
    const { data } = this.runs[0];
    const limitOf = ({ summary }: Span<Float64Array>): number => reachOfBox(summary, 0, x, y, z);
    let [most, measured] = [-Infinity, 0];
    const visit = (span: Span<Float64Array>): void => {
      if (!(limitOf(span) > most)) return;
      if (measured === MAX_MEASURED_SPANS) most = limitOf(span);
      else if (span.halves.length) span.halves.toSorted((a, b) => limitOf(b) - limitOf(a)).forEach(visit);
      else {
        most = Math.max(most, reachOfPoints(data.subarray(span.from * 3, span.to * 3), x, y, z));
        measured++;
      }
    };
    visit(this.tree);
    return most + dot(this.origin, [x, y, z]);
  }

  override search(test: BoxTest, limit: { far: number }, visit: (point: number, data: Floats, at: number) => void): void {
    const [run] = this.runs;
    if (this.hierarchyOf(run).ready) return super.search(test, limit, visit);
    const searchSpan = ({ summary, halves, start, size }: Span<Float64Array>): void => {
      const entry = test(summary, 0, 0);
      if (entry === Infinity || entry > limit.far) return;
      if (halves.length) halves.forEach(searchSpan);
      else for (let point = start; point < Math.min(start + size, run.count); point++) visit(point, run.data, point * 3);
    };
    searchSpan(this.tree);
  }

  override prepare(): void {
    if (this.#queued) return;
    this.#queued = true;
    // A scan that is removed while it waits is neither kept nor built.
    const piece = new WeakRef(this);
    building = building.then(() => ScanPositions.#build(piece.deref()));
  }

  static #build(piece?: ScanPositions): Promise<void> | undefined {
    return piece?.hierarchyOf(piece.runs[0]).prepare();
  }
}
