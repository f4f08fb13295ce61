// Direct and ambient light. Lights are data, so that adding one compiles nothing.
import { struct } from '../struct.js';
import { brdfWgsl, standardWgsl } from './brdf.wgsl.js';
import { studioWgsl } from './studio.wgsl.js';
import { toneMappingWgsl } from './tone-mapping.wgsl.js';

export const MAX_GRIDS = 8;
/** A grid of `LightGrid` repeats after this many cells, which keeps its coordinates small. */
export const GRID_SIDE = 256;
export const HASH = [0x9e3779b1, 0x85ebca6b, 0xc2b2ae35];
/** An entry of a bucket is a light's index, with its grid's above these bits. */
export const LIGHT_BITS = 16;

export const LIGHTING = struct('Lighting', {
  /** The light from all around is `ambient`, plus the normal's product with `gradient`. */
  ambient: 'vec3f',
  /** How many of the first lights reach everywhere. */
  unranged: 'u32',
  gradient: 'vec3f',
  gridCount: 'u32',
  pole: 'vec3f',
  /** 1 under the default lights. */
  studio: 'f32',
  /** The way to the studio's key light, times its intensity. */
  key: 'vec3f',
  exposure: 'f32',
  /** The studio's right-hand side, square to `pole`. */
  right: 'vec3f',
  /** 1 for tone mapping, and 0 to clip. */
  neutral: 'u32',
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
  /** 1 for a glTF light, which eases out toward the edge of its cone and the end of its range. */
  punctual: 'f32',
});

/** WGSL for the vector that starts with a field of the light at `first`. */
const field = (name: keyof typeof LIGHT.at): string => `bitcast<vec4f>(lights[first + ${LIGHT.at[name] / 4}u])`;

/**
 * Gives `directLight`, the sum of a `brdf` like `standardBrdf` that the caller defines, and all that `shade` is built from.
 * It takes the WGSL of the frame's shadows and environment, or '' for none.
 */
export const lightingWgsl = (shadows: string, environment: string): string => /* wgsl */ `
${LIGHTING.wgsl}
@group(0) @binding(4) var<uniform> lighting: Lighting;
@group(0) @binding(5) var<storage> lights: array<vec4u>;
${environment || studioWgsl}
${shadows}
${brdfWgsl}
${standardWgsl}
${toneMappingWgsl}

// A pipeline for a scene whose only light is directional can do without the loop, the cone and the distance.
override ONE_SUN = false;

fn lightFrom(index: u32, at: ShadingPoint) -> vec3f {
  let first = index * ${LIGHT.words / 4}u;
  let offset = ${field('offset')};
  let diffuse = ${field('diffuse')};
  let specular = ${field('specular')};
  var toLight = offset.xyz;
  var strength = 1.0;
  if (!ONE_SUN) {
    let cell = lights[first];
    let range = bitcast<f32>(cell.w);
    let toward = select(fromEye(bitcast<vec3i>(cell.xyz), offset.xyz) - at.position, offset.xyz, range < 0.0);
    let d = max(length(toward), 1e-9);
    if (d > abs(range)) { return vec3f(); }
    toLight = toward / d;
    let direction = ${field('direction')};
    let cone = saturate((-dot(toLight, direction.xyz) - diffuse.w) / max(direction.w - diffuse.w, 1e-6));
    if (cone == 0.0) { return vec3f(); }
    let attenuation = ${field('attenuation')};
    strength = pow(cone, offset.w) / dot(attenuation.xyz, vec3f(1.0, d, d * d));
    if (attenuation.w > 0.0) {
      let reach = d * d / (range * range);
      let window = 1.0 - reach * reach;
      strength = cone * cone * (3.0 - 2.0 * cone) * window * window / max(d * d, 0.01);
    }
  }
  if (dot(at.normal, toLight) <= 0.0) { return vec3f(); }
  ${shadows ? 'if (at.shadowed && specular.w > 0.0) { strength *= shadowAt(u32(specular.w) - 1u, at.position, at.unmappedNormal, toLight); }' : ''}
  return brdf(at, toLight, diffuse.rgb, specular.rgb) * strength;
}

fn lightWord(at: u32) -> u32 { return lights[at >> 2u][at & 3u]; }

// One loop takes the unranged lights and then a bucket of each grid, so that \`lightFrom\` is compiled once.
fn directLight(at: ShadingPoint) -> vec3f {
  if (ONE_SUN) { return lightFrom(0u, at); }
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
`;
