// On fillets, the library leaves slivers that stand on edge. They would be drawn, and snapped to, as creases.
import { vec3 } from 'gl-matrix';

/** A triangle that leans further than this from its surface is worth mending. */
const LEANING = Math.cos((12 * Math.PI) / 180);
const MAX_PASSES = 8;

/** Swaps the diagonal between two triangles of a face wherever that lays them closer to the surface that `normals` describe. */
export function flipSlivers(positions: Float64Array, normals: Float32Array, indices: Uint32Array): void {
  const [u, v] = [new Float64Array(3), new Float64Array(3)];
  const fit = (a: number, b: number, c: number): number => {
    for (let axis = 0; axis < 3; axis++) {
      u[axis] = positions[b * 3 + axis] - positions[a * 3 + axis];
      v[axis] = positions[c * 3 + axis] - positions[a * 3 + axis];
    }
    vec3.normalize(u, vec3.cross(u, u, v));
    for (let axis = 0; axis < 3; axis++) v[axis] = normals[a * 3 + axis] + normals[b * 3 + axis] + normals[c * 3 + axis];
    return vec3.dot(u, vec3.normalize(v, v));
  };
  const vertexAt = (corner: number, turn: number): number => indices[corner - (corner % 3) + ((corner + turn) % 3)];
  const fitAt = (corner: number): number => fit(vertexAt(corner, 0), vertexAt(corner, 1), vertexAt(corner, 2));
  const keyOf = (from: number, to: number): number => (from * positions.length) / 3 + to;

  let leaning: number[] = [];
  for (let first = 0; first < indices.length; first += 3) if (fitAt(first) < LEANING) leaning.push(first);
  if (!leaning.length) return;
  /** The corner at which each side starts. Faces share no vertices, so their borders have no opposite side. */
  const sides = new Map<number, number>();
  const addSide = (corner: number): unknown => sides.set(keyOf(vertexAt(corner, 0), vertexAt(corner, 1)), corner);
  indices.forEach((vertex, corner) => addSide(corner));

  /** Returns the first corners of the two triangles, if it has changed them. */
  const flip = (corner: number): number[] | undefined => {
    const [a, b, c] = [0, 1, 2].map((turn) => vertexAt(corner, turn));
    const other = sides.get(keyOf(b, a));
    if (other === undefined) return undefined;
    const d = vertexAt(other, 2);
    const isBetter = Math.min(fit(a, d, c), fit(d, b, c)) > Math.min(fitAt(corner), fitAt(other)) + 1e-6;
    if (!isBetter || sides.has(keyOf(c, d)) || sides.has(keyOf(d, c))) return undefined;
    const firsts = [corner, other].map((each) => each - (each % 3));
    indices.set([a, d, c], firsts[0]);
    indices.set([d, b, c], firsts[1]);
    sides.delete(keyOf(a, b));
    sides.delete(keyOf(b, a));
    for (const first of firsts) for (let turn = 0; turn < 3; turn++) addSide(first + turn);
    return firsts;
  };
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const changed = leaning.flatMap((first) => flip(first) ?? flip(first + 1) ?? flip(first + 2) ?? first);
    leaning = [...new Set(changed)].filter((first) => fitAt(first) < LEANING);
  }
}
