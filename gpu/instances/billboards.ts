// Paints repeated billboards, as one item of the translucent pass.
import type { Repeated } from '../../src/instances/repeated.js';
import type { Billboard } from '../../src/labels/billboard.js';
import { floatBits } from '../../src/math/arrays.js';
import { CONTENT } from '../../src/scene/changes.js';
import { drawTest } from '../../src/scene/drawn.js';
import type { Frame } from '../frame.js';
import { BILLBOARD_WORDS, billboardChunk } from '../labels/billboard.wgsl.js';
import { type BillboardItem, Billboards } from '../labels/billboards.js';
import { TESTED_ALREADY } from '../labels/label.wgsl.js';
import { chunkSilhouette, type Silhouette } from '../outlines/silhouette.js';
import type { Painter } from '../painter.js';
import type { GpuScene } from '../scene.js';
import type { ShaderChunk, TranslucentItem } from '../translucent/chunk.js';
import { TranslucentPass } from '../translucent/translucent.js';
import { copiesWgsl, headerWord } from './copies.wgsl.js';
import { CopyBlock } from './copy-block.js';

const chunk: ShaderChunk = {
  ...billboardChunk,
  name: 'sprites',
  shared: [...billboardChunk.shared!, copiesWgsl],
  wgsl: /* wgsl */ `
fn spritesVertex(row: u32, quad: u32, corner: u32) -> Varyings {
  let copy = sortedCopy(row, quad);
  var out = billboardCorner(rows[row].data, copy.origin, copy.axes, copy.color, bitcast<f32>(rows[row].extra), 0u, corner);
  out.smooth2.w = f32(row);
  return out;
}

fn spritesFragment(in: Varyings, counterClockwise: bool) -> vec4f { return billboardColor(in); }
`,
};

const silhouetteShader = chunkSilhouette(
  chunk,
  /* wgsl */ `
fn silhouetteCorner(row: u32, quad: u32, corner: u32) -> Varyings {
  let header = rows[row].data;
  let copy = copyOf(row, header, quad, heap[${headerWord('lists')}]);
  var out = billboardCorner(header, copy.origin, copy.axes, vec4f(1.0), bitcast<f32>(rows[row].extra), ${TESTED_ALREADY}u, corner);
  out.smooth2.w = f32(row);
  return out;
}

fn silhouetteCoverage(in: Varyings) -> f32 { return billboardCoverage(in); }
`,
);

interface Sprites {
  readonly one: Billboard;
  readonly count: number;
  readonly look: BillboardItem;
  readonly copies: CopyBlock;
  readonly item: TranslucentItem;
  /** The look's words, as they were last copied into the block. */
  copied?: Uint32Array;
}

export class RepeatedBillboards implements Painter<Repeated<Billboard>> {
  readonly #byRow = new Map<number, Sprites>();
  readonly #billboards: Billboards;
  readonly #words = new WeakMap<BillboardItem, Uint32Array>();

  constructor(readonly scene: GpuScene) {
    this.#billboards = scene.shared(Billboards);
  }

  set(row: number, repeated: Repeated<Billboard>, bits: number): void {
    if (!(bits & CONTENT)) return;
    const { one } = repeated;
    const old = this.#byRow.get(row)?.copies;
    const kept = old?.fits(repeated.copies, true) ? old : undefined;
    this.remove(row, kept);
    if (!repeated.bounds) return;
    const copies = kept ?? new CopyBlock(this.scene, repeated.copies, true, BILLBOARD_WORDS);
    const look = this.#billboards.looks.hold(one);
    const { occlude, additive, fps } = one.look;
    const item = {
      chunk,
      quads: 0,
      page: copies.block.page,
      onTop: occlude === 'none',
      additive,
      animated: fps > 0,
      readsDepth: look.readsDepth,
      get textures() {
        return look.textures;
      },
    };
    copies.show(repeated);
    this.#byRow.set(row, { one, count: repeated.copies.count, look, copies, item });
    this.scene.rows.setPainterData(row, copies.data, 0, floatBits(one.twist(this.scene.store, row)));
    this.scene.shared(TranslucentPass).add(row, item);
  }

  remove(row: number, kept?: CopyBlock): void {
    const sprites = this.#byRow.get(row);
    if (!sprites) return;
    this.#byRow.delete(row);
    this.#billboards.looks.release(sprites.one);
    if (!kept) sprites.copies.free();
    this.scene.shared(TranslucentPass).delete(row);
  }

  silhouette(_: Frame, row: number, instance: number | null): Silhouette | undefined {
    const sprites = this.#byRow.get(row);
    if (!sprites || (instance ?? 0) >= sprites.count) return;
    const { copies, look, count } = sprites;
    const vertices = instance === null ? count * 6 : 6;
    return { shader: silhouetteShader, page: copies.block.page, textures: look.textures, vertices, data: [instance ?? 0, 0] };
  }

  prepare({ view }: Frame): void {
    const { store } = this.scene;
    const isDrawn = drawTest(store, view);
    this.#byRow.forEach(({ item, copies }, row) => {
      if (isDrawn(row)) item.quads = copies.sort(view.forward, true);
    });
    // The billboards' painter, which is listed first, has written the looks by now.
    let look: BillboardItem | undefined;
    let words!: Uint32Array;
    for (const sprites of this.#byRow.values()) {
      if (sprites.look !== look) words = this.#wordsOf((look = sprites.look));
      if (sprites.copied !== words) sprites.copies.put(sprites.copies.data, (sprites.copied = words));
    }
  }

  /** The same array for as long as they stay the same. */
  #wordsOf(look: BillboardItem): Uint32Array {
    const { page, address } = look.block;
    const known = this.#words.get(look);
    if (known?.every((word, at) => word === page.u32[address + at])) return known;
    const words = page.u32.slice(address, address + BILLBOARD_WORDS);
    this.#words.set(look, words);
    return words;
  }
}
