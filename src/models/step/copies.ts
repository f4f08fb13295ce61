// Finds the meshes that are moved copies of each other. For IGES, the library gives each use of a part triangles of its own.
import { vec3 } from 'gl-matrix';
import { cached } from '../../math/arrays.js';
import { inverse, type Matrix, times } from './placements.js';
import type { BodyMesh } from './types.js';

/** In metres. */
const TOLERANCE = 1e-8;
/** A mesh is compared with only so many, so that a file of lookalikes takes no more than linear time. */
const MAX_CANDIDATES = 16;

const pointAt = ({ positions }: BodyMesh, vertex: number): Float64Array => positions.subarray(vertex * 3, vertex * 3 + 3);

/** Axes that move with the mesh: those of its first triangle. */
function frameOf(mesh: BodyMesh): Matrix {
  const [origin, second, third] = [0, 1, 2].map((corner) => pointAt(mesh, mesh.indices[corner]));
  const x = vec3.normalize([], vec3.subtract([], second, origin));
  const z = vec3.normalize([], vec3.cross([], x, vec3.subtract([], third, origin)));
  return [...x, 0, ...vec3.cross([], z, x), 0, ...z, 0, ...origin, 1];
}

function movementOf(original: BodyMesh, copy: BodyMesh): Matrix | undefined {
  if (copy.indices.some((vertex, at) => vertex !== original.indices[at])) return undefined;
  if (copy.colors?.some((byte, at) => byte !== original.colors![at])) return undefined;
  const matrix = times(frameOf(copy), inverse(frameOf(original)));
  const moved = new Float64Array(3);
  const fits = (vertex: number): boolean =>
    vec3.distance(vec3.transformMat4(moved, pointAt(original, vertex), matrix), pointAt(copy, vertex)) < TOLERANCE;
  return copy.indices.every(fits) ? matrix : undefined;
}

/** Gives a function that returns the earlier mesh that one is a copy of, and how that is moved; or else the mesh itself. */
export function copyFinder(): (mesh: BodyMesh) => { original: BodyMesh; matrix?: Matrix } {
  const originals = new Map<string, BodyMesh[]>();
  return (mesh) => {
    const alike = cached(originals, `${mesh.positions.length} ${mesh.indices.length} ${!mesh.colors}`, () => []);
    for (const original of alike.slice(-MAX_CANDIDATES)) {
      const matrix = movementOf(original, mesh);
      if (matrix) return { original, matrix };
    }
    alike.push(mesh);
    return { original: mesh };
  };
}
