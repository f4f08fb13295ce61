import { FACINGS } from '../../src/labels/facing.js';
import { floatBits } from '../../src/math/arrays.js';
import type { Appearance } from '../../src/particles/emitter.js';
import type { Settings } from '../../src/particles/settings.js';
import { ORDER_BITS, SPRITE } from './layout.js';

const STREAK = FACINGS.length;
const SORTED = 8;
const HAS_IMAGE = 16;
const TESTS_ANCHOR = 32;
const ON_TOP = 64;
/** Anything thinner would flicker between pixels, so it is drawn this wide, and fainter. */
const THINNEST_PIXELS = 1.5;

/** The two words of an emitter's row that say how it is drawn: its image, and its flags, glow and softness. */
export function spriteWords(settings: Settings, { picture, glow }: Appearance, layer: number): [number, number] {
  const { facing, blend, occlude, sheet, softness } = settings;
  const flags =
    (facing === 'velocity' ? STREAK : (FACINGS as readonly string[]).indexOf(facing)) |
    (blend === 'add' ? 0 : SORTED) |
    (picture ? HAS_IMAGE : 0) |
    (occlude === 'anchor' ? TESTS_ANCHOR : 0) |
    (occlude === 'pixel' ? 0 : ON_TOP);
  const softnessBits = floatBits(occlude === 'pixel' ? softness : 0);
  const image = sheet[0] | (sheet[1] << 8) | (layer << 16);
  return [image, flags | (Math.round(glow * 255) << 8) | ((softnessBits + 0x8000) & 0xffff0000)];
}

export const spritesWgsl = /* wgsl */ `
${SPRITE.wgsl}

fn particleVertex(row: u32, quad: u32, corner: u32) -> Varyings {
  let style = rows[row].extra;
  var at = rows[row].data + quad;
  if ((style & ${SORTED}) != 0) { at += (particleSprites[at].place & ${2 ** ORDER_BITS - 1}) - quad; }
  let sprite = particleSprites[at];
  var out: Varyings;
  out.clip = NOWHERE;
  let centre = rowOrigin(row) + sprite.offset;
  if (!(sprite.width > 0) || sprite.color >> 24 == 0) { return out; }
  if ((style & ${TESTS_ANCHOR}) != 0 && anchorHidden(centre, 0)) { return out; }

  let size = vec2f(sprite.width, sprite.height);
  let drawn = max(size, vec2f(worldPerPixel(centre) * ${THINNEST_PIXELS} / frame.ratio));
  let faintness = size / drawn;
  let facing = style & 7;
  let side = vec2f(f32(corner & 1), f32(corner >> 1));
  var fromCentre = vec2f(side.x - 0.5, 0.5 - side.y) * drawn;
  var axes = mat2x3f(frame.right, frame.up);
  if (facing == ${STREAK}) {
    // Seen end on, a streak is as short as it is wide.
    let along = unpack4x8snorm(sprite.turn).xyz;
    axes = facingAxes(${FACINGS.indexOf('axis')}, centre, mat3x3f(along, along, along), 0);
    let toEye = towardEye(centre);
    let across = cross(toEye, axes[0]) * select(1.0, -1.0, frame.mirrored != 0);
    axes[1] = mix(axes[1], across, min(drawn.x / drawn.y, 1));
  } else {
    if (facing != 0) { axes = facingAxes(facing, centre, rowAxes(row), 0); }
    let angle = bitcast<f32>(sprite.turn);
    if (angle != 0) { fromCentre = fromCentre * cos(angle) + vec2f(fromCentre.y, -fromCentre.x) * sin(angle); }
  }
  let position = centre + axes * fromCentre;
  out.clip = toClip(position);
  anchorClip = toClip(rowOrigin(row));
  if ((style & ${ON_TOP}) != 0) { out.clip.z = select(-1.0, out.clip.w, out.clip.z >= 0 && out.clip.z <= out.clip.w); }
  var softness = bitcast<f32>(style & 0xffff0000);
  if (softness > 0) { softness *= greatestScale(rowAxes(row)); }
  out.smooth0 = vec4f(position, softness);
  out.smooth2 = side.xyxy;
  out.smooth1 = premultiplied(unpack4x8unorm(sprite.color) * rowColor(row)) * (faintness.x * faintness.y);
  out.smooth1.a *= 1 - unpack4x8unorm(style).y;
  out.flat0 = vec4u(style & ${HAS_IMAGE}, rows[row].material, sprite.place >> ${ORDER_BITS}, row);
  return out;
}

fn particleFragment(in: Varyings, counterClockwise: bool) -> vec4f {
  var color = in.smooth1;
  if (in.flat0.x != 0) {
    let grid = vec2u(in.flat0.y, in.flat0.y >> 8) & vec2u(255);
    let cell = vec2f(vec2u(in.flat0.z % grid.x, in.flat0.z / grid.x));
    // Half a texel in, so that the next frame of the sheet does not bleed through.
    let edge = min(0.5 * vec2f(grid) / vec2f(textureDimensions(images)), vec2f(0.5));
    color *= encoded(textureSample(images, clamping, (cell + clamp(in.smooth2.xy, edge, 1 - edge)) / vec2f(grid), in.flat0.y >> 16));
  } else {
    color *= 1 - smoothstep(0.3, 0.5, length(in.smooth2.xy - 0.5));
  }
  if (in.smooth0.w > 0) {
    // Where the surface is the nearer, this is an edge, and the samples that pass lie beside that surface.
    let depth = surfaceDepthAt(vec2i(in.clip.xy));
    if (depth > 0) { color *= saturate(abs(distanceOfDepth(depth) - dot(in.smooth0.xyz, frame.forward)) / in.smooth0.w); }
  }
  return select(color, vec4f(), isClipped(in.flat0.w, in.smooth0.xyz));
}
`;
