// Closes cut solids. caps.wgsl.ts says how.
import { isClosed } from '../../src/geometry/closed.js';
import type { Geometry } from '../../src/geometry/geometry.js';
import { type Frame, ORDER } from '../frame.js';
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

const capVariant = memoize((noDecals: number, samples: number, view: GPUTextureView | undefined): SurfaceVariant => ({
  without: (NO_DECALS - noDecals) | HOLLOW,
  only: noDecals | CLIPPED,
  extra: view && { view, layout: [{ visibility: FRAGMENT, texture: { sampleType: UNFILTERABLE, multisampled: samples > 1 } }] },
  state: (features) => ({ vertex, fragment: 'cap', cullMode: 'front', depthSlopeBias: features & CLOSED ? 0 : 0.25 }),
}));

export class CapPass implements Pass {
  prepare(frame: Frame): void {
    const features = featuresOfSurfaces(frame);
    if (!(features & CLIPPED)) return;
    const view = features & CLOSED ? frame.viewport.target('winding', WINDING_FORMAT, frame.samples) : undefined;
    if (view) {
      const draw = planSurfaces(frame, WINDING_VARIANT);
      frame.encode(ORDER.opaque - 1, (encoder) => {
        const attachment = { view, loadOp: 'clear', storeOp: 'store' } as const;
        const pass = encoder.beginRenderPass({ label: 'winding', colorAttachments: [attachment] });
        draw(pass);
        pass.end();
      });
    }
    frame.draw(ORDER.opaque, planSurfaces(frame, capVariant(0, frame.samples, view)));
    if (features & NO_DECALS) frame.draw(ORDER.noDecals, planSurfaces(frame, capVariant(NO_DECALS, frame.samples, view)));
  }
}
