// Styles that shade alike share one entry of the material table.
import { cached } from '../../src/math/arrays.js';
import { DEFAULT_STYLE, type Style } from '../../src/scene/style.js';
import { Mirror } from '../memory/mirror.js';
import { Slots } from '../memory/pool.js';
import type { Renderer } from '../renderer.js';
import type { Sheet } from '../textures/sheets.js';
import { writeMaterial } from './finishes.js';
import type { HeldMaps, Maps } from './maps.js';
import { CLIPPED, DOUBLE_SIDED, NO_DECALS, NO_SHADOW, UNLIT } from './surface.wgsl.js';

export interface Material {
  readonly key: string;
  readonly maps?: HeldMaps;
  readonly index: number;
  readonly features: number;
  readonly sheet?: Sheet;
  users: number;
}

const ids = new WeakMap<object, number>();
let idsGiven = 0;
/** A number that stands for an object in a key. */
export const idOf = (object: object | null | undefined): number => (object ? cached(ids, object, () => ++idsGiven) : 0);

const tableKey = (style: Style): string =>
  `${idOf(style.map)} ${idOf(style.material)} ${style.mapRepeat} ${style.roughness} ${style.metalness} ${style.emissive}`;
const DEFAULT_TABLE_KEY = tableKey(DEFAULT_STYLE);

const switchesOf = (style: Style): number =>
  (style.unlit ? UNLIT : 0) |
  (style.doubleSided ? DOUBLE_SIDED : 0) |
  (style.noShadow ? NO_SHADOW : 0) |
  (style.noDecals ? NO_DECALS : 0) |
  (style.clip ? CLIPPED : 0);

const keyOf = (style: Style): string => `${switchesOf(style)} ${tableKey(style)}`;
const DEFAULT_KEY = keyOf(DEFAULT_STYLE);

export class Materials {
  readonly table: Mirror;
  /** Every feature that a material has had. */
  features = 0;
  maps?: Maps;
  readonly #byKey = new Map<string, Material>();
  readonly #slots = new Slots();
  #lastStyle?: Style;
  #last?: Material;
  readonly #renderer: Renderer;

  constructor(renderer: Renderer) {
    this.#renderer = renderer;
    this.table = new Mirror(renderer.resources, 'materials');
  }

  hold(style: Style): Material {
    if (style !== this.#lastStyle || !this.#last?.users) {
      const key = style === DEFAULT_STYLE ? DEFAULT_KEY : keyOf(style);
      this.#last = cached(this.#byKey, key, () => this.#make(key, style));
      this.#lastStyle = style;
    }
    this.#last.users++;
    return this.#last;
  }

  release(material: Material): void {
    if (--material.users) return;
    if (material === this.#last) this.#last = this.#lastStyle = undefined;
    this.#byKey.delete(material.key);
    this.#slots.free(material.index);
    material.maps?.release();
  }

  #make(key: string, style: Style): Material {
    const index = this.#slots.take();
    const plain = tableKey(style) === DEFAULT_TABLE_KEY;
    const finish = plain ? undefined : writeMaterial(this.#renderer, index, style);
    const features = switchesOf(style) | (finish?.features ?? 0);
    this.features |= features;
    return { key, maps: finish?.maps, index, features, sheet: finish?.maps?.sheet, users: 0 };
  }
}
