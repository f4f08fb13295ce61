// Takes tiles from the space of their files to that of their element. On a site, that lays the curved Earth flat.
import { EQUATOR_RADIUS, frameAt, fromEarth, toEarth } from '../geo/ellipsoid.js';
import type { Site } from '../geo/site.js';
import { AFFINE, invert, multiply, originOf, toMatrix, transform, transformTransposed } from '../math/affine.js';
import { cached } from '../math/arrays.js';
import { boundsOfPoints, cornersOf } from '../math/boxes.js';
import type { Bounds, Vec3 } from '../math/types.js';
import { add, distance, scale, subtract, vectorAt } from '../math/vectors.js';
import { createNode } from '../models/node.js';
import type { ModelNode, Primitive } from '../models/types.js';
import type { Slices } from '../slices.js';
import { formatCount } from '../values/kinds.js';
import { boxOfBounds, distanceTo, radiusOf, type Volume } from './volume.js';

export interface Placement {
  project(point: Vec3): Vec3;
  /** Where the files are in Earth-centred coordinates and the element is on a site: the point at its origin. */
  readonly home?: Vec3;
}

/** Primitives that move together, in the space of their file. */
export interface Piece {
  readonly primitives: Primitive[];
  readonly matrix: Float64Array;
  readonly properties?: () => unknown;
}

/** Farther from a site's origin, laying the Earth flat would stretch a tile by over 1.5%. */
export const REACH = 2e6;
/** Nearer to the far side of the Earth, one triangle could span the whole site. */
export const RIM = 15e6;
/** A box this large may have its centre far under the ground. */
const LARGE = 20_000;
/** In metres: how far a piece may lie from its place before it is bent, and the step over which a slope is measured. */
const [TOLERANCE, STEP] = [0.02, 10];
const AXES: Vec3[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

export const outOfReach = (): Error =>
  new Error(
    `it lies over ${formatCount(REACH / 1000)} km from the origin of its <d3-geo>, which is a longitude and then a latitude`,
  );

export function product(a: Float64Array, b: Float64Array): Float64Array {
  const out = new Float64Array(AFFINE);
  multiply(out, 0, a, 0, b, 0);
  return out;
}

export const toYUp = ([x, y, z]: Vec3): Vec3 => [x, z, 0 - y];

/** Whether a box of Earth-centred coordinates would meet the ground. */
export function isOnEarth(box: Float64Array): boolean {
  const [centre, radius] = [originOf(box, 0), radiusOf(box)];
  return Math.abs(Math.hypot(...centre) - EQUATOR_RADIUS) < radius + 100_000;
}

/** For files in Earth-centred coordinates, within a box. With no site, the box stands at the origin, unless it is a whole globe. */
export function earthPlacement(box: Float64Array, site?: Site): Placement {
  if (site) return { project: (point) => site.toPosition(fromEarth(point)), home: toEarth(site.origin) };
  if (radiusOf(box) > REACH) return { project: toYUp };
  const frame = frameAt(fromEarth(originOf(box, 0)));
  const depth = transformTransposed(box, 0, vectorAt(frame, 6)).reduce((sum, part) => sum + Math.abs(part), 0);
  const foot = transform(frame, 0, [0, 0, -depth]);
  return { project: (point) => toYUp(transformTransposed(frame, 0, subtract(point, foot))) };
}

/** The affine transform that is most like a placement in a box, and the point at which the two agree. */
function tangentOf({ project, home }: Placement, box: Float64Array): { matrix: Float64Array; anchor: Vec3 } {
  const anchor = home && radiusOf(box) > LARGE ? home : originOf(box, 0);
  const slopes = AXES.flatMap((axis) =>
    scale(subtract(project(add(anchor, axis, STEP)), project(add(anchor, axis, -STEP))), 0.5 / STEP),
  );
  const matrix = Float64Array.of(...slopes, 0, 0, 0);
  matrix.set(subtract(project(anchor), transform(matrix, 0, anchor)), 9);
  return { matrix, anchor };
}

/** Undefined if the box is out of reach. */
export function placeVolume(placement: Placement, box: Float64Array): Volume | undefined {
  const { home } = placement;
  if (home && distanceTo({ box, margin: 0 }, home) > REACH) return undefined;
  const { matrix, anchor } = tangentOf(placement, box);
  const span = home ? Math.min(distance(anchor, originOf(box, 0)) + radiusOf(box), REACH) : 0;
  return { box: product(matrix, box), margin: span ** 2 / EQUATOR_RADIUS };
}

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
  await slices.each(positions.length / 3, move, 512);
  if (!pastRim.size || topology !== 'triangles') return { ...primitive, positions };
  const corners = primitive.indices ?? Uint32Array.from({ length: positions.length / 3 }, (_, vertex) => vertex);
  const isKept = (_: number, at: number): boolean => !vectorAt(corners, at - (at % 3)).some((vertex) => pastRim.has(vertex));
  return { ...primitive, positions, indices: corners.filter(isKept) };
}

/** A node for each piece. Most are small enough to be moved whole; `tolerance` is how far one may then be out, if that is more than usual. */
export async function placePieces(
  placement: Placement,
  pieces: Piece[],
  tolerance: number,
  slices: Slices,
): Promise<ModelNode[]> {
  const boundsByList = new Map<Primitive[], Bounds>();
  const cornersOfAll = (primitives: Primitive[]): Vec3[] =>
    primitives.flatMap(({ positions, origin }) => cornersOf(boundsOfPoints(positions)!).map((corner) => add(corner, origin)));
  const nodes: ModelNode[] = [];
  for (const { primitives, matrix, properties } of pieces) {
    await slices.yieldIfDue();
    const bounds = cached(boundsByList, primitives, () => boundsOfPoints(cornersOfAll(primitives).flat())!);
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
