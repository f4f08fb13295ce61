// How a layered material reflects, as the KHR_materials extensions say. From the bottom: the base, which may be glass, with its
// specular, anisotropy and film; then sheen; then the clear coat.
import { MAP_UNITS } from '../layout.js';
import { memoize } from '../memoize.js';
import { NO_ENTRY } from '../surfaces/material.wgsl.js';
import { COATED, GLASS, IRIDESCENT, LAYER_MAPS, LAYERED, MAP_FEATURES } from '../surfaces/surface.wgsl.js';
import { NAMES, placeOf } from './factors.js';
import { glassWgsl } from './glass.wgsl.js';
import { iridescenceWgsl } from './iridescence.wgsl.js';

const UNITS = Array.from({ length: MAP_UNITS }, (_, unit) => unit);

/** Reads the chain of maps that follows the factors. Each has its two rows, a mask of channels, and then its factor and its unit. */
const mapsWgsl = /* wgsl */ `
${UNITS.slice(MAP_FEATURES.length)
  .map(
    (unit) => /* wgsl */ `
@group(1) @binding(${unit * 2 + 3}) var images${unit}: texture_2d_array<f32>;
@group(1) @binding(${unit * 2 + 4}) var sampler${unit}: sampler;`,
  )
  .join('')}

fn readLayerMaps(first: u32, uvs: vec4f, coatUv: ptr<function, vec2f>) {
  var texels: array<vec4f, ${NAMES.length}>;
  for (var entry = first; entry != ${NO_ENTRY}u; entry = materials[entry].next) {
    let uv = mapUv(uvs, entry, 0u);
    let layer = u32(materials[entry].maps[0].w);
    let place = vec2u(materials[entry].maps[3].xy);
    var texel: vec4f;
    switch (place.y) {
      ${UNITS.map((unit) => `${unit ? `case ${unit}u` : 'default'}: { texel = textureSample(images${unit || ''}, sampler${unit}, uv, layer); }`).join('\n')}
    }
    texels[place.x] += (texel - 1.0) * materials[entry].maps[2];
    if (place.x == ${placeOf('coatNormal')}u) { *coatUv = uv; }
  }
  ${NAMES.map((name, place) => `factors.${name} *= 1.0 + texels[${place}];`).join('\n')}
}
`;

const lobesWgsl = /* wgsl */ `
fn f0Between(ior: vec3f, other: f32) -> vec3f {
  let amplitude = (ior - other) / (ior + other);
  return amplitude * amplitude;
}

// GGX that is stretched along \`grain\`, times the cosine.
fn anisotropicGgx(at: ShadingPoint, toLight: vec3f, half: vec3f) -> f32 {
  let axes = mat3x3f(lobes.grain, cross(at.normal, lobes.grain), at.normal);
  let alphas = vec3f(mix(at.alpha, 1.0, factors.anisotropy.b * factors.anisotropy.b), at.alpha, 1.0);
  let h = half * axes / alphas;
  let l = toLight * axes;
  let v = abs(at.toEye * axes);
  let visibility = 0.5 / max(l.z * length(v * alphas) + v.z * length(l * alphas), 1e-6);
  return saturate(l.z) * visibility / (alphas.x * alphas.y * dot(h, h) * dot(h, h));
}

// The Charlie distribution of Estevez and Kulla with Ashikhmin's visibility term, times the cosine.
fn charlie(nl: f32, nv: f32, nh: f32) -> f32 {
  let power = 1.0 / alphaOf(factors.sheen.a);
  return (2.0 + power) * 0.5 * pow(max(1.0 - nh * nh, 1e-4), power * 0.5) * nl * saturate(0.25 / (nl + nv - nl * nv + 1e-6));
}

// The share of even light that it reflects. The fit is three.js's.
fn sheenAlbedo(nv: f32) -> f32 {
  let terms = vec4f(1.0, factors.sheen.a, factors.sheen.a * factors.sheen.a, 1.0 / (factors.sheen.a + 0.1));
  return exp(dot(terms, vec4f(-1.9362, 1.0678, 0.4573, -0.8469) * nv + vec4f(-0.6014, 0.5538, -0.467, -0.1255)));
}

// Stretched reflections come from a normal that is bent toward the eye, in the plane of the grain (McAuley).
fn bentNormal(at: ShadingPoint, roughness: f32) -> vec3f {
  let across = cross(at.normal, lobes.grain);
  let bent = normalize(cross(cross(across, at.toEye), across) + at.normal * 1e-6);
  let straight = 1.0 - factors.anisotropy.b * (1.0 - roughness);
  return normalize(mix(bent, at.normal, straight * straight * straight * straight));
}
`;

/** Stands in for `unlayeredWgsl`, for surfaces that have at most these features. */
export const layersWgsl = memoize((features: number) => {
  const when = (feature: number, code: string): string => (features & feature ? code : '');
  return /* wgsl */ `
// What is worked out once for a pixel. \`features\` stays 0 for a surface whose layers were not read, such as the face of a cut.
struct Lobes {
  features: u32, material: u32, coatNormal: vec3f, grain: vec3f,
  // The reflectances of the dielectric and of the metal, what the sheen lets pass, and what the coat reflects.
  dielectric: vec3f, metal: vec3f, metalness: f32, underSheen: f32, coat: f32,
}
var<private> lobes: Lobes;
struct Factors { ${NAMES.map((name) => `${name}: vec4f`)} }
var<private> factors: Factors;

${lobesWgsl}
${when(LAYER_MAPS, mapsWgsl)}
${when(IRIDESCENT, iridescenceWgsl)}
${when(GLASS, glassWgsl)}

fn readLayers(pbr: ptr<function, Pbr>, surface: Surface, material: u32, features: u32, side: f32) {
  if (!has(features, ${LAYERED}u)) { return; }
  let entry = materials[material].next;
  factors = Factors(${NAMES.map((_, place) => `materials[entry].maps[${place}]`)});
  var coatUv = surface.uv.xy;
  ${when(LAYER_MAPS, 'readLayerMaps(materials[entry].next, surface.uv, &coatUv);')}
  (*pbr).roughness = 1.0 - (1.0 - (*pbr).roughness) * factors.coat.a;
  lobes.features = features;
  lobes.material = material;
  let front = surface.normal * side;
  lobes.coatNormal = surface.normal;
  ${when(features & COATED && LAYER_MAPS, 'lobes.coatNormal = leanedNormal(front, tangentOf(surface, front, coatUv, features), factors.coatNormal.rgb, factors.coatNormal.a) * side;')}
  var grainUv = surface.uv.xy;
  if (has(features, ${MAP_FEATURES[2]}u)) { grainUv = mapUv(surface.uv, material, 2u); }
  let way = factors.anisotropy.rg * 2.0 - 1.0;
  let turned = mat2x2f(way, vec2f(-way.y, way.x)) * vec2f(cos(factors.anisotropy.a), sin(factors.anisotropy.a));
  lobes.grain = tangentPlane(front, tangentOf(surface, front, grainUv, features)) * turned;
}

// The sheen takes the light's diffuse colour, since the studio's key light has no other.
fn layeredBrdf(at: ShadingPoint, toLight: vec3f, diffuse: vec3f, specular: vec3f) -> vec3f {
  let half = normalize(toLight + at.toEye + 1e-6);
  let nl = saturate(dot(at.normal, toLight));
  let dielectric = schlick(lobes.dielectric, factors.specular.a, dot(toLight, half));
  let fresnel = mix(dielectric, schlick(lobes.metal, 1.0, dot(toLight, half)), lobes.metalness);
  let diffused = at.diffuse * ((1.0 - factors.volume.r) * (1.0 - maxOf(dielectric.rgbb)) * nl);
  var light = (diffused * diffuse + fresnel * specular * anisotropicGgx(at, toLight, half)) * lobes.underSheen;
  light += factors.sheen.rgb * diffuse * charlie(nl, saturate(dot(at.normal, at.toEye)), dot(at.normal, half));
  ${when(COATED, 'light = mix(light, specular * ggx(lobes.coatNormal, at.toEye, toLight, half, alphaOf(factors.coat.g)), lobes.coat);')}
  return light;
}

fn brdf(at: ShadingPoint, toLight: vec3f, diffuse: vec3f, specular: vec3f) -> vec3f {
  if (lobes.features == 0u) { return standardBrdf(at, toLight, diffuse, specular); }
  return layeredBrdf(at, toLight, diffuse, specular);
}

fn prepareLayers(at: ShadingPoint, albedo: vec3f, pbr: Pbr) {
  let nv = saturate(dot(at.normal, at.toEye));
  lobes.dielectric = min(f0Between(vec3f(factors.indices.r), 1.0) * factors.specular.rgb, vec3f(1.0)) * factors.specular.a;
  lobes.metal = albedo;
  lobes.metalness = pbr.metalness;
  ${when(IRIDESCENT, 'lobes.dielectric = withFilm(lobes.dielectric, nv); lobes.metal = withFilm(albedo, nv);')}
  lobes.underSheen = 1.0 - maxOf(factors.sheen.rgbb) * sheenAlbedo(nv);
  ${when(COATED, 'lobes.coat = factors.coat.r * schlick(vec3f(0.04), 1.0, dot(lobes.coatNormal, at.toEye)).x;')}
  // A mesh with neither tangents nor uvs has no grain of its own.
  let across = cross(at.normal, lobes.grain + vec3f(1e-5, 2e-6, 3e-7));
  lobes.grain = normalize(cross(across, at.normal) + 1e-20);
}

// The light from all around that is reflected, and the share of that from behind that passes.
fn layeredAmbient(at: ShadingPoint, pbr: Pbr) -> mat2x3f {
  let nv = saturate(dot(at.normal, at.toEye));
  let roughness = filtered(pbr.roughness, pbr);
  let split = splitSum(nv, roughness);
  let dielectric = reflectance(lobes.dielectric, factors.specular.a, split);
  let reflected = mix(dielectric, reflectance(lobes.metal, 1.0, split), pbr.metalness);
  let entering = at.diffuse * (1.0 - maxOf(dielectric.rgbb)) * lobes.underSheen;
  var light = (entering * (1.0 - factors.volume.r) + factors.sheen.rgb * sheenAlbedo(nv)) * irradiance(at.normal);
  light += mirroredLight(bentNormal(at, roughness), at.toEye, roughness) * reflected * lobes.underSheen;
  ${when(
    COATED,
    /* wgsl */ `
  let coatRoughness = filtered(factors.coat.g, pbr);
  let coatSplit = splitSum(saturate(dot(lobes.coatNormal, at.toEye)), coatRoughness);
  light = light * (1.0 - lobes.coat) + mirroredLight(lobes.coatNormal, at.toEye, coatRoughness) * (factors.coat.r * dot(coatSplit, vec2f(0.04, 1.0)));`,
  )}
  return mat2x3f(light * pbr.occlusion, entering * (factors.volume.r * (1.0 - lobes.coat)));
}

fn shade(at: ShadingPoint, albedo: vec3f, pbr: Pbr, glossy: bool) -> vec3f {
  var ambient: mat2x3f;
  if (lobes.features == 0u) {
    ambient[0] = standardAmbient(at, albedo, pbr, glossy);
  } else {
    prepareLayers(at, albedo, pbr);
    ambient = layeredAmbient(at, pbr);
  }
  let light = ambient[0] + directLight(at) + pbr.emissive * (1.0 - lobes.coat);
  ${when(GLASS, `if (has(lobes.features, ${GLASS}u)) { return throughGlass(at, pbr, light, ambient[1], lobes.material); }`)}
  return toneMapped(light);
}
`;
});
