// Where a plane crosses a mesh: a segment for each triangle, linked wherever one starts just where another ends.
import { addPoint, type Ring } from '../drawing/rings.js';
import { type Geometry, SLOW_TO_PICK } from '../geometry/geometry.js';
import { determinant, transform, transformTransposed } from '../math/affine.js';
import { withRoom } from '../math/arrays.js';
import { reachOfBox } from '../math/boxes.js';
import { dot, subtract } from '../math/vectors.js';
import { hierarchyOf } from '../picking/triangles.js';
import type { CutPlane } from './planes.js';

/** A line in a plane's axes, with the inside of its mesh on the left. */
export interface Chain extends Ring {
  readonly row: number;
  /** Vertices of the row's mesh along it, if those have colours. */
  readonly vertices?: readonly number[];
  /** By `keyOfPoint`, if the mesh has values. */
  readonly values?: ReadonlyMap<number, number>;
}

export const keyOfPoint = (x: number, y: number): number => x + y * Math.PI;

/** A vertex this near the plane, as a share of the mesh's size, is kept. So a face that lies in the plane is not cut. */
const IN_PLANE = 1e-6;

// Scratch space, which grows to fit the largest mesh.
let isGone = new Uint8Array(0);
/** For each segment, its start and end; and a vertex that is next to it. */
let ends = new Float64Array(0);
let vertexOf = new Uint32Array(0);
/** The bits of `ends`, to hash. */
let words: Int32Array = new Int32Array(0);
let links = new Int32Array(0);

/** Fills `ends`, `vertexOf` and any `values`, and returns the number of segments. */
function findSegments(mesh: Geometry, matrix: Float64Array, plane: CutPlane, values?: Map<number, number>): number {
  const { positions: p, indices, bounds, triangles } = mesh;
  const list = mesh.values?.list;
  const start = subtract(transform(matrix, 0, mesh.centre), plane.origin);
  const { 0: nx, 1: ny, 2: nz } = transformTransposed(matrix, 0, plane.normal);
  const { 0: ux, 1: uy, 2: uz } = transformTransposed(matrix, 0, plane.u);
  const { 0: vx, 1: vy, 2: vz } = transformTransposed(matrix, 0, plane.v);
  const diagonal = subtract(bounds!.max, bounds!.min);
  const margin = IN_PLANE * Math.sqrt((nx * nx + ny * ny + nz * nz) * dot(diagonal, diagonal));
  const u0 = dot(start, plane.u),
    v0 = dot(start, plane.v),
    h0 = dot(start, plane.normal);
  const mirrored = determinant(matrix) < 0;
  const heightOf = (vertex: number): number => p[vertex * 3] * nx + p[vertex * 3 + 1] * ny + p[vertex * 3 + 2] * nz + h0;
  let count = 0;

  // Both triangles of an edge go from its kept end, and so find the very same point.
  const addEnd = (at: number, kept: number, gone: number): void => {
    const low = heightOf(kept);
    const share = low < -margin ? low / (low - heightOf(gone)) : 0;
    const x = p[kept * 3] + (p[gone * 3] - p[kept * 3]) * share,
      y = p[kept * 3 + 1] + (p[gone * 3 + 1] - p[kept * 3 + 1]) * share,
      z = p[kept * 3 + 2] + (p[gone * 3 + 2] - p[kept * 3 + 2]) * share;
    ends[at] = x * ux + y * uy + z * uz + u0;
    ends[at + 1] = x * vx + y * vy + z * vz + v0;
    values?.set(keyOfPoint(ends[at], ends[at + 1]), list![kept] + (list![gone] - list![kept]) * share);
  };
  const addSegment = (face: number): void => {
    const at = count * 4;
    ends = withRoom(ends, at + 4);
    vertexOf = withRoom(vertexOf, count + 1);
    let crossed = false;
    for (let corner = 0; corner < 3; corner++) {
      const a = indices[face * 3 + corner],
        b = indices[face * 3 + ((corner + 1) % 3)];
      const descends = heightOf(a) > margin;
      if (descends === heightOf(b) > margin) continue;
      addEnd(descends === mirrored ? at + 2 : at, (vertexOf[count] = descends ? b : a), descends ? a : b);
      crossed = true;
    }
    if (crossed && (ends[at] !== ends[at + 2] || ends[at + 1] !== ends[at + 3])) count++;
  };

  if (triangles > SLOW_TO_PICK && hierarchyOf(mesh).ready) {
    const straddles = (boxes: Float64Array, at: number): number =>
      reachOfBox(boxes, at, nx, ny, nz) + h0 >= 0 && h0 - reachOfBox(boxes, at, -nx, -ny, -nz) <= margin * 2 ? 0 : Infinity;
    hierarchyOf(mesh).search(straddles, { far: 0 }, addSegment);
    return count;
  }
  const sides = (isGone = withRoom(isGone, p.length / 3));
  for (let vertex = 0; vertex < p.length / 3; vertex++) sides[vertex] = +(heightOf(vertex) > margin);
  for (let face = 0, at = 0; face < triangles; face++, at += 3) {
    if ((sides[indices[at]] + sides[indices[at + 1]] + sides[indices[at + 2]]) % 3) addSegment(face);
  }
  return count;
}

const NONE = -1;
const TAKEN = -2;

/** Whether the segment at one place in `ends` runs back along that at another, or nearly. */
function turnsBack(a: number, b: number): boolean {
  const ax = ends[a + 2] - ends[a],
    ay = ends[a + 3] - ends[a + 1],
    bx = ends[b + 2] - ends[b],
    by = ends[b + 3] - ends[b + 1];
  return Math.abs(ax * by - ay * bx) < -(ax * bx + ay * by) * 0.5;
}

/** For each segment, the one that follows it; then for each, the one that it follows. */
function linkSegments(count: number): Int32Array {
  const slots = 2 ** (33 - Math.clz32(count));
  const table = (links = withRoom(links, count * 2 + slots)).fill(NONE, 0, count * 2 + slots);
  if (words.buffer !== ends.buffer) words = new Int32Array(ends.buffer);
  const slotOf = (at: number): number => {
    const mixed = Math.imul(words[at * 2] ^ words[at * 2 + 1], 0x9e3779b1) ^ words[at * 2 + 2] ^ words[at * 2 + 3];
    return Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> Math.clz32(slots - 1);
  };
  for (let segment = 0; segment < count; segment++) {
    let slot = slotOf(segment * 4);
    while (table[count * 2 + slot] !== NONE) slot = (slot + 1) % slots;
    table[count * 2 + slot] = segment;
  }
  for (let segment = 0; segment < count; segment++) {
    const at = segment * 4 + 2;
    let best = NONE;
    for (let slot = slotOf(at), next; (next = table[count * 2 + slot]) !== NONE; slot = (slot + 1) % slots) {
      if (table[count + next] !== NONE || ends[next * 4] !== ends[at] || ends[next * 4 + 1] !== ends[at + 1]) continue;
      best = next;
      // Where each face is there twice, once each way, turning back would close nothing.
      if (!turnsBack(segment * 4, next * 4)) break;
    }
    if (best !== NONE) table[count + (table[segment] = best)] = segment;
  }
  return table;
}

/** Whether the way from one place in `points` through a second to x, y is straight. */
function runsStraight(points: number[], from: number, through: number, x: number, y: number): boolean {
  const ax = points[through] - points[from],
    ay = points[through + 1] - points[from + 1],
    bx = x - points[through],
    by = y - points[through + 1];
  return Math.abs(ax * by - ay * bx) < (ax * bx + ay * by) * 1e-6;
}

/** Adds to `chains`. `matrix` leads from the mesh to the world. */
export function sliceMesh(chains: Chain[], mesh: Geometry, matrix: Float64Array, plane: CutPlane, row: number): void {
  const values = mesh.values && new Map<number, number>();
  const count = findSegments(mesh, matrix, plane, values);
  if (!count) return;
  const table = linkSegments(count);
  const follow = (first: number): void => {
    const points = [ends[first * 4], ends[first * 4 + 1]];
    const vertices = mesh.colors && ([] as number[]);
    let segment = first;
    do {
      const x = ends[segment * 4 + 2],
        y = ends[segment * 4 + 3];
      // The diagonals of flat faces leave points that are no corners.
      if (!values && points.length > 2 && runsStraight(points, points.length - 4, points.length - 2, x, y)) points.length -= 2;
      addPoint(points, x, y);
      vertices?.push(vertexOf[segment]);
      table[count + segment] = TAKEN;
    } while ((segment = table[segment]) !== NONE && segment !== first);
    const closed = segment === first;
    if (!values && closed && points.length > 8 && runsStraight(points, points.length - 4, 0, points[2], points[3])) {
      points.length -= 2;
      points[0] = points.at(-2)!;
      points[1] = points.at(-1)!;
    }
    chains.push({ points, closed, row, vertices, values });
  };
  for (let segment = 0; segment < count; segment++) if (table[count + segment] === NONE) follow(segment);
  for (let segment = 0; segment < count; segment++) if (table[count + segment] !== TAKEN) follow(segment);
}
