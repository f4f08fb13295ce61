// Finds the lights that may reach a point. Lights of about one range share a grid of cells of that size, and cells are hashed
// into buckets. Grids lie in the world, so a camera move changes nothing.
import { withRoom } from '../../src/math/arrays.js';
import type { StagedBuffer } from '../memory/staged-buffer.js';
import { GRID_SIDE, HASH, LIGHT_BITS, MAX_GRIDS } from './lighting.wgsl.js';

/** Allows for the shader's rounding, in cells. */
const MARGIN = 0.01;

export class LightGrid {
  /** The side of each grid's cells. */
  sizes: number[] = [];
  /** A power of two. */
  buckets = 0;
  #pairs = new Uint32Array(0);

  /** Each grid serves ranges up to its cells' size, and within a factor of that which is 4 unless the grids would run out. */
  #chooseSizes(spheres: readonly number[]): void {
    const ranges = new Float64Array(spheres.length / 4).map((_, index) => spheres[index * 4 + 3]);
    ranges.sort().reverse();
    for (let factor = 4; factor === 4 || this.sizes.length > MAX_GRIDS; factor *= factor) {
      this.sizes = [];
      for (const range of ranges) if (!this.sizes.length || range * factor < this.sizes.at(-1)!) this.sizes.push(range);
    }
  }

  /**
   * `spheres` is x, y, z and range for the lights from `firstLight` on. From `at`, writes where each bucket starts, then the
   * entries.
   */
  write(table: StagedBuffer, at: number, spheres: readonly number[], firstLight: number): void {
    this.#chooseSizes(spheres);
    const count = spheres.length / 4;
    const buckets = (this.buckets = 2 ** (37 - Math.clz32(count)));
    const pairs = (this.#pairs = withRoom(this.#pairs, count * 128));
    const lastLight = new Int32Array(buckets).fill(-1);
    const ends = new Uint32Array(buckets + 1);
    let length = 0;
    for (let light = 0; light < count; light++) {
      const grid = this.sizes.findLastIndex((size) => size >= spheres[light * 4 + 3]);
      const inCells = (part: number): number => spheres[light * 4 + part] / this.sizes[grid];
      const [x, y, z] = [inCells(0) % GRID_SIDE, inCells(1) % GRID_SIDE, inCells(2) % GRID_SIDE];
      const radius = inCells(3) + MARGIN;
      for (let i = Math.floor(x - radius); i <= x + radius; i++) {
        for (let j = Math.floor(y - radius); j <= y + radius; j++) {
          for (let k = Math.floor(z - radius); k <= z + radius; k++) {
            if (gap(x, i) + gap(y, j) + gap(z, k) > radius * radius) continue;
            const bucket = (((hash(i, 0) + hash(j, 1) + hash(k, 2)) >>> 12) + grid) & (buckets - 1);
            if (lastLight[bucket] === light) continue;
            lastLight[bucket] = light;
            ends[bucket]++;
            pairs[length++] = bucket;
            pairs[length++] = (firstLight + light) | (grid << LIGHT_BITS);
          }
        }
      }
    }
    // Whole vectors, since the shader reads the table as such.
    const words = Math.ceil((buckets + 1 + length / 2) / 4) * 4;
    table.reserve(at + words + 4);
    table.touch(at, words);
    for (let bucket = 0, end = at + buckets + 1; bucket <= buckets; bucket++) ends[bucket] = end += ends[bucket];
    for (let index = 0; index < length; index += 2) table.u32[--ends[pairs[index]]] = pairs[index + 1];
    table.u32.set(ends, at);
  }
}

/** The squared distance from a coordinate to a cell. */
const gap = (value: number, cell: number): number => Math.max(cell - value, value - cell - 1, 0) ** 2;
const hash = (cell: number, axis: number): number => Math.imul(cell & (GRID_SIDE - 1), HASH[axis]);
