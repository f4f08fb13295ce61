// Draws numbered quads, with no vertex buffer: vertex n is corner n & 3 of quad n >> 2.
import type { Draw, Frame } from './frame.js';
import type { PageBuffer } from './memory/heap.js';
import { Subsystem } from './painter.js';
import type { Program } from './program.js';
import type { TextureSet } from './textures/textures.js';

export const MAX_QUADS_PER_DRAW = 2 ** 18;

/** What some quads read from group 1. Those that leave one out can share a draw with any. */
export interface DrawData {
  page?: PageBuffer;
  textures?: TextureSet;
  /** Instead of `page`, where the quads lie in several: how many are in each, in turn. */
  readonly parts?: readonly { readonly page: PageBuffer; readonly quads: number }[];
}

/** Quads that one draw serves. */
export interface QuadRange extends DrawData {
  readonly program?: Program;
  readonly start: number;
  end: number;
}

export const canShare = (a: unknown, b: unknown): boolean => !a || !b || a === b;

/** Adds quads to the last range if it can serve them, or else starts another. */
export function appendRange(ranges: QuadRange[], data: DrawData, start: number, end: number, program?: Program): void {
  const { page, textures, parts } = data;
  if (parts) return parts.forEach((part) => appendRange(ranges, part, start, (start += part.quads), program));
  const last = ranges.at(-1);
  const fits = last && last.program === program && canShare(page, last.page) && canShare(textures, last.textures);
  if (!fits) return void ranges.push({ start, end, page, textures, program });
  last.page ??= page;
  last.textures ??= textures;
  last.end = end;
}

export class Quads extends Subsystem {
  readonly #indices = this.createBuffer('quad indices', 64, GPUBufferUsage.INDEX);
  #indexed = 0;

  /** The indices, for at least so many quads or as many as one draw takes. */
  reserve(needed: number): PageBuffer {
    const indexed = this.#indexed;
    if (Math.min(needed, MAX_QUADS_PER_DRAW) <= indexed) return this.#indices;
    // With room to spare, since growing sends all of it again.
    const quads = (this.#indexed = Math.min(Math.ceil(needed * 1.25), MAX_QUADS_PER_DRAW));
    this.#indices.reserve(quads * 6);
    const { u32 } = this.#indices;
    for (let at = indexed * 6, first = indexed * 4; at < quads * 6; at += 6, first += 4) {
      u32[at] = first;
      u32[at + 1] = u32[at + 4] = first + 1;
      u32[at + 2] = u32[at + 3] = first + 2;
      u32[at + 5] = first + 3;
    }
    this.#indices.touch(indexed * 6, (quads - indexed) * 6);
    return this.#indices;
  }

  /** `common` is the program of the ranges that have none of their own. Those with neither are left out. */
  plan(frame: Frame, ranges: readonly QuadRange[], common?: Program): Draw {
    for (const { start, end } of ranges) this.reserve(end - start);
    return (pass) => {
      pass.setIndexBuffer(this.#indices.buffer, 'uint32');
      for (const { start, end, page, textures, program = common } of ranges) {
        program?.(pass, page, textures);
        for (let first = start; program && first < end; first += MAX_QUADS_PER_DRAW) {
          pass.drawIndexed(Math.min(end - first, MAX_QUADS_PER_DRAW) * 6, 1, 0, first * 4);
          frame.drawCalls++;
        }
      }
    };
  }
}
