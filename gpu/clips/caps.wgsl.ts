// Shades the faces that close cut solids.
import { memoize } from '../memoize.js';
import { struct } from '../struct.js';
import { COLORMAPPED, HAS_MAP, HAS_MATERIAL } from '../surfaces/surface.wgsl.js';

/** `cell` and `offset` place the point that its corners are measured from. */
export const CAP = struct('Cap', {
  cell: 'vec3i',
  row: 'u32',
  offset: 'vec3f',
  plane: 'u32',
  /** It multiplies the row's colour, unless it is `painted`. */
  color: 'u32',
  painted: 'u32',
  /** Where the rows of its stipple are in `patterns`, or 0 for none; and which of the `HATCHINGS` it has. */
  pattern: 'u32',
  hatching: 'u32',
  /** Added to the last bits of its depth. */
  lift: 'u32',
});

/** A plane as one frame sees it. Dot a position and 1 with `u` and `v` for its place in stipple bits, and with `normal` for its height. */
export const PLANE = struct('Plane', { normal: 'vec4f', u: 'vec4f', v: 'vec4f', bit: 'f32' });

/** The u and v of a corner, its cap, and for a colormap, its value's offset. */
export const CORNER_WORDS = 4;

/** Odd hatchings are mirrored, and the last two are half as large again. All repeat after so many bits. */
export const [HATCHINGS, PERIOD] = [4, 96];

/** The `source` of the caps' pipelines. */
export const capSourceWgsl = /* wgsl */ `
${CAP.wgsl}
${PLANE.wgsl}
@group(2) @binding(0) var<storage> corners: array<vec4u>;
@group(2) @binding(1) var<storage> caps: array<Cap>;
@group(2) @binding(2) var<storage> capPlanes: array<Plane>;
@group(2) @binding(3) var<storage> patterns: array<u32>;

fn capOf(index: u32) -> Cap { return caps[corners[index].z]; }

fn fetch(index: u32, instance: u32) -> Fetched {
  let cap = capOf(index);
  let plane = capPlanes[cap.plane];
  let place = bitcast<vec2f>(corners[index].xy);
  let position = fromEye(cap.cell, cap.offset) + mat2x3f(plane.u.xyz, plane.v.xyz) * place * plane.bit;
  let color = unpack4x8unorm(cap.color).rgb * select(rowColor(cap.row).rgb, vec3f(1.0), cap.painted != 0u);
  return Fetched(cap.row, Surface(position, plane.normal.xyz, vec4f(), vec4f(toLinear(color), 1.0), vec4f()));
}
`;

const stippleWgsl = /* wgsl */ `
// The four bits round a place are blended over two triangles, split along the pattern, so that its diagonals come out straight.
fn stippleLevel(pattern: u32, place: vec2f) -> f32 {
  let at = vec2u(vec2i(floor(place)));
  let lines = vec2u(patterns[pattern + at.y % 32u], patterns[pattern + (at.y + 1u) % 32u]);
  let bits = vec4f((lines.xxyy >> (vec4u(31u) - (at.x + vec4u(0, 1, 0, 1)) % 32u)) & vec4u(1u));
  let falling = select(bits.x == bits.w, bits.x > bits.y, bits.x == bits.w && bits.y == bits.z);
  let ends = select(bits.yxwz, bits, falling);
  let share = vec2f(select(1.0 - fract(place.x), fract(place.x), falling), fract(place.y));
  let side = select(ends.z, ends.y, share.x > share.y);
  return ends.x + (side - ends.x) * max(share.x, share.y) + (ends.w - side) * min(share.x, share.y);
}

// The share of a pixel that is inked. Where bits are too small to tell apart, it fades to an even tone.
fn inkAt(pattern: u32, hatching: u32, given: vec2f) -> f32 {
  let place = (given * vec2f(select(1.0, -1.0, hatching % 2u == 1u), -1.0) + f32(hatching * 3u)) / select(1.0, 1.5, hatching > 1u);
  let steps = mat2x2f(dpdx(place), dpdy(place));
  let reach = max(length(steps[0]), length(steps[1]));
  let taps = mat4x2f(-1, -3, 3, -1, -3, 1, 1, 3) * 0.125;
  var ink = 0.0;
  for (var tap = 0; tap < 4; tap++) { ink += saturate((stippleLevel(pattern, place + steps * taps[tap]) - 0.5) / min(reach * 0.5, 1.0) + 0.5); }
  return mix(ink / 4.0, bitcast<f32>(patterns[pattern + 32u]), smoothstep(2.0, 4.0, reach));
}
`;

/** The stages that follow `opaqueWgsl`. */
export const capsWgsl = memoize(
  (features: number, samples: number) => /* wgsl */ `
${stippleWgsl}

struct CapVaryings {
  @builtin(position) clip: vec4f,
  @location(0) @interpolate(flat) normal: vec4f,
  @location(1) @interpolate(flat) u: vec4f,
  @location(2) @interpolate(flat) v: vec4f,
  @location(3) @interpolate(flat) color: vec3f,
  @location(4) @interpolate(flat) numbers: vec4u,
  @location(5) value: f32,
}

@vertex fn capVertex(@builtin(vertex_index) index: u32) -> CapVaryings {
  let cap = capOf(index);
  let plane = capPlanes[cap.plane];
  let surface = fetch(index, 0u).surface;
  let facing = select(plane.normal.w, -dot(plane.normal.xyz, frame.forward), frame.orthographic != 0u);
  let numbers = vec4u(cap.row, cap.pattern, cap.hatching, cap.lift);
  let clip = select(NOWHERE, toClip(surface.position), facing > 0.0);
  return CapVaryings(clip, plane.normal, plane.u, plane.v, surface.color.rgb, numbers, bitcast<f32>(corners[index].w));
}

struct CapFragment { @location(0) color: vec4f, @builtin(sample_mask) mask: u32, @builtin(frag_depth) depth: f32 }

// Positions come from the plane and not from corners, so that caps which overlap have the very same depth.
@fragment fn capFragment(in: CapVaryings) -> CapFragment {
  let row = in.numbers.x;
  let material = rows[row].material;
  let ray = viewRay(in.clip.xy);
  let point = vec4f(ray * vec2f(1.0, dot(in.normal, vec4f(ray[0], 1.0)) / max(-dot(in.normal.xyz, ray[1]), 1e-9)), 1.0);
  var color = in.color;
  ${features & COLORMAPPED ? 'color *= toLinear(mappedColor(row, in.value).rgb);' : ''}
  ${features & HAS_MATERIAL ? 'color *= materials[material].color.rgb;' : ''}
  ${features & HAS_MAP ? meanOfMapWgsl : ''}
  let face = Surface(point.xyz, in.normal.xyz, vec4f(), vec4f(color, 1.0), vec4f());
  var lit = litColor(face, pbrOf(face, material, ${features}u), ${features}u).rgb;
  if (in.numbers.y != 0u) {
    let ink = select(lit * 0.35, mix(lit, vec3f(1.0), 0.55), dot(color, vec3f(0.21, 0.72, 0.07)) < 0.04);
    lit = mix(lit, ink, inkAt(in.numbers.y, in.numbers.z, point * mat2x4f(in.u, in.v)));
  }
  // Just under its own plane, which must not cut it.
  let kept = keptSamples(row, point.xyz - in.normal.xyz * worldPerPixel(point.xyz) * 0.02);
  let clip = toClip(point.xyz);
  // One depth serves all the samples, so it is the pixel's nearest.
  let nearest = clip.z / clip.w + fwidth(clip.z / clip.w) * ${samples > 1 ? 0.4 : 0.1};
  return CapFragment(vec4f(lit, 1.0), sampleBits(kept), min(bitcast<f32>(bitcast<u32>(max(nearest, 1e-30)) + in.numbers.w), 1.0));
}
`,
);

const meanOfMapWgsl = /* wgsl */ `
  color *= textureSampleLevel(images, sampler0, vec2f(0.5), u32(materials[material].maps[0].w), 16.0).rgb;`;
