// The texture of a ground shadow, and the steps that draw it.
import type { View } from '../../../src/camera/view.js';
import { encodeDepthPass } from '../../depth.js';
import { type Frame, ORDER } from '../../frame.js';
import { ATTACHMENT, SAMPLED } from '../../layout.js';
import { Subsystem } from '../../painter.js';
import { DEPTH_FORMAT } from '../../pipelines.js';
import type { Bindings } from '../../program.js';
import { planSurfaces, type SurfaceVariant } from '../../surfaces/opaque.js';
import { CLIPPED, MASKED, NO_SHADOW } from '../../surfaces/surface.wgsl.js';
import { levelView } from '../../textures/blit.js';
import { Viewport } from '../../viewport.js';
import { fillTexture } from '../fullscreen.js';
import type { Footprint } from './footprint.js';
import { BAND_LEVELS, combineWgsl, coverWgsl, halveWgsl, SIDE } from './shadow.wgsl.js';

export const label = 'ground shadow';
const BANDS = 'var bands: texture_2d<f32>';

const without = (cullMode: GPUCullMode): SurfaceVariant => ({
  without: NO_SHADOW,
  only: 0,
  depthOnly: true,
  state: (features) => ({ format: null, samples: 1, cullMode, fragment: features & (MASKED | CLIPPED) ? 'shadow' : null }),
});

/** Seen from below: faces that look down, from just under the ground; then those that look up, from just over it, which omits floors. */
const SIDES = [
  { variant: without('back'), near: -0.011 },
  { variant: without('front'), near: 0.002 },
];

export class GroundShadowMap extends Subsystem {
  readonly #textures: GPUTexture[] = [];
  readonly #underside = this.#createTexture(DEPTH_FORMAT).createView();
  readonly #bands = this.#createTexture('rgba8unorm', BAND_LEVELS.at(-1)! + 1);
  readonly #levels = Array.from({ length: this.#bands.mipLevelCount }, (_, level) => levelView(this.#bands, level));
  readonly #allLevels = this.#bands.createView();
  readonly #viewports = SIDES.map(() => new Viewport(this.scene));
  readonly view = this.#createTexture('r8unorm').createView();

  #createTexture(format: GPUTextureFormat, mipLevelCount = 1): GPUTexture {
    const texture = this.scene.resources.texture({
      label,
      size: [SIDE, SIDE],
      format,
      mipLevelCount,
      usage: ATTACHMENT | SAMPLED,
    });
    this.#textures.push(texture);
    return texture;
  }

  /** `ground` binds the uniform of that name. */
  draw(frame: Frame, { centre, axes: [right, up, forward], side, height }: Footprint, ground: Bindings): void {
    const window = { left: -side / 2, right: side / 2, bottom: -side / 2, top: side / 2 };
    const lens = { orthographic: true, window, far: height * 1.01, width: SIDE, height: SIDE };
    const draws = SIDES.map(({ variant, near }, index) => {
      const view: View = { eye: centre, right, up, forward, near: near * height, ...lens };
      this.#viewports[index].look(view, SIDE, SIDE, 1, frame.time);
      return planSurfaces(frame, variant, this.#viewports[index]);
    });
    frame.encode(ORDER.shadows, (encoder) =>
      encodeDepthPass(encoder, label, this.#underside, (pass) => draws.forEach((draw) => draw(pass))),
    );
    const fill = (view: GPUTextureView, format: GPUTextureFormat, wgsl: string, bindings: Bindings): void =>
      fillTexture(frame, ORDER.shadows, view, { label, format, wgsl, bindings });
    const levels = this.#levels;
    fill(levels[0], 'rgba8unorm', coverWgsl, { ...ground, 'var underside: texture_depth_2d': this.#underside });
    levels.slice(1).forEach((level, index) => fill(level, 'rgba8unorm', halveWgsl, { [BANDS]: levels[index] }));
    fill(this.view, 'r8unorm', combineWgsl, { ...ground, [BANDS]: this.#allLevels });
  }

  destroy(): void {
    for (const texture of this.#textures) this.scene.resources.release(texture);
    for (const viewport of this.#viewports) viewport.destroy();
  }
}
