// Whether two faces in nearly one plane overlap, and which lies on which.
import { transform, transformTransposed } from '../math/affine.js';
import { centreOf, reachOfBounds } from '../math/boxes.js';
import type { Bounds, Vec3 } from '../math/types.js';
import { add, cross, dot, scale, subtract } from '../math/vectors.js';
import type { Store } from '../scene/store.js';
import { type Contact, type Face, NEAR, type PlacedFaces, PLANE, ROUNDING, roundingOf } from './faces.js';

interface PlacedFace {
  readonly face: Face;
  readonly bounds: Bounds;
  readonly matrix: Float64Array;
  readonly normal: Vec3;
  readonly point: Vec3;
}

function faceAt({ row, facets, planes, matrix }: PlacedFaces, at: number): PlacedFace {
  const index = at / PLANE;
  const face = { row, index, facet: facets[index % facets.length], back: index >= facets.length };
  const vector = (from: number): Vec3 => [planes[from], planes[from + 1], planes[from + 2]];
  return { face, bounds: face.facet.bounds, matrix, normal: vector(at), point: vector(at + 3) };
}

/** The edges of the box round a face. */
const edgesOf = ({ bounds, matrix }: PlacedFace): Vec3[] =>
  [0, 1, 2].map((axis) =>
    scale([matrix[axis * 3], matrix[axis * 3 + 1], matrix[axis * 3 + 2]], bounds.max[axis] - bounds.min[axis]),
  );

/** How far the box round a face reaches in a direction, past a point. */
const reachOf = ({ bounds, matrix }: PlacedFace, direction: Vec3, from: Vec3): number =>
  reachOfBounds(bounds, ...transformTransposed(matrix, 0, direction)) +
  dot(direction, subtract([matrix[9], matrix[10], matrix[11]], from));

const lengthOf = (vector: Vec3): number => Math.sqrt(dot(vector, vector));

const areaOf = (face: PlacedFace): number =>
  edgesOf(face).reduce((sum, edge, axis, edges) => sum + lengthOf(cross(edge, edges[(axis + 1) % 3])), 0);

/**
 * Of two parallel faces: 1 if the second lies just above the first, -1 if just below, 0 if they are in one plane, and undefined
 * if neither covers any of the other. The boxes round them stand for their shapes, since a false match only costs a little drawing.
 */
function compareFaces(store: Store, a: PlacedFace, b: PlacedFace): number | undefined {
  const [edgesOfA, edgesOfB] = [edgesOf(a), edgesOf(b)];
  const [sizeOfA, sizeOfB] = [edgesOfA, edgesOfB].map((edges) => Math.max(...edges.map(lengthOf)));
  const [larger, smaller, size] = sizeOfA > sizeOfB ? [a, b, sizeOfB] : [b, a, sizeOfA];
  // The larger face's normal is the truer, and the smaller face is where it matters.
  const { normal } = larger;
  const centre = transform(smaller.matrix, 0, centreOf(smaller.bounds));
  const onSmaller = add(centre, smaller.normal, dot(smaller.normal, subtract(smaller.point, centre)));
  const gap = dot(normal, subtract(onSmaller, larger.point)) * (smaller === b ? 1 : -1);
  if (Math.abs(gap) > size * NEAR) return undefined;
  for (const edge of [...edgesOfA, ...edgesOfB]) {
    const across = cross(normal, edge);
    const margin = lengthOf(across) * size * ROUNDING;
    const opposite = scale(across, -1);
    const overlap = (first: PlacedFace, second: PlacedFace): number =>
      reachOf(first, across, centre) + reachOf(second, opposite, centre);
    if (margin > size * size * ROUNDING * 1e-3 && Math.min(overlap(a, b), overlap(b, a)) <= margin) return undefined;
  }
  return Math.abs(gap) <= roundingOf(store, a.face.row, normal) + roundingOf(store, b.face.row, normal) ? 0 : Math.sign(gap);
}

/** Adds any contact between two planes from `eachNearPlane` to `found`, under a key that stays the same while it does. */
export function addContact(
  store: Store,
  first: PlacedFaces,
  i: number,
  second: PlacedFaces,
  j: number,
  found: Map<string, Contact>,
): void {
  const [a, b] = [faceAt(first, i), faceAt(second, j)];
  const side = compareFaces(store, a, b);
  if (side === undefined) return;
  const [lower, upper] = side < 0 ? [b.face, a.face] : [a.face, b.face];
  found.set(`${first.row} ${i} ${second.row} ${j} ${side}`, { lower, upper, flush: !side, area: Math.min(areaOf(a), areaOf(b)) });
}
