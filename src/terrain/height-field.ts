// Heights on a grid over the unit square about the origin, the first row at -z.
import { Geometry, type GeometryData } from '../geometry/geometry.js';
import { cutHoles } from '../geometry/holes.js';
import { pooledArray } from '../math/arrays.js';
import { clamp } from '../math/vectors.js';
import type { Content } from '../scene/content.js';

/** As many as fit one GPU buffer. */
export const MAX_HEIGHTS = 2_500_000;

function triangulate(heights: ArrayLike<number>, columns: number, gaps?: ArrayLike<number>): GeometryData & { relief: number } {
  const count = heights.length;
  const rows = count / columns;
  if (!Number.isInteger(rows) || rows < 2 || columns < 2) {
    throw new Error(`heights has ${count} numbers; expected two or more whole rows of ${columns > 1 ? columns : 'two or more'}`);
  }
  let lowest = Infinity,
    highest = -Infinity;
  for (let at = 0; at < count; at++) {
    if (heights[at] < lowest) lowest = heights[at];
    if (heights[at] > highest) highest = heights[at];
  }
  if (lowest > highest) lowest = highest = 0;
  const relief = highest - lowest || 1;
  const isKnown = (at: number): boolean => heights[at] === heights[at] && (!gaps || gaps[at] === gaps[at]);
  let holed = false;
  const positions = pooledArray(Float32Array, count * 3),
    normals = pooledArray(Float32Array, count * 3),
    uvs = pooledArray(Float32Array, count * 2);
  const indices = pooledArray(Uint32Array, (columns - 1) * (rows - 1) * 6);
  for (let row = 0, at = 0, corner = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++, at++) {
      // Beside a hole, as at an edge, the slope is that of the other side.
      const north = +(row > 0 && isKnown(at - columns)),
        south = +(row < rows - 1 && isKnown(at + columns)),
        west = +(column > 0 && isKnown(at - 1)),
        east = +(column < columns - 1 && isKnown(at + 1));
      holed ||= !isKnown(at);
      positions[at * 3] = (uvs[at * 2] = column / (columns - 1)) - 0.5;
      positions[at * 3 + 1] = (heights[at] - lowest) / relief;
      positions[at * 3 + 2] = (uvs[at * 2 + 1] = row / (rows - 1)) - 0.5;
      normals[at * 3] = ((heights[at - west] - heights[at + east]) * (columns - 1)) / (west + east || 1) / relief;
      normals[at * 3 + 1] = 1;
      normals[at * 3 + 2] =
        ((heights[at - north * columns] - heights[at + south * columns]) * (rows - 1)) / (north + south || 1) / relief;
      if (column === columns - 1 || row === rows - 1) continue;
      indices[corner] = at;
      indices[corner + 1] = indices[corner + 4] = at + columns;
      indices[corner + 2] = indices[corner + 3] = at + 1;
      indices[corner + 5] = at + columns + 1;
      corner += 6;
    }
  }
  const kept = holed ? cutHoles(positions, indices, (at) => !isKnown(at)) : indices;
  return { positions, centre: [0, lowest / relief, 0], normals, uvs, indices: kept, relief };
}

/** A terrain. Clamped rows stand on any row that shows one. */
export class HeightField extends Geometry {
  readonly rows: number;
  /** The range of its heights, which the y of its row's size must include. The vertices span one unit, to keep packed normals precise. */
  readonly relief: number;

  readonly heights: ArrayLike<number>;

  /** It has holes where `heights` or `gaps` has NaN. */
  constructor(
    heights: ArrayLike<number>,
    readonly columns: number,
    gaps?: ArrayLike<number>,
  ) {
    const data = triangulate(heights, columns, gaps);
    super(data);
    this.heights = gaps ? Float64Array.from(heights).map((height, at) => height + gaps[at] * 0) : heights;
    this.rows = heights.length / columns;
    this.relief = data.relief;
  }

  /** The geometry's y, exactly on its triangles. Beyond the edge, that of the edge. NaN in a hole. */
  at(x: number, z: number): number {
    const { columns, rows, heights } = this;
    const [across, down] = [clamp(x + 0.5, 0, 1) * (columns - 1), clamp(z + 0.5, 0, 1) * (rows - 1)];
    const [column, row] = [Math.min(Math.floor(across), columns - 2), Math.min(Math.floor(down), rows - 2)];
    const [u, v, at] = [across - column, down - row, row * columns + column];
    const [east, south] = [heights[at + 1], heights[at + columns]];
    // A corner with no weight does not count, so that the rim of a hole has a height.
    const part = (height: number, weight: number): number => (weight < 1e-9 && height !== height ? 0 : height * weight);
    const height =
      u + v < 1
        ? part(heights[at], 1 - u - v) + part(east, u) + part(south, v)
        : part(heights[at + columns + 1], u + v - 1) + part(east, 1 - v) + part(south, 1 - u);
    return height / this.relief;
  }
}

/** By its field and not its class, which differs when a page loads the library twice. */
export const isHeightField = (content: Content | undefined): content is HeightField => !!content && 'relief' in content;

/** From the first channel of an image whose white is `white`. One that is too large is sampled down. */
export function fieldOfImage(data: ArrayLike<number>, width: number, height: number, white: number): HeightField {
  const channels = data.length / (width * height);
  const scale = Math.min(1, Math.sqrt(MAX_HEIGHTS / (width * height)));
  const [columns, rows] = [width, height].map((side) => Math.max(2, Math.floor(side * scale)));
  const heights = new Float64Array(columns * rows);
  for (let row = 0, at = 0; row < rows; row++) {
    const start = Math.round((row * (height - 1)) / (rows - 1)) * width;
    for (let column = 0; column < columns; column++) {
      heights[at++] = data[(start + Math.round((column * (width - 1)) / (columns - 1))) * channels] / white;
    }
  }
  return new HeightField(heights, columns);
}
