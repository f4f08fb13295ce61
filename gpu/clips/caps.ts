// Closes cut solids. caps.wgsl.ts says how.
import { isClosed } from '../../src/geometry/closed.js';
import type { Geometry } from '../../src/geometry/geometry.js';
import { type Draw, type Frame, ORDER } from '../frame.js';
import { FRAGMENT } from '../layout.js';
import { memoize } from '../memoize.js';
import type { Pass } from '../painter.js';
import { featuresOfSurfaces, planSurfaces, type SurfaceVariant } from '../surfaces/opaque.js';
import { CLIPPED, CLOSED, DOUBLE_SIDED, MASKED, NO_DECALS } from '../surfaces/surface.wgsl.js';

const WINDING_FORMAT = 'rg16float';
const UNFILTERABLE = 'unfilterable-float';
const ADD: GPUBlendComponent = { srcFactor: 'one', dstFactor: 'one' };
const BLEND_ADD: GPUBlendState = { color: ADD, alpha: ADD };
const vertex = 'capVertex';
/** These show their insides. */
const HOLLOW = DOUBLE_SIDED | MASKED;

/** Adds to a surface's features what capping it needs. */
export const withCapFeatures = (features: number, geometry: Geometry): number =>
  (features & (CLIPPED | HOLLOW)) === CLIPPED && isClosed(geometry) ? features | CLOSED : features;

const WINDING_VARIANT: SurfaceVariant = {
  without: 0,
  only: CLOSED,
  state: () => ({ vertex, fragment: 'winding', format: WINDING_FORMAT, blend: BLEND_ADD, cullMode: 'none', depthCompare: null }),
};

const capVariant = memoize(
  (without: number, only: number, samples: number, view?: GPUTextureView, blend?: GPUBlendState): SurfaceVariant => ({
    without: without | HOLLOW,
    only: only | CLIPPED,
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
