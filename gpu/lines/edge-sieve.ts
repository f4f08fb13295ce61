// Draws the edges of large meshes. Few are on the silhouette, so a compute pass finds those, and the rest cost no vertices.
import { floatBits } from '../../src/math/arrays.js';
import { type Frame, ORDER } from '../frame.js';
import { COMPUTE, type Layout, readEntry, uniformEntry, WRITE_ENTRY } from '../layout.js';
import { ScratchBuffer } from '../memory/scratch-buffer.js';
import { Subsystem } from '../painter.js';
import { MAX_QUADS_PER_DRAW, Quads } from '../quads.js';
import type { GpuScene } from '../scene.js';
import { DRAW_WORDS, keptEdges, RUN_EDGES, RUN_WORDS, sieveWgsl, WORKGROUP } from './edge-sieve.wgsl.js';
import { type StripItem, StripPass, stripProgram } from './strips.js';

export type EdgeItem = Required<Omit<StripItem, 'textures'>>;

/** Fewer are not worth a dispatch and a draw of their own. */
const FEWEST_EDGES = 2 ** 16;
/** Each takes a word for each row that shows it. Rows past this many draw all their edges. */
const MOST_EDGES = 2 ** 24;

const LAYOUTS: Layout[] = [
  [uniformEntry(COMPUTE), readEntry(COMPUTE)],
  [readEntry(COMPUTE)],
  [readEntry(COMPUTE), WRITE_ENTRY, WRITE_ENTRY, WRITE_ENTRY],
];
const KERNELS = ['measure', 'sift'].map((compute) => ({ label: 'edge sieve', code: sieveWgsl, layouts: LAYOUTS, compute }));

/** One row's edges. Viewports take turns with its buffers. */
class SiftedRow extends Subsystem {
  item!: EdgeItem;
  readonly #firsts = this.createBuffer('first strips', 4);
  readonly #items = this.createBuffer('strip items', 4);
  readonly #draws = this.createBuffer('edge draws', DRAW_WORDS, GPUBufferUsage.STORAGE | GPUBufferUsage.INDIRECT);
  readonly #kept = new ScratchBuffer(this.scene.resources, 'kept edges');
  readonly #runs = new ScratchBuffer(this.scene.resources, 'runs of edges');
  /** The item that those are of. */
  #measured?: EdgeItem;

  draw(frame: Frame, row: number, depth: GPUTextureView | undefined): void {
    const { gpu, rows } = this.scene;
    const { item } = this;
    const { line, quads, page, color, half } = item;
    const [items, draws, kept] = [this.#items, this.#draws, this.#kept.reserve(quads)];
    const threads = Math.ceil(quads / RUN_EDGES);
    const runs = this.#runs.reserve(threads * RUN_WORDS);
    const count = Math.ceil(quads / MAX_QUADS_PER_DRAW);
    this.#firsts.updateAll(0, [1, quads, 0]);
    items.updateAll(0, [row, line, color, floatBits(half) >>> 0]);
    for (let draw = 0; draw < count; draw++) draws.updateAll(draw * DRAW_WORDS, [0, 1, 0, draw * MAX_QUADS_PER_DRAW * 4, 0]);
    // The last frame has left its counts there.
    draws.touch(0, count * DRAW_WORDS);
    const indices = this.scene.shared(Quads).reserve(quads);
    const [measure, sift] = KERNELS.map((kernel) => frame.compile(kernel));
    const use = stripProgram(frame, keptEdges, this.#firsts, items, depth, { 'var<storage> kept: array<u32>': kept });
    if (!measure || !sift || !use) return;
    frame.encode(ORDER.cull, (encoder) => {
      const pass = encoder.beginComputePass({ label: 'edge sieve' });
      const groups = [[frame.viewport.uniform, rows], [page], [items, kept, draws, runs]];
      groups.forEach((group, index) => pass.setBindGroup(index, gpu.bindGroup(LAYOUTS[index], ...group)));
      for (const kernel of this.#measured === item ? [sift] : [measure, sift]) {
        pass.setPipeline(kernel);
        pass.dispatchWorkgroups(Math.ceil(threads / WORKGROUP));
      }
      this.#measured = item;
      pass.end();
    });
    frame.draw(ORDER.lines, (pass) => {
      use(pass, page);
      pass.setIndexBuffer(indices.buffer, 'uint32');
      for (let draw = 0; draw < count; draw++) pass.drawIndexedIndirect(draws.buffer, draw * DRAW_WORDS * 4);
      frame.drawCalls += count;
    });
  }

  destroy(): void {
    for (const buffer of [this.#firsts, this.#items, this.#draws, this.#kept, this.#runs]) buffer.destroy();
  }
}

export class EdgeSieve extends Subsystem {
  readonly #rows = new Map<number, SiftedRow>();
  #edges = 0;

  constructor(scene: GpuScene) {
    super(scene);
    scene.shared(StripPass).lists.push(this);
  }

  get size(): number {
    return this.#rows.size;
  }

  /** Says what a row's opaque edges are, if it has any. True if it will draw them. */
  set(row: number, item: EdgeItem | undefined): boolean {
    const old = this.#rows.get(row);
    this.#edges -= old?.item.quads ?? 0;
    if (!item || item.quads < FEWEST_EDGES || this.#edges + item.quads > MOST_EDGES) {
      old?.destroy();
      this.#rows.delete(row);
      return false;
    }
    this.#edges += item.quads;
    this.#rows.set(row, Object.assign(old ?? new SiftedRow(this.scene), { item }));
    return true;
  }

  draw(frame: Frame, depth: GPUTextureView | undefined): void {
    for (const [row, sifted] of this.#rows) if (!frame.sight?.hides(row)) sifted.draw(frame, row, depth);
  }
}
