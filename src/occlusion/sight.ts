// Finds what a view can see past its occluders. It goes by this frame's camera and rows alone, so no turn, cut or edit can leave a hole.
import type { Geometry } from '../geometry/geometry.js';
import { Repeated, type Shape } from '../instances/repeated.js';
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
/** About what a cluster of a mesh has. */
const PART_TRIANGLES = 1000;

const [matrix, box] = [new Float64Array(AFFINE), new Float64Array(BOX)];

const isPromising = (shown: number, covered: number): boolean =>
  shown < FEW || (shown < MOST && shown < covered * SHOWN_FOR_EACH_COVERED);

/** What one view sees. */
export class Sight {
  /** The copies that may show, in ascending order, by row. A row that is not here shows all of them, or is hidden. */
  readonly copies = new Map<number, Uint32Array>();
  /** An estimate of the triangles that it has found in view but hidden. */
  spared = 0;
  /** A bit for each row that is hidden or out of view. Only surfaces and their copies ever are. */
  readonly #hidden: Uint32Array;

  /** The occluders must have been drawn into the screen. Undefined if it gave up, since too little was hidden. */
  static find(screen: Screen, rows: RowBoxes): Sight | undefined {
    const { store, paddings } = rows;
    const found: number[] = [];
    screen.place(WORLD);
    const isWhole = rows.each(
      (boxes, at, padding) => screen.mayShow(boxes, at, padding),
      (row) => !screen.mayShow(store.boxes, row * BOX, paddings[row]) || isPromising(found.push(row), screen.covered),
    );
    return isWhole ? new Sight(screen, rows, found) : undefined;
  }

  /** `candidates` get a closer test, and all other rows are hidden. */
  constructor(
    readonly screen: Screen,
    readonly rows: RowBoxes,
    candidates: readonly number[],
  ) {
    const { store, paddings } = rows;
    let unseen = rows.triangles;
    this.#hidden = rows.members.slice();
    for (const row of candidates) {
      const content = store.content[row] as Shape;
      screen.place(store.contentMatrix(row, matrix));
      measureBox(box, 0, WORLD, content.bounds!);
      if (!screen.shows(box, 0, paddings[row])) continue;
      const share = content instanceof Repeated ? this.#listCopies(row, content) / content.copies.count : 1;
      if (share) this.#hidden[row >> 5] ^= 1 << row;
      unseen -= rows.trianglesOfRow[row] * share;
    }
    // What is out of view would be left out anyway.
    this.spared = (unseen * screen.covered) / (screen.covered + screen.outside || 1);
  }

  hides(row: number): boolean {
    return !!((this.#hidden[row >> 5] >>> row) & 1);
  }

  showsAny(rows: readonly number[]): boolean {
    return rows.some((row) => !this.hides(row));
  }

  /** Tells whether a box round part of a row is hidden, in the space that `toWorld` leads out of. Valid until the next call. */
  testOfParts(row: number, toWorld: Float64Array, padding: number): ((boxes: Float64Array, at: number) => boolean) | undefined {
    if (!this.rows.has(row)) return;
    this.screen.place(toWorld);
    return (boxes, at) => {
      if (this.screen.mayShow(boxes, at, padding)) return false;
      this.spared += PART_TRIANGLES;
      return true;
    };
  }

  /** Returns how many may show. The screen is placed at `matrix`. */
  #listCopies(row: number, repeated: Repeated<Geometry>): number {
    const { screen, rows } = this;
    const { count } = repeated.copies;
    const { covered } = screen;
    const padding = rows.paddings[row];
    const found: number[] = [];
    rows.prepareIfStill(repeated.hierarchy);
    const isWhole = eachCopy(
      repeated,
      (boxes, at) => screen.mayShow(boxes, at, padding),
      (copy, own) => !screen.mayShow(own, 0, padding) || isPromising(found.push(copy), screen.covered - covered),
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
