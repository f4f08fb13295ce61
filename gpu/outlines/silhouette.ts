// How content draws itself into the mask that selection outlines go round.
import type { Frame } from '../frame.js';
import type { Bindings } from '../program.js';
import type { DrawData } from '../quads.js';
import type { Mesh } from '../surfaces/meshes.js';
import { surfaceVertexWgsl } from '../surfaces/surface.wgsl.js';
import { chunksWgsl, type ShaderChunk } from '../translucent/translucent.wgsl.js';

export interface SilhouetteShader {
  /**
   * Defines `Varyings`, `silhouetteVertex(row: u32, data: vec2u, index: u32) -> Varyings` and `silhouetteCoverage(in: Varyings) -> f32`.
   * It may use `opaqueDepths`, and all that the WGSL of a `program` may.
   */
  readonly wgsl: string;
  /** It finds its shape on the opaque surfaces, and so is drawn after them. */
  readonly draped?: boolean;
  bindings?(frame: Frame): Bindings;
}

/** One row's triangles. Rows that differ only in `data` share a draw. */
export interface Silhouette extends Readonly<DrawData> {
  readonly shader: SilhouetteShader;
  readonly vertices: number;
  /** It is drawn by this mesh's indices instead, so `index` is a vertex. */
  readonly mesh?: Mesh;
  readonly data?: readonly [number, number];
}

/** Small counts are rounded up, so that rows of about one size share a draw. */
export const roundedCount = (count: number): number => (count > 4096 ? count : 2 ** Math.ceil(Math.log2(count)));

/** For triangles. `wgsl` defines only `silhouetteVertex`, and may use `surfaceVertexWgsl`. */
export const meshSilhouette = (wgsl: string): SilhouetteShader => ({
  wgsl: /* wgsl */ `
${surfaceVertexWgsl}
struct Varyings { @builtin(position) clip: vec4f, @location(0) @interpolate(perspective, centroid) position: vec3f, @location(1) @interpolate(flat) row: u32 }
fn silhouetteCoverage(in: Varyings) -> f32 { return f32(!isClipped(in.row, in.position)); }
${wgsl}`,
});

/** For quads, of six vertices each, from the one that `data` names: gives `silhouetteVertex` from `silhouetteCorner(row, quad, corner)`. */
export const quadSilhouetteWgsl = /* wgsl */ `
fn silhouetteVertex(row: u32, data: vec2u, index: u32) -> Varyings {
  return silhouetteCorner(row, data.x + index / 6u, array(0u, 1u, 2u, 2u, 1u, 3u)[index % 6u]);
}`;

/** For the quads of a translucent chunk. The others are the bodies of `silhouetteCorner` and `silhouetteCoverage`. */
export const chunkSilhouette = (chunk: ShaderChunk, corner: string, coverage: string): SilhouetteShader => ({
  wgsl: /* wgsl */ `
${chunksWgsl([chunk], 'plain')}
${quadSilhouetteWgsl}
fn silhouetteCorner(row: u32, quad: u32, corner: u32) -> Varyings { ${corner} }
fn silhouetteCoverage(in: Varyings) -> f32 { ${coverage} }`,
  bindings: chunk.bindings,
});
