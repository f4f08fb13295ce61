// Puts a tile's primitives where a placement says: each piece by one transform where that is near enough, and else vertex by vertex.
import { AFFINE, invert, toMatrix, transform } from '../math/affine.js';
import { cached } from '../math/arrays.js';
import { boundsOfPoints, cornersOf } from '../math/boxes.js';
import type { Vec3 } from '../math/types.js';
import { add, distance, subtract, vectorAt } from '../math/vectors.js';
import { createNode } from '../models/node.js';
import type { ModelNode, Primitive } from '../models/types.js';
import type { Slices } from '../slices.js';
import { type Placement, RIM, tangentOf } from './placement.js';
import { product } from './product.js';
import { boxOfBounds } from './volume.js';

/** Primitives that move together, in the space of their file. */
export interface Piece {
  readonly primitives: Primitive[];
  readonly matrix: Float64Array;
  readonly properties?: () => unknown;
}

/** In metres: how far a piece may lie from its place before it is bent. */
const TOLERANCE = 0.02;
const VERTICES_PER_STEP = 512;

/** A copy whose vertices `placed` takes to where `toSite` takes the original's. */
async function bend(
  primitive: Primitive,
  toSite: (point: Vec3) => Vec3,
  placed: Float64Array,
  slices: Slices,
): Promise<Primitive> {
  const { origin, topology } = primitive;
  const positions = new Float32Array(primitive.positions.length);
  const inverse = new Float64Array(AFFINE);
  if (!invert(inverse, placed)) return primitive;
  const pastRim = new Set<number>();
  const move = (from: number, to: number): void => {
    for (let vertex = from; vertex < to; vertex++) {
      const point = toSite(add(origin, vectorAt(primitive.positions, vertex * 3)));
      if (Math.hypot(point[0], point[2]) > RIM) pastRim.add(vertex);
      positions.set(subtract(transform(inverse, 0, point), origin), vertex * 3);
    }
  };
  await slices.each(positions.length / 3, move, VERTICES_PER_STEP);
  if (!pastRim.size || topology !== 'triangles') return { ...primitive, positions };
  const corners = primitive.indices ?? Uint32Array.from({ length: positions.length / 3 }, (_, vertex) => vertex);
  const isKept = (_: number, at: number): boolean => !vectorAt(corners, at - (at % 3)).some((vertex) => pastRim.has(vertex));
  return { ...primitive, positions, indices: corners.filter(isKept) };
}

/** A node for each piece. `tolerance` is how far one may be out of place, if that is more than usual. */
export async function placePieces(
  placement: Placement,
  pieces: Iterable<Piece>,
  tolerance: number,
  slices: Slices,
): Promise<ModelNode[]> {
  const known = new Map<Primitive, number[]>();
  const endsOf = (primitive: Primitive): number[] =>
    cached(known, primitive, () =>
      Object.values(boundsOfPoints(primitive.positions)!).flatMap((end) => add(end, primitive.origin)),
    );
  const nodes: ModelNode[] = [];
  for (const { primitives, matrix, properties } of pieces) {
    await slices.yieldIfDue();
    const bounds = boundsOfPoints(primitives.flatMap(endsOf))!;
    const box = product(matrix, boxOfBounds(bounds));
    if (!box.every(Number.isFinite)) throw new Error('a position or a transform is not a number');
    const placed = product(tangentOf(placement, box).matrix, matrix);
    const toSite = (point: Vec3): Vec3 => placement.project(transform(matrix, 0, point));
    const strays = (corner: Vec3): boolean =>
      distance(toSite(corner), transform(placed, 0, corner)) > Math.max(tolerance, TOLERANCE);
    const fitted = [...primitives];
    if (cornersOf(bounds).some(strays))
      for (const at of fitted.keys()) fitted[at] = await bend(fitted[at], toSite, placed, slices);
    nodes.push({ ...createNode('', fitted), matrix: toMatrix(placed), properties });
  }
  return nodes;
}
