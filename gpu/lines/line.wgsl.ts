// Turns a line's segments and arrowheads into strips.
import { ARROW_TRIM, ARROW_WIDTHS, MIN_ARROW_PIXELS } from '../../src/lines/stroke.js';
import { chunkSilhouette } from '../outlines/silhouette.js';
import type { ShaderChunk } from '../translucent/translucent.wgsl.js';
import * as flag from './flags.js';
import { field, floatField, LINE } from './strip.wgsl.js';
import { stripsChunk } from './strips.wgsl.js';
import { strokeWgsl } from './stroke.wgsl.js';

export const plainLineWgsl = /* wgsl */ `
// Read once: each read of storage is compiled again wherever its function is called.
struct Polyline { axes: mat3x3f, origin: vec3f, pointsAt: u32, half: f32, color: vec4f }

fn polylineOf(row: u32, line: u32) -> Polyline {
  let half = ${floatField('half')};
  let axes = rowAxes(row);
  // A world width is scaled with its line, as in SVG.
  return Polyline(axes, rowOrigin(row), ${field('pointsAt')}, half * select(1.0, greatestScale(axes), half > 0.0), rowColor(row));
}

fn pointOf(polyline: Polyline, index: i32) -> vec3f { return heapVec3(polyline.pointsAt + u32(index) * 3u); }
fn clipOf(polyline: Polyline, point: vec3f) -> vec4f { return toClip(polyline.axes * point + polyline.origin); }

fn plainStrip(row: u32, line: u32, quad: u32) -> Strip {
  let polyline = polylineOf(row, line);
  let index = i32(quad) << u32(flagged(${field('flags')}, ${flag.PAIRS}u));
  let span = spanOf(clipOf(polyline, pointOf(polyline, index)), clipOf(polyline, pointOf(polyline, index + 1)), WHOLE);
  return stripOf(row, span, pack4x8unorm(polyline.color), polyline.half);
}
`;

const vertexWgsl = /* wgsl */ `
// A share of a strip's length on the screen, as a share of it in space. \`ratio\` is its \`size.w\`; the inverse goes back.
fn foreshortened(share: f32, ratio: f32) -> f32 { return share * ratio / (1.0 - share + share * ratio); }

struct Neighbour { index: i32, point: vec3f }

// The next point that is somewhere else, or the index -1.
fn neighbour(polyline: Polyline, index: i32, point: vec3f, step: i32, ends: vec2i, closed: bool) -> Neighbour {
  var at = index;
  for (var tries = 0; tries < 32; tries++) {
    at += step;
    if (closed) { at += select(0, ends.y, at < 0) - select(0, ends.y, at > ends.y); }
    if (at < ends.x || at > ends.y) { break; }
    let other = pointOf(polyline, at);
    if (isGap(other)) { break; }
    if (any(other != point)) { return Neighbour(at, other); }
  }
  return Neighbour(-1, point);
}

fn headLength(polyline: Polyline, w: f32) -> f32 {
  return max(halfWidth(polyline.half, w) * ${ARROW_WIDTHS * 2}.0, ${MIN_ARROW_PIXELS}.0 * frame.ratio);
}

// Where the line leaves the arrowhead at \`tip\`, going toward \`far\`; \`t.x\` is how many segments back that is.
// Only the segments near the tip on the screen need ask.
fn arrowhead(polyline: Polyline, tip: i32, far: i32, segment: Span) -> Span {
  let tipPoint = pointOf(polyline, tip);
  var clip = clipOf(polyline, tipPoint);
  let point = onTarget(clip);
  if (isGap(tipPoint) || clip.w < clip.z || any(abs(clip.xy) > vec2f(clip.w * GUARD_BAND))) { return Span(point, point, vec2f(1.0, 0.0)); }
  var head = Span(point, point, WHOLE);
  let trim = headLength(polyline, point.w) * ${ARROW_TRIM};
  if (min(distance(segment.a.xy, point.xy), distance(segment.b.xy, point.xy)) > trim) { return head; }
  for (var done = 0; done < abs(far - tip);) {
    let next = min(done + 1 + done / 8, abs(far - tip));
    let other = pointOf(polyline, tip + next * sign(far - tip));
    if (isGap(other)) { break; }
    let further = clipOf(polyline, other);
    let span = spanOf(clip, further, WHOLE);
    let run = span.b.xy - span.a.xy;
    let start = alongAxis(run / max(length(run), 1e-6), span.a.xy - point.xy);
    let share = min((sqrt(max(trim * trim - start.y * start.y, 0.0)) - start.x) / max(length(run), 1e-6), 1.0);
    head.a = mix(span.a, span.b, share);
    head.t.x = mix(f32(done), f32(next), span.t.y * foreshortened(share, span.a.w / span.b.w));
    if (share < 1.0 || span.t.y < 1.0) { break; }
    done = next;
    clip = further;
  }
  return head;
}

struct Dashes { at: u32, count: i32, period: f32 }

fn dashesOf(line: u32) -> Dashes { return Dashes(line + ${LINE.words}u, i32(${field('dashEnds')}), ${floatField('dashPeriod')}); }

// Where a dash or a gap ends. Dashes are the even ones, and the list repeats both ways.
fn dashEnd(dashes: Dashes, index: i32) -> f32 {
  let turns = floor((f32(index) + 0.5) / f32(dashes.count));
  return heapFloat(dashes.at + u32(index - i32(turns) * dashes.count)) + turns * dashes.period;
}

fn dashIndex(dashes: Dashes, phase: f32) -> i32 {
  var index = 0;
  while (index < dashes.count && heapFloat(dashes.at + u32(index)) <= phase) { index++; }
  return index;
}

fn wrapped(phase: f32, period: f32) -> f32 { return phase - floor(phase / period) * period; }
fn phaseAt(phasesAt: u32, index: i32) -> f32 { return select(0.0, heapFloat(phasesAt + u32(index)), phasesAt != 0u); }

// Whether a loop's last dash runs on into its first. In a browser, a dash that goes all the way round keeps its caps.
fn dashesMeet(dashes: Dashes, shift: f32, round: f32) -> bool {
  let start = wrapped(shift + 1e-4 * dashes.period, dashes.period);
  let end = start + round - 2e-4 * dashes.period;
  let first = dashIndex(dashes, start);
  return (first & 1) == 0 && end > dashEnd(dashes, first) && (dashIndex(dashes, wrapped(end, dashes.period)) & 1) == 0;
}

fn mixedColor(ends: mat2x4f, t: f32, opacity: f32) -> u32 {
  let color = mix(ends[0], ends[1], t);
  return pack4x8unorm(vec4f(color.rgb / max(color.a, 1e-6), color.a * opacity));
}

// A line's quads are its segments, then its arrowheads.
fn lineStrip(row: u32, line: u32, quad: u32) -> Strip {
  var flags = ${field('flags')};
  let polyline = polylineOf(row, line);
  let pairs = flagged(flags, ${flag.PAIRS}u);
  let last = i32(${field('points')}) - 1;
  let spare = i32(quad) - select(last, (last + 1) >> 1u, pairs);
  let both = flagged(flags, ${flag.START_ARROW}u) && flagged(flags, ${flag.END_ARROW}u);
  let atEnd = select(flagged(flags, ${flag.END_ARROW}u), (spare & 1) == 1, both);
  let pair = select(i32(quad), spare >> u32(both), spare >= 0) * 2;
  let ends = select(vec2i(0, last), vec2i(pair, pair + 1), pairs);
  let index = select(select(i32(quad), pair, pairs), select(ends.x, ends.y - 1, atEnd), spare >= 0);
  let start = pointOf(polyline, index);
  let end = pointOf(polyline, index + 1);
  if (isGap(start) || isGap(end)) { return Strip(); }
  let a = clipOf(polyline, start);
  let b = clipOf(polyline, end);
  let whole = spanOf(a, b, WHOLE);
  var span = whole;
  if (flagged(flags, ${flag.START_ARROW | flag.END_ARROW}u)) {
    var trims = vec2f();
    var tips = ends;
    for (var side = 0u; side < 2u; side++) {
      if (flagged(flags, ${flag.START_ARROW}u << side)) {
        let head = arrowhead(polyline, tips.x, tips.y, whole);
        trims.x = head.t.x;
        if (side == u32(atEnd)) { span = Span(head.a, head.b, select(vec2f(1.0, 0.0), vec2f(f32(atEnd)), head.t.y > 0.0)); }
      }
      trims = trims.yx;
      tips = tips.yx;
    }
    if (spare < 0) { span = spanOf(a, b, vec2f(max(trims.x - f32(index - ends.x), 0.0), min(f32(ends.y - index) - trims.y, 1.0))); }
  }
  var strip = stripOf(row, span, pack4x8unorm(polyline.color), polyline.half);
  strip.style.z = flags;
  if (!flagged(flags, ${flag.SHAPED}u)) { return strip; }
  let own = distance(start, end);
  let dashes = dashesOf(line);
  let dashPhasesAt = ${field('dashPhasesAt')};
  let flow = ${floatField('flow')};
  let shift = ${floatField('dashOffset')} - cycles(flow / dashes.period) * dashes.period;
  if (spare >= 0) {
    flags |= ${flag.HEAD}u;
    let size = headLength(polyline, span.b.w);
    strip.axis = vec4f(span.b.xy - strip.axis.zw * size, strip.axis.zw);
    strip.size = vec4f(size * sign(strip.size.x), vec2f(size / 2.0), 1.0);
  } else {
    let closed = flagged(flags, ${flag.LOOP}u);
    let meets = !closed || dashes.count == 0 || dashesMeet(dashes, shift, phaseAt(dashPhasesAt, last));
    for (var side = 0; side < 2; side++) {
      let ahead = side == 1;
      let other = neighbour(polyline, index + side, select(start, end, ahead), side * 2 - 1, ends, closed);
      // Of repeated points, only a line that has no others draws anything: its caps.
      if (own == 0.0 && select(index > ends.x, other.index >= 0, ahead)) { strip.size.x = 0.0; }
      let wraps = select(other.index > index, index >= other.index, ahead);
      var turn = vec2f();
      if (other.index >= 0 && select(span.t.x, span.t.y, ahead) == f32(side) && (meets || !wraps)) {
        flags |= select(select(${flag.JOINED_START}u, ${flag.JOINED_START | flag.CLOSING}u, wraps), ${flag.JOINED_END}u, ahead);
        turn = spanOf(select(a, b, ahead), clipOf(polyline, other.point), WHOLE).b.xy - select(span.a.xy, span.b.xy, ahead);
      }
      strip.turns = vec4f(alongAxis(strip.axis.zw, turn), strip.turns.xy);
    }
  }
  strip.style = vec4u(strip.style.xy, flags, line);
  if (flagged(flags, ${flag.COLORS | flag.VALUES}u)) {
    let at = ${field('colorsAt')} + u32(index);
    let words = vec2u(heap[at], heap[at + 1u]);
    let colors = mat2x4f(premultiplied(unpack4x8unorm(words.x)), premultiplied(unpack4x8unorm(words.y)));
    let opacity = rows[row].opacity;
    let mixed = vec2u(mixedColor(colors, span.t.x, opacity), mixedColor(colors, span.t.y, opacity));
    let offsets = mix(bitcast<vec2f>(words.xx), bitcast<vec2f>(words.yy), span.t);
    strip.style = vec4u(select(mixed, bitcast<vec2u>(offsets), flagged(flags, ${flag.VALUES}u)), flags, line);
  }
  let inUnits = vec2f(span.t.x, span.t.y - span.t.x) * own;
  let inPixels = vec2f(distance(whole.a.xy, span.a.xy), strip.size.x) / frame.ratio;
  let dashed = select(inUnits, inPixels, flagged(flags, ${flag.PIXEL_DASH}u)) + vec2f(phaseAt(dashPhasesAt, index) + shift, 0.0);
  strip.phases = dashed.xyxy;
  if (flagged(flags, ${flag.IMAGE}u)) {
    let tile = ${floatField('tilePeriod')};
    let pairStretch = select(1.0, tile / max(own, 1e-30), pairs && flagged(flags, ${flag.STRETCHED}u));
    let tiled = select(inUnits * pairStretch, inPixels, flagged(flags, ${flag.PIXEL_TILE}u));
    strip.phases = vec4f(dashed, (tiled + vec2f(phaseAt(${field('tilePhasesAt')}, index) - cycles(flow / tile) * tile, 0.0)) / tile);
  }
  return strip;
}

fn unitOf(v: vec2f) -> vec2f { return select(vec2f(1.0, 0.0), normalize(v), dot(v, v) > 1e-12); }

// The limit is on 1 / cos(turn / 2).
fn mitres(strip: Strip) -> bool {
  let line = strip.style.w;
  return flagged(strip.style.z, ${flag.MITER}u) && pow(${floatField('miterLimit')}, 2.0) * (1.0 + unitOf(strip.turns.xy).x) >= 2.0;
}

fn lineCorner(strip: Strip, corner: u32) -> vec4f {
  let next = unitOf(strip.turns.xy);
  return stripCorner(strip, corner, select(0.0, (strip.size.z + 0.1) * abs(next.y) / (1.0 + next.x), mitres(strip)));
}
`;

/** Needs `stripWgsl`. */
export const lineWgsl = plainLineWgsl + vertexWgsl + strokeWgsl;

/** A row's `data` is its line. */
export const lineChunk: ShaderChunk = {
  ...stripsChunk,
  name: 'line',
  wgsl: /* wgsl */ `
${lineWgsl}

fn lineVertex(row: u32, quad: u32, corner: u32) -> Varyings {
  let strip = lineStrip(row, rows[row].data, quad);
  return stripVaryings(strip, lineCorner(strip, corner));
}

fn lineFragment(in: Varyings, counterClockwise: bool) -> vec4f {
  let strip = stripFrom(in);
  let at = samplesOf(strip, in.clip.xy);
  coverStrip(strip, in.clip.xy, at.centre.x, inStroke(strip, at));
  if (!any(covered)) { return vec4f(); }
  return strokeColor(strip, at.centre);
}
`,
};

export const lineSilhouette = chunkSilhouette(
  lineChunk,
  /* wgsl */ `
  let line = rows[row].data;
  if (quad >= ${field('quads')}) { return stripVaryings(Strip(), NOWHERE); }
  return lineVertex(row, quad, corner);`,
  /* wgsl */ `
  let strip = stripFrom(in);
  let at = samplesOf(strip, in.clip.xy);
  let gone = isGone(strip, in.clip.xy, stripDepth(strip, at.centre.x));
  // A hairline counts for more than it covers, or its outline would be faint.
  return select(dot(vec4f(inStroke(strip, at)), vec4f(0.25)) / min(strip.size.y, 1.0), 0.0, gone);`,
);
