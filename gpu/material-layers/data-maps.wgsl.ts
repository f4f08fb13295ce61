import { mapWgsl } from '../surfaces/material.wgsl.js';
import { HAS_TANGENTS, MAP_FEATURES } from '../surfaces/surface.wgsl.js';

/** The maps that only models have: metallic-roughness, normal, occlusion and emissive. */
export const dataMapsWgsl = /* wgsl */ `
${[1, 2, 3, 4].map(mapWgsl).join('')}

// Where the file gives no tangents, they come from how uv changes across the screen. Green points up the image.
fn derivedTangent(normal: vec3f, position: vec3f, uv: vec2f) -> vec4f {
  let slopes = mat2x2f(dpdx(uv), dpdy(uv));
  let steps = mat2x3f(dpdx(position), dpdy(position));
  let side = sign(determinant(slopes));
  let alongU = steps * vec2f(slopes[1].y, -slopes[0].y) * side;
  let alongV = steps * vec2f(-slopes[1].x, slopes[0].x) * side;
  return vec4f(alongU, -dot(cross(normal, alongU), alongV));
}

fn tangentOf(surface: Surface, normal: vec3f, uv: vec2f, features: u32) -> vec4f {
  if (has(features, ${HAS_TANGENTS}u)) { return surface.tangent; }
  return derivedTangent(normal, surface.position, uv);
}

// The unit tangent and bitangent, or zeros where there are none.
fn tangentPlane(normal: vec3f, tangent: vec4f) -> mat2x3f {
  let across = cross(normal, tangent.xyz);
  return mat2x3f(cross(across, normal), across * sign(tangent.w)) * inverseSqrt(max(dot(across, across), 1e-37));
}

fn leanedNormal(normal: vec3f, tangent: vec4f, texel: vec3f, scale: f32) -> vec3f {
  let lean = texel * 2.0 - 1.0;
  return normalize(tangentPlane(normal, tangent) * (lean.xy * scale) + normal * (lean.z + 1e-4));
}

fn mappedNormal(normal: vec3f, surface: Surface, material: u32, features: u32) -> vec3f {
  let tangent = tangentOf(surface, normal, mapUv(surface.uv, material, 2u), features);
  return leanedNormal(normal, tangent, map2(surface.uv, material).xyz, materials[material].normalScale);
}

// Returns the emissive map's colour. \`side\` is -1 on a back face.
fn applyMaps(pbr: ptr<function, Pbr>, surface: Surface, material: u32, features: u32, side: f32) -> vec3f {
  let uv = surface.uv;
  if (has(features, ${MAP_FEATURES[1]}u)) {
    let texel = map1(uv, material);
    (*pbr).roughness *= texel.g;
    (*pbr).metalness *= texel.b;
  }
  if (has(features, ${MAP_FEATURES[2]}u)) { (*pbr).normal = mappedNormal((*pbr).normal * side, surface, material, features) * side; }
  if (has(features, ${MAP_FEATURES[3]}u)) { (*pbr).occlusion = mix(1.0, map3(uv, material).r, materials[material].occlusion); }
  if (has(features, ${MAP_FEATURES[4]}u)) { return map4(uv, material).rgb; }
  return vec3f(1.0);
}
`;
