// Which meshes make up one surface, so that where they meet is no border.
import { isClosed } from '../geometry/closed.js';
import type { Geometry } from '../geometry/geometry.js';
import { cached } from '../math/arrays.js';

/** The faces of a solid look every way, so their areas cancel as vectors. More than this share is left of sheets side by side. */
const MAX_LOPSIDED = 0.25;

function areFacesOfSolids(meshes: readonly Geometry[]): boolean {
  const sum = [0, 0, 0];
  let total = 0;
  for (const { positions: p, indices } of meshes) {
    for (let at = 0; at < indices.length; at += 3) {
      const side = (corner: number, axis: number): number =>
        p[indices[at + corner] * 3 + (axis % 3)] - p[indices[at] * 3 + (axis % 3)];
      for (let axis = 0; axis < 3; axis++) {
        const area = side(1, axis) * side(2, axis + 1) - side(2, axis) * side(1, axis + 1);
        sum[axis] += area;
        total += Math.abs(area);
      }
    }
  }
  return Math.hypot(...sum) < total * MAX_LOPSIDED;
}

const faces = new WeakMap<readonly Geometry[], readonly Geometry[] | null>();

/** The same list for each of them. */
export function surfaceOf(mesh: Geometry): readonly Geometry[] {
  const { cousins, siblings = [mesh] } = mesh;
  if (!cousins || isClosed(mesh)) return siblings;
  const findFaces = (): readonly Geometry[] | null => {
    const open = [...new Set(cousins)].filter((each) => !isClosed(each));
    return areFacesOfSolids(open) ? open : null;
  };
  return cached(faces, cousins, findFaces) ?? siblings;
}
