import { readDepthWgsl } from '../depth.js';
import { memoize } from '../memoize.js';
import { ON_TOP } from './flags.js';
import { field, spanWgsl, stripWgsl } from './strip.wgsl.js';

/** One way to turn a line's block into strips. */
export interface StripSource {
  readonly label: string;
  readonly name: string;
  /** Defines `NAMEStrip(row, line, quad) -> Strip`, which may read `style`: its item's colour and half width. */
  readonly wgsl: string;
  /** It also defines `lineCorner`, `inStroke` and `strokeColor`. Otherwise its strips are capsules of one colour. */
  readonly shaped?: boolean;
  /** A function to call in place of `strokeColor`. */
  readonly color?: string;
}

/**
 * `firsts` holds the counts of items and quads, then each item's first quad; `items` holds each one's row, line and style.
 * `resting` is whether there are surfaces, whose depth is then bound.
 */
export const opaqueStripsWgsl = memoize(({ name, wgsl, shaped, color = 'strokeColor' }: StripSource, resting: boolean) => {
  const fields = ['axis', 'size', 'depth', 'style', ...(shaped ? ['turns', 'phases'] : [])];
  const each = (line: (field: string, index: number) => string): string => fields.map(line).join('');
  return /* wgsl */ `
var<private> style: vec2u;
${readDepthWgsl(1)}
${spanWgsl}
${stripWgsl}
${wgsl}

struct Varyings {
  @builtin(position) clip: vec4f,
  ${each((field, index) => `@location(${index}) @interpolate(flat) ${field}: vec4${field === 'style' ? 'u' : 'f'},`)}
  @location(6) @interpolate(flat) rank: f32,
}

// Lines tend to be of a size, so two guesses by proportion come before the halving.
fn itemOf(quad: u32) -> u32 {
  var bounds = vec2u(0u, firsts[0]);
  var quads = vec2u(0u, firsts[1]);
  for (var tries = 0; bounds.y - bounds.x > 1u; tries++) {
    let share = select(0.5, f32(quad - quads.x) / f32(quads.y - quads.x), tries < 3);
    let middle = clamp(bounds.x + u32(share * f32(bounds.y - bounds.x) + 0.5), bounds.x + 1u, bounds.y - 1u);
    let first = firsts[middle + 2u];
    if (first <= quad) { bounds.x = middle; quads.x = first; } else { bounds.y = middle; quads.y = first; }
  }
  return bounds.x;
}

@vertex fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
  let item = itemOf(index >> 2u);
  let quad = (index >> 2u) - firsts[item + 2u];
  let line = items[item].y;
  style = items[item].zw;
  var strip: Strip;
  if (quad < ${field('quads')}) { strip = ${name}Strip(items[item].x, line, quad); }
  let clip = ${shaped ? 'lineCorner(strip, index & 3u)' : 'stripCorner(strip, index & 3u, 0.0)'};
  return Varyings(clip, ${each((field) => `strip.${field},`)} f32(item + 1u) / f32(firsts[0]));
}

struct Fragment { @location(0) color: vec4f, @builtin(frag_depth) depth: f32, @builtin(sample_mask) mask: u32 }

@fragment fn fragment(in: Varyings) -> Fragment {
  var strip: Strip;
  ${each((field) => `strip.${field} = in.${field};`)}
  let at = samplesOf(strip, in.clip.xy);
  let mask = sampleBits(${shaped ? 'inStroke' : 'inCapsule'}(strip, at));
  let depth = ${resting ? 'restingDepth(strip, in.clip.xy, at.centre.x)' : 'stripDepth(strip, at.centre.x)'};
  let color = ${shaped ? `${color}(strip, at.centre)` : 'premultiplied(unpack4x8unorm(strip.style.x))'};
  // Within a quarter of a pixel in depth, later lines lie on earlier ones, as in SVG.
  return Fragment(fogged(color, in.clip.xy, positionOfDepth(in.clip.xy, depth)), depth + depthPerPixel(depth) * 0.25 * in.rank,
    select(mask, 0u, depth < 0.0 || isGone(strip, in.clip.xy, stripDepth(strip, at.centre.x))));
}
`;
});

const varyingsWgsl = /* wgsl */ `
fn stripVaryings(strip: Strip, clip: vec4f) -> Varyings {
  var out: Varyings;
  out.clip = clip;
  out.flat0 = bitcast<vec4u>(strip.axis);
  out.flat1 = bitcast<vec4u>(strip.size);
  out.flat2 = bitcast<vec4u>(strip.depth);
  out.flat3 = strip.style;
  out.flat4 = bitcast<vec4u>(strip.turns);
  out.flat5 = bitcast<vec4u>(strip.phases);
  return out;
}

fn stripFrom(in: Varyings) -> Strip {
  return Strip(bitcast<vec4f>(in.flat0), bitcast<vec4f>(in.flat1), bitcast<vec4f>(in.flat2), in.flat3,
    bitcast<vec4f>(in.flat4), bitcast<vec4f>(in.flat5));
}

fn coverStrip(strip: Strip, pixel: vec2f, x: f32, inside: vec4<bool>) {
  covered = inside & vec4(!isGone(strip, pixel, stripDepth(strip, x)));
  strokeMiddle = vec3f(strip.axis.xy + strip.axis.zw * clamp(x, 0.0, strip.size.x) - pixel, mix(strip.depth.x, strip.depth.y, saturate(x / strip.size.x)));
  if (any(covered)) { sampleDepths = vec4f(select(restingDepth(strip, pixel, x), 1.0, flagged(strip.style.z, ${ON_TOP}u))); }
}
`;

/** What the translucent chunks of lines and edges have in common. */
export const stripsChunk = {
  smooth: 0,
  flat: 6,
  blendsOnce: true,
  position: 'positionOfDepth(in.clip.xy, strokeMiddle.z)',
  shared: [spanWgsl, stripWgsl, varyingsWgsl],
};
