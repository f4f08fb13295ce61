// Shades a surface: its material's colour and maps, under the scene's lights.
import { DEFAULT_STYLE } from '../../src/scene/style.js';
import { lightingWgsl } from '../lighting/lighting.wgsl.js';
import { memoize } from '../memoize.js';
import { struct } from '../struct.js';
import {
  CUSTOM,
  DATA_MAPS,
  FLOWS,
  GLOWS,
  HAS_MAP,
  HAS_MATERIAL,
  HAS_NORMALS,
  IGNORES_ALPHA,
  LAYERED,
  MASKED,
  NO_SHADOW,
  UNLIT,
} from './surface.wgsl.js';

export const NO_ENTRY = 2 ** 32 - 1;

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
  /** A material with layers goes on in further entries. `NO_ENTRY` ends the chain. */
  next: 'u32',
  /** The entry that holds the `params` of a page's material. */
  custom: 'u32',
  /** As a `Flow`: its rate and phase. */
  flow: 'vec2f',
  /** Two for each map: the rows of its uv transform, ending in its layer and its uv set. */
  maps: 'array<vec4f, 10>',
});

export const mapWgsl = (slot: number): string => /* wgsl */ `
${slot ? `@group(1) @binding(${slot * 2 + 3}) var images${slot}: texture_2d_array<f32>;` : ''}
@group(1) @binding(${slot * 2 + 4}) var sampler${slot}: sampler;

fn map${slot}(uv: vec4f, material: u32) -> vec4f {
  return textureSample(images${slot || ''}, sampler${slot}, mapUv(uv, material, ${slot}u), u32(materials[material].maps[${slot * 2}].w));
}
`;

const materialWgsl = (features: number): string => /* wgsl */ `
${MATERIAL.wgsl}
@group(0) @binding(2) var<storage> materials: array<Material>;
${mapWgsl(0)}

fn mapUv(uv: vec4f, material: u32, slot: u32) -> vec2f {
  let v = materials[material].maps[slot * 2u + 1u];
  let chosen = vec3f(select(uv.xy, uv.zw, v.w > 0.0), 1.0);
  return vec2f(dot(materials[material].maps[slot * 2u].xyz, chosen), dot(v.xyz, chosen));
}

fn baseColor(surface: Surface, material: u32, features: u32) -> vec4f {
  if (!has(features, ${HAS_MATERIAL}u)) { return surface.color; }
  var color = materials[material].color * surface.color;
  ${features & FLOWS ? `if (has(features, ${FLOWS}u)) { color = banded(color, surface.uv.x, materials[material].flow); }` : ''}
  var texel = vec4f(1.0);
  if (has(features, ${HAS_MAP}u)) { texel = map0(surface.uv, material); }
  if (has(features, ${IGNORES_ALPHA}u)) { return vec4f(color.rgb * texel.rgb, 1.0); }
  var out = color * unpremultiplied(texel);
  ${features & MASKED ? `if (has(features, ${MASKED}u)) { out.a = alphaTest(color.a, texel.a, surface, material, features); }` : ''}
  return out;
}

// Before its maps.
fn pbrOf(surface: Surface, material: u32, features: u32) -> Pbr {
  var out = Pbr(surface.normal, ${DEFAULT_STYLE.roughness}, 0.0, 1.0, vec3f(), 0.0);
  if (has(features, ${HAS_MATERIAL}u)) {
    out.roughness = materials[material].roughness;
    out.metalness = materials[material].metalness;
  }
  if (has(features, ${GLOWS}u)) { out.emissive = materials[material].emissive; }
  return out;
}

fn mappedPbrOf(surface: Surface, material: u32, features: u32, side: f32) -> Pbr {
  var pbr = pbrOf(surface, material, features);
  pbr.spread = maxOf(max(abs(dpdx(surface.normal)), abs(dpdy(surface.normal))).xyzz);
  var glow = vec3f(1.0);
  ${features & (DATA_MAPS | LAYERED) ? 'glow = applyMaps(&pbr, surface, material, features, side);' : ''}
  if (has(features, ${GLOWS}u)) { pbr.emissive += materials[material].glow * glow; }
  readLayers(&pbr, surface, material, features, side);
  return pbr;
}
`;

/** Stands in for `materialWgsl` where the material is the default. */
const defaultMaterialWgsl = /* wgsl */ `
fn baseColor(surface: Surface, material: u32, features: u32) -> vec4f { return surface.color; }
fn pbrOf(surface: Surface, material: u32, features: u32) -> Pbr { return Pbr(surface.normal, ${DEFAULT_STYLE.roughness}, 0.0, 1.0, vec3f(), 0.0); }
fn mappedPbrOf(surface: Surface, material: u32, features: u32, side: f32) -> Pbr { return pbrOf(surface, material, features); }
`;

/** Stands in for the WGSL of `MaterialLayers` where a material has none. `shade` gives tone-mapped linear colour. */
export const unlayeredWgsl = /* wgsl */ `
fn readLayers(pbr: ptr<function, Pbr>, surface: Surface, material: u32, features: u32, side: f32) {}
fn brdf(at: ShadingPoint, toLight: vec3f, diffuse: vec3f, specular: vec3f) -> vec3f { return standardBrdf(at, toLight, diffuse, specular); }

fn shade(at: ShadingPoint, albedo: vec3f, pbr: Pbr, glossy: bool) -> vec3f {
  return toneMapped(standardAmbient(at, albedo, pbr, glossy) + directLight(at) + pbr.emissive);
}
`;

/** Gives `surfaceColor`, for surfaces that have at most these features, with `parts` from `Materials.partsWgsl`. Needs `surfaceVertexWgsl`. */
export const shadingWgsl = memoize(
  (features: number, shadows: string, environment: string, parts: string) => /* wgsl */ `
${lightingWgsl(shadows, environment)}
${features & HAS_MATERIAL ? materialWgsl(features) : defaultMaterialWgsl}
${parts}

fn litColor(surface: Surface, pbr: Pbr, features: u32) -> vec4f {
  var color = saturate(surface.color.rgb + pbr.emissive);
  if (!has(features, ${UNLIT}u)) {
    let at = shadingPoint(surface.position, surface.normal, surface.color.rgb, pbr, !has(features, ${NO_SHADOW}u));
    color = shade(at, surface.color.rgb, pbr, has(features, ${HAS_MATERIAL}u));
  }
  return vec4f(toSrgb(color), surface.color.a);
}

// Straight sRGB.
fn surfaceColor(given: Surface, material: u32, features: u32, front: bool) -> vec4f {
  let side = select(-1.0, 1.0, front);
  var normal = given.normal * side;
  if (!has(features, ${HAS_NORMALS}u)) {
    normal = cross(normalize(dpdx(given.position)), normalize(dpdy(given.position)));
    normal = faceForward(normal, -towardEye(given.position), normal);
  }
  var surface = Surface(given.position, normalize(normal), given.uv, baseColor(given, material, features), given.tangent);
  var pbr = mappedPbrOf(surface, material, features, side);
  ${features & CUSTOM ? 'customize(&surface, &pbr, material, features);' : ''}
  return litColor(surface, pbr, features);
}
`,
);
