// What draws bind as their textures. The images themselves are in images.ts, which only scenes that have some load.
import type { Gpu } from '../device.js';
import { MAP_UNITS, SAMPLED, type Bindable } from '../layout.js';
import { memoize } from '../memoize.js';
import { Subsystem } from '../painter.js';
import type { TextureArray } from './texture-array.js';

/** The end of group 1: a texture and a sampler for each map of a material. An image alone is the first. */
export type TextureSet = readonly Bindable[];

export const ANISOTROPY = 8;

/** Mipmapped. `nearest` shows magnified texels as squares; WebGPU then allows no anisotropy. */
export const imageSampler = (gpu: Gpu, [u, v = u]: readonly GPUAddressMode[], nearest = false): GPUSampler =>
  gpu.sampler({
    addressModeU: u,
    addressModeV: v,
    magFilter: nearest ? 'nearest' : 'linear',
    minFilter: 'linear',
    mipmapFilter: 'linear',
    maxAnisotropy: nearest ? 1 : ANISOTROPY,
  });

const interned = memoize((...set: Bindable[]): TextureSet => set);

export class Textures extends Subsystem {
  readonly blankTexture = this.scene.resources.texture({ label: 'blank', size: [1], format: 'rgba8unorm', usage: SAMPLED });
  /** An array of one clear texel. */
  readonly blank = this.blankTexture.createView({ dimension: '2d-array' });
  readonly blankSet = this.setOf([]);

  /** The same object for the same maps, so that their users can share draws. */
  setOf(maps: readonly ({ array: TextureArray; sampler?: GPUSampler } | undefined)[]): TextureSet {
    const clamping = imageSampler(this.scene.gpu, ['clamp-to-edge']);
    const unitAt = (_: unknown, unit: number): Bindable[] => [maps[unit]?.array ?? this.blank, maps[unit]?.sampler ?? clamping];
    return interned(...Array.from({ length: MAP_UNITS }, unitAt).flat());
  }
}
