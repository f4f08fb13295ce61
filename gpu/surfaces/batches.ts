// Opaque rows, grouped so that each group is one draw, and the GPU's tables of those groups.
import { box } from '../../src/geometry/primitives.js';
import type { Changes } from '../../src/scene/changes.js';
import { type Batch, Batcher } from '../batcher.js';
import { ROW } from '../common.wgsl.js';
import type { LevelBatch } from '../detail/batch-levels.js';
import { memoize } from '../memoize.js';
import { type Block, Page } from '../memory/heap.js';
import { Slots } from '../memory/pool.js';
import { Subsystem } from '../painter.js';
import type { TextureSet } from '../textures/textures.js';
import { BATCH_WORDS, DRAW, type Fetch, MASK_BITS } from './batches.wgsl.js';
import type { Mesh } from './meshes.js';
import type { SurfaceVariant } from './opaque.js';
import { CLIPPED, DOUBLE_SIDED } from './surface.wgsl.js';

export interface MeshBatch extends Batch {
  /** None if it holds different meshes of about one size, drawn without an index buffer. */
  readonly mesh?: Mesh;
  readonly page: Page;
  readonly textures?: TextureSet;
  /** For each row. */
  readonly corners: number;
  /** While it has rows: its entry in the table, and the GPU's list of those rows. */
  index: number;
  members?: Block;
  /** Differs whenever its draw does, from every other batch's too. */
  revision: number;
  /** It has one row, which is drawn from the copy in its entry. */
  lone: boolean;
  /** The same rows with each simpler mesh, from fine to coarse. */
  levels?: readonly LevelBatch[];
}

/** Neighbouring batches with the same features, which are all large or all small. */
export type Section = readonly MeshBatch[];

/** Rows or copies in each instance of a draw of different meshes. */
export const MIXED_PER_INSTANCE = 1024;
/** So few cost less to draw out of view than to cull. */
export const FEW_CORNERS = 3 * 8192;
/** So many are worth a look for things that are too small to show, even if all are in view. */
export const MANY_CORNERS = 3 * 2 ** 18;
/** So few are quick to test on the CPU. */
export const FEW_ROWS = 32;
/** So few are quick to record again when one of them changes, or comes into view. */
const BATCHES_PER_SECTION = 32;

export const isLarge = ({ rows: { length }, corners }: MeshBatch): boolean =>
  length > FEW_ROWS || (length > 1 && length * corners > FEW_CORNERS);

/** Its rows are drawn cluster by cluster, and it is in no section. */
export const isClustered = ({ mesh, rows }: MeshBatch): boolean => !!mesh?.clusters && rows.length <= FEW_ROWS;

/** Rounds up to a power of two, or one and a half times one, of triangles. */
function roundedCorners(triangles: number): number {
  const step = Math.max(1, 2 ** (30 - Math.clz32(triangles)));
  return Math.ceil(triangles / step) * step * 3;
}

/** Whether only the three faces of a box that face the eye are drawn. A light may be inside a box, so shadows need them all. */
export const showsHalf = ({ geometry }: Mesh, features: number, { depthOnly }: SurfaceVariant): boolean =>
  geometry === box() && !depthOnly && !(features & (DOUBLE_SIDED | CLIPPED));

export function fetchOf({ mesh, features, lone }: MeshBatch, variant: SurfaceVariant): Fetch {
  if (!mesh) return 'mixed';
  if (lone && !mesh.turn) return 'lone';
  return showsHalf(mesh, features, variant) ? 'facing' : 'repeated';
}

export const drawUsage = (): number => GPUBufferUsage.STORAGE | GPUBufferUsage.UNIFORM | GPUBufferUsage.INDIRECT;

const batchFor = memoize(
  (mesh: Mesh | undefined, page: Page, textures: TextureSet | undefined, features: number, corners: number): MeshBatch => {
    return { mesh, page, textures, features, corners, rows: [], index: 0, members: undefined, revision: 0, lone: false };
  },
);

export class MeshBatches extends Subsystem {
  readonly batcher = new Batcher<MeshBatch>((batch, place) => this.#writeMember(batch, place));
  /** Every batch's rows. Row 0 marks an empty place. */
  readonly members = new Page(this.scene.resources, 'members');
  /** Describes each batch, with the arguments that draw all of it. */
  readonly table = this.createBuffer('batches', BATCH_WORDS, drawUsage());
  readonly slots = new Slots();
  #revision = 0;
  #sections?: Section[];
  readonly #stale = new Set<MeshBatch>();

  /** The same objects until a row comes or goes. */
  get sections(): readonly Section[] {
    if (this.#sections) return this.#sections;
    const sections: MeshBatch[][] = (this.#sections = []);
    for (const batch of this.batcher.all) {
      if (isClustered(batch)) continue;
      const last = sections.at(-1);
      const alike = last?.[0].features === batch.features && isLarge(last[0]) === isLarge(batch);
      if (alike && last.length < BATCHES_PER_SECTION) last.push(batch);
      else sections.push([batch]);
    }
    return sections;
  }

  /** Call it when a mesh has been given clusters. */
  regroup(): void {
    this.#sections = undefined;
  }

  /** A mesh remembers its last batch, since its rows mostly change alike. */
  add(row: number, mesh: Mesh & { lastBatch?: MeshBatch }, features: number, textures: TextureSet | undefined): void {
    const { copies, geometry, block } = mesh;
    if (mesh.lastBatch?.features !== features || mesh.lastBatch.textures !== textures) {
      const corners = copies ? geometry.indices.length : roundedCorners(geometry.triangles);
      mesh.lastBatch = batchFor(copies ? mesh : undefined, block.page, textures, features, corners);
    }
    this.batcher.add(row, mesh.lastBatch);
  }

  #writeMember(batch: MeshBatch, place: number): void {
    const { members } = this;
    if (!batch.members) {
      batch.index = this.slots.take();
      batch.members = members.take(MASK_BITS)!;
    } else if (place === batch.members.words) {
      const old = batch.members;
      const end = old.address + old.words;
      batch.members = members.take(old.words * 2)!;
      members.u32.copyWithin(batch.members.address, old.address, end).fill(0, old.address, end);
      members.touch(old.address, old.words);
      members.free(old);
    }
    members.update(batch.members.address + place, batch.rows[place] ?? 0);
    this.#stale.add(batch);
    this.revise(batch);
  }

  /** Brings the table up to date, once the rows are. */
  sync(changes: Changes): void {
    for (let index = 0; index < changes.count; index++) {
      const batch = this.batcher.batchOf(changes.rows[index]);
      // Its entry holds a copy of its one row.
      if (batch?.mesh && batch.rows.length === 1) this.#stale.add(batch);
    }
    for (const batch of this.#stale) {
      this.writeEntry(batch);
      if (batch.rows.length) batch.levels?.forEach((level) => this.writeEntry(level));
      this.#noteLone(batch);
      if (batch.rows.length) continue;
      this.members.free(batch.members!);
      this.slots.free(batch.index);
      batch.members = undefined;
    }
    this.#stale.clear();
  }

  /** The GPU recolours a row that has a `value`, and would miss a copy of it. */
  #noteLone(batch: MeshBatch): void {
    const lone = batch.rows.length === 1 && this.scene.store.mapping.valueOfRow(batch.rows[0]) === undefined;
    if (lone === batch.lone) return;
    batch.lone = lone;
    this.revise(batch);
  }

  /** Its draw has changed, though not its rows. */
  revise(batch: MeshBatch): void {
    batch.revision = ++this.#revision;
    this.#sections = undefined;
  }

  writeEntry({ mesh, corners, members, index, rows }: MeshBatch): void {
    const { 0: row = 0, length: count } = rows;
    const start = members!.address;
    const copies = mesh?.copies ?? MIXED_PER_INSTANCE;
    const instances = Math.ceil(count / copies);
    const perInstance = count && Math.ceil(count / instances);
    const first = this.scene.rows.u32.subarray(row * ROW.words, (row + 1) * ROW.words);
    this.table.reserve(this.slots.end * BATCH_WORDS);
    const entry = this.table.u32.subarray(index * BATCH_WORDS);
    entry.set([perInstance * corners, instances, mesh?.indicesAt ?? 0], DRAW.at.whole);
    entry.set([(perInstance * corners) / 2, instances, mesh?.indicesAt ?? 0], DRAW.at.facing);
    const vertices = mesh?.vertexCount ?? corners;
    entry.set([start + count, perInstance, start, corners, vertices, copies, row, mesh?.block.address ?? 0], DRAW.at.end);
    entry.set(first, DRAW.words);
    this.table.touch(index * BATCH_WORDS, BATCH_WORDS);
  }
}
