// The element-less rows that an axis, a legend or a tool is drawn with. They are filled again for each view.
import { AFFINE, IDENTITY } from '../math/affine.js';
import type { Vec3 } from '../math/types.js';
import { TRANSFORM } from './changes.js';
import type { Content } from './content.js';
import { type Store, UNPICKABLE } from './store.js';
import { DEFAULT_STYLE, type Style } from './style.js';

/** What moves with the view must not be fitted, or the camera would chase it. */
export const unfitted = <T extends Content>(content: T): T =>
  Object.assign(content, { reach: () => -Infinity, cutBy: undefined });

export const movedTo = (point: Vec3): number[] => [...IDENTITY.slice(0, 9), ...point];

export class GuideRows {
  readonly root: number;
  readonly #rows: number[] = [];
  #used = 0;

  /** They take no style from above, where it is meant for the data. Only a cut reaches them, and only if they are `cut`. */
  constructor(
    readonly store: Store,
    parent: number,
    cut: boolean,
  ) {
    const style: { -readonly [Name in keyof Style]?: Style[Name] } = { ...DEFAULT_STYLE };
    if (cut) delete style.clip;
    this.root = store.add(parent);
    store.setStyle(this.root, { ...style, unlit: true, doubleSided: true, noShadow: true, noDecals: true });
    store.setLook(this.root, null, 1, UNPICKABLE);
  }

  /** Shows only what `fill` adds. */
  refill(fill: () => void): void {
    this.#used = 0;
    fill();
    for (const row of this.#rows.slice(this.#used)) if (this.store.content[row]) this.store.setContent(row, undefined);
  }

  /** Makes the next `refill` add so many in the order of their rows, which is how overlays are stacked. */
  reserve(count: number): void {
    while (this.#rows.length < count) this.#rows.push(this.store.add(this.root));
    this.#rows.sort((a, b) => a - b);
  }

  add(content: Content, color: number | null = null, local: readonly number[] = IDENTITY): void {
    const { store } = this;
    const row = (this.#rows[this.#used++] ??= store.add(this.root));
    if (store.content[row] !== content) {
      store.setContent(row, content);
      store.setLook(row, color, 1, 0);
    }
    if (local.every((part, at) => part === store.local[row * AFFINE + at])) return;
    store.local.set(local, row * AFFINE);
    store.touch(row, TRANSFORM);
  }

  destroy(): void {
    for (const row of [...this.#rows, this.root]) this.store.remove(row);
  }
}
