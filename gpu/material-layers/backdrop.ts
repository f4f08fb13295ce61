// What glass shows: a copy of the picture so far, with mipmaps for rough glass.
import type { Frame } from '../frame.js';
import { ATTACHMENT, SAMPLED } from '../layout.js';
import type { Resources } from '../memory/resources.js';
import { addEffect } from '../program.js';
import { blitter, blitWgsl, levelView, mipLevelsFor } from '../textures/blit.js';

const FORMAT = 'rgba8unorm-srgb';

/** The colour is the picture as it would look over white, in linear light; the alpha is the picture's own. */
const overWhiteWgsl = /* wgsl */ `
${blitWgsl}
@fragment fn fragment(in: Fullscreen) -> @location(0) vec4f {
  let texel = textureLoad(source, vec2u(in.position.xy), 0);
  let c = saturate(texel.rgb + (1.0 - texel.a));
  return vec4f(select(pow((c + 0.055) / 1.055, vec3f(2.4)), c / 12.92, c <= vec3f(0.04045)), texel.a);
}
`;

const copyEffectWgsl = /* wgsl */ `fn effect(pixel: vec2i) -> vec4f { return textureLoad(picture, pixel, 0); }`;

/** One viewport's. */
class Backdrop {
  texture?: GPUTexture;
  view!: GPUTextureView;
  levels: GPUTextureView[] = [];

  constructor(readonly resources: Resources) {}

  resize(width: number, height: number): this {
    if (this.texture?.width === width && this.texture.height === height) return this;
    this.destroy();
    const mipLevelCount = mipLevelsFor(width, height);
    const descriptor = { label: 'backdrop', size: [width, height], mipLevelCount, usage: ATTACHMENT | SAMPLED };
    const texture = (this.texture = this.resources.texture({ ...descriptor, format: FORMAT }));
    this.view = texture.createView({ dimension: '2d-array' });
    this.levels = Array.from({ length: mipLevelCount }, (_, level) => levelView(texture, level));
    return this;
  }

  destroy(): void {
    this.resources.release(this.texture);
    this.texture = undefined;
  }
}

const backdropOf = ({ viewport, scene }: Frame): Backdrop => viewport.state(Backdrop, () => new Backdrop(scene.resources));

export const freeBackdrop = (frame: Frame): void => backdropOf(frame).destroy();

/** Copies the picture as it is at `order`, for the steps that are added after this call or have a later order. */
export function prepareBackdrop(frame: Frame, order: number): GPUTextureView {
  const { view, levels } = backdropOf(frame).resize(frame.width, frame.height);
  const convert = blitter(frame, FORMAT, { label: 'glass', code: overWhiteWgsl });
  const halve = blitter(frame, FORMAT);
  const { color } = frame;
  const resolveTarget = frame.samples > 1 ? frame.resolved : undefined;
  if (resolveTarget) frame.resolvedBorrowed = true;
  // With one sample, only an effect keeps the picture from going straight to the target, which cannot be read.
  else if (!frame.effects.length) addEffect(frame, { label: 'glass', wgsl: copyEffectWgsl });
  frame.encode(order, (encoder) => {
    if (resolveTarget) {
      const attachment = { view: color, resolveTarget, loadOp: 'load', storeOp: 'store' } as const;
      encoder.beginRenderPass({ label: 'backdrop', colorAttachments: [attachment] }).end();
    }
    levels.forEach((level, at) => (at ? halve(encoder, levels[at - 1], level) : convert(encoder, resolveTarget ?? color, level)));
  });
  return view;
}
