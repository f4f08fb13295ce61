// A coarse picture of how far one can see. Depth is reversed, as on the GPU: each cell holds a depth that all its samples will reach or pass.

/** A rectangle of cells, with both ends included. */
export interface Cells {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export class DepthPyramid {
  /** Level 0 has the cells. Each texel of another level has the least of four below it. */
  readonly levels: { readonly columns: number; readonly rows: number; readonly depths: Float32Array }[] = [];

  constructor(
    readonly columns: number,
    readonly rows: number,
  ) {
    for (; ; columns = (columns + 1) >> 1, rows = (rows + 1) >> 1) {
      this.levels.push({ columns, rows, depths: new Float32Array(columns * rows) });
      if (columns * rows === 1) break;
    }
  }

  clear(): void {
    for (const { depths } of this.levels) depths.fill(0);
  }

  /** Call it after changing these cells. */
  reduce({ left, top, right, bottom }: Cells): void {
    for (let level = 1; level < this.levels.length; level++) {
      const { depths: fine, columns: width, rows: height } = this.levels[level - 1];
      const { depths, columns } = this.levels[level];
      for (let y = top >> level; y <= bottom >> level; y++) {
        const upper = y * 2 * width;
        const lower = y * 2 + 1 < height ? upper + width : upper;
        for (let x = left >> level; x <= right >> level; x++) {
          const first = x * 2;
          const second = first + 1 < width ? first + 1 : first;
          depths[y * columns + x] = Math.min(
            fine[upper + first],
            fine[upper + second],
            fine[lower + first],
            fine[lower + second],
          );
        }
      }
    }
  }

  /** Whether something at this depth could show in any of these cells. */
  admits(cells: Cells, depth: number): boolean {
    const level = 32 - Math.clz32(Math.max(cells.right - cells.left, cells.bottom - cells.top) >> 1);
    return this.#admits(level, cells.left, cells.top, cells.right, cells.bottom, depth);
  }

  #admits(level: number, left: number, top: number, right: number, bottom: number, depth: number): boolean {
    const { depths, columns } = this.levels[level];
    const last = (1 << level) - 1;
    for (let y = top >> level; y <= bottom >> level; y++) {
      for (let x = left >> level; x <= right >> level; x++) {
        if (depths[y * columns + x] > depth) continue;
        const x0 = Math.max(x << level, left),
          y0 = Math.max(y << level, top),
          x1 = Math.min((x << level) + last, right),
          y1 = Math.min((y << level) + last, bottom);
        if ((x1 - x0 === last && y1 - y0 === last) || this.#admits(level - 1, x0, y0, x1, y1, depth)) return true;
      }
    }
    return false;
  }
}
