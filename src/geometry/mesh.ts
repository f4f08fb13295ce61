// Triangles as a page writes them: checked, moved near the origin, and given normals.
import type { Contours } from '../data/contours.js';
import { valueListOf } from '../data/values.js';
import { pooledArray, pooledCopy } from '../math/arrays.js';
import { boundsOfPoints, centreOf } from '../math/boxes.js';
import type { Vec3 } from '../math/types.js';
import { ORIGIN, UNIT } from '../math/vectors.js';
import { formatCount } from '../values/kinds.js';
import { Geometry, sequence } from './geometry.js';
import { cutHoles } from './holes.js';
import { colorMapped, withData } from './vertex-values.js';

export interface MeshLists {
  readonly positions: Float64Array;
  readonly indices?: Float64Array | Uint32Array | null;
  readonly normals?: Float64Array | null;
  readonly uvs?: Float64Array | null;
  readonly colors?: Uint32Array | null;
  readonly values?: Float64Array | null;
  readonly contours?: Contours | null;
  /** The geometry is measured in these along each axis, and its row's size must include them. */
  readonly units?: Vec3;
}

/** Adds the normal of each triangle to those of its vertices, weighted by area. They are left unnormalised. */
export function addFaceNormals(
  p: Float32Array,
  indices: Uint32Array,
  normals = pooledArray(Float32Array, p.length),
): Float32Array {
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

type Report = (problem: string) => void;

/** A list of the wrong length is only reported, and left out. */
export function perItem<T extends ArrayLike<number>>(
  report: Report,
  [count, items]: [number, string],
  name: string,
  list: T | null | undefined,
  stride = 1,
): T | undefined {
  if (!list || list.length === count * stride) return list ?? undefined;
  report(`${name} has ${formatCount(list.length / stride)} entries; expected one for each of the ${formatCount(count)} ${items}`);
}

/** Units in which the points span about as much each way. Packed normals could not tell years from dollars. Powers of 2 lose nothing. */
export function evenUnits(positions: Float64Array): Vec3 {
  const bounds = boundsOfPoints(positions);
  const unitOf = (axis: number): number => 2 ** Math.round(Math.log2((bounds && bounds.max[axis] - bounds.min[axis]) || 1));
  return [unitOf(0), unitOf(1), unitOf(2)];
}

/** Without its values. Throws if the triangles make no sense. A vertex is missing where its position is NaN, or `gaps` has NaN. */
export function plainMesh(lists: MeshLists, report: Report, gaps?: ArrayLike<number>): Geometry {
  const vertices = lists.positions.length / 3;
  const perVertex = <T extends ArrayLike<number>>(name: string, list: T | null | undefined, stride: number): T | undefined =>
    perItem(report, [vertices, 'positions'], name, list, stride);
  if (!lists.indices && vertices % 3)
    throw new Error(`positions has ${vertices} points; without indices, expected three for each triangle`);
  const stray = lists.indices?.find((index) => !(index >= 0 && index < vertices && Number.isInteger(index)));
  if (stray !== undefined)
    throw new Error(`indices holds ${stray}; expected whole numbers below ${vertices}, the count of positions`);
  // Floats about the centre keep the detail of far-off coordinates.
  const bounds = boundsOfPoints(lists.positions);
  const centre = bounds ? centreOf(bounds) : ORIGIN;
  const positions = pooledArray(Float32Array, vertices * 3);
  const { units = UNIT } = lists;
  let holed = !!gaps;
  for (let at = 0; at < positions.length; at += 3) {
    for (let axis = 0; axis < 3; axis++) positions[at + axis] = (lists.positions[at + axis] - centre[axis]) / units[axis];
    if (positions[at] !== positions[at]) holed = true;
  }
  let indices: Uint32Array | undefined = lists.indices ? pooledCopy(Uint32Array, lists.indices) : undefined;
  const isMissing = (vertex: number): boolean => Number.isNaN(positions[vertex * 3] + (gaps?.[vertex] ?? 0));
  if (holed) indices = cutHoles(positions, indices ?? sequence(vertices), isMissing);
  let normals = perVertex('normals', lists.normals, 3);
  if (units !== UNIT) normals = normals?.map((part, at) => part * units[at % 3]);
  const uvs = perVertex('uvs', lists.uvs, 2);
  return new Geometry({
    positions,
    centre: [centre[0] / units[0], centre[1] / units[1], centre[2] / units[2]],
    indices,
    normals: normals ? pooledCopy(Float32Array, normals) : lists.indices ? addFaceNormals(positions, indices!) : undefined,
    uvs: uvs && pooledCopy(Float32Array, uvs),
    colors: perVertex('colors', lists.colors, 1),
  });
}

/** With its values and contours. Without values, contours are of its y. Values take the place of colours. */
export function meshGeometry(lists: MeshLists, report: Report, plain = plainMesh(lists, report)): Geometry {
  const { positions, contours = null } = lists;
  const count = positions.length / 3;
  const values = lists.values && perItem(report, [count, 'positions'], 'values', lists.values);
  if (values) return colorMapped(plain, valueListOf(values), contours, () => plainMesh(lists, () => {}, values));
  if (contours === null) return plain;
  const heights = new Float64Array(count).map((_, vertex) => positions[vertex * 3 + 1]);
  return withData(plain, { contours: { at: contours, values: valueListOf(heights) } });
}
