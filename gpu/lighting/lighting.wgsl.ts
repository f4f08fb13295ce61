// Direct and ambient light. Lights are data, so that adding one compiles nothing.
import { DEFAULT_STYLE } from '../../src/scene/style.js';
import { environmentWgsl } from '../environment/environment.wgsl.js';
import { shadowsWgsl } from '../shadows/shadows.wgsl.js';
import { struct } from '../struct.js';

export const MAX_GRIDS = 8;
/** A grid of `LightGrid` repeats after this many cells, which keeps its coordinates small. */
export const GRID_SIDE = 256;
export const HASH = [0x9e3779b1, 0x85ebca6b, 0xc2b2ae35];
/** An entry of a bucket is a light's index, with its grid's above these bits. */
export const LIGHT_BITS = 16;

export const LIGHTING = struct('Lighting', {
  /** Ambient light from above and from below, along `pole`. */
  sky: 'vec3f',
  /** How many of the first lights reach everywhere. */
  unranged: 'u32',
  ground: 'vec3f',
  gridCount: 'u32',
  pole: 'vec3f',
  /** 1 under the default lights, whose key light lies toward `key`. */
  studio: 'u32',
  key: 'vec3f',
  /** Where the grids' buckets start in the table of lights, in words, and their count less one. */
  buckets: 'vec2u',
  /** For each grid: the eye in cells, and cells to a unit. */
  grids: `array<vec4f, ${MAX_GRIDS}>`,
});

/** The table holds these, then the buckets of `LightGrid`. */
export const LIGHT = struct('Light', {
  cell: 'vec3i',
  /** Negative for a directional light, whose `offset` is the way toward it. */
  range: 'f32',
  offset: 'vec3f',
  falloff: 'f32',
  direction: 'vec3f',
  cosInner: 'f32',
  diffuse: 'vec3f',
  cosOuter: 'f32',
  specular: 'vec3f',
  /** Its place among the lights with shadows, counted from 1. */
  shadow: 'f32',
  attenuation: 'vec3f',
});

/** WGSL for the vector that starts with a field of the light at `first`. */
const field = (name: keyof typeof LIGHT.at): string => `bitcast<vec4f>(lights[first + ${LIGHT.at[name] / 4}u])`;

const ambientWgsl = /* wgsl */ `
fn irradiance(normal: vec3f) -> vec3f { return mix(lighting.ground, lighting.sky, dot(normal, lighting.pole) * 0.5 + 0.5); }

fn softBox(direction: vec3f, toward: vec3f, size: f32, blur: f32) -> f32 {
  let within = 1.0 - smoothstep(size - blur, size + blur, distance(direction, normalize(toward)));
  return within * size * size / (size * size + blur * blur * 0.3);
}

// The studio is a bright ceiling over a dim floor, with three soft boxes that follow the camera. Roughness blurs them all.
fn radiance(direction: vec3f, roughness: f32) -> vec3f {
  if (lighting.studio == 0u) { return lighting.sky; }
  let blur = 0.03 + roughness * (0.3 + roughness);
  let height = dot(direction, lighting.pole);
  let above = smoothstep(-blur, blur, height + 0.1);
  let room = mix(0.3 - 0.25 * height, 0.8 - 0.2 * height, above) * (1.0 - 0.3 * dot(direction, frame.right));
  let key = softBox(direction, lighting.key, 0.36, blur);
  let fill = softBox(direction, frame.right - frame.forward * 0.35 + lighting.pole * 0.15, 0.3, blur);
  let rim = softBox(direction, frame.forward - frame.right * 0.6 + lighting.pole * 0.7, 0.35, blur);
  return vec3f(room + (key * 1.6 + fill * 1.3 + rim) * (1.0 - roughness) * (1.0 - roughness * 0.5));
}
`;

/** Gives `shade`. Light is scaled by π, so that a white light of intensity 1 shows a matt surface's own colour. */
export const lightingWgsl = (shadows: boolean, environment: boolean): string => /* wgsl */ `
${LIGHTING.wgsl}
@group(0) @binding(4) var<uniform> lighting: Lighting;
@group(0) @binding(5) var<storage> lights: array<vec4u>;
${environment ? environmentWgsl : ambientWgsl}
${shadows ? shadowsWgsl : ''}

// What a material is like at one point, beside its albedo.
struct Pbr { normal: vec3f, roughness: f32, metalness: f32, occlusion: f32, emissive: vec3f }

struct ShadingPoint {
  position: vec3f, unmappedNormal: vec3f, normal: vec3f, toEye: vec3f, diffuse: vec3f, f0: vec3f, alpha: f32, shadowed: bool,
}

fn pow5(x: f32) -> f32 { return x * x * x * x * x; }

// Lambert plus GGX, with Hammon's visibility term and Schlick's Fresnel, times the cosine.
fn brdf(at: ShadingPoint, toLight: vec3f, diffuse: vec3f, specular: vec3f) -> vec3f {
  let half = normalize(toLight + at.toEye + 1e-6);
  let nl = saturate(dot(at.normal, toLight));
  let nv = abs(dot(at.normal, at.toEye)) + 1e-4;
  let nh = dot(at.normal, half);
  let k = at.alpha / (1.0 - nh * nh * (1.0 - at.alpha * at.alpha) + 1e-7);
  let visibility = 0.5 / mix(2.0 * nl * nv, nl + nv, at.alpha);
  let fresnel = at.f0 + (1.0 - at.f0) * pow5(1.0 - saturate(dot(toLight, half)));
  return (at.diffuse * diffuse + fresnel * specular * (k * k * visibility)) * nl;
}

fn lightFrom(index: u32, at: ShadingPoint) -> vec3f {
  let first = index * ${LIGHT.words / 4}u;
  let cell = lights[first];
  let offset = ${field('offset')};
  let range = bitcast<f32>(cell.w);
  let toward = select(fromEye(bitcast<vec3i>(cell.xyz), offset.xyz) - at.position, offset.xyz, range < 0.0);
  let d = max(length(toward), 1e-9);
  if (d > abs(range)) { return vec3f(); }
  let toLight = toward / d;
  let direction = ${field('direction')};
  let diffuse = ${field('diffuse')};
  let specular = ${field('specular')};
  let cone = saturate((-dot(toLight, direction.xyz) - diffuse.w) / max(direction.w - diffuse.w, 1e-6));
  if (cone == 0.0 || dot(at.normal, toLight) <= 0.0) { return vec3f(); }
  var strength = pow(cone, offset.w) / dot(${field('attenuation')}.xyz, vec3f(1.0, d, d * d));
  ${shadows ? 'if (at.shadowed && specular.w > 0.0) { strength *= shadowAt(u32(specular.w) - 1u, at.position, at.unmappedNormal, toLight); }' : ''}
  return brdf(at, toLight, diffuse.rgb, specular.rgb) * strength;
}

// A pipeline for a scene with just one light can do without the loop.
override ONE_LIGHT = false;

fn lightWord(at: u32) -> u32 { return lights[at >> 2u][at & 3u]; }

// One loop takes the unranged lights and then a bucket of each grid, so that \`lightFrom\` is compiled once.
fn directLight(at: ShadingPoint) -> vec3f {
  if (ONE_LIGHT) { return lightFrom(0u, at); }
  var light = vec3f();
  var gridsBegun = 0u;
  var next = 0u;
  var end = lighting.unranged;
  loop {
    if (next == end && gridsBegun < lighting.gridCount) {
      let grid = lighting.grids[gridsBegun];
      let cell = vec3u(vec3i(floor(at.position * grid.w + grid.xyz)) & vec3i(${GRID_SIDE - 1}));
      let bucket = lighting.buckets.x + (((dot(cell, vec3u(${HASH.join('u,')}u)) >> 12u) + gridsBegun) & lighting.buckets.y);
      next = lightWord(bucket);
      end = lightWord(bucket + 1u);
      gridsBegun++;
    }
    if (next < end) {
      let entry = select(lightWord(next), next, gridsBegun == 0u);
      // Grids share buckets.
      if (gridsBegun == 0u || entry >> ${LIGHT_BITS}u == gridsBegun - 1u) { light += lightFrom(entry & ${2 ** LIGHT_BITS - 1}u, at); }
      next++;
    }
    continuing { break if next >= end && gridsBegun >= lighting.gridCount; }
  }
  return light;
}

// What a glossy or metal surface mirrors. A dielectric's reflection fades out by the default roughness, where the diffuse term
// stands for it.
fn withReflection(diffuse: vec3f, at: ShadingPoint, albedo: vec3f, pbr: Pbr) -> vec3f {
  let gloss = saturate((${DEFAULT_STYLE.roughness} - pbr.roughness) * 2.5);
  let edge = (1.0 - pbr.roughness) * pow5(1.0 - saturate(dot(at.normal, at.toEye)));
  let coat = mix(0.04, 1.0, edge) * gloss;
  let mirrored = normalize(mix(reflect(-at.toEye, at.normal), at.normal, at.alpha * at.alpha * 0.9));
  let reflectance = mix(vec3f(coat), mix(albedo, vec3f(1.0), edge), pbr.metalness);
  return (diffuse * (1.0 - coat) + radiance(mirrored, pbr.roughness) * reflectance) * pbr.occlusion;
}

// All colours are linear. A surface that is not \`glossy\` has the default material.
fn shade(position: vec3f, unmappedNormal: vec3f, albedo: vec3f, pbr: Pbr, glossy: bool, shadowed: bool) -> vec3f {
  let f0 = mix(vec3f(0.04), albedo, pbr.metalness);
  let alpha = max(pbr.roughness * pbr.roughness, 0.004);
  let at = ShadingPoint(position, unmappedNormal, pbr.normal, towardEye(position), albedo * (1.0 - pbr.metalness), f0, alpha, shadowed);
  var ambient = at.diffuse * irradiance(at.normal);
  if (glossy) { ambient = withReflection(ambient, at, albedo, pbr); }
  return ambient + directLight(at);
}
`;
