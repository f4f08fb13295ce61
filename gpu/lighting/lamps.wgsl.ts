// Point and spot lights. The buffer holds the lamps, then the buckets of `LampGrid`.
import { struct } from '../struct.js';

export const LAMP = struct('Lamp', {
  cell: 'vec3i',
  range: 'f32',
  offset: 'vec3f',
  falloff: 'f32',
  direction: 'vec3f',
  cosInner: 'f32',
  diffuse: 'vec3f',
  cosOuter: 'f32',
  specular: 'vec3f',
  shadow: 'f32',
  attenuation: 'vec3f',
});

/** A grid repeats after this many cells, which keeps its coordinates small. */
export const GRID_SIDE = 256;
export const HASH = [0x9e3779b1, 0x85ebca6b, 0xc2b2ae35];
/** An entry of a bucket is a lamp, with its grid above these bits. */
export const LAMP_BITS = 16;

const field = (name: keyof typeof LAMP.at): string => `bitcast<vec4f>(lamps[first + ${LAMP.at[name] / 4}u])`;

export const lampsWgsl = (unranged: boolean, ranged: boolean): string => /* wgsl */ `
@group(0) @binding(5) var<storage> lamps: array<vec4u>;

fn lampWord(at: u32) -> u32 { return lamps[at >> 2u][at & 3u]; }

// From a position to a lamp, and the lamp's range.
fn towardLamp(lamp: u32, position: vec3f) -> vec4f {
  let first = lamp * ${LAMP.words / 4}u;
  let cell = lamps[first];
  return vec4f(fromEye(bitcast<vec3i>(cell.xyz), ${field('offset')}.xyz) - position, bitcast<f32>(cell.w));
}

fn lampLight(at: Shaded, lamp: u32, toLamp: vec3f) -> vec3f {
  let first = lamp * ${LAMP.words / 4}u;
  let d = max(length(toLamp), 1e-9);
  let direction = ${field('direction')};
  let diffuse = ${field('diffuse')};
  let specular = ${field('specular')};
  let cone = saturate((-dot(toLamp, direction.xyz) / d - diffuse.w) / max(direction.w - diffuse.w, 1e-6));
  if (cone == 0.0) { return vec3f(); }
  let strength = pow(cone, ${field('offset')}.w) / dot(${field('attenuation')}.xyz, vec3f(1.0, d, d * d));
  return reflected(at, toLamp / d, diffuse.rgb, specular.rgb, specular.w) * strength;
}

fn lampsLight(at: Shaded) -> vec3f {
  var light = vec3f();
  if (${unranged}) {
    for (var lamp = 0u; lamp < lighting.unranged; lamp++) { light += lampLight(at, lamp, towardLamp(lamp, at.position).xyz); }
  }
  if (${ranged}) {
    for (var grid = 0u; grid < lighting.gridCount; grid++) {
      let cell = vec3u(vec3i(floor(at.position * lighting.grids[grid].w + lighting.grids[grid].xyz)) & vec3i(${GRID_SIDE - 1}));
      let bucket = lighting.buckets.x + ((((dot(cell, vec3u(${HASH.join('u,')}u)) >> 12u) + grid)) & lighting.buckets.y);
      let end = lampWord(bucket + 1u);
      for (var place = lampWord(bucket); place < end; place++) {
        let entry = lampWord(place);
        let lamp = entry & ${2 ** LAMP_BITS - 1}u;
        let toward = towardLamp(lamp, at.position);
        if (entry >> ${LAMP_BITS}u == grid && length(toward.xyz) <= toward.w) { light += lampLight(at, lamp, toward.xyz); }
      }
    }
  }
  return light;
}
`;
