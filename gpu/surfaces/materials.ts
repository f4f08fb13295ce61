// Styles that shade alike share one entry of the material table.
import type { Flow, Geometry } from '../../src/geometry/geometry.js';
import { cached } from '../../src/math/arrays.js';
import type { CustomMaterial } from '../../src/scene/custom-material.js';
import type { SurfaceMaterial, Texture } from '../../src/scene/material.js';
import type { Picture } from '../../src/scene/picture.js';
import { DEFAULT_STYLE, type Style } from '../../src/scene/style.js';
import { lightOf, toLinear } from '../../src/values/color.js';
import { memoize } from '../memoize.js';
import { Slots } from '../memory/pool.js';
import { Subsystem } from '../painter.js';
import type { Unit, Usage } from '../textures/images.js';
import type { TextureSet } from '../textures/textures.js';
import type { ShaderChunk } from '../translucent/translucent.wgsl.js';
import { MATERIAL, unlayeredWgsl } from './material.wgsl.js';
import * as feature from './surface.wgsl.js';

export interface Material {
  readonly key: string;
  readonly index: number;
  /** The entries of the table that it takes after its first. */
  readonly chain: readonly number[];
  readonly features: number;
  readonly textures?: TextureSet;
  readonly images: readonly [Picture, Usage][];
  readonly custom: CustomMaterial | null;
  users: number;
}

/** What writing a material into the table gives. */
export type Entry = Pick<Material, 'features' | 'textures' | 'images' | 'chain'>;

/** A material while it is written. */
export interface MaterialDraft {
  features: number;
  readonly units: (Unit | undefined)[];
  /** Adds an entry to its chain, and gives the word at which that starts. */
  addEntry(): number;
  /** Holds the image, and writes its two rows from the word `at`. */
  writeMap(texture: Texture, usage: Usage, at: number): Unit;
}

/** Shades materials that have `layers`, maps beyond the first, or an alpha test. A feature brings it. */
export interface MaterialLayers {
  readonly dataMapsWgsl: string;
  readonly alphaTestWgsl: string;
  wgsl(features: number): string;
  write(material: SurfaceMaterial, draft: MaterialDraft): void;
  release(features: number): void;
}

/** Runs pages' materials. A feature brings it. */
export interface CustomShading {
  readonly wgsl: string;
  /** Gives its entry in the table. */
  acquire(material: CustomMaterial): number;
  release(material: CustomMaterial): void;
}

const joined = memoize((first: string, second: string) => first + second);

const ALPHA_FEATURES = { OPAQUE: feature.IGNORES_ALPHA, MASK: feature.MASKED, BLEND: 0 };

let idsGiven = 0;
/** A number that stands for an object in a key. */
export const idOf = memoize((object: object | null | undefined): number => (object ? ++idsGiven : 0));

const tableKey = (style: Style): string =>
  `${idOf(style.map)} ${idOf(style.material)} ${idOf(style.custom)} ${style.mapRepeat} ${style.roughness} ${style.metalness} ${style.emissive}`;
const DEFAULT_TABLE_KEY = tableKey(DEFAULT_STYLE);

const switchesOf = (style: Style): number =>
  (style.unlit ? feature.UNLIT : 0) |
  (style.doubleSided ? feature.DOUBLE_SIDED : 0) |
  (style.noShadow ? feature.NO_SHADOW : 0) |
  (style.noDecals ? feature.NO_DECALS : 0) |
  (style.clip ? feature.CLIPPED : 0);

export class Materials extends Subsystem {
  readonly table = this.createBuffer('materials');
  /** Every feature that a material has had. */
  features = 0;
  layers?: MaterialLayers;
  custom?: CustomShading;
  /** It comes with `flowFeature`. */
  bandsWgsl?: string;
  readonly slots = new Slots();
  readonly #byKey = new Map<string, Material>();
  /** Spares rows that share a style the making of a key. */
  #last?: { style: Style; flow?: Flow; material: Material };

  /** What features add to `shadingWgsl`. */
  partsWgsl(features: number): string {
    let parts = features & feature.LAYERED ? this.layers!.wgsl(features & feature.LAYERS) : unlayeredWgsl;
    if (features & (feature.DATA_MAPS | feature.LAYERED)) parts = joined(parts, this.layers!.dataMapsWgsl);
    if (features & feature.MASKED) parts = joined(parts, this.layers!.alphaTestWgsl);
    if (features & feature.FLOWS) parts = joined(parts, this.bandsWgsl!);
    return features & feature.CUSTOM ? joined(parts, this.custom!.wgsl) : parts;
  }

  /** A chunk that draws surfaces, with what these features add to it. */
  chunkFor(chunk: ShaderChunk, features: number): ShaderChunk {
    return features & feature.READS_VALUES ? this.scene.surfaceValues!.chunkOf(chunk) : chunk;
  }

  acquire(style: Style, geometry: Geometry): Material {
    const { flow } = geometry;
    if (style !== this.#last?.style || style.map || flow !== this.#last.flow) {
      const map = style.map ? this.scene.images!.textureOf(style, geometry) : undefined;
      const key = `${switchesOf(style)} ${tableKey(style)} ${map?.wrap} ${flow ?? ''}`;
      this.#last = { style, flow, material: cached(this.#byKey, key, () => this.#make(key, style, map, flow)) };
    }
    this.#last.material.users++;
    return this.#last.material;
  }

  release(material: Material): void {
    if (--material.users) return;
    if (material === this.#last?.material) this.#last = undefined;
    this.#byKey.delete(material.key);
    for (const index of [material.index, ...material.chain]) this.slots.free(index);
    this.layers?.release(material.features);
    if (material.custom) this.custom!.release(material.custom);
    for (const image of material.images) this.scene.images!.release(...image);
  }

  #make(key: string, style: Style, map: Texture | undefined, flow?: Flow): Material {
    const index = this.slots.take();
    const entry =
      tableKey(style) === DEFAULT_TABLE_KEY && !flow ? { features: 0, images: [], chain: [] } : this.#write(index, style, map);
    if (flow) MATERIAL.write(this.table, index * MATERIAL.words, { flow });
    const { custom } = style;
    if (custom) MATERIAL.write(this.table, index * MATERIAL.words, { custom: this.custom!.acquire(custom) });
    const features = switchesOf(style) | entry.features | (flow ? feature.FLOWS : 0) | (custom ? feature.CUSTOM : 0);
    this.features |= features;
    return { ...entry, key, index, features, custom, users: 0 };
  }

  #write(index: number, style: Style, map: Texture | undefined): Entry {
    const { table } = this;
    const { material } = style;
    const { color = [1, 1, 1, 1], emissive = [0, 0, 0], alphaMode = 'BLEND', alphaCutoff = 0.5 } = material ?? {};
    const { normalScale = 1, occlusionStrength: occlusion = 1 } = material ?? {};
    const { roughness, metalness } = style;
    const start = index * MATERIAL.words;
    const linear = [...color.slice(0, 3).map(toLinear), color[3]];
    MATERIAL.write(table, start, { roughness, metalness, normalScale, occlusion, cutoff: alphaCutoff });
    MATERIAL.write(table, start, { color: linear, emissive: lightOf(style.emissive), glow: emissive.map(toLinear) });
    const glows = [...lightOf(style.emissive), ...emissive].some(Boolean);
    const features = feature.HAS_MATERIAL | (map ? 0 : ALPHA_FEATURES[alphaMode]) | (glows ? feature.GLOWS : 0);
    return map || material ? this.scene.images!.writeMaps(index, style, map, features) : { features, images: [], chain: [] };
  }
}
