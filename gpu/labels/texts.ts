// Paints text. The browser draws each label at the density it is seen at, and only the tiles of it that are in view.
import { singleTile, type TileRect, worldDensity } from '../../src/labels/text-tiles.js';
import type { TextLabel } from '../../src/labels/text.js';
import { put } from '../../src/math/arrays.js';
import { CONTENT, TRANSFORM } from '../../src/scene/changes.js';
import { viewTest } from '../../src/scene/measure.js';
import type { Frame } from '../frame.js';
import type { Block } from '../memory/heap.js';
import { chunkSilhouette, type Silhouette } from '../outlines/silhouette.js';
import { type Feature, type Painter, Subsystem } from '../painter.js';
import type { ShaderChunk } from '../translucent/translucent.wgsl.js';
import type { Viewport } from '../viewport.js';
import { isColorful } from './draw-text.js';
import { labelBindings, LabelItem, Labels, pair, snaps, writeLabel } from './labels.js';
import { COLORFUL, COLORS, textShader, textSilhouetteCorner, TILE_WORDS, TILES } from './text.wgsl.js';
import { type Tile, Tiles } from './tiles.js';

const textChunk: ShaderChunk = {
  ...textShader,
  bindings: (frame) => ({ ...labelBindings(frame), 'var textAtlas: texture_2d<f32>': frame.scene.shared(Texts).tiles.masks }),
};
const silhouetteShader = chunkSilhouette(textChunk, textSilhouetteCorner, 'return f32(!isClipped(in.flat0.y, in.smooth2.xyz));');

/** While zooming, labels past this many in a frame keep their old density until a later one. */
const RESCALES_PER_FRAME = 100;

class TextItem extends LabelItem<TextLabel> {
  override last = true;
  block?: Block;
  /** The tiles that it shows, and the viewport that they were chosen for. */
  tiles: Tile[] = [];
  viewport?: Viewport;
  /** The finest that it needed, and the rects that it has. */
  density = 0;
  rects?: TileRect[];
  /** It is one piece at that density, whatever the view. */
  whole = false;
  row = 0;
}

export class Texts extends Subsystem implements Painter<TextLabel> {
  readonly tiles = new Tiles(this.scene);
  readonly #labels = this.scene.shared(Labels);
  readonly #items: (TextItem | undefined)[] = [];
  /** Those that each frame looks at: all but the small, pixel-sized labels that are already drawn. */
  readonly #watched = new Set<TextItem>();
  /** Tiles that another viewport showed. They are held, so that viewports which take turns do not draw their text again. */
  readonly #parked = new Map<Viewport, Map<TextItem, Tile[]>>();
  #count = 0;
  /** Those of the last frame. */
  #viewport?: Viewport;
  #ratio = 0;

  set(row: number, label: TextLabel, bits: number): void {
    if (!(bits & (CONTENT | TRANSFORM))) return;
    const old = this.#items[row];
    if (old?.label === label) return old.block && this.#labels.writeRow(row, label, old.block);
    const item = new TextItem(textChunk, label);
    item.row = row;
    if (old) {
      // Its tiles may serve again, as when only a colour has changed.
      item.tiles = old.tiles.splice(0);
      this.remove(row);
    }
    put(this.#items, row, item);
    this.#count++;
    this.#watched.add(item);
    this.scene.translucent.add(row, item);
  }

  remove(row: number): void {
    this.#evict(this.#items[row]!);
    this.#watched.delete(this.#items[row]!);
    this.#items[row] = undefined;
    this.#count--;
    this.scene.translucent.delete(row);
  }

  silhouette({ hiddenLabels }: Frame, row: number): Silhouette | undefined {
    const block = this.#items[row]?.block;
    if (block && !hiddenLabels![row]) return { shader: silhouetteShader, page: block.page, vertices: 6 };
  }

  #release(tiles: readonly Tile[] = []): void {
    for (const tile of tiles) this.tiles.release(tile);
  }

  #parkingFor(viewport: Viewport): { destroy(): void } {
    const parked = new Map<TextItem, Tile[]>();
    this.#parked.set(viewport, parked);
    return { destroy: () => this.#parked.delete(viewport) && parked.forEach((tiles) => this.#release(tiles)) };
  }

  #unpark(parked: Map<TextItem, Tile[]>, item: TextItem): void {
    this.#release(parked.get(item));
    parked.delete(item);
  }

  #evict(item: TextItem): void {
    this.#release(item.tiles.splice(0));
    for (const parked of this.#parked.values()) this.#unpark(parked, item);
    if (item.block) this.scene.heap.free(item.block);
    item.block = undefined;
    item.quads = item.density = 0;
    item.rects = undefined;
    this.#watched.add(item);
  }

  prepare(frame: Frame): void {
    if (!this.#count) return;
    const { store } = this.scene;
    const { viewport } = frame;
    this.#labels.prepare(frame);
    const rescaled = this.#ratio !== this.#labels.ratio;
    let rescales = rescaled || frame.request.final || viewport !== this.#viewport ? Infinity : RESCALES_PER_FRAME;
    this.#ratio = this.#labels.ratio;
    this.#viewport = viewport;
    viewport.state(this, () => this.#parkingFor(viewport));
    const inView = viewTest(store, frame.view);
    const needed = ({ row, label }: TextItem): boolean => !frame.hiddenLabels![row] && (!label.bounds || inView(row));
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
      const rects = this.#choose(item, frame);
      if (!rects) continue;
      if (quads !== 1 || rects.length > 1 || label.look.pixels || rescales-- > 0) this.#fill(item, rects, viewport);
      else {
        Object.assign(item, { density, whole: false });
        frame.animating = true;
      }
    }
    // It holds the frame, and through that all that the frame drew.
    this.tiles.makeRoom = undefined;
  }

  /** The rects that it needs now, unless it has them. */
  #choose(item: TextItem, frame: Frame): TileRect[] | undefined {
    const { view } = frame;
    const { label, density: old } = item;
    const { look } = label;
    const { ratio } = this.#labels;
    const pose = (): boolean => label.pose(this.scene.store, view, item.row);
    if (!look.pixels && !pose()) return;
    // Off the pixel grid, twice the texels leave something to filter.
    const density = look.pixels ? look.unit * ratio * (snaps(look) ? 1 : 2) : worldDensity(label, view, ratio, old);
    item.density = density;
    if (density === old && item.whole && !look.pixels) return;
    const one = singleTile(label, density);
    if (one && look.pixels) this.#watched.delete(item);
    const rects = one ?? ((pose() && frame.heavyDuty()?.visibleTiles(label, view, ratio, density)) || []);
    item.whole = !!one;
    return item.rects && JSON.stringify(rects) === JSON.stringify(item.rects) ? undefined : rects;
  }

  #fill(item: TextItem, rects: TileRect[], viewport: Viewport): void {
    const { label, row, density } = item;
    const { look } = label;
    const { heap } = this.scene;
    const colorful = isColorful(look.layout);
    const tiles = rects.map((piece) => this.tiles.acquire(look, piece, colorful));
    const parking = item.viewport !== viewport && this.#parked.get(item.viewport!);
    if (parking) parking.set(item, item.tiles);
    else this.#release(item.tiles);
    this.#unpark(this.#parked.get(viewport)!, item);
    item.viewport = viewport;
    if (item.block) heap.free(item.block);
    const block = heap.allocate(TILES + tiles.length * TILE_WORDS);
    const { page, address } = block;
    item.tiles = tiles;
    item.rects = rects;
    item.block = block;
    item.page = page;
    item.quads = tiles.length;
    writeLabel(block, look, density, colorful ? COLORFUL : 0);
    page.u32.set([look.color, look.halo, look.background], address + COLORS);
    tiles.forEach(({ x, y, width, height, rect }, index) => {
      const at = address + TILES + index * TILE_WORDS;
      page.f32.set(rects[index].quad, at);
      page.f32.set([x, y, rects[index].density], at + 4);
      page.u32[at + 7] = rect ? pair(rect.x, rect.y) : 0;
      page.u32[at + 8] = rect ? pair(width, height) : 0;
    });
    this.#labels.writeRow(row, label, block);
    if (tiles.some(({ rect, width }) => width && !rect))
      this.scene.report(row, 'the text in view is past the limit of 64 million pixels');
  }
}

export const textFeature: Feature = { painters: { text: Texts } };
