// Frustum culling in three dispatches. It uses no atomics, so rows keep their order and coplanar faces do not flicker.
import { NO_CULL } from '../../src/scene/store.js';
import { commonWgsl } from '../common.wgsl.js';
import { struct } from '../struct.js';

/** Members are tested in runs of this many, one bit each. */
export const RUN = 32;
export const WORKGROUP = 64;

export const BATCH = struct('Batch', {
  firstRun: 'u32',
  runs: 'u32',
  /** Indices and vertices for each row drawn. A batch of mixed meshes has no indices. */
  indices: 'u32',
  vertices: 'u32',
  indicesAt: 'u32',
  copies: 'u32',
});

/** Arguments for an indirect draw, then what its vertex shader needs. Padded to the alignment of a dynamic offset. */
export const DRAW = struct('Draw', {
  count: 'u32',
  instances: 'u32',
  first: 'u32',
  base: 'u32',
  firstInstance: 'u32',
  start: 'u32',
  end: 'u32',
  perInstance: 'u32',
  vertices: 'u32',
  padding: 'array<vec4u, 13>',
});

export const cullingWgsl = /* wgsl */ `
${commonWgsl}
${BATCH.wgsl}
${DRAW.wgsl}
struct Run { mask: u32, start: u32 }
// Row 0 marks an empty place.
@group(0) @binding(2) var<storage> members: array<u32>;
@group(0) @binding(3) var<storage> batches: array<Batch>;
@group(0) @binding(4) var<storage, read_write> runs: array<Run>;
@group(0) @binding(5) var<storage, read_write> draws: array<Draw>;
@group(0) @binding(6) var<storage, read_write> visible: array<u32>;

fn inView(row: u32) -> bool {
  let centre = rowOrigin(row);
  let extent = rows[row].extent;
  var least = 0.0;
  for (var i = 0; i < 6; i++) {
    let plane = frame.planes[i];
    least = min(least, dot(plane.xyz, centre) + plane.w + dot(abs(plane.xyz), extent) * 1.0001);
  }
  return least >= 0.0 || (rows[row].flags & ${NO_CULL}u) != 0u;
}

@compute @workgroup_size(${WORKGROUP}) fn test(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= arrayLength(&members) / ${RUN}u) { return; }
  var mask = 0u;
  for (var bit = 0u; bit < ${RUN}u; bit++) {
    let row = members[id.x * ${RUN}u + bit];
    if (row == 0u) { break; }
    mask |= u32(inView(row)) << bit;
  }
  runs[id.x].mask = mask;
}

@compute @workgroup_size(${WORKGROUP}) fn count(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= arrayLength(&batches)) { return; }
  let batch = batches[id.x];
  if (batch.runs == 0u) { return; }
  let start = batch.firstRun * ${RUN}u;
  var total = 0u;
  for (var run = batch.firstRun; run < batch.firstRun + batch.runs; run++) {
    runs[run].start = start + total;
    total += countOneBits(runs[run].mask);
  }
  let instances = (total + batch.copies - 1u) / batch.copies;
  let perInstance = (total + instances - 1u) / max(instances, 1u) * min(instances, 1u);
  let draw = &draws[id.x];
  (*draw).count = perInstance * select(batch.indices, batch.vertices, batch.indices == 0u);
  (*draw).instances = instances;
  (*draw).first = batch.indicesAt;
  (*draw).start = start;
  (*draw).end = start + total;
  (*draw).perInstance = perInstance;
  (*draw).vertices = batch.vertices;
}

@compute @workgroup_size(${WORKGROUP}) fn gather(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= arrayLength(&members) / ${RUN}u) { return; }
  var at = runs[id.x].start;
  for (var mask = runs[id.x].mask; mask != 0u; mask &= mask - 1u) {
    visible[at] = members[id.x * ${RUN}u + firstTrailingBit(mask)];
    at++;
  }
}
`;

/** Group 2 of a batch's draw. Needs `surfaceVertexWgsl`. */
export const batchVertexWgsl = (mixed: boolean): string => /* wgsl */ `
${DRAW.wgsl}
@group(2) @binding(0) var<uniform> draw: Draw;
@group(2) @binding(1) var<storage> visible: array<u32>;

// The row and its mesh's vertex. Row 0 means that nothing is drawn.
fn batchVertex(index: u32, instance: u32) -> vec2u {
  let copy = index / draw.vertices;
  let corner = index - copy * draw.vertices;
  let place = draw.start + instance * draw.perInstance + copy;
  let row = select(0u, visible[place], place < draw.end);
  ${
    mixed
      ? 'let mesh = rows[row].data; return select(vec2u(0u), vec2u(row, meshIndex(mesh, corner)), corner < meshIndexCount(mesh));'
      : 'return vec2u(row, corner);'
  }
}
`;

/** The `source` of a batch's pipeline. */
export const batchSourceWgsl = (mixed: boolean, features: number): string => /* wgsl */ `
${batchVertexWgsl(mixed)}
fn fetch(index: u32, instance: u32) -> Fetched {
  let found = batchVertex(index, instance);
  return Fetched(found.x, rowVertex(found.x, found.y, ${features}u));
}
`;
