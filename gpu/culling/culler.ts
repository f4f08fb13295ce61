// The compute pass that culls rows or copies for one viewport, and lists what is left by level of detail, for indirect draws.
import type { Vec3 } from '../../src/math/types.js';
import { nextTask } from '../../src/slices.js';
import { pixelsOfError } from '../detail/error-scale.js';
import { type Frame, ORDER } from '../frame.js';
import { type Bindable, COMPUTE, type Layout, readEntry, uniformEntry, WRITE_ENTRY } from '../layout.js';
import { memoize } from '../memoize.js';
import { ScratchBuffer } from '../memory/scratch-buffer.js';
import { Subsystem } from '../painter.js';
import type { GpuScene } from '../scene.js';
import { drawUsage, MIXED_PER_INSTANCE } from '../surfaces/batches.js';
import { BATCH_WORDS, MASK_BITS } from '../surfaces/batches.wgsl.js';
import type { Mesh } from '../surfaces/meshes.js';
import type { Viewport } from '../viewport.js';
import { cullerWgsl, JOB, JOB_WORDS, LEVEL, PARAMS, WORKGROUP } from './culler.wgsl.js';

/** Where items come from. */
export interface CullSource {
  /** Owns group 1. It defines `itemAt(place) -> Item`, and `nameAt(place) -> u32`, which is what `visible` lists. */
  readonly wgsl: string;
  readonly layout: Layout;
}

/** Places whose items share their draws. What is kept of them is listed in the same places of `visible`. */
export interface CullJob {
  readonly start: number;
  readonly count: number;
  /** The full mesh, and then any simpler ones. `index` is the entry of `draws` that each gets. The rest is as in a batch. */
  readonly levels: readonly { readonly index: number; readonly corners: number; readonly mesh?: Mesh; readonly error?: number }[];
  readonly errorAxes?: Vec3;
}

export interface CullRequest {
  /** They are read again only when this is another array. */
  readonly jobs: readonly CullJob[];
  /** How many entries `draws` needs. */
  readonly entries: number;
  readonly bindings: readonly Bindable[];
  /** Given if small items are to hide each other: the share of each one's box, along each axis, that is solid. */
  readonly core?: Vec3;
}

const READ = readEntry(COMPUTE);
const UNIFORM = uniformEntry(COMPUTE);
const SHARED: Layout = [UNIFORM, READ, UNIFORM, READ, READ, WRITE_ENTRY];
const COVERS: Layout = [WRITE_ENTRY];
const LISTS: Layout = [WRITE_ENTRY, WRITE_ENTRY];
const KERNELS = { test: COVERS, testDetail: COVERS, count: LISTS, gather: LISTS, cover: COVERS };
type Kernel = keyof typeof KERNELS;

const kernelsFor = (detail: number, covers: boolean): Kernel[] =>
  detail ? ['testDetail', 'count', 'gather', ...(covers ? ['cover' as const] : [])] : ['test', 'count', 'gather'];

const specOf = memoize(({ wgsl, layout }: CullSource, compute: Kernel) => ({
  label: 'culling',
  code: cullerWgsl(wgsl),
  layouts: [SHARED, layout, KERNELS[compute]],
  compute,
}));

export class Culler extends Subsystem {
  /** What the compute pass writes: a table like that of the batches, and the items that are kept. */
  readonly draws = new ScratchBuffer(this.scene.resources, 'draws', drawUsage());
  readonly visible = new ScratchBuffer(this.scene.resources, 'visible');
  readonly #masks = new ScratchBuffer(this.scene.resources, 'masks');
  readonly #jobs = this.createBuffer('culling jobs');
  readonly #params = this.createBuffer('culling parameters', PARAMS.words, GPUBufferUsage.UNIFORM);
  #written?: readonly CullJob[];
  #threads = 0;
  #precompiled = false;

  constructor(
    scene: GpuScene,
    readonly viewport: Viewport,
    readonly source: CullSource,
  ) {
    super(scene);
  }

  /** Starts to compile its shaders once this frame is drawn, so that the frame does not wait for them. */
  async precompile(frame: Frame): Promise<void> {
    if (this.#precompiled) return;
    await nextTask();
    // A frame that waits for other shaders was not drawn.
    if (frame.compiling.length) return;
    this.#precompiled = true;
    const { device, pipelines } = this.scene.gpu;
    await device.queue.onSubmittedWorkDone().catch(() => undefined);
    for (const name of kernelsFor(0, false)) pipelines.get(specOf(this.source, name));
  }

  #writeJobs(jobs: readonly CullJob[]): void {
    let [firstThread, firstMask, places] = [0, 0, 0];
    this.#jobs.reserve(jobs.length * JOB_WORDS);
    jobs.forEach(({ start, count, levels, errorAxes = [0, 0, 0] }, job) => {
      const at = job * JOB_WORDS;
      JOB.write(this.#jobs, at, { errorAxes, levelCount: levels.length, start, end: start + count, firstThread, firstMask });
      levels.forEach(({ index: entry, corners, mesh, error = 0 }, level) =>
        LEVEL.write(this.#jobs, at + JOB.words + level * LEVEL.words, {
          error,
          entry,
          corners,
          firstIndex: mesh?.indicesAt ?? 0,
          vertices: mesh?.vertexCount ?? corners,
          copies: mesh?.copies ?? MIXED_PER_INSTANCE,
          mesh: mesh?.block.address ?? 0,
        }),
      );
      const threads = Math.ceil(count / MASK_BITS);
      firstThread += threads;
      firstMask += threads * levels.length;
      places = Math.max(places, start + count);
    });
    this.#masks.reserve(firstMask * 2);
    this.visible.reserve(places);
    this.#threads = firstThread;
    this.#written = jobs;
  }

  /** False while its shaders compile. */
  cull(frame: Frame, { jobs, entries, bindings, core }: CullRequest): boolean {
    const { viewport, scene } = this;
    const detail = scene.levels ? pixelsOfError(frame, viewport) : 0;
    const kernels = kernelsFor(detail, !!core).map((name) => frame.compile(specOf(this.source, name)));
    if (!kernels.every((kernel) => !!kernel)) return false;
    const [test, count, gather, cover] = kernels;
    const { gpu, rows, clips, resources } = scene;
    const [width, height, samples] = viewport.size;
    if (jobs !== this.#written) this.#writeJobs(jobs);
    this.draws.reserve(entries * BATCH_WORDS);
    const threads = this.#threads;
    PARAMS.write(this.#params, 0, { threads, jobs: jobs.length, samples, detail, core: core ?? [0, 0, 0] });
    // A viewport's cullers run one after another, and share this.
    const covers = viewport.state(
      Culler,
      () => new ScratchBuffer(resources, 'covers', GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST),
    );
    if (cover) covers.reserve(width * height * samples);
    frame.encode(ORDER.cull, (encoder) => {
      if (cover) encoder.clearBuffer(covers.buffer);
      const pass = encoder.beginComputePass({ label: 'culling' });
      const run = (kernel: GPUComputePipeline, workgroups = Math.ceil(threads / WORKGROUP)): void => {
        pass.setPipeline(kernel);
        pass.dispatchWorkgroups(workgroups);
      };
      pass.setBindGroup(0, gpu.bindGroup(SHARED, viewport.uniform, rows, this.#params, clips.table, this.#jobs, this.#masks));
      pass.setBindGroup(1, gpu.bindGroup(this.source.layout, ...bindings));
      pass.setBindGroup(2, gpu.bindGroup(COVERS, covers));
      if (cover) run(cover);
      run(test);
      pass.setBindGroup(2, gpu.bindGroup(LISTS, this.draws, this.visible));
      run(count, jobs.length);
      run(gather);
      pass.end();
    });
    return true;
  }

  destroy(): void {
    for (const buffer of [this.draws, this.visible, this.#masks, this.#jobs, this.#params]) buffer.destroy();
  }
}
