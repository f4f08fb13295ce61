// Paints repeated billboards, as one item of the translucent pass.
import type { Repeated } from '../../src/instances/repeated.js';
import type { Billboard } from '../../src/labels/billboard.js';
import { floatBits } from '../../src/math/arrays.js';
import { CONTENT } from '../../src/scene/changes.js';
import { drawTest } from '../../src/scene/drawn.js';
import type { Frame } from '../frame.js';
import { BILLBOARD_WORDS, billboardChunk } from '../labels/billboard.wgsl.js';
import { Billboards, type BillboardItem } from '../labels/billboards.js';
import { TESTED_ALREADY } from '../labels/label.wgsl.js';
import { chunkSilhouette, type Silhouette } from '../outlines/silhouette.js';
import { Subsystem, type Painter } from '../painter.js';
import type { ShaderChunk, TranslucentItem } from '../translucent/translucent.wgsl.js';
import { copiesWgsl, headerWord } from './copies.wgsl.js';
import { CopyBlock, MAX_SORTED_ALWAYS } from './copy-block.js';

const chunk: ShaderChunk = {
  ...billboardChunk,
  name: 'sprites',
  shared: [...billboardChunk.shared!, copiesWgsl],
  wgsl: /* wgsl */ `
fn spritesVertex(row: u32, quad: u32, corner: u32) -> Varyings {
  quadRank = sortedIndex(row, quad);
  let copy = sortedCopy(row, quad);
  return billboardCorner(row, copy.origin, copy.axes, copy.color, 0u, corner);
}

fn spritesFragment(in: Varyings, counterClockwise: bool) -> vec4f { return billboardColor(in); }
`,
};

const silhouetteShader = chunkSilhouette(
  chunk,
  /* wgsl */ `
  let header = rows[row].data;
  let copy = copyOf(row, header, quad, heap[${headerWord('lists')}]);
  return billboardCorner(row, copy.origin, copy.axes, vec4f(1.0), ${TESTED_ALREADY}u, corner);`,
  /* wgsl */ `return billboardCoverage(in);`,
);

interface Sprites {
  readonly one: Billboard;
  readonly count: number;
  readonly source: BillboardItem;
  readonly copies: CopyBlock;
  readonly item: TranslucentItem;
  /** The source's words, as they were last copied into the block. */
  copied?: Uint32Array;
}

export class RepeatedBillboards extends Subsystem implements Painter<Repeated<Billboard>> {
  readonly #byRow = new Map<number, Sprites>();
  readonly #billboards = this.scene.shared(Billboards);
  readonly #words = new WeakMap<BillboardItem, Uint32Array>();

  set(row: number, repeated: Repeated<Billboard>, bits: number): void {
    if (!(bits & CONTENT)) return;
    const { one } = repeated;
    const old = this.#byRow.get(row)?.copies;
    const kept = old?.fits(repeated.copies, true) ? old : undefined;
    this.remove(row, kept);
    if (!repeated.bounds) return;
    const copies = kept ?? new CopyBlock(this.scene, row, repeated.copies, true, BILLBOARD_WORDS);
    const source = this.#billboards.items.acquire(one);
    const { onTop, additive, animated, readsDepth } = source;
    const ordered = additive || (source.form === 'level' && repeated.copies.count <= MAX_SORTED_ALWAYS);
    const looks = { textures: source.textures, onTop, additive, animated, readsDepth };
    const item: TranslucentItem = {
      chunk,
      form: ordered ? 'ordered' : undefined,
      quads: 0,
      ranks: repeated.copies.count,
      page: copies.block.page,
      ...looks,
    };
    copies.show(repeated);
    this.#byRow.set(row, { one, count: repeated.copies.count, source, copies, item });
    this.scene.rows.setPainterData(row, copies.data, 0, floatBits(one.twist(this.scene.store, row)));
    this.scene.translucent.add(row, item);
  }

  remove(row: number, kept?: CopyBlock): void {
    const sprites = this.#byRow.get(row);
    if (!sprites) return;
    this.#byRow.delete(row);
    this.#billboards.items.release(sprites.one);
    if (!kept) sprites.copies.free();
    this.scene.translucent.delete(row);
  }

  silhouette(_: Frame, row: number, instance: number | null): Silhouette | undefined {
    const sprites = this.#byRow.get(row);
    if (!sprites || (instance ?? 0) >= sprites.count) return;
    const { copies, source, count } = sprites;
    const vertices = instance === null ? count * 6 : 6;
    return { shader: silhouetteShader, page: copies.block.page, textures: source.textures, vertices, data: [instance ?? 0, 0] };
  }

  prepare({ view }: Frame): void {
    const isDrawn = drawTest(this.scene.store, view);
    // The billboards' painter, which is listed first, has written the items by now.
    let source: BillboardItem | undefined;
    let words!: Uint32Array;
    for (const [row, sprites] of this.#byRow) {
      if (isDrawn(row)) sprites.item.quads = sprites.copies.sort(view.forward, true);
      sprites.item.textures = sprites.source.textures;
      if (sprites.source !== source) words = this.#wordsOf((source = sprites.source));
      if (sprites.copied !== words) sprites.copies.put(sprites.copies.data, (sprites.copied = words));
    }
  }

  /** The same array for as long as they stay the same. */
  #wordsOf(source: BillboardItem): Uint32Array {
    const { page, address } = source.block;
    const known = this.#words.get(source);
    if (known?.every((word, at) => word === page.u32[address + at])) return known;
    const words = page.u32.slice(address, address + BILLBOARD_WORDS);
    this.#words.set(source, words);
    return words;
  }
}
