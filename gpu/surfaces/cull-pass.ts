// Culls: in a compute pass, or a few large meshes on the CPU. A scene of few triangles never loads it.
import { frustumPlanes, type View } from '../../src/camera/view.js';
import { isWithinSides } from '../../src/math/boxes.js';
import { drawTest } from '../../src/scene/drawn.js';
import type { Gpu } from '../device.js';
import { Bindings, COMPUTE, readEntry, uniformEntry, writeEntry } from '../memory/bindings.js';
import { Scratch } from '../memory/scratch.js';
import { drawUsage } from './batches.js';
import { BATCH_WORDS, RUN } from './batches.wgsl.js';
import { type Culling, FEW_BATCHES } from './culling.js';
import { cullingWgsl, WORKGROUP } from './culling.wgsl.js';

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

export class CullPass {
  readonly draws: Scratch;
  readonly visible: Scratch;
  readonly #runs: Scratch;
  readonly #bindings: Bindings;
  readonly #culling: Culling;

  constructor(culling: Culling) {
    this.#culling = culling;
    const { gpu, resources } = culling.renderer;
    this.#runs = new Scratch(resources, 'runs');
    this.visible = new Scratch(resources, 'visible');
    this.draws = new Scratch(resources, 'draws', drawUsage());
    this.#bindings = new Bindings(gpu.device);
  }

  plan(view: View): void {
    const culling = this.#culling;
    const { batches } = culling;
    const { store } = culling.renderer;
    if (isWithinSides(store.looseBounds!, frustumPlanes(view), view.eye)) return;
    culling.active = batches.rows > FEW_BATCHES;
    if (culling.active) return;
    const isDrawn = drawTest(store, view);
    for (const { index, members, count } of batches.all.values()) {
      const rows = batches.members.u32.subarray(members.address, members.address + count);
      if (!rows.some(isDrawn)) culling.unseen.push(index);
    }
  }

  encode(encoder: GPUCommandEncoder): void {
    const { draws, visible } = this;
    const { renderer, batches, view } = this.#culling;
    const { gpu, rows } = renderer;
    const { members, table, slots } = batches;
    const layout = cullingLayout(gpu);
    const places = members.u32.length;
    const written = [
      this.#runs.reserve(Math.ceil(places / RUN) * 2),
      draws.reserve(slots.end * BATCH_WORDS),
      visible.reserve(places),
    ];
    const pass = encoder.beginComputePass({ label: 'culling' });
    pass.setBindGroup(0, this.#bindings.of(layout, view.buffer, rows.buffer, members.buffer, table.buffer, ...written));
    dispatch(gpu, pass, 'test', members.end / RUN);
    dispatch(gpu, pass, 'count', slots.end);
    dispatch(gpu, pass, 'gather', members.end / RUN);
    pass.end();
  }

  destroy(): void {
    for (const scratch of [this.#runs, this.visible, this.draws]) scratch.destroy();
  }
}
