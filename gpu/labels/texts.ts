// Paints text. The browser draws each label at the density it is seen at, and only the tiles of it that are in view.
import { frustumPlanes, type View, worldPerPixel } from '../../src/camera/view.js';
import { along, clipPosed, pose } from '../../src/labels/facing.js';
import type { TextLabel } from '../../src/labels/text.js';
import { put } from '../../src/math/arrays.js';
import type { Vec4 } from '../../src/math/types.js';
import { CONTENT, TRANSFORM } from '../../src/scene/changes.js';
import { viewTest } from '../../src/scene/measure.js';
import type { Frame } from '../frame.js';
import type { Block } from '../memory/heap.js';
import { type Painter, paintKind } from '../painter.js';
import type { Renderer } from '../renderer.js';
import type { Chunk } from '../translucent/chunk.js';
import { Translucent } from '../translucent/translucent.js';
import { atlasBinding } from './atlas.js';
import { colorAtlasBinding, LabelItem, Labels, pair, snaps, writeLabel } from './labels.js';
import { COLORFUL, COLORS, textShader, TILE_WORDS, TILES } from './text.wgsl.js';
import { type Tile, TILE, Tiles } from './tiles.js';

const textChunk: Chunk = {
  ...textShader,
  bindings: [colorAtlasBinding, atlasBinding('textAtlas', (renderer) => renderer.painter(Texts).tiles.masks)],
};

/** Enough for one label to fill a 4K screen. */
const MOST_TILES = 60;
/** While zooming, labels past this many in a frame keep their old density until a later one. */
const RESCALES_PER_FRAME = 100;
/** In texels to an em. */
const [COARSEST, FINEST] = [4, 8192];

class TextItem extends LabelItem<TextLabel> {
  override last = true;
  block?: Block;
  tiles: Tile[] = [];
  density = 0;
  /** The first column and row of its tiles, and one past the last. */
  range: Vec4 = [0, 0, 0, 0];
}

/** The tiles that a part of a label's area lies on. */
function rangeOf(area: Vec4, part: Vec4, density: number): Vec4 {
  const tileOf = (side: number): number => (part[side] * density - Math.floor(area[side & 1] * density)) / TILE;
  return [Math.floor(tileOf(0)), Math.floor(tileOf(1)), Math.ceil(tileOf(2)), Math.ceil(tileOf(3))];
}

const countOf = ([left, top, right, bottom]: Vec4): number => (right - left) * (bottom - top);
const fitsOneTile = (area: Vec4, density: number): boolean => Math.max(area[2] - area[0], area[3] - area[1]) * density < TILE - 1;

export class Texts implements Painter<TextLabel> {
  readonly tiles: Tiles;
  private readonly labels: Labels;
  private readonly translucent: Translucent;
  private readonly items: (TextItem | undefined)[] = [];
  /** Those that each frame looks at: all but the small, pixel-sized labels that are already drawn. */
  private readonly watched = new Set<TextItem>();

  constructor(private readonly renderer: Renderer) {
    this.labels = renderer.painter(Labels);
    this.translucent = renderer.painter(Translucent);
    this.tiles = new Tiles(renderer.resources, this.labels.colors);
  }

  set(row: number, label: TextLabel, bits: number): void {
    if (!(bits & (CONTENT | TRANSFORM))) return;
    const old = this.items[row];
    if (old?.label === label) return old.block && this.labels.paint(row, label, old.block);
    const item = new TextItem(textChunk, label, row, this.labels.sight);
    if (old) {
      // Its tiles may serve again, as when only a colour has changed.
      item.tiles = old.tiles.splice(0);
      this.remove(row);
    }
    put(this.items, row, item);
    this.watched.add(item);
    this.translucent.add(row, item);
  }

  remove(row: number): void {
    this.evict(this.items[row]!);
    this.watched.delete(this.items[row]!);
    this.items[row] = undefined;
    this.translucent.delete(row);
  }

  private evict(item: TextItem): void {
    for (const tile of item.tiles.splice(0)) this.tiles.release(tile);
    if (item.block) this.renderer.heap.free(item.block);
    item.block = undefined;
    item.count = item.density = 0;
    this.watched.add(item);
  }

  prepare(frame: Frame): void {
    const { store } = this.renderer;
    const { sight, rescaled } = this.labels;
    const inView = viewTest(store, frame.view);
    const needed = ({ row, label }: TextItem): boolean => !sight.hidden[row] && (!label.bounds || inView(row));
    let rescales = rescaled ? Infinity : RESCALES_PER_FRAME;
    let swept = false;
    this.tiles.makeRoom = () => {
      if (!swept) for (const item of this.items) if (item?.block && !needed(item)) this.evict(item);
      swept = true;
    };
    if (rescaled) for (const item of this.items) if (item) this.watched.add(item);
    for (const item of this.watched) {
      if (!needed(item)) {
        if (item.tiles.length && !item.block) this.evict(item);
        continue;
      }
      const wanted = this.choose(item, frame.view);
      if (!wanted) continue;
      if (item.block && !item.label.look.pixels && countOf(wanted.range) === 1 && item.count === 1 && rescales-- <= 0) frame.animating = true;
      else this.fill(item, wanted.density, wanted.range);
    }
  }

  /** The density and tiles that it needs now, unless it has them. */
  private choose(item: TextItem, view: View): { density: number; range: Vec4 } | undefined {
    const { label, row } = item;
    const { area, look } = label;
    const { fontSize } = look.lettering;
    const { ratio } = this.labels;
    let part = area;
    let density = look.unit * ratio * (snaps(look) ? 1 : 2);
    if (look.pixels && fitsOneTile(area, density)) this.watched.delete(item);
    else {
      if (!label.pose(this.renderer.store, view, row)) return;
      const length = Math.max(Math.hypot(...pose.right), Math.hypot(...pose.down));
      const seenAt = (depth: number): number => {
        const em = (fontSize * length * ratio) / worldPerPixel(view, Math.max(depth, view.near));
        // Small text gains from texels to spare. Steps of two, with some slack, keep a zoom from redrawing it at every frame.
        const wanted = Math.min(Math.max(em * (em < 32 ? 1.5 : 1), COARSEST), FINEST) / fontSize;
        return item.density >= wanted && item.density < wanted * 2.5 ? item.density : 2 ** Math.ceil(Math.log2(wanted));
      };
      const slant = (direction: number[], low: number, high: number): number => {
        const slope = direction[0] * view.forward[0] + direction[1] * view.forward[1] + direction[2] * view.forward[2];
        return slope > 0 ? low : high;
      };
      if (!look.pixels) density = seenAt(along(view.forward, slant(pose.right, area[0], area[2]), slant(pose.down, area[1], area[3])));
      if (!fitsOneTile(area, density)) {
        const corners = clipPosed(area, frustumPlanes(view));
        if (!corners.length) return;
        const [xs, ys] = [0, 1].map((axis) => corners.map((corner) => corner[axis]));
        // Two units of slack cover the snap to whole pixels.
        part = [Math.max(Math.min(...xs) - 2, area[0]), Math.max(Math.min(...ys) - 2, area[1]),
          Math.min(Math.max(...xs) + 2, area[2]), Math.min(Math.max(...ys) + 2, area[3])];
        if (!look.pixels) density = seenAt(Math.min(...corners.map(([x, y]) => along(view.forward, x, y))));
        while (countOf(rangeOf(area, part, density)) > MOST_TILES) density /= 2;
      } else if (density === item.density && item.count === 1) return;
    }
    const range = rangeOf(area, part, density);
    return density === item.density && range.every((side, index) => side === item.range[index]) ? undefined : { density, range };
  }

  private fill(item: TextItem, density: number, range: Vec4): void {
    const { label, row } = item;
    const { area, look } = label;
    const { heap } = this.renderer;
    const [left, top] = [Math.floor(area[0] * density), Math.floor(area[1] * density)];
    const tiles: Tile[] = [];
    const quads: Vec4[] = [];
    for (let y = range[1]; y < range[3]; y++) {
      for (let x = range[0]; x < range[2]; x++) {
        const right = Math.min(left + (x + 1) * TILE, Math.ceil(area[2] * density));
        const quad: Vec4 = [left + x * TILE, top + y * TILE, right, Math.min(top + (y + 1) * TILE, Math.ceil(area[3] * density))];
        quads.push(quad);
        tiles.push(this.tiles.hold(look, density, quad));
      }
    }
    for (const tile of item.tiles) this.tiles.release(tile);
    if (item.block) heap.free(item.block);
    const block = heap.allocate(TILES + tiles.length * TILE_WORDS);
    const { page, address } = block;
    Object.assign(item, { tiles, density, range, block, page, count: tiles.length });
    writeLabel(block, look, density, look.lettering.colorful ? COLORFUL : 0);
    page.u32.set([look.color, look.halo, look.background], address + COLORS);
    tiles.forEach(({ x, y, width, height, spot }, index) => {
      const at = address + TILES + index * TILE_WORDS;
      page.f32.set([...quads[index], x, y], at);
      page.u32.set(spot ? [pair(spot.x, spot.y), pair(width, height)] : [0, 0], at + 6);
    });
    this.labels.paint(row, label, block);
    if (tiles.some(({ spot, width }) => width && !spot)) this.renderer.onRowError?.(row, 'the text in view is past the limit of 64 million pixels');
  }
}

paintKind('text', Texts);
