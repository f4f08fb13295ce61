// Opaque rows, grouped so that each group is one indirect draw.
import { box } from '../../src/geometry/primitives.js';
import { cached, put, withRoom } from '../../src/math/arrays.js';
import { type Block, Page } from '../memory/heap.js';
import { Mirror } from '../memory/mirror.js';
import { Slots } from '../memory/pool.js';
import type { Resources } from '../memory/resources.js';
import type { Sheet } from '../textures/sheets.js';
import { BATCH, type Fetch, RUN } from './culling.wgsl.js';
import { idOf } from './materials.js';
import type { Mesh } from './meshes.js';
import { CLIPPED, DOUBLE_SIDED, NO_DECALS } from './surface.wgsl.js';

export interface Batch {
  readonly key: string;
  readonly index: number;
  readonly features: number;
  /** None if it holds different meshes of about one size, drawn without an index buffer. */
  readonly mesh?: Mesh;
  readonly page: Page;
  readonly sheet?: Sheet;
  members: Block;
  count: number;
}

const MIXED_ROWS_PER_INSTANCE = 1024;

/** Rounds up to a power of two, or one and a half times one, of triangles. */
function verticesOfClass(triangles: number): number {
  const step = Math.max(1, 2 ** (30 - Math.clz32(triangles)));
  return Math.ceil(triangles / step) * step * 3;
}

/** A light may be inside a box, so shadows need all of its faces. */
export function fetchOf({ mesh, features, count }: Batch, shadow: boolean): Fetch {
  if (!mesh) return 'mixed';
  if (mesh.copies === 1 && count === 1) return 'lone';
  return mesh.geometry === box() && !shadow && !(features & (DOUBLE_SIDED | CLIPPED)) ? 'facing' : 'repeated';
}

export class Batches {
  readonly all = new Map<string, Batch>();
  readonly members: Page;
  readonly table: Mirror;
  readonly slots = new Slots();
  /** Rises when a batch comes or goes, or its `fetchOf` changes. */
  version = 0;
  /** How many batches decals do not paint. */
  unpainted = 0;
  /** How many have a mesh too large to repeat. */
  large = 0;
  private readonly batchOfRow: (Batch | undefined)[] = [];
  /** Spares most rows the making of a key. */
  private readonly lastOfMesh = new WeakMap<Mesh, Batch>();
  private placeOfRow = new Uint32Array(0);

  constructor(resources: Resources) {
    this.members = new Page(resources, 'members');
    this.table = new Mirror(resources, 'batches', BATCH.words);
  }

  add(row: number, mesh: Mesh, features: number, sheet: Sheet | undefined): void {
    const batch = this.batchFor(mesh, features, sheet);
    if (this.batchOfRow[row] === batch) return;
    this.delete(row);
    if (batch.count === batch.members.words) this.rehouse(batch, batch.count * 2);
    put(this.batchOfRow, row, batch);
    this.placeOfRow = withRoom(this.placeOfRow, row + 1);
    this.seat(batch, batch.count++, row);
    if (batch.count === 2 && mesh.copies === 1) this.version++;
  }

  private batchFor(mesh: Mesh, features: number, sheet: Sheet | undefined): Batch {
    const last = this.lastOfMesh.get(mesh);
    if (last?.count && last.features === features && last.sheet === sheet) return last;
    const shape = mesh.copies ? idOf(mesh) : `${idOf(mesh.block.page)}:${verticesOfClass(mesh.geometry.triangles)}`;
    const key = `${features} ${sheet?.id} ${shape}`;
    const batch = cached(this.all, key, () => this.make(key, mesh, features, sheet));
    this.lastOfMesh.set(mesh, batch);
    return batch;
  }

  delete(row: number): void {
    const batch = this.batchOfRow[row];
    if (!batch) return;
    this.batchOfRow[row] = undefined;
    this.seat(batch, this.placeOfRow[row], this.members.u32[batch.members.address + --batch.count]);
    this.seat(batch, batch.count, 0);
    if (batch.count === 1 && batch.mesh?.copies === 1) this.version++;
    if (batch.count) return;
    this.members.giveBack(batch.members);
    this.write(batch, BATCH.at.runs, 0);
    this.slots.free(batch.index);
    this.all.delete(batch.key);
    if (batch.features & NO_DECALS) this.unpainted--;
    if (batch.mesh?.copies === 1) this.large--;
    this.version++;
  }

  private seat({ members: { address } }: Batch, place: number, row: number): void {
    this.members.u32[address + place] = row;
    this.members.touch(address + place, 1);
    this.placeOfRow[row] = place;
  }

  private write({ index }: Batch, field: number, value: number): void {
    this.table.u32[index * BATCH.words + field] = value;
    this.table.touch(index * BATCH.words, BATCH.words);
  }

  private make(key: string, mesh: Mesh, features: number, sheet: Sheet | undefined): Batch {
    const mixed = !mesh.copies;
    const members = this.members.take(RUN)!;
    const { page } = mesh.block;
    const batch = { key, index: this.slots.take(), features, mesh: mixed ? undefined : mesh, page, sheet, members, count: 0 };
    this.table.reserve(this.slots.end * BATCH.words);
    this.write(batch, BATCH.at.indices, mixed ? 0 : mesh.geometry.indices.length);
    this.write(batch, BATCH.at.vertices, mixed ? verticesOfClass(mesh.geometry.triangles) : mesh.vertexCount);
    this.write(batch, BATCH.at.indicesAt, mixed ? 0 : mesh.indicesAt);
    this.write(batch, BATCH.at.copies, mesh.copies || MIXED_ROWS_PER_INSTANCE);
    this.writeRuns(batch);
    if (features & NO_DECALS) this.unpainted++;
    if (mesh.copies === 1) this.large++;
    this.version++;
    return batch;
  }

  private rehouse(batch: Batch, places: number): void {
    const old = batch.members;
    batch.members = this.members.take(places)!;
    this.members.u32
      .copyWithin(batch.members.address, old.address, old.address + old.words)
      .fill(0, old.address, old.address + old.words);
    this.members.touch(old.address, old.words);
    this.members.giveBack(old);
    this.writeRuns(batch);
  }

  private writeRuns(batch: Batch): void {
    this.write(batch, BATCH.at.firstRun, batch.members.address / RUN);
    this.write(batch, BATCH.at.runs, batch.members.words / RUN);
  }
}
