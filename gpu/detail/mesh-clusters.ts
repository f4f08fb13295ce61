// The clusters of one mesh on the GPU. They share its vertices, and its own triangles are put in their order.
import { chooseClusters, type ClusteredMesh, type Clusters } from '../../src/detail/clusters.js';
import type { Sight } from '../../src/occlusion/sight.js';
import type { Slices } from '../../src/slices.js';
import type { Frame } from '../frame.js';
import type { Resources } from '../memory/resources.js';
import type { Mesh, MeshDraw } from '../surfaces/meshes.js';
import type { Viewport } from '../viewport.js';
import { clusterViewOf } from './cluster-view.js';
import { pixelsOfError } from './error-scale.js';

const WORDS_PER_WRITE = 2 ** 17;

async function upload(resources: Resources, words: Uint32Array, usage: number, slices: Slices): Promise<GPUBuffer> {
  const buffer = resources.buffer('heap', words.byteLength, usage | GPUBufferUsage.COPY_DST);
  try {
    for (let at = 0; at < words.length; at += WORDS_PER_WRITE) {
      resources.send(buffer, at, words.subarray(at, at + WORDS_PER_WRITE));
      await slices.yieldIfDue();
    }
    return buffer;
  } catch (error) {
    resources.release(buffer);
    throw error;
  }
}

/** No frame sees half of the new order. */
async function reorder(
  resources: Resources,
  { block: { page }, indicesAt }: Mesh,
  indices: Uint32Array,
  slices: Slices,
): Promise<void> {
  if (page.u32.length) {
    page.u32.set(indices, indicesAt);
    return page.touch(indicesAt, indices.length);
  }
  const staged = await upload(resources, indices, GPUBufferUsage.COPY_SRC, slices);
  resources.submit((encoder) => encoder.copyBufferToBuffer(staged, 0, page.buffer, indicesAt * 4, indices.byteLength));
  resources.release(staged);
}

export class MeshClusters {
  /** How many of its triangles it has drawn so far. */
  drawn = 0;

  constructor(
    readonly mesh: Mesh,
    readonly clusters: Clusters,
    /** The indices of the simpler triangles. */
    readonly buffer: GPUBuffer,
  ) {}

  static async upload(
    resources: Resources,
    mesh: Mesh,
    { clusters, indices }: ClusteredMesh,
    slices: Slices,
  ): Promise<MeshClusters> {
    const { length } = mesh.geometry.indices;
    await reorder(resources, mesh, indices.subarray(0, length), slices);
    return new MeshClusters(mesh, clusters, await upload(resources, indices.subarray(length), GPUBufferUsage.INDEX, slices));
  }

  /** What a `sight` hides is left out, and so is what a row that `isSolid` hides of itself. */
  plan(frame: Frame, row: number, viewport: Viewport, sight?: Sight, isSolid = false): MeshDraw {
    const { clusters, mesh } = this;
    const { view } = viewport;
    const own = mesh.geometry.indices.length;
    const pixels = (pixelsOfError(frame, viewport) * view.height) / viewport.size[1];
    if (sight?.hides(row)) return () => {};
    const runs = pixels
      ? chooseClusters(clusters, clusterViewOf(frame.scene.store, row, clusters, view, pixels, sight, isSolid))
      : [0, own];
    const parts = [
      { from: 0, to: own, shift: mesh.indicesAt, source: mesh.block.page },
      { from: own, to: Infinity, shift: -own, source: this },
    ];
    return (pass, instance) => {
      for (const { from, to, shift, source } of parts) {
        pass.setIndexBuffer(source.buffer, 'uint32');
        for (let at = 0; at < runs.length; at += 2) {
          const start = Math.max(runs[at], from);
          const count = Math.min(runs[at + 1], to) - start;
          if (count <= 0) continue;
          pass.drawIndexed(count, 1, start + shift, 0, instance);
          this.drawn += count / 3;
          frame.drawCalls++;
        }
      }
    };
  }
}
