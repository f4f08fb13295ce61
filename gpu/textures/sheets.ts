// Pictures of one size are layers of one array texture, a sheet, so that they can share a draw. Texels are premultiplied sRGB.
import type { Picture } from '../../src/scene/picture.js';
import { Pool, Slots } from '../memory/pool.js';
import type { Resources } from '../memory/resources.js';
import type { Painter } from '../painter.js';
import type { Renderer } from '../renderer.js';
import { makeMipmaps } from './copy.js';

const MOST_LAYERS = 256;
const MOST_TEXELS = 2 ** 24;

export const mipLevelsFor = (width: number, height: number): number => 32 - Math.clz32(Math.max(width, height));

let sheetsMade = 0;

export interface Sampled {
  readonly sheet: Sheet;
  readonly wrap: readonly GPUAddressMode[];
  readonly nearest: boolean;
}

export class Sheet {
  readonly id = ++sheetsMade;
  readonly layers = new Slots();
  texture?: GPUTexture;
  /** Read it while encoding, not before: it is replaced when the sheet grows. */
  view!: GPUTextureView;
  /** It holds no texels, but stands for the sheets of a material's maps. */
  maps?: readonly (Sampled | undefined)[];
  readonly #resources: Resources;

  constructor(
    resources: Resources,
    readonly width: number,
    readonly height: number,
  ) {
    this.#resources = resources;
  }

  get mostLayers(): number {
    return Math.min(MOST_LAYERS, Math.ceil(MOST_TEXELS / (this.width * this.height)));
  }

  /** Makes room for every layer taken, keeping those it has. */
  fit(): this {
    const { width, height, texture: old } = this;
    const had = old?.depthOrArrayLayers ?? 0;
    if (old && had >= this.layers.end) return this;
    const { TEXTURE_BINDING, COPY_DST, COPY_SRC, RENDER_ATTACHMENT } = GPUTextureUsage;
    const texture = this.#resources.texture({
      label: 'sheet',
      size: [width, height, Math.min(Math.max(this.layers.end, had * 2, 1), this.mostLayers)],
      mipLevelCount: mipLevelsFor(width, height),
      format: 'rgba8unorm',
      usage: TEXTURE_BINDING | COPY_DST | COPY_SRC | RENDER_ATTACHMENT,
    });
    if (old) {
      const encoder = this.#resources.device.createCommandEncoder();
      for (let mipLevel = 0; mipLevel < old.mipLevelCount; mipLevel++) {
        const size = [width >> mipLevel || 1, height >> mipLevel || 1, had];
        encoder.copyTextureToTexture({ texture: old, mipLevel }, { texture, mipLevel }, size);
      }
      this.#resources.device.queue.submit([encoder.finish()]);
      this.#resources.release(old);
    }
    this.texture = texture;
    this.view = texture.createView({ dimension: '2d-array' });
    return this;
  }
}

export interface Placed {
  readonly sheet: Sheet;
  readonly layer: number;
  /** The picture's version that the layer holds. */
  version: number;
}

/** `hold(picture)` gives its sheet and layer; `release` it in turn. */
export class Sheets extends Pool<Picture, Placed> implements Painter {
  readonly #resources: Resources;

  constructor({ resources }: Renderer) {
    const sheets = new Set<Sheet>();
    super(
      ({ width, height }) => {
        const fits = (sheet: Sheet): boolean =>
          sheet.width === width && sheet.height === height && sheet.layers.used < sheet.mostLayers;
        const sheet = [...sheets].find(fits) ?? new Sheet(resources, width, height);
        sheets.add(sheet);
        resources.bulk += width * height * 4;
        return { sheet, layer: sheet.layers.take(), version: -1 };
      },
      ({ sheet, layer }) => {
        sheet.layers.free(layer);
        resources.bulk -= sheet.width * sheet.height * 4;
        if (!sheet.layers.used && sheets.delete(sheet)) resources.release(sheet.texture);
      },
    );
    this.#resources = resources;
  }

  /** One sheet that binds all of a material's. */
  combine(maps: readonly (Sampled | undefined)[]): Sheet {
    return Object.assign(new Sheet(this.#resources, 0, 0), { maps });
  }

  /** Sends the pictures that are new or were redrawn. */
  finish(): void {
    const resources = this.#resources;
    let encoder: GPUCommandEncoder | undefined;
    this.forEach((placed, picture) => {
      const { source, width, height, version } = picture;
      if (placed.version === version) return;
      placed.version = version;
      const texture = placed.sheet.fit().texture!;
      const destination = { texture, origin: [0, 0, placed.layer], premultipliedAlpha: picture.straight !== picture };
      resources.device.queue.copyExternalImageToTexture({ source }, destination, [width, height]);
      resources.uploaded += width * height * 4;
      makeMipmaps(resources.gpu, (encoder ??= resources.device.createCommandEncoder()), texture, placed.layer);
    });
    if (encoder) resources.device.queue.submit([encoder.finish()]);
  }
}
