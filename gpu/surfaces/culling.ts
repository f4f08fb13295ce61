import { frustumPlanes, type View } from '../../src/camera/view.js';
import { reachOfBounds } from '../../src/math/boxes.js';
import type { Bounds } from '../../src/math/types.js';
import type { Gpu } from '../device.js';
import { Bindings, COMPUTE, readEntry, uniformEntry, VERTEX, writeEntry } from '../memory/bindings.js';
import type { Mirror } from '../memory/mirror.js';
import { Scratch } from '../memory/resources.js';
import type { Renderer } from '../renderer.js';
import { type Batch, type Batches, drawUsage, fetchOf } from './batches.js';
import { BATCH_WORDS, DRAW, type Fetch, RUN } from './batches.wgsl.js';
import { cullingWgsl, WORKGROUP } from './culling.wgsl.js';

const BATCH_BYTES = BATCH_WORDS * 4;
/** So few cost less to draw out of view than a compute pass does. */
const FEW_CORNERS = 3 * 8192;
/** So few are quick to record again whenever a row comes or goes. */
const FEW_BATCHES = 32;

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

/** Within the view's four sides. */
export function isWhollyInView(view: View, bounds: Bounds): boolean {
  const planes = frustumPlanes(view);
  const [x, y, z] = view.eye;
  for (let at = 0; at < 16; at += 4) {
    const [a, b, c, d] = planes.subarray(at);
    if (reachOfBounds(bounds, -a, -b, -c) + a * x + b * y + c * z > d) return false;
  }
  return true;
}

/** The batches as one view sees them: culls on the GPU, and draws what is left. */
export class Culling {
  /** Group 2 of pipelines that draw batches. */
  readonly drawLayout: GPUBindGroupLayout;
  readonly draws: Scratch;
  /** False while every row is drawn, straight from the batches' own lists. */
  active = false;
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
    this.draws = new Scratch(resources, 'draws', drawUsage());
    this.cullBindings = new Bindings(gpu.device);
    this.drawBindings = new Bindings(gpu.device);
    const dynamic = { visibility: VERTEX, buffer: { hasDynamicOffset: true } };
    this.drawLayout = gpu.layout('batch', () => [dynamic, dynamic, readEntry(VERTEX)]);
  }

  /** Call it before `cull` and `draw`. */
  look(view: View): void {
    this.active = this.batches.corners > FEW_CORNERS && !isWhollyInView(view, this.renderer.store.looseBounds!);
  }

  /** Its draws hold their own counts, which spares the browser the compute pass in which it checks indirect ones. */
  get direct(): boolean {
    return !this.active && this.batches.all.size <= FEW_BATCHES;
  }

  cull(encoder: GPUCommandEncoder): void {
    if (!this.active) return;
    const { gpu, rows } = this.renderer;
    const { members, table, slots } = this.batches;
    const layout = cullingLayout(gpu);
    const places = members.u32.length;
    const runs = this.runs.reserve(Math.ceil(places / RUN) * 2);
    const written = [runs, this.draws.reserve(slots.end * BATCH_WORDS), this.visible.reserve(places)];
    const pass = encoder.beginComputePass({ label: 'culling' });
    pass.setBindGroup(0, this.cullBindings.of(layout, this.view.buffer, rows.buffer, members.buffer, table.buffer, ...written));
    dispatch(gpu, pass, 'test', members.end / RUN);
    dispatch(gpu, pass, 'count', slots.end);
    dispatch(gpu, pass, 'gather', members.end / RUN);
    pass.end();
  }

  /** Sets groups 1 and 2. Batches for which there is no pipeline are left out. Returns the count of draws. */
  draw(
    pass: GPURenderPassEncoder | GPURenderBundleEncoder,
    pipelineFor: (batch: Batch, fetch: Fetch) => GPURenderPipeline | undefined,
  ): number {
    const { table, members } = this.batches;
    const [{ buffer }, visible] = this.active ? [this.draws, this.visible] : [table, members];
    const size = BATCH_BYTES;
    const group = this.drawBindings.of(this.drawLayout, { buffer: table.buffer, size }, { buffer, size }, visible.buffer);
    let draws = 0;
    for (const batch of [...this.batches.all.values()].sort((a, b) => a.features - b.features)) {
      const fetch = fetchOf(batch, this.view !== this.renderer.view);
      const pipeline = pipelineFor(batch, fetch);
      if (!pipeline) continue;
      pass.setPipeline(pipeline);
      pass.setBindGroup(1, this.renderer.sources(batch.page, batch.sheet));
      const at = batch.index * BATCH_BYTES;
      pass.setBindGroup(2, group, [at, at]);
      const counts = at + (fetch === 'facing' ? DRAW.at.facing * 4 : 0);
      const [corners, instances, first] = table.u32.subarray(counts / 4);
      if (batch.mesh) pass.setIndexBuffer(batch.page.buffer, 'uint32');
      if (this.direct) pass[batch.mesh ? 'drawIndexed' : 'draw'](corners, instances, first);
      else pass[batch.mesh ? 'drawIndexedIndirect' : 'drawIndirect'](buffer, counts);
      draws++;
    }
    return draws;
  }

  destroy(): void {
    for (const scratch of [this.runs, this.visible, this.draws]) scratch.destroy();
  }
}
