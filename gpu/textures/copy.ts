import type { Gpu } from '../device.js';
import { copyWgsl } from '../fullscreen.wgsl.js';

/** Draws one view over the whole of another. `result` is a WGSL expression of `color`. */
export function copyView(
  gpu: Gpu,
  encoder: GPUCommandEncoder,
  from: GPUTextureView,
  to: GPUTextureView,
  format: GPUTextureFormat,
  result = 'color',
): void {
  const pipeline = gpu.once(`copy ${format} ${result}`, (device) => {
    const module = gpu.shader(copyWgsl(result), 'copy');
    return device.createRenderPipeline({
      label: 'copy',
      layout: 'auto',
      vertex: { module },
      fragment: { module, targets: [{ format }] },
    });
  });
  const sampler = gpu.once('bilinear', (device) => device.createSampler({ minFilter: 'linear', magFilter: 'linear' }));
  const entries = [from, sampler].map((resource, binding) => ({ binding, resource }));
  const pass = encoder.beginRenderPass({ label: 'copy', colorAttachments: [{ view: to, loadOp: 'clear', storeOp: 'store' }] });
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, gpu.device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
  pass.draw(3);
  pass.end();
}

export function makeMipmaps(gpu: Gpu, encoder: GPUCommandEncoder, texture: GPUTexture, layer = 0): void {
  const level = (baseMipLevel: number): GPUTextureView =>
    texture.createView({ dimension: '2d', baseMipLevel, mipLevelCount: 1, baseArrayLayer: layer, arrayLayerCount: 1 });
  for (let mip = 1; mip < texture.mipLevelCount; mip++) copyView(gpu, encoder, level(mip - 1), level(mip), texture.format);
}
