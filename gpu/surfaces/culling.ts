// The batches as one viewport sees them. Large ones are culled in a compute pass and drawn indirectly; the rest are culled on the
// CPU and drawn from render bundles. Indirect draws stay out of bundles, where WebKit is 30 times slower.
import { frustumPlanes } from '../../src/camera/view.js';
import { cached } from '../../src/math/arrays.js';
import { isWithinSides } from '../../src/math/boxes.js';
import type { Sight } from '../../src/occlusion/sight.js';
import { drawTest } from '../../src/scene/drawn.js';
import type { RowCuller } from '../culling/rows.js';
import type { Draw, Frame } from '../frame.js';
import { dynamicEntry, type Layout, readEntry, VERTEX } from '../layout.js';
import { memoize } from '../memoize.js';
import { Subsystem } from '../painter.js';
import { DEPTH_FORMAT } from '../pipelines.js';
import type { Viewport } from '../viewport.js';
import { fetchOf, FEW_CORNERS, isLarge, type MeshBatch, type MeshBatches, type Section } from './batches.js';
import { BATCH_BYTES, batchSourceWgsl, DRAW } from './batches.wgsl.js';
import { indexPageOf } from './meshes.js';
import type { SurfaceRequest, SurfaceVariant } from './opaque.js';

type RenderEncoder = GPURenderPassEncoder | GPURenderBundleEncoder;

export const DRAW_LAYOUT: Layout = [dynamicEntry(VERTEX, BATCH_BYTES), dynamicEntry(VERTEX, BATCH_BYTES), readEntry(VERTEX)];

export const cornersIn = memoize((sections: readonly Section[]) =>
  sections.flat().reduce((sum, { rows, corners }) => sum + rows.length * corners, 0),
);

const sourceOf = (batch: MeshBatch, variant: SurfaceVariant): string =>
  batchSourceWgsl(fetchOf(batch, variant), batch.features, batch.mesh?.turn?.(batch.features, variant) ?? '');

/** What a section's bundle depends on, and one of its batches for each pipeline that it needs. */
const summaryOf = memoize((section: Section, variant: SurfaceVariant) => ({
  revisions: section.map(({ revision, index }) => [revision, index]).join(),
  examples: [...new Map(section.map((batch) => [sourceOf(batch, variant), batch])).values()],
}));

const withLevels = memoize((section: Section): Section => section.flatMap((batch) => [batch, ...(batch.levels ?? [])]));

export function pipelineOf(request: SurfaceRequest, batch: MeshBatch): GPURenderPipeline | undefined {
  return request.pipeline(batch.features, sourceOf(batch, request.variant), DRAW_LAYOUT);
}

/** Draws a small batch row by row, since a hidden one, such as the floor above, may be large. The numbers would draw it all. */
function drawShown(
  pass: RenderEncoder,
  { rows, mesh }: MeshBatch,
  sight: Sight,
  corners: number,
  instances: number,
  first: number,
): void {
  const perInstance = Math.ceil(rows.length / instances);
  const each = corners / perInstance;
  rows.forEach((row, place) => {
    if (sight.hides(row)) return;
    const [start, instance] = [first + (place % perInstance) * each, Math.floor(place / perInstance)];
    if (mesh) pass.drawIndexed(each, 1, start, 0, instance);
    else pass.draw(each, 1, start, instance);
  });
}

export class Culling extends Subsystem {
  /** Until its code has loaded, large batches are drawn whole. */
  kernels?: RowCuller;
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
    const levels = frame.usedDetail ? this.scene.levels : undefined;
    levels?.update();
    const { sections } = this.batches;
    if (cornersIn(sections) <= FEW_CORNERS) return { sections, indirect: false };
    const code = sections.some(([first]) => isLarge(first)) ? frame.heavyDuty() : undefined;
    const sight = frame.sightOf(this.viewport);
    const allInView = !sight && isWithinSides(store.looseBounds!, frustumPlanes(view), view.eye);
    const indirect = !!code && (this.kernels ??= new code.RowCuller(this.batches, this.viewport)).cullRows(frame, allInView);
    if (allInView && !indirect && !levels) return { sections, indirect };
    const isDrawn = drawTest(store, view, sight);
    const inView = (section: Section): Section => {
      if (isLarge(section[0])) {
        const shown = sight ? section.filter(({ rows }) => sight.showsAny(rows)) : section;
        return indirect ? withLevels(shown) : shown;
      }
      const kept = allInView ? section : section.filter(({ rows }) => rows.some(isDrawn));
      const shown = kept.length < section.length ? kept : section;
      return levels?.choose(shown, this.viewport, frame) ?? shown;
    };
    return { sections: sections.map(inView), indirect };
  });

  plan(frame: Frame, request: SurfaceRequest): Draw {
    const { sections, indirect } = this.#cull(frame);
    const sight = frame.sightOf(this.viewport);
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
        const hidden = sight && section.map(({ rows }) => rows.filter((row) => sight.hides(row))).join();
        const inputs = [sceneGroup, this.scene.resources.epoch, summaries[index].revisions, hidden, ...pipelines[index]];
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
    this.#encode(encoder, request, section, false, frame.sightOf(this.viewport));
    return encoder.finish();
  }

  #encode(pass: RenderEncoder, request: SurfaceRequest, section: Section, indirect: boolean, sight?: Sight): void {
    const { scene } = this;
    const { table, members } = this.batches;
    const group = scene.gpu.bindGroup(
      DRAW_LAYOUT,
      table,
      ...(indirect ? [this.kernels!.draws, this.kernels!.visible] : [table, members]),
    );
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
      if (batch.mesh) pass.setIndexBuffer(indexPageOf(batch.mesh).buffer, 'uint32');
      if (indirect) pass[batch.mesh ? 'drawIndexedIndirect' : 'drawIndirect'](this.kernels!.draws.buffer, counts);
      else if (sight && !isLarge(batch) && batch.rows.some((row) => sight.hides(row)))
        drawShown(pass, batch, sight, corners, instances, first);
      else pass[batch.mesh ? 'drawIndexed' : 'draw'](corners, instances, first);
    }
  }

  destroy(): void {
    this.kernels?.destroy();
  }
}
