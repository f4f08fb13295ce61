import { DEPTH_FORMAT } from '../frame.js';
import type { Renderer } from '../renderer.js';
import { idOf } from '../surfaces/materials.js';

export const MASK_FORMAT = 'rgba8unorm';

interface Drawing {
  /** With the layouts and the samples, it tells one pipeline from another. */
  readonly key: string;
  code(): string;
  /** From group 1 on. */
  readonly layouts: GPUBindGroupLayout[];
  readonly samples: number;
  readonly blend: GPUBlendState;
  /** Without one, it draws into the mask. */
  readonly depthCompare?: GPUCompareFunction;
  readonly topology?: GPUPrimitiveTopology;
}

export function outlinePipeline({ gpu, sceneLayout }: Renderer, drawing: Drawing): GPURenderPipeline {
  const { key, code, layouts, samples, blend, depthCompare, topology } = drawing;
  return gpu.once(`outlines ${samples} ${layouts.map(idOf)} ${key}`, (device) => {
    const module = gpu.shader(code(), 'outlines');
    return device.createRenderPipeline({
      label: 'outlines',
      layout: device.createPipelineLayout({ bindGroupLayouts: [sceneLayout, ...layouts] }),
      vertex: { module },
      fragment: { module, targets: [{ format: depthCompare ? gpu.format : MASK_FORMAT, blend }] },
      primitive: { topology },
      depthStencil: depthCompare && { format: DEPTH_FORMAT, depthWriteEnabled: false, depthCompare },
      multisample: { count: samples },
    });
  });
}
