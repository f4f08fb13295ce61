// Paints billboards. Small pictures share an atlas, whatever their sizes; large ones are layers of texture arrays.
import type { Billboard } from '../../src/labels/billboard.js';
import type { PackedRect } from '../../src/labels/shelf-packer.js';
import type { Context2D } from '../../src/labels/text.js';
import { cached, put } from '../../src/math/arrays.js';
import { CONTENT, TRANSFORM } from '../../src/scene/changes.js';
import type { Picture } from '../../src/scene/picture.js';
import type { Frame } from '../frame.js';
import type { Block } from '../memory/heap.js';
import { Pool } from '../memory/pool.js';
import type { Silhouette } from '../outlines/silhouette.js';
import { Subsystem, type Painter } from '../painter.js';
import { mipLevelsFor } from '../textures/blit.js';
import { Images, type Layer } from '../textures/images.js';
import { ADDITIVE, BILLBOARD_WORDS, billboardChunk, billboardSilhouette, IN_ARRAY, IN_ATLAS, PICTURE } from './billboard.wgsl.js';
import { LabelItem, Labels, pair, snaps, writeLabel } from './labels.js';
import { halved } from './halved.js';

const LARGEST_ICON = 512;

const needsLayer = ({ look: { picture, pixels } }: Billboard): boolean =>
  !!picture && !pixels && Math.max(picture.width, picture.height) > LARGEST_ICON;

/** A picture at one size: in the atlas if it has a rect. */
interface Icon {
  readonly picture: Picture;
  readonly width: number;
  readonly height: number;
  rect?: PackedRect;
  layer?: Layer;
  version?: number;
}

/** What all rows that show one `Billboard` share. */
export class BillboardItem extends LabelItem<Billboard> {
  override quads = 1;
  icon?: Icon;

  constructor(
    billboard: Billboard,
    readonly block: Block,
  ) {
    super(billboardChunk, billboard);
    this.page = block.page;
    this.additive = billboard.look.additive;
    this.animated = billboard.look.fps > 0;
  }
}

function paintLevels(context: Context2D, left: number, { picture, width, height }: Icon, levels: number): void {
  context.setTransform(1, 0, 0, 1, left, 0);
  context.imageSmoothingQuality = 'high';
  context.drawImage(picture.source, 0, 0, width, height);
  let image = context.getImageData(left, 0, width, height);
  for (let level = 1; level < levels; level++) {
    context.putImageData((image = halved(image)), left + width, height - (height >> (level - 1)) + level - 1);
  }
}

export class Billboards extends Subsystem implements Painter<Billboard> {
  static readonly id = 'Billboards';
  readonly #labels = this.scene.shared(Labels);
  readonly items = new Pool<Billboard, BillboardItem>(
    (billboard) => {
      // Taken now, and not with its icon in the next frame, so that its row answers for the memory.
      if (needsLayer(billboard)) this.scene.shared(Images).acquire(billboard.look.picture!);
      return cached(this.#unwritten, billboard, () => new BillboardItem(billboard, this.scene.heap.allocate(BILLBOARD_WORDS)));
    },
    ({ block, icon }, billboard) => {
      this.#unwritten.delete(billboard);
      this.scene.heap.free(block);
      if (needsLayer(billboard)) this.scene.shared(Images).release(billboard.look.picture!);
      if (icon) this.#retired.push(icon);
    },
  );
  readonly #itemOfRow: (BillboardItem | undefined)[] = [];
  readonly #icons = new Pool<Icon, Icon>(
    (icon) => {
      const { width, height } = icon;
      const small = Math.max(width, height) <= LARGEST_ICON;
      icon.rect = small ? this.#labels.colors.take(width + (width >> 1 || 1), height + mipLevelsFor(width, height)) : undefined;
      icon.layer = icon.rect ? undefined : this.scene.shared(Images).acquire(icon.picture);
      return icon;
    },
    ({ rect, picture, width, height }) => {
      this.#iconsBySize.get(picture)!.delete(pair(width, height));
      if (rect) this.#labels.colors.free(rect);
      else this.scene.shared(Images).release(picture);
    },
  );
  readonly #iconsBySize = new WeakMap<Picture, Map<number, Icon>>();
  /** Items that wait for a frame, which knows the pixel ratio. */
  readonly #unwritten = new Map<Billboard, BillboardItem>();
  /** The icons of items that have gone, kept until new items have had the chance to take them. */
  #retired: Icon[] = [];
  /** The pixel ratio that the items were written for. */
  #ratio = 0;

  set(row: number, billboard: Billboard, bits: number): void {
    if (!(bits & (CONTENT | TRANSFORM))) return;
    const old = this.#itemOfRow[row];
    const item = old?.label === billboard ? old : this.items.acquire(billboard);
    this.#labels.writeRow(row, billboard, item.block);
    if (old === item) return;
    if (old) this.items.release(old.label);
    put(this.#itemOfRow, row, item);
    this.scene.translucent.add(row, item);
  }

  remove(row: number): void {
    this.items.release(this.#itemOfRow[row]!.label);
    this.#itemOfRow[row] = undefined;
    this.scene.translucent.delete(row);
  }

  silhouette({ hiddenLabels }: Frame, row: number): Silhouette | undefined {
    const item = this.#itemOfRow[row];
    if (item && !hiddenLabels![row])
      return { shader: billboardSilhouette, page: item.page, textures: item.textures, vertices: 6 };
  }

  sync(): void {
    if (!this.#unwritten.size) this.#dropRetired();
  }

  #dropRetired(): void {
    for (const icon of this.#retired) this.#icons.release(icon);
    this.#retired = [];
  }

  prepare(frame: Frame): void {
    if (!this.items.size) return;
    this.#labels.prepare(frame);
    if (this.#ratio !== this.#labels.ratio) this.items.forEach((item, billboard) => this.#write(billboard, item));
    else this.#unwritten.forEach((item, billboard) => this.#write(billboard, item));
    this.#ratio = this.#labels.ratio;
    this.#unwritten.clear();
    this.#dropRetired();
    this.#icons.forEach((icon) => {
      const { rect, picture, height } = icon;
      if (!rect || icon.version === picture.version) return;
      icon.version = picture.version;
      this.#labels.colors.write(rect, (context, left) => paintLevels(context, left, icon, rect.height - height));
    });
  }

  #write({ look }: Billboard, item: BillboardItem): void {
    const { picture, pixels, frame, fps } = look;
    const [columns, rows] = look.sheet;
    const { ratio } = this.#labels;
    const { page, address } = item.block;
    if (item.icon) this.#retired.push(item.icon);
    if (picture) {
      // A size in pixels is drawn texel for pixel; off the grid, twice that leaves something to filter.
      const side = (whole: number, cells: number, shown: number): number =>
        pixels ? Math.min(whole, cells * Math.max(Math.round(shown * ratio * (snaps(look) ? 1 : 2)), 1)) : whole;
      const [width, height] = [side(picture.width, columns, look.width), side(picture.height, rows, look.height)];
      const sizes = cached(this.#iconsBySize, picture, () => new Map<number, Icon>());
      item.icon = this.#icons.acquire(cached(sizes, pair(width, height), () => ({ picture, width, height })));
      item.textures = item.icon.layer?.textures;
    }
    const { rect, layer, width = 1, height = 1 } = item.icon ?? {};
    // The pieces of a legend must meet, so they are sized by the view's exact ratio rather than by their texels.
    const density = look.laidOut ? 0 : ratio;
    writeLabel(item.block, look, density, (look.additive ? ADDITIVE : 0) | (rect ? IN_ATLAS : picture ? IN_ARRAY : 0));
    const place = rect ? pair(rect.x, rect.y) : (layer?.index ?? 0);
    page.u32.set([place, pair(width, height), pair(columns, rows), frame], address + PICTURE);
    page.f32[address + PICTURE + 4] = fps / (columns * rows);
    page.touch(address, BILLBOARD_WORDS);
  }
}
