// The faces that close cut solids.
//
// A closed solid holds the point where a line of sight comes in through the cut if, past that point, the line leaves it more
// often than it enters. So a first pass adds each solid's weight to a winding count for its back faces, and takes it away for its front
// ones. Its back faces then paint the cut where the count holds its weight. Smaller solids weigh more and lie on top, which is why
// one sum can serve many. An open mesh has no inside to count: its back faces are painted as the cut, at their own depth.
import { memoize } from '../memoize.js';
import { CLOSED, COLORMAPPED, HAS_MAP, HAS_MATERIAL, MESH } from '../surfaces/surface.wgsl.js';

/** The stages that follow `opaqueWgsl`. */
export const capsWgsl = memoize(
  (features: number, samples: number) => /* wgsl */ `
@group(3) @binding(0) var windings: ${samples > 1 ? 'texture_multisampled_2d' : 'texture_2d'}<f32>;

@vertex fn capVertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Varyings {
  var out = varyings(index, instance);
  if (!ownSolid.given) { ownSolid = Solid(true, rowOrigin(out.row), rows[out.row].extent, rowAxes(out.row)); }
  // The weight is a small whole number, so that sums are exact in 16-bit floats.
  let volume = abs(determinant(ownSolid.axes * (1.0 / cuts[0].span))) * heapFloat(rows[out.row].data + ${MESH.at.volume}u);
  out.solid = vec4f(ownSolid.centre, clamp(round(8.0 - 2.0 * log2(max(volume, 1e-30))), 8.0, 127.0));
  let overhang = ${features & CLOSED ? 'vec3f()' : `heapVec3(rows[out.row].data + ${MESH.at.overhang}u)`};
  out.solidExtent = ownSolid.extent + mat3x3f(abs(ownSolid.axes[0]), abs(ownSolid.axes[1]), abs(ownSolid.axes[2])) * overhang;
  // A pixel nearer, so that the inside of an open mesh wins over the floor that it stands on.
  let step = ${features & CLOSED ? '0.0' : '(frame.window.w - frame.window.z) / frame.size.y'};
  out.clip.z += step * select(frame.near, 1.0 / (frame.far - frame.near), frame.orthographic != 0u);
  return out;
}

// The plane through which a line of sight comes in: its normal, and the depth.
fn cutEntry(row: u32, ray: mat2x3f) -> vec4f {
  var entry = vec4f(-frame.forward, -1e18);
  for (var cut = cutOf(row); cut != 0u; cut = cuts[cut].next) {
    for (var i = 0u; i < cuts[cut].count; i++) {
      let plane = cuts[cut].planes[i];
      let rate = -dot(plane.xyz, ray[1]);
      let depth = beyondPlane(plane, ray[0]) / max(rate, 1e-9);
      if (rate > 0.0 && depth > entry.w) { entry = vec4f(plane.xyz, depth); }
    }
  }
  return entry;
}

// Neighbouring rows, which are the likeliest to overlap, have a channel each.
fn channelOf(row: u32) -> vec4f { return vec4f(vec4u(0, 1, 2, 3) == vec4u(row % 2u)); }

@fragment fn winding(in: Varyings, @builtin(front_facing) front: bool) -> Covered {
  let counted = keptSamples(in.row, in.position, -viewRay(in.clip.xy)[1]);
  return Covered(channelOf(in.row) * select(in.solid.w, -in.solid.w, front), sampleBits(counted));
}

struct Cap { @location(0) color: vec4f, @builtin(sample_mask) mask: u32, ${features & CLOSED ? '@builtin(frag_depth) depth: f32' : ''} }

// It is shaded in the mean colour of any map.
@fragment fn cap(in: Varyings) -> Cap {
  let material = ${features & HAS_MATERIAL ? 'in.material' : '0u'};
  let ray = viewRay(in.clip.xy);
  let entry = cutEntry(in.row, ray);
  let position = ray * vec2f(1.0, entry.w);
  var kept = ${features & CLOSED ? 'keptSamples(in.row, in.position, -ray[1])' : 'shownSamples(in)'};
  ${features & CLOSED ? insideWgsl(samples) : ''}
  // Beyond its box, this is the back of an open sheet. The margin is a pixel's footprint on the plane.
  let margin = worldPerPixel(position) * 1.5 / max(dot(entry.xyz, towardEye(position)), 0.05);
  if (!any(kept) || entry.w < frame.near || any(abs(position - in.solid.xyz) > in.solidExtent + margin)) { discard; }
  var color = in.color.rgb;
  ${features & COLORMAPPED ? 'color *= toLinear(mappedColor(in.row, in.inputs.w).rgb);' : ''}
  ${features & HAS_MATERIAL ? 'color *= materials[material].color.rgb;' : ''}
  ${features & HAS_MAP ? meanOfMapWgsl : ''}
  let face = Surface(position, entry.xyz, vec4f(), vec4f(color, 1.0), vec4f());
  return Cap(litColor(face, pbrOf(face, material, ${features}u), ${features}u), sampleBits(kept), ${features & CLOSED ? 'depth' : ''});
}
`,
);

const meanOfMapWgsl = /* wgsl */ `
  color *= textureSampleLevel(images, sampler0, vec2f(0.5), u32(materials[material].maps[0].w), 16.0).rgb;`;

/** Narrows `kept` to the samples that are in the solid, and gives the `depth` of the cut. */
const insideWgsl = (samples: number): string => /* wgsl */ `
  let pixel = vec2u(in.clip.xy);
  let sums = channelOf(in.row) * mat4x4f(${[0, 1, 2, 3].map((sample) => `textureLoad(windings, pixel, ${sample % samples})`)});
  // A plane that faces away ends what is kept, perhaps before it has begun.
  kept &= (sums > vec4f(in.solid.w - 0.5)) & keptSamples(in.row, position, ray[1]);
  // The depth's last bits rank the solids: by weight, and then by how soon the line of sight leaves them.
  let soon = 1.0 - sqrt(saturate(distance(position, in.position) / length(in.solidExtent) * 0.5));
  let clip = toClip(position);
  // One depth serves all the samples, so it is the pixel's nearest.
  let nearest = clip.z / clip.w + fwidth(clip.z / clip.w) * 0.4;
  let depth = min(bitcast<f32>(bitcast<u32>(max(nearest, 1e-30)) + u32(in.solid.w * 16.0 + soon * 15.0)), 1.0);
`;
