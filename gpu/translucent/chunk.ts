import type { Frame } from '../frame.js';
import type { Bindings } from '../program.js';
import type { DrawData } from '../quads.js';

/**
 * One kind's part of the translucent shader. For the name `x` its WGSL defines
 * `xVertex(row: u32, quad: u32, corner: u32) -> Varyings` and `xFragment(in: Varyings, counterClockwise: bool) -> vec4f`,
 * which returns premultiplied sRGB. A quad is the triangles 0 1 2 and 2 1 3. To ignore opaque things, set `clip.z = clip.w`.
 * It may use all that the WGSL of a `program` may.
 */
export interface ShaderChunk {
  readonly name: string;
  /** How many of `smooth0…` (vec4f, interpolated) and `flat0…` (vec4u) it uses. */
  readonly smooth: number;
  readonly flat: number;
  /** It calls `surfaceColor`. */
  readonly lit?: boolean;
  /**
   * Each of its items covers a sample once at most, however its quads overlap, as a stroke does. Its fragment function may read
   * `opaqueDepths`, narrow `covered: vec4<bool>` and replace `sampleDepths: vec4f`.
   */
  readonly blendsOnce?: boolean;
  /** WGSL that other chunks may also need. Each appears once. */
  readonly shared?: readonly string[];
  readonly wgsl: string;
  bindings?(frame: Frame): Bindings;
}

/** What a row draws in the translucent pass. Rows may share one. */
export interface TranslucentItem extends Readonly<DrawData> {
  readonly chunk: ShaderChunk;
  /** Read at every frame, so a painter may change it; 0 draws nothing. */
  quads: number;
  /** It is left out where `frame.hiddenLabels` says so. */
  readonly isLabel?: boolean;
  /** It reads `surfaceDepthBinding`. */
  readonly readsDepth?: boolean;
  /** It is sorted by its row's origin, not by the centre of its box. */
  readonly anchored?: boolean;
  /** It may lie outside its row's box, and so is never culled. */
  readonly unbounded?: boolean;
  /** Among items at one depth, it comes after the others. */
  readonly last?: boolean;
  /** It is drawn after everything that is not. */
  readonly onTop?: boolean;
  readonly additive?: boolean;
  /** While it is in view, frames keep coming. */
  readonly animated?: boolean;
}
