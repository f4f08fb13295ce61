// Shows a sketch in rows with no element, on a sheet just past the view's near plane.
import { alongAxes, type View } from '../camera/view.js';
import { AFFINE } from '../math/affine.js';
import { TRANSFORM } from '../scene/changes.js';
import type { Content } from '../scene/content.js';
import { GuideRows } from '../scene/guide-rows.js';
import { NO_CULL, type Store, UNPICKABLE } from '../scene/store.js';
import { ROOT } from '../scene/tree.js';
import type { Sketch } from './sketch.js';

/** From x and y in pixels, with a z of 1, to the world. */
function sheetOf(view: View): number[] {
  const { near, far, orthographic, window } = view;
  const depth = orthographic ? near + (far - near) * 1e-5 : near * 1.001;
  const spread = orthographic ? 1 : depth;
  return [
    ...alongAxes(view, ((window.right - window.left) / view.width) * spread, 0, 0),
    ...alongAxes(view, 0, ((window.bottom - window.top) / view.height) * spread, 0),
    ...alongAxes(view, window.left * spread, window.top * spread, depth),
    ...view.eye,
  ];
}

export class SketchRows {
  readonly #rows: GuideRows;
  /** What the last sketch showed, by its marks' keys. */
  #contents = new Map<string, Content>();

  constructor(readonly store: Store) {
    this.#rows = new GuideRows(store, ROOT, false);
    store.setLook(this.#rows.root, null, 1, UNPICKABLE | NO_CULL);
  }

  show({ view, marks }: Sketch): void {
    const { store } = this;
    const rows = this.#rows;
    const old = this.#contents;
    this.#contents = new Map(marks.map(({ key, content }) => [key, old.get(key) ?? content()]));
    rows.reserve(marks.length);
    rows.refill(() => marks.forEach(({ key, color }) => rows.add(this.#contents.get(key)!, color)));
    const sheet = sheetOf(view);
    if (!marks.length || sheet.every((part, at) => part === store.local[rows.root * AFFINE + at])) return;
    store.local.set(sheet, rows.root * AFFINE);
    store.touch(rows.root, TRANSFORM);
  }

  destroy(): void {
    this.#rows.destroy();
  }
}
