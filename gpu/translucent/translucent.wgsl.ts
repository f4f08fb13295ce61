import { commonWgsl, sourcesWgsl } from '../common.wgsl.js';
import type { Frame } from '../frame.js';
import { FRAGMENT, VERTEX } from '../memory/bindings.js';
import type { Stencil } from '../outlines/stencil.js';
import type { Chunk } from './chunk.js';

export const ROW_BITS = 24;

export const depthTextureType = (samples: number): string => (samples > 1 ? 'texture_depth_multisampled_2d' : 'texture_depth_2d');

export const opaqueDepthEntry = (samples: number): Omit<GPUBindGroupLayoutEntry, 'binding'> => ({
  visibility: VERTEX | FRAGMENT,
  texture: { sampleType: 'depth', multisampled: samples > 1 },
});

export const depthTextureWgsl = (group: number, binding: number, samples: number): string => /* wgsl */ `
@group(${group}) @binding(${binding}) var depthTexture: ${depthTextureType(samples)};
// WebGPU's standard pattern, from the pixel's centre.
const SAMPLE_X = vec4f(-1.0, 3.0, -3.0, 1.0) * ${samples > 1 ? 0.125 : 0};
const SAMPLE_Y = vec4f(-3.0, -1.0, 1.0, 3.0) * ${samples > 1 ? 0.125 : 0};
`;

/** Declares the opaque depth. `opaqueDepth` reads its first sample. With one sample a pixel, that stands for all four. */
export const opaqueDepthWgsl = (group: number, binding: number, samples: number): string => /* wgsl */ `
${depthTextureWgsl(group, binding, samples)}

fn opaqueSample(pixel: vec2i, index: u32) -> f32 {
  return textureLoad(depthTexture, clamp(pixel, vec2i(0), vec2i(frame.size) - 1), index & ${samples - 1}u);
}
fn opaqueDepth(pixel: vec2i) -> f32 { return opaqueSample(pixel, 0u); }
fn opaqueDepths(p: vec2i) -> vec4f {
  return vec4f(opaqueDepth(p), opaqueSample(p, 1u), opaqueSample(p, 2u), opaqueSample(p, 3u));
}
fn sampleBits(which: vec4<bool>) -> u32 { return dot(vec4u(which), vec4u(1u, 2u, 4u, 8u)); }
`;

const plainFragmentWgsl = /* wgsl */ `
@fragment fn fragment(in: Varyings, @builtin(front_facing) counterClockwise: bool) -> @location(0) vec4f {
  return colorOfKind(in, counterClockwise);
}
`;

// The depth attachment holds the rank of what was last drawn, and only a higher one passes. The quads of an even item share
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

/** The chunks' own code, and all that it may use. Binding 0 of group 2 is left to the caller. */
function chunksWgsl(chunks: readonly Chunk[], frame: Frame, prelude: string): string {
  const ranked = chunks.some((chunk) => chunk.even);
  const smooth = Math.max(...chunks.map((chunk) => chunk.smooth));
  const flat = Math.max(...chunks.map((chunk) => chunk.flat));
  const times = (count: number, line: (index: number) => string): string =>
    Array.from({ length: count }, (_, index) => line(index)).join('\n');
  const bindings = [...new Set(chunks.flatMap((chunk) => chunk.bindings ?? []))];
  return /* wgsl */ `
${commonWgsl}
${sourcesWgsl}
${prelude}
${opaqueDepthWgsl(2, 1, frame.samples)}
${bindings.map(({ declaration }, index) => `@group(2) @binding(${index + 2}) ${declaration(frame)};`).join('\n')}

struct Varyings {
  @builtin(position) clip: vec4f,
  // Its chunk, and its rank.
  @location(0) @interpolate(flat) kind: vec2u,
  ${times(smooth, (index) => `@location(${index + 1}) smooth${index}: vec4f,`)}
  ${times(flat, (index) => `@location(${index + 1 + smooth}) @interpolate(flat) flat${index}: vec4u,`)}
  ${ranked ? `@location(${1 + smooth + flat}) depth: vec2f,` : ''}
}

${[...new Set(chunks.flatMap((chunk) => chunk.shared ?? []))].join('\n')}
${chunks.map((chunk) => chunk.wgsl(frame)).join('\n')}
var<private> covered = vec4(true);
var<private> sampleDepths: vec4f;
`;
}

/** A stencil whose WGSL may call a chunk's. */
export const stencilOf = (chunk: Chunk, wgsl: string): Stencil => ({
  name: chunk.name,
  bindings: chunk.bindings,
  wgsl: (frame, clips) => chunksWgsl([chunk], frame, clips) + wgsl,
});

export function translucentWgsl(chunks: readonly Chunk[], frame: Frame, prelude: string): string {
  const ranked = chunks.some((chunk) => chunk.even);
  const cases = (call: (chunk: Chunk) => string): string =>
    chunks.map((chunk, index) => `${index ? `case ${index}u` : 'default'}: { ${call(chunk)} }`).join('\n');
  return /* wgsl */ `
${chunksWgsl(chunks, frame, prelude)}
// Far to near: each item's row and kind, and its first quad. The first entry holds the counts of items and quads.
@group(2) @binding(0) var<storage> items: array<vec2u>;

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
    ${cases(({ name, even }) => `out = ${name}Vertex(row, rank - item.y, index & 3u); ${even ? 'rank = item.y;' : ''}`)}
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
}
