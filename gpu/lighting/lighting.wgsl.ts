import { MAX_UNRANGED_LIGHTS } from '../../src/lights/light.js';
import { struct } from '../struct.js';

const MOST_SHADOW_MAPS = 32;
/** Vectors for each shadow map: its matrix, then what `shadows.wgsl.ts` says. */
export const SHADOW_VECTORS = 6;
export const MOST_GRIDS = 8;

export const LIGHTING = struct('Lighting', {
  /** Ambient light from above and from below, along `pole`. */
  sky: 'vec3f',
  /** How many of the first lamps reach everywhere. */
  unranged: 'u32',
  ground: 'vec3f',
  gridCount: 'u32',
  pole: 'vec3f',
  /** Where the grids' buckets start among the lamps, in words, and their count less one. */
  buckets: 'vec2u',
  /** For each grid: the eye in cells, and cells to a unit. */
  grids: `array<vec4f, ${MOST_GRIDS}>`,
  /** Three for each directional light: the way toward it with its shadow, its diffuse colour and its specular colour. */
  directional: `array<vec4f, ${MAX_UNRANGED_LIGHTS * 3}>`,
  shadows: `array<vec4f, ${MOST_SHADOW_MAPS * SHADOW_VECTORS}>`,
});

/** What the lighting shader is made of. A missing part costs nothing. */
export interface Parts {
  /** For each directional light, whether it may have a shadow. */
  readonly suns: readonly boolean[];
  readonly lamps: string;
  /** Defines `shadowAt(shadow: f32, position: vec3f, normal: vec3f, toLight: vec3f) -> f32`. */
  readonly shadows?: string;
  /** Defines `irradiance(normal: vec3f) -> vec3f`. An environment's also has `surroundings`, as in finishes.wgsl.ts. */
  readonly surroundings: string;
  /** From `glossWgsl`, or empty. */
  readonly gloss: string;
}

export const ambientWgsl = /* wgsl */ `
fn irradiance(normal: vec3f) -> vec3f { return lighting.sky; }
`;

export const studioWgsl = /* wgsl */ `
fn irradiance(normal: vec3f) -> vec3f { return mix(lighting.ground, lighting.sky, dot(normal, lighting.pole) * 0.5 + 0.5); }
`;

/** So many directional lights are written out one by one, which reads their values from fixed places. */
const MOST_UNROLLED = 4;

const sunWgsl = (at: string | number, shadow: boolean): string => /* wgsl */ `
  light += reflected(at, lighting.directional[${at}].xyz, lighting.directional[${at} + 1].rgb, lighting.directional[${at} + 2].rgb,
    ${shadow ? `lighting.directional[${at}].w` : '0.0'});`;

const sunsWgsl = (suns: readonly boolean[]): string =>
  suns.length > MOST_UNROLLED || suns.filter(Boolean).length > 1
    ? `for (var i = 0; i < ${suns.length * 3}; i += 3) { ${sunWgsl('i', true)} }`
    : suns.map((shadow, index) => sunWgsl(index * 3, shadow)).join('');

/** Gives `shade`. Light is scaled by π, so that a white light of intensity 1 shows a matt surface's own colour. */
export const lightingWgsl = ({ suns, lamps, shadows, surroundings, gloss }: Parts): string => /* wgsl */ `
${LIGHTING.wgsl}
@group(0) @binding(4) var<uniform> lighting: Lighting;

struct Finish { normal: vec3f, roughness: f32, metalness: f32, occlusion: f32, emissive: vec3f }
struct Shaded {
  position: vec3f, plain: vec3f, normal: vec3f, toEye: vec3f, diffuse: vec3f, f0: vec3f, alpha: f32, shadowed: bool,
}

fn fifthPower(x: f32) -> f32 { return x * x * x * x * x; }

// GGX, with Hammon's visibility term and Schlick's Fresnel.
fn reflected(at: Shaded, toLight: vec3f, diffuse: vec3f, specular: vec3f, shadow: f32) -> vec3f {
  let half = normalize(toLight + at.toEye + 1e-6);
  var nl = saturate(dot(at.normal, toLight));
  let nv = abs(dot(at.normal, at.toEye)) + 1e-4;
  let nh = dot(at.normal, half);
  let k = at.alpha / (1.0 - nh * nh * (1.0 - at.alpha * at.alpha) + 1e-7);
  let visibility = 0.5 / mix(2.0 * nl * nv, nl + nv, at.alpha);
  let fresnel = at.f0 + (1.0 - at.f0) * fifthPower(1.0 - saturate(dot(toLight, half)));
  ${shadows ? 'if (at.shadowed && shadow > 0.0 && nl > 0.0) { nl *= shadowAt(shadow, at.position, at.plain, toLight); }' : ''}
  return (at.diffuse * diffuse + fresnel * specular * (k * k * visibility)) * nl;
}
${surroundings}
${shadows ?? ''}
${lamps}
${gloss}

// All colours are linear. \`plain\` is the normal before any map, and a surface that is not \`glossy\` has the default finish.
fn shade(position: vec3f, plain: vec3f, albedo: vec3f, made: Finish, glossy: bool, shadowed: bool) -> vec3f {
  let f0 = mix(vec3f(0.04), albedo, made.metalness);
  let alpha = max(made.roughness * made.roughness, 0.004);
  let at = Shaded(position, plain, made.normal, towardEye(position), albedo * (1.0 - made.metalness), f0, alpha, shadowed);
  var light = at.diffuse * irradiance(at.normal);
  ${gloss && 'if (glossy) { light = glossed(light, at, albedo, made); }'}
  ${sunsWgsl(suns)}
  ${lamps && 'light += lampsLight(at);'}
  return light;
}
`;
