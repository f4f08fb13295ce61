import { struct } from '../struct.js';

/** The start of a label's block in the heap. See `Placing`. */
export const LABEL = struct('Label', {
  flags: 'u32',
  unit: 'f32',
  size: 'vec2f',
  anchor: 'vec2f',
  offset: 'vec2f',
  /** Its cosine and sine. */
  angle: 'vec2f',
  /** Texels to a unit of its space. */
  density: 'f32',
});

/** The two lowest bits are the facing. */
export const IN_PIXELS = 4;
/** It is square to the screen and sized in pixels, so its texels can fall exactly on the target's. */
export const SNAPS = 8;
export const FIXED = 16;
export const TESTS_ANCHOR = 32;
export const IGNORES_DEPTH = 64;
export const LAID_OUT = 128;
/** The first bit that a kind may use as it likes. */
export const OWN_FLAG = 256;

/** In place of a parent's row: the CPU has tested the anchor. */
export const TESTED_ALREADY = 0x7fffffff;

const { flags, unit, size, anchor, offset, angle, density } = LABEL.at;

export const labelWgsl = /* wgsl */ `
// A point of a label's own space: in clip space, and in smooth2 as the position to test against cuts.
fn labelPoint(row: u32, origin: vec3f, axes: mat3x3f, parent: u32, point: vec2f) -> Varyings {
  let at = rows[row].data;
  var out: Varyings;
  out.clip = NOWHERE;
  out.smooth2 = vec4f(origin, 0.0);
  let flags = heap[at + ${flags}u];
  var offset = heapVec2(at + ${offset}u);
  var unit = heapFloat(at + ${unit}u);
  if ((flags & ${FIXED | LAID_OUT}u) == ${FIXED}u && offset.x < frame.captionWidths.x) {
    // As fitCaption in src/labels/facing.ts.
    let widths = frame.captionWidths;
    let width = min(heapFloat(at + ${size}u) * unit, widths.x);
    let spare = widths.x - width;
    offset.x += (max(widths.y - width, 0.0) - spare) * saturate((offset.x + 0.01) / (spare + 0.02));
    unit *= min(widths.y / max(width, 1e-6), 1.0);
  }
  let corner = -heapVec2(at + ${anchor}u) * heapVec2(at + ${size}u);
  let topLeft = vec2f(-1.0, 1.0) * (1.0 + 2.0 * frame.corner / frame.cssSize);
  let centre = select(toClip(origin), vec4f(topLeft, 1.0, 1.0), (flags & ${FIXED}u) != 0u);
  let beyond = centre.z > centre.w || centre.z < 0.0 || centre.w <= 0.0;
  if (beyond && (flags & ${IN_PIXELS | TESTS_ANCHOR}u) != 0u) { return out; }
  if ((flags & ${TESTS_ANCHOR}u) != 0u && parent != ${TESTED_ALREADY}u && anchorHidden(origin, parent)) { return out; }
  var clip = centre;
  if ((flags & ${SNAPS}u) != 0u) {
    let ratio = frame.size / frame.cssSize;
    let density = heapFloat(at + ${density}u);
    // Rounding the target's size leaves its ratio a little off the one that the texels were drawn for.
    let scale = select(ratio * unit, vec2f(density), abs(ratio * unit - density) < vec2f(density * 0.02));
    let start = pixelOfClip(centre) + offset * ratio + corner * scale + 0.51;
    // A label that moves keeps its size. The pieces of a legend round each edge instead, so that they meet at any ratio.
    let isPiece = (flags & ${FIXED | LAID_OUT}u) == ${FIXED | LAID_OUT}u;
    let pixel = select(floor(start) + round(point * scale), floor(start + point * scale), isPiece);
    clip = vec4f((pixel / frame.size - 0.5) * vec2f(2.0, -2.0), centre.z / centre.w, 1.0);
  } else {
    let pixel = (frame.window.yw - frame.window.xz) / frame.cssSize * select(centre.w, 1.0, frame.orthographic != 0u);
    let turn = heapVec2(at + ${angle}u);
    let turned = mat2x2f(turn.x, -turn.y, -turn.y, -turn.x) * (point + corner) * unit;
    let scale = select(vec2f(length(axes[0]), length(axes[1])), pixel, (flags & ${IN_PIXELS}u) != 0u);
    var position = origin + facingAxes(flags & 3u, origin, axes, bitcast<f32>(rows[row].extra)) * (turned * scale);
    position += frame.right * offset.x * pixel.x - frame.up * offset.y * pixel.y;
    // One that lies on a surface must not fight with it.
    if ((flags & 3u) == 3u) { position += towardEye(position) * abs(worldPerPixel(position)) * 0.2; }
    let onScreen = vec4f(topLeft + (turned + offset * vec2f(1.0, -1.0)) * 2.0 / frame.cssSize, 1.0, 1.0);
    clip = select(toClip(position), onScreen, (flags & ${FIXED}u) != 0u);
    if ((flags & ${IN_PIXELS}u) == 0u) { out.smooth2 = vec4f(position, 0.0); }
  }
  if ((flags & 3u) == 0u || (flags & ${IN_PIXELS | IGNORES_DEPTH}u) != 0u) { anchorClip = centre; }
  if ((flags & ${IGNORES_DEPTH}u) != 0u) { clip.z = clip.w; }
  out.clip = clip;
  return out;
}

fn unpackPair(word: u32) -> vec2f { return vec2f(vec2u(word & 0xffffu, word >> 16u)); }

// The texel at a point, from no farther out than the corners of its picture.
fn atlasTexel(atlas: texture_2d<f32>, point: vec2f, low: vec2f, high: vec2f) -> vec4f {
  return textureSampleLevel(atlas, clamping, min(max(point, low + 0.5), high - 0.5) / vec2f(textureDimensions(atlas)), 0.0);
}
`;
