import type { Gpu } from '../device.js';
import { Bindings, COMPUTE, readEntry, uniformEntry, VERTEX, writeEntry } from '../memory/bindings.js';
import type { Mirror } from '../memory/mirror.js';
import { Scratch } from '../memory/resources.js';
import type { Renderer } from '../renderer.js';
import { type Batch, type Batches, fetchOf } from './batches.js';
import { cullingWgsl, DRAW, type Fetch, RUN, WORKGROUP } from './culling.wgsl.js';

const DRAW_BYTES = DRAW.words * 4;

const cullingLayout = (gpu: Gpu): GPUBindGroupLayout =>
  gpu.layout('culling', () => {
    const read = readEntry(COMPUTE);
    return [uniformEntry(COMPUTE), read, read, read, writeEntry(), writeEntry(), writeEntry()];
  });

function dispatch(gpu: Gpu, pass: GPUComputePassEncoder, entryPoint: string, threads: number): void {
  const label = `culling ${entryPoint}`;
  pass.setPipeline(
    gpu.once(label, (device) =>
      device.createComputePipeline({
        label,
        layout: device.createPipelineLayout({ bindGroupLayouts: [cullingLayout(gpu)] }),
        compute: { module: gpu.shader(cullingWgsl, 'culling'), entryPoint },
      }),
    ),
  );
  pass.dispatchWorkgroups(Math.ceil(threads / WORKGROUP));
}

/** The batches as one view sees them: culls on the GPU, and draws what is left. */
export class Culling {
  /** Group 2 of pipelines that draw batches. */
  readonly drawLayout: GPUBindGroupLayout;
  readonly draws: Scratch;
  private readonly runs: Scratch;
  private readonly visible: Scratch;
  private readonly cullBindings: Bindings;
  private readonly drawBindings: Bindings;

  /** `view` is a `Frame` uniform. */
  constructor(
    private readonly renderer: Renderer,
    private readonly batches: Batches,
    private readonly view: Mirror,
  ) {
    const { gpu, resources } = renderer;
    this.runs = new Scratch(resources, 'runs');
    this.visible = new Scratch(resources, 'visible');
    this.draws = new Scratch(resources, 'draws', GPUBufferUsage.STORAGE | GPUBufferUsage.UNIFORM | GPUBufferUsage.INDIRECT);
    this.cullBindings = new Bindings(gpu.device);
    this.drawBindings = new Bindings(gpu.device);
    this.drawLayout = gpu.layout('batch', () => [{ visibility: VERTEX, buffer: { hasDynamicOffset: true } }, readEntry(VERTEX)]);
  }

  cull(encoder: GPUCommandEncoder): void {
    const { gpu, rows } = this.renderer;
    const { members, table, slots } = this.batches;
    const layout = cullingLayout(gpu);
    const places = members.u32.length;
    const runs = this.runs.reserve(Math.ceil(places / RUN) * 2);
    const written = [runs, this.draws.reserve(slots.end * DRAW.words), this.visible.reserve(places)];
    const pass = encoder.beginComputePass({ label: 'culling' });
    pass.setBindGroup(0, this.cullBindings.of(layout, this.view.buffer, rows.buffer, members.buffer, table.buffer, ...written));
    dispatch(gpu, pass, 'test', members.end / RUN);
    dispatch(gpu, pass, 'count', slots.end);
    dispatch(gpu, pass, 'gather', members.end / RUN);
    // It is slow to compile, so scenes of small shapes do without.
    if (this.batches.large) dispatch(gpu, pass, 'describe', slots.end);
    pass.end();
  }

  /** Sets groups 1 and 2. Batches for which there is no pipeline are left out. Returns the count of draws. */
  draw(
    pass: GPURenderPassEncoder | GPURenderBundleEncoder,
    pipelineFor: (batch: Batch, fetch: Fetch) => GPURenderPipeline | undefined,
  ): number {
    const { buffer } = this.draws;
    const group = this.drawBindings.of(this.drawLayout, { buffer, size: DRAW_BYTES }, this.visible.buffer);
    let draws = 0;
    for (const batch of [...this.batches.all.values()].sort((a, b) => a.features - b.features)) {
      const fetch = fetchOf(batch, this.view !== this.renderer.view);
      const pipeline = pipelineFor(batch, fetch);
      if (!pipeline) continue;
      pass.setPipeline(pipeline);
      pass.setBindGroup(1, this.renderer.sources(batch.page, batch.sheet));
      pass.setBindGroup(2, group, [batch.index * DRAW_BYTES]);
      if (fetch === 'mixed') pass.drawIndirect(buffer, batch.index * DRAW_BYTES);
      else {
        pass.setIndexBuffer(batch.page.buffer, 'uint32');
        pass.drawIndexedIndirect(buffer, batch.index * DRAW_BYTES + (fetch === 'facing' ? DRAW.at.facing * 4 : 0));
      }
      draws++;
    }
    return draws;
  }

  destroy(): void {
    for (const scratch of [this.runs, this.visible, this.draws]) scratch.destroy();
  }
}
