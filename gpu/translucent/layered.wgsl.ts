// The stages of the translucent shader that put its fragments into the lists.
import { addLayerWgsl } from './layers.wgsl.js';
import { type BlendingWgsl, findQuadWgsl, testedColorWgsl } from './translucent.wgsl.js';

// What the lists have no room for is blended as it comes, until a later frame makes room.
const layeredFragmentWgsl = /* wgsl */ `
${addLayerWgsl}
struct LeftOver { @location(0) color: vec4f, @builtin(sample_mask) mask: u32 }

@fragment fn fragment(in: Varyings, @builtin(front_facing) counterClockwise: bool, @builtin(sample_mask) mask: u32) -> LeftOver {
  ${testedColorWgsl}
  let kind = in.kind.z;
  var place = vec3f(slope, depth);
  if (kind == STROKE_LAYER) { place = strokeMiddle; }
  if (kind == ANCHORED_LAYER) { place = vec3f(in.depth.zw - in.clip.xy, bitcast<f32>(in.kind.w)); }
  return LeftOver(color, addLayer(in.clip.xy, kind, place.z, place.xy, in.kind.y, color, shown & mask));
}
`;

const findRankedQuadWgsl = /* wgsl */ `
  ${findQuadWgsl}
  let firstRank = items[items[0].x + 1u + (nth >> 1u)][nth & 1u];
`;

const findMeshWgsl = /* wgsl */ `
  let item = items[instance];
  let quad = index;
  let firstRank = item.y;
`;

const layeredVertexWgsl = /* wgsl */ `
  let rank = firstRank + select(quadRank, 0u, once);
  let anchored = any(anchorClip != vec4f());
  // An anchor behind the eye is nearer than everything.
  let anchor = select(vec3f(0.0, 0.0, 2.0), anchorClip.xyz / anchorClip.w, anchorClip.w > 0.0);
  out.kind = vec4u(kind, rank, select(u32(once), ANCHORED_LAYER, anchored), bitcast<u32>(anchor.z));
  out.depth = vec4f(out.clip.zw, (anchor.xy * vec2f(0.5, -0.5) + 0.5) * frame.size);
`;

export const LAYERED: BlendingWgsl = {
  name: 'layered',
  find: findRankedQuadWgsl,
  rank: layeredVertexWgsl,
  fragment: layeredFragmentWgsl,
};
/** For items that are `indexed`. */
export const LAYERED_MESHES: BlendingWgsl = { ...LAYERED, find: findMeshWgsl };
