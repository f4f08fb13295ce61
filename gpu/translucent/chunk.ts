import type { Frame } from '../frame.js';
import type { Bound } from '../memory/bindings.js';
import type { Page } from '../memory/heap.js';
import type { Renderer } from '../renderer.js';
import type { Sheet } from '../textures/sheets.js';

/** A resource of a chunk's own, bound for the whole pass. */
export interface ChunkBinding {
  /** Follows `@group(2) @binding(n)`, as in `var atlas: texture_2d<f32>`. */
  declaration(frame: Frame): string;
  entry(frame: Frame): Omit<GPUBindGroupLayoutEntry, 'binding'>;
  /** Called while encoding. */
  bound(renderer: Renderer, frame: Frame): Bound;
}

/**
 * One kind's part of the translucent shader. For the name `x` its WGSL defines
 * `xVertex(row: u32, quad: u32, corner: u32) -> Varyings` and `xFragment(in: Varyings, counterClockwise: bool) -> vec4f`,
 * which returns premultiplied sRGB. A quad is the triangles 0 1 2 and 2 1 3. To ignore opaque things, set `clip.z = clip.w`.
 * It may use `commonWgsl`, `sourcesWgsl`, `isClipped` and `opaqueDepth(pixel: vec2i) -> f32`.
 */
export interface Chunk {
  readonly name: string;
  /** How many of `smooth0…` (vec4f, interpolated) and `flat0…` (vec4u) it uses. */
  readonly smooth: number;
  readonly flat: number;
  /** It calls `shade`. */
  readonly lit?: boolean;
  /**
   * Each of its items covers a sample once at most, however its quads overlap. Its fragment function may narrow
   * `covered: vec4<bool>` and replace `sampleDepths: vec4f`.
   */
  readonly even?: boolean;
  /** WGSL that other chunks may also need. Each appears once. */
  readonly shared?: readonly string[];
  readonly bindings?: readonly ChunkBinding[];
  wgsl(frame: Frame): string;
}

/** What a row draws in the translucent pass. Rows may share one. */
export interface Item {
  readonly chunk: Chunk;
  /** Read at every frame, so a painter may change it; 0 draws nothing. */
  quads: number;
  /** By row: those that draw nothing for now. */
  readonly sight?: { readonly hidden: Uint8Array };
  /** What it needs in group 1. Leave out what it does not read, and it shares more draws. */
  readonly page?: Page;
  readonly sheet?: Sheet;
  /** It is sorted by its row's origin, not by the centre of its box. */
  readonly anchored?: boolean;
  /** It may lie outside its row's box, and so is never culled. */
  readonly strays?: boolean;
  /** Among items at one depth, it comes after the others. */
  readonly last?: boolean;
  /** It is drawn after everything that is not. */
  readonly onTop?: boolean;
  readonly additive?: boolean;
  /** While it is in view, frames keep coming. */
  readonly animated?: boolean;
}
