// Heavy batches of copies, which a compute pass culls one by one and sorts by level of detail.
import { cached } from '../../src/math/arrays.js';
import type { Sight } from '../../src/occlusion/sight.js';
import type { Culler, CullJob, CullSource } from '../culling/culler.js';
import type { HeldLevels } from '../detail/batch-levels.js';
import type { Frame } from '../frame.js';
import { COMPUTE, dynamicEntry, type Layout, readEntry, VERTEX } from '../layout.js';
import { memoize } from '../memoize.js';
import { Subsystem } from '../painter.js';
import { FEW_CORNERS, MANY_CORNERS } from '../surfaces/batches.js';
import { BATCH_BYTES, DRAW } from '../surfaces/batches.wgsl.js';
import { indexPageOf, type Mesh } from '../surfaces/meshes.js';
import { SEE_THROUGH } from '../surfaces/surface.wgsl.js';
import type { Viewport } from '../viewport.js';
import type { CopyBatch } from './batches.js';
import { copyItemsWgsl, FIRST_SET, leastAlpha } from './shapes.wgsl.js';

/** With fewer copies than one for so many samples, too few hide each other to pay for finding which. */
const SAMPLES_PER_CROWDED_COPY = 16;
/** A larger target's depths would not fit one binding. */
const MAX_CROWD_SAMPLES = 24 * 2 ** 20;
/** The pass tests every copy, in view or not, and a test costs about as much as drawing so many corners. */
const CORNERS_PER_TEST = 4;
const MAX_LISTED = 65_536;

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

/** A batch's table has room for one list, which is the camera's. */
const listingSight = (frame: Frame, viewport: Viewport): Sight | undefined =>
  viewport === frame.viewport ? frame.sight : undefined;

/** Lists the places of the copies that may show, in the batch's table, unless they are too many. */
function listInSight({ table, rows, slots, seen }: CopyBatch, sight: Sight): Pick<CullJob, 'start' | 'count'> | undefined {
  const lists = Array.from({ length: seen }, (_, set) => sight.copies.get(table!.u32[FIRST_SET + set * 2]));
  const count = lists.reduce((sum, list) => sum + (list?.length ?? slots), 0);
  if (count > MAX_LISTED) return;
  const start = FIRST_SET / 2 + rows.length;
  let end = start;
  table!.reserve((start + count) * 2);
  lists.forEach((list, set) => {
    for (let nth = 0; nth < (list?.length ?? slots); nth++) table!.update(2 * end++, set * slots + (list?.[nth] ?? nth));
  });
  return { start, count };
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
    const isPartlyHidden = batch.rows.some((row) => listingSight(frame, viewport)?.copies.has(row));
    const testsPay = corners > MANY_CORNERS && corners > batch.rows.length * batch.slots * CORNERS_PER_TEST;
    if (held?.meshes.length || testsPay || isPartlyHidden) return this.#cullOnce(frame, viewport, batch, held);
  }

  /** For all the variants of a frame. */
  readonly #cullOnce = memoize((frame: Frame, viewport: Viewport, batch: CopyBatch, held?: HeldLevels) => {
    const code = frame.heavyDuty();
    if (!code) return;
    const { scene } = this;
    const { lists, sharing, features, page, textures } = batch;
    const source = sourceOf(copyItemsWgsl(lists, sharing, leastAlpha(features)));
    const culler = cached(this.#cullersOf(viewport), batch, () => new code.Culler(scene, viewport, source));
    const sight = listingSight(frame, viewport);
    const job = { ...jobOf(batch, held), ...(sight && listInSight(batch, sight)) };
    const samples = viewport.size.reduce((product, size) => product * size);
    const isDense = samples < Math.min(job.count * SAMPLES_PER_CROWDED_COPY, MAX_CROWD_SAMPLES);
    const isCrowd = isDense && viewport === frame.viewport && !(features & SEE_THROUGH);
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
