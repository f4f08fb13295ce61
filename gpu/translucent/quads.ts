// Draws numbered quads, with no vertex buffer: vertex n is corner n & 3 of quad n >> 2.
import type { Frame } from '../frame.js';
import type { Page } from '../memory/heap.js';
import { Mirror } from '../memory/mirror.js';
import type { Renderer } from '../renderer.js';
import type { Sheet } from '../textures/sheets.js';

const MOST_QUADS_PER_DRAW = 2 ** 18;

interface Needs {
  page?: Page;
  sheet?: Sheet;
}

/** Quads that one bind group serves. */
export interface Run extends Needs {
  readonly start: number;
  end: number;
}

/** Adds quads to the last run if it can serve them, or else starts another. */
export function extendRuns(runs: Run[], { page, sheet }: Needs, start: number, end: number): void {
  const run = runs[runs.length - 1];
  if (!run || (page && run.page && page !== run.page) || (sheet && run.sheet && sheet !== run.sheet)) {
    runs.push({ start, end, page, sheet });
    return;
  }
  run.page ??= page;
  run.sheet ??= sheet;
  run.end = end;
}

export class Quads {
  readonly #indices: Mirror;
  #indexed = 0;
  readonly #renderer: Renderer;

  constructor(renderer: Renderer) {
    this.#renderer = renderer;
    this.#indices = new Mirror(renderer.resources, 'quad indices', 64, GPUBufferUsage.INDEX);
  }

  /** Call it before the frame is encoded. */
  reserve(runs: readonly Run[]): void {
    const indexed = this.#indexed;
    const needed = runs.reduce((most, { start, end }) => Math.max(most, Math.min(end - start, MOST_QUADS_PER_DRAW)), 0);
    if (needed <= indexed) return;
    // With room to spare, since growing sends all of it again.
    const quads = (this.#indexed = Math.min(Math.ceil(needed * 1.25), MOST_QUADS_PER_DRAW));
    this.#indices.reserve(quads * 6);
    const { u32 } = this.#indices;
    for (let at = indexed * 6, first = indexed * 4; at < quads * 6; at += 6, first += 4) {
      u32[at] = first;
      u32[at + 1] = u32[at + 4] = first + 1;
      u32[at + 2] = u32[at + 3] = first + 2;
      u32[at + 5] = first + 3;
    }
    this.#indices.touch(indexed * 6, (quads - indexed) * 6);
  }

  /** Sets group 1 for each run. */
  draw(pass: GPURenderPassEncoder, frame: Frame, runs: readonly Run[]): void {
    pass.setIndexBuffer(this.#indices.buffer, 'uint32');
    for (const { start, end, page, sheet } of runs) {
      pass.setBindGroup(1, this.#renderer.sources(page, sheet));
      for (let first = start; first < end; first += MOST_QUADS_PER_DRAW) {
        pass.drawIndexed(Math.min(end - first, MOST_QUADS_PER_DRAW) * 6, 1, 0, first * 4);
        frame.drawCalls++;
      }
    }
  }
}
