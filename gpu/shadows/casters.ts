// Follows the rows that cast shadows, to tell which maps a change has made stale.
import { put, withRoom } from '../../src/math/arrays.js';
import { boundsOfBox, BOX, clearBox, growBox } from '../../src/math/boxes.js';
import type { Bounds } from '../../src/math/types.js';
import { type Changes, CONTENT, STYLE, TRANSFORM } from '../../src/scene/changes.js';
import type { Store } from '../../src/scene/store.js';
import type { Style } from '../../src/scene/style.js';
import { alphaOf } from '../../src/values/color.js';

export class Casters {
  /** Holds where changed casters were and are. Its reader clears it. */
  readonly changed = clearBox(new Float64Array(BOX));
  /** Undefined for a row that casts nothing. */
  readonly #styles: (Style | undefined)[] = [];
  #boxes = new Float64Array(0);
  /** Holds them all, and is tight unless `loose`. */
  readonly #all = clearBox(new Float64Array(BOX));
  #loose = false;

  constructor(readonly store: Store) {
    for (let row = 0; row < store.size; row++) this.#follow(row, CONTENT);
  }

  sync({ rows, bits, count }: Changes): void {
    for (let index = 0; index < count; index++) this.#follow(rows[index], bits[rows[index]]);
  }

  #follow(row: number, bits: number): void {
    const { changed, store } = this;
    const content = store.shown(row);
    const casts =
      content?.triangles &&
      !content.backdrop &&
      !store.style[row].noShadow &&
      store.opacity[row] * alphaOf(store.colorOf(row)) === 1;
    const [old, style] = [this.#styles[row], casts ? store.style[row] : undefined];
    put(this.#styles, row, style);
    const recut = bits & STYLE && (old?.clip || style?.clip);
    const sameShape = !recut && old?.material === style?.material && old?.map?.opaque === style?.map?.opaque;
    if (old ? style && sameShape && !(bits & (TRANSFORM | CONTENT)) : !style) return;
    const at = row * BOX;
    const boxes = (this.#boxes = withRoom(this.#boxes, at + BOX));
    if (old) growBox(changed, boxes, at);
    for (let part = 0; part < BOX; part++) {
      const side = store.boxes[at + part];
      // Only one that leaves a side of the whole can shrink it.
      if (old && boxes[at + part] === this.#all[part] && !(style && side === this.#all[part])) this.#loose = true;
      boxes[at + part] = side;
    }
    if (!style) return;
    growBox(changed, boxes, at);
    growBox(this.#all, boxes, at);
  }

  get bounds(): Bounds | null {
    const boxes = this.#boxes;
    if (this.#loose) {
      clearBox(this.#all);
      for (let row = 0; row < this.#styles.length; row++) if (this.#styles[row]) growBox(this.#all, boxes, row * BOX);
      this.#loose = false;
    }
    return boundsOfBox(this.#all);
  }
}
