// Bends skinned meshes where they lie in the heap, in a compute pass. Every other pass then draws them as it does any mesh.
import { AFFINE } from '../../src/math/affine.js';
import { cached } from '../../src/math/arrays.js';
import { restWords, SkinnedGeometry } from '../../src/models/skinned-geometry.js';
import type { Primitive } from '../../src/models/types.js';
import { type Changes, CONTENT, STYLE } from '../../src/scene/changes.js';
import { type Frame, SIMULATE } from '../frame.js';
import { Bindings, COMPUTE, readEntry, writeEntry } from '../memory/bindings.js';
import type { Page } from '../memory/heap.js';
import { Mirror, MOST_WORDS } from '../memory/mirror.js';
import { Pool } from '../memory/pool.js';
import type { Feature, Painter } from '../painter.js';
import type { Renderer } from '../renderer.js';
import type { Mesh } from '../surfaces/meshes.js';
import { MESH, vertexWords } from '../surfaces/surface.wgsl.js';
import { Surfaces } from '../surfaces/surfaces.js';
import { JOB, skinsWgsl, WORKGROUP } from './skins.wgsl.js';

/** The alignment of a dynamic offset, in words; and the most workgroups along one axis. */
const TASK_WORDS = 64;
const MOST_JOBS = 65_535;

/** A mesh at rest, with what moves it. */
interface Source {
  readonly words: Mirror;
  readonly bindings: WeakMap<Page, Bindings>;
}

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

export class Skins implements Painter {
  readonly #poses = new Map<number, SkinnedGeometry>();
  readonly #sources: Pool<Primitive, Source>;
  /** Rows whose vertices are not those of their pose, oldest first. */
  readonly #stale = new Set<number>();
  /** The pages that figures lie in, with their `uploads` as last seen. An upload may bring the rest pose back. */
  readonly #uploads = new Map<Page, number>();
  readonly #table: Mirror;
  readonly #renderer: Renderer;

  constructor(renderer: Renderer) {
    this.#renderer = renderer;
    const { resources } = renderer;
    this.#table = new Mirror(resources, 'poses', TASK_WORDS, GPUBufferUsage.UNIFORM | GPUBufferUsage.STORAGE);
    this.#sources = new Pool(
      (primitive) => {
        const words = new Mirror(resources, 'skin', (restWords(primitive) * primitive.positions.length) / 3);
        writeRest(words.f32, primitive);
        words.touch(0, words.u32.length);
        words.disposable = true;
        return { words, bindings: new WeakMap() };
      },
      ({ words }) => words.destroy(),
    );
  }

  sync({ rows, bits, count, union }: Changes): void {
    const { store } = this.#renderer;
    const { meshOfRow } = this.#renderer.painter(Surfaces);
    if (!(union & (CONTENT | STYLE))) return;
    for (let index = 0; index < count; index++) {
      const row = rows[index];
      if (!(bits[row] & (CONTENT | STYLE))) continue;
      const pose = store.shown(row);
      const old = this.#poses.get(row);
      if (pose instanceof SkinnedGeometry && meshOfRow[row]) {
        this.#sources.hold(pose.primitive);
        this.#poses.set(row, pose);
        this.#stale.add(row);
      } else if (old && this.#poses.delete(row)) this.#stale.delete(row);
      if (old) this.#sources.release(old.primitive);
    }
    if (this.#poses.size) return;
    this.#uploads.clear();
    if (this.#table.u32.length > TASK_WORDS) this.#table.resize(TASK_WORDS);
  }

  prepare(frame: Frame): void {
    // Only by then has every page been sent.
    if (this.#poses.size) frame.steps.push({ order: SIMULATE, encode: (encoder) => this.#encode(encoder, frame) });
  }

  /** Takes as many stale rows as one table holds, by mesh at rest and then by page. Rows that share a mesh count once. */
  #takeTasks(): Map<Page, Map<Mesh, SkinnedGeometry>>[] {
    const { meshOfRow } = this.#renderer.painter(Surfaces);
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
      if (words > MOST_WORDS || ++jobs > MOST_JOBS) break;
      this.#stale.delete(row);
      this.#uploads.set(page, page.uploads);
      cached(
        cached(tasks, pose.primitive, () => new Map()),
        page,
        () => new Map(),
      ).set(mesh, pose);
    }
    return [...tasks.values()];
  }

  #encode(encoder: GPUCommandEncoder, frame: Frame): void {
    const { gpu, resources } = this.#renderer;
    const tasks = this.#takeTasks().flatMap((byPage) => [...byPage]);
    if (this.#stale.size) frame.animating = true;
    if (!tasks.length) return;
    const jointsAt = new Map<Float64Array, number>();
    let end = tasks.length * TASK_WORDS;
    tasks.forEach(([, figures], index) => (end = this.#writeTask(index * TASK_WORDS, end, figures, jointsAt)));
    this.#table.touch(0, end);
    resources.upload();

    const layout = gpu.layout('skins', () => [
      { visibility: COMPUTE, buffer: { hasDynamicOffset: true } },
      readEntry(COMPUTE),
      readEntry(COMPUTE),
      writeEntry(),
    ]);
    const pass = encoder.beginComputePass({ label: 'skins' });
    pass.setPipeline(
      gpu.once('skins', (device) =>
        device.createComputePipeline({
          label: 'skins',
          layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
          compute: { module: gpu.shader(skinsWgsl, 'skins') },
        }),
      ),
    );
    tasks.forEach(([page, figures], index) => {
      const [[mesh, { primitive }]] = figures;
      const { words, bindings } = this.#sources.get(primitive);
      const bound = [{ buffer: this.#table.buffer, size: TASK_WORDS * 4 }, this.#table.buffer, words.buffer, page.buffer];
      pass.setBindGroup(0, cached(bindings, page, () => new Bindings(gpu.device)).of(layout, ...bound), [index * TASK_WORDS * 4]);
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
    table.u32.set(
      [start / 4, vertexCount, features, vertexWords(features), restWords(primitive), primitive.influences!.length * 4],
      task,
    );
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

export const skinFeature: Feature = { passes: [Skins] };
