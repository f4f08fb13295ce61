import { HAS_MAP } from '../surfaces/surface.wgsl.js';

export const alphaTestWgsl = /* wgsl */ `
// The share of a pixel that passes the alpha test. \`alpha\` is all but the map's, whose smaller mip levels hold that share already.
fn alphaTest(alpha: f32, mapAlpha: f32, surface: Surface, material: u32, features: u32) -> f32 {
  let cutoff = materials[material].cutoff;
  let margin = alpha * mapAlpha - cutoff;
  let near = select(saturate(margin / max(fwidth(margin), 1e-6) + 0.5), 1.0, margin == 0.0 || cutoff <= 0.0);
  if (!has(features, ${HAS_MAP}u) || cutoff <= 0.0) { return near; }
  let uv = mapUv(surface.uv, material, 0u);
  let texels = uv * vec2f(textureDimensions(images));
  let level = log2(max(length(dpdx(texels)), length(dpdy(texels))) + 1e-9);
  // The level is given, since anisotropic filtering may reach down to the first.
  let far = textureSampleLevel(images, sampler0, uv, u32(materials[material].maps[0].w), max(level - 1.0, 1.0)).a;
  return mix(near, far * step(cutoff, alpha), saturate(level));
}
`;
