// Walks a drawing's cells to find how much of one pixel its fill and its stroke cover.
import { ARROW_WIDTHS, MIN_ARROW_PIXELS } from '../../src/lines/stroke.js';
import { FAR, has } from './header.js';
import { penWgsl } from './pen.wgsl.js';

/** Needs `shapedStrokeWgsl`, or `unshapedWgsl`. */
export const coverageWgsl = /* wgsl */ `
${penWgsl}

// In pixels: a run that deviates less than this from its chord is taken as the chord, and a smaller node as a dot.
const STRAIGHT = 0.125;
const SPECK = 0.5;
// Up to this many segments, visiting each is quicker than the hierarchy.
const FEW = 12u;

fn cell(at: u32) -> vec4f { return bitcast<vec4f>(cells[decal.cellsAt + at]); }
fn pointOf(at: u32) -> vec2f { return bitcast<vec2f>(vec2u(cells[decal.cellsAt + at].x, cells[decal.cellsAt + at].y)); }
fn lengthAt(at: u32) -> f32 { return bitcast<f32>(cells[decal.cellsAt + at].w); }

// The least that is no less. As a float, its exponent tells.
fn powerOfTwoFrom(count: u32) -> u32 { return u32(bitcast<f32>((bitcast<u32>(f32(count)) + 0x7fffffu) & 0x7f800000u)); }

// The most that a matrix lengthens a vector.
fn stretchOf(m: mat2x2f) -> f32 {
  return (length(vec2f(m[0].x + m[1].y, m[0].y - m[1].x)) + length(vec2f(m[0].x - m[1].y, m[0].y + m[1].x))) / 2.0;
}

// What an edge adds to the mean winding number over the unit square about the origin: the signed area to its left.
fn windingOf(a: vec2f, b: vec2f) -> f32 {
  let ys = clamp(vec2f(a.y, b.y), vec2f(-0.5), vec2f(0.5));
  if (ys.x == ys.y) { return 0.0; }
  let xs = a.x + (ys - a.y) * ((b.x - a.x) / (b.y - a.y)) + 0.5;
  let inside = saturate(xs);
  let swept = (inside.y * inside.y - inside.x * inside.x) / 2.0 + (max(xs.y, 1.0) - max(xs.x, 1.0));
  return (ys.y - ys.x) * select(swept / (xs.y - xs.x), (inside.x + inside.y) / 2.0, abs(xs.y - xs.x) < 0.01);
}

fn nearestOn(a: vec2f, b: vec2f) -> vec2f {
  let chord = b - a;
  return a + chord * saturate(-dot(a, chord) / max(dot(chord, chord), 1e-30));
}

// Fill, then stroke. The columns of \`perPixel\` are the steps in the drawing for a pixel right and down.
// \`tilt\` is the receiver's. \`cssPixel\` is the length of one in the drawing where the surface faces the eye,
// and \`patternPixel\` the same for dashes and tiles.
fn coverageAt(at: vec2f, perPixel: mat2x2f, tilt: vec2f, cssPixel: f32, patternPixel: f32) -> vec2f {
  let pixelArea = determinant(perPixel);
  let toPixels = mat2x2f(perPixel[1].y, -perPixel[0].y, -perPixel[1].x, perPixel[0].x) * (1.0 / pixelArea);
  let longest = stretchOf(perPixel);
  let shortest = abs(pixelArea) / longest;
  var toPen = toPixels;
  var penStretch = 1.0 / shortest;
  var reach = decal.padding * frame.ratio + 0.71;
  reach /= max(1.0 - length(tilt) * reach, 0.5);
  var margin = reach * vec2f(length(vec2f(perPixel[0].x, perPixel[1].x)), length(vec2f(perPixel[0].y, perPixel[1].y)));
  var penToPixels = mat2x2f(1.0, 0.0, 0.0, 1.0);
  pen = Pen(
    penToPixels, decal.radius * frame.ratio, ${MIN_ARROW_PIXELS} * frame.ratio,
    select(1.0, patternPixel, ${has('pixelDash')}), select(1.0, patternPixel, ${has('pixelTile')}),
  );
  if (${has('stroke')} && !${has('pixelWidth')}) {
    toPen = penToPixels;
    penToPixels = toPixels;
    penStretch = 1.0;
    reach = decal.reach + decal.padding * cssPixel + 0.71 * longest;
    margin = vec2f(reach);
    pen = Pen(perPixel, decal.radius, ${MIN_ARROW_PIXELS} * cssPixel, pen.dashUnit, pen.tileUnit);
  }
  pen.head = max(pen.head, ${ARROW_WIDTHS * 2} * pen.radius);
  let radius = pen.radius;
  let penTilt = select(vec2f(0.0), tilt, ${has('pixelWidth')});
  texel.score = -${FAR};

  var winding = 0.0;
  var ink = 0.0;
  var closest = vec2f(${FAR}, 0.0);
  var node = 0u;
  var nodes = 1u;
  loop {
    let box = cell(node) - at.xyxy;
    let links = cell(node + 1u);
    let child = node + 2u;
    node = u32(links.x);
    nodes = max(nodes, node);
    if (any(box.xy > margin) || any(box.zw < -margin)) { continue; }
    if (all(box.zw - box.xy < vec2f(SPECK * shortest))) {
      let middle = (box.xy + box.zw) / 2.0;
      let share = links.w / select(pixelArea, abs(pixelArea), ${has('triangles')});
      if (all(abs(toPixels * middle) <= vec2f(0.5))) { winding += share; }
      if (length(toPen * middle) < length(closest)) { closest = toPen * middle; }
      continue;
    }
    if (links.y == 0.0) {
      node = child;
      continue;
    }

    let first = u32(links.y);
    let count = u32(abs(links.z));
    let origin = pointOf(first);
    let total = lengthAt(first + count);
    let opening = toPen * (origin - at);
    let meets = ${has('shaped')} && links.z < 0.0 && dashesMeet(total);
    var start = opening;
    var travelled = 0.0;
    var firstDirection = vec2f(0.0);
    var direction = vec2f(0.0);
    var own = 0.0;
    var point = 0u;
    let longestRun = select(powerOfTwoFrom(count), 1u, count <= FEW);
    var run = longestRun;
    // From outside the sleeve round a run's chord, the run and the chord wind alike and neither is near enough to stroke.
    loop {
      let next = min(point + run, count);
      let end = toPen * (pointOf(first + next) - at);
      let nearest = nearestOn(start, end);
      let gap = length(nearest) - reach;
      var deviation = 0.0;
      if (run > 1u) { deviation = bitcast<f32>(cells[decal.cellsAt + first + point + (run >> 1u)].z); }
      if (deviation > STRAIGHT * shortest && gap < deviation * penStretch) {
        run >>= 1u;
        continue;
      }
      if (${has('fill')}) { own += windingOf(penToPixels * start, penToPixels * end); }
      if (${has('shaped')}) {
        let reached = lengthAt(first + next);
        if (gap < 0.0) {
          pen.radius = radius * clamp(1.0 - dot(penTilt, nearest), 0.5, 2.0);
          let span = vec2f(travelled, reached);
          let ends = vec2(point == 0u, next == count);
          ink = max(ink, segmentCoverage(start, end, direction, span, total, links.z < 0.0, meets, ends.x, ends.y));
          direction = unit(end - start);
          if (point == 0u) { firstDirection = direction; }
        }
        travelled = reached;
      } else if (${has('stroke')} && dot(nearest, nearest) < dot(closest, closest)) { closest = nearest; }
      start = end;
      point = next;
      run = min(point & (0u - point), min(powerOfTwoFrom(count - point), longestRun));
      continuing { break if point >= count; }
    }
    if (links.z > 0.0) {
      if (${has('fill')}) { own += windingOf(penToPixels * start, penToPixels * opening); }
    } else if (meets && length(opening) < reach) {
      ink = max(ink, joinCoverage(opening, direction, firstDirection));
    }
    winding += select(own, abs(own), ${has('triangles')});
    if (${has('image')} && ${has('uvs')} && abs(own) > texel.score) {
      let u = cell(first + 4u);
      let v = cell(first + 5u);
      let toUv = transpose(mat2x2f(u.xy, v.xy));
      texel = Texel(toUv * (at - origin) + vec2f(u.z, v.z), toUv * perPixel, abs(own));
    }
    continuing { break if node >= nodes; }
  }
  pen.radius = radius * clamp(1.0 - dot(penTilt, closest), 0.5, 2.0);
  if (${has('stroke')}) { ink = max(ink, band(length(closest), unit(closest))); }
  return vec2f(select(min(abs(winding), 1.0), abs(winding - 2.0 * round(winding / 2.0)), ${has('evenOdd')}), ink);
}
`;
