// Which samples of a strip its stroke covers, with SVG's joins, caps and dashes; and in what colour.
import * as flag from './flags.js';
import { field } from './strip.wgsl.js';

/** Shapes that meet overlap by this many pixels, so that rounding leaves no sample between them. */
const SEAM = 0.02;

/** Needs `stripWgsl`, and the helpers of `lineWgsl`. */
export const strokeWgsl = /* wgsl */ `
// The part of a strip that one dash covers, in pixels, and whether the dash runs on past each end of the strip.
struct Dash { ends: vec2f, joined: vec2<bool> }

// The dash before (-1) or after (1) the gap that is nearest to \`x\`.
fn dashBeside(strip: Strip, dashes: Dashes, x: f32, side: i32) -> Dash {
  let flags = strip.style.z;
  let size = strip.size.x;
  let joined = vec2(flagged(flags, ${flag.JOINED_START}u), flagged(flags, ${flag.JOINED_END}u));
  if (dashes.count == 0) { return Dash(vec2f(0.0, size), joined); }
  let period = dashes.period;
  let run = strip.phases.y;
  let ratio = select(strip.size.w, 1.0, flagged(flags, ${flag.PIXEL_DASH}u));
  let tiny = period * 2e-5;
  let along = clamp(foreshortened(saturate(x / size), ratio) * run, min(tiny, run / 2.0), max(run - tiny, run / 2.0));
  let phase = wrapped(strip.phases.x + along, period);
  let own = dashIndex(dashes, phase);
  let turn = select(1, -1, phase * 2.0 < dashEnd(dashes, own - 1) + dashEnd(dashes, own));
  let index = own + select(turn, 0, (own & 1) == 1) + side;
  let dash = vec2f(dashEnd(dashes, index - 1), dashEnd(dashes, index)) - phase + along;
  // Of dashes that end just where the line starts, only a dot is drawn.
  let start = select(tiny, -tiny, !joined.x && dash.x == dash.y);
  if (index != own && (dash.y <= start || dash.x >= run + select(-tiny, tiny, joined.y))) {
    return Dash(vec2f(1e9), vec2(true, false));
  }
  let t = saturate(dash / max(run, 1e-30));
  let runsOn = vec2(select(-tiny, tiny, flagged(flags, ${flag.CLOSING}u)) > dash.x, dash.y > run + tiny);
  return Dash(vec2f(foreshortened(t.x, 1.0 / ratio), foreshortened(t.y, 1.0 / ratio)) * size, joined & runsOn);
}

// Samples past the bisector of a corner that the neighbour covers. \`x\` runs from the corner into this strip.
fn inNeighbour(x: vec4f, y: vec4f, turn: vec2f) -> vec4<bool> {
  let direction = unitOf(turn);
  let along = x * direction.x + y * direction.y;
  return (along > x + ${SEAM}) & (along < vec4f(length(turn)));
}

fn inDashShape(strip: Strip, at: Samples, dash: Dash, solid: bool) -> vec4<bool> {
  let flags = strip.style.z;
  let size = strip.size.x;
  let half = mix(strip.size.yy, strip.size.zz, saturate(dash.ends / size));
  let grown = select(select(vec2f(0.0), half, flagged(flags, ${flag.SQUARE}u)), vec2f(${SEAM}), dash.joined);
  var inside = (at.x >= vec4f(dash.ends.x - grown.x)) & (at.x <= vec4f(dash.ends.y + grown.y)) &
    (abs(at.y) <= halfAt(strip, at.x));
  let past = at.x - dash.ends.y;
  if (solid) {
    // An image or a gradient meets the next segment's as in a picture frame.
    inside &= !inNeighbour(at.x, at.y, strip.turns.zw) & !inNeighbour(-past, at.y, strip.turns.xy * vec2f(-1.0, 1.0));
  }
  if (!flagged(flags, ${flag.BUTT | flag.SQUARE}u)) {
    if (!dash.joined.x) { inside |= inDisc(at.x - dash.ends.x, at.y, half.x) & (at.x < vec4f(dash.ends.x)); }
    if (!dash.joined.y) { inside |= inDisc(past, at.y, half.y) & (past > vec4f(0.0)); }
  }
  if (dash.joined.y) {
    let next = unitOf(strip.turns.xy);
    var join = inDisc(past, at.y, half.y);
    if (flagged(flags, ${flag.MITER | flag.BEVEL}u)) {
      join = max(abs(at.y), abs(next.x * at.y - next.y * past)) <= vec4f(half.y);
      if (!mitres(strip)) { join &= past * (1.0 - next.x) - at.y * next.y <= vec4f(half.y * abs(next.y)); }
    }
    inside |= join & (past >= vec4f(0.0)) & (past * next.x + at.y * next.y <= vec4f(${SEAM}));
  }
  return inside;
}

fn inStroke(strip: Strip, at: Samples) -> vec4<bool> {
  let flags = strip.style.z;
  if (!flagged(flags, ${flag.SHAPED}u)) { return inCapsule(strip, at); }
  if (flagged(flags, ${flag.HEAD}u)) { return (at.x >= vec4f(0.0)) & (abs(at.y) * 2.0 <= strip.size.x - at.x); }
  // One pixel may hold the caps on both sides of a gap.
  var inside = vec4(false);
  let dashes = dashesOf(strip.style.w);
  for (var side = select(-1, 1, dashes.count == 0); side <= 1; side += 2) {
    inside |= inDashShape(strip, at, dashBeside(strip, dashes, at.centre.x, side), dashes.count == 0);
  }
  return inside;
}

fn imageColor(strip: Strip, at: vec2f) -> vec4f {
  let flags = strip.style.z;
  let line = strip.style.w;
  let share = saturate(at.x / strip.size.x);
  let ratio = select(strip.size.w, 1.0, flagged(flags, ${flag.PIXEL_TILE}u));
  let half = mix(strip.size.y, strip.size.z, share);
  let past = at.x - clamp(at.x, 0.0, strip.size.x);
  let steps = vec2f(strip.phases.w / strip.size.x * ratio / pow(1.0 - share + share * ratio, 2.0), 0.5 / half);
  var uv = vec2f(strip.phases.z + foreshortened(share, ratio) * strip.phases.w, at.y);
  // The image fans round a join, and runs on into a cap.
  let round = length(vec2f(past, at.y));
  if (past > 0.0 && flagged(flags, ${flag.JOINED_END}u)) {
    let next = unitOf(strip.turns.xy);
    let straight = max(abs(at.y), abs(next.x * at.y - next.y * past));
    uv.y = select(round, straight, flagged(flags, ${flag.MITER | flag.BEVEL}u)) * select(-sign(next.y), sign(at.y), abs(next.y) < 0.01);
  } else {
    uv.x += past * steps.x;
    if (!flagged(flags, ${flag.BUTT | flag.SQUARE}u)) { uv.y = select(round, -round, at.y < 0.0); }
  }
  uv.y = select(0.5 + uv.y * steps.y, 0.5, flagged(flags, ${flag.HEAD}u));
  let texel = 1.0 / vec2f(textureDimensions(images));
  let step = max(steps, texel);
  let inset = min(step - texel / 2.0, vec2f(0.5));
  uv = select(uv, clamp(uv, inset, 1.0 - inset), vec2(flagged(flags, ${flag.CLAMPED}u), true));
  return encoded(textureSampleGrad(images, repeating, uv, ${field('layer')}, vec2f(step.x, 0.0), vec2f(0.0, step.y)));
}

fn strokeColor(strip: Strip, at: vec2f) -> vec4f {
  let t = foreshortened(saturate(at.x / strip.size.x), strip.size.w);
  var color = mix(premultiplied(unpack4x8unorm(strip.style.x)), premultiplied(unpack4x8unorm(strip.style.y)), t);
  if (flagged(strip.style.z, ${flag.IMAGE}u)) { color *= imageColor(strip, at); }
  return vec4f(color.rgb, select(color.a, 0.0, flagged(strip.style.z, ${flag.ADDITIVE}u)));
}
`;
