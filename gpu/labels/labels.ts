// What the painters of billboards and text share.
import { FACINGS } from '../../src/labels/facing.js';
import type { Label, LabelLook } from '../../src/labels/label.js';
import { AnchorOcclusion } from '../../src/labels/occlusion.js';
import { CASTS_PER_FRAME, LabelVisibility } from '../../src/labels/visibility.js';
import { RADIANS } from '../../src/math/affine.js';
import { floatBits } from '../../src/math/arrays.js';
import type { Frame } from '../frame.js';
import type { Block, Page } from '../memory/heap.js';
import { Subsystem } from '../painter.js';
import type { Bindings } from '../program.js';
import type { TextureSet } from '../textures/textures.js';
import type { ShaderChunk, TranslucentItem } from '../translucent/translucent.wgsl.js';
import { Atlas } from './atlas.js';
import { surfaceDepthBinding } from './facing.wgsl.js';
import { FIXED, IGNORES_DEPTH, IN_PIXELS, LABEL, LAID_OUT, SNAPS, TESTED_ALREADY, TESTS_ANCHOR } from './label.wgsl.js';

/** Two numbers below 65,536 in one word. */
export const pair = (x: number, y: number): number => x + y * 2 ** 16;

export const snaps = ({ pixels, facing, angle }: LabelLook): boolean => pixels && facing === 'screen' && !angle;

export function writeLabel({ page, address }: Block, look: LabelLook, density: number, ownFlags: number): void {
  const { unit, width, height, anchor, offset, angle, occlude } = look;
  const depth = occlude === 'pixel' ? 0 : IGNORES_DEPTH | (occlude === 'anchor' ? TESTS_ANCHOR : 0);
  const sizing =
    (look.pixels ? IN_PIXELS : 0) | (snaps(look) ? SNAPS : 0) | (look.fixed ? FIXED : 0) | (look.laidOut ? LAID_OUT : 0);
  page.u32[address + LABEL.at.flags] = FACINGS.indexOf(look.facing) | sizing | depth | ownFlags;
  const cos = Math.cos(angle * RADIANS);
  const sin = Math.sin(angle * RADIANS);
  page.f32.set([unit, width, height, anchor[0], anchor[1], offset[0], offset[1], cos, sin, density], address + LABEL.at.unit);
}

export class LabelItem<Shown extends Label> implements TranslucentItem {
  readonly anchored = true;
  readonly isLabel = true;
  readonly form: TranslucentItem['form'];
  readonly onTop: boolean;
  readonly readsDepth: boolean;
  quads = 0;
  page?: Page;
  textures?: TextureSet;
  last = false;
  additive = false;
  animated = false;

  constructor(
    readonly chunk: ShaderChunk,
    readonly label: Shown,
  ) {
    const { occlude, facing, pixels } = label.look;
    this.form = facing === 'screen' || pixels || occlude !== 'pixel' ? 'level' : 'ordered';
    this.onTop = occlude === 'none';
    this.readsDepth = occlude === 'anchor';
  }
}

export class Labels extends Subsystem {
  static readonly id = 'Labels';
  /** Icons, and text with colour glyphs. */
  readonly colors = new Atlas(this.scene.resources, 4);
  /** Target pixels to a CSS pixel, rounded so that a resize does not change it. */
  ratio = 0;

  /** Fills the words of a label's row. */
  writeRow(row: number, label: Label, block: Block): void {
    const { store, rows } = this.scene;
    const parent = label.look.occlude === 'anchor' ? AnchorOcclusion.of(store).parentShape(row) : 0;
    const flat = parent > 0 && !store.content[parent]!.bounds!.max[1];
    const twist = floatBits(label.twist(store, row));
    rows.setPainterData(row, block.address, parent < 0 ? TESTED_ALREADY : parent + (flat ? 2 ** 31 : 0), twist);
  }

  /** Each painter of labels calls it first. It runs once a frame. */
  prepare(frame: Frame): void {
    if (frame.hiddenLabels) return;
    const exact = frame.height / frame.view.height / (frame.request.lowered ?? 1);
    if (Math.abs(exact - this.ratio) >= exact * 0.01) this.ratio = Math.max(Math.round(exact * 100), 1) / 100;
    const { viewport, request } = frame;
    const visibility = viewport.labels?.() ?? viewport.state(this, () => new LabelVisibility(this.scene.store));
    visibility.time = frame.time;
    visibility.update(request.wholeView ?? frame.view, request.final ? Infinity : CASTS_PER_FRAME);
    frame.hiddenLabels = visibility.hidden;
    frame.animating ||= visibility.unsettled;
  }
}

export const labelBindings = (frame: Frame): Bindings => ({
  ...surfaceDepthBinding(frame),
  'var colorAtlas: texture_2d<f32>': frame.scene.shared(Labels).colors,
});
