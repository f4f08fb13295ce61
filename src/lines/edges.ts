// Finds the edges of a mesh that may be drawn: creases, borders, and those that are on the silhouette from some side.
import type { Geometry } from '../geometry/geometry.js';

/** Faces that meet at more than this angle make a crease. It is just over the 30° of a twelve-sided cylinder. */
const CREASE_COSINE = Math.cos((31 * Math.PI) / 180);
const FLAT_COSINE = 1 - 1e-9;
/** Vertices closer than this share of the mesh's size are one. */
const WELD = 1e-6;
/** Added to an edge's last vertex number if it shows from every side. */
export const SHARP = 2 ** 30;
/** It yields after this many items. */
const STEP = 8192;

export interface MeshEdges {
  readonly indices: Uint32Array;
  /** Vertices of neighbouring meshes, in this mesh's space. They are numbered after its own. */
  readonly extraPoints: Float32Array;
}

/** An open-addressed table of numbers, each stored plus one, with room for `count`. */
const tableFor = (count: number): Uint32Array => new Uint32Array(2 ** (33 - Math.clz32(count)));

function hash(a: number, b: number, c = 0): number {
  const mixed = Math.imul(Math.imul(Math.imul(a, 0x9e3779b1) ^ b, 0x85ebca6b) ^ c, 0xc2b2ae35);
  return mixed ^ (mixed >>> 15);
}

/** For each vertex, the first that is in the same place. Meshes repeat them wherever normals or uvs differ. */
function* weld({ positions, bounds }: Geometry): Generator<void, Uint32Array> {
  const scale = 1 / WELD / (Math.max(...bounds!.max.map((value, axis) => value - bounds!.min[axis])) || 1);
  const cell = (at: number): number => Math.round(positions[at] * scale);
  const firsts = new Uint32Array(positions.length / 3);
  const table = tableFor(firsts.length);
  for (let vertex = 0; vertex < firsts.length; vertex++) {
    const x = cell(vertex * 3),
      y = cell(vertex * 3 + 1),
      z = cell(vertex * 3 + 2);
    for (let slot = hash(x, y, z); ; slot++) {
      const other = (table[slot & (table.length - 1)] ||= vertex + 1) - 1;
      firsts[vertex] = other;
      if (cell(other * 3) === x && cell(other * 3 + 1) === y && cell(other * 3 + 2) === z) break;
    }
    if (vertex % STEP === STEP - 1) yield;
  }
  return firsts;
}

/** The cosine of the angle by which the faces a b c and b a d turn from one plane, whichever way they are wound. */
function bend(p: Float32Array, a: number, b: number, c: number, d: number): number {
  let ee = 0,
    ec = 0,
    ed = 0,
    cc = 0,
    cd = 0,
    dd = 0;
  for (let axis = 0; axis < 3; axis++) {
    const origin = p[a * 3 + axis];
    const e = p[b * 3 + axis] - origin,
      toC = p[c * 3 + axis] - origin,
      toD = p[d * 3 + axis] - origin;
    ee += e * e;
    ec += e * toC;
    ed += e * toD;
    cc += toC * toC;
    cd += toC * toD;
    dd += toD * toD;
  }
  return (ec * ed - ee * cd) / Math.sqrt((ee * cc - ec * ec) * (ee * dd - ed * ed));
}

/**
 * Four vertex numbers for each edge: its ends, and the far corners of its two faces. It is on the silhouette when those are
 * seen on one side of it. Creases are SHARP, and so are borders, which name their one corner twice.
 */
export function* findEdges(geometry: Geometry): Generator<void, MeshEdges> {
  const { positions, indices } = geometry;
  const welded = yield* weld(geometry);
  const table = tableFor(indices.length);
  /** For the first of two sides that meet, the other's far corner plus one; -1 for sides that need no edge. */
  const across = new Int32Array(indices.length);
  const vertexAt = (side: number, turn: number): number => welded[indices[side - (side % 3) + ((side + turn) % 3)]];
  let count = 0;
  for (let side = 0; side < indices.length; side++) {
    if (side % STEP === STEP - 1) yield;
    const a = vertexAt(side, 0),
      b = vertexAt(side, 1),
      c = vertexAt(side, 2);
    across[side] = -1;
    if (a === b || b === c || c === a) continue;
    for (let slot = hash(Math.min(a, b), Math.max(a, b)); ; slot++) {
      const other = (table[slot & (table.length - 1)] ||= side + 1) - 1;
      const start = vertexAt(other, 0),
        end = vertexAt(other, 1),
        corner = vertexAt(other, 2);
      if (other === side) {
        across[side] = 0;
        count++;
      } else if (start + end !== a + b || (start !== a && start !== b)) continue;
      else if (corner !== c && across[other] === 0) {
        // A sliver has no plane, and gives NaN.
        const cosine = bend(positions, a, b, c, corner);
        across[other] = cosine < CREASE_COSINE ? c + 1 + SHARP : cosine < FLAT_COSINE ? c + 1 : -1;
        if (across[other] < 0) count--;
      }
      break;
    }
  }
  const edges = new Uint32Array(count * 4);
  for (let side = 0, at = 0; side < indices.length; side++) {
    if (side % STEP === STEP - 1) yield;
    if (across[side] < 0) continue;
    for (let turn = 0; turn < 3; turn++) edges[at++] = vertexAt(side, turn);
    edges[at] = across[side] ? across[side] - 1 : edges[at - 1] + SHARP;
    at++;
  }
  return { indices: edges, extraPoints: new Float32Array() };
}
