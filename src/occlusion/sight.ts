// Finds what a view can see past its occluders. It goes by this frame's camera and rows alone, so no turn, cut or edit can leave a hole.
import type { Geometry } from '../geometry/geometry.js';
import { Repeated } from '../instances/repeated.js';
import { AFFINE } from '../math/affine.js';
import { BOX } from '../math/boxes.js';
import { measureBox } from '../scene/measure.js';
import { eachCopy, type RowBoxes } from './items.js';
import { type Screen, WORLD } from './screen.js';

/** Past so many rows or copies in sight, a search goes on only while a fair share of its tests find something hidden. */
const FEW = 2048;
const SHOWN_FOR_EACH_COVERED = 4;
/** More than this would cost the main thread too much. */
const MOST = 16_384;

const [matrix, box] = [new Float64Array(AFFINE), new Float64Array(BOX)];

/** What one view sees. Its `screen` is valid until another view is looked at. */
export class Sight {
  /** A bit for each row that is hidden or out of view. Only surfaces and their copies ever are. */
  readonly hidden: Uint32Array<ArrayBuffer>;
  /** The copies that may show, in ascending order, by row. A row that is not here shows all of them, or is hidden. */
  readonly copies = new Map<number, Uint32Array>();
  /** Of the rows and copies that may show. */
  triangles = 0;
  /** False if it gave up, since too little was hidden. */
  readonly paid: boolean;

  /** The occluders must have been drawn into the screen. */
  constructor(
    readonly screen: Screen,
    readonly rows: RowBoxes,
  ) {
    const { store, paddings } = rows;
    const found: number[] = [];
    screen.place(WORLD);
    screen.covered = 0;
    this.paid = rows.each(
      (boxes, at, padding) => screen.mayShow(boxes, at, padding),
      (row) => !screen.mayShow(store.boxes, row * BOX, paddings[row]) || this.#pays(found.push(row)),
    );
    this.hidden = this.paid ? rows.members.slice() : new Uint32Array(rows.members.length);
    if (!this.paid) return;
    for (const row of found) {
      const content = store.content[row] as Geometry | Repeated<Geometry>;
      screen.place(store.contentMatrix(row, matrix));
      measureBox(box, 0, WORLD, content.bounds!);
      if (!screen.shows(box, 0, paddings[row])) continue;
      const triangles = content instanceof Repeated ? this.#listCopies(row, content) * content.one.triangles : content.triangles;
      if (triangles) this.hidden[row >> 5] ^= 1 << row;
      this.triangles += triangles;
    }
  }

  hides(row: number): boolean {
    return !!((this.hidden[row >> 5] >>> row) & 1);
  }

  showsAny(rows: readonly number[]): boolean {
    return rows.some((row) => !this.hides(row));
  }

  /** Tells whether a box round part of a row is hidden, in the space that `toWorld` leads out of. Valid until the next call. */
  testOfParts(row: number, toWorld: Float64Array, padding: number): ((boxes: Float64Array, at: number) => boolean) | undefined {
    if (!this.rows.has(row)) return;
    this.screen.place(toWorld);
    return (boxes, at) => !this.screen.mayShow(boxes, at, padding);
  }

  #pays(shown: number): boolean {
    return shown < FEW || (shown < MOST && shown < this.screen.covered * SHOWN_FOR_EACH_COVERED);
  }

  /** Returns how many may show. The screen is placed at `matrix`. */
  #listCopies(row: number, repeated: Repeated<Geometry>): number {
    const { screen, rows } = this;
    const { count } = repeated.copies;
    const padding = rows.paddings[row];
    const found: number[] = [];
    rows.prepareIfStill(repeated.hierarchy);
    screen.covered = 0;
    const isWhole = eachCopy(
      repeated,
      (boxes, at) => screen.mayShow(boxes, at, padding),
      (copy, own) => !screen.mayShow(own, 0, padding) || this.#pays(found.push(copy)),
    );
    if (!isWhole) return count;
    measureBox(box, 0, WORLD, repeated.one.bounds!);
    const list = found.filter((copy) => {
      screen.place(repeated.place(copy, matrix));
      return screen.shows(box, 0, padding);
    });
    if (list.length && list.length < count) this.copies.set(row, Uint32Array.from(list).sort());
    return list.length;
  }
}
