import { MOST_PLANES } from '../../src/scene/clip.js';
import { struct } from '../struct.js';
import { HAS_MAP, HAS_MATERIAL } from '../surfaces/surface.wgsl.js';

/** A row's flags hold the slot of its nearest cut above these bits. Slot 0 is none. */
export const CUT_SHIFT = 12;

/** Planes are measured from the `cell` of slot 0, which follows the camera's. */
export const CUT = struct('Cut', { cell: 'vec3i', count: 'u32', next: 'u32', planes: `array<vec4f, ${MOST_PLANES}>` });

export const clipsWgsl = /* wgsl */ `
${CUT.wgsl}
@group(0) @binding(3) var<storage> cuts: array<Cut>;

fn cutOf(row: u32) -> u32 { return rows[row].flags >> ${CUT_SHIFT}u; }

// Above 0 where the plane cuts the position away. The margin keeps a face that lies in the plane.
fn beyondPlane(plane: vec4f, position: vec3f) -> f32 {
  let origin = fromEye(cuts[0].cell, vec3f());
  return dot(plane.xyz, position - origin) - plane.w - 1e-6 * dot(abs(position) + abs(origin), vec3f(1.0));
}

// Which of a pixel's samples are cut away. \`across\` and \`down\` lead to the next pixels.
// The samples lie in WebGPU's standard places.
fn clippedSamples(row: u32, position: vec3f, across: vec3f, down: vec3f) -> vec4<bool> {
  var most = vec4f(-1.0);
  for (var cut = cutOf(row); cut != 0u; cut = cuts[cut].next) {
    for (var i = 0u; i < cuts[cut].count; i++) {
      let plane = cuts[cut].planes[i];
      let shift = dot(plane.xyz, across) * vec4f(-1, 3, -3, 1) + dot(plane.xyz, down) * vec4f(-3, -1, 1, 3);
      most = max(most, beyondPlane(plane, position) + shift / 8.0);
    }
  }
  return most > vec4f();
}

fn isClipped(row: u32, position: vec3f) -> bool { return clippedSamples(row, position, vec3f(), vec3f()).x; }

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

/** What `opaqueWgsl` adds for a surface that is cut. */
export const cutSurfaceWgsl = (features: number, samples: number): string => /* wgsl */ `
// The centre and extent of the solid that was fetched. A source sets it where that is less than the whole row.
var<private> ownBox = mat2x3f(vec3f(), vec3f(-1.0));
struct Covered { @location(0) color: vec4f, @builtin(sample_mask) mask: u32 }

fn covered(in: Varyings, color: vec3f) -> Covered {
  let clipped = clippedSamples(in.row, in.position, ${samples > 1 ? 'dpdx(in.position), dpdy(in.position)' : 'vec3f(), vec3f()'});
  return Covered(vec4f(color, 1.0), dot(select(vec4u(1, 2, 4, 8), vec4u(), clipped), vec4u(1)));
}

// A pixel nearer, so that the inside of a solid wins over the floor that it stands on.
@vertex fn capVertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
  var out = varyings(index, instance);
  out.solidCentre = select(rowOrigin(out.row), ownBox[0], ownBox[1].x >= 0.0);
  out.solidExtent = select(rows[out.row].extent, ownBox[1], ownBox[1].x >= 0.0);
  let step = (frame.window.w - frame.window.z) / frame.size.y;
  out.clip.z += step * select(frame.near, 1.0 / (frame.far - frame.near), frame.orthographic != 0u);
  return out;
}

// A back face seen through a cut is inside a solid. It is shaded as the cut's own face, in the mean colour of any map.
@fragment fn cap(in: Varyings) -> Covered {
  let material = ${features & HAS_MATERIAL ? 'in.material' : '0u'};
  let entry = cutEntry(in.row, in.position);
  let position = in.position + towardEye(in.position) * entry.w;
  var color = in.color;
  if (${!!(features & HAS_MATERIAL)}) { color *= materials[material].color.rgb; }
  if (${!!(features & HAS_MAP)}) {
    color *= toLinear(textureSampleLevel(sheet0, sampler0, vec2f(0.5), u32(materials[material].maps[0].w), 16.0).rgb);
  }
  let face = Surface(position, entry.xyz, vec4f(), vec4f(color, 1.0));
  let out = covered(in, finish(face, finishOf(face, material, ${features}u), ${features}u).rgb);
  // Beyond the row's box, this is the back of an open sheet. The margin is a pixel's footprint on the plane.
  let margin = worldPerPixel(position) * 1.5 / max(dot(entry.xyz, towardEye(position)), 0.05);
  let outside = any(abs(position - in.solidCentre) > in.solidExtent + margin);
  if (outside || dot(position, frame.forward) < frame.near) { discard; }
  return out;
}
`;
