import { DEFAULT_STYLE } from '../../src/scene/style.js';
import { lightingWgsl } from '../lighting/lighting.wgsl.js';
import { memoize } from '../memoize.js';
import { materialWgsl } from './material.wgsl.js';
import { DATA_MAPS, HAS_MATERIAL, HAS_NORMALS, NO_SHADOW, UNLIT } from './surface.wgsl.js';

/** Stands in for `materialWgsl` where the material is the default. */
const defaultMaterialWgsl = /* wgsl */ `
fn baseColor(surface: Surface, material: u32, features: u32) -> vec4f { return surface.color; }
fn pbrOf(surface: Surface, material: u32, features: u32) -> Pbr { return Pbr(surface.normal, ${DEFAULT_STYLE.roughness}, 0.0, 1.0, vec3f()); }
fn mappedPbrOf(surface: Surface, material: u32, features: u32, side: f32) -> Pbr { return pbrOf(surface, material, features); }
`;

/** Gives `surfaceColor`, for surfaces that have at most these features. Needs `surfaceVertexWgsl`. */
export const shadingWgsl = memoize(
  (features: number, shadows: boolean, environment: boolean) => /* wgsl */ `
${lightingWgsl(shadows, environment)}
${features & HAS_MATERIAL ? materialWgsl(!!(features & DATA_MAPS)) : defaultMaterialWgsl}

fn litColor(surface: Surface, pbr: Pbr, features: u32) -> vec4f {
  var light = surface.color.rgb;
  if (!has(features, ${UNLIT}u)) {
    light = shade(surface.position, surface.normal, light, pbr, has(features, ${HAS_MATERIAL}u), !has(features, ${NO_SHADOW}u));
  }
  return vec4f(toSrgb(saturate(light + pbr.emissive)), surface.color.a);
}

// Straight sRGB.
fn surfaceColor(given: Surface, material: u32, features: u32, front: bool) -> vec4f {
  let side = select(-1.0, 1.0, front);
  var normal = given.normal * side;
  if (!has(features, ${HAS_NORMALS}u)) {
    normal = cross(normalize(dpdx(given.position)), normalize(dpdy(given.position)));
    normal = faceForward(normal, -towardEye(given.position), normal);
  }
  let surface = Surface(given.position, normalize(normal), given.uv, baseColor(given, material, features), given.tangent);
  return litColor(surface, mappedPbrOf(surface, material, features, side), features);
}
`,
);
