// Hands the surfaces that need blending to the translucent pass. A scene with none loads neither.
import type { Renderer } from '../renderer.js';
import type { Sheet } from '../textures/sheets.js';
import { Translucent } from '../translucent/translucent.js';
import type { Mesh } from './meshes.js';
import { quadsOf, surfaceChunk } from './translucent.wgsl.js';

export class SeeThrough {
  readonly #translucent: Translucent;

  constructor(renderer: Renderer) {
    this.#translucent = renderer.painter(Translucent);
  }

  add(row: number, { geometry, block }: Mesh, features: number, sheet: Sheet | undefined): void {
    const quads = quadsOf(geometry.triangles, features);
    this.#translucent.add(row, { chunk: surfaceChunk, quads, page: block.page, sheet });
  }

  delete(row: number): void {
    this.#translucent.delete(row);
  }
}
