// Frustum culling in three dispatches. It uses no atomics, so rows keep their order and coplanar faces do not flicker.
import { NO_CULL } from '../../src/scene/store.js';
import { commonWgsl } from '../common.wgsl.js';
import { batchWgsl, MASK_BITS } from './batches.wgsl.js';

export const WORKGROUP = 64;

export const cullingWgsl = /* wgsl */ `
${commonWgsl}
${batchWgsl}
// Which of some neighbouring members are in view, and where the first of those goes in \`visible\`.
struct Mask { bits: u32, start: u32 }
// Spare threads must stop at these: a write out of bounds may land on the last element.
struct Counts { masks: u32, batches: u32 }
// Row 0 marks an empty place.
@group(0) @binding(2) var<storage> members: array<u32>;
@group(0) @binding(3) var<storage> batches: array<Batch>;
@group(0) @binding(4) var<storage, read_write> masks: array<Mask>;
@group(0) @binding(5) var<storage, read_write> kept: array<Batch>;
@group(0) @binding(6) var<storage, read_write> visible: array<u32>;
@group(0) @binding(7) var<uniform> counts: Counts;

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
  if (id.x >= counts.masks) { return; }
  var mask = 0u;
  for (var bit = 0u; bit < ${MASK_BITS}u; bit++) {
    let row = members[id.x * ${MASK_BITS}u + bit];
    if (row == 0u) { break; }
    mask |= u32(inView(row)) << bit;
  }
  masks[id.x].bits = mask;
}

@compute @workgroup_size(${WORKGROUP}) fn count(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= counts.batches) { return; }
  let all = &batches[id.x].draw;
  let start = (*all).start;
  var total = 0u;
  for (var at = start / ${MASK_BITS}u; at * ${MASK_BITS}u < (*all).end; at++) {
    masks[at].start = start + total;
    total += countOneBits(masks[at].bits);
  }
  let instances = (total + (*all).copies - 1u) / (*all).copies;
  let perInstance = (total + instances - 1u) / max(instances, 1u) * min(instances, 1u);
  let whole = vec4u(perInstance * (*all).corners, instances, (*all).whole.z, 0u);
  let draw = &kept[id.x].draw;
  (*draw).whole = whole;
  (*draw).facing = whole >> vec4u(1, 0, 0, 0);
  (*draw).end = start + total;
  (*draw).perInstance = perInstance;
}

@compute @workgroup_size(${WORKGROUP}) fn gather(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= counts.masks) { return; }
  var at = masks[id.x].start;
  for (var mask = masks[id.x].bits; mask != 0u; mask &= mask - 1u) {
    visible[at] = members[id.x * ${MASK_BITS}u + firstTrailingBit(mask)];
    at++;
  }
}
`;
