// The maps that only models have: metallic-roughness, normal, occlusion and emissive.
import type { Painter } from '../painter.js';
import type { Renderer } from '../renderer.js';
import { mapWgsl } from './finishes.wgsl.js';
import { DATA_MAPS, HAS_TANGENTS, MAP_FEATURES } from './surface.wgsl.js';

const dataMapsWgsl = /* wgsl */ `
${[1, 2, 3, 4].map(mapWgsl).join('')}

// Where the file gives no tangents, they come from how uv changes across the screen. Green points up the image.
fn derivedTangent(normal: vec3f, position: vec3f, place: vec2f) -> vec4f {
  let slopes = mat2x2f(dpdx(place), dpdy(place));
  let steps = mat2x3f(dpdx(position), dpdy(position));
  let side = sign(determinant(slopes));
  let alongU = steps * vec2f(slopes[1].y, -slopes[0].y) * side;
  let alongV = steps * vec2f(-slopes[1].x, slopes[0].x) * side;
  return vec4f(alongU, -dot(cross(normal, alongU), alongV));
}

fn bentNormal(normal: vec3f, surface: Surface, material: u32, features: u32) -> vec3f {
  var tangent = surface.tangent;
  if (!has(features, ${HAS_TANGENTS}u)) { tangent = derivedTangent(normal, surface.position, mapUv(surface.uv, material, 2u)); }
  let across = cross(normal, tangent.xyz);
  let texel = map2(surface.uv, material).xyz * 2.0 - 1.0;
  let lean = texel.xy * materials[material].normalScale * inverseSqrt(max(dot(across, across), 1e-37));
  return normalize(cross(across, normal) * lean.x + across * (sign(tangent.w) * lean.y) + normal * (texel.z + 1e-4));
}

// Returns the emissive map's colour. \`side\` is -1 on a back face.
fn applyMaps(made: ptr<function, Finish>, surface: Surface, material: u32, features: u32, side: f32) -> vec3f {
  let uv = surface.uv;
  if (has(features, ${MAP_FEATURES[1]}u)) {
    let texel = map1(uv, material);
    (*made).roughness *= texel.g;
    (*made).metalness *= texel.b;
  }
  if (has(features, ${MAP_FEATURES[2]}u)) { (*made).normal = bentNormal((*made).normal * side, surface, material, features) * side; }
  if (has(features, ${MAP_FEATURES[3]}u)) { (*made).occlusion = mix(1.0, map3(uv, material).r, materials[material].occlusion); }
  if (has(features, ${MAP_FEATURES[4]}u)) { return toLinear(map4(uv, material).rgb); }
  return vec3f(1.0);
}
`;

export class DataMaps implements Painter {
  readonly #renderer: Renderer;

  constructor(renderer: Renderer) {
    this.#renderer = renderer;
  }

  prepare(): void {
    if (this.#renderer.materials.features & DATA_MAPS) this.#renderer.lighting.maps = dataMapsWgsl;
  }
}
