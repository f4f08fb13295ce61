// Paints repeated billboards, as one item of the translucent pass.
import type { Repeated } from '../../src/instances/repeated.js';
import type { Billboard } from '../../src/labels/billboard.js';
import { floatBits } from '../../src/math/arrays.js';
import { CONTENT } from '../../src/scene/changes.js';
import { drawTest } from '../../src/scene/drawn.js';
import type { Frame } from '../frame.js';
import { BILLBOARD_WORDS, billboardChunk } from '../labels/billboard.wgsl.js';
import { Billboards, type Look } from '../labels/billboards.js';
import { TESTED_ALREADY } from '../labels/label.wgsl.js';
import type { Flat } from '../outlines/stencil.js';
import type { Painter } from '../painter.js';
import type { Renderer } from '../renderer.js';
import type { Chunk, Item } from '../translucent/chunk.js';
import { Translucent } from '../translucent/translucent.js';
import { stencilOf } from '../translucent/translucent.wgsl.js';
import { copiesWgsl, headerWord } from './copies.wgsl.js';
import { CopyBlock } from './copy-block.js';

const chunk: Chunk = {
  ...billboardChunk,
  name: 'sprites',
  shared: [...billboardChunk.shared!, copiesWgsl],
  wgsl: () => /* wgsl */ `
fn spritesVertex(row: u32, quad: u32, corner: u32) -> Varyings {
  let copy = sortedCopy(row, quad);
  var out = billboardCorner(rows[row].data, copy.origin, copy.axes, copy.color, bitcast<f32>(rows[row].extra), 0u, corner);
  out.smooth2.w = f32(row);
  return out;
}

fn spritesFragment(in: Varyings, counterClockwise: bool) -> vec4f { return billboardColor(in); }
`,
};

const stencil = stencilOf(
  chunk,
  /* wgsl */ `
fn stencilVertex(row: u32, quad: u32, corner: u32) -> Varyings {
  let header = rows[row].data;
  let copy = copyOf(row, header, quad, heap[${headerWord('lists')}]);
  var out = billboardCorner(header, copy.origin, copy.axes, vec4f(1.0), bitcast<f32>(rows[row].extra), ${TESTED_ALREADY}u, corner);
  out.smooth2.w = f32(row);
  return out;
}

fn stencilCoverage(in: Varyings) -> f32 { return billboardCoverage(in); }
`,
);

interface Sprites {
  readonly one: Billboard;
  readonly count: number;
  readonly look: Look;
  readonly copies: CopyBlock;
  readonly item: Item;
  /** The look's words, as they were last copied into the block. */
  copied?: Uint32Array;
}

export class RepeatedBillboards implements Painter<Repeated<Billboard>> {
  readonly #byRow = new Map<number, Sprites>();
  readonly #billboards: Billboards;
  readonly #words = new WeakMap<Look, Uint32Array>();
  readonly #renderer: Renderer;

  constructor(renderer: Renderer) {
    this.#renderer = renderer;
    this.#billboards = renderer.painter(Billboards);
    renderer.painter(Translucent);
  }

  set(row: number, repeated: Repeated<Billboard>, bits: number): void {
    if (!(bits & CONTENT)) return;
    const { one } = repeated;
    const old = this.#byRow.get(row)?.copies;
    const kept = old?.fits(repeated.copies, true) ? old : undefined;
    this.remove(row, kept);
    if (!repeated.bounds) return;
    const copies = kept ?? new CopyBlock(this.#renderer, repeated.copies, true, BILLBOARD_WORDS);
    const look = this.#billboards.looks.hold(one);
    const { occlude, additive, fps } = one.look;
    const item = {
      chunk,
      quads: 0,
      page: copies.block.page,
      onTop: occlude === 'none',
      additive,
      animated: fps > 0,
      get sheet() {
        return look.sheet;
      },
    };
    copies.show(repeated);
    this.#byRow.set(row, { one, count: repeated.copies.count, look, copies, item });
    this.#renderer.rows.setPainted(row, copies.data, 0, floatBits(one.twist(this.#renderer.store, row)));
    this.#renderer.painter(Translucent).add(row, item);
  }

  remove(row: number, kept?: CopyBlock): void {
    const sprites = this.#byRow.get(row);
    if (!sprites) return;
    this.#byRow.delete(row);
    this.#billboards.looks.release(sprites.one);
    if (!kept) sprites.copies.free();
    this.#renderer.painter(Translucent).delete(row);
  }

  flat(row: number, index: number | null): Flat | undefined {
    const sprites = this.#byRow.get(row);
    if (!sprites || (index ?? 0) >= sprites.count) return;
    const { copies, look, count } = sprites;
    return { stencil, page: copies.block.page, sheet: look.sheet, first: index ?? 0, quads: index === null ? count : 1 };
  }

  prepare({ view }: Frame): void {
    const { store } = this.#renderer;
    const isDrawn = drawTest(store, view);
    this.#byRow.forEach(({ item, copies }, row) => {
      if (isDrawn(row)) item.quads = copies.sort(view.forward, true);
    });
  }

  /** Looks are written while their painter prepares. */
  finish(): void {
    let look: Look | undefined;
    let words!: Uint32Array;
    for (const sprites of this.#byRow.values()) {
      if (sprites.look !== look) words = this.#wordsOf((look = sprites.look));
      if (sprites.copied !== words) sprites.copies.put(sprites.copies.data, (sprites.copied = words));
    }
  }

  /** The same array for as long as they stay the same. */
  #wordsOf(look: Look): Uint32Array {
    const { page, address } = look.block;
    const known = this.#words.get(look);
    if (known?.every((word, at) => word === page.u32[address + at])) return known;
    const words = page.u32.slice(address, address + BILLBOARD_WORDS);
    this.#words.set(look, words);
    return words;
  }
}
