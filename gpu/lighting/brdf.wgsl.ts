// How glTF's metallic-roughness material reflects. Light is scaled by π, so that a white light of intensity 1 shows a matt
// surface's own colour.
import { DEFAULT_STYLE } from '../../src/scene/style.js';

/** The terms that every model of reflection is built from. */
export const brdfWgsl = /* wgsl */ `
// What a material is like at one point, beside its albedo. \`spread\` is how far the normal turns within the pixel.
struct Pbr { normal: vec3f, roughness: f32, metalness: f32, occlusion: f32, emissive: vec3f, spread: f32 }

struct ShadingPoint {
  position: vec3f, unmappedNormal: vec3f, normal: vec3f, toEye: vec3f, diffuse: vec3f, f0: vec3f, alpha: f32, shadowed: bool,
}

fn alphaOf(roughness: f32) -> f32 { return max(roughness * roughness, 0.004); }

fn shadingPoint(position: vec3f, unmappedNormal: vec3f, albedo: vec3f, pbr: Pbr, shadowed: bool) -> ShadingPoint {
  let f0 = mix(vec3f(0.04), albedo, pbr.metalness);
  let diffuse = albedo * (1.0 - pbr.metalness);
  return ShadingPoint(position, unmappedNormal, pbr.normal, towardEye(position), diffuse, f0, alphaOf(pbr.roughness), shadowed);
}

fn pow5(x: f32) -> f32 { return x * x * x * x * x; }
fn schlick(f0: vec3f, f90: f32, cosine: f32) -> vec3f { return f0 + (f90 - f0) * pow5(1.0 - saturate(cosine)); }

// GGX with Hammon's visibility term, times the cosine.
fn ggx(normal: vec3f, toEye: vec3f, toLight: vec3f, half: vec3f, alpha: f32) -> f32 {
  let nl = saturate(dot(normal, toLight));
  let nv = abs(dot(normal, toEye)) + 1e-4;
  let nh = dot(normal, half);
  let k = alpha / (1.0 - nh * nh * (1.0 - alpha * alpha) + 1e-7);
  return k * k * nl * 0.5 / mix(2.0 * nl * nv, nl + nv, alpha);
}

// The share of even light that GGX reflects in one bounce is f0 x + f90 y. The rational fit is MaterialX's.
fn splitSum(nv: f32, roughness: f32) -> vec2f {
  let x = vec3f(1.0, nv, nv * nv);
  let alpha = roughness * roughness;
  let fit = mat3x4f(0.1003, 0.9345, 1, 1, -0.6303, -2.323, -1.765, 0.2281, 29.34, 1.424, 28.96, 13.08) * x
    + mat3x4f(9.748, 2.229, 8.263, 15.94, -2.038, -3.748, 11.53, -55.83, -26.44, 1.436, -36.11, 54.9) * x * alpha
    + mat3x4f(-8.245, -0.7684, -7.507, 41.26, 19.99, 0.2913, 15.86, 300.2, -5.448, 0.6286, 33.37, -285.1) * x * (alpha * alpha);
  return saturate(fit.xy / fit.zw);
}

// The same over all bounces (Fdez-Agüera), so that rough metal keeps its energy.
fn reflectance(f0: vec3f, f90: f32, split: vec2f) -> vec3f {
  return (f0 * split.x + f90 * split.y) / (1.0 - saturate(1.0 - split.x - split.y) * mix(f0, vec3f(1.0), 1.0 / 21.0));
}

// A rough surface's lobe leans toward its normal.
fn mirroredLight(normal: vec3f, toEye: vec3f, roughness: f32) -> vec3f {
  let alpha = roughness * roughness;
  return radiance(normalize(mix(reflect(-toEye, normal), normal, alpha * alpha)), roughness);
}

// What is finer than a pixel counts as roughness, so that reflections do not sparkle.
fn filtered(roughness: f32, pbr: Pbr) -> f32 { return min(max(roughness, 0.045) + pbr.spread, 1.0); }
`;

/** What one light gives, times the cosine, and what all around gives. A surface that is not `glossy` has the default material. */
export const standardWgsl = /* wgsl */ `
fn standardBrdf(at: ShadingPoint, toLight: vec3f, diffuse: vec3f, specular: vec3f) -> vec3f {
  let half = normalize(toLight + at.toEye + 1e-6);
  let highlight = schlick(at.f0, 1.0, dot(toLight, half)) * ggx(at.normal, at.toEye, toLight, half, at.alpha);
  return at.diffuse * diffuse * saturate(dot(at.normal, toLight)) + highlight * specular;
}

// A dielectric's reflection has lost its shape by the default roughness, where the cheaper matt term stands for it.
fn standardAmbient(at: ShadingPoint, albedo: vec3f, pbr: Pbr, glossy: bool) -> vec3f {
  let matt = mattAmbient(albedo, at.normal);
  if (!glossy) { return matt; }
  let roughness = filtered(pbr.roughness, pbr);
  let split = splitSum(saturate(dot(at.normal, at.toEye)), roughness);
  let mirrored = mirroredLight(at.normal, at.toEye, roughness);
  let polished = mix(albedo * irradiance(at.normal), mirrored, reflectance(vec3f(0.04), 1.0, split));
  let dielectric = mix(matt, polished, saturate((${DEFAULT_STYLE.roughness} - pbr.roughness) * 4.0));
  return mix(dielectric, mirrored * reflectance(albedo, 1.0, split), pbr.metalness) * pbr.occlusion;
}
`;
