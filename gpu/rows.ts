// The GPU's copy of the store's rows.
import { AFFINE } from '../src/math/affine.js';
import { BOX } from '../src/math/boxes.js';
import { clamp } from '../src/math/vectors.js';
import { CONTENT, LOOK, TRANSFORM } from '../src/scene/changes.js';
import type { Content } from '../src/scene/content.js';
import { GHOST, NO_CULL, type Store } from '../src/scene/store.js';
import { CELL, ROW } from './common.wgsl.js';
import { StagedBuffer } from './memory/staged-buffer.js';

/** Half the range of an i32, so that two cells always subtract. */
const FARTHEST_CELL = 2 ** 30 - 1;

/** Writes one coordinate as a cell and an offset. */
export function writeCoordinate(buffer: StagedBuffer, cellAt: number, offsetAt: number, value: number): void {
  const cell = clamp(Math.floor(value / CELL + 0.5), -FARTHEST_CELL, FARTHEST_CELL);
  buffer.i32[cellAt] = cell;
  buffer.f32[offsetAt] = value - cell * CELL;
}

const matrix = new Float64Array(AFFINE);
const { axisX, axisY, axisZ, cell, offset, extent, color, opacity, flags, data, material, extra } = ROW.at;
const WORDS = ROW.words;

export class Rows extends StagedBuffer {
  write(store: Store, row: number, content: Content, bits: number): void {
    const { f32, u32 } = this;
    const at = row * WORDS;
    if (bits & (TRANSFORM | CONTENT)) {
      const m = store.contentMatrix(row, matrix);
      const { boxes } = store;
      const { pivot } = content;
      for (let axis = 0; axis < 3; axis++) {
        f32[at + axisX + axis] = m[axis];
        f32[at + axisY + axis] = m[axis + 3];
        f32[at + axisZ + axis] = m[axis + 6];
        f32[at + extent + axis] = (boxes[row * BOX + axis + 3] - boxes[row * BOX + axis]) / 2;
        const shift = pivot ? m[axis] * pivot[0] + m[axis + 3] * pivot[1] + m[axis + 6] * pivot[2] : 0;
        writeCoordinate(this, at + cell + axis, at + offset + axis, m[axis + 9] + shift);
      }
    }
    if (bits & (LOOK | CONTENT)) {
      u32[at + color] = store.colorOf(row);
      f32[at + opacity] = store.opacity[row];
      u32[at + flags] = store.flags[row] & (NO_CULL | GHOST);
    }
    this.touch(at, WORDS);
  }

  /** The three words that a painter may use as it likes. */
  setPainterData(row: number, dataWord: number, materialWord = 0, extraWord = 0): void {
    const at = row * WORDS;
    this.u32[at + data] = dataWord;
    this.u32[at + material] = materialWord;
    this.u32[at + extra] = extraWord;
    this.touch(at, WORDS);
  }
}
