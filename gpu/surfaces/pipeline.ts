// The pipelines that draw opaque triangles, wherever their vertices come from.
import { isMirrored } from '../../src/camera/view.js';
import { type Frame } from '../frame.js';
import { describePipeline } from '../pipeline.js';
import type { Renderer } from '../renderer.js';
import { opaqueWgsl } from './opaque.wgsl.js';
import { CLIPPED, DATA_MAPS, DOUBLE_SIDED, INSIDE_OUT, NO_DECALS, NO_SHADOW, UNLIT } from './surface.wgsl.js';

/** One way to draw surfaces: into the picture, a shadow map, or as a painter of cuts wants. */
export interface Variant {
  readonly entryPoint: string;
  readonly samples: number;
  readonly mirrored: boolean;
  /** It draws what has none of the features `without` and all of `only`. */
  readonly without: number;
  readonly only: number;
  /** For a pass whose target is not the picture, and that has no depth. */
  readonly format?: GPUTextureFormat;
  /** Its group 3. */
  readonly extra?: { readonly layout: GPUBindGroupLayout; readonly group: GPUBindGroup };
  adapt?(descriptor: GPURenderPipelineDescriptor, features: number): void;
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

/** `unpainted` is `NO_DECALS` for what is drawn after decals, or 0. */
export const opaqueVariant = ({ samples, view }: Frame, unpainted: number): Variant => ({
  entryPoint: 'fragment',
  samples,
  mirrored: isMirrored(view),
  without: NO_DECALS - unpainted,
  only: unpainted,
});

const primitiveOf = (features: number, mirroredView: boolean): GPUPrimitiveState => ({
  cullMode: features & DOUBLE_SIDED ? 'none' : 'back',
  frontFace: !(features & INSIDE_OUT) === mirroredView ? 'cw' : 'ccw',
});

/** Undefined where these features draw nothing in this variant. */
export function surfacePipeline(
  renderer: Renderer,
  allFeatures: number,
  source: Source,
  { entryPoint, samples, mirrored, without, only, extra, adapt }: Variant,
): GPURenderPipeline | undefined {
  const { gpu, lighting, sourcesLayout } = renderer;
  // The code for cuts has failed to load.
  if (allFeatures & CLIPPED && !renderer.clips.active) return undefined;
  if ((allFeatures & (without | only)) !== only) return undefined;
  const features = allFeatures & ~(NO_DECALS | (lighting.shadows ? 0 : NO_SHADOW));
  // Only the parts of the lighting that it runs, so that a new light or a model's first map compiles no more than it must.
  const lit = entryPoint === 'shadow' || `${features & UNLIT || lighting.shadeKey} ${features & DATA_MAPS && !lighting.maps}`;
  const key = `${entryPoint} ${features} ${samples} ${mirrored} ${lit} ${source.key}`;
  return gpu.once(key, (device) => {
    const code = opaqueWgsl(features, source.wgsl(), samples, renderer);
    const layouts = [sourcesLayout, source.layout, ...(extra ? [extra.layout] : [])];
    const descriptor = describePipeline(renderer, { label: `opaque ${entryPoint}`, code, layouts, samples });
    descriptor.vertex.entryPoint = 'vertex';
    descriptor.fragment!.entryPoint = entryPoint;
    descriptor.primitive = primitiveOf(features, mirrored);
    adapt?.(descriptor, features);
    return device.createRenderPipeline(descriptor);
  });
}
