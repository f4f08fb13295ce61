// One frame: painters add steps to it, and it encodes them in order, in as few passes as it can.
import type { View } from '../src/camera/view.js';
import type { Radiance } from '../src/lights/radiance.js';
import type { Vec3 } from '../src/math/types.js';
import type { Picture } from '../src/scene/picture.js';
import { premultiplied } from '../src/values/color.js';
import type { Gpu } from './device.js';

export const SIMULATE = 0;
export const CULL = 10;
export const SHADOWS = 20;
export const OPAQUE = 30;
export const DECALS = 40;
/** Opaque things that decals do not paint: drawn after them, they need no mask. */
export const UNPAINTED = 45;
export const TRANSLUCENT = 50;
export const OUTLINES = 60;
export const ON_TOP = 70;

export const DEPTH_FORMAT: GPUTextureFormat = 'depth32float';
const OVER: GPUBlendComponent = { srcFactor: 'one', dstFactor: 'one-minus-src-alpha' };
/** For premultiplied colour. Additive things give an alpha of 0. */
export const BLEND_OVER: GPUBlendState = { color: OVER, alpha: OVER };

export interface FrameRequest {
  readonly view: View;
  /** The camera's written `up`, in world space. */
  readonly pole: Vec3;
  readonly environment?: Picture | Radiance | null;
  readonly target: GPUTexture;
  readonly background: number;
  readonly samples: 1 | 4;
  /** Seconds. */
  readonly time: number;
  /** Someone waits for this picture, so no refinement may be put off to a later frame. */
  readonly final?: boolean;
}

/** Draws into the picture, with group 0 already set. Bind groups and buffers are final by then. */
interface DrawStep {
  readonly order: number;
  /** The scene's depth, written or read-only (and so free to be sampled), or the step's own, cleared to 0. */
  readonly depth: 'write' | 'read' | GPUTextureView;
  draw(pass: GPURenderPassEncoder): void;
}

/** Encodes passes of its own. */
interface EncodeStep {
  readonly order: number;
  encode(encoder: GPUCommandEncoder): void;
}

export type Step = DrawStep | EncodeStep;

export interface Frame extends FrameRequest {
  readonly width: number;
  readonly height: number;
  /** The opaque depth, reversed: 1 at the near plane. */
  readonly depth: GPUTextureView;
  /** Where lines or edges write depth too: a copy from before they did. */
  surfaceDepth?: GPUTextureView;
  readonly steps: Step[];
  /** Painters count their own. */
  drawCalls: number;
  /** Set to ask for another frame. */
  animating: boolean;
  /** Set when something adds light without adding alpha: copies the picture, with the alpha that a canvas needs. */
  raiseAlpha: ((gpu: Gpu, encoder: GPUCommandEncoder, from: GPUTextureView, to: GPUTextureView) => void) | undefined;
}

/** `samples` is the multisampled colour, if any; the picture ends up in `output`. */
export function encodeSteps(
  encoder: GPUCommandEncoder,
  frame: Frame,
  sceneGroup: GPUBindGroup,
  samples: GPUTextureView | undefined,
  output: GPUTextureView,
): void {
  const clearing: Step = { order: OPAQUE, depth: 'write', draw() {} };
  const steps = [clearing, ...frame.steps].sort((a, b) => a.order - b.order);
  const clearValue = premultiplied(frame.background);
  for (let index = 0; index < steps.length;) {
    const step = steps[index];
    if ('encode' in step) {
      step.encode(encoder);
      index++;
      continue;
    }
    let end = index;
    while ((steps[end] as DrawStep | undefined)?.depth === step.depth) end++;
    const last = !steps.slice(end).some((later) => 'draw' in later);
    const loadOp = step === clearing ? 'clear' : 'load';
    const ownDepth = typeof step.depth === 'object';
    const pass = encoder.beginRenderPass({
      label: `step ${step.order}`,
      colorAttachments: [
        {
          view: samples ?? output,
          resolveTarget: samples && last ? output : undefined,
          loadOp,
          clearValue,
          storeOp: samples && last ? 'discard' : 'store',
        },
      ],
      depthStencilAttachment:
        step.depth === 'read'
          ? { view: frame.depth, depthReadOnly: true }
          : {
              view: ownDepth ? step.depth : frame.depth,
              depthLoadOp: ownDepth ? 'clear' : loadOp,
              depthClearValue: 0,
              depthStoreOp: ownDepth || end === steps.length ? 'discard' : 'store',
            },
    });
    for (; index < end; index++) {
      pass.setBindGroup(0, sceneGroup);
      (steps[index] as DrawStep).draw(pass);
    }
    pass.end();
  }
}
