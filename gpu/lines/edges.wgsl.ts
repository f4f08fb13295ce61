import { SHARP } from '../../src/lines/edges.js';
import { AFFINE } from '../../src/math/affine.js';
import { struct } from '../struct.js';
import { CLIPPED } from '../surfaces/surface.wgsl.js';
import { LEAVES_CUT } from './flags.js';
import { field } from './strip.wgsl.js';

/** The words of each row in `edgeTable`. */
export const STYLE_WORDS = 4;

/** Heads the lines of a cut, whose ends follow it, measured from `cell` and `offset`. `quads` is where a `LINE` has it. */
export const OUTLINE = struct('Outline', { unused: 'u32', quads: 'u32', cell: 'vec3i', offset: 'vec3f' });

/** A source of strips for outlines that lie in `table`. They are cut already, so they take row 0, which nothing cuts. */
export const outlinesWgsl = (table: string): string => /* wgsl */ `
fn outlineWords(at: u32) -> vec3u { return vec3u(${table}[at], ${table}[at + 1u], ${table}[at + 2u]); }

fn outlineStrip(row: u32, line: u32, quad: u32) -> Strip {
  let origin = fromEye(vec3i(outlineWords(line + ${OUTLINE.at.cell}u)), bitcast<vec3f>(outlineWords(line + ${OUTLINE.at.offset}u)));
  let at = line + ${OUTLINE.words}u + quad * 6u;
  let span = spanOf(toClip(origin + bitcast<vec3f>(outlineWords(at))), toClip(origin + bitcast<vec3f>(outlineWords(at + 3u))), WHOLE);
  var strip = stripOf(0u, span, faded(row, style.x), bitcast<f32>(style.y));
  strip.depth.z = 0.5;
  return strip;
}
`;

/** Needs `spanWgsl`. */
export const edgeAtWgsl = /* wgsl */ `
// It shows if it is sharp, or on the silhouette.
struct Edge { start: vec3f, run: vec3f, sharp: bool, shows: bool }

fn edgeAt(row: u32, line: u32, quad: u32) -> Edge {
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
  var shows = sharp;
  if (!sharp) {
    let side = normalize(cross(run, towardEye(a))) * axes;
    let across = linePoint(line, i32(heap[at + 3u]));
    let heights = side * mat2x3f(linePoint(line, i32(heap[at + 2u])) - start, across - start);
    shows = heights.x * heights.y >= 0.0;
  }
  return Edge(a, run, sharp, shows);
}
`;

/** A source of strips, as for `opaqueStripsWgsl`. */
export const edgesWgsl = /* wgsl */ `
${edgeAtWgsl}
fn isOnCut(row: u32, point: vec3f) -> bool {
  let step = towardEye(point) * worldPerPixel(point) * 0.05;
  return isClipped(row, point + step) && !isClipped(row, point - step);
}

fn edgeStrip(row: u32, line: u32, quad: u32) -> Strip {
  let edge = edgeAt(row, line, quad);
  if (!edge.shows) { return Strip(); }
  let a = edge.start;
  let run = edge.run;
  var strip = stripOf(row, spanOf(toClip(a), toClip(a + run), WHOLE), faded(row, style.x), bitcast<f32>(style.y));
  // On a curved surface, a silhouette is under the plane of each face that it covers, by as much as that face is from it.
  strip.depth.z = select(1.2 + 2.0 / strip.size.y, 0.5, edge.sharp);
  let capped = flagged(rows[row].extra, ${CLIPPED}u) && rowColor(row).a > 0.999;
  // One that lies in a plane is kept in its whole width, which row 0 does, as nothing cuts it.
  if (isOnCut(row, a) && isOnCut(row, a + run)) { strip.depth.w = 0.0; } else if (capped) { strip.style.z = ${LEAVES_CUT}u; }
  return strip;
}
`;

/** For the translucent pass, where a row's outline follows its edges. */
export const translucentEdgesWgsl = /* wgsl */ `
var<private> style: vec2u;
${edgesWgsl}
${outlinesWgsl('edgeTable')}

fn edgesVertex(row: u32, quad: u32, corner: u32) -> Varyings {
  let at = row * ${STYLE_WORDS}u;
  let line = edgeTable[at];
  style = vec2u(edgeTable[at + 1u], edgeTable[at + 2u]);
  let edges = ${field('quads')};
  var strip: Strip;
  if (quad < edges) { strip = edgeStrip(row, line, quad); } else { strip = outlineStrip(row, edgeTable[at + 3u], quad - edges); }
  return stripVaryings(strip, stripCorner(strip, corner, 0.0));
}

fn edgesFragment(in: Varyings, counterClockwise: bool) -> vec4f {
  let strip = stripFrom(in);
  let at = samplesOf(strip, in.clip.xy);
  coverStrip(strip, in.clip.xy, at.centre.x, inCapsule(strip, at));
  return premultiplied(unpack4x8unorm(strip.style.x));
}
`;
