import { ATTACHMENT, COPY_DST, COPY_SRC, SAMPLED } from '../layout.js';
import { Slots } from '../memory/pool.js';
import type { Resources } from '../memory/resources.js';
import { mipLevelsFor } from './blit.js';

const MAX_LAYERS = 256;
const MAX_TEXELS = 2 ** 24;

/** Images of one size and format are layers of one texture, so that they can share a draw. */
export class TextureArray {
  readonly layers = new Slots();
  readonly maxLayers: number;
  texture?: GPUTexture;
  /** Replaced when the array grows. */
  view!: GPUTextureView;

  constructor(
    readonly resources: Resources,
    readonly format: GPUTextureFormat,
    readonly width: number,
    readonly height: number,
    /** Only for a compressed format, whose mipmaps come with it. */
    readonly compressedLevels?: number,
  ) {
    this.maxLayers = Math.min(MAX_LAYERS, Math.ceil(MAX_TEXELS / (width * height)));
  }

  /** The size of a mip level for copies, which take whole blocks. */
  sizeAt(level: number): number[] {
    const block = this.compressedLevels ? 4 : 1;
    return [this.width, this.height].map((side) => Math.ceil((side >> level || 1) / block) * block);
  }

  /** Makes room for every layer taken, keeping those that it has. */
  allocate(): GPUTexture {
    const { resources, format, width, height, texture: old } = this;
    const had = old?.depthOrArrayLayers ?? 0;
    if (old && had >= this.layers.end) return old;
    const texture = resources.texture({
      label: 'images',
      size: [width, height, Math.min(Math.max(this.layers.end, had * 2), this.maxLayers)],
      mipLevelCount: this.compressedLevels ?? mipLevelsFor(width, height),
      format,
      usage: SAMPLED | COPY_DST | COPY_SRC | (this.compressedLevels ? 0 : ATTACHMENT),
    });
    if (old) {
      resources.submit((encoder) => {
        for (let mipLevel = 0; mipLevel < old.mipLevelCount; mipLevel++) {
          const size = [...this.sizeAt(mipLevel), had];
          encoder.copyTextureToTexture({ texture: old, mipLevel }, { texture, mipLevel }, size);
        }
      });
      resources.release(old);
    }
    this.view = texture.createView({ dimension: '2d-array' });
    return (this.texture = texture);
  }
}
