import { MAX_PLANES } from '../../src/scene/clip.js';
import { struct } from '../struct.js';

/** A row's flags hold the slot of its nearest cut above these bits. Slot 0 is none. */
export const CUT_SHIFT = 12;

/** Planes are measured from the `cell` of slot 0, which follows the camera's. */
export const CUT = struct('Cut', { cell: 'vec3i', count: 'u32', next: 'u32', planes: `array<vec4f, ${MAX_PLANES}>` });

export const clipsWgsl = /* wgsl */ `
${CUT.wgsl}
@group(0) @binding(3) var<storage> cuts: array<Cut>;

fn cutOf(row: u32) -> u32 { return rows[row].flags >> ${CUT_SHIFT}u; }

// Above 0 where the plane cuts the position away. The margin keeps a face that lies in the plane.
fn beyondPlane(plane: vec4f, position: vec3f) -> f32 {
  let origin = fromEye(cuts[0].cell, vec3f());
  return dot(plane.xyz, position - origin) - plane.w - 1e-6 * dot(abs(position) + abs(origin), vec3f(1.0));
}

// How far each of a pixel's samples is into what is cut away. \`across\` and \`down\` lead to the next pixels.
// The samples lie in WebGPU's standard places. A fourteenth of a pixel more is kept, to meet a cap whose corners have been rounded.
fn beyondCuts(row: u32, position: vec3f, across: vec3f, down: vec3f) -> vec4f {
  var most = vec4f(-1.0);
  for (var cut = cutOf(row); cut != 0u; cut = cuts[cut].next) {
    for (var i = 0u; i < cuts[cut].count; i++) {
      let plane = cuts[cut].planes[i];
      let slope = plane.xyz * mat2x3f(across, down);
      let shift = (slope.x * vec4f(-1, 3, -3, 1) + slope.y * vec4f(-3, -1, 1, 3)) / 8.0 - length(slope) / 14.0;
      most = max(most, beyondPlane(plane, position) + shift);
    }
  }
  return most;
}

fn isClipped(row: u32, position: vec3f) -> bool { return beyondCuts(row, position, vec3f(), vec3f()).x > 0.0; }
`;

/** What `opaqueWgsl` adds for a surface that is cut. */
export const cutSurfaceWgsl = (samples: number): string => /* wgsl */ `
fn keptSamples(row: u32, position: vec3f) -> vec4<bool> {
  return beyondCuts(row, position, ${samples > 1 ? 'dpdx(position), dpdy(position)' : 'vec3f(), vec3f()'}) <= vec4f();
}

// On a sliver seen edge-on the samples' positions are wild, and would leave specks in the air. The centroid stays on the triangle.
fn shownSamples(in: Varyings) -> vec4<bool> {
  let near = beyondCuts(in.row, in.centroid, vec3f(), vec3f()).x < worldPerPixel(in.centroid) * 2.0;
  return keptSamples(in.row, in.position) & vec4(near);
}
`;
