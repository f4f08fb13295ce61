// Paints rows that show a Geometry: opaque ones in batches, the others through the translucent pass.
import type { Geometry } from '../../src/geometry/geometry.js';
import { put, withRoom } from '../../src/math/arrays.js';
import { type Changes, CONTENT, STYLE } from '../../src/scene/changes.js';
import { isSeeThrough } from '../../src/scene/material.js';
import { MIRRORED } from '../../src/scene/store.js';
import { alphaOf } from '../../src/values/color.js';
import { CULL, DEPTH_FORMAT, type Frame, OPAQUE, type Step, UNPAINTED } from '../frame.js';
import type { Pool } from '../memory/pool.js';
import type { Painter } from '../painter.js';
import type { Renderer } from '../renderer.js';
import { Batches } from './batches.js';
import { batchSourceWgsl } from './batches.wgsl.js';
import { Culling } from './culling.js';
import type { Material } from './materials.js';
import { type Mesh, meshPool } from './meshes.js';
import { opaqueVariant, surfacePipeline, type Variant } from './pipeline.js';
import { SeeThrough } from './see-through.js';
import { INSIDE_OUT, NO_DECALS } from './surface.wgsl.js';

/** How a row is drawn, beside its MIRRORED flag. */
const SOLID = 1;
const SEE_THROUGH = 2;
const INVISIBLE = 3;

export class Surfaces implements Painter<Geometry> {
  readonly batches: Batches;
  readonly culling: Culling;
  readonly meshes: Pool<Geometry, Mesh>;
  #seeThrough?: SeeThrough;
  readonly meshOfRow: (Mesh | undefined)[] = [];
  readonly #materialOfRow: (Material | undefined)[] = [];
  #stateOfRow = new Uint8Array(0);
  readonly #bundles = new Map<string, { key: string; sceneGroup: GPUBindGroup; draws: number; bundle: GPURenderBundle }>();
  readonly #renderer: Renderer;

  constructor(renderer: Renderer) {
    this.#renderer = renderer;
    this.batches = new Batches(renderer.resources);
    this.culling = new Culling(renderer, this.batches, renderer.view);
    this.meshes = meshPool(renderer.heap);
  }

  set(row: number, geometry: Geometry, bits: number): void {
    const { store, rows } = this.#renderer;
    const style = store.style[row];
    const alpha = store.opacity[row] * alphaOf(store.colorOf(row));
    const way = alpha === 0 ? INVISIBLE : alpha < 1 || isSeeThrough(style, geometry.translucent) ? SEE_THROUGH : SOLID;
    const state = way | (store.flags[row] & MIRRORED);
    if (!(bits & (STYLE | CONTENT)) && state === this.#stateOfRow[row]) return;
    if (!geometry.bounds) return this.remove(row);
    if (!this.#hold(row, geometry, bits) && state === this.#stateOfRow[row]) return;
    this.#stateOfRow[row] = state;

    const mesh = this.meshOfRow[row]!;
    const material = this.#materialOfRow[row]!;
    const features = this.#renderer.clips.mark(mesh.features | material.features | (state & MIRRORED ? INSIDE_OUT : 0), geometry);
    rows.setPainted(row, mesh.block.address, material.index, features);
    if (way === SOLID) this.batches.add(row, mesh, features, material.sheet);
    else this.batches.delete(row);
    if (way === SEE_THROUGH) {
      this.#seeThrough ??= new SeeThrough(this.#renderer);
      this.#seeThrough?.add(row, mesh, features, material.sheet);
    } else this.#seeThrough?.delete(row);
  }

  /** Takes the row's new mesh and material before letting go of its old ones, which may be the same. True if either changed. */
  #hold(row: number, geometry: Geometry, bits: number): boolean {
    const oldMesh = this.meshOfRow[row];
    const oldMaterial = this.#materialOfRow[row];
    if (geometry.body && geometry.body === oldMesh?.geometry && !(bits & STYLE)) return false;
    const mesh = this.meshes.hold(geometry.body ?? geometry);
    const material = this.#renderer.materials.hold(this.#renderer.store.style[row]);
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
    this.#renderer.materials.release(this.#materialOfRow[row]!);
    this.meshOfRow[row] = this.#materialOfRow[row] = undefined;
  }

  remove(row: number): void {
    this.#release(row);
    this.batches.delete(row);
    this.#seeThrough?.delete(row);
    this.#stateOfRow[row] = 0;
  }

  sync(changes: Changes): void {
    this.batches.describe(changes, this.#renderer.rows);
  }

  prepare(frame: Frame): void {
    if (!this.batches.all.size) return;
    this.culling.look(frame.view);
    frame.drawCalls += this.batches.all.size - this.culling.unseen.length;
    const step = (order: number, unpainted: number): Step => ({
      order,
      depth: 'write',
      draw: (pass) => this.replay(pass, opaqueVariant(frame, unpainted)),
    });
    frame.steps.push({ order: CULL, encode: (encoder) => this.culling.cull(encoder) }, step(OPAQUE, 0));
    if (this.batches.unpainted) frame.steps.push(step(UNPAINTED, NO_DECALS));
  }

  /** Draws what the camera sees, from a bundle that is recorded again only when it has to be. Returns the count of draws. */
  replay(pass: GPURenderPassEncoder, variant: Variant): number {
    const { batches, culling } = this;
    const { gpu, resources, lighting } = this.#renderer;
    const { entryPoint, only, samples, mirrored, format, extra } = variant;
    const sceneGroup = this.#renderer.sceneGroup();
    const key = `${batches.version} ${culling.key} ${resources.epoch} ${samples} ${mirrored} ${lighting.key}`;
    let recorded = this.#bundles.get(entryPoint + only);
    if (recorded?.key !== key || recorded.sceneGroup !== sceneGroup) {
      const encoder = gpu.device.createRenderBundleEncoder({
        colorFormats: [format ?? gpu.format],
        depthStencilFormat: format ? undefined : DEPTH_FORMAT,
        sampleCount: samples,
      });
      encoder.setBindGroup(0, sceneGroup);
      if (extra) encoder.setBindGroup(3, extra.group);
      const draws = this.draw(encoder, culling, variant);
      this.#bundles.set(
        entryPoint + only,
        (recorded = { key, sceneGroup, draws, bundle: encoder.finish({ label: entryPoint }) }),
      );
    }
    pass.executeBundles([recorded.bundle]);
    return recorded.draws;
  }

  /** Returns the count of draws. */
  draw(pass: GPURenderPassEncoder | GPURenderBundleEncoder, culling: Culling, variant: Variant): number {
    const layout = culling.drawLayout;
    return culling.draw(pass, ({ features }, fetch) =>
      surfacePipeline(this.#renderer, features, { key: fetch, layout, wgsl: () => batchSourceWgsl(fetch, features) }, variant),
    );
  }
}
