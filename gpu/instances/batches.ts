// Sets of copies that are drawn alike and are about one size, grouped so that they share their draws.
import { Bindings, readEntry, uniformEntry, VERTEX } from '../memory/bindings.js';
import { type Page, sizeClass } from '../memory/heap.js';
import { Mirror } from '../memory/mirror.js';
import { roundedCount } from '../outlines/stencil.js';
import type { Renderer } from '../renderer.js';
import { SHADOW } from '../shadows/variant.js';
import { showsHalf } from '../surfaces/batches.js';
import { idOf } from '../surfaces/materials.js';
import type { Mesh } from '../surfaces/meshes.js';
import { surfacePipeline, type Variant } from '../surfaces/pipeline.js';
import { INSIDE_OUT, NO_DECALS } from '../surfaces/surface.wgsl.js';
import type { Sheet } from '../textures/sheets.js';
import { copiesSourceWgsl, FIRST_SET, REPEATS, type Sharing } from './shapes.wgsl.js';

/** A batch has a pass for its upright copies, for its mirrored ones, for both or for neither; and may have to leave some out. */
export const UPRIGHT = 1;
export const FLIPPED = 2;
export const SIFTS = 4;

const MIXED_RUN = 1024;

/** A set of copies. */
export interface Member {
  readonly row: number;
  readonly header: number;
  readonly count: number;
  readonly mesh: Mesh;
  readonly sharing: Sharing;
  batch?: Batch;
  /** Where its batch lists it. */
  place: number;
}

interface Batch {
  readonly key: string;
  /** None if it is mixed. */
  readonly mesh?: Mesh;
  readonly page: Page;
  readonly sharing: Sharing;
  /** For each copy. */
  readonly corners: number;
  readonly slots: number;
  readonly features: number;
  readonly lists: number;
  readonly passes: number;
  readonly sheet?: Sheet;
  readonly members: Set<Member>;
  readonly table: Mirror;
  readonly bindings: Bindings;
  /** How many members the camera sees, which the table lists first; -1 after one has come or gone. */
  seen: number;
  /** Of a set that is alone: what the camera sees, as from `Clusters`. */
  nearby?: number[];
}

export class CopyBatches {
  readonly all = new Map<string, Batch>();
  /** How many decals do not paint. */
  unpainted = 0;
  readonly #layout: GPUBindGroupLayout;
  /** Spares most sets the making of a key. */
  #last?: Batch;
  readonly #renderer: Renderer;

  constructor(renderer: Renderer) {
    this.#renderer = renderer;
    this.#layout = renderer.gpu.layout('repeats', () => [uniformEntry(VERTEX), readEntry(VERTEX)]);
  }

  add(member: Member, features: number, lists: number, passes: number, sheet: Sheet | undefined): void {
    const { sharing, count } = member;
    const { geometry, block } = member.mesh;
    const { page } = block;
    const mesh = sharing === 'mixed' ? undefined : member.mesh;
    const corners = 3 * (mesh ? geometry.triangles : roundedCount(geometry.triangles));
    const slots = sharing === 'alone' ? count : sizeClass(count, 1);
    let batch = member.batch ?? this.#last;
    const fits = batch && batch.mesh === mesh && batch.page === page && batch.corners === corners && batch.slots === slots;
    if (
      !batch ||
      !fits ||
      batch.features !== features ||
      batch.lists !== lists ||
      batch.passes !== passes ||
      batch.sheet !== sheet
    ) {
      this.delete(member);
      const key = `${idOf(mesh ?? page)} ${corners} ${slots} ${features} ${lists} ${passes} ${sheet?.id}`;
      batch = this.#last =
        this.all.get(key) ?? this.#make({ key, mesh, page, sharing, corners, slots, features, lists, passes, sheet });
    } else if (member.batch) return;
    batch.members.add(member);
    batch.seen = -1;
    member.batch = batch;
  }

  #make(kind: Omit<Batch, 'members' | 'table' | 'bindings' | 'seen'>): Batch {
    const { key, mesh, corners, slots, features } = kind;
    const { resources, gpu } = this.#renderer;
    const table = new Mirror(resources, 'repeats', 8, GPUBufferUsage.UNIFORM | GPUBufferUsage.STORAGE);
    table.u32.set(mesh ? [mesh.block.address, mesh.vertexCount, mesh.copies, slots] : [0, corners, MIXED_RUN, slots]);
    table.touch(0, REPEATS.words);
    if (features & NO_DECALS) this.unpainted++;
    const batch = { ...kind, members: new Set<Member>(), table, bindings: new Bindings(gpu.device), seen: -1 };
    this.all.set(key, batch);
    return batch;
  }

  delete(member: Member): void {
    const { batch } = member;
    if (!batch) return;
    member.batch = undefined;
    batch.seen = -1;
    batch.members.delete(member);
    if (batch.members.size) return;
    if (batch === this.#last) this.#last = undefined;
    if (batch.features & NO_DECALS) this.unpainted--;
    this.all.delete(batch.key);
    batch.table.destroy();
  }

  /** Brings the tables up to date. Without `isSeen`, all is in view. Those in view keep their order, so that coplanar faces never flicker. */
  list(isSeen?: (row: number) => boolean): void {
    for (const batch of this.all.values()) {
      const { members, table } = batch;
      let hidden = members.size;
      if (!isSeen && batch.seen === hidden) continue;
      table.reserve(FIRST_SET + hidden * 2);
      batch.seen = 0;
      for (const member of members) {
        member.place = (isSeen?.(member.row) ?? true) ? batch.seen++ : --hidden;
        table.update(FIRST_SET + member.place * 2, member.row);
        table.update(FIRST_SET + member.place * 2 + 1, member.header);
      }
    }
  }

  /** Draws what the camera sees, or all for a shadow. Returns the count of draws. */
  draw(pass: GPURenderPassEncoder, variant: Variant): number {
    const shadow = variant === SHADOW;
    let calls = 0;
    for (const batch of this.all.values()) {
      const { mesh, sharing, lists, passes } = batch;
      const nearby = !shadow && batch.nearby;
      const ranges = nearby || [0, (shadow ? batch.members.size : batch.seen) * batch.slots];
      const sifts = !!(passes & SIFTS);
      for (let side = UPRIGHT; side <= FLIPPED && ranges[1]; side++) {
        if (!(passes & side)) continue;
        const features = batch.features | (side === FLIPPED ? INSIDE_OUT : 0);
        const half = !!mesh && showsHalf(mesh, features, shadow);
        const wgsl = (): string => copiesSourceWgsl({ features, lists, sharing, nearby: !!nearby, sifts, half });
        const source = { key: `copies ${lists} ${sharing} ${!nearby} ${sifts} ${half}`, layout: this.#layout, wgsl };
        const pipeline = surfacePipeline(this.#renderer, features, source, variant);
        if (!pipeline) continue;
        pass.setPipeline(pipeline);
        calls += this.#drawRanges(pass, batch, ranges, half);
      }
    }
    return calls;
  }

  silhouette(
    pass: GPURenderPassEncoder,
    { batch, place, count, mesh }: Member,
    index: number | null,
    use: (source: string, layout: GPUBindGroupLayout) => void,
  ): void {
    const { lists, sharing, slots } = batch!;
    const start = place * slots + (index ?? 0);
    use(copiesSourceWgsl({ features: mesh.features, lists, sharing }), this.#layout);
    this.#drawRanges(pass, batch!, [start, start + (index === null ? count : 1)], false);
  }

  #drawRanges(
    pass: GPURenderPassEncoder,
    { mesh, page, corners, sheet, table, bindings }: Batch,
    ranges: number[],
    half: boolean,
  ): number {
    const run = mesh?.copies ?? MIXED_RUN;
    const indices = corners / (half ? 2 : 1);
    let calls = 0;
    pass.setBindGroup(1, this.#renderer.sources(page, sheet));
    pass.setBindGroup(2, bindings.of(this.#layout, { buffer: table.buffer, size: 32 }, table.buffer));
    if (mesh) pass.setIndexBuffer(page.buffer, 'uint32');
    for (let at = 0; at < ranges.length; at += 2) {
      for (let start = ranges[at], end = ranges[at + 1]; start < end; calls++) {
        const within = start % run;
        const copies = Math.min(run - within, end - start);
        const runs = copies === run ? Math.floor((end - start) / run) : 1;
        if (mesh) pass.drawIndexed(copies * indices, runs, mesh.indicesAt + within * indices, 0, (start - within) / run);
        else pass.draw(copies * indices, runs, within * indices, (start - within) / run);
        start += copies * runs;
      }
    }
    return calls;
  }
}
