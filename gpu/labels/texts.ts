// Paints text. The browser draws each label at the density it is seen at, and only the tiles of it that are in view.
import type { View } from '../../src/camera/view.js';
import { singleTile, type TileRect, visibleTiles, worldDensity } from '../../src/labels/text-tiles.js';
import type { TextLabel } from '../../src/labels/text.js';
import { put } from '../../src/math/arrays.js';
import { CONTENT, TRANSFORM } from '../../src/scene/changes.js';
import { viewTest } from '../../src/scene/measure.js';
import type { Frame } from '../frame.js';
import type { Block } from '../memory/heap.js';
import type { Flat } from '../outlines/stencil.js';
import type { Feature, Painter } from '../painter.js';
import type { Renderer } from '../renderer.js';
import type { Chunk } from '../translucent/chunk.js';
import { Translucent } from '../translucent/translucent.js';
import { stencilOf } from '../translucent/translucent.wgsl.js';
import { atlasBinding } from './atlas.js';
import { surfaceDepthBinding } from './facing.wgsl.js';
import { colorAtlasBinding, LabelItem, Labels, pair, snaps, writeLabel } from './labels.js';
import { isColorful } from './lettering.js';
import { COLORFUL, COLORS, textShader, textStencilWgsl, TILE_WORDS, TILES } from './text.wgsl.js';
import { type Tile, Tiles } from './tiles.js';

const textChunk: Chunk = {
  ...textShader,
  bindings: [
    surfaceDepthBinding,
    colorAtlasBinding,
    atlasBinding('textAtlas', (renderer) => renderer.painter(Texts).tiles.masks),
  ],
};
const stencil = stencilOf(textChunk, textStencilWgsl);

/** While zooming, labels past this many in a frame keep their old density until a later one. */
const RESCALES_PER_FRAME = 100;

class TextItem extends LabelItem<TextLabel> {
  override last = true;
  block?: Block;
  tiles: Tile[] = [];
  /** The finest that it needed, and the pieces that it has. */
  density = 0;
  pieces?: TileRect[];
  /** It is one piece at that density, whatever the view. */
  whole = false;
  row = 0;
}

export class Texts implements Painter<TextLabel> {
  readonly tiles: Tiles;
  readonly #labels: Labels;
  readonly #translucent: Translucent;
  readonly #items: (TextItem | undefined)[] = [];
  /** Those that each frame looks at: all but the small, pixel-sized labels that are already drawn. */
  readonly #watched = new Set<TextItem>();
  readonly #renderer: Renderer;

  constructor(renderer: Renderer) {
    this.#renderer = renderer;
    this.#labels = renderer.painter(Labels);
    this.#translucent = renderer.painter(Translucent);
    this.tiles = new Tiles(renderer.resources, this.#labels.colors);
  }

  set(row: number, label: TextLabel, bits: number): void {
    if (!(bits & (CONTENT | TRANSFORM))) return;
    const old = this.#items[row];
    if (old?.label === label) return old.block && this.#labels.paint(row, label, old.block);
    const item = new TextItem(textChunk, label, this.#labels.sight);
    item.row = row;
    if (old) {
      // Its tiles may serve again, as when only a colour has changed.
      item.tiles = old.tiles.splice(0);
      this.remove(row);
    }
    put(this.#items, row, item);
    this.#watched.add(item);
    this.#translucent.add(row, item);
  }

  remove(row: number): void {
    this.#evict(this.#items[row]!);
    this.#watched.delete(this.#items[row]!);
    this.#items[row] = undefined;
    this.#translucent.delete(row);
  }

  flat(row: number): Flat | undefined {
    const block = this.#items[row]?.block;
    if (block && !this.#labels.sight.hidden[row]) return { stencil, page: block.page };
  }

  #evict(item: TextItem): void {
    for (const tile of item.tiles.splice(0)) this.tiles.release(tile);
    if (item.block) this.#renderer.heap.free(item.block);
    item.block = undefined;
    item.quads = item.density = 0;
    item.pieces = undefined;
    this.#watched.add(item);
  }

  prepare(frame: Frame): void {
    const { store } = this.#renderer;
    const { sight, rescaled } = this.#labels;
    const inView = viewTest(store, frame.view);
    const needed = ({ row, label }: TextItem): boolean => !sight.hidden[row] && (!label.bounds || inView(row));
    let rescales = rescaled || frame.final ? Infinity : RESCALES_PER_FRAME;
    let swept = false;
    this.tiles.makeRoom = () => {
      if (!swept) for (const item of this.#items) if (item?.block && !needed(item)) this.#evict(item);
      swept = true;
    };
    if (rescaled) for (const item of this.#items) if (item) this.#watched.add(item);
    for (const item of this.#watched) {
      if (!needed(item)) {
        if (item.tiles.length && !item.block) this.#evict(item);
        continue;
      }
      const { density, quads, label } = item;
      const pieces = this.#choose(item, frame.view);
      if (!pieces) continue;
      if (quads !== 1 || pieces.length > 1 || label.look.pixels || rescales-- > 0) this.#fill(item, pieces);
      else {
        Object.assign(item, { density, whole: false });
        frame.animating = true;
      }
    }
  }

  /** The pieces that it needs now, unless it has them. */
  #choose(item: TextItem, view: View): TileRect[] | undefined {
    const { label, density: old } = item;
    const { look } = label;
    const { ratio } = this.#labels;
    const pose = (): boolean => label.pose(this.#renderer.store, view, item.row);
    if (!look.pixels && !pose()) return;
    // Off the pixel grid, twice the texels leave something to filter.
    const density = (item.density = look.pixels
      ? look.unit * ratio * (snaps(look) ? 1 : 2)
      : worldDensity(label, view, ratio, old));
    if (density === old && item.whole && !look.pixels) return;
    const one = singleTile(label, density);
    if (one && look.pixels) this.#watched.delete(item);
    const pieces = one ?? (pose() ? visibleTiles(label, view, ratio, density) : []);
    item.whole = !!one;
    return item.pieces && JSON.stringify(pieces) === JSON.stringify(item.pieces) ? undefined : pieces;
  }

  #fill(item: TextItem, pieces: TileRect[]): void {
    const { label, row, density } = item;
    const { look } = label;
    const { heap } = this.#renderer;
    const colorful = isColorful(look.layout);
    const tiles = pieces.map((piece) => this.tiles.hold(look, piece, colorful));
    for (const tile of item.tiles) this.tiles.release(tile);
    if (item.block) heap.free(item.block);
    const block = heap.allocate(TILES + tiles.length * TILE_WORDS);
    const { page, address } = block;
    item.tiles = tiles;
    item.pieces = pieces;
    item.block = block;
    item.page = page;
    item.quads = tiles.length;
    writeLabel(block, look, density, colorful ? COLORFUL : 0);
    page.u32.set([look.color, look.halo, look.background], address + COLORS);
    tiles.forEach(({ x, y, width, height, spot }, index) => {
      const at = address + TILES + index * TILE_WORDS;
      page.f32.set(pieces[index].quad, at);
      page.f32.set([x, y, pieces[index].density], at + 4);
      page.u32[at + 7] = spot ? pair(spot.x, spot.y) : 0;
      page.u32[at + 8] = spot ? pair(width, height) : 0;
    });
    this.#labels.paint(row, label, block);
    if (tiles.some(({ spot, width }) => width && !spot))
      this.#renderer.onRowError?.(row, 'the text in view is past the limit of 64 million pixels');
  }
}

export const textFeature: Feature = { painters: { text: Texts } };
