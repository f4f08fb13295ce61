// The maps that only models have: metallic-roughness, normal, occlusion and emissive.
import { HAS_TANGENTS, MAP_FEATURES } from './surface.wgsl.js';

export const dataMapsWgsl = /* wgsl */ `

// Where the file gives no tangents, they come from how uv changes across the screen. Green points up the image.
fn derivedTangent(normal: vec3f, position: vec3f, uv: vec2f) -> vec4f {
  let slopes = mat2x2f(dpdx(uv), dpdy(uv));
  let steps = mat2x3f(dpdx(position), dpdy(position));
  let side = sign(determinant(slopes));
  let alongU = steps * vec2f(slopes[1].y, -slopes[0].y) * side;
  let alongV = steps * vec2f(-slopes[1].x, slopes[0].x) * side;
  return vec4f(alongU, -dot(cross(normal, alongU), alongV));
}

fn mappedNormal(normal: vec3f, surface: Surface, material: u32, features: u32) -> vec3f {
  var tangent = surface.tangent;
  if (!has(features, ${HAS_TANGENTS}u)) { tangent = derivedTangent(normal, surface.position, mapUv(surface.uv, material, 2u)); }
  let across = cross(normal, tangent.xyz);
  let texel = map2(surface.uv, material).xyz * 2.0 - 1.0;
  let lean = texel.xy * materials[material].normalScale * inverseSqrt(max(dot(across, across), 1e-37));
  return normalize(cross(across, normal) * lean.x + across * (sign(tangent.w) * lean.y) + normal * (texel.z + 1e-4));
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
