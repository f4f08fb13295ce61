// The batches as one viewport sees them. Large ones are culled in a compute pass and drawn indirectly; the rest are culled on the
// CPU and drawn from render bundles. Indirect draws stay out of bundles, where WebKit is 30 times slower.
import { frustumPlanes } from '../../src/camera/view.js';
import { cached } from '../../src/math/arrays.js';
import { isWithinSides } from '../../src/math/boxes.js';
import { drawTest } from '../../src/scene/drawn.js';
import { type Draw, type Frame, ORDER } from '../frame.js';
import { COMPUTE, dynamicEntry, type Layout, readEntry, uniformEntry, VERTEX, WRITE_ENTRY } from '../layout.js';
import { memoize } from '../memoize.js';
import { ScratchBuffer } from '../memory/scratch-buffer.js';
import { StagedBuffer } from '../memory/staged-buffer.js';
import { DEPTH_FORMAT } from '../pipelines.js';
import type { Viewport } from '../viewport.js';
import { drawUsage, fetchOf, type MeshBatch, type MeshBatches } from './batches.js';
import { BATCH_WORDS, batchSourceWgsl, DRAW, type Fetch, MASK_BITS } from './batches.wgsl.js';
import { cullingWgsl, WORKGROUP } from './culling.wgsl.js';
import type { SurfaceRequest, SurfaceVariant } from './opaque.js';

const BATCH_BYTES = BATCH_WORDS * 4;
/** So few cost less to draw out of view than to cull. */
const FEW_CORNERS = 3 * 8192;
/** So few are quick to test on the CPU. */
const FEW_ROWS = 32;
/** So few are quick to record again when one of them changes, or comes into view. */
const BATCHES_PER_BUNDLE = 32;

const READ = readEntry(COMPUTE);
const UNIFORM = uniformEntry(COMPUTE);
const CULL_LAYOUT: Layout = [UNIFORM, READ, READ, READ, WRITE_ENTRY, WRITE_ENTRY, WRITE_ENTRY, UNIFORM];
const DRAW_LAYOUT: Layout = [dynamicEntry(VERTEX, BATCH_BYTES), dynamicEntry(VERTEX, BATCH_BYTES), readEntry(VERTEX)];

const isLarge = ({ rows: { length }, corners }: MeshBatch): boolean =>
  length > FEW_ROWS || (length > 1 && length * corners > FEW_CORNERS);

/** Neighbouring batches that are all large or all small. */
interface Section {
  readonly large: boolean;
  readonly batches: MeshBatch[];
}

interface Bundle {
  /** All that it was recorded from. */
  readonly inputs: unknown[];
  readonly bundle: GPURenderBundle;
}

type BatchDraw = readonly [MeshBatch, GPURenderPipeline];

export class Culling {
  /** What the compute pass writes: a table like that of the batches, and the rows that are in view. */
  readonly draws: ScratchBuffer;
  readonly #visible: ScratchBuffer;
  readonly #masks: ScratchBuffer;
  readonly #counts: StagedBuffer;
  readonly #bundles = new WeakMap<SurfaceVariant, Bundle[]>();
  #sections: Section[] = [];
  #corners = 0;
  #revision = -1;

  constructor(
    readonly batches: MeshBatches,
    readonly viewport: Viewport,
  ) {
    const { resources } = viewport.scene;
    this.draws = new ScratchBuffer(resources, 'draws', drawUsage());
    this.#visible = new ScratchBuffer(resources, 'visible');
    this.#masks = new ScratchBuffer(resources, 'masks');
    this.#counts = new StagedBuffer(resources, 'culling counts', 4, GPUBufferUsage.UNIFORM);
  }

  #divide(): void {
    this.#revision = this.batches.revision;
    this.#sections = [];
    this.#corners = 0;
    for (const batch of this.batches.batcher.all) {
      const large = isLarge(batch);
      const last = this.#sections.at(-1);
      if (last?.large === large && last.batches.length < BATCHES_PER_BUNDLE) last.batches.push(batch);
      else this.#sections.push({ large, batches: [batch] });
      this.#corners += batch.rows.length * batch.corners;
    }
  }

  /** Culls once for all the variants of a frame. */
  readonly #cull = memoize((frame: Frame) => {
    const { store } = frame.scene;
    const { view } = this.viewport;
    if (this.#revision !== this.batches.revision) this.#divide();
    if (this.#corners <= FEW_CORNERS) return { sections: this.#sections, indirect: false };
    // Asked for even while all is in view, so that zooming in never waits for them.
    const kernels = this.#sections.some(({ large }) => large)
      ? ['test', 'count', 'gather'].map((compute) =>
          frame.compile({ label: 'culling', code: cullingWgsl, layouts: [CULL_LAYOUT], compute }),
        )
      : [undefined];
    if (isWithinSides(store.looseBounds!, frustumPlanes(view), view.eye)) return { sections: this.#sections, indirect: false };
    const indirect = kernels.every((kernel) => !!kernel);
    if (indirect) this.#dispatch(frame, kernels);
    const isDrawn = drawTest(store, view);
    const inView = ({ large, batches }: Section): Section => ({
      large,
      batches: batches.filter(({ rows }) => large || rows.some(isDrawn)),
    });
    return { sections: this.#sections.map(inView), indirect };
  });

  #dispatch(frame: Frame, [test, count, gather]: GPUComputePipeline[]): void {
    const { gpu, rows } = frame.scene;
    const { members, table, slots } = this.batches;
    const masks = members.end / MASK_BITS;
    this.#counts.update(0, masks);
    this.#counts.update(1, slots.end);
    const written = [
      this.#masks.reserve(masks * 2),
      this.draws.reserve(slots.end * BATCH_WORDS),
      this.#visible.reserve(members.end),
    ];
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

  plan(frame: Frame, request: SurfaceRequest): Draw {
    const { sections, indirect } = this.#cull(frame);
    let last: { features: number; fetch: Fetch; pipeline?: GPURenderPipeline } | undefined;
    const withPipeline = (batch: MeshBatch): BatchDraw[] => {
      const { features } = batch;
      const fetch = fetchOf(batch, request.variant);
      if (last?.features !== features || last.fetch !== fetch) {
        last = { features, fetch, pipeline: request.pipeline(features, batchSourceWgsl(fetch, features), DRAW_LAYOUT) };
      }
      return last.pipeline ? [[batch, last.pipeline]] : [];
    };
    const planned = sections.map(({ batches }) => batches.flatMap(withPipeline));
    return (pass) => {
      const bundles = cached(this.#bundles, request.variant, () => []);
      const shared = [frame.sceneGroup(this.viewport), frame.scene.resources.epoch];
      bundles.length = planned.length;
      planned.forEach((draws, index) => {
        frame.drawCalls += draws.length;
        if (!draws.length) return;
        if (indirect && sections[index].large) return this.#encode(frame, pass, request, draws, true);
        const inputs = [...shared, ...draws.flatMap(([{ revision }, pipeline]) => [revision, pipeline])];
        const old = bundles[index]?.inputs;
        if (old?.length !== inputs.length || inputs.some((input, at) => input !== old[at])) {
          bundles[index] = { inputs, bundle: this.#record(frame, request, draws) };
        }
        pass.executeBundles([bundles[index].bundle]);
      });
    };
  }

  #record(frame: Frame, request: SurfaceRequest, draws: BatchDraw[]): GPURenderBundle {
    const { gpu } = frame.scene;
    const { format = gpu.format, samples = frame.samples, depthCompare } = request.variant.state?.(0) ?? {};
    const encoder = gpu.device.createRenderBundleEncoder({
      colorFormats: format ? [format] : [],
      depthStencilFormat: depthCompare === null ? undefined : DEPTH_FORMAT,
      sampleCount: samples,
    });
    this.#encode(frame, encoder, request, draws, false);
    return encoder.finish();
  }

  #encode(
    { scene }: Frame,
    pass: GPURenderPassEncoder | GPURenderBundleEncoder,
    request: SurfaceRequest,
    draws: BatchDraw[],
    indirect: boolean,
  ): void {
    const { table, members } = this.batches;
    const group = scene.gpu.bindGroup(DRAW_LAYOUT, table, ...(indirect ? [this.draws, this.#visible] : [table, members]));
    request.bind(pass);
    for (const [batch, pipeline] of draws) {
      const entry = batch.index * BATCH_BYTES;
      const counts = entry + (fetchOf(batch, request.variant) === 'facing' ? DRAW.at.facing * 4 : 0);
      const [corners, instances, first] = table.u32.subarray(counts / 4);
      pass.setPipeline(pipeline);
      pass.setBindGroup(1, scene.drawData(batch.page, batch.textures));
      pass.setBindGroup(2, group, [entry, entry]);
      if (batch.mesh) pass.setIndexBuffer(batch.page.buffer, 'uint32');
      if (indirect) pass[batch.mesh ? 'drawIndexedIndirect' : 'drawIndirect'](this.draws.buffer, counts);
      else pass[batch.mesh ? 'drawIndexed' : 'draw'](corners, instances, first);
    }
  }

  destroy(): void {
    for (const buffer of [this.draws, this.#visible, this.#masks, this.#counts]) buffer.destroy();
  }
}
