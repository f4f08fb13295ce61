// Draws occluders into a depth pyramid, and never claims more than the GPU will cover, at any resolution. A sheet is a connected set of
// triangles that face one way. It fills each cell that it touches, unless its outline touches that cell too, with the farthest depth that it has there.
import { isMirrored } from '../camera/view.js';
import type { Vec3 } from '../math/types.js';
import { MAX_PATCH, type Patch } from './patches.js';
import type { Cells } from './pyramid.js';
import type { Screen } from './screen.js';

/** Setting up a triangle, and testing a box, cost as much as filling so many cells. */
export const CELLS_PER_TRIANGLE = 48;
const CELLS_PER_TEST = 32;

/** The least and greatest column that some lines reach in each row. */
class Spans {
  readonly lefts: Float64Array;
  readonly rights: Float64Array;
  top = Infinity;
  bottom = -1;

  constructor(readonly rows: number) {
    this.lefts = new Float64Array(rows).fill(Infinity);
    this.rights = new Float64Array(rows).fill(-Infinity);
  }

  add(row: number, left: number, right: number): void {
    if (left < this.lefts[row]) this.lefts[row] = left;
    if (right > this.rights[row]) this.rights[row] = right;
    if (row < this.top) this.top = row;
    if (row > this.bottom) this.bottom = row;
  }

  /** Adds all that lies within `margin` of a line. */
  trace(x0: number, y0: number, x1: number, y1: number, margin: number): void {
    if (y0 > y1) return this.trace(x1, y1, x0, y0, margin);
    const slope = (x1 - x0) / (y1 - y0);
    const last = Math.min(Math.floor(y1 + margin), this.rows - 1);
    for (let row = Math.max(Math.floor(y0 - margin), 0); row <= last; row++) {
      const a = row - margin > y0 ? x0 + (row - margin - y0) * slope : x0;
      const b = row + 1 + margin < y1 ? x0 + (row + 1 + margin - y0) * slope : x1;
      this.add(row, Math.min(a, b) - margin, Math.max(a, b) + margin);
    }
  }

  clear(): void {
    for (let row = this.top; row <= this.bottom; row++) {
      this.lefts[row] = Infinity;
      this.rights[row] = -Infinity;
    }
    this.top = Infinity;
    this.bottom = -1;
  }
}

/** A patch's corners as x, y, z and w; and which way each of its triangles turns on the screen, or 0 if it is not drawn. */
const corners = new Float64Array(MAX_PATCH * 12);
const turns = new Int8Array(MAX_PATCH);
const inSheet = new Uint8Array(MAX_PATCH);
/** A triangle after the near plane has cut it: x, y and depth, and 1 if the side from there to the next point is on the outline. */
const polygon = new Float64Array(16);

/** Of the x, y and w of the triangle at `at`, or with `z` in place of x or y. */
function determinantOf(at: number, x = 0, y = 1): number {
  const p = corners;
  return (
    p[at + x] * (p[at + 4 + y] * p[at + 11] - p[at + 7] * p[at + 8 + y]) +
    p[at + 4 + x] * (p[at + 8 + y] * p[at + 3] - p[at + 11] * p[at + y]) +
    p[at + 8 + x] * (p[at + y] * p[at + 7] - p[at + 3] * p[at + 4 + y])
  );
}

export class Raster {
  /** Cells filled so far, and triangles at their cost in cells. */
  work = 0;
  /** The sheet so far. It is Infinity where that has not been. */
  readonly #sheet: Float32Array;
  readonly #sheetSpans: Spans;
  readonly #spans: Spans;

  /** It takes over the arrays of an `old` one, if they fit. */
  constructor(
    readonly screen: Screen,
    old?: Raster,
  ) {
    const { columns, rows } = screen.pyramid;
    this.#sheet = old?.screen.pyramid === screen.pyramid ? old.#sheet : new Float32Array(columns * rows).fill(Infinity);
    this.#sheetSpans = new Spans(rows);
    this.#spans = new Spans(rows);
  }

  /** Its work, and the screen's tests. */
  get cost(): number {
    return this.work + this.screen.tests * CELLS_PER_TEST;
  }

  /** Draws a patch where the screen was last placed. `mirrored` is whether that placing is, which the GPU makes up for. */
  draw({ corners: points, across }: Patch, centre: Vec3, mirrored: boolean, doubleSided: boolean): void {
    const { matrix: m, view } = this.screen;
    const triangles = across.length / 3;
    for (let corner = 0; corner < across.length; corner++) {
      const x = points[corner * 3] + centre[0],
        y = points[corner * 3 + 1] + centre[1],
        z = points[corner * 3 + 2] + centre[2];
      for (let row = 0; row < 4; row++) corners[corner * 4 + row] = m[row] * x + m[row + 4] * y + m[row + 8] * z + m[row + 12];
    }
    // Rows run down the screen, so a front face turns the negative way.
    const front = mirrored === isMirrored(view) ? -1 : 1;
    for (let triangle = 0; triangle < triangles; triangle++) {
      const turn = Math.sign(determinantOf(triangle * 12));
      turns[triangle] = doubleSided || turn === front ? turn : 0;
      inSheet[triangle] = 0;
    }
    for (let seed = 0; seed < triangles; seed++) {
      if (!turns[seed] || inSheet[seed]) continue;
      const waiting = [seed];
      inSheet[seed] = 1;
      for (let triangle; (triangle = waiting.pop()) !== undefined;) {
        let outline = 0;
        for (let side = 0; side < 3; side++) {
          const other = across[triangle * 3 + side];
          if (other < 0 || turns[other] !== turns[seed]) outline |= 1 << side;
          else if (!inSheet[other]) {
            inSheet[other] = 1;
            waiting.push(other);
          }
        }
        this.#drawTriangle(triangle * 12, outline);
      }
      this.#merge();
    }
    this.work += triangles * CELLS_PER_TRIANGLE;
  }

  /** Writes `polygon`, and returns how much of that it takes. */
  #clip(at: number, outline: number): number {
    let end = 0;
    for (let side = 0; side < 3; side++) {
      const from = at + side * 4,
        to = at + ((side + 1) % 3) * 4;
      const start = corners[from + 3] - corners[from + 2],
        finish = corners[to + 3] - corners[to + 2];
      const isOutline = (outline >> side) & 1;
      if (start >= 0) end = addPoint(end, from, to, 0, isOutline);
      if (start >= 0 !== finish >= 0) end = addPoint(end, from, to, start / (start - finish), start >= 0 ? 1 : isOutline);
    }
    return end;
  }

  #drawTriangle(at: number, outline: number): void {
    const { margin } = this.screen;
    const spans = this.#spans;
    const end = this.#clip(at, outline);
    let farthest = 1;
    for (let from = 0; from < end; from += 4) {
      const to = (from + 4) % end;
      spans.trace(polygon[from], polygon[from + 1], polygon[to], polygon[to + 1], margin);
      farthest = Math.min(farthest, polygon[from + 2]);
    }
    const size = determinantOf(at);
    const perColumn = determinantOf(at, 2, 1) / size,
      perRow = determinantOf(at, 0, 2) / size;
    const atFirstCell = polygon[2] + perColumn * (0.5 - polygon[0]) + perRow * (0.5 - polygon[1]);
    this.#fill(atFirstCell - (Math.abs(perColumn) + Math.abs(perRow)) * (0.5 + margin), perColumn, perRow, farthest);
    for (let from = 0; from < end; from += 4) {
      if (!polygon[from + 3]) continue;
      const to = (from + 4) % end;
      // A little wider, so that rounding cannot leave it short of a cell that its triangle reached.
      spans.trace(polygon[from], polygon[from + 1], polygon[to], polygon[to + 1], margin * 1.01);
      this.#fill(0, 0, 0, 0);
    }
  }

  /** Pushes the sheet back, within the spans, to a plane that goes no farther than `farthest`. */
  #fill(first: number, perColumn: number, perRow: number, farthest: number): void {
    const { columns } = this.screen.pyramid;
    const spans = this.#spans;
    const sheet = this.#sheet;
    for (let row = spans.top; row <= spans.bottom; row++) {
      if (!(spans.rights[row] >= 0 && spans.lefts[row] < columns)) continue;
      const left = Math.max(spans.lefts[row], 0) | 0,
        right = Math.min(spans.rights[row], columns - 1) | 0;
      let depth = first + perRow * row + perColumn * left;
      for (let cell = row * columns + left, last = cell + right - left; cell <= last; cell++, depth += perColumn) {
        const bound = depth > farthest ? depth : farthest;
        if (bound < sheet[cell]) sheet[cell] = bound;
      }
      this.#sheetSpans.add(row, left, right);
      this.work += right - left + 1;
    }
    spans.clear();
  }

  #merge(): void {
    const { pyramid } = this.screen;
    const { depths, columns } = pyramid.levels[0];
    const spans = this.#sheetSpans;
    const sheet = this.#sheet;
    const changed: Cells = { left: columns, top: spans.top, right: -1, bottom: spans.bottom };
    for (let row = spans.top; row <= spans.bottom; row++) {
      if (spans.rights[row] < 0) continue;
      const left = spans.lefts[row] | 0,
        right = spans.rights[row] | 0;
      for (let cell = row * columns + left, last = row * columns + right; cell <= last; cell++) {
        const depth = sheet[cell];
        if (depth > depths[cell] && depth < Infinity) depths[cell] = depth;
        sheet[cell] = Infinity;
      }
      changed.left = Math.min(changed.left, left);
      changed.right = Math.max(changed.right, right);
    }
    if (changed.right >= 0) pyramid.reduce(changed);
    spans.clear();
  }
}

/** Adds to `polygon` the point that is `share` of the way between two corners. */
function addPoint(end: number, from: number, to: number, share: number, isOutline: number): number {
  const w = corners[from + 3] + (corners[to + 3] - corners[from + 3]) * share;
  for (let row = 0; row < 3; row++)
    polygon[end + row] = (corners[from + row] + (corners[to + row] - corners[from + row]) * share) / w;
  polygon[end + 3] = isOutline;
  return end + 4;
}
