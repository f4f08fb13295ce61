// The batches as one viewport sees them. Large ones are culled in a compute pass and drawn indirectly; the rest are culled on the
// CPU and drawn from render bundles. Indirect draws stay out of bundles, where WebKit is 30 times slower.
import { frustumPlanes } from '../../src/camera/view.js';
import { cached } from '../../src/math/arrays.js';
import { isWithinSides } from '../../src/math/boxes.js';
import { drawTest } from '../../src/scene/drawn.js';
import { type Draw, type Frame, ORDER } from '../frame.js';
import { COMPUTE, dynamicEntry, type Layout, readEntry, uniformEntry, VERTEX, WRITE_ENTRY } from '../layout.js';
import { memoize } from '../memoize.js';
import { ScratchBuffer } from '../memory/staged-buffer.js';
import { Subsystem } from '../painter.js';
import { DEPTH_FORMAT } from '../pipelines.js';
import type { Viewport } from '../viewport.js';
import { drawUsage, fetchOf, FEW_CORNERS, isLarge, type MeshBatch, type MeshBatches, type Section } from './batches.js';
import { BATCH_WORDS, batchSourceWgsl, DRAW, MASK_BITS } from './batches.wgsl.js';
import { cullingWgsl as code, WORKGROUP } from './culling.wgsl.js';
import type { SurfaceRequest, SurfaceVariant } from './opaque.js';

type RenderEncoder = GPURenderPassEncoder | GPURenderBundleEncoder;

const BATCH_BYTES = BATCH_WORDS * 4;

const READ = readEntry(COMPUTE);
const UNIFORM = uniformEntry(COMPUTE);
const CULL_LAYOUT: Layout = [UNIFORM, READ, READ, READ, WRITE_ENTRY, WRITE_ENTRY, WRITE_ENTRY, UNIFORM];
const KERNELS = ['test', 'count', 'gather'].map((compute) => ({ label: 'culling', code, layouts: [CULL_LAYOUT], compute }));
const DRAW_LAYOUT: Layout = [dynamicEntry(VERTEX, BATCH_BYTES), dynamicEntry(VERTEX, BATCH_BYTES), readEntry(VERTEX)];

const cornersIn = memoize((sections: readonly Section[]) =>
  sections.flat().reduce((sum, { rows, corners }) => sum + rows.length * corners, 0),
);

/** What a section's bundle depends on, and one of its batches for each pipeline that it needs. */
const summaryOf = memoize((section: Section, variant: SurfaceVariant) => ({
  revisions: section.map(({ revision }) => revision).join(),
  examples: [...new Map(section.map((batch) => [fetchOf(batch, variant), batch])).values()],
}));

function pipelineOf(request: SurfaceRequest, batch: MeshBatch): GPURenderPipeline | undefined {
  return request.pipeline(batch.features, batchSourceWgsl(fetchOf(batch, request.variant), batch.features), DRAW_LAYOUT);
}

export class Culling extends Subsystem {
  /** What the compute pass writes: a table like that of the batches, and the rows that are in view. */
  readonly draws = new ScratchBuffer(this.scene.resources, 'draws', drawUsage());
  readonly #visible = new ScratchBuffer(this.scene.resources, 'visible');
  readonly #masks = new ScratchBuffer(this.scene.resources, 'masks');
  readonly #counts = this.createBuffer('culling counts', 4, GPUBufferUsage.UNIFORM);
  /** By section, with all that each was recorded from. */
  readonly #bundles = new WeakMap<SurfaceVariant, { inputs: unknown[]; bundle: GPURenderBundle }[]>();

  constructor(
    readonly batches: MeshBatches,
    readonly viewport: Viewport,
  ) {
    super(batches.scene);
  }

  /** Culls once for all the variants of a frame. */
  readonly #cull = memoize((frame: Frame) => {
    const { store } = this.scene;
    const { view } = this.viewport;
    const { sections } = this.batches;
    if (cornersIn(sections) <= FEW_CORNERS) return { sections, indirect: false };
    // Asked for even while all is in view, so that zooming in never waits for them.
    const kernels = sections.some(([first]) => isLarge(first)) ? KERNELS.map((spec) => frame.compile(spec)) : [undefined];
    if (isWithinSides(store.looseBounds!, frustumPlanes(view), view.eye)) return { sections, indirect: false };
    const indirect = kernels.every((kernel) => !!kernel);
    if (indirect) this.#dispatch(frame, kernels);
    const isDrawn = drawTest(store, view);
    const inView = (section: Section): Section => {
      const kept = isLarge(section[0]) ? section : section.filter(({ rows }) => rows.some(isDrawn));
      return kept.length < section.length ? kept : section;
    };
    return { sections: sections.map(inView), indirect };
  });

  #dispatch(frame: Frame, [test, count, gather]: GPUComputePipeline[]): void {
    const { gpu, rows } = frame.scene;
    const { members, table, slots } = this.batches;
    const masks = members.end / MASK_BITS;
    this.#counts.update(0, masks);
    this.#counts.update(1, slots.end);
    this.#masks.reserve(masks * 2);
    const written = [this.#masks, this.draws.reserve(slots.end * BATCH_WORDS), this.#visible.reserve(members.end)];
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
    const summaries = sections.map((section) => summaryOf(section, request.variant));
    const pipelines = summaries.map(({ examples }) => examples.map((batch) => pipelineOf(request, batch)));
    return (pass) => {
      const bundles = cached(this.#bundles, request.variant, () => []);
      const sceneGroup = frame.sceneGroup(this.viewport);
      bundles.length = sections.length;
      sections.forEach((section, index) => {
        if (!pipelines[index].some(Boolean)) return;
        frame.drawCalls += section.length;
        if (indirect && isLarge(section[0])) return this.#encode(pass, request, section, true);
        const inputs = [sceneGroup, this.scene.resources.epoch, summaries[index].revisions, ...pipelines[index]];
        if (!bundles[index] || inputs.some((input, at) => input !== bundles[index].inputs[at])) {
          bundles[index] = { inputs, bundle: this.#record(frame, request, section) };
        }
        pass.executeBundles([bundles[index].bundle]);
      });
    };
  }

  #record(frame: Frame, request: SurfaceRequest, section: Section): GPURenderBundle {
    const { gpu } = frame.scene;
    const { format = gpu.format, samples = frame.samples, depthCompare } = request.variant.state?.(0) ?? {};
    const encoder = gpu.device.createRenderBundleEncoder({
      colorFormats: format ? [format] : [],
      depthStencilFormat: depthCompare === null ? undefined : DEPTH_FORMAT,
      sampleCount: samples,
    });
    this.#encode(encoder, request, section, false);
    return encoder.finish();
  }

  #encode(pass: RenderEncoder, request: SurfaceRequest, section: Section, indirect: boolean): void {
    const { scene } = this;
    const { table, members } = this.batches;
    const group = scene.gpu.bindGroup(DRAW_LAYOUT, table, ...(indirect ? [this.draws, this.#visible] : [table, members]));
    request.bind(pass);
    for (const batch of section) {
      const pipeline = pipelineOf(request, batch);
      if (!pipeline) continue;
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
