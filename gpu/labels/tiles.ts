// Pieces of text in the atlases. Labels that look alike share them.
import type { PackedRect } from '../../src/labels/shelf-packer.js';
import type { TileRect } from '../../src/labels/text-tiles.js';
import { applyFont, type Context2D, type TextLook } from '../../src/labels/text.js';
import { cached } from '../../src/math/arrays.js';
import { BLACK, cssOfColor, unpackColor } from '../../src/values/color.js';
import { Subsystem } from '../painter.js';
import { Atlas } from './atlas.js';
import { drawText } from './draw-text.js';
import { Labels } from './labels.js';

/** Up to this side, an atlas grows rather than evicts. */
const ROOMY = 1024;

export interface Tile {
  readonly key: string;
  /** In texels of the label. A tile with no ink has no width, and one that found no room has no rect. */
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
  readonly atlas: Atlas;
  readonly rect?: PackedRect;
  users: number;
}

/** Browsers weigh glyphs by the brightness of their colour, in eight steps. Coverage drawn in this grey serves all of a step. */
function greyOf(color: number): number {
  const [r, g, b] = unpackColor(color);
  const step = Math.min(Math.floor((0.21 * r + 0.72 * g + 0.07 * b) * 8), 7);
  return BLACK + 0x010101 * Math.round((step * 255) / 7);
}

/** To whole texels, until `restore`. */
function clip(context: Context2D, left: number, width: number, height: number): void {
  const transform = context.getTransform();
  context.save();
  context.resetTransform();
  context.beginPath();
  context.rect(left, 0, width, height);
  context.clip();
  context.setTransform(transform);
}

export class Tiles extends Subsystem {
  readonly masks = new Atlas(this.scene.resources, 1);
  /** Asked to let go of what is out of view, before an atlas grows large. */
  makeRoom?: () => void;
  readonly #byKey = new Map<string, Tile>();

  acquire({ layout, color, halo }: TextLook, { density, quad }: TileRect, colorful: boolean): Tile {
    const { ink, haloWidth } = layout;
    const fill = colorful ? color : greyOf(color);
    const stroke = colorful ? halo : BLACK;
    // A border lets the filter read on into the next tile, and is clear where the ink ends.
    const inked = ink.map((side, at) => (at < 2 ? Math.floor(side * density) - 1 : Math.ceil(side * density) + 1));
    const sides = inked.map((side, at) =>
      at < 2 ? Math.max(side, Math.floor(quad[at]) - 2) : Math.min(side, Math.ceil(quad[at]) + 2),
    );
    const { 0: x, 1: y, 2: right, 3: bottom } = sides;
    const key = `${fill} ${stroke} ${density} ${x} ${y} ${right} ${bottom} ${layout.key}`;
    const tile = cached(this.#byKey, key, (): Tile => {
      const atlas = colorful ? this.scene.shared(Labels).colors : this.masks;
      const width = right - x;
      const height = bottom - y;
      if (width <= 0 || height <= 0) return { key, x, y, width: 0, height: 0, atlas, users: 0 };
      const beside = haloWidth && !colorful ? width : 0;
      let rect = atlas.take(width + beside, height, ROOMY);
      if (!rect) {
        this.makeRoom?.();
        rect = atlas.take(width + beside, height);
      }
      const cut = sides.some((side, at) => side !== inked[at]);
      const draw = (context: Context2D, isHalo: boolean, left: number): void => {
        applyFont(context, layout.font).setTransform(density, 0, 0, density, left - x, -y);
        context[isHalo ? 'strokeStyle' : 'fillStyle'] = cssOfColor(isHalo ? stroke : fill);
        if (cut) clip(context, left, width, height);
        drawText(context, layout, isHalo, [x / density, y / density, right / density, bottom / density], density);
        if (cut) context.restore();
      };
      if (rect)
        atlas.write(rect, (context, left) => {
          if (haloWidth) draw(context, true, left + beside);
          draw(context, false, left);
        });
      return { key, x, y, width, height, atlas, rect, users: 0 };
    });
    tile.users++;
    return tile;
  }

  release(tile: Tile): void {
    if (--tile.users) return;
    this.#byKey.delete(tile.key);
    if (tile.rect) tile.atlas.free(tile.rect);
  }
}
