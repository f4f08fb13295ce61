// A strip is one segment on the target, in pixels. It is drawn as a quad, in which each sample is tested against its shape.
import { MAX_SINK_DEPTH } from '../../src/lines/stroke.js';
import { struct } from '../struct.js';
import { LEAVES_CUT } from './flags.js';

/** Heads a line's block in the heap. `…At` is an address, or 0 for none. Edges use the first five. */
export const LINE = struct('Line', {
  flags: 'u32',
  quads: 'u32',
  pointsAt: 'u32',
  edgesAt: 'u32',
  /** 0 for a shape that is not repeated. */
  edgesPerCopy: 'u32',
  /** In world units, or CSS pixels if it is negative. */
  half: 'f32',
  points: 'u32',
  colorsAt: 'u32',
  miterLimit: 'f32',
  flow: 'f32',
  layer: 'u32',
  dashOffset: 'f32',
  dashEnds: 'u32',
  /** Each pattern has a period, and in the next word, where to find how far into a period each point is. */
  dashPeriod: 'f32',
  dashPhasesAt: 'u32',
  tilePeriod: 'f32',
  tilePhasesAt: 'u32',
});

/** The x of a point that is a gap. */
export const GAP = 3e38;

/** WGSL for a field of the header at `line`. */
export const field = (name: keyof typeof LINE.at): string => `heap[line + ${LINE.at[name]}u]`;
export const floatField = (name: keyof typeof LINE.at): string => `bitcast<f32>(${field(name)})`;

/** Needs `commonWgsl` and `heapVec3`. */
export const spanWgsl = /* wgsl */ `
// The part of a segment that is past the near plane and within the guard band. Ends are a pixel, the depth, and w.
struct Span { a: vec4f, b: vec4f, t: vec2f }

fn isGap(point: vec3f) -> bool { return point.x > ${GAP / 2}; }
fn linePoint(line: u32, index: i32) -> vec3f { return heapVec3(${field('pointsAt')} + u32(index) * 3u); }

fn onTarget(clip: vec4f) -> vec4f {
  let w = max(clip.w, 1e-30);
  return vec4f((clip.xy * vec2f(0.5, -0.5) / w + 0.5) * frame.size, clip.z / w, w);
}

// Ends far outside the view are cut as well, or floats could not place the line within it.
fn spanOf(a: vec4f, b: vec4f, within: vec2f) -> Span {
  let sideA = a.w * GUARD_BAND + vec4f(a.xy, -a.xy);
  let sideB = b.w * GUARD_BAND + vec4f(b.xy, -b.xy);
  let depths = vec2f(a.w - a.z, b.w - b.z);
  if (all(min(sideA, sideB) >= vec4f(0.0)) && all(depths >= vec2f(0.0)) && all(within == WHOLE)) {
    return Span(onTarget(a), onTarget(b), WHOLE);
  }
  let crossings = sideA / (sideA - sideB);
  let cut = depths.x / (depths.x - depths.y);
  let enters = select(vec4f(within.x), crossings, sideA < vec4f(0.0));
  let leaves = select(vec4f(within.y), crossings, sideB < vec4f(0.0));
  var t = vec2f(
    max(maxOf(enters), max(within.x, select(0.0, cut, depths.x < 0.0))),
    min(-maxOf(-leaves), min(within.y, select(1.0, cut, depths.y < 0.0))),
  );
  if (any(max(sideA, sideB) < vec4f(0.0)) || max(depths.x, depths.y) < 0.0) { t = vec2f(1.0, 0.0); }
  return Span(onTarget(select(a, mix(a, b, t.x), t.x > 0.0)), onTarget(select(b, mix(a, b, t.y), t.y < 1.0)), t);
}

const WHOLE = vec2f(0.0, 1.0);
// In half widths of the view.
const GUARD_BAND = 16.0;
`;

/** Needs `spanWgsl`, `drawDataWgsl`, `readDepthWgsl` and `isClipped`. */
export const stripWgsl = /* wgsl */ `
struct Strip {
  // Its start, and its direction.
  axis: vec4f,
  // Its length, or 0 if it is not drawn; half its width at each end; and w at its start over w at its end.
  size: vec4f,
  // The depth at each end; the share of its half width by which it may be under a surface and show; and its row.
  depth: vec4f,
  // The colour at each end, flags, and its line.
  style: vec4u,
  // The segments after and before it, from its ends and along its own axes.
  turns: vec4f,
  // Its phase at its start, and its length: in the dashes' unit, then in tiles of the image.
  phases: vec4f,
}

fn flagged(flags: u32, flag: u32) -> bool { return (flags & flag) != 0u; }
fn alongAxis(direction: vec2f, v: vec2f) -> vec2f { return vec2f(dot(direction, v), direction.x * v.y - direction.y * v.x); }
fn pixelHeight() -> f32 { return (frame.window.w - frame.window.z) / frame.size.y; }

// Never so thin that it slips between the samples.
fn halfWidth(half: f32, w: f32) -> f32 {
  return max(half * select(-frame.ratio, 1.0 / (pixelHeight() * w), half > 0.0), select(0.25, 0.5, SAMPLE_X.x == 0.0));
}

fn faded(row: u32, color: u32) -> u32 { return pack4x8unorm(unpack4x8unorm(color) * vec4f(1.0, 1.0, 1.0, rows[row].opacity)); }

fn stripOf(row: u32, span: Span, color: u32, half: f32) -> Strip {
  let run = span.b.xy - span.a.xy;
  let size = max(length(run), 1e-6);
  var strip: Strip;
  strip.axis = vec4f(span.a.xy, select(vec2f(1.0, 0.0), run / size, size > 1e-6));
  strip.size =
    vec4f(select(0.0, size, span.t.x <= span.t.y), halfWidth(half, span.a.w), halfWidth(half, span.b.w), span.a.w / span.b.w);
  strip.depth = vec4f(span.a.z, span.b.z, 0.15, f32(row));
  strip.style = vec4u(color, color, 0u, 0u);
  return strip;
}

// \`spike\` lengthens it at its end. The depth is set by the fragment shader.
fn stripCorner(strip: Strip, corner: u32, spike: f32) -> vec4f {
  let half = strip.size.yz + 0.1;
  let x = select(min(-half.x, strip.size.x - half.y), max(strip.size.x + max(half.y, spike), half.x), corner > 1u);
  let y = max(half.x, half.y) * select(-1.0, 1.0, flagged(corner, 1u));
  let pixel = strip.axis.xy + strip.axis.zw * x + vec2f(-strip.axis.w, strip.axis.z) * y;
  return select(NOWHERE, vec4f((pixel / frame.size - 0.5) * vec2f(2.0, -2.0), 0.5, 1.0), strip.size.x > 0.0);
}

// Where the pixel's samples are, along the strip and across it.
struct Samples { x: vec4f, y: vec4f, centre: vec2f }

fn samplesOf(strip: Strip, pixel: vec2f) -> Samples {
  let d = strip.axis.zw;
  let centre = alongAxis(d, pixel - strip.axis.xy);
  return Samples(centre.x + SAMPLE_X * d.x + SAMPLE_Y * d.y, centre.y + SAMPLE_Y * d.x - SAMPLE_X * d.y, centre);
}

fn inDisc(x: vec4f, y: vec4f, radius: f32) -> vec4<bool> { return x * x + y * y <= vec4f(radius * radius); }
fn halfAt(strip: Strip, x: vec4f) -> vec4f { return mix(vec4f(strip.size.y), vec4f(strip.size.z), saturate(x / strip.size.x)); }

// With round joins and caps, a stroke is the union of these, and no segment need know its neighbours.
fn inCapsule(strip: Strip, at: Samples) -> vec4<bool> {
  let body = (abs(at.y) <= halfAt(strip, at.x)) & (at.x >= vec4f(0.0)) & (at.x <= vec4f(strip.size.x));
  return body | inDisc(at.x, at.y, strip.size.y) | inDisc(at.x - strip.size.x, at.y, strip.size.z);
}

// How much depth changes over the height of a pixel. Depth is a + b / distance in perspective, and a * distance + b otherwise.
fn depthPerPixel(depth: f32) -> f32 {
  let a = (frame.clipFromEye * vec4f(frame.forward, 0.0)).z;
  return pixelHeight() * (select(depth, 0.0, frame.orthographic != 0u) - a);
}

// The depth of its middle. Its ends are sunk as much as it slopes, so that they do not cover what runs along the next segment.
fn stripDepth(strip: Strip, x: f32) -> f32 {
  let share = x / strip.size.x;
  let depth = mix(strip.depth.x, strip.depth.y, saturate(share));
  let slope = min(abs(strip.depth.y - strip.depth.x) / strip.size.x, depthPerPixel(depth) * 4.0);
  return depth - slope * abs(share - saturate(share)) * strip.size.x;
}

fn positionAt(pixel: vec2f, depth: f32) -> vec3f { return viewRay(pixel) * vec2f(1.0, distanceOfDepth(depth)); }

// Whether it is past the far plane, or cut away, at this pixel.
fn isGone(strip: Strip, pixel: vec2f, depth: f32) -> bool { return depth < 0.0 || isClipped(u32(strip.depth.w), positionAt(pixel, depth)); }

// A strip faces the camera, so half of one that lies on a slope is under it. If its middle is on or above the plane of the
// surface at this pixel, it takes that surface's depth. No bias is needed, so it never shows through a wall.
// Negative where it is hidden outright.
fn restingDepth(strip: Strip, pixel: vec2f, x: f32) -> f32 {
  let own = stripDepth(strip, x);
  let at = vec2i(pixel);
  let depths = opaqueDepths(at);
  let nearest = maxOf(depths);
  let share = saturate(x / strip.size.x);
  let depth = mix(strip.depth.x, strip.depth.y, share);
  let half = mix(strip.size.y, strip.size.z, share);
  let unit = depthPerPixel(depth);
  if (nearest == 0.0 || abs(nearest - depth) > unit * ${MAX_SINK_DEPTH}.0 * (half + 1.0) * max(1.0, strip.depth.z * 2.0)) {
    return own;
  }
  // The face of a cut hides the edges that run behind it, even where they end on it.
  if (flagged(strip.style.z, ${LEAVES_CUT}u) && nearest > depth - unit * 2.0 && isGone(strip, pixel, nearest + unit * 0.1)) { return -1.0; }
  let n = firstTrailingBit(sampleBits(depths == vec4f(nearest)));
  // At a gap, the neighbour closer in depth is on the same surface. At a mere bend, the line has the benefit of the doubt.
  let before = nearest - vec2f(opaqueSample(at - vec2i(1, 0), n), opaqueSample(at - vec2i(0, 1), n));
  let after = vec2f(opaqueSample(at + vec2i(1, 0), n), opaqueSample(at + vec2i(0, 1), n)) - nearest;
  let toMiddle = strip.axis.xy + strip.axis.zw * share * strip.size.x - pixel;
  // A silhouette that shows has something as far as itself on one side. That of a hole's wall, under a plate, has not.
  let aside = vec2f(-strip.axis.w, strip.axis.z) * 2.0;
  if (strip.depth.z > 1.0 && min(opaqueSample(vec2i(pixel + toMiddle + aside), n), opaqueSample(vec2i(pixel + toMiddle - aside), n)) > depth + unit * 2.0) {
    return own;
  }
  let gap = abs(abs(after) - abs(before)) > vec2f(unit * 8.0);
  // A face seen edge-on has no plane to speak of, so a silhouette takes the rim that it runs along.
  if (strip.depth.z > 1.0 && any(gap) && length(toMiddle) < 2.0) { return max(own, nearest); }
  let slope = select(before, after, select((after * toMiddle) < (before * toMiddle), abs(after) < abs(before), gap));
  let lifts = abs(SAMPLE_X * slope.x + SAMPLE_Y * slope.y);
  let under = nearest - max(lifts.x, lifts.y) + dot(slope, toMiddle) - depth;
  let tolerance = (0.6 + half * strip.depth.z) * length(vec3f(slope, unit) / unit) * unit;
  return select(select(max(own, nearest), nearest, under > -tolerance), own, under > tolerance);
}
`;
