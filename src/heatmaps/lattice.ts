// A smooth function of x and z: a uniform cubic B-spline. gpu/decals/field.wgsl.ts does the same sum at each pixel.
import { clamp } from '../math/vectors.js';

export interface Area {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
}

/** Set by `locate`: four for the columns, then four for the rows. */
export const weights = /* @__PURE__ */ new Float64Array(8);

function setWeights(at: number, t: number): void {
  const s = 1 - t;
  weights[at] = (s * s * s) / 6;
  weights[at + 1] = (t * t * (3 * t - 6) + 4) / 6;
  weights[at + 2] = (s * s * (3 * s - 6) + 4) / 6;
  weights[at + 3] = (t * t * t) / 6;
}

/** One of a row's control values once there are twice as many. */
function subdivided(from: Float32Array, start: number, step: number, index: number): number {
  const at = start + ((index + 1) >> 1) * step;
  return index & 1 ? (from[at - step] + 6 * from[at] + from[at + step]) / 8 : (from[at] + from[at + step]) / 2;
}

export class Lattice {
  readonly columns: number;
  readonly rows: number;
  /** By row. The second of the second row is at the area's top left corner. The function stays within their range. */
  readonly controls: Float32Array;

  constructor(
    readonly area: Area,
    readonly cell: number,
  ) {
    this.columns = Math.max(Math.ceil((area.right - area.left) / cell), 1) + 3;
    this.rows = Math.max(Math.ceil((area.bottom - area.top) / cell), 1) + 3;
    this.controls = new Float32Array(this.columns * this.rows);
  }

  /** The first of the 16 controls that bear on a point, whose `weights` it sets. Past its edges the function stays as it is there. */
  locate(x: number, z: number): number {
    const { area, cell, columns, rows } = this;
    const u = clamp((x - area.left) / cell, 0, columns - 3 - 1e-9),
      v = clamp((z - area.top) / cell, 0, rows - 3 - 1e-9);
    setWeights(0, u - (u | 0));
    setWeights(4, v - (v | 0));
    return (v | 0) * columns + (u | 0);
  }

  /** Its value at the point that was last located. */
  sumFrom(first: number): number {
    const { controls: c, columns } = this;
    let sum = 0;
    for (let row = 4, at = first; row < 8; row++, at += columns)
      sum += weights[row] * (weights[0] * c[at] + weights[1] * c[at + 1] + weights[2] * c[at + 2] + weights[3] * c[at + 3]);
    return sum;
  }

  at(x: number, z: number): number {
    return this.sumFrom(this.locate(x, z));
  }

  /** The same function, on cells of half the size. */
  refined(): Lattice {
    const fine = new Lattice(this.area, this.cell / 2);
    const { columns, controls } = fine;
    const wide = new Float32Array(columns * this.rows);
    for (let row = 0; row < this.rows; row++)
      for (let column = 0; column < columns; column++)
        wide[row * columns + column] = subdivided(this.controls, row * this.columns, 1, column);
    for (let row = 0; row < fine.rows; row++)
      for (let column = 0; column < columns; column++) controls[row * columns + column] = subdivided(wide, column, columns, row);
    return fine;
  }
}
