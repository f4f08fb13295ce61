// How a kind that is no surface draws itself into the mask that rings go round.
import type { Frame } from '../frame.js';
import type { Page } from '../memory/heap.js';
import type { Sheet } from '../textures/sheets.js';
import type { ChunkBinding } from '../translucent/chunk.js';

export interface Stencil {
  readonly name: string;
  /** It finds its shape on the opaque surfaces, and so is drawn after them. */
  readonly draped?: boolean;
  /** In group 2, after the list of rows and the opaque depth. */
  readonly bindings?: readonly Omit<ChunkBinding, 'declaration'>[];
  /** Defines `Varyings`, `stencilVertex(row, quad, corner) -> Varyings` and `stencilCoverage(in: Varyings) -> f32`. */
  wgsl(frame: Frame, clips: string): string;
}

/** One row's quads. Rows whose fields are all alike share a draw. */
export interface Flat {
  readonly stencil: Stencil;
  readonly page: Page;
  readonly sheet?: Sheet;
  /** Default: one, from the first. */
  readonly quads?: number;
  readonly first?: number;
}

/** Small counts are rounded up, so that rows of about one size share a draw. */
export const roundedCount = (count: number): number => (count > 4096 ? count : 2 ** Math.ceil(Math.log2(count)));
