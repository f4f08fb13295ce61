// Which faces of two rows lie on one another.
import { AFFINE, determinant, transform, transformTransposed } from '../math/affine.js';
import { pooledArray } from '../math/arrays.js';
import { BOX, centreOf, reachOfBounds } from '../math/boxes.js';
import type { Bounds, Vec3 } from '../math/types.js';
import { add, cross, dot, scale, subtract } from '../math/vectors.js';
import type { Store } from '../scene/store.js';
import type { Facet } from './facets.js';

/** A face this near above another, as a share of the smaller one's size, lies on it: from afar, depth cannot tell them apart. */
export const NEAR = 0.01;
/** What rounding to 32-bit floats may have cost a coordinate, with room to spare. */
const ROUNDING = 2e-6;
/** The cosine of the greatest angle between faces that count as parallel. */
export const PARALLEL = 1 - 1e-8;

/** One side of one of a row's facets. */
export interface Face {
  readonly row: number;
  /** Its number among the row's faces. */
  readonly index: number;
  readonly facet: Facet;
  readonly back: boolean;
}

/** `upper` should show where the two overlap. */
export interface Contact {
  lower: Face;
  upper: Face;
  /** They are in one plane, so the document's order decides. */
  readonly flush: boolean;
  /** About how large the smaller face is. */
  readonly area: number;
}

/** A face's plane in world space: its unit normal, and a point. */
const PLANE = 6;

/** A plane's normal, along a direction in which a box's faces all differ. Sorting by it brings parallel faces together. */
const slantOf = (planes: Float64Array, at: number): number => planes[at] * 0.36 + planes[at + 1] * 0.48 + planes[at + 2] * 0.8;
/** The most that the slants of parallel faces differ by. */
const SLANT_MARGIN = Math.sqrt(2 - 2 * PARALLEL);

const scratch = new Float64Array(AFFINE);

/** How far a row's face with this world normal may be from where it was meant to be. Faces no further apart are in one plane. */
export function roundingOf(store: Store, row: number, normal: Vec3): number {
  const { bounds, centre = [0, 0, 0] } = store.content[row] as { bounds: Bounds; centre?: Vec3 };
  const matrix = store.contentMatrix(row, scratch);
  const along = transformTransposed(matrix, 0, normal);
  let stored = 0;
  let placed = 0;
  for (let axis = 0; axis < 3; axis++) {
    stored += Math.abs(along[axis]) * Math.max(bounds.max[axis] - centre[axis], centre[axis] - bounds.min[axis]);
    placed += Math.abs(store.boxes[row * BOX + axis]) + Math.abs(store.boxes[row * BOX + axis + 3]);
  }
  return stored * ROUNDING + placed * 1e-13;
}

/** A row's faces in world space: the fronts of its facets, then their backs if it shows those. */
export class PlacedFaces {
  readonly matrix = pooledArray(Float64Array, AFFINE);
  readonly planes: Float64Array;
  /** Where each plane starts in `planes`, by rising slant. Faces that a scale of 0 has left with no area are not among them. */
  readonly bySlant: number[] = [];

  constructor(
    store: Store,
    readonly row: number,
    readonly facets: readonly Facet[],
  ) {
    const m = store.contentMatrix(row, this.matrix);
    const planes = (this.planes = pooledArray(Float64Array, facets.length * PLANE * (store.style[row].doubleSided ? 2 : 1)));
    // The cofactors carry normals through uneven and zero scales.
    for (let part = 0; part < 9; part++) {
      const [u, v] = [(part - (part % 3) + 3) % 9, (part - (part % 3) + 6) % 9];
      const [i, j] = [(part + 1) % 3, (part + 2) % 3];
      scratch[part] = m[u + i] * m[v + j] - m[u + j] * m[v + i];
    }
    const hand = determinant(m) < 0 ? -1 : 1;
    for (let index = 0, at = 0; at < planes.length; index++, at += PLANE) {
      const { normal: n, point: p } = facets[index % facets.length];
      for (let axis = 0; axis < 3; axis++) {
        planes[at + axis] = scratch[axis] * n[0] + scratch[axis + 3] * n[1] + scratch[axis + 6] * n[2];
        planes[at + axis + 3] = m[axis] * p[0] + m[axis + 3] * p[1] + m[axis + 6] * p[2] + m[axis + 9];
      }
      const factor =
        (index < facets.length ? hand : -hand) / Math.sqrt(planes[at] ** 2 + planes[at + 1] ** 2 + planes[at + 2] ** 2);
      for (let axis = 0; axis < 3; axis++) planes[at + axis] *= factor;
      if (Number.isFinite(factor)) this.bySlant.push(at);
    }
    this.bySlant.sort((a, b) => slantOf(planes, a) - slantOf(planes, b));
  }

  at(at: number): PlacedFace {
    const { row, facets, planes, matrix } = this;
    const index = at / PLANE;
    const face = { row, index, facet: facets[index % facets.length], back: index >= facets.length };
    const vector = (from: number): Vec3 => [planes[from], planes[from + 1], planes[from + 2]];
    return { face, bounds: face.facet.bounds, matrix, normal: vector(at), point: vector(at + 3) };
  }
}

interface PlacedFace {
  readonly face: Face;
  readonly bounds: Bounds;
  readonly matrix: Float64Array;
  readonly normal: Vec3;
  readonly point: Vec3;
}

const sideOf = ({ boxes }: Store, row: number, axis: number): number => boxes[row * BOX + axis + 3] - boxes[row * BOX + axis];

export const sizeOfRow = (store: Store, row: number): number =>
  Math.max(sideOf(store, row, 0), sideOf(store, row, 1), sideOf(store, row, 2));

/** False if two rows' boxes are apart, or meet only along an edge. */
export function mayShareFaces(store: Store, a: number, b: number): boolean {
  const { boxes } = store;
  const size = Math.min(sizeOfRow(store, a), sizeOfRow(store, b));
  let overlapping = 0;
  for (let axis = 0; axis < 3; axis++) {
    const [i, j] = [a * BOX + axis, b * BOX + axis];
    const overlap = Math.min(boxes[i + 3], boxes[j + 3]) - Math.max(boxes[i], boxes[j]);
    if (overlap < -size * NEAR) return false;
    if (overlap > size * ROUNDING) overlapping++;
  }
  return overlapping >= 2;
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

/** Adds the contacts between two rows to `found`, under keys that stay the same while those do. */
export function findContacts(store: Store, first: PlacedFaces, second: PlacedFaces, found: Map<string, Contact>): void {
  const [p, q] = [first.planes, second.planes];
  const reach = NEAR * 2 * Math.min(sizeOfRow(store, first.row), sizeOfRow(store, second.row));
  const others = second.bySlant;
  let start = 0;
  for (const i of first.bySlant) {
    const slant = slantOf(p, i);
    while (start < others.length && slantOf(q, others[start]) < slant - SLANT_MARGIN) start++;
    for (let next = start; next < others.length && slantOf(q, others[next]) <= slant + SLANT_MARGIN; next++) {
      const j = others[next];
      if (!(p[i] * q[j] + p[i + 1] * q[j + 1] + p[i + 2] * q[j + 2] > PARALLEL)) continue;
      const rise = p[i] * (q[j + 3] - p[i + 3]) + p[i + 1] * (q[j + 4] - p[i + 4]) + p[i + 2] * (q[j + 5] - p[i + 5]);
      if (Math.abs(rise) > reach) continue;
      const [a, b] = [first.at(i), second.at(j)];
      const side = compareFaces(store, a, b);
      if (side === undefined) continue;
      const [lower, upper] = side < 0 ? [b.face, a.face] : [a.face, b.face];
      found.set(`${first.row} ${i} ${second.row} ${j} ${side}`, {
        lower,
        upper,
        flush: !side,
        area: Math.min(areaOf(a), areaOf(b)),
      });
    }
  }
}
