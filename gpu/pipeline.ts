import { DEPTH_FORMAT } from './frame.js';
import type { Renderer } from './renderer.js';

export interface Drawing {
  readonly label: string;
  readonly code: string;
  /** From group 1 on. */
  readonly layouts: readonly GPUBindGroupLayout[];
  readonly samples: number;
  readonly blend?: GPUBlendState;
  /** Default: only what does not blend. */
  readonly writesDepth?: boolean;
  readonly depthCompare?: GPUCompareFunction;
}

/** A pipeline that draws into the picture. */
export function describePipeline({ gpu, sceneLayout }: Renderer, drawing: Drawing): GPURenderPipelineDescriptor {
  const { label, code, layouts, samples, blend, writesDepth = !blend, depthCompare = 'greater-equal' } = drawing;
  const module = gpu.shader(code, label);
  return {
    label,
    layout: gpu.device.createPipelineLayout({ bindGroupLayouts: [sceneLayout, ...layouts] }),
    vertex: { module },
    fragment: { module, targets: [{ format: gpu.format, blend }] },
    depthStencil: { format: DEPTH_FORMAT, depthWriteEnabled: writesDepth, depthCompare },
    multisample: { count: samples },
  };
}
