// An equirectangular map whose mip levels are blurred for ever rougher surfaces. The last is the diffuse light.
import { blitWgsl } from '../textures/blit.js';

export const WIDTH = 1024;
export const LEVELS = 6;
/** Roughness is the share of the levels, to this power. */
const CURVE = 1.7;

const equirectWgsl = /* wgsl */ `
fn equirectUv(direction: vec3f) -> vec2f {
  return vec2f(atan2(direction.z, direction.x + 1e-12) / 6.2831853 + 0.5, acos(clamp(direction.y, -1.0, 1.0)) / 3.14159265);
}
`;

/** The image's top is toward the camera's `up`, and its middle toward +X. */
export const panoramaWgsl = /* wgsl */ `
${equirectWgsl}
fn panoramaUv(direction: vec3f) -> vec2f {
  let z = normalize(cross(select(vec3f(1, 0, 0), vec3f(0, 1, 0), abs(lighting.pole.x) > 0.99), lighting.pole));
  return equirectUv(direction * mat3x3f(cross(lighting.pole, z), lighting.pole, z));
}
`;

export const environmentWgsl = /* wgsl */ `
@group(0) @binding(9) var environment: texture_2d_array<f32>;
@group(0) @binding(10) var environmentSampler: sampler;
${panoramaWgsl}
fn radiance(direction: vec3f, roughness: f32) -> vec3f {
  let uv = panoramaUv(direction);
  let level = pow(roughness + 1e-9, 1.0 / ${CURVE}) * ${LEVELS - 1}.0;
  return textureSampleLevel(environment, environmentSampler, uv, 0, level).rgb + lighting.ambient;
}
fn irradiance(normal: vec3f) -> vec3f { return radiance(normal, 1.0); }

// A matt dielectric reflects about this much without colouring it. The scene's ambient lights are only diffused.
fn mattAmbient(albedo: vec3f, normal: vec3f) -> vec3f {
  let light = irradiance(normal);
  return albedo * light + (1.0 - albedo) * (light - lighting.ambient) * 0.022;
}
`;

/** Blurs by the GGX lobe of one level, seen head-on. */
export const prefilterWgsl = /* wgsl */ `
${blitWgsl}
${equirectWgsl}
override level = 0.0f;

fn directionOf(uv: vec2f) -> vec3f {
  let angles = vec2f((uv.x - 0.5) * 6.2831853, uv.y * 3.14159265);
  return vec3f(cos(angles.x) * sin(angles.y), cos(angles.y), sin(angles.x) * sin(angles.y));
}

// GGX's distribution, up to a factor, is one over the square of this.
fn spread(nl: f32, alpha2: f32) -> f32 { return (nl * 0.5 + 0.5) * (alpha2 - 1.0) + 1.0; }

// Importance sampling, with each sample read from the mip level of its own solid angle (Křivánek and Colbert).
fn narrowLobe(normal: vec3f, alpha2: f32) -> vec4f {
  let east = normalize(vec3f(-normal.z, 0.0, normal.x));
  let basis = mat3x3f(east, cross(normal, east), normal);
  let count = 2.0 * pow(4.0, level);
  var sum = vec4f();
  for (var i = 0.5; i < count; i += 1.0) {
    let nl = 2.0 * (count - i) / (count + (alpha2 - 1.0) * i) - 1.0;
    if (nl <= 0.0) { break; }
    let turn = (fract(i * 0.618034) - 0.5) * 6.2831853;
    let direction = basis * vec3f(vec2f(cos(turn), sin(turn)) * sqrt(1.0 - nl * nl), nl);
    let side = spread(nl, alpha2) * sqrt(12.566 / (alpha2 * count));
    sum += vec4f(textureSampleLevel(source, linear, equirectUv(direction), log2(side * ${WIDTH}.0 / 3.14159265)).rgb, 1.0) * nl;
  }
  return sum;
}

// Every texel of a small level, since samples would make blotches of a sun.
fn wideLobe(normal: vec3f, alpha2: f32) -> vec4f {
  let mip = 9u - u32(level);
  let size = textureDimensions(source, mip);
  var sum = vec4f();
  for (var i = 0u; i < size.x * size.y; i++) {
    let texel = vec2u(i % size.x, i / size.x);
    let direction = directionOf((vec2f(texel) + 0.5) / vec2f(size));
    let nl = saturate(dot(direction, normal));
    sum += vec4f(textureLoad(source, texel, mip).rgb, 1.0) * (nl * length(direction.xz) / pow(spread(nl, alpha2), 2.0));
  }
  return sum;
}

@fragment fn fragment(in: Fullscreen) -> @location(0) vec4f {
  if (level < 2.0) { return textureSampleLevel(source, linear, in.uv, level); }
  let alpha2 = pow(level / ${LEVELS - 1}.0, ${CURVE * 4});
  var sum: vec4f;
  if (level < 4.0) { sum = narrowLobe(directionOf(in.uv), alpha2); } else { sum = wideLobe(directionOf(in.uv), alpha2); }
  return sum / sum.a;
}
`;
