// The light from all around where a scene has no environment: the default studio's, or else the even light of its ambient lights.
// The studio is a formula and not an image, so that it costs no memory and nothing to prepare.

export const studioWgsl = /* wgsl */ `
fn irradiance(normal: vec3f) -> vec3f { return lighting.ambient + dot(normal, lighting.gradient); }

// Tone mapping takes away the light that a dielectric reflects, so the studio gives that to every side alike.
fn mattAmbient(albedo: vec3f, normal: vec3f) -> vec3f { return albedo * irradiance(normal) + lighting.studio * 0.028; }

// From -1 to 1: an edge, blurred by GGX's distribution of slopes.
fn blurredEdge(x: vec4f) -> vec4f { return x * inverseSqrt(1.0 + x * x); }
fn blurredBand(offset: vec4f, half: vec4f, blur: f32) -> vec4f {
  return (blurredEdge((offset + half) / blur) - blurredEdge((offset - half) / blur)) * 0.5;
}

// How much of a lobe each of four panels covers. The columns are their bearings, elevations, half widths and half heights.
fn panels(angles: vec2f, blur: vec2f, four: mat4x4f) -> vec4f {
  let turn = PI - abs(abs(four[0] - angles.x) - PI);
  return blurredBand(turn, four[2], blur.x) * blurredBand(four[1] - angles.y, four[3], blur.y);
}

// A pale room that turns with the camera, with four soft boxes, of which the first is the key light, and four dark screens.
fn radiance(direction: vec3f, roughness: f32) -> vec3f {
  if (lighting.studio == 0.0) { return lighting.ambient; }
  let d = direction * mat3x3f(lighting.right, lighting.pole, cross(lighting.right, lighting.pole));
  let level = length(d.xz) + 1e-4;
  let angles = vec2f(atan2(d.x, d.z + 1e-9), atan2(d.y, level));
  let blur = (0.004 + roughness * roughness * 1.2) / vec2f(level, 1.0);
  let boxes = panels(angles, blur, mat4x4f(-0.6, 1.15, 2.65, -2.0, 0.72, 0.35, 0.65, 0.35, 0.3, 0.13, 0.3, 0.09, 0.2, 0.33, 0.16, 0.36));
  let screens = panels(angles, blur, mat4x4f(0.62, -1.35, 1.9, -2.75, -0.05, 0.0, 0.1, -0.05, 0.17, 0.24, 0.28, 0.3, 0.25, 0.32, 0.42, 0.24));
  let above = blurredEdge(vec4f((d.y + 0.25) / (blur.y + 0.015))).x * 0.5 + 0.5;
  // Pools of light on the ceiling keep chrome from looking like grey paint.
  let ceiling = 0.6 + 0.5 * saturate(d.y) * sin(6.0 * d.x + 3.0 * d.z) / (1.0 + 8.0 * blur.y);
  let room = mix(0.3 - 0.2 * d.y, ceiling, above) * (1.0 + 0.25 * d.z) * (1.0 - dot(screens, vec4f(0.7, 0.85, 0.8, 0.75)));
  let matt = irradiance(direction).x + saturate(dot(direction, lighting.key));
  return vec3f(mix(room + dot(boxes, vec4f(12.0, 9.0, 12.0, 10.0)), matt, smoothstep(0.3, 1.0, roughness)));
}
`;
