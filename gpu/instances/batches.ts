// Sets of copies that are drawn alike and are about one size, grouped so that they share their draws.
import { type Batch, Batcher } from '../batcher.js';
import type { Draw, Frame } from '../frame.js';
import { type Layout, readEntry, VERTEX } from '../layout.js';
import { memoize } from '../memoize.js';
import { type Page, sizeClass } from '../memory/heap.js';
import { StagedBuffer } from '../memory/staged-buffer.js';
import { roundedCount } from '../outlines/silhouette.js';
import type { GpuScene } from '../scene.js';
import { MIXED_PER_INSTANCE, showsHalf } from '../surfaces/batches.js';
import type { Mesh } from '../surfaces/meshes.js';
import type { SurfaceRequest } from '../surfaces/opaque.js';
import { INSIDE_OUT } from '../surfaces/surface.wgsl.js';
import type { TextureSet } from '../textures/textures.js';
import type { CopyBlock } from './copy-block.js';
import { CulledCopies } from './culled.js';
import { copiesSourceWgsl, FIRST_SET, REPEATS, type Sharing } from './shapes.wgsl.js';

/** A batch draws its upright copies, its mirrored ones, both or neither; and may have to filter some out. */
export const UPRIGHT = 1;
export const FLIPPED = 2;
export const FILTERED = 4;

/** One row's copies. */
export interface CopySet {
  readonly row: number;
  readonly block: CopyBlock;
  readonly count: number;
  readonly mesh: Mesh;
  readonly sharing: Sharing;
}

export interface CopyBatch extends Batch {
  /** None if it is mixed. */
  readonly mesh?: Mesh;
  readonly page: Page;
  readonly textures?: TextureSet;
  readonly sharing: Sharing;
  /** Corners for each copy, and places for each set. */
  readonly corners: number;
  readonly slots: number;
  readonly lists: number;
  readonly sides: number;
  table?: StagedBuffer;
  /** How many sets the camera sees, which the table lists first; -1 after one has changed. */
  seen: number;
  /** Of a set that is alone: what the camera sees, as from `Clusters`. */
  visibleRanges?: number[];
}

const LAYOUT: Layout = [{ visibility: VERTEX, buffer: { minBindingSize: 32 } }, readEntry(VERTEX)];

type BatchKey = [mesh: Mesh | undefined, page: Page, textures: TextureSet | undefined, sharing: Sharing, ...numbers: number[]];

const batchFor = memoize((...[mesh, page, textures, sharing, features, corners, slots, lists, sides]: BatchKey): CopyBatch => {
  return { mesh, page, textures, sharing, features, corners, slots, lists, sides, rows: [], seen: -1 };
});

export class CopyBatches {
  readonly batcher = new Batcher<CopyBatch>((batch) => {
    batch.seen = -1;
    if (batch.rows.length) return;
    batch.table?.destroy();
    batch.table = undefined;
    this.#culled.forget(batch);
  });

  readonly #culled: CulledCopies;

  constructor(
    readonly scene: GpuScene,
    readonly setOfRow: readonly (CopySet | undefined)[],
  ) {
    this.#culled = new CulledCopies(scene);
  }

  add({ row, sharing, count, mesh, block }: CopySet, features: number, sides: number, textures: TextureSet | undefined): void {
    const mixed = sharing === 'mixed';
    const corners = 3 * (mixed ? roundedCount(mesh.geometry.triangles) : mesh.geometry.triangles);
    const slots = sharing === 'alone' ? count : sizeClass(count, 1);
    const numbers = [features, corners, slots, block.lists, sides];
    this.batcher.add(row, batchFor(mixed ? undefined : mesh, mesh.block.page, textures, sharing, ...numbers));
  }

  #createTable({ mesh, corners, slots }: CopyBatch): StagedBuffer {
    const table = new StagedBuffer(this.scene.resources, 'repeats', 8, GPUBufferUsage.UNIFORM | GPUBufferUsage.STORAGE);
    table.u32.set([mesh?.block.address ?? 0, mesh?.vertexCount ?? corners, mesh?.copies ?? MIXED_PER_INSTANCE, slots]);
    table.touch(0, REPEATS.words);
    return table;
  }

  /** Brings the tables up to date. Without `isSeen`, all is in view. Those in view keep their order, so that coplanar faces never flicker. */
  list(isSeen?: (row: number) => boolean): void {
    for (const batch of this.batcher.all) {
      const table = (batch.table ??= this.#createTable(batch));
      let hidden = batch.rows.length;
      if (!isSeen && batch.seen === hidden) continue;
      table.reserve(FIRST_SET + hidden * 2);
      let seen = 0;
      for (const row of batch.rows) {
        const place = (isSeen?.(row) ?? true) ? seen++ : --hidden;
        table.update(FIRST_SET + place * 2, row);
        table.update(FIRST_SET + place * 2 + 1, this.setOfRow[row]!.block.data);
      }
      batch.seen = seen;
    }
  }

  /** Draws what the camera sees, or all for a shadow. */
  plan(frame: Frame, request: SurfaceRequest): Draw {
    const { variant } = request;
    const draws: Draw[] = [];
    for (const batch of this.batcher.all) {
      const { mesh, sharing, lists, sides } = batch;
      if (frame.lightSights.get(request.viewport)?.showsAny(batch.rows) === false) continue;
      const clustered = !variant.depthOnly && batch.visibleRanges;
      const ranges = clustered || [0, (variant.depthOnly ? batch.rows.length : batch.seen) * batch.slots];
      const culled = sides ? this.#culled.cull(frame, request.viewport, batch, ranges) : undefined;
      const listing = culled ? 'culled' : clustered ? 'clustered' : 'all';
      for (const side of [UPRIGHT, FLIPPED]) {
        if (!(sides & side)) continue;
        const features = batch.features | (side === FLIPPED ? INSIDE_OUT : 0);
        const half = !!mesh && showsHalf(mesh, features, variant);
        (culled?.meshes ?? [mesh]).forEach((shown, level) => {
          const turn = shown?.turn?.(features, variant) ?? '';
          const source = copiesSourceWgsl(features, lists, sharing, listing, !!(sides & FILTERED), half, turn);
          const pipeline = request.pipeline(features, source, culled?.layout ?? LAYOUT);
          if (!pipeline || !ranges[1]) return;
          draws.push((pass) => {
            pass.setPipeline(pipeline);
            if (culled) culled.draw(pass, level, half);
            else this.#draw(frame, pass, batch, ranges, half);
          });
        });
      }
    }
    return (pass) => {
      request.bind(pass);
      for (const draw of draws) draw(pass);
    };
  }

  #draw(frame: Frame, pass: GPURenderPassEncoder, batch: CopyBatch, ranges: number[], half: boolean): void {
    const { mesh, page, corners, textures, table } = batch;
    const perInstance = mesh?.copies ?? MIXED_PER_INSTANCE;
    const indices = corners / (half ? 2 : 1);
    pass.setBindGroup(1, this.scene.drawData(page, textures));
    pass.setBindGroup(2, this.scene.gpu.bindGroup(LAYOUT, table!, table!));
    if (mesh) pass.setIndexBuffer(page.buffer, 'uint32');
    for (let at = 0; at < ranges.length; at += 2) {
      for (let start = ranges[at], end = ranges[at + 1]; start < end; frame.drawCalls++) {
        const within = start % perInstance;
        const copies = Math.min(perInstance - within, end - start);
        const instances = copies === perInstance ? Math.floor((end - start) / perInstance) : 1;
        const first = (start - within) / perInstance;
        if (mesh) pass.drawIndexed(copies * indices, instances, mesh.indicesAt + within * indices, 0, first);
        else pass.draw(copies * indices, instances, within * indices, first);
        start += copies * instances;
      }
    }
  }
}
