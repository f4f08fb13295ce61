// Darkens the lit surfaces in the picture once they are drawn. What keeps its exact colour is masked, or drawn afterwards.
import { CapPass } from '../../clips/caps.js';
import { depthBinding } from '../../depth.js';
import { type Draw, FLAT_MARGIN, type Frame, ORDER, SLOPE_MARGIN } from '../../frame.js';
import { type Pass, Subsystem } from '../../painter.js';
import type { ProgramSpec } from '../../program.js';
import { featuresOfSurfaces, planSurfaces, type SurfaceVariant } from '../../surfaces/opaque.js';
import { NO_DECALS, UNLIT } from '../../surfaces/surface.wgsl.js';
import { drawFullscreen, fillTexture } from '../fullscreen.js';
import { occlusionReach } from '../reach.js';
import { blurWgsl, darkenWgsl, geometryWgsl, horizonsWgsl, REACH } from './occlusion.wgsl.js';

const label = 'ambient occlusion';
const format = 'rg32uint';
const TEXELS = 'var texels: texture_2d<u32>';

const scaledBy = (dstFactor: GPUBlendFactor): GPUBlendComponent => ({ srcFactor: 'zero', dstFactor });
const KEEP = scaledBy('one');
const DARKEN: GPUBlendState = { color: scaledBy('one-minus-src-alpha'), alpha: KEEP };

// An opaque surface's alpha is always 1, so it can serve as a mask: what is spared gets 0, and the last of these restores it.
const SPARE: GPUBlendState = { color: KEEP, alpha: scaledBy('zero') };
const SCALE_ALPHA: GPUBlendState = { color: KEEP, alpha: scaledBy('src-alpha') };
const DARKEN_BY_ALPHA: GPUBlendState = { color: scaledBy('one-minus-dst-alpha'), alpha: { srcFactor: 'one', dstFactor: 'zero' } };

/** The bias makes it spare the whole of a sign that is flush with a lit wall. */
const SPARE_UNLIT: SurfaceVariant = {
  without: 0,
  only: UNLIT,
  state: () => ({ blend: SPARE, depthSlopeBias: SLOPE_MARGIN, depthBias: FLAT_MARGIN }),
};

const drawsAt = ({ steps }: Frame, order: number): Draw[] =>
  steps.flatMap((step) => ('draw' in step && step.order === order ? [step.draw] : []));

export class OcclusionPass extends Subsystem implements Pass {
  static readonly id = 'OcclusionPass';
  readonly #reach = this.createBuffer(label, 4, GPUBufferUsage.UNIFORM);

  prepare(frame: Frame): void {
    if (!frame.request.ambientOcclusion || !frame.surfaces.length) return;
    const features = featuresOfSurfaces(frame);
    const [beforeDecals, afterDecals] = [ORDER.opaque + 2, ORDER.noDecals + 2];
    const first = drawsAt(frame, ORDER.decals).length ? beforeDecals : afterDecals;
    const spec = this.#measure(frame, first);
    const spared =
      features & UNLIT ? [planSurfaces(frame, SPARE_UNLIT), this.scene.shared(CapPass).plan(frame, 0, UNLIT, SPARE)] : [];
    const darkenMasked = (order: number): void => {
      for (const draw of spared) frame.draw(order, draw);
      drawFullscreen(frame, order, { ...spec, blend: SCALE_ALPHA });
      drawFullscreen(frame, order, { ...spec, fragment: 'covered', blend: DARKEN_BY_ALPHA });
    };
    if (spared.length) darkenMasked(first);
    else drawFullscreen(frame, first, { ...spec, blend: DARKEN });
    if (first === afterDecals || !(features & NO_DECALS)) return;
    // Surfaces that decals do not paint are drawn early too, to occlude. When they are drawn over the decals, only they are darkened.
    for (const draw of drawsAt(frame, ORDER.noDecals)) frame.draw(ORDER.opaque, draw);
    drawFullscreen(frame, ORDER.noDecals - 1, { ...spec, fragment: 'covered', blend: SPARE });
    darkenMasked(afterDecals);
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
