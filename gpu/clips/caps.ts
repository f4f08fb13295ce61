// Closes cut solids. caps.wgsl.ts says how.
import { type Draw, type Frame, ORDER } from '../frame.js';
import { FRAGMENT } from '../layout.js';
import { memoize } from '../memoize.js';
import type { Pass } from '../painter.js';
import { featuresOfSurfaces, planSurfaces, type SurfaceVariant } from '../surfaces/opaque.js';
import { CLIPPED, CLOSED, NO_DECALS } from '../surfaces/surface.wgsl.js';
import { HOLLOW } from './cap-features.js';
import { capsWgsl } from './caps.wgsl.js';

const WINDING_FORMAT = 'rg16float';
const UNFILTERABLE = 'unfilterable-float';
const ADD: GPUBlendComponent = { srcFactor: 'one', dstFactor: 'one' };
const BLEND_ADD: GPUBlendState = { color: ADD, alpha: ADD };
const vertex = 'capVertex';

const WINDING_VARIANT: SurfaceVariant = {
  without: 0,
  only: CLOSED,
  wgsl: capsWgsl,
  state: () => ({ vertex, fragment: 'winding', format: WINDING_FORMAT, blend: BLEND_ADD, cullMode: 'none', depthCompare: null }),
};

const capVariant = memoize(
  (without: number, only: number, samples: number, view?: GPUTextureView, blend?: GPUBlendState): SurfaceVariant => ({
    without: without | HOLLOW,
    only: only | CLIPPED,
    wgsl: capsWgsl,
    extra: view && { view, layout: [{ visibility: FRAGMENT, texture: { sampleType: UNFILTERABLE, multisampled: samples > 1 } }] },
    state: (features) => ({ vertex, fragment: 'cap', blend, cullMode: 'front', depthSlopeBias: features & CLOSED ? 0 : 0.25 }),
  }),
);

const windingsOf = (frame: Frame): GPUTextureView | undefined =>
  featuresOfSurfaces(frame) & CLOSED ? frame.viewport.target('winding', WINDING_FORMAT, frame.samples) : undefined;

/** Draws the caps of the surfaces that have none of the features `without` and all of `only`. */
export const planCaps = (frame: Frame, without: number, only: number, blend?: GPUBlendState): Draw =>
  planSurfaces(frame, capVariant(without, only, frame.samples, windingsOf(frame), blend));

export class CapPass implements Pass {
  static readonly id = 'CapPass';

  prepare(frame: Frame): void {
    const features = featuresOfSurfaces(frame);
    if (!(features & CLIPPED)) return;
    const view = windingsOf(frame);
    if (view) {
      const draw = planSurfaces(frame, WINDING_VARIANT);
      frame.encode(ORDER.opaque - 1, (encoder) => {
        const attachment = { view, loadOp: 'clear', storeOp: 'store' } as const;
        const pass = encoder.beginRenderPass({ label: 'winding', colorAttachments: [attachment] });
        draw(pass);
        pass.end();
      });
    }
    frame.draw(ORDER.opaque, planCaps(frame, NO_DECALS, 0));
    if (features & NO_DECALS) frame.draw(ORDER.noDecals, planCaps(frame, 0, NO_DECALS));
  }
}
