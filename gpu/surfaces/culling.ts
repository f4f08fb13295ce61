import type { View } from '../../src/camera/view.js';
import { Bindings, readEntry, VERTEX } from '../memory/bindings.js';
import type { Mirror } from '../memory/mirror.js';
import type { Renderer } from '../renderer.js';
import { type Batch, type Batches, fetchOf } from './batches.js';
import { BATCH_WORDS, DRAW, type Fetch } from './batches.wgsl.js';
import { CullPass } from './cull-pass.js';

const BATCH_BYTES = BATCH_WORDS * 4;
/** So few cost less to draw out of view than a compute pass does. */
const FEW_CORNERS = 3 * 8192;
/** So few are quick to record again whenever a row comes or goes. */
export const FEW_BATCHES = 32;

/** The batches as one view sees them: culls on the GPU, and draws what is left. */
export class Culling {
  /** Group 2 of pipelines that draw batches. */
  readonly drawLayout: GPUBindGroupLayout;
  /** False while every row is drawn, straight from the batches' own lists. */
  active = false;
  /** The batches that the CPU has culled, where there are too few rows for a compute pass. */
  unseen: number[] = [];
  #pass?: CullPass;
  readonly #drawBindings: Bindings;

  /** `view` is a `Frame` uniform. */
  constructor(
    readonly renderer: Renderer,
    readonly batches: Batches,
    readonly view: Mirror,
  ) {
    const { gpu } = renderer;
    this.#drawBindings = new Bindings(gpu.device);
    const dynamic = { visibility: VERTEX, buffer: { hasDynamicOffset: true } };
    this.drawLayout = gpu.layout('batch', () => [dynamic, dynamic, readEntry(VERTEX)]);
  }

  /** Call it before `cull` and `draw`. */
  look(view: View): void {
    this.active = false;
    this.unseen = [];
    if (this.batches.corners > FEW_CORNERS) (this.#pass ??= new CullPass(this)).plan(view);
  }

  /** Differs whenever its draws do, for the same batches. */
  get key(): string {
    return this.#direct ? `${this.batches.revision} ${this.unseen}` : `${this.active}`;
  }

  /** Its draws hold their own counts, which spares the browser the compute pass in which it checks indirect ones. */
  get #direct(): boolean {
    return !this.active && this.batches.all.size <= FEW_BATCHES;
  }

  cull(encoder: GPUCommandEncoder): void {
    if (this.active) this.#pass!.encode(encoder);
  }

  /** Sets groups 1 and 2. Batches for which there is no pipeline are left out. Returns the count of draws. */
  draw(
    pass: GPURenderPassEncoder | GPURenderBundleEncoder,
    pipelineFor: (batch: Batch, fetch: Fetch) => GPURenderPipeline | undefined,
  ): number {
    const { table, members } = this.batches;
    const [{ buffer }, visible] = this.active ? [this.#pass!.draws, this.#pass!.visible] : [table, members];
    const size = BATCH_BYTES;
    const group = this.#drawBindings.of(this.drawLayout, { buffer: table.buffer, size }, { buffer, size }, visible.buffer);
    let draws = 0;
    for (const batch of [...this.batches.all.values()].sort((a, b) => a.features - b.features)) {
      const fetch = fetchOf(batch, this.view !== this.renderer.view);
      const pipeline = !this.unseen.includes(batch.index) && pipelineFor(batch, fetch);
      if (!pipeline) continue;
      pass.setPipeline(pipeline);
      pass.setBindGroup(1, this.renderer.sources(batch.page, batch.sheet));
      const at = batch.index * BATCH_BYTES;
      pass.setBindGroup(2, group, [at, at]);
      const counts = at + (fetch === 'facing' ? DRAW.at.facing * 4 : 0);
      const [corners, instances, first] = table.u32.subarray(counts / 4);
      if (batch.mesh) pass.setIndexBuffer(batch.page.buffer, 'uint32');
      if (this.#direct) pass[batch.mesh ? 'drawIndexed' : 'draw'](corners, instances, first);
      else pass[batch.mesh ? 'drawIndexedIndirect' : 'drawIndirect'](buffer, counts);
      draws++;
    }
    return draws;
  }

  destroy(): void {
    this.#pass?.destroy();
  }
}
