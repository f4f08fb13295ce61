import { cycles } from '../math/clock.js';
import type { Vec2 } from '../math/types.js';
import type { Picture } from '../scene/picture.js';
import { Label, type LabelLook } from './label.js';

export interface BillboardLook extends LabelLook {
  /** Without one, it is a rectangle of its colour. */
  readonly picture: Picture | null;
  readonly additive: boolean;
  /** Columns and rows. */
  readonly sheet: Vec2;
  readonly frame: number;
  readonly fps: number;
}

/** Pixels fainter than this are not picked. */
const MIN_ALPHA = 0.05;

/** The cell of its sheet that shows at a time in seconds. */
export const cellAt = ({ sheet: [columns, rows], frame, fps }: BillboardLook, time: number): number =>
  (frame + Math.floor(cycles(fps / (columns * rows), time) * columns * rows)) % (columns * rows);

export class Billboard extends Label<BillboardLook> {
  constructor(look: BillboardLook) {
    super('billboard', look);
  }

  override covers(u: number, v: number, time: number): boolean {
    const { picture, sheet } = this.look;
    const [columns, rows] = sheet;
    const cell = cellAt(this.look, time);
    return !picture || picture.alphaAt(((cell % columns) + u) / columns, (Math.floor(cell / columns) + v) / rows) > MIN_ALPHA;
  }
}
