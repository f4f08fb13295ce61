// Finds the edges of a mesh that may be drawn: creases, borders, and those that are on the silhouette from some side.
import type { Geometry } from '../geometry/geometry.js';
import { hash, tableFor, WELD, weld } from '../geometry/weld.js';
import { RADIANS } from '../math/affine.js';
import { cached, resized } from '../math/arrays.js';
import type { Vec3 } from '../math/types.js';
import { add, subtract } from '../math/vectors.js';
import { rayTest } from '../picking/box-tests.js';
import { Hierarchy } from '../picking/hierarchy.js';
import { DEFAULT_STYLE } from '../scene/style.js';
import { surfaceOf } from './surfaces.js';

/** Faces that meet at more than this angle make a crease. */
export const CREASE_COSINE = Math.cos(DEFAULT_STYLE.edgeAngle * RADIANS);
const FLAT_COSINE = 1 - 1e-9;
/** Sides this many times as far apart still join. Tessellated CAD faces leave such cracks. */
const MAX_CRACK = 20;
/** A scrap of border up to this many cracks long is where a crack ends, and would be drawn as a stray dot. */
const MAX_SCRAP = 16;
/** A smaller soup of loose faces is still searched for sides that join. */
const MIN_SOUP_SIDES = 10_000;
/**
 * Finding which of n segments touch takes more than linear time, so that search has a budget of tests: this many to start with, and
 * more for each triangle and for each side that it joins. Sides that it never reaches are drawn as borders.
 */
const BUDGET = { start: 2 ** 20, perTriangle: 10, perJoin: 2000 };
/** Added to an edge's last vertex number if it shows from every side. */
export const SHARP = 2 ** 30;
/** The search yields after this many items. */
const STEP = 8192;

export interface MeshEdges {
  /**
   * Four vertex numbers for each edge: its ends, and the far corners of its two faces. It is on the silhouette when those are
   * seen on one side of it. Creases are SHARP, and so are borders, which name their one corner twice.
   */
  readonly indices: Uint32Array;
  /** Vertices of sibling meshes, in this mesh's space. They are numbered after its own. */
  readonly extraPoints: Float32Array;
}

const weldSpacing = ({ bounds }: Geometry): number => (bounds ? WELD * (Math.max(...subtract(bounds.max, bounds.min)) || 1) : 0);

/** Where one corner of a side's triangle is in `indices`: 0 and 1 are the side's ends. */
const cornerOf = (side: number, turn: number): number => side - (side % 3) + ((side + turn) % 3);

const pointAt = (p: Float32Array, vertex: number): Vec3 => [p[vertex * 3], p[vertex * 3 + 1], p[vertex * 3 + 2]];

/** `(b - a) · (c - a)` for three vertices. */
const dotAt = (p: Float32Array, a: number, b: number, c: number): number =>
  (p[b * 3] - p[a * 3]) * (p[c * 3] - p[a * 3]) +
  (p[b * 3 + 1] - p[a * 3 + 1]) * (p[c * 3 + 1] - p[a * 3 + 1]) +
  (p[b * 3 + 2] - p[a * 3 + 2]) * (p[c * 3 + 2] - p[a * 3 + 2]);

/** The dot product of the parts of `c - a` and `d - a` that lie across the line a b. For c and c, its squared distance from it. */
const dotAcross = (p: Float32Array, a: number, b: number, c: number, d = c): number =>
  dotAt(p, a, c, d) - (dotAt(p, a, b, c) * dotAt(p, a, b, d)) / dotAt(p, a, b, b);

/** The cosine of the angle by which the face b a d turns from the plane of a b c. */
export const foldCosine = (p: Float32Array, a: number, b: number, c: number, d: number): number =>
  -dotAcross(p, a, b, c, d) / Math.sqrt(dotAcross(p, a, b, c) * dotAcross(p, a, b, d));

/** How the faces a b c and b a d meet, whichever way they are wound: SHARP at a crease, 0 on a curve, undefined in a plane. */
function classify(p: Float32Array, a: number, b: number, c: number, d: number): number | undefined {
  const cosine = foldCosine(p, a, b, c, d);
  return cosine < CREASE_COSINE ? SHARP : cosine < FLAT_COSINE ? 0 : undefined;
}

/** The edges where two triangles share both ends of a side, and the sides that are left over for `joinSides`. */
function* pairSides(mesh: Geometry): Generator<void, { edges: Uint32Array; unpaired: number[] }> {
  const { positions, indices } = mesh;
  const spacing = weldSpacing(mesh);
  const welded = yield* weld(positions, spacing);
  const table = tableFor(indices.length);
  /** For the first of two sides that meet, the other's far corner plus one; 0 until then; -1 for sides that need no edge. */
  const across = new Int32Array(indices.length).fill(-1);
  const vertexAt = (side: number, turn: number): number => welded[indices[cornerOf(side, turn)]];
  const isThick = (a: number, b: number, c: number): boolean => dotAcross(positions, a, b, c) > spacing ** 2;
  let [edgeCount, unpairedCount] = [0, 0];
  for (let side = 0; side < indices.length; side++) {
    if (side % STEP === STEP - 1) yield;
    const a = vertexAt(side, 0),
      b = vertexAt(side, 1),
      c = vertexAt(side, 2);
    // A sliver has no plane to speak of. Without it, its neighbours meet as at a T-junction.
    if (side % 3 === 0 && !(isThick(a, b, c) && isThick(b, c, a) && isThick(c, a, b))) {
      side += 2;
      continue;
    }
    for (let slot = hash(Math.min(a, b), Math.max(a, b)); ; slot++) {
      const other = (table[slot & (table.length - 1)] ||= side + 1) - 1;
      const start = vertexAt(other, 0),
        corner = vertexAt(other, 2);
      if (other === side) {
        across[side] = 0;
        unpairedCount++;
      } else if (start + vertexAt(other, 1) !== a + b || (start !== a && start !== b)) continue;
      else if (corner !== c && across[other] === 0) {
        unpairedCount--;
        const kind = classify(positions, a, b, c, corner);
        across[other] = kind === undefined ? -1 : c + 1 + kind;
        if (kind !== undefined) edgeCount++;
      }
      break;
    }
  }
  // Loose triangles or quads have two vertices, or more, for every three sides. Faces that tile a surface have at most one.
  const soupSize = Math.max(MIN_SOUP_SIDES, indices.length * 0.6);
  const isSoup = unpairedCount > soupSize && welded.reduce((sum, first, vertex) => sum + +(first === vertex), 0) > soupSize;
  const edges = new Uint32Array((edgeCount + (isSoup ? unpairedCount : 0)) * 4);
  const unpaired: number[] = [];
  for (let side = 0, at = 0; side < indices.length; side++) {
    if (side % STEP === STEP - 1) yield;
    if (!across[side] && !isSoup) unpaired.push(side);
    else if (across[side] >= 0) {
      for (let turn = 0; turn < 3; turn++) edges[at++] = vertexAt(side, turn);
      edges[at++] = across[side] ? across[side] - 1 : vertexAt(side, 2) + SHARP;
    }
  }
  return { edges, unpaired };
}

type Emit = (edge: number[], kind: number) => void;

/**
 * Joins sides that lie along one another, as at T-junctions and between meshes; what stays unjoined is a border.
 * `points` holds three for each side: its ends and its far corner. `emit` gets edges as in `MeshEdges`, numbered in those points.
 */
function* joinSides(points: Float32Array, tolerance: number, budget: number, emit: Emit): Generator<void> {
  const sides = new Hierarchy(points.length / 9, (side, box) => {
    for (let axis = 0, at = side * 9; axis < 3; axis++, at++) {
      box[axis] = Math.min(points[at], points[at + 3]) - tolerance;
      box[axis + 3] = Math.max(points[at], points[at + 3]) + tolerance;
    }
  });
  yield* sides.buildInSteps();
  const liesAlong = (short: number, long: number): boolean =>
    dotAcross(points, long, long + 1, short) < tolerance ** 2 && dotAcross(points, long, long + 1, short + 1) < tolerance ** 2;
  for (let a = 0, tests = 0, yieldedAt = 0; a < sides.count * 3; a += 3) {
    if (++tests > yieldedAt + STEP) {
      yieldedAt = tests;
      yield;
    }
    const [b, c] = [a + 1, a + 2];
    if (tests > budget) {
      emit([a, b, c, c], SHARP);
      continue;
    }
    const length = Math.sqrt(dotAt(points, a, b, b));
    const along = (point: number): number => dotAt(points, a, b, point) / length;
    const overlaps: [start: number, end: number][] = [];
    const origin = pointAt(points, a);
    sides.search(rayTest({ origin, direction: subtract(pointAt(points, b), origin) }), { far: 1 }, (side) => {
      tests++;
      const other = side * 3;
      if (!(dotAt(points, other, other + 1, other + 1) < length ** 2 ? liesAlong(other, a) : liesAlong(a, other))) return;
      const first = along(other) < along(other + 1) ? other : other + 1;
      const last = other * 2 + 1 - first;
      const start = along(first) > tolerance ? first : a;
      const end = along(last) < length - tolerance ? last : b;
      if (other === a || along(end) - along(start) <= tolerance) return;
      overlaps.push([start, end]);
      const kind = a < other ? classify(points, a, b, c, other + 2) : undefined;
      if (kind !== undefined) emit([start, end, c, other + 2], kind);
    });
    // A heap of sides on one line earns nothing, or each pair of them would be an edge.
    if (overlaps.length && overlaps.length < 4) budget += BUDGET.perJoin;
    const isScrappy = overlaps.length || length ** 2 * 400 < dotAt(points, a, c, c);
    let reached = a;
    for (const [start, end] of [...overlaps.sort(([p], [q]) => along(p) - along(q)), [b, b]]) {
      if (along(start) - along(reached) > tolerance * (isScrappy ? MAX_SCRAP : 1)) emit([reached, start, c, c], SHARP);
      if (along(end) > along(reached)) reached = end;
    }
  }
}

type Part = { mesh: Geometry; edges: Uint32Array; unpaired: number[]; joined: number[]; extra: number[] };

const found = new WeakMap<Geometry, MeshEdges>();

/** Fills `found` for some meshes that together make one surface. An edge between two siblings belongs to the first; one between
 * nodes belongs to both, since either may be hidden or moved. */
function* searchMeshes(meshes: readonly Geometry[]): Generator<void> {
  const parts: Part[] = [];
  for (const mesh of meshes) parts.push({ mesh, ...(yield* pairSides(mesh)), joined: [], extra: [] });
  const count = parts.reduce((sum, { unpaired }) => sum + unpaired.length, 0);
  const [points, vertexOf, partOf] = [new Float32Array(count * 9), new Uint32Array(count * 3), [] as Part[]];
  let [tolerance, farthest, budget] = [0, 0, BUDGET.start];
  for (const part of parts) {
    const { positions, indices, centre, triangles } = part.mesh;
    const shift = subtract(centre, meshes[0].centre);
    tolerance = Math.max(tolerance, MAX_CRACK * weldSpacing(part.mesh));
    budget += triangles * BUDGET.perTriangle;
    for (const side of part.unpaired) {
      for (let turn = 0; turn < 3; turn++) {
        const point = partOf.push(part) - 1;
        const at = (vertexOf[point] = indices[cornerOf(side, turn)]) * 3;
        for (let axis = 0; axis < 3; axis++)
          farthest = Math.max(farthest, Math.abs((points[point * 3 + axis] = positions[at + axis] + shift[axis])));
      }
      if (partOf.length % STEP === 0) yield;
    }
  }
  const addEdge = ({ mesh, joined, extra }: Part, edge: number[], kind: number): void => {
    for (const point of edge) {
      const { positions, centre } = partOf[point].mesh;
      const borrowed = partOf[point].mesh !== mesh;
      joined.push(borrowed ? (mesh.positions.length + extra.length) / 3 : vertexOf[point]);
      if (borrowed) extra.push(...add(pointAt(positions, vertexOf[point]), subtract(centre, mesh.centre)));
    }
    joined[joined.length - 1] += kind;
  };
  // The second term is the rounding of floats that lie far from their origin.
  yield* joinSides(points, tolerance + 2e-7 * farthest, budget, (edge, kind) => {
    const [first, second] = [partOf[edge[2]], partOf[edge[3]]];
    addEdge(first, edge, kind);
    if (first !== second && !first.mesh.siblings?.includes(second.mesh)) addEdge(second, edge, kind);
  });
  for (const { mesh, edges, joined, extra } of parts) {
    const indices = joined.length ? resized(edges, edges.length + joined.length) : edges;
    indices.set(joined, edges.length);
    found.set(mesh, { indices, extraPoints: Float32Array.from(extra) });
  }
}

const searches = new WeakMap<readonly Geometry[], Generator<void>>();

/** Siblings share one search, which any of them may advance. */
export function* findEdges(geometry: Geometry): Generator<void, MeshEdges> {
  const meshes = surfaceOf(geometry);
  const steps = cached(searches, meshes, () => searchMeshes(meshes));
  while (!steps.next().done) yield;
  return found.get(geometry)!;
}
