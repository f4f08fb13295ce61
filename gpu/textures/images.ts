// A scene's images on the GPU. Colours are stored as sRGB, so that they are filtered in linear light, and premultiplied there.
import type { Texture } from '../../src/scene/material.js';
import type { Picture } from '../../src/scene/picture.js';
import type { Style } from '../../src/scene/style.js';
import type { Frame } from '../frame.js';
import { memoize } from '../memoize.js';
import { Pool } from '../memory/pool.js';
import { bytesPerTexel } from '../memory/resources.js';
import { type Feature, Subsystem } from '../painter.js';
import type { GpuScene } from '../scene.js';
import { MATERIAL, NO_ENTRY } from '../surfaces/material.wgsl.js';
import type { Entry, MaterialDraft } from '../surfaces/materials.js';
import { MAP_FEATURES, MASKED } from '../surfaces/surface.wgsl.js';
import { blitter, levelView, makeMipmaps } from './blit.js';
import { textureOfMap } from './map-texture.js';
import { TextureArray } from './texture-array.js';
import { imageSampler, type TextureSet } from './textures.js';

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

/** What one map of a material binds. */
export type Unit = { array: TextureArray; sampler: GPUSampler };

/** Multiplies a target's colour by its own alpha, whatever is drawn. */
const PREMULTIPLY: GPUBlendState = {
  color: { srcFactor: 'zero', dstFactor: 'dst-alpha' },
  alpha: { srcFactor: 'zero', dstFactor: 'one' },
};

const imageOf = memoize((picture: Picture, usage: Usage) => ({ picture, usage }));
const formatOf = (usage: Usage, format = 'rgba8unorm') => (usage === 'data' ? format : `${format}-srgb`) as GPUTextureFormat;

export class Images extends Subsystem {
  static readonly id = 'Images';
  readonly textureOf = textureOfMap;
  readonly #arrays = new Set<TextureArray>();
  readonly #layers = new Pool<ReturnType<typeof imageOf>, Layer>(
    ({ picture, usage }) => this.#takeLayer(picture, usage),
    (layer) => this.#freeLayer(layer),
  );

  constructor(scene: GpuScene) {
    super(scene);
    scene.images = this;
  }

  /** `release` it in turn. */
  acquire(picture: Picture, usage: Usage = 'color'): Layer {
    return this.#layers.acquire(imageOf(picture, usage));
  }

  release(picture: Picture, usage: Usage = 'color'): void {
    this.#layers.release(imageOf(picture, usage));
  }

  /** Completes the material at `index`, which has these features so far, with its maps and layers. */
  writeMaps(index: number, style: Style, map: Texture | undefined, features: number): Entry {
    const { materials } = this.scene;
    const { table } = materials;
    const { material } = style;
    const { color = [1, 1, 1, 1], alphaCutoff = 0.5, textures = [] } = material ?? {};
    const baseUsage = features & MASKED ? Math.min(Math.ceil((alphaCutoff / color[3]) * 255), 255) || 'color' : 'color';
    const usages: Usage[] = [baseUsage, 'data', 'data', 'data', 'color'];
    const images: [Picture, Usage][] = [];
    const chain: number[] = [];
    const draft: MaterialDraft = {
      features,
      units: [],
      addEntry: () => {
        const next = materials.slots.take();
        MATERIAL.write(table, (chain.at(-1) ?? index) * MATERIAL.words, { next });
        MATERIAL.write(table, next * MATERIAL.words, { next: NO_ENTRY });
        chain.push(next);
        return next * MATERIAL.words;
      },
      writeMap: (texture, usage, at) => {
        images.push([texture.picture, usage]);
        return this.#writeMap(texture, usage, at);
      },
    };
    [map ?? textures[0], ...textures.slice(1)].forEach((texture, slot) => {
      if (!texture) return;
      draft.units[slot] = draft.writeMap(texture, usages[slot], index * MATERIAL.words + MATERIAL.at.maps + slot * 8);
      draft.features |= MAP_FEATURES[slot];
    });
    if (material?.layers && !style.unlit) materials.layers?.write(material, draft);
    return {
      features: draft.features,
      images,
      chain,
      textures: images.length ? this.scene.textures.setOf(draft.units) : undefined,
    };
  }

  /** Acquires a texture's picture, and writes its two rows into the material table from the word `at`. */
  #writeMap({ picture, scale, offset, rotation, uvSet, wrap, nearest }: Texture, usage: Usage, at: number): Unit {
    const { materials, gpu } = this.scene;
    const { array, index: layer } = this.acquire(picture, usage);
    const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
    materials.table.f32.set(
      [cos * scale[0], sin * scale[1], offset[0], layer, -sin * scale[0], cos * scale[1], offset[1], uvSet],
      at,
    );
    return { array, sampler: imageSampler(gpu, wrap, nearest) };
  }

  #takeLayer(picture: Picture, usage: Usage): Layer {
    const { resources, gpu, textures } = this.scene;
    const compressed = picture.compressed && gpu.device.features.has(picture.compressed.feature) ? picture.compressed : undefined;
    const { width, height } = compressed ?? picture;
    const [format, levels] = [formatOf(usage, compressed?.format), compressed?.levels.length];
    const alike = (array: TextureArray): boolean =>
      array.width === width && array.height === height && array.format === format && array.compressedLevels === levels;
    const roomy = [...this.#arrays].find((array) => alike(array) && array.layers.used < array.maxLayers);
    const array = roomy ?? new TextureArray(resources, format, width, height, levels);
    this.#arrays.add(array);
    resources.contentBytes += width * height * bytesPerTexel(format);
    return { array, index: array.layers.take(), textures: textures.setOf([{ array }]), version: -1 };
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
    const { resources, textures } = this.scene;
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
        if (premultiply) premultiply(encoder, textures.blankTexture.createView(), levelView(texture, 0, layer.index));
        makeMipmaps(copy, encoder, texture, layer.index, typeof usage === 'number' ? usage : 0);
      });
    });
    if (filters.length) resources.submit((encoder) => filters.forEach((filter) => filter(encoder)));
  }
}

export const imageFeature: Feature = { services: [Images] };
