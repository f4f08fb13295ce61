// Sends a large geometry to the GPU in slices, ahead of the frame that would send it all in one long task.
import type { Geometry } from '../../src/geometry/geometry.js';
import type { Slices } from '../../src/slices.js';
import { LARGEST_SHARED_BLOCK } from '../memory/heap.js';
import type { GpuScene } from '../scene.js';
import { placeMesh, writeVertices } from './meshes.js';
import { MESH, vertexWords } from './surface.wgsl.js';
import { Surfaces } from './surfaces.js';

/** Indices need no work, so this many count as one item of a slice. */
const INDICES_PER_ITEM = 8;

/** Holds the geometry's mesh, as `meshes.acquire` does. `slices` must reject once the renderer is destroyed. */
export async function preloadMesh(scene: GpuScene, geometry: Geometry, slices: Slices): Promise<void> {
  const { heap, resources } = scene;
  const { meshes } = scene.shared(Surfaces);
  const { indices } = geometry;
  if (indices.length <= LARGEST_SHARED_BLOCK || geometry.values || meshes.has(geometry)) return void meshes.acquire(geometry);

  const mesh = placeMesh(heap, geometry);
  const { page } = mesh.block;
  // The page is the mesh's own. This forgets that it is due to be sent whole.
  page.destroy();
  const send = (at: number, words: Uint32Array): void => resources.send(page.buffer, at, words);
  const stride = vertexWords(mesh.features);
  try {
    await slices.each(mesh.vertexCount, (from, to) => {
      writeVertices(mesh, from, to);
      send(MESH.words + from * stride, page.u32.subarray(MESH.words + from * stride, MESH.words + to * stride));
    });
    await slices.each(Math.ceil(indices.length / INDICES_PER_ITEM), (from, to) =>
      send(mesh.indicesAt + from * INDICES_PER_ITEM, indices.subarray(from * INDICES_PER_ITEM, to * INDICES_PER_ITEM)),
    );
  } catch (error) {
    heap.free(mesh.block);
    throw error;
  }
  page.touch(0, MESH.words);
  meshes.acquire(geometry, mesh);
}
