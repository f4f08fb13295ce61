// Ghosts are drawn in any order into sums, in which each layer counts for less the deeper it lies. A crease or a silhouette of any
// layer is a step in those sums, so edges need no search of the mesh, and a step is measured against the whole, so they never pile up.
import { fullscreenWgsl } from '../common.wgsl.js';
import { memoize } from '../memoize.js';
import { struct } from '../struct.js';
import { CLIPPED, HAS_NORMALS } from '../surfaces/surface.wgsl.js';

export const VEIL = struct('Veil', {
  /** Each a start and a length: the depths that hold ghosts, and the distances over which fog hides them. */
  depths: 'vec2f',
  fog: 'vec2f',
  grey: 'f32',
});

/** The stages that write the sums: of the weighted normal, across and up, and of the weight. Alpha is the greatest opacity. */
export const sumsWgsl = memoize(
  (features: number) => /* wgsl */ `
${VEIL.wgsl}
@group(3) @binding(0) var<uniform> veil: Veil;

// The weight halves this often from the front to the back, and stays well inside a 16-bit float.
const HALVINGS = 10.0;

struct Layer {
  @builtin(position) clip: vec4f,
  @location(0) @interpolate(perspective, centroid) position: vec3f,
  @location(1) @interpolate(perspective, centroid) normal: vec3f,
  @location(2) @interpolate(flat) opacity: f32,
  @location(3) @interpolate(flat) row: u32,
  // The position at the pixel's centre, which unlike the centroid's has true derivatives.
  @location(4) middle: vec3f,
}
struct Sums { @location(0) sums: vec4f, ${features & CLIPPED ? '@builtin(sample_mask) mask: u32' : ''} }

@vertex fn ghostVertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Layer {
  let found = fetch(index, instance);
  let position = found.surface.position;
  let clip = select(toClip(position), NOWHERE, found.row == 0u);
  return Layer(clip, position, found.surface.normal, rowColor(found.row).a, found.row, position);
}

@fragment fn ghostFragment(in: Layer) -> Sums {
  let direction = ${features & HAS_NORMALS ? 'in.normal' : 'cross(dpdx(in.middle), dpdy(in.middle))'};
  let unit = direction * inverseSqrt(max(dot(direction, direction), 1e-37));
  let normal = faceForward(unit, -towardEye(in.position), unit);
  let depth = dot(in.position, frame.forward);
  let weight = exp2(2.0 - HALVINGS * saturate((depth - veil.depths.x) / veil.depths.y));
  let fog = saturate((select(length(in.position), depth, frame.orthographic != 0u) - veil.fog.x) / veil.fog.y);
  let sums = vec4f(vec3f(dot(normal, frame.right), dot(normal, frame.up), 1.0) * weight, in.opacity * (1.0 - fog));
  return Sums(sums, ${features & CLIPPED ? 'sampleBits(keptSamples(in.row, in.middle))' : ''});
}
`,
);

/** Lays one veil over the picture, however many layers `sums` holds. */
export const veilWgsl = /* wgsl */ `
${fullscreenWgsl}
${VEIL.wgsl}
override OVER_SOLIDS = false;
// An edge is as opaque as so many veils.
const EDGE_VEILS = 6.0;
// A lesser step is the curve of a smooth face.
const LEAST_STEP = 0.04;

fn sumsAt(pixel: vec2i) -> vec4f { return textureLoad(sums, max(pixel, vec2i()), 0); }

@fragment fn fragment(in: Fullscreen) -> @location(0) vec4f {
  let pixel = vec2i(in.position.xy);
  // An edge is about a CSS pixel wide.
  let reach = max(i32(frame.ratio + 0.25), 1);
  let here = sumsAt(pixel);
  let left = sumsAt(pixel - vec2i(reach, 0));
  let above = sumsAt(pixel - vec2i(0, reach));
  let corner = sumsAt(pixel - reach);
  let most = max(max(here, left), max(above, corner));
  if (most.a == 0.0) { discard; }
  let step = length(vec2f(distance(here.xyz, corner.xyz), distance(left.xyz, above.xyz))) / (most.z + 1e-6);
  let linear = saturate(step - LEAST_STEP);
  // The steps of deeper layers are small. One curve lifts them, and the other keeps them from scratching what is solid.
  let curved = linear * select(2.0 - linear, linear, OVER_SOLIDS);
  let edge = curved * (1.0 - pow(max(1.0 - most.a, 1e-6), EDGE_VEILS));
  let grey = veil.grey + 0.05 + dot(here.xy / (here.z + 1e-6), vec2f(-0.15, 0.3));
  return mix(premultiplied(vec4f(vec3f(saturate(grey)), here.a)), vec4f(vec3f(veil.grey), 1.0), edge);
}
`;
