// Culls a large set of copies by clusters of neighbours.
import { frustumPlanes, type View } from '../../src/camera/view.js';
import type { Repeated } from '../../src/instances/repeated.js';
import { AFFINE } from '../../src/math/affine.js';
import { BOX, boxInPlanes, isWithinSides } from '../../src/math/boxes.js';
import { ORIGIN } from '../../src/math/vectors.js';
import { planesInto } from '../../src/picking/box-tests.js';
import type { Hierarchy } from '../../src/picking/hierarchy.js';
import type { Store } from '../../src/scene/store.js';
import type { CopyBlock } from './copy-block.js';

/** Each costs the main thread a test, and perhaps a draw. */
const MAX_CLUSTERS = 256;
export const SMALLEST_CLUSTER = 512;
/** With more in view, a single draw of all costs less than many of most. */
const NEARLY_ALL = 0.9;

export class Clusters {
  #hierarchy?: Hierarchy;
  #boxes!: Float64Array;

  constructor(readonly block: CopyBlock) {}

  /** The starts and ends of the stretches of the hierarchy's order that are in view; undefined to draw all, in their own order. */
  rangesIn(view: View, { world }: Store, { hierarchy, bounds, copies: { count, row } }: Repeated): number[] | undefined {
    if (!hierarchy.ready) return undefined;
    const planes = planesInto(world.subarray(row * AFFINE), frustumPlanes(view), view.eye);
    if (isWithinSides(bounds!, planes, ORIGIN)) return undefined;
    const size = Math.ceil(count / MAX_CLUSTERS / SMALLEST_CLUSTER) * SMALLEST_CLUSTER;
    if (this.#hierarchy !== hierarchy) {
      this.#hierarchy = hierarchy;
      this.#boxes = hierarchy.boxesOfRuns(size);
      this.block.put(this.block.clusterOrder, hierarchy.order);
    }
    const ranges: number[] = [];
    let kept = 0;
    for (let start = 0; start < count; start += size) {
      if (!boxInPlanes(this.#boxes, (start / size) * BOX, planes, ORIGIN)) continue;
      const end = Math.min(start + size, count);
      if (ranges.at(-1) === start) ranges[ranges.length - 1] = end;
      else ranges.push(start, end);
      kept += size;
    }
    return kept > count * NEARLY_ALL ? undefined : ranges;
  }
}
