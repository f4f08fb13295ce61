// The triangles of a mesh that are large enough to hide things, in patches whose triangles know their neighbours.
import type { Geometry } from '../geometry/geometry.js';
import { weld } from '../geometry/weld.js';
import { BOX, clearBox } from '../math/boxes.js';
import { distance } from '../math/vectors.js';

export const MAX_PATCH = 512;
/** A larger mesh gives only triangles with a side as long as this share of its own size, and only so many of those. */
const LONG_SIDE = 0.005;
const MAX_TRIANGLES = 2 ** 16;
/** Vertices closer than this share of the mesh's size are one. Floats are no finer. */
const WELD = 1e-7;
const STEP = 4096;

export interface Patch {
  /** In the mesh's space. */
  readonly box: Float64Array;
  /** Three corners for each triangle, measured from the mesh's `centre`. */
  readonly corners: Float32Array;
  /** For each side, from its corner to the next: the triangle that has it the other way round, or -1. */
  readonly across: Int16Array;
}

function* largeTriangles({ positions: p, indices, triangles }: Geometry, size: number): Generator<void, Float32Array> {
  const least = triangles > MAX_PATCH ? (size * LONG_SIDE) ** 2 : 0;
  const isLong = (a: number, b: number): boolean =>
    (p[a] - p[b]) ** 2 + (p[a + 1] - p[b + 1]) ** 2 + (p[a + 2] - p[b + 2]) ** 2 >= least;
  const kept: number[] = [];
  for (let at = 0; at < indices.length && kept.length < MAX_TRIANGLES * 3; at += 3) {
    const a = indices[at] * 3,
      b = indices[at + 1] * 3,
      c = indices[at + 2] * 3;
    if (isLong(a, b) || isLong(b, c) || isLong(c, a)) kept.push(a, b, c);
    if (at % STEP === STEP - 1) yield;
  }
  const corners = new Float32Array(kept.length * 3);
  for (let at = 0; at < corners.length; at++) corners[at] = p[kept[(at / 3) | 0] + (at % 3)];
  return corners;
}

/** As a patch's `across`, for all the triangles. */
function* neighboursOf(corners: Float32Array, size: number): Generator<void, Int32Array> {
  const vertices = yield* weld(corners, size * WELD);
  const across = new Int32Array(vertices.length).fill(-1);
  // The unpaired sides that start at each vertex, as linked lists.
  const [firsts, nexts] = [across.slice(), across.slice()];
  const endOf = (side: number): number => vertices[side % 3 === 2 ? side - 2 : side + 1];
  for (let side = 0; side < vertices.length; side++) {
    if (side % STEP === STEP - 1) yield;
    const start = vertices[side];
    let other = firsts[endOf(side)];
    for (let tries = MAX_PATCH; other >= 0 && (across[other] >= 0 || endOf(other) !== start);)
      other = tries-- ? nexts[other] : -1;
    if (other >= 0) {
      across[side] = (other / 3) | 0;
      across[other] = (side / 3) | 0;
    } else {
      nexts[side] = firsts[start];
      firsts[start] = side;
    }
  }
  return across;
}

/** Each patch is connected. */
export function* findPatches(geometry: Geometry): Generator<void, Patch[]> {
  const { bounds, centre } = geometry;
  const size = distance(bounds!.max, bounds!.min);
  if (!(size > 0 && size < Infinity)) return [];
  const corners = yield* largeTriangles(geometry, size);
  const across = yield* neighboursOf(corners, size);
  /** Triangles are numbered as they join patches. */
  const numbers = new Int32Array(across.length / 3).fill(-1);
  const patches: Patch[] = [];
  for (let seed = 0, first = 0; seed < numbers.length; seed++) {
    if (numbers[seed] >= 0) continue;
    const members = [seed];
    numbers[seed] = first;
    for (let side = 0; side < members.length * 3 && members.length < MAX_PATCH; side++) {
      const other = across[members[(side / 3) | 0] * 3 + (side % 3)];
      if (other >= 0 && numbers[other] < 0) numbers[other] = first + members.push(other) - 1;
    }
    const sides = members.length * 3;
    const patch = { box: clearBox(new Float64Array(BOX)), corners: new Float32Array(sides * 3), across: new Int16Array(sides) };
    for (let side = 0; side < sides; side++) {
      const from = members[(side / 3) | 0] * 3 + (side % 3);
      patch.across[side] = across[from] < 0 ? -1 : Math.max(numbers[across[from]] - first, -1);
      for (let axis = 0; axis < 3; axis++) {
        const value = (patch.corners[side * 3 + axis] = corners[from * 3 + axis]) + centre[axis];
        patch.box[axis] = Math.min(patch.box[axis], value);
        patch.box[axis + 3] = Math.max(patch.box[axis + 3], value);
      }
    }
    patches.push(patch);
    first += members.length;
    yield;
  }
  return patches;
}
