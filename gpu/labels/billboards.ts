// Paints billboards. Small pictures share an atlas, whatever their sizes; large ones are sheets.
import type { Billboard } from '../../src/labels/billboard.js';
import type { PackedRect } from '../../src/labels/shelf-packer.js';
import type { Sight } from '../../src/labels/sight.js';
import { cached, put } from '../../src/math/arrays.js';
import { CONTENT, TRANSFORM } from '../../src/scene/changes.js';
import type { Picture } from '../../src/scene/picture.js';
import type { Block } from '../memory/heap.js';
import { Pool } from '../memory/pool.js';
import type { Flat } from '../outlines/stencil.js';
import type { Feature, Painter } from '../painter.js';
import type { Renderer } from '../renderer.js';
import { mipLevelsFor, type Sheet, Sheets } from '../textures/sheets.js';
import { Translucent } from '../translucent/translucent.js';
import { ADDITIVE, BILLBOARD_WORDS, billboardChunk, billboardStencil, IN_ATLAS, IN_SHEET, PICTURE } from './billboard.wgsl.js';
import { LabelItem, Labels, pair, snaps, writeLabel } from './labels.js';

const LARGEST_ICON = 512;

const needsSheet = ({ look: { picture, pixels } }: Billboard): boolean =>
  !!picture && !pixels && Math.max(picture.width, picture.height) > LARGEST_ICON;

/** A picture at one size: in the atlas if it has a spot. */
interface Icon {
  readonly picture: Picture;
  readonly width: number;
  readonly height: number;
  spot?: PackedRect;
  sheet?: Sheet;
  layer?: number;
  version?: number;
}

/** What all rows that show one `Billboard` share. */
export class Look extends LabelItem<Billboard> {
  override quads = 1;
  icon?: Icon;

  constructor(
    billboard: Billboard,
    sight: Sight,
    readonly block: Block,
  ) {
    super(billboardChunk, billboard, sight);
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
  for (let level = 1; level < levels; level++) {
    context.drawImage(
      picture.source,
      width,
      height - (height >> (level - 1)) + level - 1,
      width >> level || 1,
      height >> level || 1,
    );
  }
}

export class Billboards implements Painter<Billboard> {
  readonly looks: Pool<Billboard, Look>;
  readonly #labels: Labels;
  readonly #translucent: Translucent;
  readonly #lookOfRow: (Look | undefined)[] = [];
  readonly #icons: Pool<Icon, Icon>;
  readonly #iconsBySize = new WeakMap<Picture, Map<number, Icon>>();
  /** Looks that wait for a frame, which knows the pixel ratio. */
  readonly #unwritten = new Map<Billboard, Look>();
  /** The icons of looks that have gone, kept until new looks have had the chance to take them. */
  #retired: Icon[] = [];

  constructor(renderer: Renderer) {
    const { heap } = renderer;
    const sheets = renderer.painter(Sheets);
    const { colors, sight } = (this.#labels = renderer.painter(Labels));
    this.#translucent = renderer.painter(Translucent);
    this.#icons = new Pool(
      (icon) => {
        const { width, height } = icon;
        const small = Math.max(width, height) <= LARGEST_ICON;
        icon.spot = small ? colors.take(width + (width >> 1 || 1), height + mipLevelsFor(width, height)) : undefined;
        return icon.spot ? icon : Object.assign(icon, sheets.hold(icon.picture));
      },
      ({ spot, picture, width, height }) => {
        this.#iconsBySize.get(picture)!.delete(pair(width, height));
        if (spot) colors.free(spot);
        else sheets.release(picture);
      },
    );
    this.looks = new Pool<Billboard, Look>(
      (billboard) => {
        // Taken now, and not with its icon in the next frame, so that its row answers for the memory.
        if (needsSheet(billboard)) sheets.hold(billboard.look.picture!);
        return cached(this.#unwritten, billboard, () => new Look(billboard, sight, heap.allocate(BILLBOARD_WORDS)));
      },
      ({ block, icon }, billboard) => {
        this.#unwritten.delete(billboard);
        heap.free(block);
        if (needsSheet(billboard)) sheets.release(billboard.look.picture!);
        if (icon) this.#retired.push(icon);
      },
    );
  }

  set(row: number, billboard: Billboard, bits: number): void {
    if (!(bits & (CONTENT | TRANSFORM))) return;
    const old = this.#lookOfRow[row];
    const look = old?.label === billboard ? old : this.looks.hold(billboard);
    this.#labels.paint(row, billboard, look.block);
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

  flat(row: number): Flat | undefined {
    const look = this.#lookOfRow[row];
    if (look && !look.sight.hidden[row]) return { stencil: billboardStencil, page: look.block.page, sheet: look.sheet };
  }

  sync(): void {
    if (!this.#unwritten.size) this.#dropRetired();
  }

  #dropRetired(): void {
    for (const icon of this.#retired) this.#icons.release(icon);
    this.#retired = [];
  }

  prepare(): void {
    if (this.#labels.rescaled) this.looks.forEach((look, billboard) => this.#write(billboard, look));
    else this.#unwritten.forEach((look, billboard) => this.#write(billboard, look));
    this.#unwritten.clear();
    this.#dropRetired();
    this.#icons.forEach((icon) => {
      const { spot, picture, height } = icon;
      if (!spot || icon.version === picture.version) return;
      icon.version = picture.version;
      this.#labels.colors.write(spot, (context, left) => paintLevels(context, left, icon, spot.height - height));
    });
  }

  #write({ look: given }: Billboard, look: Look): void {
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
      look.sheet = look.icon.sheet;
    }
    const { spot, layer = 0, width = 1, height = 1 } = look.icon ?? {};
    writeLabel(look.block, given, ratio, (given.additive ? ADDITIVE : 0) | (spot ? IN_ATLAS : picture ? IN_SHEET : 0));
    page.u32.set([spot ? pair(spot.x, spot.y) : layer, pair(width, height), pair(columns, rows), frame], address + PICTURE);
    page.f32[address + PICTURE + 4] = fps;
    page.touch(address, BILLBOARD_WORDS);
  }
}

export const billboardFeature: Feature = { painters: { billboard: Billboards } };
