import { struct } from '../struct.js';
import { HAS_NORMALS, HAS_TANGENTS } from '../surfaces/surface.wgsl.js';

export const WORKGROUP = 64;

/** One dispatch: the poses of one mesh that lie in one page. Places in the table are counted in fours. */
const TASK = struct('Task', {
  jobs: 'u32',
  vertices: 'u32',
  features: 'u32',
  /** Words for each vertex in the heap, and at rest. There, a position, any normal and tangent, then each joint and its weight. */
  stride: 'u32',
  restStride: 'u32',
  influences: 'u32',
});

export const JOB = struct('Job', {
  /** From the mesh's space to its pivot's. */
  shift: 'vec3f',
  /** Its first vertex in the heap. */
  address: 'u32',
  /** Where its joints' transforms are, and how many. */
  joints: 'u32',
  jointCount: 'u32',
});

export const skinsWgsl = /* wgsl */ `
${TASK.wgsl}
@group(0) @binding(0) var<uniform> task: Task;
@group(0) @binding(1) var<storage> table: array<vec4u>;
@group(0) @binding(2) var<storage> rest: array<f32>;
@group(0) @binding(3) var<storage, read_write> heap: array<u32>;

fn restVec3(at: u32) -> vec3f { return vec3f(rest[at], rest[at + 1u], rest[at + 2u]); }

fn packOctahedral(normal: vec3f) -> u32 {
  let flat = normal.xy / max(dot(abs(normal), vec3f(1.0)), 1e-37);
  return pack2x16snorm(select(flat, (1.0 - abs(flat.yx)) * select(vec2f(1.0), vec2f(-1.0), flat < vec2f()), normal.z < 0.0));
}

@compute @workgroup_size(${WORKGROUP}) fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= task.vertices) { return; }
  let job = table[task.jobs + id.y * 2u];
  let joints = table[task.jobs + id.y * 2u + 1u];
  let source = id.x * task.restStride;
  var a = vec4f();
  var b = vec4f();
  var c = vec4f();
  var total = 0.0;
  for (var at = source + task.restStride - task.influences * 2u; at < source + task.restStride; at += 2u) {
    let weight = rest[at + 1u];
    if (weight > 0.0 && rest[at] < f32(joints.y)) {
      let joint = joints.x + u32(rest[at]) * 3u;
      a += weight * bitcast<vec4f>(table[joint]);
      b += weight * bitcast<vec4f>(table[joint + 1u]);
      c += weight * bitcast<vec4f>(table[joint + 2u]);
      total += weight;
    }
  }
  var m = mat4x3f(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
  if (total > 0.0) { m = mat4x3f(a.xyz, vec3f(a.w, b.xy), vec3f(b.zw, c.x), c.yzw) * (1.0 / total); }

  let to = job.w + id.x * task.stride;
  let position = bitcast<vec3u>(m * vec4f(restVec3(source), 1.0) + bitcast<vec3f>(job.xyz));
  heap[to] = position.x;
  heap[to + 1u] = position.y;
  heap[to + 2u] = position.z;
  if ((task.features & ${HAS_NORMALS}u) != 0u) { heap[to + 3u] = packOctahedral(m * vec4f(restVec3(source + 3u), 0.0)); }
  if ((task.features & ${HAS_TANGENTS}u) != 0u) {
    let tangent = m * vec4f(restVec3(source + 6u), 0.0);
    let unit = tangent * inverseSqrt(max(dot(tangent, tangent), 1e-37));
    heap[to + task.stride - 1u] = pack4x8snorm(vec4f(unit, select(1.0, -1.0, rest[source + 9u] < 0.0)));
  }
}
`;
