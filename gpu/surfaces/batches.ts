// Opaque rows, grouped so that each group is one indirect draw.
import { box } from '../../src/geometry/primitives.js';
import { cached, put, withRoom } from '../../src/math/arrays.js';
import type { Changes } from '../../src/scene/changes.js';
import { ROW } from '../common.wgsl.js';
import { type Block, Page } from '../memory/heap.js';
import { Mirror } from '../memory/mirror.js';
import { Slots } from '../memory/pool.js';
import type { Resources } from '../memory/resources.js';
import type { Sheet } from '../textures/sheets.js';
import { BATCH_WORDS, DRAW, type Fetch, RUN } from './batches.wgsl.js';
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
  /** For each row. */
  readonly corners: number;
  readonly sheet?: Sheet;
  members: Block;
  count: number;
  /** Its entry in the table is out of date. */
  stale: boolean;
}

const MIXED_ROWS_PER_INSTANCE = 1024;

/** Rounds up to a power of two, or one and a half times one, of triangles. */
function verticesOfClass(triangles: number): number {
  const step = Math.max(1, 2 ** (30 - Math.clz32(triangles)));
  return Math.ceil(triangles / step) * step * 3;
}

/** A light may be inside a box, so shadows need all of its faces. */
export const showsHalf = ({ geometry }: Mesh, features: number, shadow: boolean): boolean =>
  geometry === box() && !shadow && !(features & (DOUBLE_SIDED | CLIPPED));

export function fetchOf({ mesh, features, count }: Batch, shadow: boolean): Fetch {
  if (!mesh) return 'mixed';
  if (count === 1) return 'lone';
  return showsHalf(mesh, features, shadow) ? 'facing' : 'repeated';
}

export const drawUsage = (): number => GPUBufferUsage.STORAGE | GPUBufferUsage.UNIFORM | GPUBufferUsage.INDIRECT;

export class Batches {
  readonly all = new Map<string, Batch>();
  readonly members: Page;
  /** Describes each batch, and draws all of it. */
  readonly table: Mirror;
  readonly slots = new Slots();
  /** Rises when a batch comes or goes, or its `fetchOf` changes. */
  version = 0;
  /** Rises when a row comes or goes. */
  revision = 0;
  /** How many batches decals do not paint. */
  unpainted = 0;
  /** In all batches. */
  rows = 0;
  corners = 0;
  readonly #stale: Batch[] = [];
  readonly #batchOfRow: (Batch | undefined)[] = [];
  /** Spares most rows the making of a key. */
  readonly #lastOfShape = new Map<Mesh | number, Batch>();
  #placeOfRow = new Uint32Array(0);

  constructor(resources: Resources) {
    this.members = new Page(resources, 'members');
    this.table = new Mirror(resources, 'batches', BATCH_WORDS, drawUsage());
  }

  add(row: number, mesh: Mesh, features: number, sheet: Sheet | undefined): void {
    const batch = this.#batchFor(mesh, features, sheet);
    if (this.#batchOfRow[row] === batch) return;
    this.delete(row);
    if (batch.count === batch.members.words) this.#rehouse(batch, batch.count * 2);
    put(this.#batchOfRow, row, batch);
    this.#placeOfRow = withRoom(this.#placeOfRow, row + 1);
    this.#seat(batch, batch.count++, row);
    this.#recount(batch, 1);
    if (batch.count === 2 && batch.mesh) this.version++;
  }

  #batchFor(mesh: Mesh, features: number, sheet: Sheet | undefined): Batch {
    const { page } = mesh.block;
    const corners = mesh.copies ? 0 : verticesOfClass(mesh.geometry.triangles);
    const last = this.#lastOfShape.get(corners || mesh);
    if (last?.features === features && last.sheet === sheet && last.page === page) return last;
    const key = `${features} ${sheet?.id} ${idOf(corners ? page : mesh)} ${corners}`;
    const batch = cached(this.all, key, () => this.#make(key, mesh, features, sheet));
    this.#lastOfShape.set(corners || mesh, batch);
    return batch;
  }

  delete(row: number): void {
    const batch = this.#batchOfRow[row];
    if (!batch) return;
    this.#batchOfRow[row] = undefined;
    this.#seat(batch, this.#placeOfRow[row], this.members.u32[batch.members.address + --batch.count]);
    this.#seat(batch, batch.count, 0);
    this.#recount(batch, -1);
    if (batch.count === 1 && batch.mesh) this.version++;
    if (batch.count) return;
    this.members.giveBack(batch.members);
    this.slots.free(batch.index);
    this.all.delete(batch.key);
    this.#lastOfShape.delete(batch.mesh ?? batch.corners);
    if (batch.features & NO_DECALS) this.unpainted--;
    this.version++;
  }

  #seat({ members: { address } }: Batch, place: number, row: number): void {
    this.members.u32[address + place] = row;
    this.members.touch(address + place, 1);
    this.#placeOfRow[row] = place;
  }

  #recount(batch: Batch, change: number): void {
    this.corners += batch.corners * change;
    this.rows += change;
    this.revision++;
    this.#spoil(batch);
  }

  #spoil(batch: Batch): void {
    if (!batch.stale) this.#stale.push(batch);
    batch.stale = true;
  }

  /** Brings the table up to date, once the rows are. */
  describe(changes: Changes, rows: Mirror): void {
    const { table, members } = this;
    for (let index = 0; index < changes.count; index++) {
      const batch = this.#batchOfRow[changes.rows[index]];
      if (batch?.count === 1 && batch.mesh) this.#spoil(batch);
    }
    table.reserve(this.slots.end * BATCH_WORDS);
    // An emptied batch comes before any that has taken its slot.
    for (const batch of this.#stale.splice(0)) {
      const { mesh, count, corners } = batch;
      const start = batch.members.address;
      const copies = mesh?.copies ?? MIXED_ROWS_PER_INSTANCE;
      const instances = Math.ceil(count / copies);
      const perInstance = count && Math.ceil(count / instances);
      const row = count && members.u32[start];
      const first = rows.u32.subarray(row * ROW.words, (row + 1) * ROW.words);
      const rest = [instances, mesh?.indicesAt ?? 0];
      const at = batch.index * BATCH_WORDS;
      const { u32 } = table;
      u32.set([perInstance * corners, ...rest], at);
      u32.set([(perInstance * corners) / 2, ...rest], at + DRAW.at.facing);
      u32.set(
        [start + count, perInstance, start, corners, mesh?.vertexCount ?? corners, copies, row, first[ROW.at.data]],
        at + DRAW.at.end,
      );
      u32.set(first, at + DRAW.words);
      table.touch(at, BATCH_WORDS);
      batch.stale = false;
    }
  }

  #make(key: string, mesh: Mesh, features: number, sheet: Sheet | undefined): Batch {
    const { copies, geometry, block } = mesh;
    const batch: Batch = {
      key,
      index: this.slots.take(),
      features,
      mesh: copies ? mesh : undefined,
      page: block.page,
      corners: copies ? geometry.indices.length : verticesOfClass(geometry.triangles),
      sheet,
      members: this.members.take(RUN)!,
      count: 0,
      stale: false,
    };
    if (features & NO_DECALS) this.unpainted++;
    this.version++;
    return batch;
  }

  #rehouse(batch: Batch, places: number): void {
    const old = batch.members;
    batch.members = this.members.take(places)!;
    this.members.u32
      .copyWithin(batch.members.address, old.address, old.address + old.words)
      .fill(0, old.address, old.address + old.words);
    this.members.touch(old.address, old.words);
    this.members.giveBack(old);
  }
}
