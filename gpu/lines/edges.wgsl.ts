import { SHARP } from '../../src/lines/edges.js';
import { AFFINE } from '../../src/math/affine.js';
import { CLIPPED, DOUBLE_SIDED, MASKED } from '../surfaces/surface.wgsl.js';
import { LEAVES_CUT } from './flags.js';
import { field } from './strip.wgsl.js';

/** A source of strips, as for `opaqueStripsWgsl`. */
export const edgesWgsl = /* wgsl */ `
fn isOnCut(row: u32, point: vec3f) -> bool {
  let step = towardEye(point) * worldPerPixel(point) * 0.05;
  return isClipped(row, point + step) && !isClipped(row, point - step);
}

fn edgeStrip(row: u32, line: u32, quad: u32) -> Strip {
  var at = ${field('edgesAt')} + quad * 4u;
  var axes = rowAxes(row);
  var origin = rowOrigin(row);
  let each = ${field('edgesPerCopy')};
  if (each != 0u) {
    let copy = ${field('edgesAt')} + each * 4u + quad / each * ${AFFINE}u;
    at = ${field('edgesAt')} + quad % each * 4u;
    origin += axes * heapVec3(copy + 9u);
    axes *= mat3x3f(heapVec3(copy), heapVec3(copy + 3u), heapVec3(copy + 6u));
  }
  let start = linePoint(line, i32(heap[at]));
  let run = axes * (linePoint(line, i32(heap[at + 1u])) - start);
  let a = axes * start + origin;
  let sharp = heap[at + 3u] >= ${SHARP}u;
  let capped = (rows[row].extra & ${CLIPPED | DOUBLE_SIDED | MASKED}u) == ${CLIPPED}u && rowColor(row).a > 0.999;
  if (!sharp || capped) {
    let side = normalize(cross(run, towardEye(a))) * axes;
    let across = linePoint(line, i32(heap[at + 3u] % ${SHARP}u));
    let heights = side * mat2x3f(linePoint(line, i32(heap[at + 2u])) - start, across - start);
    // A cut's face has the depth of the back faces behind it, so it cannot hide the creases between those.
    let behind = heights.x * heights.y < 0.0 && heights.x * determinant(axes) > 0.0;
    if (select(!(heights.x * heights.y >= 0.0), behind, sharp)) { return Strip(); }
  }
  var strip = stripOf(row, spanOf(toClip(a), toClip(a + run), WHOLE), faded(row, style.x), bitcast<f32>(style.y));
  // On a curved surface, a silhouette is under the plane of each face that it covers, by as much as that face is from it.
  strip.depth.z = select(1.2 + 2.0 / strip.size.y, 0.5, sharp);
  // One that lies in a plane is kept in its whole width, which row 0 does, as nothing cuts it.
  if (isOnCut(row, a) && isOnCut(row, a + run)) { strip.depth.w = 0.0; } else if (capped) { strip.style.z = ${LEAVES_CUT}u; }
  return strip;
}
`;

/** For the translucent pass, where `edgeStyles` holds each row's line, colour and half width. */
export const translucentEdgesWgsl = /* wgsl */ `
var<private> style: vec2u;
${edgesWgsl}

fn edgesVertex(row: u32, quad: u32, corner: u32) -> Varyings {
  style = edgeStyles[row].yz;
  let strip = edgeStrip(row, edgeStyles[row].x, quad);
  return stripVaryings(strip, stripCorner(strip, corner, 0.0));
}

fn edgesFragment(in: Varyings, counterClockwise: bool) -> vec4f {
  let strip = stripFrom(in);
  let at = samplesOf(strip, in.clip.xy);
  coverStrip(strip, in.clip.xy, at.centre.x, inCapsule(strip, at));
  return premultiplied(unpack4x8unorm(strip.style.x));
}
`;
