// One pipeline draws every translucent kind as quads, far to near. A draw ends only where the page or sheet changes.
import { type Changes, CONTENT, TRANSFORM } from '../../src/scene/changes.js';
import { BLEND_OVER, DEPTH_FORMAT, type Frame, ON_TOP, TRANSLUCENT } from '../frame.js';
import { Bindings, readEntry, VERTEX } from '../memory/bindings.js';
import { Mirror } from '../memory/mirror.js';
import { Attachment } from '../memory/resources.js';
import type { Painter } from '../painter.js';
import { describePipeline } from '../pipeline.js';
import type { Renderer } from '../renderer.js';
import { copyView } from '../textures/copy.js';
import type { Chunk, Item } from './chunk.js';
import { Order } from './order.js';
import { extendRuns, Quads, type Run } from './quads.js';
import { opaqueDepthEntry, ROW_BITS, translucentWgsl } from './translucent.wgsl.js';

const raiseAlpha: Frame['raiseAlpha'] = (gpu, encoder, from, to) =>
  copyView(gpu, encoder, from, to, gpu.format, 'vec4f(color.rgb, max(max(color.r, color.g), max(color.b, color.a)))');

export class Translucent implements Painter {
  readonly quads: Quads;
  readonly #order: Order;
  readonly #table: Mirror;
  /** Only while some chunk is `even`. */
  readonly #ranks: Attachment;
  readonly #bindings: Bindings;
  readonly #uses = new Map<Chunk, number>();
  #chunks: Chunk[] = [];
  readonly #renderer: Renderer;

  constructor(renderer: Renderer) {
    this.#renderer = renderer;
    this.quads = new Quads(renderer);
    this.#order = new Order(renderer.store);
    this.#table = new Mirror(renderer.resources, 'translucent items');
    this.#ranks = new Attachment(renderer.resources, 'ranks', DEPTH_FORMAT, GPUTextureUsage.RENDER_ATTACHMENT);
    this.#bindings = new Bindings(renderer.gpu.device);
  }

  /** Replaces the row's item; or with `over`, the second one that lies on that. */
  add(row: number, item: Item | undefined, over = false): void {
    const old = this.#order.set(row * 2 + +over, item);
    if (old?.chunk === item?.chunk) return;
    this.#count(item, 1);
    this.#count(old, -1);
  }

  delete(row: number): void {
    this.add(row, undefined);
  }

  #count(item: Item | undefined, change: number): void {
    if (!item) return;
    const before = this.#uses.get(item.chunk) ?? 0;
    if (before + change) this.#uses.set(item.chunk, before + change);
    else this.#uses.delete(item.chunk);
    if (!before || !(before + change)) this.#chunks = [...this.#uses.keys()].sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  sync({ rows, bits, count }: Changes): void {
    for (let index = 0; this.#order.count && index < count; index++) {
      const row = rows[index];
      if (!(bits[row] & (TRANSFORM | CONTENT))) continue;
      this.#order.place(row * 2);
      this.#order.place(row * 2 + 1);
    }
  }

  /** After every painter's `prepare`, which may change its items. */
  finish(frame: Frame): void {
    const ranked = this.#chunks.some((chunk) => chunk.even);
    if (!ranked) this.#ranks.destroy();
    if (!this.#order.count) return;
    const depth = ranked ? this.#ranks.view(frame.width, frame.height, frame.samples) : 'read';
    this.#writeTable(frame, this.#order.sort(frame.view)).forEach((runs, onTop) => {
      if (runs.length) {
        frame.steps.push({ order: onTop ? ON_TOP : TRANSLUCENT, depth, draw: (pass) => this.#draw(pass, frame, runs, ranked) });
      }
      this.quads.reserve(runs);
    });
  }

  /** Returns the runs among the rest of the scene, and those on top of it. */
  #writeTable(frame: Frame, slots: Uint32Array): Run[][] {
    const chunks = this.#chunks;
    const { items } = this.#order;
    const runs: Run[][] = [[], []];
    let quads = 0;
    this.#table.reserve(slots.length * 2 + 2);
    const { u32 } = this.#table;
    // A stretch of slots that share an item, as alike billboards do, is looked at once.
    for (let index = 0; index < slots.length;) {
      const item = items[slots[index]]!;
      const kind = chunks.indexOf(item.chunk) << ROW_BITS;
      const start = quads;
      do {
        u32[index * 2 + 2] = (slots[index] >> 1) | kind;
        u32[index * 2 + 3] = quads;
        quads += item.quads;
      } while (++index < slots.length && items[slots[index]] === item);
      extendRuns(runs[item.onTop ? 1 : 0], item, start, quads);
      if (item.additive) frame.raiseAlpha = raiseAlpha;
      if (item.animated) frame.animating = true;
    }
    u32[0] = slots.length;
    u32[1] = quads;
    this.#table.touch(0, slots.length * 2 + 2);
    return runs;
  }

  #draw(pass: GPURenderPassEncoder, frame: Frame, runs: readonly Run[], ranked: boolean): void {
    const chunks = this.#chunks;
    const { gpu, lighting, clips } = this.#renderer;
    const lit = chunks.some((chunk) => chunk.lit);
    const key = `translucent ${chunks.map((chunk) => chunk.name)} ${frame.samples}`;
    const bindings = [...new Set(chunks.flatMap((chunk) => chunk.bindings ?? []))];
    const layout = gpu.layout(key, () => [
      readEntry(VERTEX),
      opaqueDepthEntry(frame.samples),
      ...bindings.map((binding) => binding.entry(frame)),
    ]);
    pass.setPipeline(
      gpu.once(`${key} ${lit && lighting.key} ${clips.active}`, (device) => {
        const code = translucentWgsl(chunks, frame, clips.wgsl + (lit ? lighting.wgsl(true) : ''));
        const layouts = [this.#renderer.sourcesLayout, layout];
        const depth = ranked && ({ writesDepth: true, depthCompare: 'greater' } as const);
        return device.createRenderPipeline(
          describePipeline(this.#renderer, { label: key, code, layouts, samples: frame.samples, blend: BLEND_OVER, ...depth }),
        );
      }),
    );
    pass.setBindGroup(
      2,
      this.#bindings.of(
        layout,
        this.#table.buffer,
        frame.depth,
        ...bindings.map((binding) => binding.bound(this.#renderer, frame)),
      ),
    );
    this.quads.draw(pass, frame, runs);
  }
}
