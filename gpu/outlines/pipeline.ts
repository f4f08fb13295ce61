import { describePipeline, type Drawing } from '../pipeline.js';
import type { Renderer } from '../renderer.js';
import { idOf } from '../surfaces/materials.js';

export const MASK_FORMAT = 'rgba8unorm';

interface OutlineDrawing extends Pick<Drawing, 'layouts' | 'samples' | 'blend'> {
  /** With the layouts and the samples, it tells one pipeline from another. */
  readonly key: string;
  code(): string;
  /** Without one, it draws into the mask. */
  readonly depthCompare?: GPUCompareFunction;
  readonly topology?: GPUPrimitiveTopology;
}

export function outlinePipeline(renderer: Renderer, drawing: OutlineDrawing): GPURenderPipeline {
  const { key, code, layouts, samples, blend, depthCompare, topology } = drawing;
  return renderer.gpu.once(`outlines ${samples} ${layouts.map(idOf)} ${key}`, (device) => {
    const descriptor = describePipeline(renderer, { ...drawing, label: 'outlines', code: code() });
    descriptor.primitive = { topology };
    if (!depthCompare) {
      descriptor.fragment!.targets = [{ format: MASK_FORMAT, blend }];
      descriptor.depthStencil = undefined;
    }
    return device.createRenderPipeline(descriptor);
  });
}
