import { SHARP } from '../../src/lines/edges.js';
import { commonWgsl, drawDataWgsl } from '../common.wgsl.js';
import { MAX_QUADS_PER_DRAW } from '../quads.js';
import { edgeAtWgsl, edgesWgsl } from './edges.wgsl.js';
import { field, spanWgsl } from './strip.wgsl.js';
import type { StripSource } from './strips.wgsl.js';

export const WORKGROUP = 64;
/** A thread has so many edges. They lie near each other, so one test mostly shows that none is on the silhouette. */
export const RUN_EDGES = 32;
export const RUN_WORDS = 12;
/** The arguments of an indexed draw, of which the first is its count. */
export const DRAW_WORDS = 5;

/** Each draw has a stretch of `kept` as long as the run of edges that it serves, so none can overflow. */
export const sieveWgsl = /* wgsl */ `
${commonWgsl}
${drawDataWgsl}
${spanWgsl}
${edgeAtWgsl}
@group(2) @binding(0) var<storage> items: array<vec4u>;
@group(2) @binding(1) var<storage, read_write> kept: array<u32>;
@group(2) @binding(2) var<storage, read_write> draws: array<atomic<u32>>;
@group(2) @binding(3) var<storage, read_write> runs: array<Run>;

// In the mesh's space: a box round the unit normals of its edges' faces, and a ball round their starts.
struct Run { normal: vec3f, spread: vec3f, centre: vec3f, radius: f32 }

@compute @workgroup_size(${WORKGROUP}) fn measure(@builtin(global_invocation_id) id: vec3u) {
  let line = items[0].y;
  let first = id.x * ${RUN_EDGES}u;
  if (first >= ${field('quads')}) { return; }
  // This run is never passed over. It stands for those with a crease, and those of copies.
  runs[id.x] = Run();
  if (${field('edgesPerCopy')} != 0u) { return; }
  var normals = array(vec3f(1.0), vec3f(-1.0));
  var starts = array(vec3f(3e38), vec3f(-3e38));
  for (var quad = first; quad < min(first + ${RUN_EDGES}u, ${field('quads')}); quad++) {
    let at = ${field('edgesAt')} + quad * 4u;
    if (heap[at + 3u] >= ${SHARP}u) { return; }
    let start = linePoint(line, i32(heap[at]));
    let along = normalize(linePoint(line, i32(heap[at + 1u])) - start);
    let near = normalize(cross(along, linePoint(line, i32(heap[at + 2u])) - start));
    let far = normalize(cross(linePoint(line, i32(heap[at + 3u])) - start, along));
    normals = array(min(normals[0], min(near, far)), max(normals[1], max(near, far)));
    starts = array(min(starts[0], start), max(starts[1], start));
  }
  runs[id.x] = Run((normals[0] + normals[1]) / 2.0, (normals[1] - normals[0]) / 2.0 + 1e-4,
    (starts[0] + starts[1]) / 2.0, distance(starts[0], starts[1]) / 2.0);
}

// Whether the eye sees the same side of all its faces.
fn isOneSided(run: Run, row: u32) -> bool {
  let axes = rowAxes(row);
  let volume = determinant(axes);
  let parallel = frame.orthographic != 0u;
  let sight = select(axes * run.centre + rowOrigin(row), frame.forward, parallel) *
    mat3x3f(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
  return abs(dot(run.normal, sight)) > dot(run.spread, abs(sight)) + select(run.radius * abs(volume), 0.0, parallel);
}

@compute @workgroup_size(${WORKGROUP}) fn sift(@builtin(global_invocation_id) id: vec3u) {
  let line = items[0].y;
  let first = id.x * ${RUN_EDGES}u;
  if (first >= ${field('quads')} || isOneSided(runs[id.x], items[0].x)) { return; }
  let draw = first / ${MAX_QUADS_PER_DRAW}u;
  for (var quad = first; quad < min(first + ${RUN_EDGES}u, ${field('quads')}); quad++) {
    if (edgeAt(items[0].x, line, quad).shows) {
      kept[draw * ${MAX_QUADS_PER_DRAW}u + atomicAdd(&draws[draw * ${DRAW_WORDS}u], 6u) / 6u] = quad;
    }
  }
}
`;

export const keptEdges: StripSource = {
  label: 'edges',
  name: 'kept',
  wgsl: /* wgsl */ `
${edgesWgsl}
fn keptStrip(row: u32, line: u32, quad: u32) -> Strip { return edgeStrip(row, line, kept[quad]); }`,
};
