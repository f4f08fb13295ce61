// Frustum culling in three dispatches. It uses no atomics, so rows keep their order and coplanar faces do not flicker.
import { BOX_FACES } from '../../src/geometry/primitives.js';
import { NO_CULL } from '../../src/scene/store.js';
import { commonWgsl } from '../common.wgsl.js';
import { struct } from '../struct.js';
import { INSIDE_OUT } from './surface.wgsl.js';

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
  /** Arguments again, for the half of each box that faces the eye. */
  facing: 'vec4u',
  facingFirstInstance: 'u32',
  /** The batch's first row, which spares a lone mesh a lookup for each vertex. */
  row: 'u32',
  mesh: 'u32',
  axisX: 'vec3f',
  axisY: 'vec3f',
  axisZ: 'vec3f',
  origin: 'vec3f',
  color: 'vec4f',
  padding: 'array<vec4u, 6>',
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
  (*draw).facing = vec4u((*draw).count / 2u, instances, batch.indicesAt, 0u);
  (*draw).mesh = rows[members[start]].data;
}

@compute @workgroup_size(${WORKGROUP}) fn describe(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= arrayLength(&batches)) { return; }
  if (batches[id.x].runs == 0u) { return; }
  let row = members[batches[id.x].firstRun * ${RUN}u];
  let draw = &draws[id.x];
  (*draw).row = row;
  (*draw).axisX = rows[row].axisX;
  (*draw).axisY = rows[row].axisY;
  (*draw).axisZ = rows[row].axisZ;
  (*draw).origin = rowOrigin(row);
  (*draw).color = rowColor(row);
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

/** How a draw finds its vertices. */
export type Fetch = 'repeated' | 'mixed' | 'facing' | 'lone';

const FETCHES: Record<Fetch, (features: number) => string> = {
  repeated: (features) => /* wgsl */ `
    let copy = index / draw.vertices;
    let row = rowAt(copy, instance);
    let vertex = index - copy * draw.vertices;
    return Fetched(row, meshVertex(draw.mesh, vertex, ${features}u, rowAxes(row), rowOrigin(row), rowColor(row)));`,

  mixed: (features) => /* wgsl */ `
    let copy = index / draw.vertices;
    let corner = index - copy * draw.vertices;
    let row = rowAt(copy, instance);
    let mesh = rows[row].data;
    let found = select(vec2u(0u), vec2u(row, meshIndex(mesh, corner)), corner < meshIndexCount(mesh));
    return Fetched(found.x, rowVertex(found.x, found.y, ${features}u));`,

  // Of two opposite faces, only the one on the eye's side can show. A box's indices are a run of quads, so they serve for this too.
  facing: (features) => /* wgsl */ `
    let row = rowAt(index / 12u, instance);
    let axes = rowAxes(row);
    let origin = rowOrigin(row);
    let sides = towardEye(origin) * cofactors(axes) * ${features & INSIDE_OUT ? -1 : 1}.0;
    let faces = select(vec3u(${BOX_FACES.down}), vec3u(${BOX_FACES.up}), sides > vec3f());
    let vertex = faces[index / 4u % 3u] * 4u + index % 4u;
    return Fetched(row, meshVertex(draw.mesh, vertex, ${features}u, axes, origin, rowColor(row)));`,

  lone: (features) => /* wgsl */ `
    let axes = mat3x3f(draw.axisX, draw.axisY, draw.axisZ);
    return Fetched(draw.row, meshVertex(draw.mesh, index, ${features}u, axes, draw.origin, draw.color));`,
};

/** The `source` of a batch's pipeline. */
export const batchSourceWgsl = (fetch: Fetch, features: number): string => /* wgsl */ `
${DRAW.wgsl}
@group(2) @binding(0) var<uniform> draw: Draw;
@group(2) @binding(1) var<storage> visible: array<u32>;

fn rowAt(copy: u32, instance: u32) -> u32 {
  let place = draw.start + instance * draw.perInstance + copy;
  return select(0u, visible[place], place < draw.end);
}

fn fetch(index: u32, instance: u32) -> Fetched { ${FETCHES[fetch](features)} }
`;
