// Levels of detail for whole meshes: their place in the heap, and a batch for each level of each batch of rows.
import { type Level, type RoundLevel, weightedError } from '../../src/detail/level.js';
import { knownShape } from '../../src/detail/round-levels.js';
import type { Geometry } from '../../src/geometry/geometry.js';
import type { Vec3 } from '../../src/math/types.js';
import { subtract, UNIT } from '../../src/math/vectors.js';
import type { Batch } from '../batcher.js';
import type { Frame } from '../frame.js';
import type { Block } from '../memory/heap.js';
import { Pool } from '../memory/pool.js';
import { type Pass, Subsystem } from '../painter.js';
import type { GpuScene } from '../scene.js';
import { FEW_ROWS, type MeshBatch, type Section } from '../surfaces/batches.js';
import { MAX_LEVELS } from '../surfaces/batches.wgsl.js';
import { LARGE_MESH, type Mesh, uploadMesh, writeIndices } from '../surfaces/meshes.js';
import { Surfaces } from '../surfaces/surfaces.js';
import type { Viewport } from '../viewport.js';
import { NEEDS_WHOLE_SPHERE, turnDome } from './domes.wgsl.js';
import { pixelsOfError, pixelsPerUnit } from './error-scale.js';
import { MeshLevels } from './mesh-levels.js';

/** GPUs handle many tiny instances badly, so a level's indices are repeated up to so many triangles. */
const INSTANCE_TRIANGLES = { round: 2048, other: 256 };

const isRound = (level: Level): level is RoundLevel => 'geometry' in level;
const copiesOf = (level: Level): number =>
  Math.ceil((3 * INSTANCE_TRIANGLES[isRound(level) ? 'round' : 'other']) / level.indices.length);

export interface LevelMesh {
  readonly mesh: Mesh;
  readonly corners: number;
  /** In the mesh's units, and weighted. */
  readonly error: number;
}

/** What a batch may draw in place of its mesh. The rest is as in `KnownShape`. */
export interface HeldLevels {
  readonly source: readonly Level[];
  readonly meshes: readonly LevelMesh[];
  readonly errorAxes: Vec3;
  readonly core?: Vec3;
}

/** A batch's rows with a simpler mesh. It has an entry of its own in the table. */
export class LevelBatch implements MeshBatch {
  readonly features;
  readonly textures;
  readonly rows;
  readonly page;
  readonly mesh;
  readonly corners;
  readonly error;

  constructor(
    readonly full: MeshBatch,
    readonly index: number,
    level: LevelMesh,
    readonly errorAxes: Vec3,
  ) {
    ({ features: this.features, textures: this.textures, rows: this.rows } = full);
    ({ mesh: this.mesh, corners: this.corners, error: this.error } = level);
    this.page = level.mesh.block.page;
  }

  get members(): MeshBatch['members'] {
    return this.full.members;
  }

  get revision(): number {
    return this.full.revision;
  }

  get lone(): boolean {
    return this.full.lone;
  }
}

export class BatchLevels extends Subsystem implements Pass {
  static readonly id = 'BatchLevels';
  readonly #batches = this.scene.shared(Surfaces).batches;
  readonly #built = this.scene.shared(MeshLevels);
  readonly #roundMeshes = new Pool<RoundLevel, Mesh>(
    (level) => ({ ...uploadMesh(this.scene.heap, level.geometry, copiesOf(level)), turn: level.isDome ? turnDome : undefined }),
    (mesh) => this.scene.heap.free(mesh.block),
  );
  readonly #indexBlocks = new Pool<Level, Block>(
    (level) => this.scene.heap.allocate(level.indices.length * copiesOf(level)),
    (block) => this.scene.heap.free(block),
  );
  readonly #held = new Map<Batch, HeldLevels>();
  readonly #rowBatches = new Set<MeshBatch>();
  #followed?: { sections: readonly Section[]; revision: number };

  constructor(scene: GpuScene) {
    super(scene);
    scene.levels = this;
  }

  #acquire(level: Level, full: Mesh): Mesh {
    if (isRound(level)) return this.#roundMeshes.acquire(level);
    const isNew = !this.#indexBlocks.has(level);
    const { page, address } = this.#indexBlocks.acquire(level);
    const mesh = { ...full, indexPage: page, indicesAt: address, copies: copiesOf(level) };
    if (isNew) writeIndices(mesh, level.indices);
    return mesh;
  }

  #release(level: Level): void {
    if (isRound(level)) this.#roundMeshes.release(level);
    else this.#indexBlocks.release(level);
  }

  /** Keeps the levels of a batch's one mesh in the heap, until it is called with no mesh. The same object while they last. */
  hold(owner: Batch, full?: Mesh): HeldLevels | undefined {
    const geometry = full?.geometry;
    const known = geometry && knownShape(geometry);
    const domes = owner.features & NEEDS_WHOLE_SPHERE ? undefined : known?.domes;
    const source = domes ?? known?.levels ?? (geometry && this.#built.of(geometry));
    const old = this.#held.get(owner);
    if (old?.source === source) return old;
    this.#held.delete(owner);
    if (source) {
      const { min, max } = geometry!.bounds!;
      const errorAxes = known?.errorAxes ?? UNIT;
      const radius = Math.max(...subtract(max, min)) / 2;
      const meshes = source.map((level) => ({
        mesh: this.#acquire(level, full!),
        corners: level.indices.length,
        error: weightedError(level.error, radius),
      }));
      this.#held.set(owner, { source, meshes: meshes.slice(0, MAX_LEVELS - 1), errorAxes, core: known?.core });
    }
    for (const level of old?.source ?? []) this.#release(level);
    return this.#held.get(owner);
  }

  sync(): void {
    for (const batch of this.#rowBatches) if (!batch.rows.length) this.#follow(batch);
  }

  /** Gives each batch of rows the levels that its mesh has by now. */
  update(): void {
    const { revision } = this.#built;
    if (this.#followed?.sections === this.#batches.sections && this.#followed.revision === revision) return;
    for (const batch of this.#batches.batcher.all) {
      const { mesh, rows } = batch;
      const isPosed = !!(this.scene.store.content[rows[0]] as Geometry).rest;
      const getsClusters = rows.length <= FEW_ROWS && batch.corners >= 3 * LARGE_MESH;
      if (mesh) this.#follow(batch, isPosed || getsClusters ? undefined : mesh);
    }
    this.#followed = { sections: this.#batches.sections, revision };
  }

  #follow(batch: MeshBatch, mesh?: Mesh): void {
    const batches = this.#batches;
    const old = this.#held.get(batch);
    const held = this.hold(batch, mesh);
    if (held === old) return;
    this.#rowBatches[held ? 'add' : 'delete'](batch);
    if (!held?.meshes.length && !batch.levels) return;
    for (const { index } of batch.levels ?? []) batches.slots.free(index);
    batch.levels = held?.meshes.map((level) => new LevelBatch(batch, batches.slots.take(), level, held.errorAxes));
    for (const level of batch.levels ?? []) batches.writeEntry(level);
    batches.revise(batch);
  }

  /** Small batches, each at the level that its largest row on screen needs. The culling shader does the same for each row of a large one. */
  choose(section: Section, viewport: Viewport, frame: Frame): Section {
    if (!section.some(({ levels }) => levels)) return section;
    const detail = pixelsOfError(frame, viewport);
    return section.map((batch) => {
      const { levels, rows } = batch;
      if (!levels) return batch;
      const scale = rows.reduce(
        (most, row) => Math.max(most, pixelsPerUnit(this.scene.store, row, levels[0].errorAxes, viewport)),
        0,
      );
      return levels.findLast(({ error }) => error * scale < detail) ?? batch;
    });
  }
}
