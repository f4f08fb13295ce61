// Styles that shade alike share one entry of the material table.
import { cached } from '../../src/math/arrays.js';
import { DEFAULT_STYLE, type Style } from '../../src/scene/style.js';
import { lightOf } from '../../src/values/color.js';
import { Mirror } from '../memory/mirror.js';
import { Slots } from '../memory/pool.js';
import type { Resources } from '../memory/resources.js';
import type { Sheet, Sheets } from '../textures/sheets.js';
import { DOUBLE_SIDED, HAS_MAP, HAS_MATERIAL, MATERIAL, NO_DECALS, NO_SHADOW, UNLIT } from './surface.wgsl.js';

export interface Material {
  readonly key: string;
  readonly style: Style;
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
  `${idOf(style.map)} ${style.mapRepeat} ${style.roughness} ${style.metalness} ${style.emissive}`;
const DEFAULT_TABLE_KEY = tableKey(DEFAULT_STYLE);

const switchesOf = (style: Style): number =>
  (style.map ? HAS_MAP : 0) |
  (style.unlit ? UNLIT : 0) |
  (style.doubleSided ? DOUBLE_SIDED : 0) |
  (style.noShadow ? NO_SHADOW : 0) |
  (style.noDecals ? NO_DECALS : 0);

export class Materials {
  readonly table: Mirror;
  private readonly byKey = new Map<string, Material>();
  private readonly slots = new Slots();
  private lastStyle?: Style;
  private last?: Material;

  constructor(
    resources: Resources,
    private readonly sheets: Sheets,
  ) {
    this.table = new Mirror(resources, 'materials', MATERIAL.words);
  }

  hold(style: Style): Material {
    if (style !== this.lastStyle || !this.last?.users) {
      const key = `${switchesOf(style)} ${tableKey(style)}`;
      this.last = cached(this.byKey, key, () => this.make(key, style));
      this.lastStyle = style;
    }
    this.last.users++;
    return this.last;
  }

  release(material: Material): void {
    if (--material.users) return;
    if (material === this.last) this.last = this.lastStyle = undefined;
    this.byKey.delete(material.key);
    this.slots.free(material.index);
    if (material.style.map) this.sheets.release(material.style.map);
  }

  private make(key: string, style: Style): Material {
    const { table } = this;
    const index = this.slots.take();
    const base = index * MATERIAL.words;
    const placed = style.map && this.sheets.hold(style.map);
    table.reserve(base + MATERIAL.words);
    table.f32.set(lightOf(style.emissive), base + MATERIAL.at.emissive);
    table.f32.set(style.mapRepeat, base + MATERIAL.at.repeat);
    table.f32[base + MATERIAL.at.roughness] = style.roughness;
    table.f32[base + MATERIAL.at.metalness] = style.metalness;
    table.u32[base + MATERIAL.at.layer] = placed?.layer ?? 0;
    table.touch(base, MATERIAL.words);
    const features = switchesOf(style) | (tableKey(style) === DEFAULT_TABLE_KEY ? 0 : HAS_MATERIAL);
    return { key, style, index, features, sheet: placed?.sheet, users: 0 };
  }
}
