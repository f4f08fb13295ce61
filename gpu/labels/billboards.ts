// Paints billboards. Small pictures share an atlas, whatever their sizes; large ones are layers of texture arrays.
import type { Billboard } from '../../src/labels/billboard.js';
import type { PackedRect } from '../../src/labels/shelf-packer.js';
import { cached, put } from '../../src/math/arrays.js';
import { CONTENT, TRANSFORM } from '../../src/scene/changes.js';
import type { Picture } from '../../src/scene/picture.js';
import type { Frame } from '../frame.js';
import type { Block } from '../memory/heap.js';
import { Pool } from '../memory/pool.js';
import type { Silhouette } from '../outlines/silhouette.js';
import type { Feature, Painter } from '../painter.js';
import type { GpuScene } from '../scene.js';
import { mipLevelsFor } from '../textures/blit.js';
import type { Layer } from '../textures/textures.js';
import { TranslucentPass } from '../translucent/translucent.js';
import { ADDITIVE, BILLBOARD_WORDS, billboardChunk, billboardSilhouette, IN_ARRAY, IN_ATLAS, PICTURE } from './billboard.wgsl.js';
import { LabelItem, Labels, pair, snaps, writeLabel } from './labels.js';
import { halved } from './texels.js';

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

function paintLevels(
  context: OffscreenCanvasRenderingContext2D,
  left: number,
  { picture, width, height }: Icon,
  levels: number,
): void {
  context.setTransform(1, 0, 0, 1, left, 0);
  context.imageSmoothingQuality = 'high';
  context.drawImage(picture.source, 0, 0, width, height);
  let image = context.getImageData(left, 0, width, height);
  for (let level = 1; level < levels; level++) {
    context.putImageData((image = halved(image)), left + width, height - (height >> (level - 1)) + level - 1);
  }
}

export class Billboards implements Painter<Billboard> {
  static readonly id = 'Billboards';
  readonly looks: Pool<Billboard, BillboardItem>;
  readonly #labels: Labels;
  readonly #translucent: TranslucentPass;
  readonly #lookOfRow: (BillboardItem | undefined)[] = [];
  readonly #icons: Pool<Icon, Icon>;
  readonly #iconsBySize = new WeakMap<Picture, Map<number, Icon>>();
  /** Looks that wait for a frame, which knows the pixel ratio. */
  readonly #unwritten = new Map<Billboard, BillboardItem>();
  /** The icons of looks that have gone, kept until new looks have had the chance to take them. */
  #retired: Icon[] = [];
  /** The pixel ratio that the looks were written for. */
  #ratio = 0;

  constructor(scene: GpuScene) {
    const { heap, textures } = scene;
    const { colors } = (this.#labels = scene.shared(Labels));
    this.#translucent = scene.shared(TranslucentPass);
    this.#icons = new Pool(
      (icon) => {
        const { width, height } = icon;
        const small = Math.max(width, height) <= LARGEST_ICON;
        icon.rect = small ? colors.take(width + (width >> 1 || 1), height + mipLevelsFor(width, height)) : undefined;
        icon.layer = icon.rect ? undefined : textures.hold(icon.picture);
        return icon;
      },
      ({ rect, picture, width, height }) => {
        this.#iconsBySize.get(picture)!.delete(pair(width, height));
        if (rect) colors.free(rect);
        else textures.release(picture);
      },
    );
    this.looks = new Pool<Billboard, BillboardItem>(
      (billboard) => {
        // Taken now, and not with its icon in the next frame, so that its row answers for the memory.
        if (needsLayer(billboard)) textures.hold(billboard.look.picture!);
        return cached(this.#unwritten, billboard, () => new BillboardItem(billboard, heap.allocate(BILLBOARD_WORDS)));
      },
      ({ block, icon }, billboard) => {
        this.#unwritten.delete(billboard);
        heap.free(block);
        if (needsLayer(billboard)) textures.release(billboard.look.picture!);
        if (icon) this.#retired.push(icon);
      },
    );
  }

  set(row: number, billboard: Billboard, bits: number): void {
    if (!(bits & (CONTENT | TRANSFORM))) return;
    const old = this.#lookOfRow[row];
    const look = old?.label === billboard ? old : this.looks.hold(billboard);
    this.#labels.writeRow(row, billboard, look.block);
    if (old === look) return;
    if (old) this.looks.release(old.label);
    put(this.#lookOfRow, row, look);
    this.#translucent.add(row, look);
  }

  remove(row: number): void {
    this.looks.release(this.#lookOfRow[row]!.label);
    this.#lookOfRow[row] = undefined;
    this.#translucent.delete(row);
  }

  silhouette({ hiddenLabels }: Frame, row: number): Silhouette | undefined {
    const look = this.#lookOfRow[row];
    if (look && !hiddenLabels![row])
      return { shader: billboardSilhouette, page: look.page, textures: look.textures, vertices: 6 };
  }

  sync(): void {
    if (!this.#unwritten.size) this.#dropRetired();
  }

  #dropRetired(): void {
    for (const icon of this.#retired) this.#icons.release(icon);
    this.#retired = [];
  }

  prepare(frame: Frame): void {
    if (!this.looks.size) return;
    this.#labels.prepare(frame);
    if (this.#ratio !== this.#labels.ratio) this.looks.forEach((look, billboard) => this.#write(billboard, look));
    else this.#unwritten.forEach((look, billboard) => this.#write(billboard, look));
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

  #write({ look: given }: Billboard, look: BillboardItem): void {
    const {
      picture,
      sheet: [columns, rows],
      pixels,
      frame,
      fps,
    } = given;
    const { ratio } = this.#labels;
    const { page, address } = look.block;
    if (look.icon) this.#retired.push(look.icon);
    if (picture) {
      // A size in pixels is drawn texel for pixel; off the grid, twice that leaves something to filter.
      const side = (whole: number, cells: number, shown: number): number =>
        pixels ? Math.min(whole, cells * Math.max(Math.round(shown * ratio * (snaps(given) ? 1 : 2)), 1)) : whole;
      const [width, height] = [side(picture.width, columns, given.width), side(picture.height, rows, given.height)];
      const sizes = cached(this.#iconsBySize, picture, () => new Map<number, Icon>());
      look.icon = this.#icons.hold(cached(sizes, pair(width, height), () => ({ picture, width, height })));
      look.textures = look.icon.layer?.textures;
    }
    const { rect, layer, width = 1, height = 1 } = look.icon ?? {};
    writeLabel(look.block, given, ratio, (given.additive ? ADDITIVE : 0) | (rect ? IN_ATLAS : picture ? IN_ARRAY : 0));
    page.u32.set(
      [rect ? pair(rect.x, rect.y) : (layer?.index ?? 0), pair(width, height), pair(columns, rows), frame],
      address + PICTURE,
    );
    page.f32[address + PICTURE + 4] = fps / (columns * rows);
    page.touch(address, BILLBOARD_WORDS);
  }
}

export const billboardFeature: Feature = { painters: { billboard: Billboards } };
