// Turns a line's segments and arrowheads into strips.
import { ARROW_TRIM, ARROW_WIDTHS, SMALLEST_ARROW } from '../../src/lines/stroke.js';
import {
  CLOSING,
  END_ARROW,
  HEAD,
  JOINED_END,
  JOINED_START,
  LOOP,
  MITER,
  PAIRS,
  PIXEL_DASH,
  PIXEL_TILE,
  SHAPED,
  START_ARROW,
  STRETCHED,
} from './flags.js';
import { field, floatField, LINE } from './strip.wgsl.js';
import { strokeWgsl } from './stroke.wgsl.js';

export const plainLineWgsl = /* wgsl */ `
// A world width is scaled with its line, as in SVG.
fn lineHalf(row: u32, line: u32) -> f32 {
  let half = ${floatField('half')};
  let axes = rowAxes(row);
  return half * select(1.0, sqrt(max(dot(axes[0], axes[0]), max(dot(axes[1], axes[1]), dot(axes[2], axes[2])))), half > 0.0);
}

fn plainStrip(row: u32, line: u32, quad: u32) -> Strip {
  let index = i32(quad) << u32(flagged(${field('flags')}, ${PAIRS}u));
  let span = spanOf(toClip(placed(row, linePoint(line, index))), toClip(placed(row, linePoint(line, index + 1))), WHOLE);
  return stripOf(row, line, span, faded(row, rows[row].color), lineHalf(row, line));
}
`;

const vertexWgsl = /* wgsl */ `
fn pointClip(row: u32, line: u32, index: i32) -> vec4f { return toClip(placed(row, linePoint(line, index))); }

// A share of a strip's length on the screen, as a share of it in space. \`ratio\` is its \`size.w\`; the inverse goes back.
fn foreshortened(share: f32, ratio: f32) -> f32 { return share * ratio / (1.0 - share + share * ratio); }

// The next point that is somewhere else, or -1.
fn neighbour(line: u32, index: i32, step: i32, ends: vec2i, closed: bool) -> i32 {
  let point = linePoint(line, index);
  var at = index;
  for (var tries = 0; tries < 32; tries++) {
    at += step;
    if (closed) { at += select(0, ends.y, at < 0) - select(0, ends.y, at > ends.y); }
    if (at < ends.x || at > ends.y) { break; }
    if (any(linePoint(line, at) != point)) { return at; }
  }
  return -1;
}

// Where the line leaves the arrowhead at \`tip\`, going toward \`far\`; \`t.x\` is how many segments back that is.
// Only the segments near the tip on the screen need ask.
fn arrowhead(row: u32, line: u32, tip: i32, far: i32, asker: Span) -> Span {
  let clip = pointClip(row, line, tip);
  var head = spanOf(clip, clip, WHOLE);
  let reach = headLength(row, line, head.b.w) * ${ARROW_TRIM};
  if (head.t.x > 0.0 || min(distance(asker.a.xy, head.b.xy), distance(asker.b.xy, head.b.xy)) > reach) { return head; }
  let step = sign(far - tip);
  for (var done = 0; done < abs(far - tip);) {
    let next = min(done + 1 + done / 8, abs(far - tip));
    let span = spanOf(pointClip(row, line, tip + done * step), pointClip(row, line, tip + next * step), WHOLE);
    let run = span.b.xy - span.a.xy;
    let start = alongAxis(run / max(length(run), 1e-6), span.a.xy - head.b.xy);
    let share = min((sqrt(max(reach * reach - start.y * start.y, 0.0)) - start.x) / max(length(run), 1e-6), 1.0);
    head.a = mix(span.a, span.b, share);
    head.t.x = mix(f32(done), f32(next), span.t.y * foreshortened(share, span.a.w / span.b.w));
    if (share < 1.0 || span.t.y < 1.0) { break; }
    done = next;
  }
  return head;
}

fn headLength(row: u32, line: u32, w: f32) -> f32 {
  return max(halfWidth(lineHalf(row, line), w) * ${ARROW_WIDTHS * 2}.0, ${SMALLEST_ARROW}.0 * frame.ratio);
}

// Where a dash or a gap ends. Dashes are the even ones, and the list repeats both ways.
fn dashEnd(line: u32, index: i32) -> f32 {
  let count = i32(${field('dashEnds')});
  let turns = (index + 2 * count) / count - 2;
  return heapFloat(line + ${LINE.words}u + u32(index - turns * count)) + f32(turns) * ${floatField('dashPeriod')};
}

fn dashIndex(line: u32, phase: f32) -> i32 {
  var index = 0;
  while (index < i32(${field('dashEnds')}) && heapFloat(line + ${LINE.words}u + u32(index)) <= phase) { index++; }
  return index;
}

fn wrapped(phase: f32, period: f32) -> f32 { return phase - floor(phase / period) * period; }

fn phaseAt(line: u32, phasesAt: u32, index: i32, period: f32, offset: f32) -> f32 {
  return select(0.0, heapFloat(phasesAt + u32(index)), phasesAt != 0u) + offset -
    wrapped(frame.time * ${floatField('flow')}, period);
}

// Whether a loop's last dash runs on into its first. In a browser, a dash that goes all the way round keeps its caps.
fn dashesMeet(line: u32, last: i32) -> bool {
  let period = ${floatField('dashPeriod')};
  let start = wrapped(phaseAt(line, 0u, 0, period, ${floatField('dashOffset')}) + 1e-4 * period, period);
  let end = start + heapFloat(${field('dashPhasesAt')} + u32(last)) - 2e-4 * period;
  let first = dashIndex(line, start);
  return first % 2 == 0 && end > dashEnd(line, first) && dashIndex(line, wrapped(end, period)) % 2 == 0;
}

fn mixedColor(row: u32, line: u32, index: i32, t: f32) -> u32 {
  let at = ${field('colorsAt')};
  if (at == 0u) { return faded(row, rows[row].color); }
  let color =
    mix(premultiplied(unpack4x8unorm(heap[at + u32(index)])), premultiplied(unpack4x8unorm(heap[at + u32(index) + 1u])), t);
  return faded(row, pack4x8unorm(vec4f(color.rgb / max(color.a, 1e-6), color.a)));
}

// A line's quads are its segments, then its arrowheads.
fn lineStrip(row: u32, line: u32, quad: u32) -> Strip {
  var flags = ${field('flags')};
  if (!flagged(flags, ${SHAPED}u)) { return plainStrip(row, line, quad); }
  let pairs = flagged(flags, ${PAIRS}u);
  let last = i32(${field('points')}) - 1;
  let spare = i32(quad) - select(last, (last + 1) / 2, pairs);
  let both = flagged(flags, ${START_ARROW}u) && flagged(flags, ${END_ARROW}u);
  let atEnd = select(flagged(flags, ${END_ARROW}u), (spare & 1) == 1, both);
  let pair = select(i32(quad), spare >> u32(both), spare >= 0) * 2;
  let ends = select(vec2i(0, last), vec2i(pair, pair + 1), pairs);
  let index = select(select(i32(quad), pair, pairs), select(ends.x, ends.y - 1, atEnd), spare >= 0);
  let a = pointClip(row, line, index);
  let b = pointClip(row, line, index + 1);
  let whole = spanOf(a, b, WHOLE);
  var span = whole;
  var heads = array(Span(), Span());
  for (var end = 0; end < 2; end++) {
    if (flagged(flags, ${START_ARROW}u << u32(end))) { heads[end] = arrowhead(row, line, ends[end], ends[1 - end], whole); }
  }
  if (spare >= 0) {
    span = heads[i32(atEnd)];
    span.t = select(vec2f(1.0, 0.0), vec2f(f32(atEnd)), span.t.y > 0.0);
    flags |= ${HEAD}u;
  } else if (flagged(flags, ${START_ARROW | END_ARROW}u)) {
    span = spanOf(a, b, vec2f(max(heads[0].t.x - f32(index - ends.x), 0.0), min(f32(ends.y - index) - heads[1].t.x, 1.0)));
  }
  var strip = stripOf(row, line, span, 0u, lineHalf(row, line));
  let own = distance(linePoint(line, index), linePoint(line, index + 1));
  if (spare >= 0) {
    let size = headLength(row, line, span.b.w);
    strip.axis = vec4f(span.b.xy - strip.axis.zw * size, strip.axis.zw);
    strip.size = vec4f(size * sign(strip.size.x), vec2f(size / 2.0), 1.0);
  } else {
    let closed = flagged(flags, ${LOOP}u);
    let after = neighbour(line, index + 1, 1, ends, closed);
    let before = neighbour(line, index, -1, ends, closed);
    // Of repeated points, only a line that has no others draws anything: its caps.
    if (own == 0.0 && (after >= 0 || index > ends.x)) { return Strip(); }
    let meets = !closed || ${field('dashEnds')} == 0u || dashesMeet(line, last);
    if (after >= 0 && span.t.y == 1.0 && (meets || after > index)) {
      flags |= ${JOINED_END}u;
      strip.turns = vec4f(alongAxis(strip.axis.zw, spanOf(b, pointClip(row, line, after), WHOLE).b.xy - span.b.xy), 0.0, 0.0);
    }
    if (before >= 0 && span.t.x == 0.0 && (meets || before < index)) {
      flags |= select(${JOINED_START}u, ${JOINED_START | CLOSING}u, before > index);
      strip.turns =
        vec4f(strip.turns.xy, alongAxis(strip.axis.zw, spanOf(pointClip(row, line, before), a, WHOLE).a.xy - span.a.xy));
    }
  }
  strip.look = vec4u(mixedColor(row, line, index, span.t.x), mixedColor(row, line, index, span.t.y), flags, line);
  let inUnits = vec2f(span.t.x, span.t.y - span.t.x) * own;
  let inPixels = vec2f(distance(whole.a.xy, span.a.xy), strip.size.x) / frame.ratio;
  let tile = ${floatField('tilePeriod')};
  let pairStretch = select(1.0, tile / max(own, 1e-30), pairs && flagged(flags, ${STRETCHED}u));
  strip.phases = vec4f(select(inUnits, inPixels, flagged(flags, ${PIXEL_DASH}u)),
    select(inUnits * pairStretch, inPixels, flagged(flags, ${PIXEL_TILE}u)));
  strip.phases.x += phaseAt(line, ${field('dashPhasesAt')}, index, ${floatField('dashPeriod')}, ${floatField('dashOffset')});
  strip.phases.z += phaseAt(line, ${field('tilePhasesAt')}, index, tile, 0.0);
  strip.phases /= vec4f(1.0, 1.0, tile, tile);
  return strip;
}

fn unitOf(v: vec2f) -> vec2f { return select(vec2f(1.0, 0.0), normalize(v), dot(v, v) > 1e-12); }

// The limit is on 1 / cos(turn / 2).
fn mitres(strip: Strip) -> bool {
  let line = strip.look.w;
  return flagged(strip.look.z, ${MITER}u) && pow(${floatField('miterLimit')}, 2.0) * (1.0 + unitOf(strip.turns.xy).x) >= 2.0;
}

fn lineCorner(strip: Strip, corner: u32) -> vec4f {
  let next = unitOf(strip.turns.xy);
  return stripCorner(strip, corner, select(0.0, (strip.size.z + 0.1) * abs(next.y) / (1.0 + next.x), mitres(strip)));
}
`;

/** Needs `stripWgsl`. */
export const lineWgsl = plainLineWgsl + vertexWgsl + strokeWgsl;
