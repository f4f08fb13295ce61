// Which faces of two rows may lie on one another.
import { AFFINE, determinant, transformTransposed } from '../math/affine.js';
import { pooledArray } from '../math/arrays.js';
import { BOX } from '../math/boxes.js';
import type { Bounds, Vec3 } from '../math/types.js';
import type { Store } from '../scene/store.js';
import type { Facet } from './facets.js';

/** A face this near above another, as a share of the smaller one's size, lies on it: from afar, depth cannot tell them apart. */
export const NEAR = 0.01;
/** What rounding to 32-bit floats may have cost a coordinate, with room to spare. */
export const ROUNDING = 2e-6;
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
export const PLANE = 6;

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
}

const sideOf = ({ boxes }: Store, row: number, axis: number): number => boxes[row * BOX + axis + 3] - boxes[row * BOX + axis];

export const sizeOfRow = (store: Store, row: number): number =>
  Math.max(sideOf(store, row, 0), sideOf(store, row, 1), sideOf(store, row, 2));

/** False if two rows' boxes are apart, or meet only along an edge. */
export function mayShareFaces(store: Store, a: number, b: number): boolean {
  const { boxes, content } = store;
  if (content[a]?.tiling && content[a].tiling === content[b]?.tiling) return false;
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

/** Visits the planes of two rows that face one way and nearly coincide, by where they start in `planes`. */
export function eachNearPlane(
  store: Store,
  first: PlacedFaces,
  second: PlacedFaces,
  visit: (i: number, j: number) => void,
): void {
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
      if (Math.abs(rise) <= reach) visit(i, j);
    }
  }
}
