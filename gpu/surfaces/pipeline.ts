// The pipelines that draw opaque triangles, wherever their vertices come from.
import { DEPTH_FORMAT } from '../frame.js';
import type { Renderer } from '../renderer.js';
import { opaqueWgsl } from './opaque.wgsl.js';
import { CLIPPED, DATA_MAPS, DOUBLE_SIDED, INSIDE_OUT, MASKED, NO_DECALS, NO_SHADOW, UNLIT } from './surface.wgsl.js';

export interface Variant {
  /** `cap` closes the cuts of what `fragment` has drawn. */
  readonly entryPoint: 'fragment' | 'cap' | 'shadow';
  readonly samples: number;
  readonly mirrored: boolean;
}

/** Where a draw's vertices come from. */
export interface Source {
  /** Differs whenever the others do. */
  readonly key: string;
  /** Its group 2. */
  readonly layout: GPUBindGroupLayout;
  /** As `opaqueWgsl` takes it. */
  wgsl(): string;
}

export const SHADOW: Variant = { entryPoint: 'shadow', samples: 1, mirrored: false };

/** The draws of the opaque pass. */
export const opaqueVariants = (samples: number, mirrored: boolean): Variant[] =>
  (['fragment', 'cap'] as const).map((entryPoint) => ({ entryPoint, samples, mirrored }));

export const primitiveOf = (features: number, mirroredView: boolean): GPUPrimitiveState => ({
  cullMode: features & DOUBLE_SIDED ? 'none' : 'back',
  frontFace: !(features & INSIDE_OUT) === mirroredView ? 'cw' : 'ccw',
});

/** Undefined where these features draw nothing in this variant. */
export function surfacePipeline(
  renderer: Renderer,
  allFeatures: number,
  source: Source,
  { entryPoint, samples, mirrored }: Variant,
): GPURenderPipeline | undefined {
  const { gpu, lighting, sceneLayout, sourcesLayout } = renderer;
  // The code for cuts has failed to load.
  if (allFeatures & CLIPPED && !renderer.clips.active) return undefined;
  const cap = entryPoint === 'cap';
  const shadow = entryPoint === 'shadow';
  if (cap ? (allFeatures & (CLIPPED | DOUBLE_SIDED | MASKED)) !== CLIPPED : shadow && allFeatures & NO_SHADOW) return undefined;
  const features = allFeatures & ~(NO_DECALS | (lighting.shadows ? 0 : NO_SHADOW));
  // Only the parts of the lighting that it runs, so that a new light or a model's first map compiles no more than it must.
  const lit = shadow || `${features & UNLIT || lighting.shadeKey} ${features & DATA_MAPS && !lighting.maps}`;
  const key = `${entryPoint} ${features} ${samples} ${mirrored} ${lit} ${source.key}`;
  return gpu.once(key, (device) => {
    const depthOnly = shadow && !(features & (MASKED | CLIPPED));
    const module = gpu.shader(opaqueWgsl(features, source.wgsl(), samples, renderer), 'opaque');
    return device.createRenderPipeline({
      label: `opaque ${entryPoint}`,
      layout: device.createPipelineLayout({ bindGroupLayouts: [sceneLayout, sourcesLayout, source.layout] }),
      vertex: { module, entryPoint: cap ? 'capVertex' : 'vertex' },
      fragment: depthOnly ? undefined : { module, entryPoint, targets: shadow ? [] : [{ format: gpu.format }] },
      primitive: shadow ? {} : { ...primitiveOf(features, mirrored), ...(cap && { cullMode: 'front' }) },
      depthStencil: {
        format: DEPTH_FORMAT,
        depthWriteEnabled: true,
        depthCompare: 'greater-equal',
        depthBiasSlopeScale: cap ? 0.25 : 0,
      },
      multisample: { count: samples },
    });
  });
}
