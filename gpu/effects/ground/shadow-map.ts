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
import { BAND_LEVELS, combineWgsl, coverWgsl, DEPTHS, halveWgsl, SIDE } from './shadow.wgsl.js';

export const label = 'ground shadow';
const BANDS = 'var bands: texture_2d<f32>';

const without = (cullMode: GPUCullMode): SurfaceVariant => ({
  without: NO_SHADOW,
  only: 0,
  depthOnly: true,
  state: (features) => ({ format: null, samples: 1, cullMode, fragment: features & (MASKED | CLIPPED) ? 'shadow' : null }),
});

const [LOOKING_DOWN, LOOKING_UP] = [without('back'), without('front')];

/** What `coverWgsl` reads: depths from below, from just under the ground, or from just over it, which omits floors. */
const SIDES = [
  { name: 'undersides', variant: LOOKING_DOWN, near: DEPTHS.under },
  { name: 'tops', variant: LOOKING_UP, near: DEPTHS.over },
  { name: 'overhangs', variant: LOOKING_DOWN, near: DEPTHS.over, onlyWithFloor: true },
];

export class GroundShadowMap extends Subsystem {
  readonly #textures: GPUTexture[] = [];
  readonly #depths = SIDES.map(() => this.#createTexture(DEPTH_FORMAT).createView());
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
  draw(frame: Frame, { centre, axes: [right, up, forward], side, height, hasFloor }: Footprint, ground: Bindings): void {
    const window = { left: -side / 2, right: side / 2, bottom: -side / 2, top: side / 2 };
    const lens = { orthographic: true, window, far: height * DEPTHS.far, width: SIDE, height: SIDE };
    const depths: Record<string, GPUTextureView> = {};
    SIDES.forEach(({ name, variant, near, onlyWithFloor }, index) => {
      const depth = (depths[`var ${name}: texture_depth_2d`] = this.#depths[index]);
      if (onlyWithFloor && !hasFloor) return;
      const view: View = { eye: centre, right, up, forward, near: near * height, ...lens };
      this.#viewports[index].look(view, SIDE, SIDE, 1, frame.time);
      const draw = planSurfaces(frame, variant, this.#viewports[index]);
      frame.encode(ORDER.shadows, (encoder) => encodeDepthPass(encoder, label, depth, draw));
    });
    const fill = (view: GPUTextureView, format: GPUTextureFormat, wgsl: string, bindings: Bindings): void =>
      fillTexture(frame, ORDER.shadows, view, { label, format, wgsl, bindings });
    const levels = this.#levels;
    fill(levels[0], 'rgba8unorm', coverWgsl, { ...ground, ...depths });
    levels.slice(1).forEach((level, index) => fill(level, 'rgba8unorm', halveWgsl, { [BANDS]: levels[index] }));
    fill(this.view, 'r8unorm', combineWgsl, { ...ground, [BANDS]: this.#allLevels });
  }

  destroy(): void {
    for (const texture of this.#textures) this.scene.resources.release(texture);
    for (const viewport of this.#viewports) viewport.destroy();
  }
}
