// Heavy batches of copies, which a compute pass culls one by one and sorts by level of detail.
import { cached } from '../../src/math/arrays.js';
import type { Culler, CullJob, CullSource } from '../culling/culler.js';
import type { HeldLevels } from '../detail/batch-levels.js';
import type { Frame } from '../frame.js';
import { COMPUTE, dynamicEntry, type Layout, readEntry, VERTEX } from '../layout.js';
import { memoize } from '../memoize.js';
import { Subsystem } from '../painter.js';
import { FEW_CORNERS, MANY_CORNERS } from '../surfaces/batches.js';
import { BATCH_WORDS, DRAW } from '../surfaces/batches.wgsl.js';
import { indexPageOf, type Mesh } from '../surfaces/meshes.js';
import { CUSTOM, GHOSTED, GLASS, MASKED } from '../surfaces/surface.wgsl.js';
import type { Viewport } from '../viewport.js';
import type { CopyBatch } from './batches.js';
import { copyItemsWgsl, leastAlpha } from './shapes.wgsl.js';

/** With fewer copies than one for so many samples, too few hide each other to pay for finding which. */
const SAMPLES_PER_CROWDED_COPY = 16;
const SEE_THROUGH = GHOSTED | GLASS | MASKED | CUSTOM;

const BATCH_BYTES = BATCH_WORDS * 4;
const setEntries = (visibility: number): Layout => [
  { visibility, buffer: { minBindingSize: 32 } },
  readEntry(visibility),
  readEntry(visibility),
];
const ITEMS_LAYOUT = setEntries(COMPUTE);
const DRAW_LAYOUT: Layout = [...setEntries(VERTEX), dynamicEntry(VERTEX, BATCH_BYTES), readEntry(VERTEX)];

const sourceOf = memoize((wgsl: string): CullSource => ({ wgsl, layout: ITEMS_LAYOUT }));

function jobOf({ mesh, corners, rows, slots }: CopyBatch, held?: HeldLevels): CullJob {
  const levels = [{ mesh, corners }, ...(held?.meshes ?? [])].map((level, index) => ({ ...level, index }));
  return { start: 0, count: rows.length * slots, levels, errorAxes: held?.errorAxes };
}

export interface CulledDraws {
  /** Group 2 of their pipelines. */
  readonly layout: Layout;
  /** By level. */
  readonly meshes: readonly (Mesh | undefined)[];
  draw(pass: GPURenderPassEncoder, level: number, half: boolean): void;
}

export class CulledCopies extends Subsystem {
  readonly #cullers = new Map<Viewport, Map<CopyBatch, Culler>>();

  /** Undefined if the batch is better drawn as it is, by these ranges. */
  cull(frame: Frame, viewport: Viewport, batch: CopyBatch, ranges: readonly number[]): CulledDraws | undefined {
    if (!frame.usedDetail) return;
    const corners = batch.corners * ranges.reduce((sum, bound, at) => sum + (at % 2 ? bound : -bound), 0);
    if (corners <= FEW_CORNERS) return;
    const held = this.scene.levels?.hold(batch, batch.mesh);
    return held?.meshes.length || corners > MANY_CORNERS ? this.#cullOnce(frame, viewport, batch, held) : undefined;
  }

  /** For all the variants of a frame. */
  readonly #cullOnce = memoize((frame: Frame, viewport: Viewport, batch: CopyBatch, held?: HeldLevels) => {
    const code = frame.heavyDuty();
    if (!code) return;
    const { scene } = this;
    const { lists, sharing, features, page, textures } = batch;
    const source = sourceOf(copyItemsWgsl(lists, sharing, leastAlpha(features)));
    const culler = cached(this.#cullersOf(viewport), batch, () => new code.Culler(scene, viewport, source));
    const job = jobOf(batch, held);
    const samples = viewport.size.reduce((product, size) => product * size);
    const isCrowd = viewport === frame.viewport && !(features & SEE_THROUGH) && job.count * SAMPLES_PER_CROWDED_COPY > samples;
    const bindings = [batch.table!, batch.table!, page];
    if (!culler.cull(frame, { jobs: [job], entries: job.levels.length, bindings, core: isCrowd ? held?.core : undefined }))
      return;
    const draw = (pass: GPURenderPassEncoder, level: number, half: boolean): void => {
      const group = scene.gpu.bindGroup(DRAW_LAYOUT, ...bindings, culler.draws, culler.visible);
      const { mesh } = job.levels[level];
      const entry = level * BATCH_BYTES;
      pass.setBindGroup(1, scene.drawData(mesh?.block.page ?? page, textures));
      pass.setBindGroup(2, group, [entry]);
      if (mesh) pass.setIndexBuffer(indexPageOf(mesh).buffer, 'uint32');
      pass[mesh ? 'drawIndexedIndirect' : 'drawIndirect'](culler.draws.buffer, entry + (half ? DRAW.at.facing * 4 : 0));
      frame.drawCalls++;
    };
    return { layout: DRAW_LAYOUT, meshes: job.levels.map(({ mesh }) => mesh), draw };
  });

  #cullersOf(viewport: Viewport): Map<CopyBatch, Culler> {
    const cullers = cached(this.#cullers, viewport, () => new Map<CopyBatch, Culler>());
    const destroy = (): void => {
      for (const culler of cullers.values()) culler.destroy();
      this.#cullers.delete(viewport);
    };
    viewport.state(this, () => ({ destroy }));
    return cullers;
  }

  /** The batch has no sets left. */
  forget(batch: CopyBatch): void {
    this.scene.levels?.hold(batch);
    for (const cullers of this.#cullers.values()) {
      cullers.get(batch)?.destroy();
      cullers.delete(batch);
    }
  }
}
