// Gives clusters to large meshes that few rows show, and draws the opaque ones in place of their batches.
import type { ClusteredMesh } from '../../src/detail/clusters.js';
import { cached } from '../../src/math/arrays.js';
import { type Changes, TRANSFORM } from '../../src/scene/changes.js';
import type { Geometry } from '../../src/geometry/geometry.js';
import { createSlices } from '../../src/slices.js';
import type { Draw, Frame } from '../frame.js';
import { type Pass, Subsystem } from '../painter.js';
import { FEW_ROWS, isClustered, type MeshBatch } from '../surfaces/batches.js';
import { BATCH_BYTES } from '../surfaces/batches.wgsl.js';
import { DRAW_LAYOUT, pipelineOf } from '../surfaces/culling.js';
import { LARGE_MESH, type Mesh } from '../surfaces/meshes.js';
import type { SurfaceRequest } from '../surfaces/opaque.js';
import { CLIPPED, SEE_THROUGH } from '../surfaces/surface.wgsl.js';
import { Surfaces } from '../surfaces/surfaces.js';
import { Builds } from './builds.js';
import { MeshClusters } from './mesh-clusters.js';
import { stretchOf } from './cluster-view.js';

interface Shown {
  readonly rows: Set<number>;
  /** Set when its build is asked for. It aborts when the mesh has no more rows. */
  lifetime?: AbortController;
}

export class ClusterPass extends Subsystem implements Pass {
  static readonly id = 'ClusterPass';
  readonly #surfaces = this.scene.shared(Surfaces);
  readonly #builds = this.scene.shared(Builds);
  readonly #shown = new Map<Mesh, Shown>();
  readonly #meshOfRow = new Map<number, Mesh>();
  /** As of the last frame. */
  #wantsDetail = true;

  sync({ rows, count, union }: Changes): void {
    if (union === TRANSFORM) return;
    for (let index = 0; index < count; index++) this.#follow(rows[index]);
    for (const [mesh, { rows, lifetime }] of this.#shown) {
      if (rows.size) continue;
      lifetime?.abort();
      this.scene.resources.release(mesh.clusters?.buffer);
      mesh.clusters = undefined;
      this.#shown.delete(mesh);
    }
    this.#startBuilds();
  }

  #follow(row: number): void {
    const mesh = this.#surfaces.meshOfRow[row];
    const old = this.#meshOfRow.size ? this.#meshOfRow.get(row) : undefined;
    if (mesh === old) return;
    if (old && this.#meshOfRow.delete(row)) this.#shown.get(old)!.rows.delete(row);
    if (!mesh || mesh.geometry.triangles < LARGE_MESH || (this.scene.store.content[row] as Geometry).rest) return;
    this.#meshOfRow.set(row, mesh);
    cached(this.#shown, mesh, () => ({ rows: new Set<number>() })).rows.add(row);
  }

  #startBuilds(): void {
    if (!this.scene.heavy || !this.#wantsDetail) return;
    for (const [mesh, shown] of this.#shown) {
      if (shown.lifetime || shown.rows.size > FEW_ROWS) continue;
      shown.lifetime = new AbortController();
      this.#builds.run((signal) => this.#build(mesh, shown.rows, signal), shown.lifetime.signal);
    }
  }

  async #build(mesh: Mesh, rows: Set<number>, signal: AbortSignal): Promise<void> {
    const { store, resources } = this.scene;
    await this.#builds.rest(signal);
    const [row] = rows;
    const options = { stretch: stretchOf(store, row), clustered: true };
    const [built] = (await this.#builds.simplify([mesh.geometry], options, signal)) as ClusteredMesh[];
    if (!built) return;
    mesh.clusters = await MeshClusters.upload(resources, mesh, built, createSlices(signal));
    this.#surfaces.batches.regroup();
  }

  begin(frame: Frame): void {
    const batches = this.#shown.size ? this.#surfaces.batches.batcher.all.filter(isClustered) : [];
    const features = batches.reduce((all, batch) => all | batch.features, 0);
    if (batches.length) frame.surfaces.push({ features, plan: (request) => this.#plan(frame, request, batches) });
  }

  prepare(frame: Frame): void {
    this.#wantsDetail = frame.detail > 0;
    this.#startBuilds();
  }

  #plan(frame: Frame, request: SurfaceRequest, batches: MeshBatch[]): Draw {
    const { scene } = this;
    const { table, members } = this.#surfaces.batches;
    const sight = frame.sightOf(request.viewport);
    const plans = batches.flatMap((batch) => {
      const pipeline = pipelineOf(request, batch);
      const isSolid = request.viewport === frame.viewport && !(batch.features & (SEE_THROUGH | CLIPPED));
      return pipeline
        ? {
            batch,
            pipeline,
            draws: batch.rows.map((row) => batch.mesh!.clusters!.plan(frame, row, request.viewport, sight, isSolid)),
          }
        : [];
    });
    return (pass) => {
      if (plans.length) request.bind(pass);
      for (const { batch, pipeline, draws } of plans) {
        const entry = batch.index * BATCH_BYTES;
        pass.setPipeline(pipeline);
        pass.setBindGroup(1, scene.drawData(batch.page, batch.textures));
        pass.setBindGroup(2, scene.gpu.bindGroup(DRAW_LAYOUT, table, table, members), [entry, entry]);
        draws.forEach((draw, place) => draw(pass, place));
      }
    };
  }
}
