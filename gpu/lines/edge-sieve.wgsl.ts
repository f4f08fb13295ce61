import { commonWgsl, drawDataWgsl } from '../common.wgsl.js';
import { MAX_QUADS_PER_DRAW } from '../quads.js';
import { edgeAtWgsl, edgesWgsl } from './edges.wgsl.js';
import { field, spanWgsl } from './strip.wgsl.js';
import type { StripSource } from './strips.wgsl.js';

export const WORKGROUP = 64;
export const EDGES_PER_THREAD = 8;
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

@compute @workgroup_size(${WORKGROUP}) fn sift(@builtin(global_invocation_id) id: vec3u) {
  let line = items[0].y;
  let first = id.x * ${EDGES_PER_THREAD}u;
  let draw = first / ${MAX_QUADS_PER_DRAW}u;
  for (var quad = first; quad < min(first + ${EDGES_PER_THREAD}u, ${field('quads')}); quad++) {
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
