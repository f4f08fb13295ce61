// Paints rows that show a Geometry: opaque ones in batches, the others through the translucent pass.
import type { Geometry } from '../../src/geometry/geometry.js';
import { put, withRoom } from '../../src/math/arrays.js';
import { type Changes, CONTENT, STYLE } from '../../src/scene/changes.js';
import { isSeeThrough } from '../../src/scene/material.js';
import { GHOST, MIRRORED } from '../../src/scene/store.js';
import { alphaOf } from '../../src/values/color.js';
import { withCapFeatures } from '../clips/cap-features.js';
import type { Frame } from '../frame.js';
import { Pool } from '../memory/pool.js';
import { meshSilhouette, roundedCount, type Silhouette } from '../outlines/silhouette.js';
import { type Painter, Subsystem } from '../painter.js';
import type { Viewport } from '../viewport.js';
import { MeshBatches } from './batches.js';
import { cornersIn, Culling } from './culling.js';
import type { Material } from './materials.js';
import { LARGE_MESH, type Mesh, uploadMesh } from './meshes.js';
import { ghosted, INSIDE_OUT } from './surface.wgsl.js';
import { quadsOf, surfaceChunk } from './translucent.wgsl.js';

/** How a row is drawn, beside its MIRRORED and GHOST flags. Ghosts need no sorting, and so count as opaque. */
const OPAQUE = 1;
const TRANSLUCENT = 2;
const INVISIBLE = 3;
const MODE = 3;

/** A larger translucent mesh is worth a draw of its own, which shades each vertex once and not six times. */
const MAX_QUAD_TRIANGLES = 4096;

const silhouetteShader = meshSilhouette(/* wgsl */ `
fn silhouetteVertex(row: u32, data: vec2u, index: u32) -> Varyings {
  let position = rowVertex(row, meshIndex(rows[row].data, index), rows[row].extra).position;
  return Varyings(select(NOWHERE, toClip(position), index < meshIndexCount(rows[row].data)), position, row);
}`);

const largeSilhouetteShader = meshSilhouette(/* wgsl */ `
fn silhouetteVertex(row: u32, data: vec2u, vertex: u32) -> Varyings {
  let position = rowVertex(row, vertex, rows[row].extra).position;
  return Varyings(toClip(position), position, row);
}`);

export class Surfaces extends Subsystem implements Painter<Geometry> {
  static readonly id = 'Surfaces';
  readonly batches = new MeshBatches(this.scene);
  readonly meshes = new Pool<Geometry, Mesh>(
    (geometry) => uploadMesh(this.scene.heap, geometry),
    (mesh) => this.scene.heap.free(mesh.block),
  );
  readonly meshOfRow: (Mesh | undefined)[] = [];
  readonly #materialOfRow: (Material | undefined)[] = [];
  #stateOfRow = new Uint8Array(0);

  set(row: number, geometry: Geometry, bits: number): void {
    const { store, rows, standIns } = this.scene;
    const alpha = store.opacity[row] * alphaOf(store.colorOf(row));
    const flags = store.flags[row] & (MIRRORED | GHOST);
    const blends = !(flags & GHOST) && (alpha < 1 || geometry.overlay || isSeeThrough(store.style[row], geometry.translucent));
    const mode = alpha === 0 ? INVISIBLE : blends ? TRANSLUCENT : OPAQUE;
    const state = mode | flags;
    if (standIns && mode === TRANSLUCENT) geometry = standIns.of(row, geometry);
    const keepsMesh = !(bits & (STYLE | CONTENT)) && this.meshOfRow[row]?.geometry === (geometry.body ?? geometry);
    if (keepsMesh && state === this.#stateOfRow[row]) return;
    if (!geometry.bounds) return this.remove(row);
    if (!keepsMesh && !this.#acquire(row, geometry, bits) && state === this.#stateOfRow[row]) return;

    const blended = (this.#stateOfRow[row] & MODE) === TRANSLUCENT;
    this.#stateOfRow[row] = state;
    const mesh = this.meshOfRow[row]!;
    const { index, textures, features: materialFeatures } = this.#materialOfRow[row]!;
    const own = mesh.features | materialFeatures | (state & MIRRORED ? INSIDE_OUT : 0);
    const features = state & GHOST ? ghosted(own) : withCapFeatures(own, geometry);
    rows.setPainterData(row, mesh.block.address, index, features);
    if (mode === OPAQUE) this.batches.add(row, mesh, features, state & GHOST ? undefined : textures);
    else this.batches.batcher.delete(row);
    if (blended && mode !== TRANSLUCENT) this.scene.translucent.delete(row);
    if (mode !== TRANSLUCENT) return;
    const quads = quadsOf(geometry.triangles, features);
    const form = geometry.convex ? 'ordered' : undefined;
    const indexed = geometry.triangles > MAX_QUAD_TRIANGLES ? { features, mesh } : undefined;
    this.scene.translucent.add(row, {
      chunk: this.scene.materials.chunkFor(surfaceChunk, features),
      form,
      quads,
      page: mesh.block.page,
      textures,
      indexed,
      onTop: geometry.overlay,
    });
  }

  /** Takes the row's new mesh and material before letting go of its old ones, which may be the same. True if either changed. */
  #acquire(row: number, geometry: Geometry, bits: number): boolean {
    const oldMesh = this.meshOfRow[row];
    const oldMaterial = this.#materialOfRow[row];
    if (geometry.body && geometry.body === oldMesh?.geometry && !(bits & STYLE)) return false;
    const mesh = this.meshes.acquire(geometry.body ?? geometry);
    const material = this.scene.materials.acquire(this.scene.store.style[row], mesh.geometry);
    this.#release(row);
    put(this.meshOfRow, row, mesh);
    put(this.#materialOfRow, row, material);
    this.#stateOfRow = withRoom(this.#stateOfRow, row + 1);
    return mesh !== oldMesh || material !== oldMaterial;
  }

  #release(row: number): void {
    const mesh = this.meshOfRow[row];
    if (!mesh) return;
    this.meshes.release(mesh.geometry);
    this.scene.materials.release(this.#materialOfRow[row]!);
    this.meshOfRow[row] = this.#materialOfRow[row] = undefined;
  }

  remove(row: number): void {
    this.#release(row);
    this.batches.batcher.delete(row);
    this.scene.translucent.delete(row);
    this.#stateOfRow[row] = 0;
  }

  isOpaque(row: number): boolean {
    return (this.#stateOfRow[row] & MODE) === OPAQUE;
  }

  sync(changes: Changes): void {
    this.batches.sync(changes);
  }

  cullingFor(viewport: Viewport): Culling {
    return viewport.state(this, () => new Culling(this.batches, viewport));
  }

  prepare(frame: Frame): void {
    const { all, features } = this.batches.batcher;
    frame.weigh(cornersIn(this.batches.sections) / 3);
    if (all.length) frame.surfaces.push({ features, plan: (request) => this.cullingFor(request.viewport).plan(frame, request) });
  }

  silhouette(_: Frame, row: number): Silhouette | undefined {
    const mesh = this.meshOfRow[row];
    if (mesh && mesh.geometry.triangles >= LARGE_MESH)
      return { shader: largeSilhouetteShader, page: mesh.block.page, vertices: 0, mesh };
    return mesh && { shader: silhouetteShader, page: mesh.block.page, vertices: 3 * roundedCount(mesh.geometry.triangles) };
  }
}
