// Gives each frame of a heavy scene its `sight`. That is found on the CPU, so that what is hidden costs no draw, and no pass is split.
import { RowBoxes } from '../../src/occlusion/items.js';
import { Occluders } from '../../src/occlusion/occluders.js';
import type { Sight } from '../../src/occlusion/sight.js';
import { Viewer } from '../../src/occlusion/viewer.js';
import type { Changes } from '../../src/scene/changes.js';
import { ROW } from '../common.wgsl.js';
import type { Frame } from '../frame.js';
import { type Pass, Subsystem } from '../painter.js';
import { NO_SHADOW, SEE_THROUGH } from '../surfaces/surface.wgsl.js';
import type { Viewport } from '../viewport.js';

/** Even a phone draws fewer in about the time that the search takes. */
const LEAST_TRIANGLES = 200_000;

export class SightPass extends Subsystem implements Pass {
  static readonly id = 'SightPass';
  readonly #rows = new RowBoxes(this.scene.store);
  readonly #occluders = new Occluders(this.scene.store, this.#rows);

  sync(changes: Changes): void {
    this.#rows.sync(changes);
  }

  begin(frame: Frame): void {
    if (!frame.detail || this.#rows.triangles < LEAST_TRIANGLES) return;
    frame.sight = this.#look(frame, frame.viewport, SEE_THROUGH);
    frame.lookFromLight = (viewport) => frame.lightSights.set(viewport, this.#look(frame, viewport, SEE_THROUGH | NO_SHADOW));
  }

  /** Surfaces with any of the features `open` hide nothing. */
  #look(frame: Frame, viewport: Viewport, open: number): Sight | undefined {
    const { u32 } = this.scene.rows;
    const isSolid = (row: number): boolean =>
      !!frame.painterOf(row)?.isOpaque?.(row) && !(u32[row * ROW.words + ROW.at.extra] & open);
    const { viewer } = viewport.state(this, () => ({ viewer: new Viewer(this.#occluders), destroy() {} }));
    const [width, height] = viewport.size;
    return viewer.look(viewport.view, width, height, isSolid);
  }

  /** Resolves once the work that frames have started is done. */
  async settled(): Promise<void> {
    await Promise.all([...this.#rows.building, this.#occluders.preparing]);
  }
}
