import { facingWgsl } from './facing.wgsl.js';
import { FIXED, LABEL, labelWgsl, OWN_FLAG, SNAPS, TESTED_ALREADY } from './label.wgsl.js';

/** Its tiles are finished pictures in the colour atlas; otherwise they are coverage, with the halo's beside the text's. */
export const COLORFUL = OWN_FLAG;

/** After the label's own words: its text, halo and background colours, then its tiles. */
export const COLORS = LABEL.words;
export const TILES = COLORS + 3;
/** In texels: a quad's left, top, right and bottom, and its picture's left and top. Then its density, and its corner and size in the atlas. */
export const TILE_WORDS = 9;

export const textShader = {
  name: 'text',
  smooth: 3,
  flat: 2,
  shared: [facingWgsl, labelWgsl],
  wgsl: /* wgsl */ `
fn textVertex(row: u32, quad: u32, corner: u32) -> Varyings {
  let at = rows[row].data;
  let tile = at + ${TILES}u + quad * ${TILE_WORDS}u;
  let density = heapFloat(tile + 6u);
  let texel = select(heapVec2(tile), heapVec2(tile + 2u), vec2u(corner & 1u, corner >> 1u) != vec2u(0u));
  var box = heapVec2(at + ${LABEL.at.size}u) * density;
  if ((heap[at] & ${SNAPS}u) != 0u) { box = round(box); }
  var out = labelPoint(row, rowOrigin(row), rowAxes(row), rows[row].material, texel / density);
  out.smooth0 = vec4f(texel - heapVec2(tile + 4u), 0.0, rows[row].opacity);
  out.smooth1 = vec4f(texel, box - texel);
  out.flat0 = vec4u(heap[at], select(row, 0u, (heap[at] & ${FIXED}u) != 0u), heap[tile + 7u], heap[tile + 8u]);
  out.flat1 = vec4u(heap[at + ${COLORS}u], heap[at + ${COLORS + 1}u], heap[at + ${COLORS + 2}u], 0u);
  return out;
}

fn textTexel(in: Varyings, point: vec2f) -> vec4f {
  let low = unpackPair(in.flat0.z);
  let size = unpackPair(in.flat0.w);
  if ((in.flat0.x & ${COLORFUL}u) != 0u) { return encoded(atlasTexel(colorAtlas, low + point, low, low + size)); }
  let ink = premultiplied(unpack4x8unorm(in.flat1.x)) * atlasTexel(textAtlas, low + point, low, low + size).r;
  if (in.flat1.y == 0u) { return ink; }
  let beside = low + vec2f(size.x, 0.0);
  let halo = atlasTexel(textAtlas, beside + point, beside, beside + size).r;
  return ink + premultiplied(unpack4x8unorm(in.flat1.y)) * halo * (1.0 - ink.a);
}

fn textFragment(in: Varyings, counterClockwise: bool) -> vec4f {
  let point = in.smooth0.xy;
  let steps = mat2x2f(dpdx(point), dpdy(point));
  // The average over the pixel. Each tap is bilinear, so it is good for a texel and a half.
  let taps = clamp(ceil(vec2f(length(steps[0]), length(steps[1])) / 1.5), vec2f(1.0), vec2f(6.0));
  let count = select(taps.x * taps.y, 0.0, in.flat0.w == 0u);
  var color = vec4f(0.0);
  for (var tap = 0.0; tap < count; tap += 1.0) {
    let y = floor((tap + 0.5) / taps.x);
    color += textTexel(in, point + steps * ((vec2f(tap - y * taps.x, y) + 0.5) / taps - 0.5)) / count;
  }
  let inside = saturate(min(in.smooth1.xy, in.smooth1.zw) / max(fwidth(point), vec2f(1e-6)) + 0.5);
  if (isClipped(in.flat0.y, in.smooth2.xyz)) { return vec4f(0.0); }
  return (color + premultiplied(unpack4x8unorm(in.flat1.z)) * inside.x * inside.y * (1.0 - color.a)) * in.smooth0.w;
}
`,
};

/** An outline goes round its box. */
export const textSilhouetteCorner = /* wgsl */ `
  let at = rows[row].data;
  let point = vec2f(vec2u(corner & 1u, corner >> 1u)) * heapVec2(at + ${LABEL.at.size}u);
  var out = labelPoint(row, rowOrigin(row), rowAxes(row), ${TESTED_ALREADY}u, point);
  out.flat0.y = select(row, 0u, (heap[at] & ${FIXED}u) != 0u);
  return out;`;
