// One pipeline draws every translucent kind as quads, far to near. A draw ends only where the page or sheet changes.
import { BLEND_OVER, DEPTH_FORMAT, type Frame, ON_TOP, TRANSLUCENT } from '../frame.js';
import { Bindings, FRAGMENT, readEntry, VERTEX } from '../memory/bindings.js';
import type { Page } from '../memory/heap.js';
import { Mirror } from '../memory/mirror.js';
import type { Painter } from '../painter.js';
import type { Renderer } from '../renderer.js';
import type { Sheet } from '../textures/sheets.js';
import type { Chunk, Item } from './chunk.js';
import { Order } from './order.js';
import { ROW_BITS, translucentWgsl } from './translucent.wgsl.js';

const MOST_QUADS_PER_DRAW = 2 ** 18;
const QUAD_CORNERS = [0, 1, 2, 2, 1, 3];

/** Quads that one bind group serves. */
interface Run {
  readonly onTop: boolean;
  readonly start: number;
  end: number;
  page?: Page;
  sheet?: Sheet;
}

export class Translucent implements Painter {
  private readonly order: Order;
  private readonly table: Mirror;
  private readonly quadIndices: Mirror;
  private indexedQuads = 0;
  private readonly bindings: Bindings;
  private readonly uses = new Map<Chunk, number>();
  private chunks: Chunk[] = [];

  constructor(private readonly renderer: Renderer) {
    this.order = new Order(renderer.store);
    this.table = new Mirror(renderer.resources, 'translucent items');
    this.quadIndices = new Mirror(renderer.resources, 'quad indices', 64, GPUBufferUsage.INDEX);
    this.bindings = new Bindings(renderer.gpu.device);
  }

  /** A row has one item at most; this replaces it. */
  add(row: number, item: Item): void {
    this.count(item, 1);
    this.count(this.order.set(row, item), -1);
  }

  delete(row: number): void {
    this.count(this.order.set(row, undefined), -1);
  }

  private count(item: Item | undefined, change: number): void {
    if (!item) return;
    const before = this.uses.get(item.chunk) ?? 0;
    if (before + change) this.uses.set(item.chunk, before + change);
    else this.uses.delete(item.chunk);
    if (!before || !(before + change)) this.chunks = [...this.uses.keys()].sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  /** After every painter's `prepare`, which may change its items. */
  finish(frame: Frame): void {
    if (!this.order.count) return;
    const runs = this.writeTable(frame, this.order.sort(frame.view));
    for (const onTop of [false, true]) {
      const own = runs.filter((run) => run.onTop === onTop);
      if (own.length) frame.steps.push({ order: onTop ? ON_TOP : TRANSLUCENT, depth: 'read', draw: (pass) => this.draw(pass, frame, own) });
    }
    for (const { start, end } of runs) this.indexQuads(Math.min(end - start, MOST_QUADS_PER_DRAW));
  }

  private writeTable(frame: Frame, rows: Uint32Array): Run[] {
    const { table, chunks } = this;
    const runs: Run[] = [];
    let run: Run | undefined;
    let quads = 0;
    table.reserve(rows.length * 2 + 2);
    const { u32 } = table;
    for (let index = 0; index < rows.length; index++) {
      const item = this.order.items[rows[index]]!;
      const { page, sheet, onTop = false } = item;
      if (run?.onTop !== onTop || (page && run.page && page !== run.page) || (sheet && run.sheet && sheet !== run.sheet)) {
        runs.push((run = { onTop, start: quads, end: quads, page, sheet }));
      }
      run.page ??= page;
      run.sheet ??= sheet;
      u32[index * 2 + 2] = rows[index] | (chunks.indexOf(item.chunk) << ROW_BITS);
      u32[index * 2 + 3] = quads;
      run.end = quads += item.quads;
      if (item.additive) frame.additive = true;
      if (item.animated) frame.animating = true;
    }
    u32[0] = rows.length;
    u32[1] = quads;
    table.touch(0, rows.length * 2 + 2);
    return runs;
  }

  private indexQuads(quads: number): void {
    const { quadIndices } = this;
    if (quads <= this.indexedQuads) return;
    quadIndices.reserve(quads * 6);
    for (let at = this.indexedQuads * 6; at < quads * 6; at++) quadIndices.u32[at] = Math.floor(at / 6) * 4 + QUAD_CORNERS[at % 6];
    quadIndices.touch(this.indexedQuads * 6, (quads - this.indexedQuads) * 6);
    this.indexedQuads = quads;
  }

  private draw(pass: GPURenderPassEncoder, frame: Frame, runs: readonly Run[]): void {
    const { renderer, chunks } = this;
    const { gpu, lighting } = renderer;
    const lit = chunks.some((chunk) => chunk.lit);
    const key = `translucent ${chunks.map((chunk) => chunk.name)} ${frame.samples}`;
    const bindings = [...new Set(chunks.flatMap((chunk) => chunk.bindings ?? []))];
    const layout = gpu.layout(key, () => [
      readEntry(VERTEX),
      { visibility: VERTEX | FRAGMENT, texture: { sampleType: 'depth', multisampled: frame.samples > 1 } },
      ...bindings.map((binding) => binding.entry),
    ]);
    pass.setPipeline(
      gpu.once(`${key} ${lit && lighting.key}`, (device) => {
        const module = gpu.shader(translucentWgsl(chunks, frame, lit ? lighting.wgsl : ''), key);
        return device.createRenderPipeline({
          label: key,
          layout: device.createPipelineLayout({ bindGroupLayouts: [renderer.sceneLayout, renderer.sourcesLayout, layout] }),
          vertex: { module },
          fragment: { module, targets: [{ format: gpu.format, blend: BLEND_OVER }] },
          depthStencil: { format: DEPTH_FORMAT, depthWriteEnabled: false, depthCompare: 'greater-equal' },
          multisample: { count: frame.samples },
        });
      }),
    );
    pass.setBindGroup(2, this.bindings.of(layout, this.table.buffer, frame.depth, ...bindings.map((binding) => binding.bound(renderer))));
    pass.setIndexBuffer(this.quadIndices.buffer, 'uint32');
    for (const { start, end, page, sheet } of runs) {
      pass.setBindGroup(1, renderer.sources(page, sheet));
      for (let first = start; first < end; first += MOST_QUADS_PER_DRAW) {
        pass.drawIndexed(Math.min(end - first, MOST_QUADS_PER_DRAW) * 6, 1, 0, first * 4);
        frame.drawCalls++;
      }
    }
  }
}
