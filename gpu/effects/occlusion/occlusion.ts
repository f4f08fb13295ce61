// Darkens the lit surfaces in the picture once they are drawn. Whatever keeps its exact colour is drawn afterwards.
import { depthBinding, occlusionReach } from '../../depth.js';
import { type Frame, ORDER } from '../../frame.js';
import { type Pass, Subsystem } from '../../painter.js';
import type { ProgramSpec } from '../../program.js';
import { featuresOfSurfaces, planSurfaces, type SurfaceVariant } from '../../surfaces/opaque.js';
import { NO_DECALS, UNLIT } from '../../surfaces/surface.wgsl.js';
import { drawFullscreen, fillTexture } from '../fullscreen.js';
import { blurWgsl, darkenWgsl, geometryWgsl, horizonsWgsl, REACH } from './occlusion.wgsl.js';

const label = 'ambient occlusion';
const format = 'rg32uint';
const TEXELS = 'var texels: texture_2d<u32>';

const UNLIT_BEFORE_DECALS: SurfaceVariant = { without: NO_DECALS, only: UNLIT };
const UNLIT_AFTER_DECALS: SurfaceVariant = { without: 0, only: UNLIT | NO_DECALS };

const scaledBy = (dstFactor: GPUBlendFactor): GPUBlendComponent => ({ srcFactor: 'zero', dstFactor });
const KEEP = scaledBy('one');
const DARKEN: GPUBlendState = { color: scaledBy('one-minus-src-alpha'), alpha: KEEP };
const CLEAR_ALPHA: GPUBlendState = { color: KEEP, alpha: scaledBy('zero') };
const SCALE_ALPHA: GPUBlendState = { color: KEEP, alpha: scaledBy('src-alpha') };
const DARKEN_BY_ALPHA: GPUBlendState = { color: { srcFactor: 'zero', dstFactor: 'one-minus-dst-alpha' }, alpha: {} };

export class OcclusionPass extends Subsystem implements Pass {
  readonly #reach = this.createBuffer(label, 4, GPUBufferUsage.UNIFORM);

  prepare(frame: Frame): void {
    if (!frame.request.ambientOcclusion || !frame.surfaces.length) return;
    const features = featuresOfSurfaces(frame);
    const drawsAt = (order: number) => frame.steps.filter((step) => 'draw' in step).filter((step) => step.order === order);
    const hasDecals = drawsAt(ORDER.decals).length > 0;
    const order = (hasDecals ? ORDER.opaque : ORDER.noDecals) + 2;
    const darken = this.#measure(frame, order);
    drawFullscreen(frame, order, { ...darken, blend: DARKEN });
    // Unlit surfaces occlude too, so they are in the picture already. Drawing them again restores their colour.
    if (features & UNLIT) frame.draw(order, planSurfaces(frame, UNLIT_BEFORE_DECALS));
    if (!(features & NO_DECALS)) return;
    if (hasDecals) {
      // Surfaces that decals do not paint are drawn early to occlude, and again over the decals. Alpha marks where, to darken those.
      for (const { draw } of drawsAt(ORDER.noDecals)) frame.draw(order - 1, draw);
      drawFullscreen(frame, ORDER.noDecals - 1, { ...darken, fragment: 'covered', blend: CLEAR_ALPHA });
      drawFullscreen(frame, ORDER.noDecals + 2, { ...darken, blend: SCALE_ALPHA });
      drawFullscreen(frame, ORDER.noDecals + 2, { ...darken, fragment: 'covered', blend: DARKEN_BY_ALPHA });
    }
    if (features & UNLIT) frame.draw(ORDER.noDecals + 2, planSurfaces(frame, UNLIT_AFTER_DECALS));
  }

  /** Adds the steps that find the occlusion, and returns the program that reads it. */
  #measure(frame: Frame, order: number): ProgramSpec {
    const { ambientOcclusion: radius, wholeView = frame.view } = frame.request;
    const pixels = occlusionReach(radius, (wholeView.height * frame.height) / frame.view.height);
    REACH.write(this.#reach, 0, { world: radius === true ? 1e30 : Math.min(Number(radius), 1e30), pixels });
    const [first, second] = ['occlusion 1', 'occlusion 2'].map((name) => frame.viewport.target(name, format, 1, true, 2));
    const fill = (view: GPUTextureView, wgsl: string, bindings: ProgramSpec['bindings']): void =>
      fillTexture(frame, order, view, { label, format, wgsl, bindings });
    fill(first, geometryWgsl(frame.samples), depthBinding(frame));
    fill(second, horizonsWgsl, { [TEXELS]: first, 'var<uniform> reach: Reach': this.#reach });
    fill(first, blurWgsl, { [TEXELS]: second });
    fill(second, blurWgsl, { [TEXELS]: first });
    return { label, wgsl: darkenWgsl(frame.samples), bindings: { [TEXELS]: second, ...depthBinding(frame) }, depthCompare: null };
  }
}
