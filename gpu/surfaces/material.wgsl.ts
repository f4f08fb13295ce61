// Shading for any material but the default: its colour and its maps.
import { DEFAULT_STYLE } from '../../src/scene/style.js';
import { struct } from '../struct.js';
import { dataMapsWgsl } from './data-maps.wgsl.js';
import { GLOWS, HAS_MAP, HAS_MATERIAL, IGNORES_ALPHA, MASKED } from './surface.wgsl.js';

export const MATERIAL = struct('Material', {
  color: 'vec4f',
  emissive: 'vec3f',
  roughness: 'f32',
  /** Given off like `emissive`, but through the emissive map. */
  glow: 'vec3f',
  metalness: 'f32',
  cutoff: 'f32',
  normalScale: 'f32',
  occlusion: 'f32',
  /** Two for each map: the rows of its uv transform, ending in its layer and its uv set. */
  maps: 'array<vec4f, 10>',
});

const mapWgsl = (slot: number): string => /* wgsl */ `
${slot ? `@group(1) @binding(${slot * 2 + 3}) var images${slot}: texture_2d_array<f32>;` : ''}
@group(1) @binding(${slot * 2 + 4}) var sampler${slot}: sampler;

fn map${slot}(uv: vec4f, material: u32) -> vec4f {
  return textureSample(images${slot || ''}, sampler${slot}, mapUv(uv, material, ${slot}u), u32(materials[material].maps[${slot * 2}].w));
}
`;

export const materialWgsl = (dataMaps: boolean): string => /* wgsl */ `
${MATERIAL.wgsl}
@group(0) @binding(2) var<storage> materials: array<Material>;
${(dataMaps ? [0, 1, 2, 3, 4] : [0]).map(mapWgsl).join('')}
${dataMaps ? dataMapsWgsl : ''}

fn mapUv(uv: vec4f, material: u32, slot: u32) -> vec2f {
  let v = materials[material].maps[slot * 2u + 1u];
  let chosen = vec3f(select(uv.xy, uv.zw, v.w > 0.0), 1.0);
  return vec2f(dot(materials[material].maps[slot * 2u].xyz, chosen), dot(v.xyz, chosen));
}

// The share of a pixel that passes the alpha test. \`alpha\` is all but the map's, whose smaller mip levels hold that share already.
fn alphaTest(alpha: f32, mapAlpha: f32, surface: Surface, material: u32, features: u32) -> f32 {
  let cutoff = materials[material].cutoff;
  let margin = alpha * mapAlpha - cutoff;
  let near = select(saturate(margin / max(fwidth(margin), 1e-6) + 0.5), 1.0, margin == 0.0 || cutoff <= 0.0);
  if (!has(features, ${HAS_MAP}u) || cutoff <= 0.0) { return near; }
  let uv = mapUv(surface.uv, material, 0u);
  let texels = uv * vec2f(textureDimensions(images));
  let level = log2(max(length(dpdx(texels)), length(dpdy(texels))) + 1e-9);
  // The level is given, since anisotropic filtering may reach down to the first.
  let far = textureSampleLevel(images, sampler0, uv, u32(materials[material].maps[0].w), max(level - 1.0, 1.0)).a;
  return mix(near, far * step(cutoff, alpha), saturate(level));
}

fn baseColor(surface: Surface, material: u32, features: u32) -> vec4f {
  if (!has(features, ${HAS_MATERIAL}u)) { return surface.color; }
  let color = materials[material].color * surface.color;
  var texel = vec4f(1.0);
  if (has(features, ${HAS_MAP}u)) { texel = map0(surface.uv, material); }
  if (has(features, ${IGNORES_ALPHA}u)) { return vec4f(color.rgb * texel.rgb, 1.0); }
  var out = color * unpremultiplied(texel);
  if (has(features, ${MASKED}u)) { out.a = alphaTest(color.a, texel.a, surface, material, features); }
  return out;
}

// Before its maps.
fn pbrOf(surface: Surface, material: u32, features: u32) -> Pbr {
  var out = Pbr(surface.normal, ${DEFAULT_STYLE.roughness}, 0.0, 1.0, vec3f());
  if (has(features, ${HAS_MATERIAL}u)) {
    out.roughness = materials[material].roughness;
    out.metalness = materials[material].metalness;
  }
  if (has(features, ${GLOWS}u)) { out.emissive = materials[material].emissive; }
  return out;
}

fn mappedPbrOf(surface: Surface, material: u32, features: u32, side: f32) -> Pbr {
  var pbr = pbrOf(surface, material, features);
  var glow = vec3f(1.0);
  ${dataMaps ? 'glow = applyMaps(&pbr, surface, material, features, side);' : ''}
  if (has(features, ${GLOWS}u)) { pbr.emissive += materials[material].glow * glow; }
  return pbr;
}
`;
