// What the painters of billboards and text share.
import { FACINGS } from '../../src/labels/facing.js';
import type { Label, LabelLook } from '../../src/labels/label.js';
import { CASTS_PER_FRAME, type Sight, sights } from '../../src/labels/sight.js';
import { RADIANS } from '../../src/math/affine.js';
import { floatBits } from '../../src/math/arrays.js';
import type { Frame } from '../frame.js';
import type { Block, Page } from '../memory/heap.js';
import type { Painter } from '../painter.js';
import type { Renderer } from '../renderer.js';
import { shaderTime } from '../rows.js';
import type { Sheet } from '../textures/sheets.js';
import type { Chunk, Item } from '../translucent/chunk.js';
import { Atlas, atlasBinding } from './atlas.js';
import { FIXED, IGNORES_DEPTH, IN_PIXELS, LABEL, SNAPS, TESTED_ALREADY, TESTS_ANCHOR } from './label.wgsl.js';

/** Two numbers below 65,536 in one word. */
export const pair = (x: number, y: number): number => x + y * 2 ** 16;

export const snaps = ({ pixels, facing, angle }: LabelLook): boolean => pixels && facing === 'screen' && !angle;

export function writeLabel({ page, address }: Block, look: LabelLook, density: number, ownFlags: number): void {
  const { unit, width, height, anchor, offset, angle, occlude } = look;
  const depth = occlude === 'pixel' ? 0 : IGNORES_DEPTH | (occlude === 'anchor' ? TESTS_ANCHOR : 0);
  const sizing = (look.pixels ? IN_PIXELS : 0) | (snaps(look) ? SNAPS : 0) | (look.fixed ? FIXED : 0);
  page.u32[address + LABEL.at.flags] = FACINGS.indexOf(look.facing) | sizing | depth | ownFlags;
  const cos = Math.cos(angle * RADIANS);
  const sin = Math.sin(angle * RADIANS);
  page.f32.set([unit, width, height, anchor[0], anchor[1], offset[0], offset[1], cos, sin, density], address + LABEL.at.unit);
}

export class LabelItem<Shown extends Label> implements Item {
  readonly anchored = true;
  readonly onTop: boolean;
  quads = 0;
  page?: Page;
  sheet?: Sheet;
  last = false;
  additive = false;
  animated = false;

  constructor(
    readonly chunk: Chunk,
    readonly label: Shown,
    readonly sight: Sight,
  ) {
    this.onTop = label.look.occlude === 'none';
  }
}

export class Labels implements Painter {
  readonly sight: Sight;
  /** Icons, and text with colour glyphs. */
  readonly colors: Atlas;
  /** Target pixels to a CSS pixel, rounded so that a resize does not change it; and whether this frame did change it. */
  ratio = 0;
  rescaled = false;
  readonly #renderer: Renderer;

  constructor(renderer: Renderer) {
    this.#renderer = renderer;
    this.sight = sights.get(renderer.store)!;
    this.colors = new Atlas(renderer.resources, 4);
  }

  /** Fills the words of a label's row. */
  paint(row: number, label: Label, block: Block): void {
    const { store, rows } = this.#renderer;
    const parent = label.look.occlude === 'anchor' ? this.sight.cubeAbove(row) : 0;
    const flat = parent > 0 && !store.content[parent]!.bounds!.max[1];
    const twist = floatBits(label.twist(store, row));
    rows.setPainted(row, block.address, parent < 0 ? TESTED_ALREADY : parent + (flat ? 2 ** 31 : 0), twist);
  }

  prepare(frame: Frame): void {
    const exact = frame.height / frame.view.height;
    const ratio = Math.abs(exact - this.ratio) < exact * 0.01 ? this.ratio : Math.max(Math.round(exact * 100), 1) / 100;
    this.rescaled = ratio !== this.ratio;
    this.ratio = ratio;
    this.sight.time = shaderTime(frame.time);
    this.sight.update(frame.view, frame.final ? Infinity : CASTS_PER_FRAME);
    frame.animating ||= this.sight.unsettled;
  }
}

export const colorAtlasBinding = atlasBinding('colorAtlas', (renderer) => renderer.painter(Labels).colors);
