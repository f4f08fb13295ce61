// A mesh's triangles, grouped by the plane that they lie in.
import type { Geometry } from '../geometry/geometry.js';
import { cached, pooledArray } from '../math/arrays.js';
import { inSteps } from '../picking/hierarchy.js';
import type { Bounds, Vec3 } from '../math/types.js';
import { add } from '../math/vectors.js';

/** All that a mesh has in one plane, facing one way, in the mesh's space. */
export interface Facet {
  readonly normal: Vec3;
  readonly point: Vec3;
  readonly bounds: Bounds;
  readonly triangles: readonly number[];
}

/** A plane that holds less of a mesh's area is left out, which bounds their number. */
const LEAST_SHARE = 1 / 4096;
/** In a mesh with more triangles, those that are shaded as a curve are left out. A cylinder has fewer. */
const MAX_CURVED = 256;
/** Planes are told apart to one part in this many. Noise may split a facet in two, which does no harm. */
const STEPS = 8191;

/** What `findFacets` has found so far. */
export const knownFacets = new WeakMap<Geometry, readonly Facet[]>();
const normal = new Float64Array(3);

/** Returns twice a triangle's area, and leaves its unit normal in `normal`. */
function measure({ positions: p, indices }: Geometry, triangle: number): number {
  const a = indices[triangle * 3] * 3,
    b = indices[triangle * 3 + 1] * 3,
    c = indices[triangle * 3 + 2] * 3;
  for (let axis = 0; axis < 3; axis++) {
    const u = (axis + 1) % 3,
      v = (axis + 2) % 3;
    normal[axis] = (p[b + u] - p[a + u]) * (p[c + v] - p[a + v]) - (p[b + v] - p[a + v]) * (p[c + u] - p[a + u]);
  }
  const area = Math.sqrt(normal[0] ** 2 + normal[1] ** 2 + normal[2] ** 2);
  for (let axis = 0; axis < 3; axis++) normal[axis] /= area;
  return area;
}

const alongNormal = (vectors: Float32Array, vertex: number): number =>
  normal[0] * vectors[vertex * 3] + normal[1] * vectors[vertex * 3 + 1] + normal[2] * vectors[vertex * 3 + 2];

/** Whether no corner of the triangle that was last measured is shaded as its plane. */
function isCurved(normals: Float32Array, indices: Uint32Array, triangle: number): boolean {
  for (let corner = 0; corner < 3; corner++) {
    const vertex = indices[triangle * 3 + corner];
    // Normals may have any length.
    const squared = normals[vertex * 3] ** 2 + normals[vertex * 3 + 1] ** 2 + normals[vertex * 3 + 2] ** 2;
    if (alongNormal(normals, vertex) ** 2 > 0.99998 * squared) return false;
  }
  return true;
}

/** A hash of the plane of the triangle that was last measured. */
function hashPlane(offset: number): number {
  let hash = Math.round(offset * STEPS * 16);
  for (let axis = 0; axis < 3; axis++) hash = Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) + Math.round(normal[axis] * STEPS);
  return Math.imul(hash ^ (hash >>> 15), 0x297a2d39) >>> 2;
}

function createFacet(geometry: Geometry, triangles: number[], areas: Float32Array): Facet {
  const { positions, indices, centre } = geometry;
  const min: [number, number, number] = [Infinity, Infinity, Infinity];
  const max: [number, number, number] = [-Infinity, -Infinity, -Infinity];
  for (const triangle of triangles) {
    for (let part = 0; part < 9; part++) {
      const axis = part % 3;
      const value = positions[indices[triangle * 3 + (part - axis) / 3] * 3 + axis] + centre[axis];
      if (value < min[axis]) min[axis] = value;
      if (value > max[axis]) max[axis] = value;
    }
  }
  // The largest triangle tells the plane best.
  const largest = triangles.reduce((best, triangle) => (areas[triangle] > areas[best] ? triangle : best));
  const at = indices[largest * 3] * 3;
  measure(geometry, largest);
  return {
    normal: [normal[0], normal[1], normal[2]],
    point: add(centre, [positions[at], positions[at + 1], positions[at + 2]]),
    bounds: { min, max },
    triangles,
  };
}

/** Works in steps. */
export function* findFacets(geometry: Geometry): Generator<void> {
  const { positions, indices, bounds, flatTriangles: triangles = geometry.triangles } = geometry;
  const normals = triangles > MAX_CURVED ? geometry.normals : undefined;
  const size = Math.max(...add(bounds!.max, bounds!.min, -1));
  const hashes = pooledArray(Uint32Array, triangles);
  const areas = pooledArray(Float32Array, triangles);
  // Summing areas in a table first spares a map entry for each triangle of a scan.
  const sums = pooledArray(Float32Array, Math.min(triangles, 2 ** 16));
  let total = 0;
  const hashTriangles = (from: number, to: number): void => {
    for (let triangle = from; triangle < to; triangle++) {
      const area = measure(geometry, triangle) / (size * size);
      if (!(area > 0)) continue;
      total += area;
      if (normals && isCurved(normals, indices, triangle)) continue;
      hashes[triangle] = hashPlane(alongNormal(positions, indices[triangle * 3]) / size);
      sums[hashes[triangle] % sums.length] += areas[triangle] = area;
    }
  };
  yield* inSteps(triangles, hashTriangles);
  const least = total * LEAST_SHARE;
  const planes = new Map<number, number[]>();
  for (let triangle = 0; triangle < triangles; triangle++) {
    if (areas[triangle] && sums[hashes[triangle] % sums.length] >= least)
      cached(planes, hashes[triangle], () => []).push(triangle);
  }
  const large = [...planes.values()].filter((plane) => plane.reduce((sum, triangle) => sum + areas[triangle], 0) >= least);
  knownFacets.set(
    geometry,
    large.map((plane) => createFacet(geometry, plane, areas)),
  );
}
