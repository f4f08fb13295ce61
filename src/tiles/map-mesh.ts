// The mesh of one square of a flat map, and how it meets its neighbours.
import { EQUATOR_RADIUS } from '../geo/ellipsoid.js';
import { fromMercator } from '../geo/mercator.js';
import type { Site } from '../geo/site.js';
import { Geometry } from '../geometry/geometry.js';
import { RADIANS } from '../math/affine.js';
import { cached } from '../math/arrays.js';
import type { Vec2 } from '../math/types.js';
import { clamp, subtract } from '../math/vectors.js';
import type { Cast, RowHit } from '../picking/cast.js';
import { pointOf, sideOf, type Square, TEXELS } from './map.js';
import { RIM } from './placement.js';

/** How far, in texels, a straight edge may stray from the curve that it stands for. */
const STRAY = 0.05;
const MAX_CELLS = 32;
/** In texels: how far a skirt reaches out under the next square, and how far down. */
const [SKIRT_OUT, SKIRT_DOWN] = [1, 4];
/** As shares across and down a square. */
const CORNERS: Vec2[] = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 1],
];

const midpointOf = (a: Vec2, b: Vec2): Vec2 => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];

/** A power of two, so that neighbours' grids meet. */
function cellsAcross(site: Site, square: Square): number {
  const [, lat] = fromMercator(0, (square.y + 0.5) / 2 ** square.zoom);
  const curvature = (1 + 2 * Math.abs(Math.tan(lat * RADIANS))) / EQUATOR_RADIUS;
  return clamp(2 ** Math.ceil(Math.log2((sideOf(site, square) * curvature * TEXELS) / (8 * STRAY)) / 2), 1, MAX_CELLS);
}

/** Returns a function that lists the points on a square's border at which any of these squares has a vertex. */
export function jointsAmong(site: Site, squares: readonly Square[]): (square: Square) => string[] {
  const keyOf = ({ zoom, x, y }: Square, [across, down]: Vec2): string =>
    `${((x + across) / 2 ** zoom) % 1} ${(y + down) / 2 ** zoom}`;
  const vertices = new Set<string>();
  for (const square of squares) {
    for (let line = 0, cells = cellsAcross(site, square); line <= cells; line++)
      for (const end of [0, 1]) vertices.add(keyOf(square, [line / cells, end])).add(keyOf(square, [end, line / cells]));
    // Halving a long border must lead to each of them.
    for (let up = 1; up <= square.zoom; up++) {
      const ancestor = { zoom: square.zoom - up, x: square.x >> up, y: square.y >> up };
      for (const corner of CORNERS) vertices.add(keyOf(ancestor, corner));
    }
  }
  const between = (square: Square, from: Vec2, to: Vec2): string[] => {
    const middle = midpointOf(from, to);
    return vertices.has(keyOf(square, middle))
      ? [`${middle}`, ...between(square, from, middle), ...between(square, middle, to)]
      : [];
  };
  return (square) => CORNERS.flatMap((corner, at) => between(square, corner, CORNERS.at(at - 1)!));
}

class SquareMesh extends Geometry {
  /** A skirt is no part of the ground, so only level triangles are hit. */
  override raycast(cast: Cast, row: number): void {
    const isLevel = (face: number): boolean =>
      this.indices.subarray(face * 3, face * 3 + 3).every((vertex) => !this.positions[vertex * 3 + 1]);
    const report = (hit: RowHit): void => void (isLevel(hit.faceIndex!) && cast.report(hit));
    super.raycast({ ...cast, report }, row);
  }
}

/**
 * `image` is the square whose image it shows: its own, or an ancestor's. Where neighbours do not share their vertices, the background
 * twinkles between them. A skirt hides that, but would show through a translucent map, whose squares are given their `joints` instead.
 */
export function meshOfSquare(site: Site, square: Square, image: Square, joints?: readonly string[]): Geometry {
  const cells = cellsAcross(site, square);
  const inner = Array.from({ length: cells + 1 }, (_, line) => line / cells);
  const shares = joints ? inner : [-SKIRT_OUT / TEXELS, ...inner, 1 + SKIRT_OUT / TEXELS];
  const centre = pointOf(site, square, 0.5, 0.5);
  const hem = (-SKIRT_DOWN * sideOf(site, square)) / TEXELS;
  const perImage = 2 ** (square.zoom - image.zoom);
  const [positions, uvs, indices]: number[][] = [[], [], []];
  const [vertices, isJoint] = [new Map<string, number>(), new Set(joints)];

  const vertexAt = ([across, down]: Vec2): number =>
    cached(vertices, `${across} ${down}`, () => {
      const [u, v] = [clamp(across, 0, 1), clamp(down, 0, 1)];
      const [x, , z] = subtract(pointOf(site, square, across, down), centre);
      positions.push(x, u === across && v === down ? 0 : hem, z);
      uvs.push((square.x + u) / perImage - image.x, (square.y + v) / perImage - image.y);
      return vertices.size;
    });
  const isPastRim = (vertex: number): boolean =>
    Math.hypot(positions[vertex * 3] + centre[0], positions[vertex * 3 + 2] + centre[2]) > RIM - 2;

  function addTriangle(...corners: Vec2[]): void {
    for (let at = 0; joints && at < 3; at++) {
      const [from, to, apex] = [0, 1, 2].map((step) => corners[(at + step) % 3]);
      const middle = midpointOf(from, to);
      if (!isJoint.has(`${middle}`)) continue;
      addTriangle(from, middle, apex);
      return addTriangle(middle, to, apex);
    }
    const triangle = corners.map(vertexAt);
    if (!triangle.every(isPastRim)) indices.push(...triangle);
  }

  for (let row = 1; row < shares.length; row++) {
    for (let column = 1; column < shares.length; column++) {
      const [west, east, north, south] = [shares[column - 1], shares[column], shares[row - 1], shares[row]];
      addTriangle([west, north], [west, south], [east, north]);
      addTriangle([east, north], [west, south], [east, south]);
    }
  }
  return new SquareMesh({
    positions: Float32Array.from(positions),
    centre,
    normals: Float32Array.from(positions, (_, at) => +(at % 3 === 1)),
    uvs: Float32Array.from(uvs),
    indices: Uint32Array.from(indices),
  });
}
