import { readDepthWgsl } from '../depth.js';
import type { Frame } from '../frame.js';
import { memoize } from '../memoize.js';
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
export interface TranslucentItem extends DrawData {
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

export const ROW_BITS = 24;

const plainFragmentWgsl = /* wgsl */ `
@fragment fn fragment(in: Varyings, @builtin(front_facing) counterClockwise: bool) -> @location(0) vec4f {
  return colorOfKind(in, counterClockwise);
}
`;

// The depth attachment holds the rank of what was last drawn, and only a higher one passes. The quads of a stroke share
// one rank. The test against opaque things is then made here, with a margin for surfaces that are level with them.
const rankedFragmentWgsl = /* wgsl */ `
struct Ranked { @location(0) color: vec4f, @builtin(frag_depth) rank: f32, @builtin(sample_mask) mask: u32 }

@fragment fn fragment(in: Varyings, @builtin(front_facing) counterClockwise: bool) -> Ranked {
  let depth = in.depth.x / in.depth.y;
  let slope = vec2f(dpdx(depth), dpdy(depth));
  let margin = (abs(slope.x) + abs(slope.y)) * 0.07;
  let opaque = opaqueDepths(vec2i(in.clip.xy));
  // Where it slopes as the opaque surface does, a pixel passes or fails whole: devices differ on where samples' depths are taken.
  let spread = opaque - dot(opaque, vec4f(0.25));
  let level = all(abs(abs(vec2f(dot(spread, SAMPLE_X), dot(spread, SAMPLE_Y))) * 3.2 - abs(slope)) <= vec2f(margin));
  sampleDepths = depth * 1.000001 + margin + select(SAMPLE_X * slope.x + SAMPLE_Y * slope.y, spread, level);
  let color = colorOfKind(in, counterClockwise);
  // Positive floats are ordered as their bits are.
  return Ranked(color, bitcast<f32>(0x10000000u + in.kind.y), sampleBits(covered & (sampleDepths >= opaque)));
}
`;

/** The chunks' own code, and the `Varyings` that they share. */
export function chunksWgsl(chunks: readonly ShaderChunk[], ranked: boolean): string {
  const smooth = Math.max(...chunks.map((chunk) => chunk.smooth));
  const flat = Math.max(...chunks.map((chunk) => chunk.flat));
  const times = (count: number, line: (index: number) => string): string =>
    Array.from({ length: count }, (_, index) => line(index)).join('\n');
  return /* wgsl */ `
struct Varyings {
  @builtin(position) clip: vec4f,
  // Its chunk, and its rank.
  @location(0) @interpolate(flat) kind: vec2u,
  ${times(smooth, (index) => `@location(${index + 1}) smooth${index}: vec4f,`)}
  ${times(flat, (index) => `@location(${index + 1 + smooth}) @interpolate(flat) flat${index}: vec4u,`)}
  ${ranked ? `@location(${1 + smooth + flat}) depth: vec2f,` : ''}
}

${[...new Set(chunks.flatMap((chunk) => chunk.shared ?? []))].join('\n')}
${chunks.map((chunk) => chunk.wgsl).join('\n')}

var<private> covered = vec4(true);
var<private> sampleDepths: vec4f;
`;
}

/** `items` holds, from far to near, each item's row and kind, and its first quad. Its first entry is the counts of items and quads. */
export const translucentWgsl = memoize((shading: string, ranked: boolean, samples: number, ...chunks: ShaderChunk[]) => {
  const cases = (call: (chunk: ShaderChunk) => string): string =>
    chunks.map((chunk, index) => `${index ? `case ${index}u` : 'default'}: { ${call(chunk)} }`).join('\n');
  return /* wgsl */ `
${shading}
${ranked ? readDepthWgsl(samples) : ''}
${chunksWgsl(chunks, ranked)}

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

@vertex fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
  let item = items[itemOf(index >> 2u) + 1u];
  let row = item.x & ${2 ** ROW_BITS - 1}u;
  var out: Varyings;
  var rank = index >> 2u;
  switch (item.x >> ${ROW_BITS}u) {
    ${cases(({ name, blendsOnce }) => `out = ${name}Vertex(row, rank - item.y, index & 3u); ${blendsOnce ? 'rank = item.y;' : ''}`)}
  }
  out.kind = vec2u(item.x >> ${ROW_BITS}u, rank);
  ${ranked ? 'out.depth = out.clip.zw;' : ''}
  return out;
}

fn colorOfKind(in: Varyings, counterClockwise: bool) -> vec4f {
  switch (in.kind.x) {
    ${cases(({ name }) => `return ${name}Fragment(in, counterClockwise);`)}
  }
}
${ranked ? rankedFragmentWgsl : plainFragmentWgsl}
`;
});
