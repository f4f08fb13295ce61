import { commonWgsl, sourcesWgsl } from '../common.wgsl.js';
import type { Frame } from '../frame.js';
import type { Chunk } from './chunk.js';

export const ROW_BITS = 24;

/** Declares the opaque depth, and `opaqueDepth`, which reads its first sample. */
export const opaqueDepthWgsl = (group: number, binding: number, samples: number): string => /* wgsl */ `
@group(${group}) @binding(${binding}) var depthTexture: ${samples > 1 ? 'texture_depth_multisampled_2d' : 'texture_depth_2d'};
fn opaqueDepth(pixel: vec2i) -> f32 { return textureLoad(depthTexture, clamp(pixel, vec2i(0), vec2i(frame.size) - 1), 0); }
`;

export function translucentWgsl(chunks: readonly Chunk[], frame: Frame, lighting: string): string {
  const smooth = Math.max(...chunks.map((chunk) => chunk.smooth));
  const flat = Math.max(...chunks.map((chunk) => chunk.flat));
  const times = (count: number, line: (index: number) => string): string => Array.from({ length: count }, (_, index) => line(index)).join('\n');
  const cases = (call: (name: string) => string): string =>
    chunks.map(({ name }, index) => `${index ? `case ${index}u` : 'default'}: { ${call(name)} }`).join('\n');
  const bindings = [...new Set(chunks.flatMap((chunk) => chunk.bindings ?? []))];
  return /* wgsl */ `
${commonWgsl}
${sourcesWgsl}
${lighting}
// Far to near: each item's row and kind, and its first quad. The first entry holds the counts of items and quads.
@group(2) @binding(0) var<storage> items: array<vec2u>;
${opaqueDepthWgsl(2, 1, frame.samples)}
${bindings.map(({ declaration }, index) => `@group(2) @binding(${index + 2}) ${declaration};`).join('\n')}

struct Varyings {
  @builtin(position) clip: vec4f,
  @location(0) @interpolate(flat) kind: u32,
  ${times(smooth, (index) => `@location(${index + 1}) smooth${index}: vec4f,`)}
  ${times(flat, (index) => `@location(${index + 1 + smooth}) @interpolate(flat) flat${index}: vec4u,`)}
}

${[...new Set(chunks.flatMap((chunk) => chunk.shared ?? []))].join('\n')}
${chunks.map((chunk) => chunk.wgsl(frame)).join('\n')}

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
  switch (item.x >> ${ROW_BITS}u) {
    ${cases((name) => `out = ${name}Vertex(row, (index >> 2u) - item.y, index & 3u);`)}
  }
  out.kind = item.x >> ${ROW_BITS}u;
  return out;
}

@fragment fn fragment(in: Varyings, @builtin(front_facing) counterClockwise: bool) -> @location(0) vec4f {
  switch (in.kind) {
    ${cases((name) => `return ${name}Fragment(in, counterClockwise);`)}
  }
}
`;
}
