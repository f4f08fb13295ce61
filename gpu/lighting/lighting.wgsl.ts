import { MOST_UNRANGED } from '../../src/lights/light.js';
import { DEFAULT_STYLE } from '../../src/scene/style.js';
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
  directional: `array<vec4f, ${MOST_UNRANGED * 3}>`,
  shadows: `array<vec4f, ${MOST_SHADOW_MAPS * SHADOW_VECTORS}>`,
});

/** What the lighting shader is made of. A missing part costs nothing. */
export interface Parts {
  /** For each directional light, whether it may have a shadow. */
  readonly suns: readonly boolean[];
  readonly lamps: string;
  /** Defines `shadowAt(shadow: f32, position: vec3f, normal: vec3f, toLight: vec3f) -> f32`. */
  readonly shadows?: string;
  /** Defines `surroundings(direction: vec3f, roughness: f32) -> vec3f` and `irradiance(normal: vec3f) -> vec3f`. */
  readonly surroundings: string;
  /** Defines `applyMaps`, as in data-maps.ts. */
  readonly maps?: string;
}

const noMapsWgsl = /* wgsl */ `
fn applyMaps(made: ptr<function, Finish>, surface: Surface, material: u32, features: u32, side: f32) -> vec3f { return vec3f(1.0); }
`;

export const ambientWgsl = /* wgsl */ `
fn irradiance(normal: vec3f) -> vec3f { return lighting.sky; }
fn surroundings(direction: vec3f, roughness: f32) -> vec3f { return lighting.sky; }
`;

/** A bright ceiling over a dim floor, with three soft boxes that follow the camera. Roughness blurs them all. */
export const studioWgsl = /* wgsl */ `
fn irradiance(normal: vec3f) -> vec3f { return mix(lighting.ground, lighting.sky, dot(normal, lighting.pole) * 0.5 + 0.5); }

fn softBox(direction: vec3f, toward: vec3f, size: f32, blur: f32) -> f32 {
  let within = 1.0 - smoothstep(size - blur, size + blur, distance(direction, normalize(toward)));
  return within * size * size / (size * size + blur * blur * 0.3);
}

fn surroundings(direction: vec3f, roughness: f32) -> vec3f {
  let blur = 0.03 + roughness * (0.3 + roughness);
  let height = dot(direction, lighting.pole);
  let above = smoothstep(-blur, blur, height + 0.1);
  let room = mix(0.3 - 0.25 * height, 0.8 - 0.2 * height, above) * (1.0 - 0.3 * dot(direction, frame.right));
  let key = softBox(direction, lighting.directional[0].xyz, 0.36, blur);
  let fill = softBox(direction, frame.right - frame.forward * 0.35 + lighting.pole * 0.15, 0.3, blur);
  let rim = softBox(direction, frame.forward - frame.right * 0.6 + lighting.pole * 0.7, 0.35, blur);
  return vec3f(room + (key * 1.6 + fill * 1.3 + rim) * (1.0 - roughness) * (1.0 - roughness * 0.5));
}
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
export const lightingWgsl = ({ suns, lamps, shadows, surroundings, maps }: Parts): string => /* wgsl */ `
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
${maps ?? noMapsWgsl}

// All colours are linear. \`plain\` is the normal before any map, and a surface that is not \`glossy\` has the default finish.
fn shade(position: vec3f, plain: vec3f, albedo: vec3f, made: Finish, glossy: bool, shadowed: bool) -> vec3f {
  let f0 = mix(vec3f(0.04), albedo, made.metalness);
  let alpha = max(made.roughness * made.roughness, 0.004);
  let at = Shaded(position, plain, made.normal, towardEye(position), albedo * (1.0 - made.metalness), f0, alpha, shadowed);
  var light = at.diffuse * irradiance(at.normal);
  if (glossy) {
    // A coat's reflection fades out by the default roughness, where the diffuse term stands for it.
    let gloss = saturate((${DEFAULT_STYLE.roughness} - made.roughness) * 2.5);
    let edge = (1.0 - made.roughness) * fifthPower(1.0 - saturate(dot(at.normal, at.toEye)));
    let coat = mix(0.04, 1.0, edge) * gloss;
    let mirrored = normalize(mix(reflect(-at.toEye, at.normal), at.normal, alpha * alpha * 0.9));
    light = light * (1.0 - coat) +
      surroundings(mirrored, made.roughness) * mix(vec3f(coat), mix(albedo, vec3f(1.0), edge), made.metalness);
    light *= made.occlusion;
  }
  ${sunsWgsl(suns)}
  ${lamps && 'light += lampsLight(at);'}
  return light;
}
`;
