// What drawing a mesh's edges needs, beyond the search for them.
import type { Geometry } from '../geometry/geometry.js';
import { RADIANS } from '../math/affine.js';
import { foldCosine, SHARP } from './edges.js';

/** Marks edges SHARP for another angle than the search's. Faces that meet at just that angle, but for rounding, make no crease. */
export function markCreases(edges: Uint32Array, positions: Float32Array, angle: number): void {
  const limit = Math.cos(angle * RADIANS) - 1e-5;
  for (let at = 0; at < edges.length; at += 4) {
    const across = edges[at + 3] % SHARP;
    const isBorder = across === edges[at + 2];
    edges[at + 3] =
      isBorder || foldCosine(positions, edges[at], edges[at + 1], edges[at + 2], across) < limit ? across + SHARP : across;
  }
}

/** A posed mesh with more triangles is too slow to search at every frame, and keeps the edges that it has at rest. */
const MAX_POSED = 5000;

export const edgeSourceOf = (mesh: Geometry): Geometry => (mesh.triangles > MAX_POSED ? (mesh.rest ?? mesh) : mesh);
