import type { Gpu } from '../device.js';

/** Mipmapped. `nearest` shows magnified texels as squares; WebGPU then allows no anisotropy. */
export const samplerOf = (gpu: Gpu, [u, v = u]: readonly GPUAddressMode[], nearest = false): GPUSampler =>
  gpu.once(`sampler ${u} ${v} ${nearest}`, (device) =>
    device.createSampler({
      addressModeU: u,
      addressModeV: v,
      magFilter: nearest ? 'nearest' : 'linear',
      minFilter: 'linear',
      mipmapFilter: 'linear',
      maxAnisotropy: nearest ? 1 : 8,
    }),
  );
