// The images of materials: holds each in a sheet, and writes where it is into the material table.
import { PLAIN_TEXTURE } from '../../src/models/texture.js';
import type { Texture } from '../../src/scene/material.js';
import type { Style } from '../../src/scene/style.js';
import { Pool } from '../memory/pool.js';
import type { Renderer } from '../renderer.js';
import { type Sampled, type Sheet, Sheets } from '../textures/sheets.js';
import { MAP_FEATURES } from './surface.wgsl.js';

export interface HeldMaps {
  readonly features: number;
  readonly sheet?: Sheet;
  release(): void;
}

export class Maps {
  readonly #sheets: Sheets;
  /** Materials whose maps lie in the same sheets, sampled alike, share draws. */
  readonly #sets = new Pool<string, Sheet>(
    () => this.#sheets.combine(this.#sampled),
    () => {},
  );
  #sampled: (Sampled | undefined)[] = [];

  constructor(renderer: Renderer) {
    this.#sheets = renderer.painter(Sheets);
  }

  /** Writes eight numbers for each map, from `at`. */
  hold({ map, mapRepeat, material }: Style, f32: Float32Array, at: number): HeldMaps {
    const own = material?.textures ?? [];
    const textures: readonly (Texture | undefined)[] = map
      ? [{ ...PLAIN_TEXTURE, picture: map, scale: mapRepeat }, ...own.slice(1)]
      : own;
    let features = 0;
    const sampled = (this.#sampled = textures.map((texture, slot) => {
      if (!texture) return undefined;
      const { sheet, layer } = this.#sheets.hold(texture.picture);
      const {
        scale: [x, y],
        offset,
        rotation,
        uvSet,
        wrap,
        nearest,
      } = texture;
      const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
      f32.set([cos * x, sin * y, offset[0], layer, -sin * x, cos * y, offset[1], uvSet], at + slot * 8);
      features |= MAP_FEATURES[slot];
      return { sheet, wrap, nearest };
    }));
    const setKey = own.some(Boolean) ? sampled.map((item) => item && `${item.sheet.id} ${item.wrap} ${item.nearest}`).join() : '';
    return {
      features,
      sheet: setKey ? this.#sets.hold(setKey) : sampled[0]?.sheet,
      release: () => {
        if (setKey) this.#sets.release(setKey);
        for (const texture of textures) if (texture) this.#sheets.release(texture.picture);
      },
    };
  }
}
