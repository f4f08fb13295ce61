// How much of a pixel one segment, join or arrowhead of a shaped stroke covers. Needs `penWgsl`.
// Points are in the pen's space, with the pixel at the origin.
import { ARROW_TRIM } from '../../src/lines/stroke.js';
import { FAR, has } from './header.js';

export const shapedStrokeWgsl = /* wgsl */ `
fn sideOf(direction: vec2f) -> vec2f { return vec2f(-direction.y, direction.x); }
fn dashEnd(at: u32) -> f32 { return bitcast<f32>(word(at)); }

// The start and end of the last dash that begins before a length along the ring, and of the next one.
fn dashesAround(along: f32) -> vec4f {
  if (decal.period == 0.0) { return vec4f(-${FAR}, ${FAR}, ${FAR}, -${FAR}); }
  let phase = fract(decal.dashOffset / decal.period - cycles(decal.flow / decal.period)) * decal.period;
  let cycle = floor((along / pen.dashUnit + phase) / decal.period) * decal.period - phase;
  var at = decal.dashesAt;
  var start = 0.0;
  while (dashEnd(at + 1u) < decal.period && dashEnd(at + 1u) <= along / pen.dashUnit - cycle) {
    start = dashEnd(at + 1u);
    at += 2u;
  }
  let next = dashEnd(at + 1u);
  let nextEnd = select(decal.period + dashEnd(decal.dashesAt), dashEnd(at + 2u), next < decal.period);
  return (vec4f(start, dashEnd(at), next, nextEnd) + cycle) * pen.dashUnit;
}

fn inDash(along: f32) -> bool {
  let dash = dashesAround(along);
  return along > dash.x && along < dash.y;
}

// Whether a closed ring's last dash runs on into its first. In a browser, a dash that goes all the way round keeps its caps.
fn dashesMeet(total: f32) -> bool {
  let first = dashesAround(total * 1e-6);
  return decal.period == 0.0 || (first.y > total * 1e-6 && first.y < total && inDash(total));
}

// Pieces that continue each other meet without antialiasing, so they overlap by this much of a pixel.
const OVERLAP = 0.02;

fn joinCoverage(corner: vec2f, before: vec2f, after: vec2f) -> f32 {
  let slack = OVERLAP * pixelAlong(after);
  if (dot(corner, before) > slack || dot(corner, after) < -slack) { return 0.0; }
  if (${has('roundJoin')} || dot(before, after) > 0.9999) { return band(length(corner), unit(corner)); }
  let miter = min(band(abs(dot(corner, sideOf(before))), sideOf(before)), band(abs(dot(corner, sideOf(after))), sideOf(after)));
  let cosine = length(before + after) / 2.0;
  let outward = unit(before - after);
  let bevel = saturate(0.5 + (pen.radius * cosine + dot(corner, outward)) / pixelAlong(outward));
  return min(miter, select(bevel, 1.0, cosine * decal.miterLimit >= 1.0));
}

// The pixel is \`back\` behind the tip and \`across\` beside the line.
fn headCoverage(back: f32, across: f32, direction: vec2f) -> f32 {
  let flank = normalize(sideOf(direction) * select(-2.0, 2.0, across > 0.0) + direction);
  let flanks = saturate(0.5 + (back - 2.0 * abs(across)) / sqrt(5.0) / pixelAlong(flank));
  return min(flanks, saturate(0.5 + (pen.head - back) / pixelAlong(direction)));
}

// A segment with its dashes, caps and heads, and its join to the one before.
// \`span\` holds the lengths along the ring at its ends.
fn segmentCoverage(
  start: vec2f, end: vec2f, before: vec2f, span: vec2f, total: f32, closed: bool, meets: bool, first: bool, last: bool,
) -> f32 {
  let direction = unit(end - start);
  let side = sideOf(direction);
  let size = max(distance(start, end), 1e-12);
  let scale = size / max(span.y - span.x, 1e-6 * span.y);
  let along = -dot(start, direction);
  let across = -dot(start, side);
  let nearest = span.x + clamp(along, 0.0, size) / scale;
  let pixel = pixelAlong(direction);
  var coverage = 0.0;

  var shown = select(vec2f(0.0, total), vec2f(-${FAR}, ${FAR}), meets);
  if (!closed && ${has('arrowStart')}) {
    shown.x += ${ARROW_TRIM} * pen.head / scale;
    if (first) { coverage = headCoverage(along, across, -direction); }
  }
  if (!closed && ${has('arrowEnd')}) {
    shown.y -= ${ARROW_TRIM} * pen.head / scale;
    if (last) { coverage = max(coverage, headCoverage(size - along, across, direction)); }
  }
  if (!first && span.x > shown.x && span.x < shown.y && inDash(span.x)) {
    coverage = max(coverage, joinCoverage(start, before, direction));
  }

  var dashes = dashesAround(nearest);
  for (var turn = 0; turn < 2; turn++) {
    let dash = vec2f(max(dashes.x, shown.x), min(dashes.y, shown.y));
    let dotted = dashes.x == dashes.y && dash.x == dash.y && dash.x >= span.x && dash.x <= span.y;
    dashes = dashes.zwzw;
    if (!dotted && (dash.x >= dash.y || dash.x >= span.y || dash.y <= span.x)) { continue; }
    let capped = vec2(dash.x >= span.x && !(meets && dash.x <= total * 1e-6), dash.y <= span.y);
    if ((!capped.x && along < -OVERLAP * pixel) || (!capped.y && along > size + OVERLAP * pixel)) { continue; }
    let beyond = select(vec2f(-${FAR}), ((dash - span.x) * scale - along) * vec2f(1.0, -1.0), capped);
    if (${has('roundCap')}) {
      let offset = side * across + direction * (max(beyond.y, 0.0) - max(beyond.x, 0.0));
      coverage = max(coverage, band(length(offset), select(side, unit(offset), any(beyond > vec2f(0.0)))));
    } else {
      let ends = saturate(0.5 + (select(0.0, pen.radius, ${has('squareCap')}) - beyond) / pixel);
      coverage = max(coverage, band(abs(across), side) * (ends.x + ends.y - 1.0));
    }
  }

  let past = along - clamp(along, 0.0, size);
  let score = -length(vec2f(past, across));
  if (${has('image')} && ${has('onStroke')} && score > texel.score) {
    let capped = !closed && ((first && past < 0.0) || (last && past > 0.0));
    let stretch = select(total, decal.tile.z * pen.tileUnit, ${has('repeat')});
    let travelled = cycles(decal.flow / select(total, decal.tile.z, ${has('repeat')}));
    let uv = vec2f(nearest / stretch - travelled, 0.5 + select(-score * sign(across), across, capped) / (2.0 * pen.radius));
    texel = Texel(uv, transpose(mat2x2f(direction / (scale * stretch), side / (2.0 * pen.radius))) * pen.perPixel, score);
  }
  return coverage;
}
`;
