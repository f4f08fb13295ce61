// Works out the normals that an OBJ leaves to its smoothing groups.
import { vec3 } from 'gl-matrix';
import type { Slices } from '../slices.js';
import { List } from './builder.js';
import { gather } from './split.js';
import type { Primitive } from './types.js';

const [face, edge, sum, aligned] = Array.from({ length: 4 }, () => new Float64Array(3));

function get(out: Float64Array, list: Float32Array, index: number): Float64Array {
  for (let axis = 0; axis < 3; axis++) out[axis] = list[index * 3 + axis];
  return out;
}

/**
 * `groups` names, for each vertex, the one that sums the faces round it; -1 where the file gives the normal.
 *
 * A plain sum cancels where faces are written twice, once each way, or are wound at random. So a second sum turns each face to
 * agree with those before it. Where the two differ much, each corner gets a vertex of its own, with that sum turned its way.
 */
export async function smoothNormals(primitive: Primitive, groups: Int32Array, slices: Slices): Promise<Primitive> {
  const { positions, normals, indices } = primitive as Required<Primitive>;
  const [sums, alignedSums] = [new Float32Array(normals.length), new Float32Array(normals.length)];
  /** Leaves the triangle's normal in `face`, scaled by its area. */
  const readFace = (triangle: number): void => {
    for (let axis = 0; axis < 3; axis++) {
      const first = positions[indices[triangle * 3] * 3 + axis];
      face[axis] = positions[indices[triangle * 3 + 1] * 3 + axis] - first;
      edge[axis] = positions[indices[triangle * 3 + 2] * 3 + axis] - first;
    }
    vec3.cross(face, face, edge);
  };
  await slices.each(indices.length / 3, (from, to) => {
    for (let at = from * 3; at < to * 3; at++) {
      if (at % 3 === 0) readFace(at / 3);
      const group = groups[indices[at]];
      if (group < 0) continue;
      const sign = vec3.dot(get(aligned, alignedSums, group), face) < 0 ? -1 : 1;
      for (let axis = 0; axis < 3; axis++) {
        sums[group * 3 + axis] += face[axis];
        alignedSums[group * 3 + axis] += face[axis] * sign;
      }
    }
  });

  const cancelled = new Uint8Array(groups.length);
  await slices.each(groups.length, (from, to) => {
    for (let vertex = from; vertex < to; vertex++) {
      if (groups[vertex] < 0) continue;
      get(sum, sums, groups[vertex]);
      get(aligned, alignedSums, groups[vertex]);
      cancelled[vertex] = +(vec3.squaredLength(sum) < vec3.squaredLength(aligned) / 4);
      vec3.normalize(sum, cancelled[vertex] ? aligned : sum);
      for (let axis = 0; axis < 3; axis++) normals[vertex * 3 + axis] = sum[axis];
    }
  });
  if (!cancelled.includes(1)) return primitive;

  const [copies, copyNormals] = [new List(Uint32Array), new List(Float32Array)];
  await slices.each(indices.length / 3, (from, to) => {
    for (let at = from * 3; at < to * 3; at++) {
      if (at % 3 === 0) readFace(at / 3);
      const vertex = indices[at];
      if (!cancelled[vertex]) continue;
      // Near a right angle the sign is a guess, so the crease stays sharp.
      const cosine = vec3.dot(get(sum, normals, vertex), vec3.normalize(face, face));
      for (let axis = 0; axis < 3; axis++) copyNormals.push(Math.abs(cosine) < 0.7 ? face[axis] : sum[axis] * Math.sign(cosine));
      indices[at] = groups.length + copies.length;
      copies.push(vertex);
    }
  });
  const sources = new Uint32Array(groups.length + copies.length).map((_, at) => copies.items[at - groups.length] ?? at);
  const grown = await gather(primitive, sources, slices);
  grown.normals!.set(copyNormals.finish(), normals.length);
  return { ...grown, indices };
}
