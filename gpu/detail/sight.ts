// Gives each frame of a heavy scene its `sight`. That is found on the CPU, so that what is hidden costs no draw, and no pass is split.
import { RowBoxes } from '../../src/occlusion/items.js';
import { Occluders } from '../../src/occlusion/occluders.js';
import { Screen } from '../../src/occlusion/screen.js';
import { Sight } from '../../src/occlusion/sight.js';
import type { Changes } from '../../src/scene/changes.js';
import { ROW } from '../common.wgsl.js';
import type { Frame } from '../frame.js';
import { type Pass, Subsystem } from '../painter.js';
import { SEE_THROUGH } from '../surfaces/surface.wgsl.js';

/** Even a phone draws fewer in about the time that the search takes. */
const LEAST_TRIANGLES = 200_000;
/** After a search that did not pay, a viewport goes without for so many frames. */
const REST_FRAMES = 15;

export class SightPass extends Subsystem implements Pass {
  static readonly id = 'SightPass';
  readonly #rows = new RowBoxes(this.scene.store);
  readonly #occluders = new Occluders(this.scene.store, this.#rows);
  #screen?: Screen;

  sync(changes: Changes): void {
    this.#rows.sync(changes);
  }

  begin(frame: Frame): void {
    if (!frame.detail || this.#rows.triangles < LEAST_TRIANGLES) return;
    const state = frame.viewport.state(this, () => ({ rest: 0, destroy() {} }));
    if (state.rest-- > 0) return;
    const { u32 } = this.scene.rows;
    const isSolid = (row: number): boolean =>
      !!frame.painterOf(row)?.isOpaque?.(row) && !(u32[row * ROW.words + ROW.at.extra] & SEE_THROUGH);
    const screen = (this.#screen = new Screen(frame.view, frame.width, frame.height, this.#screen));
    this.#rows.refit();
    if (!this.#occluders.draw(screen, isSolid)) return;
    const sight = new Sight(screen, this.#rows);
    if (sight.paid) frame.sight = sight;
    else state.rest = REST_FRAMES;
  }

  /** Resolves once the work that frames have started is done. */
  async settled(): Promise<void> {
    await Promise.all([...this.#rows.building, this.#occluders.preparing]);
  }
}
