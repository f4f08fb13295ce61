// Paints decals onto the opaque picture, lowest first.
import type { Decal } from '../../src/decals/decal.js';
import { centreOf } from '../../src/math/boxes.js';
import { type Changes, CONTENT } from '../../src/scene/changes.js';
import { BLEND_OVER, DECALS, type Frame } from '../frame.js';
import { Bindings, readEntry, VERTEX } from '../memory/bindings.js';
import { Mirror } from '../memory/mirror.js';
import type { Flat, Stencil } from '../outlines/stencil.js';
import type { Feature, Painter } from '../painter.js';
import { describePipeline } from '../pipeline.js';
import type { Renderer } from '../renderer.js';
import { Sheets } from '../textures/sheets.js';
import { Quads } from '../translucent/quads.js';
import { opaqueDepthEntry } from '../translucent/translucent.wgsl.js';
import { countCells, writeCells } from './cells.js';
import { decalStencilWgsl, decalWgsl, SCENE_WORDS } from './decal.wgsl.js';
import { COMPILED, headerWords, writeHeader } from './header.js';
import { type Held, type Run, runsInOrder, runsInView } from './runs.js';
import { Spans } from './spans.js';

/** With more draws than this, finding fewer for each view is worth a walk over the decals. */
const MOST_FIXED_RUNS = 8;

/** The surface is opaque, so this is CSS's multiply. */
const BLEND_MULTIPLY: GPUBlendState = { ...BLEND_OVER, color: { srcFactor: 'dst', dstFactor: 'one-minus-src-alpha' } };

const listBinding = { entry: () => readEntry(VERTEX), bound: (renderer: Renderer) => renderer.painter(Decals).list.buffer };
/** By features. */
const stencils: Stencil[] = [];

export class Decals implements Painter<Decal> {
  readonly #held = new Map<number, Held>();
  readonly #flowing = new Set<number>();
  readonly #spans: Spans;
  readonly list: Mirror;
  readonly #quads: Quads;
  readonly #bindings: Bindings;
  /** The store's `orderVersion` when the runs were made, or -1 if a decal has changed its place in them since. */
  #orderVersion = -1;
  #rows: number[] = [];
  #runs: Run[] = [];
  readonly #renderer: Renderer;

  constructor(renderer: Renderer) {
    this.#renderer = renderer;
    this.#spans = new Spans(renderer, this.#held);
    this.list = new Mirror(renderer.resources, 'decals');
    this.#quads = new Quads(renderer);
    this.#bindings = new Bindings(renderer.gpu.device);
  }

  set(row: number, decal: Decal, bits: number): void {
    const old = this.#held.get(row);
    if (!(bits & CONTENT) || old?.decal === decal) return;
    const { heap } = this.#renderer;
    const { drawing, paint } = decal;
    const words = headerWords(decal);
    const kept = old?.decal.drawing === drawing && headerWords(old.decal) === words;
    const block = kept ? old.block : heap.allocate(words + countCells(drawing) * 4, true);
    if (!kept) writeCells(block.page.f32.subarray(block.address + words), drawing, decal.pivot);
    const placed = paint.picture && this.#renderer.painter(Sheets).hold(paint.picture);
    const features = writeHeader(block, decal, placed?.layer ?? 0) & COMPILED;
    if (old) this.#release(old, !kept);
    this.#held.set(row, { row, decal, block, sheet: placed?.sheet, features });
    if (paint.stroke && paint.flow) this.#flowing.add(row);
    const { order, blend } = old?.decal.paint ?? {};
    const sameRun = old?.block.page === block.page && old.sheet === placed?.sheet && old.features === features;
    if (!sameRun || order !== paint.order || blend !== paint.blend) this.#orderVersion = -1;
  }

  #release({ row, block, decal: { paint } }: Held, withBlock: boolean): void {
    if (withBlock) this.#renderer.heap.free(block);
    if (paint.picture) this.#renderer.painter(Sheets).release(paint.picture);
    this.#flowing.delete(row);
  }

  remove(row: number): void {
    const old = this.#held.get(row);
    if (!old) return;
    this.#release(old, true);
    this.#held.delete(row);
    this.#spans.delete(row);
    this.#orderVersion = -1;
    this.#runs = [];
  }

  flat(row: number): Flat | undefined {
    const held = this.#held.get(row);
    if (!held || !this.#renderer.store.looseBounds) return;
    const { features, block, sheet } = held;
    const stencil = (stencils[features] ??= {
      name: `decal ${features}`,
      draped: true,
      bindings: [listBinding],
      wgsl: ({ samples }, clips) => decalStencilWgsl(features, samples, clips),
    });
    return { stencil, page: block.page, sheet };
  }

  sync(changes: Changes): void {
    this.#spans.sync(changes);
  }

  #writeRuns(runs: Run[]): void {
    const { list } = this;
    const rows = runs.flatMap((run) => run.rows);
    list.reserve(SCENE_WORDS + rows.length + 4);
    if (rows.every((row, at) => row === list.u32[SCENE_WORDS + at])) return;
    list.u32.set(rows, SCENE_WORDS);
    list.touch(SCENE_WORDS, rows.length);
  }

  prepare(frame: Frame): void {
    const { store } = this.#renderer;
    const bounds = this.#held.size && store.looseBounds;
    if (!bounds) return;
    this.#spans.prepare();
    const ordered = (): Held[] => this.#rows.map((row) => this.#held.get(row)!);
    if (this.#orderVersion !== store.orderVersion) {
      this.#orderVersion = store.orderVersion;
      const place = this.#held.size > 1 ? store.documentOrder() : [];
      this.#rows = [...this.#held.values()]
        .sort((a, b) => a.decal.paint.order - b.decal.paint.order || place[a.row] - place[b.row])
        .map(({ row }) => row);
      this.#writeRuns((this.#runs = runsInOrder(ordered())));
    }
    let runs = this.#runs;
    if (runs.length > MOST_FIXED_RUNS) this.#writeRuns((runs = runsInView(ordered(), store, frame.view)));
    centreOf(bounds).forEach((centre, axis) => {
      this.list.f32[axis] = centre - frame.view.eye[axis];
      this.list.f32[axis + 4] = bounds.max[axis] - centre;
    });
    this.list.touch(0, SCENE_WORDS);
    frame.animating ||= this.#flowing.size > 0;
    this.#quads.reserve([{ start: 0, end: this.#held.size }]);
    frame.steps.push({ order: DECALS, depth: 'read', draw: (pass) => this.#draw(pass, frame, runs) });
  }

  #draw(pass: GPURenderPassEncoder, frame: Frame, runs: readonly Run[]): void {
    const { samples, depth } = frame;
    const { gpu, clips } = this.#renderer;
    const layout = gpu.layout(`decals ${samples}`, () => [readEntry(VERTEX), opaqueDepthEntry(samples)]);
    pass.setBindGroup(2, this.#bindings.of(layout, this.list.buffer, depth));
    let first = 0;
    for (const { page, sheet, multiply, features, rows } of runs) {
      const pipeline = gpu.once(`decals ${features} ${multiply} ${samples} ${clips.active}`, (device) => {
        const code = decalWgsl(features, samples, clips.wgsl);
        const layouts = [this.#renderer.sourcesLayout, layout];
        const blend = multiply ? BLEND_MULTIPLY : BLEND_OVER;
        return device.createRenderPipeline(
          describePipeline(this.#renderer, { label: 'decals', code, layouts, samples, blend, depthCompare: 'always' }),
        );
      });
      pass.setPipeline(pipeline);
      this.#quads.draw(pass, frame, [{ page, sheet, start: first, end: (first += rows.length) }]);
    }
  }
}

export const decalFeature: Feature = { painters: { decal: Decals } };
