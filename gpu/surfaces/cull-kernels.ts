// The compute pass that culls the rows of large batches for one viewport.
import { type Frame, ORDER } from '../frame.js';
import { COMPUTE, type Layout, readEntry, uniformEntry, WRITE_ENTRY } from '../layout.js';
import { ScratchBuffer } from '../memory/scratch-buffer.js';
import { Subsystem } from '../painter.js';
import type { Viewport } from '../viewport.js';
import { drawUsage, type MeshBatches } from './batches.js';
import { BATCH_WORDS, MASK_BITS } from './batches.wgsl.js';
import { cullingWgsl as code, WORKGROUP } from './culling.wgsl.js';

const READ = readEntry(COMPUTE);
const UNIFORM = uniformEntry(COMPUTE);
const CULL_LAYOUT: Layout = [UNIFORM, READ, READ, READ, WRITE_ENTRY, WRITE_ENTRY, WRITE_ENTRY, UNIFORM];
const KERNELS = ['test', 'count', 'gather'].map((compute) => ({ label: 'culling', code, layouts: [CULL_LAYOUT], compute }));

export class CullKernels extends Subsystem {
  /** What the compute pass writes: a table like that of the batches, and the rows that are in view. */
  readonly draws = new ScratchBuffer(this.scene.resources, 'draws', drawUsage());
  readonly visible = new ScratchBuffer(this.scene.resources, 'visible');
  readonly #masks = new ScratchBuffer(this.scene.resources, 'masks');
  readonly #counts = this.createBuffer('culling counts', 4, GPUBufferUsage.UNIFORM);

  constructor(
    readonly batches: MeshBatches,
    readonly viewport: Viewport,
  ) {
    super(batches.scene);
  }

  /** Undefined until all are ready. */
  compile(frame: Frame): GPUComputePipeline[] | undefined {
    const kernels = KERNELS.map((spec) => frame.compile(spec));
    return kernels.every((kernel) => !!kernel) ? kernels : undefined;
  }

  dispatch(frame: Frame, [test, count, gather]: GPUComputePipeline[]): void {
    const { gpu, rows } = frame.scene;
    const { members, table, slots } = this.batches;
    const masks = members.end / MASK_BITS;
    this.#counts.update(0, masks);
    this.#counts.update(1, slots.end);
    this.#masks.reserve(masks * 2);
    const written = [this.#masks, this.draws.reserve(slots.end * BATCH_WORDS), this.visible.reserve(members.end)];
    frame.encode(ORDER.cull, (encoder) => {
      const pass = encoder.beginComputePass({ label: 'culling' });
      const run = (kernel: GPUComputePipeline, threads: number): void => {
        pass.setPipeline(kernel);
        pass.dispatchWorkgroups(Math.ceil(threads / WORKGROUP));
      };
      pass.setBindGroup(0, gpu.bindGroup(CULL_LAYOUT, this.viewport.uniform, rows, members, table, ...written, this.#counts));
      run(test, masks);
      run(count, slots.end);
      run(gather, masks);
      pass.end();
    });
  }

  destroy(): void {
    for (const buffer of [this.draws, this.visible, this.#masks, this.#counts]) buffer.destroy();
  }
}
