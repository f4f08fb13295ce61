// The meshes that a format gives, checked and copied into primitives. Typed lists may hold millions of triangles, so they are read in slices.
import { addFaceNormals, meshGeometry, type MeshLists } from '../../src/geometry/mesh.js';
import { pooledArray } from '../../src/math/arrays.js';
import { boundsOfBox, boundsOfPoints, BOX, centreOf, clearBox, growBox } from '../../src/math/boxes.js';
import type { Primitive } from '../../src/models/types.js';
import type { Slices } from '../../src/slices.js';
import { readMeshFields } from '../core/mesh-fields.js';
import { bytesOf, packedColors } from './format-shapes.js';
import type { FormatMesh } from './formats.js';

type Floats = Float32Array | Float64Array;

interface TypedMesh {
  positions: Floats;
  indices?: Uint32Array;
  normals?: Floats;
  uvs?: Floats;
  colors?: Uint8Array | Uint8ClampedArray;
  flat?: boolean;
}

const isFloats = (list: unknown): list is Floats => list instanceof Float32Array || list instanceof Float64Array;

/** Whether its lists are all typed, and of the right lengths. */
function isTyped(mesh: FormatMesh | TypedMesh): mesh is TypedMesh {
  const { positions, indices, normals, uvs, colors, values } = mesh as FormatMesh;
  if (!isFloats(positions) || !positions.length || positions.length % 3 || values != null) return false;
  const count = positions.length / 3;
  const fits = (list: unknown, stride: number): boolean => list == null || (isFloats(list) && list.length === count * stride);
  const isBytes = colors instanceof Uint8Array || colors instanceof Uint8ClampedArray;
  return (
    (indices == null ? count % 3 === 0 : indices instanceof Uint32Array && indices.length % 3 === 0) &&
    fits(normals, 3) &&
    fits(uvs, 2) &&
    (colors == null || (isBytes && colors.length === count * 4))
  );
}

/** Undefined if a number is not finite or an index is out of range: `readLists` then makes a hole, or words the error. */
async function readTyped(mesh: TypedMesh, slices: Slices): Promise<Primitive | undefined> {
  const count = mesh.positions.length / 3;
  const box = clearBox(new Float64Array(BOX));
  await slices.each(count, (from, to) => {
    const bounds = boundsOfPoints(mesh.positions.subarray(from * 3, to * 3));
    if (bounds) growBox(box, Float64Array.of(...bounds.min, ...bounds.max), 0);
  });
  const bounds = boundsOfBox(box);
  if (!bounds) return undefined;
  const origin = centreOf(bounds);

  let isSound = true;
  const copyOf = async (list: Floats, less: readonly number[] = [0, 0, 0]): Promise<Float32Array> => {
    const copy = pooledArray(Float32Array, list.length);
    await slices.each(list.length, (from, to) => {
      for (let at = from; at < to; at++) if (!Number.isFinite((copy[at] = list[at] - less[at % 3]))) isSound = false;
    });
    return copy;
  };
  const positions = await copyOf(mesh.positions, origin);
  let normals = mesh.normals && !mesh.flat ? await copyOf(mesh.normals) : undefined;
  const uvs = mesh.uvs ? await copyOf(mesh.uvs) : undefined;
  const colors = mesh.colors ? new Uint8ClampedArray(mesh.colors) : undefined;
  const indices = mesh.indices ? pooledArray(Uint32Array, mesh.indices.length) : undefined;
  await slices.each(indices?.length ?? 0, (from, to) => {
    for (let at = from; at < to; at++) if ((indices![at] = mesh.indices![at]) >= count) isSound = false;
  });
  if (!isSound) return undefined;
  if (indices && !normals && !mesh.flat) {
    const sums = (normals = pooledArray(Float32Array, positions.length));
    await slices.each(indices.length / 3, (from, to) => addFaceNormals(positions, indices.subarray(from * 3, to * 3), sums));
  }
  return { topology: 'triangles', origin, positions, indices, normals, uvs, colors };
}

/** Reads any lists that `<d3-mesh>` takes, in one task. */
function readLists(mesh: FormatMesh, report: (problem: string) => void): Primitive {
  const lists = readMeshFields(mesh, 'its mesh has');
  lists.colors &&= packedColors(lists.colors as Uint32Array | string[]);
  const geometry = meshGeometry(lists as unknown as MeshLists, report);
  const { centre: origin, positions, indices, uvs, colors } = geometry;
  const normals = mesh.flat ? undefined : geometry.normals;
  const content = lists.values ? geometry : undefined;
  return { topology: 'triangles', origin, positions, indices, normals, uvs, colors: colors && bytesOf(colors), content };
}

export async function readMesh(mesh: FormatMesh, report: (problem: string) => void, slices: Slices): Promise<Primitive> {
  return (isTyped(mesh) ? await readTyped(mesh, slices) : undefined) ?? readLists(mesh as FormatMesh, report);
}
