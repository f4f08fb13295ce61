// Drawing one texture over another: copies, mipmaps and filters.
import { fullscreenWgsl } from '../common.wgsl.js';
import type { Frame } from '../frame.js';
import { FRAGMENT, type Layout, SAMPLER_ENTRY } from '../layout.js';
import type { RenderSpec } from '../pipelines.js';

const LAYOUT: Layout = [{ visibility: FRAGMENT, texture: {} }, SAMPLER_ENTRY];

/** Declares what a blit's `fragment(in: Fullscreen)` reads. */
export const blitWgsl = /* wgsl */ `
${fullscreenWgsl}
@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var linear: sampler;
`;

const copyWgsl = /* wgsl */ `
${blitWgsl}

// With a cutoff, alpha becomes the share of texels that pass it, so that a cut-out keeps its coverage from far away.
@fragment fn fragment(in: Fullscreen) -> @location(0) vec4f {
  let copy = textureSample(source, linear, in.uv);
  if (in.instance == 0u) { return copy; }
  let size = vec2f(textureDimensions(source));
  var sum = vec4f();
  for (var corner = 0u; corner < 4u; corner++) {
    let texel = textureLoad(source, vec2u(min(in.uv * size + vec2f(vec2u(corner & 1u, corner >> 1u)) - 0.5, size - 1.0)), 0);
    if (texel.a * 255.0 > f32(in.instance) - 0.5) { sum += texel / texel.a; }
  }
  return sum / 4.0;
}
`;

/** `cutoff` is the least alpha that counts, from 1 to 255. */
export type Blit = (encoder: GPUCommandEncoder, from: GPUTextureView, to: GPUTextureView, cutoff?: number) => void;

/** A copy at any size, unless `spec` has other code. It does nothing while its pipeline compiles, or if that was refused. */
export function blitter(frame: Frame, format: GPUTextureFormat, spec?: Partial<RenderSpec>): Blit {
  const { gpu } = frame.scene;
  const pipeline = frame.compile({ label: 'images', code: copyWgsl, layouts: [LAYOUT], format, ...spec });
  return (encoder, from, view, cutoff = 0) => {
    if (!pipeline) return;
    // Only the environment's filters reach round the side.
    const addressModeU = spec?.code ? 'repeat' : 'clamp-to-edge';
    const sampler = gpu.sampler({ addressModeU, minFilter: 'linear', magFilter: 'linear', mipmapFilter: 'linear' });
    const loadOp = spec?.blend ? 'load' : 'clear';
    const pass = encoder.beginRenderPass({ colorAttachments: [{ view, loadOp, storeOp: 'store' }] });
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, gpu.bindGroup(LAYOUT, from, sampler));
    pass.draw(3, 1, 0, cutoff);
    pass.end();
  };
}

export const mipLevelsFor = (width: number, height: number): number => 32 - Math.clz32(Math.max(width, height));

export const levelView = (texture: GPUTexture, baseMipLevel: number, baseArrayLayer = 0): GPUTextureView =>
  texture.createView({ dimension: '2d', baseMipLevel, mipLevelCount: 1, baseArrayLayer, arrayLayerCount: 1 });

export function makeMipmaps(copy: Blit, encoder: GPUCommandEncoder, texture: GPUTexture, layer = 0, cutoff = 0): void {
  for (let level = 1; level < texture.mipLevelCount; level++) {
    copy(encoder, levelView(texture, level - 1, layer), levelView(texture, level, layer), level === 1 ? cutoff : 0);
  }
}
