import { MAX_OFFSET, UNKNOWN_OFFSET } from '../../src/data/values.js';
import type { ScanField } from '../../src/points/scan.js';
import { MAX_FITTED_RADIUS, MIN_FITTED_RADIUS, SYMBOL_REACH, type SymbolName, SYMBOLS } from '../../src/points/symbols.js';
import { colormapWgsl } from '../colormaps/colormaps.wgsl.js';
import { memoize } from '../memoize.js';
import { chunkSilhouette } from '../outlines/silhouette.js';
import type { ShaderChunk } from '../translucent/translucent.wgsl.js';
import { PAGE_HEADER, PAGE_POINTS } from './pages.js';

/** A cloud's features. The lowest bits are the number of its symbol. */
const SYMBOL_BITS = 7;
export const symbolOf = (features: number): SymbolName => SYMBOLS[features & SYMBOL_BITS];
export const IN_PIXELS = 8;
export const HAS_SIZES = 16;
export const HAS_COLORS = 32;
/** The row's colour counts. */
export const TINTED = 64;
export const HAS_VALUES = 128;
/** A value of NaN is drawn, and is no gap. */
export const SHOWS_UNKNOWN = 256;
/** Its width is kept between two sizes on the screen. */
export const FITTED = 512;
/** It is marked for eye-dome lighting. */
export const SHADED = 1024;
/** What gives the values of a scan, which has no list of them. */
export const FIELDS: Record<ScanField, number> = { height: 2048, intensity: 4096, classification: 8192 };
const ANY_FIELD = FIELDS.height | FIELDS.intensity | FIELDS.classification;
/** It joins the veil of ghosts, in which points do not add up. */
export const VEILED = 1 << 16;
/** Its points are centred in sixteenths of a pixel, as those of a grid are, so that nothing twinkles when one takes over from the other. */
export const SNAPPED = 1 << 17;
export const SUBPIXELS = 16;

/** In the target's pixels. A smaller symbol could fall between their centres. */
export const LEAST_RADIUS = 0.71;

const is = (symbol: SymbolName): string => `(features & ${SYMBOL_BITS}u) == ${SYMBOLS.indexOf(symbol)}u`;
const has = (feature: number): string => `(features & ${feature}u) != 0u`;

/** A row's `data` is its first point's place in a page, `material` the bits of its width, and `extra` its features. */
export const markWgsl = /* wgsl */ `
struct Mark { clip: vec4f, position: vec3f, radius: f32, color: vec4f }

// Shaders may assume that no float is NaN, so its bits are tested.
fn isMarkGap(words: vec4u) -> bool { return any((words & vec4u(0x7f800000u)) == vec4u(0x7f800000u)); }

fn symbolReach(features: u32) -> f32 { return array<f32, ${SYMBOLS.length}>(${Object.values(SYMBOL_REACH)})[features & ${SYMBOL_BITS}u]; }

// At most 1 inside the symbol, for four points at once.
fn symbolGauge(features: u32, x: vec4f, y: vec4f) -> vec4f {
  if (${is('square')}) { return max(abs(x), abs(y)); }
  if (${is('diamond')}) { return abs(x) + abs(y); }
  if (${is('triangle')}) { return max(-1.732 * y, 1.5 * abs(x) + 0.866 * y); }
  if (${is('cross')}) { return max(max(abs(x), abs(y)), 3.0 * min(abs(x), abs(y))); }
  return x * x + y * y;
}

// Which of a pixel's samples the symbol covers.
fn symbolSamples(features: u32, at: vec2f) -> vec4<bool> {
  return symbolGauge(features, at.x + SAMPLE_X * dpdx(at.x), at.y + SAMPLE_Y * dpdy(at.y)) <= vec4f(1.0);
}

fn sphereHeight(at: vec2f) -> f32 { return sqrt(saturate(1.0 - dot(at, at))); }

// A sphere is lit from over the viewer's left shoulder, whatever the scene's lights, and has its exact colour where it faces that way.
fn symbolColor(features: u32, color: vec3f, at: vec2f) -> vec3f {
  if (!(${is('sphere')})) { return color; }
  let facing = saturate(dot(vec3f(at, sphereHeight(at)), vec3f(-0.35, 0.45, 0.822)));
  return mix(color * (0.45 + 0.55 * facing), vec3f(1.0), 0.35 * pow(facing, 40.0));
}

fn markSlot(row: u32, index: u32) -> u32 { return (rows[row].data + index) & ${PAGE_POINTS - 1}u; }

fn markWords(slot: u32) -> vec3u {
  let first = ${PAGE_HEADER}u + slot * 3u;
  return vec3u(heap[first], heap[first + 1u], heap[first + 2u]);
}

fn markEntry(slot: u32, column: u32) -> u32 { return heap[${PAGE_HEADER}u + heap[0] * column + slot]; }

fn isValueGap(slot: u32, features: u32) -> bool {
  if (!(${has(HAS_VALUES)}) || ${has(SHOWS_UNKNOWN)}) { return false; }
  return isMarkGap(vec4u(markEntry(slot, 3u)));
}

fn markColor(row: u32, slot: u32, features: u32, height: f32) -> vec4f {
  var color = rowColor(row);
  if (!(${has(TINTED)}) || ${has(HAS_VALUES | ANY_FIELD)}) { color = vec4f(1.0, 1.0, 1.0, rows[row].opacity); }
  if (${has(HAS_COLORS)}) { color *= unpack4x8unorm(markEntry(slot, 3u)); }
  if (${has(HAS_VALUES)}) {
    let value = markEntry(slot, 3u);
    color *= mappedColor(row, select(clamp(bitcast<f32>(value), -${MAX_OFFSET}, ${MAX_OFFSET}), ${UNKNOWN_OFFSET}, isMarkGap(vec4u(value))));
  }
  if (${has(ANY_FIELD)}) {
    var offset = height;
    if (!(${has(FIELDS.height)})) { offset = f32(extractBits(markEntry(slot, 4u), select(16u, 0u, ${has(FIELDS.intensity)}), 16u)); }
    color *= mappedColor(row, offset);
  }
  return color;
}

// \`at\` is a point of the symbol's plane.
fn markCorner(row: u32, index: u32, features: u32, at: vec2f) -> Mark {
  let slot = markSlot(row, index);
  var words = vec4u(markWords(slot), rows[row].material);
  if (${has(HAS_SIZES)}) { words.w = markEntry(slot, 4u); }
  let color = markColor(row, slot, features, bitcast<f32>(words.y));
  let axes = rowAxes(row);
  let position = axes * bitcast<vec3f>(words.xyz) + rowOrigin(row);
  let pixel = worldPerPixel(position);
  let size = bitcast<f32>(words.w);
  var radius = max(0.5 * size * select(greatestScale(axes), pixel, ${has(IN_PIXELS)}), ${LEAST_RADIUS} * pixel / frame.ratio);
  if (${has(FITTED)}) { radius = clamp(radius, ${MIN_FITTED_RADIUS} * pixel, ${MAX_FITTED_RADIUS} * pixel); }
  var clip = toClip(position + (frame.right * at.x + frame.up * at.y) * radius);
  // It has the depth of its front, were it a ball, so that it shows whole on a surface that it lies on.
  let front = toClip(position - frame.forward * radius);
  if (front.z < front.w) { clip.z = front.z / front.w * clip.w; }
  let missing = isMarkGap(words) || size <= 0.0 || color.a == 0.0 || isValueGap(slot, features) || isClipped(row, position);
  return Mark(select(clip, NOWHERE, missing), position, radius, color);
}
`;

/** From a mark's centre to its corner `at`, which lies on a whole subpixel, so that the rasteriser's rounding moves nothing. */
const snapWgsl = /* wgsl */ `
  let subpixels = frame.size * ${SUBPIXELS}.0;
  let unit = subpixels / (frame.window.yw - frame.window.xz) * mark.radius / mark.clip.w;
  let offset = round(at * (unit + 1.5));
  let place = floor((mark.clip.xy / mark.clip.w * 0.5 + 0.5) * subpixels) + offset;
  at = (offset - 0.5) / unit;
  mark.clip = vec4f((place / subpixels * 2.0 - 1.0) * mark.clip.w, mark.clip.zw);`;

const IN_ORDER = /* wgsl */ `fn drawnPoint(instance: u32, number: u32) -> vec2u { return vec2u(instance, number); }`;

/** Each three vertices are a point. `drawnPoint` gives its row and its index: by default, the instance and its own number. */
export const pointsWgsl = memoize((features: number, drawnPoint: string = IN_ORDER) => {
  const ifSphere = (code: string): string => (symbolOf(features) === 'sphere' ? code : '');
  return /* wgsl */ `
${colormapWgsl}
${markWgsl}
${drawnPoint}

struct Varyings {
  @builtin(position) clip: vec4f,
  @location(0) at: vec2f,
  @location(1) @interpolate(flat) color: vec4f,
  ${ifSphere('@location(2) @interpolate(flat) ball: vec4f,')}
}

// One triangle round the symbol has half the vertices of a quad.
@vertex fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
  let point = drawnPoint(instance, index / 3u);
  let corner = index % 3u;
  var at = select(vec2f(f32(corner) * 3.4642 - 1.7321, -1.0), vec2f(0.0, 2.0), corner > 1u) * symbolReach(${features}u);
  var mark = markCorner(point.x, point.y, ${features}u, ${features & SNAPPED ? 'vec2f()' : 'at'});
  ${features & SNAPPED ? snapWgsl : ''}
  return Varyings(mark.clip, at, mark.color, ${ifSphere('vec4f(mark.position, mark.radius)')});
}

struct Covered { @location(0) color: vec4f, @builtin(sample_mask) mask: u32, ${ifSphere('@builtin(frag_depth) depth: f32')} }

@fragment fn fragment(in: Varyings) -> Covered {
  ${ifSphere('let clip = toClip(in.ball.xyz - frame.forward * (in.ball.w * sphereHeight(in.at)));')}
  let color = ${features & VEILED ? 'vec4f(vec3f(), in.color.a)' : `vec4f(symbolColor(${features}u, in.color.rgb, in.at), ${features & SHADED ? 0 : 1})`};
  return Covered(color, sampleBits(symbolSamples(${features}u, in.at)), ${ifSphere('clip.z / max(clip.w, clip.z)')});
}
`;
});

export const pointsChunk: ShaderChunk = {
  name: 'points',
  smooth: 2,
  flat: 0,
  shared: [colormapWgsl],
  wgsl: /* wgsl */ `
${markWgsl}

fn pointsVertex(row: u32, quad: u32, corner: u32) -> Varyings {
  let features = rows[row].extra;
  // The margin keeps the quad's own edges off those of a square.
  let at = (vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0 - 1.0) * 1.5;
  let mark = markCorner(row, quad, features, at);
  var out: Varyings;
  out.clip = mark.clip;
  out.smooth0 = vec4f(at, f32(features & ${SYMBOL_BITS}u) + 0.5, 0.0);
  out.smooth1 = mark.color;
  return out;
}

fn pointsCoverage(in: Varyings) -> f32 { return dot(vec4f(symbolSamples(u32(in.smooth0.z), in.smooth0.xy)), vec4f(0.25)); }

fn pointsFragment(in: Varyings, counterClockwise: bool) -> vec4f {
  let color = symbolColor(u32(in.smooth0.z), in.smooth1.rgb, in.smooth0.xy);
  return premultiplied(vec4f(color, in.smooth1.a)) * pointsCoverage(in);
}
`,
};

export const pointsSilhouette = chunkSilhouette(
  pointsChunk,
  /* wgsl */ `return pointsVertex(row, quad, corner);`,
  /* wgsl */ `return pointsCoverage(in);`,
);
