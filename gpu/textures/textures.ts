// A scene's images on the GPU. Colours are stored as sRGB, so that they are filtered in linear light, and premultiplied there.
import type { Picture } from '../../src/scene/picture.js';
import type { Gpu } from '../device.js';
import type { Frame } from '../frame.js';
import { MAP_UNITS, SAMPLED, type Bindable } from '../layout.js';
import { memoize } from '../memoize.js';
import { Pool } from '../memory/pool.js';
import { bytesPerTexel } from '../memory/resources.js';
import { Subsystem } from '../painter.js';
import { blitter, levelView, makeMipmaps } from './blit.js';
import { TextureArray } from './texture-array.js';

/** The end of group 1: a texture and a sampler for each map of a material. An image alone is the first. */
export type TextureSet = readonly Bindable[];

/** How an image is read: as colour, as plain numbers, or as colour that is cut out below this alpha, from 1 to 255. */
export type Usage = 'color' | 'data' | number;

export interface Layer {
  readonly array: TextureArray;
  readonly index: number;
  /** For a draw that reads no other image. */
  readonly textures: TextureSet;
  /** The picture's version that it holds. */
  version: number;
}

/** Mipmapped. `nearest` shows magnified texels as squares; WebGPU then allows no anisotropy. */
export const imageSampler = (gpu: Gpu, [u, v = u]: readonly GPUAddressMode[], nearest = false): GPUSampler =>
  gpu.sampler({
    addressModeU: u,
    addressModeV: v,
    magFilter: nearest ? 'nearest' : 'linear',
    minFilter: 'linear',
    mipmapFilter: 'linear',
    maxAnisotropy: nearest ? 1 : 8,
  });

/** Multiplies a target's colour by its own alpha, whatever is drawn. */
const PREMULTIPLY: GPUBlendState = {
  color: { srcFactor: 'zero', dstFactor: 'dst-alpha' },
  alpha: { srcFactor: 'zero', dstFactor: 'one' },
};

const imageOf = memoize((picture: Picture, usage: Usage) => ({ picture, usage }));
const formatOf = (usage: Usage, format = 'rgba8unorm') => (usage === 'data' ? format : `${format}-srgb`) as GPUTextureFormat;
const interned = memoize((...set: Bindable[]): TextureSet => set);

export class Textures extends Subsystem {
  readonly #blankTexture = this.scene.resources.texture({ label: 'blank', size: [1], format: 'rgba8unorm', usage: SAMPLED });
  /** An array of one clear texel. */
  readonly blank = this.#blankTexture.createView({ dimension: '2d-array' });
  readonly blankSet = this.setOf([]);
  readonly #arrays = new Set<TextureArray>();
  readonly #layers = new Pool<ReturnType<typeof imageOf>, Layer>(
    ({ picture, usage }) => this.#takeLayer(picture, usage),
    (layer) => this.#freeLayer(layer),
  );

  /** `release` it in turn. */
  acquire(picture: Picture, usage: Usage = 'color'): Layer {
    return this.#layers.acquire(imageOf(picture, usage));
  }

  release(picture: Picture, usage: Usage = 'color'): void {
    this.#layers.release(imageOf(picture, usage));
  }

  /** The same object for the same maps, so that their users can share draws. */
  setOf(maps: readonly ({ array: TextureArray; sampler?: GPUSampler } | undefined)[]): TextureSet {
    const clamping = imageSampler(this.scene.gpu, ['clamp-to-edge']);
    const unitAt = (_: unknown, unit: number): Bindable[] => [maps[unit]?.array ?? this.blank, maps[unit]?.sampler ?? clamping];
    return interned(...Array.from({ length: MAP_UNITS }, unitAt).flat());
  }

  #takeLayer(picture: Picture, usage: Usage): Layer {
    const { resources, gpu } = this.scene;
    const compressed = picture.compressed && gpu.device.features.has(picture.compressed.feature) ? picture.compressed : undefined;
    const { width, height } = compressed ?? picture;
    const [format, levels] = [formatOf(usage, compressed?.format), compressed?.levels.length];
    const alike = (array: TextureArray): boolean =>
      array.width === width && array.height === height && array.format === format && array.compressedLevels === levels;
    const roomy = [...this.#arrays].find((array) => alike(array) && array.layers.used < array.maxLayers);
    const array = roomy ?? new TextureArray(resources, format, width, height, levels);
    this.#arrays.add(array);
    resources.contentBytes += width * height * bytesPerTexel(format);
    return { array, index: array.layers.take(), textures: this.setOf([{ array }]), version: -1 };
  }

  #freeLayer({ array, index }: Layer): void {
    array.layers.free(index);
    this.scene.resources.contentBytes -= array.width * array.height * bytesPerTexel(array.format);
    if (!array.layers.used && this.#arrays.delete(array)) this.scene.resources.release(array.texture);
  }

  #writeCompressed(layer: Layer, { compressed, version }: Picture): void {
    const { array, index } = layer;
    layer.version = version;
    compressed!.levels.forEach((blocks, mipLevel) => {
      const size = array.sizeAt(mipLevel);
      const target = { texture: array.allocate(), mipLevel, origin: [0, 0, index] };
      this.scene.resources.device.queue.writeTexture(target, blocks, { bytesPerRow: size[0] * 4 }, size);
      this.scene.resources.uploaded += blocks.length;
    });
  }

  /** Sends the pictures that are new or were redrawn. */
  prepare(frame: Frame): void {
    const { resources } = this.scene;
    const filters: ((encoder: GPUCommandEncoder) => void)[] = [];
    this.#layers.forEach((layer, { picture, usage }) => {
      const { source, width, height, version } = picture;
      if (layer.version === version) return;
      const { format, compressedLevels } = layer.array;
      if (compressedLevels) return this.#writeCompressed(layer, picture);
      const copy = blitter(frame, format);
      // The browser would premultiply in sRGB, which gives bright fringes once that is filtered in linear light.
      const premultiply = !picture.opaque && picture.straight !== picture && blitter(frame, format, { blend: PREMULTIPLY });
      if (frame.compiling.length) return;
      layer.version = version;
      const texture = layer.array.allocate();
      resources.device.queue.copyExternalImageToTexture({ source }, { texture, origin: [0, 0, layer.index] }, [width, height]);
      resources.uploaded += width * height * 4;
      filters.push((encoder) => {
        if (premultiply) premultiply(encoder, this.#blankTexture.createView(), levelView(texture, 0, layer.index));
        makeMipmaps(copy, encoder, texture, layer.index, typeof usage === 'number' ? usage : 0);
      });
    });
    if (filters.length) resources.submit((encoder) => filters.forEach((filter) => filter(encoder)));
  }
}
