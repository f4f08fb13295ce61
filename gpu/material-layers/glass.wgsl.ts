// Light that comes through a surface: KHR_materials_transmission, volume and dispersion.
import { CLEAR_ROUGHNESS } from '../../src/scene/material.js';

export const glassWgsl = /* wgsl */ `
@group(0) @binding(12) var backdrop: texture_2d_array<f32>;

// Four taps hide the squares of a small mip level.
fn backdropAt(position: vec3f, level: f32) -> vec4f {
  let clip = toClip(position);
  let uv = clip.xy / max(clip.w, 1e-20) * vec2f(0.5, -0.5) + 0.5;
  let reach = (exp2(level) - 1.0) * 0.55 / frame.size;
  var sum = vec4f();
  for (var tap = 0u; tap < 4u; tap++) {
    sum += textureSampleLevel(backdrop, clamping, uv + reach * (vec2f(vec2u(tap & 1u, tap >> 1u)) * 2.0 - 1.0), 0, level);
  }
  return sum / 4.0;
}

// Where the line of sight leaves the volume. With dispersion, red, green and blue each go their own way.
fn refractedBackdrop(at: ShadingPoint, thickness: f32, roughness: f32) -> vec4f {
  let ior = select(factors.indices.r, 1e6, factors.indices.r == 0.0);
  let level = log2(max(frame.size.x, frame.size.y)) * roughness * saturate(ior * 2.0 - 2.0);
  let spread = (ior - 1.0) * 0.025 * factors.volume.b;
  let reach = select(0, 1, spread * thickness > 0.0);
  var sum = vec4f();
  for (var band = -reach; band <= reach; band++) {
    let inside = refract(-at.toEye, at.normal, 1.0 / max(ior + spread * f32(band), 1.0));
    let channels = select(vec4f(1.0), vec4f(vec3f(vec3i(-1, 0, 1) == vec3i(band)), 1.0 / 3.0), reach > 0);
    sum += backdropAt(at.position + inside * thickness, level) * channels;
  }
  return sum;
}

// About the light that tone mapping shows as this colour. White would take infinite light, so the brightest colours fall short.
fn lightBehind(color: vec3f) -> vec3f {
  if (lighting.neutral == 0u) { return color; }
  let peak = clamp(maxOf(color.rgbb), 0.76, 0.9);
  let expanded = color * (0.0576 / (1.0 - peak) + 0.52) / peak;
  return expanded + min(0.4 * sqrt(min(min(expanded.r, expanded.g), expanded.b)) - min(min(expanded.r, expanded.g), min(expanded.b, 0.04)), 0.04);
}

// Adds a surface's own exposed light to its share of a colour that is tone-mapped already. The last term gives back what
// \`lightBehind\` loses, so that clear glass changes no colour.
fn seenThrough(own: vec3f, share: vec3f, color: vec3f) -> vec3f {
  let behind = lightBehind(color);
  return toSrgb(saturate(toneCurve(own + share * behind) + share * (color - toneCurve(behind))));
}

// Gives straight linear colour, and sets \`glassAlpha\`. The colour is right over the backdrop and over a white page, and as much
// of it as can be is left to blending: all that all three channels let through, wherever what lies under the pixel is what shows.
fn throughGlass(at: ShadingPoint, pbr: Pbr, light: vec3f, transmittance: vec3f, material: u32) -> vec3f {
  let thickness = factors.volume.g * meshScale;
  let clear = factors.volume.g == 0.0 && materials[material].roughness <= ${CLEAR_ROUGHNESS + 1e-6};
  let behind = refractedBackdrop(at, thickness, select(min(pbr.roughness + pbr.spread, 1.0), 0.0, clear));
  // The page lies only straight behind, so a volume shows less of it the more it bends light. Else it would vanish on white.
  let straight = dot(refract(-at.toEye, at.normal, 1.0 / max(factors.indices.r, 1.0)), -at.toEye);
  let astray = (1.0 - straight * straight * straight) * (1.0 - behind.a) * f32(thickness > 0.0);
  let share = transmittance * exp(-factors.absorption.rgb * thickness) * (1.0 - astray);
  let own = light * lighting.exposure;
  let passed = saturate(seenThrough(own, share, vec3f(1.0)) - toSrgb(toneCurve(own)));
  let kept = min(min(passed.r, passed.g), passed.b);
  let blended = kept * select(vec4f(1.0 - behind.a), vec4f(toSrgb(behind.rgb), 1.0), clear);
  glassAlpha = max(1.0 - blended.a, 1e-4);
  return toLinear(saturate((seenThrough(own, share, behind.rgb) - blended.rgb) / glassAlpha));
}
`;
