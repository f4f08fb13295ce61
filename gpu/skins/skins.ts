// Bends skinned meshes where they lie in the heap, in a compute pass. Every other pass then draws them as it does any mesh.
import { AFFINE } from '../../src/math/affine.js';
import { cached } from '../../src/math/arrays.js';
import { restWords, SkinnedGeometry } from '../../src/models/skinned-geometry.js';
import type { Primitive } from '../../src/models/types.js';
import { type Changes, CONTENT, STYLE } from '../../src/scene/changes.js';
import { type Frame, ORDER } from '../frame.js';
import { COMPUTE, dynamicEntry, type Layout, readEntry, WRITE_ENTRY } from '../layout.js';
import type { Page } from '../memory/heap.js';
import { Pool } from '../memory/pool.js';
import { MAX_WORDS, StagedBuffer } from '../memory/staged-buffer.js';
import { type Feature, type Pass, Subsystem } from '../painter.js';
import type { Mesh } from '../surfaces/meshes.js';
import { MESH, vertexWords } from '../surfaces/surface.wgsl.js';
import { Surfaces } from '../surfaces/surfaces.js';
import { JOB, skinsWgsl, WORKGROUP } from './skins.wgsl.js';

/** The alignment of a dynamic offset, in words; and the most workgroups along one axis. */
const TASK_WORDS = 64;
const MAX_JOBS = 65_535;

const LAYOUT: Layout = [dynamicEntry(COMPUTE, TASK_WORDS * 4), readEntry(COMPUTE), readEntry(COMPUTE), WRITE_ENTRY];

function writeRest(out: Float32Array, primitive: Primitive): void {
  const { positions, normals, tangents, influences } = primitive;
  for (let vertex = 0, at = 0; at < out.length; vertex++) {
    for (let axis = 0; axis < 3; axis++) out[at++] = positions[vertex * 3 + axis];
    for (let axis = 0; normals && axis < 3; axis++) out[at++] = normals[vertex * 3 + axis];
    for (let part = 0; tangents && part < 4; part++) out[at++] = tangents[vertex * 4 + part];
    for (let set = 0; set < influences!.length; set++) {
      const { joints, weights } = influences![set];
      for (let slot = vertex * 4; slot < vertex * 4 + 4; slot++) {
        out[at++] = joints[slot] | 0;
        out[at++] = (joints[slot] | 0) < 0 ? 0 : weights[slot];
      }
    }
  }
}

class SkinPass extends Subsystem implements Pass {
  readonly #poses = new Map<number, SkinnedGeometry>();
  /** Each mesh at rest, with the joints and weights that move it. */
  readonly #restPoses = new Pool<Primitive, StagedBuffer>(
    (primitive) => {
      const words = this.createBuffer('skin', (restWords(primitive) * primitive.positions.length) / 3);
      writeRest(words.f32, primitive);
      words.touch(0, words.u32.length);
      words.disposable = true;
      return words;
    },
    (words) => words.destroy(),
  );
  /** Rows whose vertices are not those of their pose, oldest first. */
  readonly #stale = new Set<number>();
  /** The pages that figures lie in, with their `uploads` as last seen. An upload may bring the rest pose back. */
  readonly #uploads = new Map<Page, number>();
  readonly #table = this.createBuffer('poses', TASK_WORDS, GPUBufferUsage.UNIFORM | GPUBufferUsage.STORAGE);

  sync({ rows, bits, count, union }: Changes): void {
    const { store } = this.scene;
    const { meshOfRow } = this.scene.shared(Surfaces);
    if (!(union & (CONTENT | STYLE))) return;
    for (let index = 0; index < count; index++) {
      const row = rows[index];
      if (!(bits[row] & (CONTENT | STYLE))) continue;
      const pose = store.shown(row);
      const old = this.#poses.get(row);
      if (pose instanceof SkinnedGeometry && meshOfRow[row]) {
        this.#restPoses.acquire(pose.primitive);
        this.#poses.set(row, pose);
        this.#stale.add(row);
      } else if (old && this.#poses.delete(row)) this.#stale.delete(row);
      if (old) this.#restPoses.release(old.primitive);
    }
    if (this.#poses.size) return;
    this.#uploads.clear();
    if (this.#table.u32.length > TASK_WORDS) this.#table.resize(TASK_WORDS);
  }

  prepare(frame: Frame): void {
    const kernel = this.#poses.size && frame.compile({ label: 'skins', code: skinsWgsl, layouts: [LAYOUT], compute: 'main' });
    // Only by then has every page been sent.
    if (kernel) frame.encode(ORDER.simulate, (encoder) => this.#encode(encoder, frame, kernel));
  }

  /** Takes as many stale rows as one table holds, by mesh at rest and then by page. Rows that share a mesh count once. */
  #takeTasks(): Map<Page, Map<Mesh, SkinnedGeometry>>[] {
    const { meshOfRow } = this.scene.shared(Surfaces);
    for (const [page, seen] of this.#uploads) {
      if (page.uploads === seen) continue;
      this.#uploads.clear();
      for (const row of this.#poses.keys()) this.#stale.add(row);
    }
    const tasks = new Map<Primitive, Map<Page, Map<Mesh, SkinnedGeometry>>>();
    let words = 0;
    let jobs = 0;
    for (const row of this.#stale) {
      const pose = this.#poses.get(row)!;
      const mesh = meshOfRow[row]!;
      const { page } = mesh.block;
      words += TASK_WORDS * 2 + pose.joints.length;
      if (words > MAX_WORDS || ++jobs > MAX_JOBS) break;
      this.#stale.delete(row);
      this.#uploads.set(page, page.uploads);
      const byPage = cached(tasks, pose.primitive, () => new Map());
      cached(byPage, page, () => new Map()).set(mesh, pose);
    }
    return [...tasks.values()];
  }

  #encode(encoder: GPUCommandEncoder, frame: Frame, kernel: GPUComputePipeline): void {
    const { gpu, resources } = this.scene;
    const tasks = this.#takeTasks().flatMap((byPage) => [...byPage]);
    if (this.#stale.size) frame.animating = true;
    if (!tasks.length) return;
    const jointsAt = new Map<Float64Array, number>();
    let end = tasks.length * TASK_WORDS;
    tasks.forEach(([, figures], index) => (end = this.#writeTask(index * TASK_WORDS, end, figures, jointsAt)));
    this.#table.touch(0, end);
    resources.upload();

    const pass = encoder.beginComputePass({ label: 'skins' });
    pass.setPipeline(kernel);
    tasks.forEach(([page, figures], index) => {
      const [[mesh, { primitive }]] = figures;
      const group = gpu.bindGroup(LAYOUT, this.#table, this.#table, this.#restPoses.get(primitive), page);
      pass.setBindGroup(0, group, [index * TASK_WORDS * 4]);
      pass.dispatchWorkgroups(Math.ceil(mesh.vertexCount / WORKGROUP), figures.size);
    });
    pass.end();
  }

  /** Its jobs go from `start`, and after them the joints that no other task has written. Returns where those end. */
  #writeTask(task: number, start: number, figures: Map<Mesh, SkinnedGeometry>, jointsAt: Map<Float64Array, number>): number {
    const table = this.#table;
    const [[{ vertexCount, features }, { primitive }]] = figures;
    let end = start + figures.size * JOB.words;
    let at = start;
    table.reserve(end);
    const influences = primitive.influences!.length * 4;
    table.u32.set([start / 4, vertexCount, features, vertexWords(features), restWords(primitive), influences], task);
    figures.forEach(({ joints, centre, pivot }, { block }) => {
      if (!jointsAt.has(joints)) {
        jointsAt.set(joints, end);
        table.reserve(end + joints.length);
        table.f32.set(joints, end);
        end += joints.length;
      }
      const { f32, u32 } = table;
      for (let axis = 0; axis < 3; axis++) f32[at + axis] = centre[axis] - pivot![axis];
      u32[at + JOB.at.address] = block.address + MESH.words;
      u32[at + JOB.at.joints] = jointsAt.get(joints)! / 4;
      u32[at + JOB.at.jointCount] = joints.length / AFFINE;
      at += JOB.words;
    });
    return end;
  }
}

export const skinFeature: Feature = { passes: [SkinPass] };
