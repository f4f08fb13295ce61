// Styles that shade alike share one entry of the material table.
import { cached } from '../../src/math/arrays.js';
import { DEFAULT_STYLE, type Style } from '../../src/scene/style.js';
import { lightOf, toLinear } from '../../src/values/color.js';
import { Mirror } from '../memory/mirror.js';
import { Slots } from '../memory/pool.js';
import type { Renderer } from '../renderer.js';
import type { Sheet } from '../textures/sheets.js';
import type { HeldMaps, Maps } from './maps.js';
import {
  CLIPPED,
  DOUBLE_SIDED,
  GLOWS,
  HAS_MATERIAL,
  IGNORES_ALPHA,
  MASKED,
  MATERIAL,
  NO_DECALS,
  NO_SHADOW,
  UNLIT,
} from './surface.wgsl.js';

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

const ALPHA_FEATURES = { OPAQUE: IGNORES_ALPHA, MASK: MASKED, BLEND: 0 };

const switchesOf = (style: Style): number =>
  (style.unlit ? UNLIT : 0) |
  (style.doubleSided ? DOUBLE_SIDED : 0) |
  (style.noShadow ? NO_SHADOW : 0) |
  (style.noDecals ? NO_DECALS : 0) |
  (style.clip ? CLIPPED : 0);

const keyOf = (style: Style): string => `${switchesOf(style)} ${tableKey(style)}`;
const DEFAULT_KEY = keyOf(DEFAULT_STYLE);

export class Materials {
  /** Set once its code has loaded. */
  static Maps?: typeof Maps;

  readonly table: Mirror;
  /** Every feature that a material has had. */
  features = 0;
  private readonly byKey = new Map<string, Material>();
  private readonly slots = new Slots();
  private maps?: Maps;
  private lastStyle?: Style;
  private last?: Material;

  constructor(private readonly renderer: Renderer) {
    this.table = new Mirror(renderer.resources, 'materials', MATERIAL.words);
  }

  hold(style: Style): Material {
    if (style !== this.lastStyle || !this.last?.users) {
      const key = style === DEFAULT_STYLE ? DEFAULT_KEY : keyOf(style);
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
    material.maps?.release();
  }

  private make(key: string, style: Style): Material {
    const { table } = this;
    const { map, material } = style;
    const { color = [1, 1, 1, 1], emissive = [0, 0, 0], alphaMode = 'BLEND' } = material ?? {};
    const index = this.slots.take();
    const base = index * MATERIAL.words;
    const { at } = MATERIAL;
    table.reserve(base + MATERIAL.words);
    table.touch(base, MATERIAL.words);
    const { f32 } = table;
    f32.set([...color.slice(0, 3).map(toLinear), color[3]], base + at.color);
    f32.set(lightOf(style.emissive), base + at.emissive);
    f32.set(emissive.map(toLinear), base + at.glow);
    f32[base + at.roughness] = style.roughness;
    f32[base + at.metalness] = style.metalness;
    f32[base + at.cutoff] = material?.alphaCutoff ?? 0.5;
    f32[base + at.normalScale] = material?.normalScale ?? 1;
    f32[base + at.occlusion] = material?.occlusionStrength ?? 1;

    let features =
      switchesOf(style) | (map ? 0 : ALPHA_FEATURES[alphaMode]) | (tableKey(style) === DEFAULT_TABLE_KEY ? 0 : HAS_MATERIAL);
    if ([...lightOf(style.emissive), ...emissive].some(Boolean)) features |= GLOWS;
    this.maps ??= Materials.Maps && new Materials.Maps(this.renderer);
    const maps = map || material ? this.maps?.hold(style, f32, base + at.maps) : undefined;
    features |= maps?.features ?? 0;
    this.features |= features;
    return { key, maps, index, features, sheet: maps?.sheet, users: 0 };
  }
}
