// Triangles as a page writes them: checked, moved near the origin, and given normals.
import { pooledArray, pooledCopy } from '../math/arrays.js';
import { boundsOfPoints, centreOf } from '../math/boxes.js';
import { ORIGIN } from '../math/vectors.js';
import { Geometry } from './geometry.js';

export interface MeshLists {
  readonly positions: Float64Array;
  readonly indices?: Float64Array | Uint32Array | null;
  readonly normals?: Float64Array | null;
  readonly uvs?: Float64Array | null;
  readonly colors?: Uint32Array | null;
}

/** Sums the normals of the triangles at each vertex, weighted by area. They are left unnormalised. */
function smoothNormals(p: Float32Array, indices: Uint32Array): Float32Array {
  const normals = pooledArray(Float32Array, p.length);
  for (let at = 0; at < indices.length; at += 3) {
    const a = indices[at] * 3,
      b = indices[at + 1] * 3,
      c = indices[at + 2] * 3;
    for (let axis = 0; axis < 3; axis++) {
      const u = (axis + 1) % 3,
        v = (axis + 2) % 3;
      const part = (p[b + u] - p[a + u]) * (p[c + v] - p[a + v]) - (p[b + v] - p[a + v]) * (p[c + u] - p[a + u]);
      normals[a + axis] += part;
      normals[b + axis] += part;
      normals[c + axis] += part;
    }
  }
  return normals;
}

/** Throws if the triangles make no sense. A list of the wrong length is only reported and left out. */
export function meshGeometry(lists: MeshLists, report: (problem: string) => void): Geometry {
  const vertices = lists.positions.length / 3;
  const perVertex = <T extends ArrayLike<number>>(name: string, list: T | null | undefined, stride: number): T | undefined => {
    if (!list || list.length === vertices * stride) return list ?? undefined;
    report(`${name} has ${list.length / stride} entries; expected one for each of the ${vertices} positions`);
  };
  if (!lists.indices && vertices % 3)
    throw new Error(`positions has ${vertices} points; without indices, expected three for each triangle`);
  const stray = lists.indices?.find((index) => !(index >= 0 && index < vertices && Number.isInteger(index)));
  if (stray !== undefined)
    throw new Error(`indices holds ${stray}; expected whole numbers below ${vertices}, the count of positions`);
  // Floats about the centre keep the detail of far-off coordinates.
  const bounds = boundsOfPoints(lists.positions);
  const centre = bounds ? centreOf(bounds) : ORIGIN;
  const positions = pooledArray(Float32Array, vertices * 3);
  for (let at = 0; at < positions.length; at += 3)
    for (let axis = 0; axis < 3; axis++) positions[at + axis] = lists.positions[at + axis] - centre[axis];
  const indices = lists.indices ? pooledCopy(Uint32Array, lists.indices) : undefined;
  const normals = perVertex('normals', lists.normals, 3);
  const uvs = perVertex('uvs', lists.uvs, 2);
  return new Geometry({
    positions,
    centre,
    indices,
    normals: normals ? pooledCopy(Float32Array, normals) : indices && smoothNormals(positions, indices),
    uvs: uvs && pooledCopy(Float32Array, uvs),
    colors: perVertex('colors', lists.colors, 1),
  });
}
