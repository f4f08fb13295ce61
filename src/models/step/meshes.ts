// Turns the library's meshes, in millimetres with Z up, into ours.
import { vec3 } from 'gl-matrix';
import type { Vec4 } from '../../math/types.js';
import { cssOfColor, packColor, toSrgb } from '../../values/color.js';
import { ANGLE_STEP, type OcctMesh } from './occt.js';
import { flipSlivers } from './slivers.js';
import type { BodyMesh } from './types.js';

/** Where curved faces meet smoothly, their last triangles still differ by a step. */
const SMOOTH = Math.cos(1.5 * ANGLE_STEP);
const FLAT = Math.cos(2e-3);
const WHITE: Vec4 = [1, 1, 1, 1];

export const cssOf = (color?: Vec4): string | undefined => color && cssOfColor(packColor(...color));

const at = <T extends Float32Array | Float64Array>(list: T, vertex: number): T => list.subarray(vertex * 3, vertex * 3 + 3) as T;

/** Weighted by angle, which is exact on a cylinder however it is triangulated. The library's plain means show as bands. */
function vertexNormals(positions: Float64Array, indices: Uint32Array): Float32Array {
  const sums = new Float64Array(positions.length);
  const [u, v, normal] = [new Float64Array(3), new Float64Array(3), new Float64Array(3)];
  for (let corner = 0; corner < indices.length; corner++) {
    const first = corner - (corner % 3);
    const [a, b, c] = [indices[corner] * 3, indices[first + ((corner + 1) % 3)] * 3, indices[first + ((corner + 2) % 3)] * 3];
    for (let axis = 0; axis < 3; axis++) {
      u[axis] = positions[b + axis] - positions[a + axis];
      v[axis] = positions[c + axis] - positions[a + axis];
    }
    const area = vec3.length(vec3.cross(normal, u, v));
    const weight = area && Math.atan2(area, vec3.dot(u, v)) / area;
    for (let axis = 0; axis < 3; axis++) sums[a + axis] += normal[axis] * weight;
  }
  for (let vertex = 0; vertex < sums.length / 3; vertex++) vec3.normalize(at(sums, vertex), at(sums, vertex));
  return new Float32Array(sums);
}

/** Hides the seams of cylinders and fillets. A flat face keeps its normal, and lends it to the curved ones that run into it. */
function joinNormals({ positions, normals }: BodyMesh, isFlat: Uint8Array): void {
  const own = normals.slice();
  const micrometres = (vertex: number): string => `${at(positions, vertex).map((part) => Math.round(part * 1e6 + 0.123))}`;
  for (const vertices of Map.groupBy(isFlat.keys(), micrometres).values()) {
    for (const vertex of vertices.length > 1 ? vertices.filter((each) => !isFlat[each]) : []) {
      const smooth = vertices.filter((other) => vec3.dot(at(own, vertex), at(own, other)) > SMOOTH);
      const flat = smooth.filter((other) => isFlat[other]);
      const sum = (flat.length ? flat : smooth).reduce((total, other) => vec3.add(total, total, at(own, other)), [
        0, 0, 0,
      ] as vec3);
      vec3.normalize(at(normals, vertex), sum);
    }
  }
}

/** One mesh of a body's faces. `color` is the body's own; the result's is that of its node. `rest` is for bare faces among coloured ones. */
export function bodyMesh(sources: OcctMesh[], color?: Vec4, rest = WHITE): { mesh: BodyMesh; color?: Vec4 } {
  const positions = new Float64Array(sources.reduce((sum, { attributes }) => sum + attributes.position.array.length, 0));
  const indices = new Uint32Array(sources.reduce((sum, { index }) => sum + index.array.length, 0));
  const faces: { corners: Uint32Array; color?: Vec4 }[] = [];
  let [vertices, corners] = [0, 0];
  for (const { attributes, index, brep_faces, color: own } of sources) {
    for (const { first, last, color: linear } of brep_faces.filter((face) => face.last >= face.first)) {
      const given = linear ?? (color ? undefined : own);
      const rgba = given ? ([...given.map(toSrgb), color?.[3] ?? 1] as unknown as Vec4) : color;
      faces.push({ corners: indices.subarray(corners + first * 3, corners + last * 3 + 3), color: rgba });
    }
    for (const vertex of index.array) indices[corners++] = vertex + vertices;
    const from = attributes.position.array;
    for (let x = 0; x < from.length; x += 3)
      vec3.set(at(positions, vertices++), from[x] / 1000, from[x + 2] / 1000, -from[x + 1] / 1000);
  }

  flipSlivers(positions, vertexNormals(positions, indices), indices);
  const mesh: BodyMesh = { positions, indices, normals: vertexNormals(positions, indices) };
  const isFlat = new Uint8Array(vertices);
  for (const { corners } of faces) {
    const normal = at(mesh.normals, corners[0]);
    if (corners.every((vertex) => vec3.dot(normal, at(mesh.normals, vertex)) > FLAT))
      for (const vertex of corners) isFlat[vertex] = 1;
  }
  joinNormals(mesh, isFlat);

  if (new Set(faces.map((face) => cssOf(face.color))).size <= 1) return { mesh, color: faces[0]?.color };
  mesh.colors = new Uint8ClampedArray(vertices * 4).fill(255);
  for (const { corners, color = rest } of faces) {
    const rgb = color.slice(0, 3).map((part) => part * 255);
    for (const vertex of corners) mesh.colors.set(rgb, vertex * 4);
  }
  return { mesh, color: [1, 1, 1, color?.[3] ?? 1] };
}
