// A view's grid of cells, and the tests of boxes against its depth pyramid.
import { clipFromEye, type View } from '../camera/view.js';
import { AFFINE, IDENTITY } from '../math/affine.js';
import { type Cells, DepthPyramid } from './pyramid.js';

/** Whatever the target's size. Fewer would leave wider cracks round each occluder, and more would be slower to fill. */
const CELLS = 20_000;
/** In the target's pixels: far more than a GPU's rounding moves a corner. */
const MARGIN = 0.5;
/** How much farther than an occluder a box must be: a share of its depth, and for orthographic views some of the whole range. */
const BEHIND = 1e-4;
const BEHIND_FLAT = 1e-6;
/** A box is cut into at most so many parts, and not at all if it is no more cells across than this. */
const MAX_PARTS = 128;
const SMALL_PART = 10;

/** A box as a centre and three half axes, each an x, y, z and w; then those axes' lengths in the world. */
const PART = 19;
const LENGTHS = 16;

export const WORLD = Float64Array.from(IDENTITY);

export class Screen {
  readonly pyramid: DepthPyramid;
  /** How many cells there are. */
  readonly size: number;
  /** In cells. */
  readonly margin: number;
  /** Column-major, from the space last given to `place`. Divided by its w, a point is a column, a row and a depth. */
  readonly matrix = new Float64Array(16);
  /** How many boxes it has measured, and how many `mayShow` has found in view but hidden, or out of view. */
  tests = 0;
  covered = 0;
  outside = 0;
  readonly #fromEye: number[];
  readonly #scales = [1, 1, 1];
  readonly #parts = new Float64Array(PART * (MAX_PARTS + 1));
  readonly #cellsPerPixel: number;
  /** Depth changes by `(depth * x + y)` over the height of a CSS pixel. */
  readonly #depthPerPixel: readonly [number, number];
  /** Of the part last measured. */
  readonly #cells: Cells = { left: 0, top: 0, right: 0, bottom: 0 };
  #nearest = 0;
  /** Its longer side, in cells, with what lies out of view. */
  #span = 0;

  /** For a target of this size. It takes over the pyramid of an `old` one, if that fits. */
  constructor(
    readonly view: View,
    width: number,
    height: number,
    old?: Screen,
  ) {
    const scale = Math.min(Math.sqrt(CELLS / (width * height)), 1);
    const [columns, rows] = [Math.ceil(width * scale), Math.ceil(height * scale)];
    this.pyramid = old?.pyramid.columns === columns && old.pyramid.rows === rows ? old.pyramid : new DepthPyramid(columns, rows);
    this.pyramid.clear();
    this.size = columns * rows;
    this.margin = MARGIN * Math.max(columns / width, rows / height);
    this.#cellsPerPixel = Math.max(columns / view.width, rows / view.height);
    const m = (this.#fromEye = clipFromEye(view));
    for (let at = 0; at < 16; at += 4) {
      m[at] = ((m[at + 3] + m[at]) * columns) / 2;
      m[at + 1] = ((m[at + 3] - m[at + 1]) * rows) / 2;
    }
    const { window, near, far, orthographic } = view;
    const pixel = (window.top - window.bottom) / view.height;
    this.#depthPerPixel = orthographic ? [0, pixel / (far - near)] : [pixel, (pixel * near) / (far - near)];
    this.place(WORLD);
  }

  /** Boxes and points are from now on in the space that this leads out of, into the world. */
  place(toWorld: Float64Array): void {
    const { matrix } = this;
    const m = this.#fromEye;
    const { eye } = this.view;
    for (let at = 0, column = 0; at < AFFINE; at += 3, column++) {
      const isPoint = column === 3 ? 1 : 0;
      const x = toWorld[at] - eye[0] * isPoint,
        y = toWorld[at + 1] - eye[1] * isPoint,
        z = toWorld[at + 2] - eye[2] * isPoint;
      for (let row = 0; row < 4; row++)
        matrix[column * 4 + row] = m[row] * x + m[row + 4] * y + m[row + 8] * z + m[row + 12] * isPoint;
      if (!isPoint) this.#scales[column] = Math.sqrt(x * x + y * y + z * z);
    }
  }

  /** How many cells the rectangle round a box spans: 0 if that is under `least`, or the box is hidden or out of view. */
  areaOf(boxes: Float64Array, at: number, least: number): number {
    if (!this.#load(boxes, at) || !this.#measure(0, 0)) return 0;
    const { left, top, right, bottom } = this.#cells;
    const area = (right - left + 1) * (bottom - top + 1);
    return area >= least && this.pyramid.admits(this.#cells, this.#nearest) ? area : 0;
  }

  /** A quick test, by its rectangle and its nearest corner. `padding` is how far it spills on every side, in CSS pixels. */
  mayShow(boxes: Float64Array, at: number, padding = 0): boolean {
    if (!this.#load(boxes, at)) return false;
    if (!this.#measure(0, padding)) this.outside++;
    else if (!this.pyramid.admits(this.#cells, this.#nearest)) this.covered++;
    else return true;
    return false;
  }

  /** A closer test. A long box, such as the floor above, is nearer than the walls at one end and so must be tested in parts. */
  shows(boxes: Float64Array, at: number, padding = 0): boolean {
    if (!this.#load(boxes, at)) return false;
    for (let top = 0, left = MAX_PARTS; top >= 0; left--) {
      if (!this.#measure(top, padding) || !this.pyramid.admits(this.#cells, this.#nearest)) top -= PART;
      else if (this.#span <= SMALL_PART || left <= 0) return true;
      else top = this.#halve(top);
    }
    return false;
  }

  /** Makes a box the first part. False if it is empty. */
  #load(boxes: Float64Array, at: number): boolean {
    if (!(boxes[at] <= boxes[at + 3])) return false;
    const { matrix } = this;
    const parts = this.#parts;
    for (let row = 0; row < 4; row++) parts[row] = matrix[row + 12];
    for (let axis = 0; axis < 3; axis++) {
      const half = (boxes[at + axis + 3] - boxes[at + axis]) / 2;
      const centre = boxes[at + axis] + half;
      parts[LENGTHS + axis] = half * this.#scales[axis];
      for (let row = 0; row < 4; row++) {
        parts[row] += matrix[axis * 4 + row] * centre;
        parts[axis * 4 + 4 + row] = matrix[axis * 4 + row] * half;
      }
    }
    return true;
  }

  /** Cuts a part across its longest axis. The nearer half comes after it, at the place that is returned. */
  #halve(at: number): number {
    const parts = this.#parts;
    let axis = parts[at + LENGTHS + 1] > parts[at + LENGTHS] ? 1 : 0;
    if (parts[at + LENGTHS + 2] > parts[at + LENGTHS + axis]) axis = 2;
    const along = at + axis * 4 + 4;
    const away = parts[along + 3] > 0 ? 1 : -1;
    parts[at + LENGTHS + axis] /= 2;
    for (let row = 0; row < 4; row++) parts[along + row] /= 2;
    for (let word = at; word < at + PART; word++) parts[word + PART] = parts[word];
    for (let row = 0; row < 4; row++) {
      parts[at + row] += parts[along + row] * away;
      parts[at + PART + row] -= parts[along + row] * away;
    }
    return at + PART;
  }

  /** The greatest value, over a part, of one of its coordinates times `sign`, plus its w times `ws`. */
  #reach(at: number, row: number, sign: number, ws: number): number {
    const parts = this.#parts;
    let most = parts[at + row] * sign + parts[at + 3] * ws;
    for (let along = at + 4; along < at + LENGTHS; along += 4)
      most += Math.abs(parts[along + row] * sign + parts[along + 3] * ws);
    return most;
  }

  /** For a part that reaches behind the eye, and so has no rectangle. */
  #touchesView(at: number, margin: number): boolean {
    const { columns, rows } = this.pyramid;
    if (this.#reach(at, 2, -1, 1 + BEHIND) < 0) return false;
    if (this.#reach(at, 0, 1, margin) < 0 || this.#reach(at, 0, -1, columns + margin) < 0) return false;
    return this.#reach(at, 1, 1, margin) >= 0 && this.#reach(at, 1, -1, rows + margin) >= 0;
  }

  /** Finds a part's cells and its nearest depth. False if it is out of view. */
  #measure(at: number, padding: number): boolean {
    const { columns, rows } = this.pyramid;
    const margin = this.margin + padding * this.#cellsPerPixel;
    const cells = this.#cells;
    const p = this.#parts;
    let left = Infinity,
      top = Infinity,
      right = -Infinity,
      bottom = -Infinity,
      nearest = 0;
    this.tests++;
    if (p[at + 3] > Math.abs(p[at + 7]) + Math.abs(p[at + 11]) + Math.abs(p[at + 15])) {
      // Each turn takes both ends of one edge along the first axis.
      for (let edge = 0; edge < 4; edge++) {
        const b = (edge & 1) * 2 - 1,
          c = (edge & 2) - 1;
        const x = p[at] + b * p[at + 8] + c * p[at + 12],
          y = p[at + 1] + b * p[at + 9] + c * p[at + 13],
          z = p[at + 2] + b * p[at + 10] + c * p[at + 14],
          w = p[at + 3] + b * p[at + 11] + c * p[at + 15];
        const first = 1 / (w - p[at + 7]),
          second = 1 / (w + p[at + 7]);
        const x0 = (x - p[at + 4]) * first,
          x1 = (x + p[at + 4]) * second,
          y0 = (y - p[at + 5]) * first,
          y1 = (y + p[at + 5]) * second;
        left = Math.min(left, x0, x1);
        right = Math.max(right, x0, x1);
        top = Math.min(top, y0, y1);
        bottom = Math.max(bottom, y0, y1);
        nearest = Math.max(nearest, (z - p[at + 6]) * first, (z + p[at + 6]) * second);
      }
      if (right < -margin || left > columns + margin || bottom < -margin || top > rows + margin) return false;
    } else {
      if (!this.#touchesView(at, margin)) return false;
      left = top = -Infinity;
      right = bottom = nearest = Infinity;
    }
    this.#span = Math.max(right - left, bottom - top);
    cells.left = Math.min(Math.max(left - margin, 0), columns - 1) | 0;
    cells.top = Math.min(Math.max(top - margin, 0), rows - 1) | 0;
    cells.right = Math.min(Math.max(right + margin, 0), columns - 1) | 0;
    cells.bottom = Math.min(Math.max(bottom + margin, 0), rows - 1) | 0;
    const { 0: share, 1: step } = this.#depthPerPixel;
    this.#nearest = nearest * (1 + BEHIND + padding * share) + padding * step + (this.view.orthographic ? BEHIND_FLAT : 0);
    return true;
  }
}
