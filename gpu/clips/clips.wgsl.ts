import { MOST_PLANES } from '../../src/scene/clip.js';
import { struct } from '../struct.js';

/** A row's flags hold the slot of its nearest cut above these bits. Slot 0 is none. */
export const CUT_SHIFT = 12;

/** Planes are measured from the eye's cell. */
export const CUT = struct('Cut', { count: 'u32', next: 'u32', planes: `array<vec4f, ${MOST_PLANES}>` });

export const noClipsWgsl = /* wgsl */ `fn isClipped(row: u32, position: vec3f) -> bool { return false; }`;

export const clipsWgsl = /* wgsl */ `
${CUT.wgsl}
@group(0) @binding(3) var<storage> cuts: array<Cut>;

fn cutOf(row: u32) -> u32 { return rows[row].flags >> ${CUT_SHIFT}u; }

// Above 0 where the plane cuts the position away. The margin keeps a face that lies in the plane.
fn beyondPlane(plane: vec4f, position: vec3f) -> f32 {
  return dot(plane.xyz, position + frame.offset) - plane.w - 1e-6 * dot(abs(position) + abs(frame.offset), vec3f(1.0));
}

fn beyondCuts(row: u32, position: vec3f) -> f32 {
  var most = -1e30;
  for (var cut = cutOf(row); cut != 0u; cut = cuts[cut].next) {
    for (var i = 0u; i < cuts[cut].count; i++) { most = max(most, beyondPlane(cuts[cut].planes[i], position)); }
  }
  return most;
}

fn isClipped(row: u32, position: vec3f) -> bool { return beyondCuts(row, position) > 0.0; }

// Where the line of sight to a position came in through a cut: that plane's normal, and how far back it is.
fn cutEntry(row: u32, position: vec3f) -> vec4f {
  let back = towardEye(position);
  var entry = vec4f(back, 1e30);
  for (var cut = cutOf(row); cut != 0u; cut = cuts[cut].next) {
    for (var i = 0u; i < cuts[cut].count; i++) {
      let plane = cuts[cut].planes[i];
      let rate = dot(plane.xyz, back);
      let away = -beyondPlane(plane, position) / max(rate, 1e-9);
      if (rate > 0.0 && away < entry.w) { entry = vec4f(plane.xyz, away); }
    }
  }
  return entry;
}
`;
