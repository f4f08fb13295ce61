import { chunkSilhouette } from '../outlines/silhouette.js';
import type { ShaderChunk } from '../translucent/translucent.wgsl.js';
import { facingWgsl } from './facing.wgsl.js';
import { LABEL, labelWgsl, OWN_FLAG, TESTED_ALREADY } from './label.wgsl.js';
import { labelBindings } from './labels.js';

export const ADDITIVE = OWN_FLAG;
export const IN_ATLAS = OWN_FLAG * 2;
export const IN_ARRAY = OWN_FLAG * 4;

/** After the label's own words: its picture's corner (or layer), its size and its grid, each a pair; then `frame`, and cycles a second. */
export const PICTURE = LABEL.words;
export const BILLBOARD_WORDS = PICTURE + 5;

const spriteWgsl = /* wgsl */ `
fn billboardCorner(row: u32, origin: vec3f, axes: mat3x3f, color: vec4f, parent: u32, corner: u32) -> Varyings {
  let at = rows[row].data;
  let uv = vec2f(vec2u(corner & 1u, corner >> 1u));
  let grid = vec2u(unpackPair(heap[at + ${PICTURE + 2}u]));
  let cell = (heap[at + ${PICTURE + 3}u] + u32(cycles(heapFloat(at + ${PICTURE + 4}u)) * f32(grid.x * grid.y))) % (grid.x * grid.y);
  let size = unpackPair(heap[at + ${PICTURE + 1}u]) / vec2f(grid);
  let low = vec2f(vec2u(cell % grid.x, cell / grid.x)) * size;
  var out = labelPoint(row, origin, axes, parent, uv * heapVec2(at + ${LABEL.at.size}u));
  out.smooth0 = vec4f(low + uv * size, 0.0, color.a);
  out.smooth1 = vec4f(low, low + size);
  out.smooth2.w = f32(row);
  out.flat0 = vec4u(heap[at], pack4x8unorm(color), heap[at + ${PICTURE}u], heap[at + ${PICTURE + 1}u]);
  return out;
}

// In the atlas, a picture's smaller levels stand one below another on its right.
fn iconTexel(in: Varyings, point: vec2f, level: u32) -> vec4f {
  let whole = vec2u(unpackPair(in.flat0.w));
  let scale = vec2f(max(whole >> vec2u(level), vec2u(1u))) / vec2f(whole);
  let shift = select(vec2u(whole.x, whole.y - (whole.y >> (level - 1u)) + level - 1u), vec2u(0u), level == 0u);
  let corner = unpackPair(in.flat0.z) + vec2f(shift);
  return atlasTexel(colorAtlas, corner + point * scale, corner + in.smooth1.xy * scale, corner + in.smooth1.zw * scale);
}

// For a selection outline, which goes round the pixels that can be picked.
fn billboardCoverage(in: Varyings) -> f32 { return maxOf(billboardColor(in)) * 2.5 - 0.125; }

// smooth2.w is the row whose cuts apply.
fn billboardColor(in: Varyings) -> vec4f {
  let point = in.smooth0.xy;
  let across = dpdx(point);
  let down = dpdy(point);
  let spans = vec2f(length(across), length(down));
  let longer = max(spans.x, spans.y);
  let size = unpackPair(in.flat0.w);
  var texel = vec4f(1.0);
  if ((in.flat0.x & ${IN_ARRAY}u) != 0u) {
    let inset = min(vec2f(max(min(spans.x, spans.y), 0.5)), (in.smooth1.zw - in.smooth1.xy) / 2.0);
    let uv = clamp(point, in.smooth1.xy + inset, in.smooth1.zw - inset) / size;
    texel = textureSampleGrad(images, clamping, uv, in.flat0.z, across / size, down / size);
  } else if ((in.flat0.x & ${IN_ATLAS}u) != 0u) {
    // Anisotropic and trilinear, by hand: a sampler would reach into the neighbours.
    let taps = clamp(round(longer / max(min(spans.x, spans.y), 1.0)), 1.0, 8.0);
    let level = clamp(log2(longer / taps) - 0.25, 0.0, floor(log2(max(size.x, size.y))));
    let stride = select(down, across, spans.x > spans.y) / taps;
    texel = vec4f(0.0);
    for (var tap = 0.5 - taps / 2.0; tap < taps / 2.0; tap += 1.0) {
      var own = iconTexel(in, point + stride * tap, u32(level));
      if (fract(level) > 0.0) { own = mix(own, iconTexel(in, point + stride * tap, u32(level) + 1u), fract(level)); }
      texel += own / taps;
    }
  }
  if (isClipped(u32(round(in.smooth2.w)), in.smooth2.xyz)) { return vec4f(0.0); }
  return encoded(texel) * vec4f(unpack4x8unorm(in.flat0.y).rgb, f32((in.flat0.x & ${ADDITIVE}u) == 0u)) * in.smooth0.w;
}
`;

export const billboardChunk: ShaderChunk = {
  name: 'billboard',
  smooth: 3,
  flat: 1,
  position: 'in.smooth2.xyz',
  shared: [facingWgsl, labelWgsl, spriteWgsl],
  bindings: labelBindings,
  wgsl: /* wgsl */ `
fn billboardVertex(row: u32, quad: u32, corner: u32) -> Varyings {
  return billboardCorner(row, rowOrigin(row), rowAxes(row), rowColor(row), rows[row].material, corner);
}

fn billboardFragment(in: Varyings, counterClockwise: bool) -> vec4f { return billboardColor(in); }
`,
};

export const billboardSilhouette = chunkSilhouette(
  billboardChunk,
  /* wgsl */ `return billboardCorner(row, rowOrigin(row), rowAxes(row), vec4f(1.0), ${TESTED_ALREADY}u, corner);`,
  /* wgsl */ `return billboardCoverage(in);`,
);
