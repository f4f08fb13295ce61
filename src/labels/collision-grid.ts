/** The side of a cell, in CSS pixels. */
const CELL = 32;

/** The boxes of the screen that labels have taken, for decluttering. */
export class CollisionGrid {
  readonly #columns: number;
  readonly #rows: number;
  /** For each cell, the left, top, right, bottom and owner of every box that overlaps it. */
  readonly #cells: (number[] | undefined)[];

  constructor(width: number, height: number) {
    this.#columns = Math.ceil(width / CELL);
    this.#rows = Math.ceil(height / CELL);
    this.#cells = new Array(this.#columns * this.#rows);
  }

  #some(box: Float64Array, margin: number, test: (cell: number) => boolean): boolean {
    const right = Math.min((box[2] + margin) / CELL, this.#columns - 1);
    const bottom = Math.min((box[3] + margin) / CELL, this.#rows - 1);
    for (let y = Math.max(Math.floor((box[1] - margin) / CELL), 0); y <= bottom; y++) {
      for (let x = Math.max(Math.floor((box[0] - margin) / CELL), 0); x <= right; x++)
        if (test(y * this.#columns + x)) return true;
    }
    return false;
  }

  /** Whether a box comes within `margin` of a box whose owner is not `ignored`. */
  collides(box: Float64Array, margin: number, ignored: (owner: number) => boolean): boolean {
    return this.#some(box, margin, (cell) => {
      const taken = this.#cells[cell];
      for (let at = 0; taken && at < taken.length; at += 5) {
        const gap = Math.max(taken[at] - box[2], taken[at + 1] - box[3], box[0] - taken[at + 2], box[1] - taken[at + 3]);
        if (gap < margin - 1e-6 && !ignored(taken[at + 4])) return true;
      }
      return false;
    });
  }

  insert(box: Float64Array, owner: number): void {
    this.#some(box, 0, (cell) => !(this.#cells[cell] ??= []).push(...box, owner));
  }
}
