import { struct } from '../struct.js';

export const MOST_DIRECTIONAL = 64;

export const LIGHTING = struct('Lighting', {
  /** Ambient light from above and from below, along `pole`. */
  sky: 'vec3f',
  lampCount: 'u32',
  ground: 'vec3f',
  pole: 'vec3f',
  /** Three for each directional light: the way toward it, its diffuse colour and its specular colour. */
  directional: `array<vec4f, ${MOST_DIRECTIONAL * 3}>`,
});

/** A point or spot light. */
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
  attenuation: 'vec3f',
});

/** Gives `shade`. Light is scaled by π, so that a white light of intensity 1 shows a matt surface's own colour. */
export const lightingWgsl = (directionalCount: number, hasLamps: boolean): string => /* wgsl */ `
${LIGHTING.wgsl}
${LAMP.wgsl}
@group(0) @binding(3) var<uniform> lighting: Lighting;
@group(0) @binding(4) var<storage> lamps: array<Lamp>;

struct Shaded { normal: vec3f, toEye: vec3f, diffuse: vec3f, f0: vec3f, alpha: f32 }

// GGX, with Hammon's visibility term and Schlick's Fresnel.
fn reflected(at: Shaded, toLight: vec3f, diffuse: vec3f, specular: vec3f) -> vec3f {
  let half = normalize(toLight + at.toEye + 1e-6);
  let nl = saturate(dot(at.normal, toLight));
  let nv = abs(dot(at.normal, at.toEye)) + 1e-4;
  let nh = dot(at.normal, half);
  let k = at.alpha / (1.0 - nh * nh * (1.0 - at.alpha * at.alpha) + 1e-7);
  let visibility = 0.5 / mix(2.0 * nl * nv, nl + nv, at.alpha);
  let grazing = 1.0 - saturate(dot(toLight, half));
  let fresnel = at.f0 + (1.0 - at.f0) * (grazing * grazing * grazing * grazing * grazing);
  return (at.diffuse * diffuse + fresnel * specular * (k * k * visibility)) * nl;
}

fn lampLight(at: Shaded, position: vec3f, lamp: Lamp) -> vec3f {
  let toLamp = fromEye(lamp.cell, lamp.offset) - position;
  let d = max(length(toLamp), 1e-9);
  let cone = saturate((-dot(toLamp, lamp.direction) / d - lamp.cosOuter) / max(lamp.cosInner - lamp.cosOuter, 1e-6));
  if (d > lamp.range || cone == 0.0) { return vec3f(0.0); }
  return reflected(at, toLamp / d, lamp.diffuse, lamp.specular) * pow(cone, lamp.falloff) / dot(lamp.attenuation, vec3f(1.0, d, d * d));
}

// All colours are linear.
fn shade(position: vec3f, normal: vec3f, albedo: vec3f, roughness: f32, metalness: f32) -> vec3f {
  let at = Shaded(normal, towardEye(position), albedo * (1.0 - metalness), mix(vec3f(0.04), albedo, metalness), max(roughness * roughness, 0.004));
  var light = albedo * mix(lighting.ground, lighting.sky, dot(normal, lighting.pole) * 0.5 + 0.5);
  for (var i = 0u; i < ${directionalCount * 3}u; i += 3u) {
    light += reflected(at, lighting.directional[i].xyz, lighting.directional[i + 1u].rgb, lighting.directional[i + 2u].rgb);
  }
  ${hasLamps ? 'for (var i = 0u; i < lighting.lampCount; i++) { light += lampLight(at, position, lamps[i]); }' : ''}
  return light;
}
`;
