import { readDepthWgsl } from '../depth.js';
import type { Frame } from '../frame.js';
import { memoize } from '../memoize.js';
import type { Bindings } from '../program.js';
import type { DrawData } from '../quads.js';
import type { Mesh } from '../surfaces/meshes.js';

/**
 * One kind's part of the translucent shader. For the name `x` its WGSL defines
 * `xVertex(row: u32, quad: u32, corner: u32) -> Varyings` and `xFragment(in: Varyings, counterClockwise: bool) -> vec4f`,
 * which returns premultiplied sRGB. A quad is the triangles 0 1 2 and 2 1 3. To ignore opaque things, set `clip.z = clip.w`.
 * It may use all that the WGSL of a `program` may. For the order at each pixel, the vertex function may set `anchorClip: vec4f`,
 * a point whose depth the whole quad counts as having, and `quadRank: u32`, which settles ties in place of the quad's number.
 */
export interface ShaderChunk {
  readonly name: string;
  /** How many of `smooth0…` (vec4f, interpolated) and `flat0…` (vec4u) it uses. */
  readonly smooth: number;
  readonly flat: number;
  /** It calls `surfaceColor`. If its row is cut, it may read `centroid`: `smooth0.xyz` at a point that is on the triangle. */
  readonly lit?: boolean;
  /** It is for an item's `indexed`, and for surfaces with just these features. Its vertex function gets a vertex in place of a quad. */
  readonly features?: number;
  /**
   * Each of its items covers a sample once at most, however its quads overlap, as a stroke does. Its fragment function may read
   * `opaqueDepths`, narrow `covered: vec4<bool>` and replace `sampleDepths: vec4f`. It sets `strokeMiddle: vec3f`
   * to the way from the pixel to its middle, and the depth there.
   */
  readonly blendsOnce?: boolean;
  /** WGSL for a fragment's position in the fog, where its depth may not tell. It is read after the fragment function has run. */
  readonly position?: string;
  /** WGSL that other chunks may also need. Each appears once. */
  readonly shared?: readonly string[];
  readonly wgsl: string;
  /** With every kind at once, the fragment stage has room for one more storage buffer, and for no more textures or varyings. */
  bindings?(frame: Frame): Bindings;
  /** As for a `program`. */
  vertexBindings?(frame: Frame): Bindings;
}

/** What a row draws in the translucent pass. Rows may share one. */
export interface TranslucentItem extends DrawData {
  readonly chunk: ShaderChunk;
  /** Read at every frame, so a painter may change it; 0 draws nothing. */
  quads: number;
  /** A quicker way to put the same triangles in the lists: by the indices of its mesh. */
  readonly indexed?: { readonly features: number; readonly mesh: Mesh };
  /** If its chunk sets `quadRank`: more than any value of that. */
  readonly ranks?: number;
  /**
   * Why its quads blend rightly with each other just as they come. A frame needs no fragment lists if all its items say so, and
   * none reaches into another.
   * - `level`: they all count as at the depth of its row's origin, which is their `anchorClip`.
   * - `ordered`: they go from far to near, or blend once, within the depths of its row's box.
   */
  readonly form?: 'level' | 'ordered';
  /** It is left out where `frame.hiddenLabels` says so. */
  readonly isLabel?: boolean;
  /** It reads `surfaceDepthBinding`. */
  readonly readsDepth?: boolean;
  /** It is sorted by its row's origin, not by the centre of its box. */
  readonly anchored?: boolean;
  /** On the screen it may pass its row's box and its content's `padding`, and so is not tested against the view's sides. */
  readonly unbounded?: boolean;
  /** It may lie far from its row, and so show where that is hidden. */
  readonly outsideRow?: boolean;
  /** Among items at one depth, it comes after the others. */
  readonly last?: boolean;
  /** It is drawn after everything that is not. */
  readonly onTop?: boolean;
  readonly additive?: boolean;
  /** While it is in view, frames keep coming. */
  readonly animated?: boolean;
}

export const ROW_BITS = 24;

/** Fragments are blended as they come; the same, but a stroke's only once; or put in their pixel's list. */
export type Blending = 'plain' | 'ranked' | 'layered';

/** What differs between the ways of blending. */
export interface BlendingWgsl {
  readonly name: Blending;
  /** Starts the vertex stage, and gives its `item` and `quad`. */
  readonly find: string;
  /** Ends it, and sets `out.kind` and any `out.depth`. */
  readonly rank: string;
  readonly fragment: string;
}

const plainFragmentWgsl = /* wgsl */ `
@fragment fn fragment(in: Varyings, @builtin(front_facing) counterClockwise: bool) -> @location(0) vec4f {
  return colorOfKind(in, counterClockwise);
}
`;

/** Where the depth attachment cannot make the test against opaque things. It has a margin for surfaces that are level with them. */
export const testedColorWgsl = /* wgsl */ `
  let depth = in.depth.x / in.depth.y;
  let slope = vec2f(dpdx(depth), dpdy(depth));
  let margin = (abs(slope.x) + abs(slope.y)) * 0.07;
  let opaque = opaqueDepths(vec2i(in.clip.xy));
  // Devices differ on where samples' depths are taken. So where it slopes as the opaque surface does, a pixel passes or fails
  // whole; and where the samples lean against the pixels around them, its own are mirrored to match.
  let mean = dot(opaque, vec4f(0.25));
  let spread = opaque - mean;
  let lean = vec2f(dot(spread, SAMPLE_X), dot(spread, SAMPLE_Y)) * 3.2;
  let level = all(abs(abs(lean) - abs(slope)) <= vec2f(margin));
  let own = select(slope, -slope, abs(lean + vec2f(dpdx(mean), dpdy(mean))) < abs(lean) * 0.2);
  sampleDepths = depth * 1.000001 + margin + select(SAMPLE_X * own.x + SAMPLE_Y * own.y, spread, level);
  let color = colorOfKind(in, counterClockwise);
  let shown = sampleBits(covered & (sampleDepths >= opaque));
`;

// The depth attachment holds the rank of what was last drawn, and only a higher one passes. The quads of a stroke share one rank.
const rankedFragmentWgsl = /* wgsl */ `
struct Ranked { @location(0) color: vec4f, @builtin(frag_depth) rank: f32, @builtin(sample_mask) mask: u32 }

@fragment fn fragment(in: Varyings, @builtin(front_facing) counterClockwise: bool) -> Ranked {
  ${testedColorWgsl}
  // Positive floats are ordered as their bits are.
  return Ranked(color, bitcast<f32>(0x10000000u + in.kind.y), shown);
}
`;

export const findQuadWgsl = /* wgsl */ `
  let nth = itemOf(index >> 2u);
  let item = items[nth + 1u];
  let quad = (index >> 2u) - item.y;
`;

const rankWgsl = /* wgsl */ `out.kind = vec2u(kind, item.y + select(quad, 0u, once));`;

export const PLAIN: BlendingWgsl = { name: 'plain', find: findQuadWgsl, rank: rankWgsl, fragment: plainFragmentWgsl };
export const RANKED: BlendingWgsl = {
  ...PLAIN,
  name: 'ranked',
  rank: `${rankWgsl} out.depth = out.clip.zw;`,
  fragment: rankedFragmentWgsl,
};

/** The chunks' own code, and the `Varyings` that they share. */
export function chunksWgsl(chunks: readonly ShaderChunk[], blending: Blending, cut = false): string {
  const parts = blending === 'layered' ? 4 : 2;
  const smooth = Math.max(...chunks.map((chunk) => chunk.smooth));
  const flat = Math.max(...chunks.map((chunk) => chunk.flat));
  const times = (count: number, line: (index: number) => string): string =>
    Array.from({ length: count }, (_, index) => line(index)).join('\n');
  return /* wgsl */ `
struct Varyings {
  @builtin(position) clip: vec4f,
  // Its chunk and its rank; for a list, also its kind of layer and its anchor's depth.
  @location(0) @interpolate(flat) kind: vec${parts}u,
  ${times(smooth, (index) => `@location(${index + 1}) smooth${index}: vec4f,`)}
  ${times(flat, (index) => `@location(${index + 1 + smooth}) @interpolate(flat) flat${index}: vec4u,`)}
  // Its z and w in clip space; for a list, also its anchor's pixel.
  ${blending === 'plain' ? '' : `@location(${1 + smooth + flat}) depth: vec${parts}f,`}
  ${cut ? `@location(${2 + smooth + flat}) @interpolate(perspective, centroid) centroid: vec3f,` : ''}
}

${[...new Set(chunks.flatMap((chunk) => [...(chunk.shared ?? []), chunk.wgsl]))].join('\n')}

var<private> covered = vec4(true);
var<private> sampleDepths: vec4f;
var<private> strokeMiddle: vec3f;
var<private> anchorClip: vec4f;
var<private> quadRank: u32;
var<private> centroid: vec3f;
`;
}

/**
 * `items` holds the counts of items and quads; then in drawing order, each item's row and kind, and its first quad;
 * and then, for lists, each one's first rank, and the row and first rank of each `indexed` one.
 */
export const translucentWgsl = memoize(
  (
    shading: string,
    { name: blending, find, rank, fragment }: BlendingWgsl,
    samples: number,
    cut: boolean,
    ...chunks: ShaderChunk[]
  ) => {
    const cases = (call: (chunk: ShaderChunk) => string): string =>
      chunks.map((chunk, index) => `${index ? `case ${index}u` : 'default'}: { ${call(chunk)} }`).join('\n');
    return /* wgsl */ `
${shading}
${blending === 'plain' ? '' : readDepthWgsl(samples)}
${chunksWgsl(chunks, blending, cut)}

// Every item has at least one quad, which narrows the search to nothing when all have just one.
fn itemOf(quad: u32) -> u32 {
  let counts = items[0];
  var low = quad - min(quad, counts.y - counts.x);
  var high = min(quad, counts.x - 1u);
  while (low < high) {
    let middle = (low + high + 1u) >> 1u;
    if (items[middle + 1u].y <= quad) { low = middle; } else { high = middle - 1u; }
  }
  return low;
}

@vertex fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
  ${find}
  let kind = item.x >> ${ROW_BITS}u;
  let row = item.x & ${2 ** ROW_BITS - 1}u;
  var out: Varyings;
  var once = false;
  quadRank = quad;
  switch (kind) {
    ${cases(({ name, blendsOnce }) => `out = ${name}Vertex(row, quad, index & 3u); once = ${!!blendsOnce};`)}
  }
  ${rank}
  ${cut ? 'out.centroid = out.smooth0.xyz;' : ''}
  return out;
}

fn colorOfKind(in: Varyings, counterClockwise: bool) -> vec4f {
  ${cut ? 'centroid = in.centroid;' : ''}
  switch (in.kind.x) {
    ${cases(({ name, position = 'positionOfDepth(in.clip.xy, in.clip.z)' }) => `return fogged(${name}Fragment(in, counterClockwise), in.clip.xy, ${position});`)}
  }
}
${fragment}
`;
  },
);
