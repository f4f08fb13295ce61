// Shading for any material but the default: its colour and maps, and what it mirrors.
import { DEFAULT_STYLE } from '../../src/scene/style.js';
import type { Lighting } from '../lighting/lighting.js';
import { struct } from '../struct.js';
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

export const mapWgsl = (slot: number): string => /* wgsl */ `
@group(1) @binding(${slot * 2 + 4}) var sheet${slot}: texture_2d_array<f32>;
@group(1) @binding(${slot * 2 + 5}) var sampler${slot}: sampler;
fn map${slot}(uv: vec4f, material: u32) -> vec4f {
  return textureSample(sheet${slot}, sampler${slot}, mapUv(uv, material, ${slot}u), u32(materials[material].maps[${slot * 2}].w));
}
`;

export const materialWgsl = /* wgsl */ `
${MATERIAL.wgsl}
@group(0) @binding(2) var<storage> materials: array<Material>;
${mapWgsl(0)}

fn mapUv(uv: vec4f, material: u32, slot: u32) -> vec2f {
  let v = materials[material].maps[slot * 2u + 1u];
  let chosen = vec3f(select(uv.xy, uv.zw, v.w > 0.0), 1.0);
  return vec2f(dot(materials[material].maps[slot * 2u].xyz, chosen), dot(v.xyz, chosen));
}

fn straightColor(texel: vec4f) -> vec4f { return linearColor(vec4f(texel.rgb / max(texel.a, 1e-4), texel.a)); }

fn baseColor(surface: Surface, material: u32, features: u32) -> vec4f {
  if (!has(features, ${HAS_MATERIAL}u)) { return surface.color; }
  var color = materials[material].color;
  if (has(features, ${HAS_MAP}u)) {
    let texel = map0(surface.uv, material);
    color *= straightColor(vec4f(texel.rgb, select(texel.a, 1.0, has(features, ${IGNORES_ALPHA}u))));
  }
  if (has(features, ${MASKED}u)) { color.a = step(materials[material].cutoff, color.a); }
  if (has(features, ${IGNORES_ALPHA}u)) { color.a = 1.0; }
  return color * surface.color;
}

// What a surface is made of, before its maps.
fn finishOf(surface: Surface, material: u32, features: u32) -> Finish {
  var out = Finish(surface.normal, ${DEFAULT_STYLE.roughness}, 0.0, 1.0, vec3f());
  if (has(features, ${HAS_MATERIAL}u)) {
    out.roughness = materials[material].roughness;
    out.metalness = materials[material].metalness;
  }
  if (has(features, ${GLOWS}u)) { out.emissive = materials[material].emissive; }
  return out;
}

fn mappedFinishOf(surface: Surface, material: u32, features: u32, side: f32) -> Finish {
  var made = finishOf(surface, material, features);
  if (has(features, ${HAS_MATERIAL}u)) {
    let glow = applyMaps(&made, surface, material, features, side);
    if (has(features, ${GLOWS}u)) { made.emissive += materials[material].glow * glow; }
  }
  return made;
}
`;

const noMapsWgsl = /* wgsl */ `
fn applyMaps(made: ptr<function, Finish>, surface: Surface, material: u32, features: u32, side: f32) -> vec3f { return vec3f(1.0); }
`;

const ambientWgsl = /* wgsl */ `
fn surroundings(direction: vec3f, roughness: f32) -> vec3f { return lighting.sky; }
`;

/** A bright ceiling over a dim floor, with three soft boxes that follow the camera. Roughness blurs them all. */
const studioWgsl = /* wgsl */ `
fn softBox(direction: vec3f, toward: vec3f, size: f32, blur: f32) -> f32 {
  let within = 1.0 - smoothstep(size - blur, size + blur, distance(direction, normalize(toward)));
  return within * size * size / (size * size + blur * blur * 0.3);
}

fn surroundings(direction: vec3f, roughness: f32) -> vec3f {
  let blur = 0.03 + roughness * (0.3 + roughness);
  let height = dot(direction, lighting.pole);
  let above = smoothstep(-blur, blur, height + 0.1);
  let room = mix(0.3 - 0.25 * height, 0.8 - 0.2 * height, above) * (1.0 - 0.3 * dot(direction, frame.right));
  let key = softBox(direction, lighting.directional[0].xyz, 0.36, blur);
  let fill = softBox(direction, frame.right - frame.forward * 0.35 + lighting.pole * 0.15, 0.3, blur);
  let rim = softBox(direction, frame.forward - frame.right * 0.6 + lighting.pole * 0.7, 0.35, blur);
  return vec3f(room + (key * 1.6 + fill * 1.3 + rim) * (1.0 - roughness) * (1.0 - roughness * 0.5));
}
`;

export const glossWgsl = ({ environment, studio, maps }: Lighting): string => /* wgsl */ `
${environment ? '' : studio ? studioWgsl : ambientWgsl}
${maps ?? noMapsWgsl}

fn glossed(light: vec3f, at: Shaded, albedo: vec3f, made: Finish) -> vec3f {
  // A coat's reflection fades out by the default roughness, where the diffuse term stands for it.
  let gloss = saturate((${DEFAULT_STYLE.roughness} - made.roughness) * 2.5);
  let edge = (1.0 - made.roughness) * fifthPower(1.0 - saturate(dot(at.normal, at.toEye)));
  let coat = mix(0.04, 1.0, edge) * gloss;
  let mirrored = normalize(mix(reflect(-at.toEye, at.normal), at.normal, at.alpha * at.alpha * 0.9));
  let lit = light * (1.0 - coat) +
    surroundings(mirrored, made.roughness) * mix(vec3f(coat), mix(albedo, vec3f(1.0), edge), made.metalness);
  return lit * made.occlusion;
}
`;
