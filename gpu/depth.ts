// Reading the depth buffer. A pass cannot sample its own attachment, so those that test depth too read a resolved copy.
import { fullscreenWgsl } from './common.wgsl.js';
import { type Draw, type Frame, ORDER } from './frame.js';
import { memoize } from './memoize.js';
import { DEPTH_FORMAT } from './pipelines.js';
import { type Bindings, program } from './program.js';

/** Binds the depth attachment as `depthTexture`, for a step that does not attach it; or another target of as many samples. */
export const depthBinding = ({ samples, depth }: Frame, name = 'depthTexture', view = depth): Bindings => ({
  [`var ${name}: ${samples > 1 ? 'texture_depth_multisampled_2d' : 'texture_depth_2d'}`]: view,
});

/** Reads a `depthTexture` of so many samples. One stands for all four. */
export const readDepthWgsl = (samples: number): string => /* wgsl */ `
fn opaqueSample(pixel: vec2i, index: u32) -> f32 {
  return textureLoad(depthTexture, clamp(pixel, vec2i(0), vec2i(frame.size) - 1), index & ${samples - 1}u);
}

fn opaqueDepths(p: vec2i) -> vec4f { return vec4f(opaqueSample(p, 0u), opaqueSample(p, 1u), opaqueSample(p, 2u), opaqueSample(p, 3u)); }
`;

const resolveWgsl = memoize(
  (samples: number) => /* wgsl */ `
${fullscreenWgsl}
${readDepthWgsl(samples)}

@fragment fn fragment(in: Fullscreen) -> @builtin(frag_depth) f32 { return maxOf(opaqueDepths(vec2i(in.position.xy))); }
`,
);

/**
 * Gives a `texture_depth_2d` of each pixel's nearest surface, or 0 where there is none. Lines are not in it. Steps after
 * `ORDER.surfaceDepth` and effects may read it. Call it from a pass.
 */
export function resolveSurfaceDepth(frame: Frame): GPUTextureView {
  if (frame.surfaceDepth) return frame.surfaceDepth;
  const view = (frame.surfaceDepth = frame.viewport.target('surface depth', DEPTH_FORMAT, 1));
  const state = { format: null, samples: 1, depthCompare: 'always' } as const;
  const use = program(frame, { label: 'depth', wgsl: resolveWgsl(frame.samples), bindings: depthBinding(frame), ...state });
  const draw: Draw = (pass) => {
    pass.setBindGroup(0, frame.sceneGroup());
    use?.(pass);
    if (use) pass.draw(3);
  };
  frame.encode(ORDER.surfaceDepth, (encoder) => encodeDepthPass(encoder, 'surface depth', view, draw));
  return view;
}

/** Whether anything is drawn that would be in the surface depth. */
export const hasSurfaces = ({ steps }: Frame): boolean => steps.some((step) => 'draw' in step && step.order < ORDER.surfaceDepth);

/** A pass with only a depth attachment, which it clears. */
export function encodeDepthPass(encoder: GPUCommandEncoder, label: string, view: GPUTextureView, draw: Draw): void {
  const depthStencilAttachment = { view, depthLoadOp: 'clear', depthClearValue: 0, depthStoreOp: 'store' } as const;
  const pass = encoder.beginRenderPass({ label, colorAttachments: [], depthStencilAttachment });
  draw(pass);
  pass.end();
}
