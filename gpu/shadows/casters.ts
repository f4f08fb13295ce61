// Follows the rows that cast shadows, to tell which maps a change has spoilt.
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
  private readonly styles: (Style | undefined)[] = [];
  private boxes = new Float64Array(0);
  /** Holds them all, and is tight unless `loose`. */
  private readonly all = clearBox(new Float64Array(BOX));
  private loose = false;

  constructor(private readonly store: Store) {
    for (let row = 0; row < store.size; row++) this.follow(row, CONTENT);
  }

  sync({ rows, bits, count }: Changes): void {
    for (let index = 0; index < count; index++) this.follow(rows[index], bits[rows[index]]);
  }

  private follow(row: number, bits: number): void {
    const { store, styles, changed, all } = this;
    const casts =
      store.shown(row)?.triangles && !store.style[row].noShadow && store.opacity[row] * alphaOf(store.colorOf(row)) === 1;
    const [old, style] = [styles[row], casts ? store.style[row] : undefined];
    put(styles, row, style);
    const recut = bits & STYLE && (old?.clip || style?.clip);
    const sameShape = !recut && old?.material === style?.material && old?.map?.opaque === style?.map?.opaque;
    if (old ? style && sameShape && !(bits & (TRANSFORM | CONTENT)) : !style) return;
    const at = row * BOX;
    const boxes = (this.boxes = withRoom(this.boxes, at + BOX));
    if (old) growBox(changed, boxes, at);
    for (let part = 0; part < BOX; part++) {
      const side = store.boxes[at + part];
      // Only one that leaves a side of the whole can shrink it.
      if (old && boxes[at + part] === all[part] && !(style && side === all[part])) this.loose = true;
      boxes[at + part] = side;
    }
    if (!style) return;
    growBox(changed, boxes, at);
    growBox(all, boxes, at);
  }

  get bounds(): Bounds | null {
    const { styles, boxes, all } = this;
    if (this.loose) {
      clearBox(all);
      for (let row = 0; row < styles.length; row++) if (styles[row]) growBox(all, boxes, row * BOX);
      this.loose = false;
    }
    return boundsOfBox(all);
  }
}
