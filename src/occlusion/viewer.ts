// One view's searches for what is hidden. They go on only as often as they pay, so a scene that hides little spends little on them.
import type { View } from '../camera/view.js';
import { BUDGET, type Occluders } from './occluders.js';
import { Raster } from './raster.js';
import { Screen } from './screen.js';
import { Sight } from './sight.js';

/** What each frame may spend in vain, in cells filled: under a tenth of a millisecond. */
const ALLOWANCE = 12_000;
/** Enough for a few searches, since the first ones only start the work on hierarchies and patches. */
const MAX_CREDIT = 3 * BUDGET;
/** What a spared triangle earns. This takes a small GPU to draw a hundred million a second. */
const CELLS_PER_SPARED = 2;
/** What the hierarchy of rows spends to follow one. */
const CELLS_PER_MOVE = 256;

export class Viewer {
  #credit = MAX_CREDIT;
  #lastGain?: () => number;
  #raster?: Raster;

  constructor(readonly occluders: Occluders) {}

  /** For a target of this size, and valid until the next call. `isSolid` tells the rows whose triangles all write depth. */
  look(view: View, width: number, height: number, isSolid: (row: number) => boolean): Sight | undefined {
    // The last search is paid for only now, since its frame went on to test clusters with it.
    this.#credit = Math.min(this.#credit + ALLOWANCE + (this.#lastGain?.() ?? 0), MAX_CREDIT);
    this.#lastGain = undefined;
    const { occluders } = this;
    const { rows } = occluders;
    if (this.#credit < 0) return;
    const isReady = rows.refit();
    this.#credit -= rows.moves * CELLS_PER_MOVE;
    if (!isReady) return;
    const screen = new Screen(view, width, height, this.#raster?.screen);
    const raster = (this.#raster = new Raster(screen, this.#raster));
    const hasOccluders = occluders.draw(raster, isSolid);
    const sight = hasOccluders ? Sight.find(screen, rows) : undefined;
    // With thousands of rows in sight, the next search would give up too.
    if (hasOccluders && !sight) this.#credit = Math.min(this.#credit, -BUDGET);
    this.#lastGain = () => (sight?.spared ?? 0) * CELLS_PER_SPARED - raster.cost;
    return sight;
  }
}
