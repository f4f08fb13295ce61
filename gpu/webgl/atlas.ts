// One canvas holds the pictures of all labels. When it is full it starts afresh: larger if it can, or else with smaller pictures.
import { type PackedRect, ShelfPacker } from '../../src/labels/shelf-packer.js';
import { applyFont, type Context2D, type TextLabel } from '../../src/labels/text.js';
import type { Vec4 } from '../../src/math/types.js';
import type { Picture } from '../../src/scene/picture.js';
import { cssOfColor } from '../../src/values/color.js';
import { drawText } from '../labels/draw-text.js';
import { idOf } from '../surfaces/materials.js';
import type { Stage } from './stage.js';
import { canvasTexture } from './textures.js';
import * as three from './three.js';

const [WIDTH, LEAST_HEIGHT, MOST_HEIGHT] = [2048, 128, 4096];
/** The longest side of a picture, in texels. */
export const LARGEST_SPRITE = WIDTH - 2;

type Sprite = PackedRect & { version?: number };

export class Atlas {
  texture!: three.Texture;
  /** What every density is multiplied by. */
  fineness = 1;
  /** Something has found no room since it was cleared. */
  isFull = false;
  #context!: Context2D;
  #packer!: ShelfPacker;
  readonly #sprites = new Map<string, Sprite>();

  constructor(readonly stage: Stage) {
    this.clear(LEAST_HEIGHT);
  }

  clear(height = this.#packer.height): void {
    this.stage.free(this.texture);
    const canvas = new OffscreenCanvas(WIDTH, height);
    this.#context = canvas.getContext('2d', { willReadFrequently: true })!;
    this.#context.imageSmoothingQuality = 'high';
    this.#packer = Object.assign(new ShelfPacker(), { width: WIDTH, height });
    this.texture = Object.assign(canvasTexture(this.stage, canvas), {
      generateMipmaps: false,
      minFilter: three.LinearFilter,
      anisotropy: 1,
    });
    this.#sprites.clear();
    this.isFull = false;
  }

  restore(): void {
    this.fineness = 1;
    this.clear();
  }

  /** For when one frame's labels do not fit. */
  grow(): void {
    if (this.#packer.height === MOST_HEIGHT) this.fineness /= 2;
    this.clear(Math.min(this.#packer.height * 4, MOST_HEIGHT));
  }

  #sprite(key: string, width: number, height: number, version: number, paint: (context: Context2D) => void): Sprite | undefined {
    const sprite: Sprite | undefined = this.#sprites.get(key) ?? this.#packer.allocate(width, height);
    this.isFull ||= !sprite;
    if (!sprite || sprite.version === version) return sprite;
    const context = this.#context;
    this.#sprites.set(key, Object.assign(sprite, { version }));
    context.save();
    context.translate(sprite.x, sprite.y);
    context.beginPath();
    context.rect(0, 0, width, height);
    context.clip();
    context.clearRect(0, 0, width, height);
    paint(context);
    context.restore();
    this.texture.needsUpdate = true;
    return sprite;
  }

  /** With no picture, it is white. */
  picture(picture: Picture | null, width: number, height: number): Sprite | undefined {
    return this.#sprite(`${idOf(picture)} ${width} ${height}`, width, height, picture?.version ?? 0, (context) => {
      context.fillStyle = 'white';
      if (picture) context.drawImage(picture.source, 0, 0, width, height);
      else context.fillRect(0, 0, width, height);
    });
  }

  /** `texels` are the sides of its area, times `density`. */
  text({ look, area }: TextLabel, density: number, texels: Vec4): Sprite | undefined {
    const { layout, color, halo, background, width, height } = look;
    const [left, top, right, bottom] = texels;
    const key = `${layout.key} ${[color, halo, background, width, height, density, texels]}`;
    return this.#sprite(key, right - left, bottom - top, 0, (context) => {
      context.translate(-left, -top);
      context.fillStyle = cssOfColor(background);
      context.fillRect(0, 0, Math.round(width * density), Math.round(height * density));
      context.scale(density, density);
      // Its font is restored afterwards, which `applyFont` must not take for the same one.
      applyFont(context, { ...layout.font, key });
      Object.assign(context, { strokeStyle: cssOfColor(halo), fillStyle: cssOfColor(color) });
      if (halo) drawText(context, layout, true, area, density);
      drawText(context, layout, false, area, density);
    });
  }
}
