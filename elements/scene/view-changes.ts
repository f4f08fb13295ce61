// Tells each of a scene's views of the changes to the store that it may show, so that the others need not draw.
import { frustumPlanes, windowOf } from '../../src/camera/view.js';
import { withRoom } from '../../src/math/arrays.js';
import { BOX, boxInPlanes, isEmptyBox } from '../../src/math/boxes.js';
import type { Changes } from '../../src/scene/changes.js';
import type { SceneHost } from '../core/host.js';
import type { D3Light } from '../d3-light.js';
import type { SceneView } from './view.js';

/** In pixels: how far outside a view a surface may lie, and yet reach into it with its edges or its outline. */
const BLEED = 32;

// Where a row shows.
const NOWHERE = 0;
const IN_ITS_BOX = 1;
/** Lights, decals, and what is sized in pixels. */
const ANYWHERE = 2;

class ViewChanges {
  readonly #changes: Changes;
  /** By row, as they were when the views were last told. */
  #boxes = new Float64Array(0);
  #extents = new Uint8Array(0);
  #version = -1;

  constructor(readonly host: SceneHost) {
    this.#changes = host.store.watch();
    // What came before it is not known.
    host.requestFrame();
  }

  #extentOf(row: number): number {
    const { store } = this.host;
    const content = store.shown(row);
    if (!content) return NOWHERE;
    return content.kind === 'surface' && !content.padding && !isEmptyBox(store.boxes, row * BOX) ? IN_ITS_BOX : ANYWHERE;
  }

  /** The scene's own view has pins to move, and shadows fall into a view from outside it. */
  #seesAll(view: SceneView): boolean {
    const { main, scene, lights } = this.host;
    return view === main || scene.parsed.groundShadow || [...lights].some((light) => (light as D3Light).parsed.shadow);
  }

  /** Whether a changed row was in a view, is now, or carries its camera or a tool that it shows. */
  #sees({ camera, frameLoop: { drawn: view } }: SceneView): boolean {
    if (!view || this.#changes.bits[camera.storeRow]) return true;
    const planes = frustumPlanes(
      { ...view, near: 0, far: Infinity },
      windowOf(view, { x: -BLEED, y: -BLEED, width: view.width + 2 * BLEED, height: view.height + 2 * BLEED }),
    );
    const shows = (extent: number, boxes: Float64Array, row: number): boolean =>
      extent === ANYWHERE || (extent === IN_ITS_BOX && (view.near < 0 || boxInPlanes(boxes, row * BOX, planes, view.eye)));
    const { rows, count } = this.#changes;
    const { boxes } = this.host.store;
    const showedOrShows = (row: number): boolean =>
      shows(this.#extents[row], this.#boxes, row) || shows(this.#extentOf(row), boxes, row);
    return rows.subarray(0, count).some(showedOrShows) || !!this.host.tools?.haveChangedIn(view);
  }

  /** The store must be up to date. */
  tell(): void {
    if (this.#version === this.host.store.version) return;
    for (const view of this.host.views) if (this.#seesAll(view) || this.#sees(view)) view.requestFrame();
    this.skip();
  }

  /** Passes over the changes so far, such as the rows that were laid out for one view. */
  skip(): void {
    const { boxes, size, version } = this.host.store;
    this.#version = version;
    const { rows, count } = this.#changes;
    const kept = (this.#boxes = withRoom(this.#boxes, size * BOX));
    this.#extents = withRoom(this.#extents, size);
    for (const row of rows.subarray(0, count)) {
      this.#extents[row] = this.#extentOf(row);
      for (let at = row * BOX; at < (row + 1) * BOX; at++) kept[at] = boxes[at];
    }
    this.#changes.clear();
  }

  destroy(): void {
    this.host.store.unwatch(this.#changes);
  }
}

/** Call it when a scene has gained or lost a view. */
export function followChanges(host: SceneHost): void {
  if (host.views.size > 1) return void (host.changes ??= new ViewChanges(host));
  host.changes?.destroy();
  host.changes = undefined;
}
