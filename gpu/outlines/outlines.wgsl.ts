import { commonWgsl, sourcesWgsl } from '../common.wgsl.js';
import { fullscreenWgsl } from '../fullscreen.wgsl.js';
import { surfaceVertexWgsl } from '../surfaces/surface.wgsl.js';

/** In CSS pixels. */
export const RING_WIDTH = 3;

/** Fills shapes with the blend constant. `source` is as for `opaqueWgsl`. */
export const maskWgsl = (source: string, clips: string): string => /* wgsl */ `
${commonWgsl}
${sourcesWgsl}
${clips}
${surfaceVertexWgsl}
struct Fetched { row: u32, surface: Surface }
${source}
struct Varyings { @builtin(position) clip: vec4f, @location(0) position: vec3f, @location(1) @interpolate(flat) row: u32 }

@vertex fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
  let found = fetch(index, instance);
  return Varyings(select(toClip(found.surface.position), NOWHERE, found.row == 0u), found.surface.position, found.row);
}

@fragment fn fragment(in: Varyings) -> @location(0) vec4f {
  if (isClipped(in.row, in.position)) { discard; }
  return vec4f(1.0);
}
`;

/** An instance is a row, and meshes of about one size share a draw. */
export const listedRowsWgsl = /* wgsl */ `
@group(2) @binding(0) var<storage> listed: array<u32>;
fn fetch(index: u32, instance: u32) -> Fetched {
  let row = listed[instance];
  let mesh = rows[row].data;
  return Fetched(select(0u, row, index < meshIndexCount(mesh)), rowVertex(row, meshIndex(mesh, index), rows[row].extra));
}
`;

/** Follows a `Stencil`'s WGSL. An instance is a row. */
export const stencilledRowsWgsl = /* wgsl */ `
@group(2) @binding(0) var<storage> listed: array<u32>;

@vertex fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
  return stencilVertex(listed[instance], index / 6u, (0x312210u >> (index % 6u * 4u)) & 3u);
}

@fragment fn fragment(in: Varyings) -> @location(0) vec4f { return vec4f(saturate(stencilCoverage(in))); }
`;

/** The mask, grown, less the mask itself. */
export const ringWgsl = /* wgsl */ `
${commonWgsl}
${fullscreenWgsl}
@group(1) @binding(0) var mask: texture_2d<f32>;
@group(1) @binding(1) var bilinear: sampler;

@fragment fn fragment(in: Fullscreen) -> @location(0) vec4f {
  let inside = textureSampleLevel(mask, bilinear, in.uv, 0.0).a;
  var most = vec4f();
  if (inside == 1.0) { return most; }
  for (var tap = 0; tap < 24; tap++) {
    let angle = f32(tap % 16) * select(PI / 8.0, PI / 4.0, tap >= 16) - PI;
    let reach = ${RING_WIDTH}.0 * select(1.0, 0.5, tap >= 16) / frame.cssSize;
    let found = textureSampleLevel(mask, bilinear, in.uv + vec2f(cos(angle), sin(angle)) * reach, 0.0);
    if (found.a > most.a) { most = found; }
  }
  return most * saturate(1.0 - inside / max(most.a, 1e-4));
}
`;

/** One strip of 14 corners covers a cube. */
export const boxWgsl = /* wgsl */ `
${commonWgsl}
struct Box { corners: array<vec4f, 8>, color: vec4f }
@group(1) @binding(0) var<uniform> box: Box;

@vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
  return toClip(box.corners[array(3, 2, 7, 6, 4, 2, 0, 3, 1, 7, 5, 4, 1, 0)[index]].xyz);
}

@fragment fn fragment() -> @location(0) vec4f { return box.color; }
`;
