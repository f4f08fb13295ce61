// Rays and regions against triangles, in the triangles' own space.
import { isClosed } from '../geometry/closed.js';
import type { Geometry } from '../geometry/geometry.js';
import { AFFINE, determinant, invert, normalized, transform, transformTransposed } from '../math/affine.js';
import { cached } from '../math/arrays.js';
import { volumeOf } from '../math/boxes.js';
import { clipPolygon } from '../math/polygons.js';
import type { Vec3 } from '../math/types.js';
import { cross, ORIGIN, scale, subtract } from '../math/vectors.js';
import { isSeeThrough } from '../scene/material.js';
import type { Store } from '../scene/store.js';
import { alphaOf } from '../values/color.js';
import { planesInto, planesTest, rayTest } from './box-tests.js';
import { type Cast, entryThroughCut, pointAlong, type Region } from './cast.js';
import { type BoxTest, Hierarchy, MAX_LINEAR_SEARCH } from './hierarchy.js';

/** A `Geometry`, or a posed copy of one. */
export type Triangles = Pick<Geometry, 'positions' | 'centre' | 'indices' | 'uvs'> &
  Partial<Pick<Geometry, 'translucent' | 'bounds' | 'values' | 'plain'>>;

/** Stands in for a size of 0, which has no inverse. */
export const THINNEST = 1e-7;

const hierarchies = new WeakMap<Triangles, Hierarchy>();
const matrix = new Float64Array(AFFINE);
const inverse = new Float64Array(AFFINE);

export const hierarchyOf = (mesh: Triangles): Hierarchy =>
  cached(hierarchies, mesh.plain ?? mesh, () => {
    const { positions: p, indices } = mesh;
    return new Hierarchy(indices.length / 3, (face, box) => {
      const a = indices[face * 3] * 3,
        b = indices[face * 3 + 1] * 3,
        c = indices[face * 3 + 2] * 3;
      for (let axis = 0; axis < 3; axis++) {
        const u = p[a + axis],
          v = p[b + axis],
          w = p[c + axis];
        box[axis] = u < v ? (u < w ? u : w) : v < w ? v : w;
        box[axis + 3] = u > v ? (u > w ? u : w) : v > w ? v : w;
      }
    });
  });

function eachFace(mesh: Triangles, test: () => BoxTest, limit: { readonly far: number }, visit: (face: number) => void): void {
  const count = mesh.indices.length / 3;
  if (count > MAX_LINEAR_SEARCH) return hierarchyOf(mesh).search(test(), limit, visit);
  for (let face = 0; face < count; face++) visit(face);
}

/** Gives what is scaled flat, such as a bar of no height, the inverse that a ray needs. */
function thickened(m: Float64Array): Float64Array {
  const axis = (at: number): Vec3 => [m[at % 9], m[(at % 9) + 1], m[(at % 9) + 2]];
  for (let at = 0; at < 9; at += 3) if (!axis(at).some(Boolean)) m.set(scale(cross(axis(at + 3), axis(at + 6)), THINNEST), at);
  return m;
}

const isOpaque = (mesh: Triangles, store: Store, row: number): boolean =>
  !isSeeThrough(store.style[row], !!mesh.translucent) && store.opacity[row] * alphaOf(store.colorOf(row)) === 1;

/** Whether a cut closes a row's solid. The page can ask to see inside with `double-sided`, but a file's word for that is often careless. */
export function isCapped(mesh: Triangles, store: Store, row: number): boolean {
  const { clip, capColor, doubleSided, material } = store.style[row];
  const closes =
    capColor === null ? material?.alphaMode !== 'MASK' && (!doubleSided || material?.doubleSided) : alphaOf(capColor);
  return !!clip && !!closes && isOpaque(mesh, store, row);
}

/** `toWorld` defaults to the row's content matrix. */
export function raycastGeometry(mesh: Triangles, cast: Cast, row: number, toWorld?: Float64Array): void {
  const { positions: p, indices, uvs, centre } = mesh;
  const { store, origin: from } = cast;
  const m = toWorld ?? store.contentMatrix(row, matrix, THINNEST);
  if (!invert(inverse, m) && !invert(inverse, thickened(m))) return;
  // Subtracting first keeps the detail of far-off shapes.
  const start = transform(inverse, 0, [from[0] - m[9], from[1] - m[10], from[2] - m[11]], 0);
  const [ox, oy, oz] = subtract(start, centre);
  const direction = transform(inverse, 0, cast.direction, 0);
  const [dx, dy, dz] = direction;
  const style = store.style[row];
  const { doubleSided } = style;
  const solid = isOpaque(mesh, store, row);
  const closed = !cast.all && isCapped(mesh, store, row) && isClosed(mesh);
  const bothSides = cast.all || doubleSided || closed || (!solid && !!style.clip && isClosed(mesh));
  const entry = closed && entryThroughCut(cast, row);
  // Past the cut: distances at which the ray leaves, and negated, those at which it enters. An edge gives the same one twice.
  const crossings = entry && new Set<number>();

  const report = (face: number, distance: number, u: number, v: number, normal: Vec3, front: boolean): void => {
    const mix = (list: ArrayLike<number>, stride: number, part: number): number => {
      const at = (corner: number): number => list[indices[face * 3 + corner] * stride + part];
      return at(0) + (at(1) - at(0)) * u + (at(2) - at(0)) * v;
    };
    cast.report({
      row,
      distance,
      point: pointAlong(cast, distance),
      normal: normalized(transformTransposed(inverse, 0, normal)),
      faceIndex: face,
      uv: uvs && [mix(uvs, 2, 0), mix(uvs, 2, 1)],
      value: mesh.values && mix(mesh.values.list, 1, 0),
      opaque: solid && (front || doubleSided),
    });
  };
  const boxTest = (): BoxTest => rayTest({ origin: [ox, oy, oz], direction });
  eachFace(mesh, boxTest, crossings ? { far: Infinity } : cast, (face) => {
    const a = indices[face * 3] * 3,
      b = indices[face * 3 + 1] * 3,
      c = indices[face * 3 + 2] * 3;
    const ux = p[b] - p[a],
      uy = p[b + 1] - p[a + 1],
      uz = p[b + 2] - p[a + 2];
    const vx = p[c] - p[a],
      vy = p[c + 1] - p[a + 1],
      vz = p[c + 2] - p[a + 2];
    const nx = uy * vz - uz * vy,
      ny = uz * vx - ux * vz,
      nz = ux * vy - uy * vx;
    const facing = -(dx * nx + dy * ny + dz * nz);
    if (facing === 0 || (facing < 0 && !bothSides)) return;
    const sx = ox - p[a],
      sy = oy - p[a + 1],
      sz = oz - p[a + 2];
    const qx = sy * dz - sz * dy,
      qy = sz * dx - sx * dz,
      qz = sx * dy - sy * dx;
    const u = (vx * qx + vy * qy + vz * qz) / facing;
    if (u < -1e-9) return;
    const v = -(ux * qx + uy * qy + uz * qz) / facing;
    if (v < -1e-9 || u + v > 1 + 1e-9) return;
    const distance = (sx * nx + sy * ny + sz * nz) / facing;
    if (crossings && distance > entry.distance * (1 - 1e-9)) crossings.add(Math.fround(facing > 0 ? -distance : distance));
    if (distance >= cast.near && distance <= cast.far && (facing > 0 || !closed))
      report(face, distance, u, v, [nx, ny, nz], facing > 0);
  });
  if (!crossings || [...crossings].reduce((sum, crossing) => sum + Math.sign(crossing), 0) < 1) return;
  // Of solids that overlap on the cut, the smallest shows.
  cast.report({ ...entry, opaque: true, order: -volumeOf(mesh.bounds) * Math.abs(determinant(m)) });
}

/** Of a triangle in the space of `matrix`. */
function worldNormal([a, b, c]: Vec3[]): Vec3 {
  const normal = cross(transform(matrix, 0, subtract(b, a), 0), transform(matrix, 0, subtract(c, a), 0));
  return normalized(scale(normal, determinant(matrix) < 0 ? -1 : 1));
}

/** Visits the faces that are not wholly outside one of some planes about the mesh's centre, until `visit` returns true. */
export function eachFaceInside(mesh: Triangles, planes: Float64Array, visit: (corners: Vec3[]) => boolean | void): boolean {
  const { positions: p, indices } = mesh;
  const limit = { far: 0 };
  const boxTest = (): BoxTest => planesTest(planes, ORIGIN);
  eachFace(mesh, boxTest, limit, (face) => {
    const a = indices[face * 3] * 3,
      b = indices[face * 3 + 1] * 3,
      c = indices[face * 3 + 2] * 3;
    for (let at = 0; at < planes.length; at += 4) {
      const x = planes[at],
        y = planes[at + 1],
        z = planes[at + 2],
        w = -planes[at + 3];
      const outside = x * p[a] + y * p[a + 1] + z * p[a + 2] < w && x * p[b] + y * p[b + 1] + z * p[b + 2] < w;
      if (limit.far || (outside && x * p[c] + y * p[c + 1] + z * p[c + 2] < w)) return;
    }
    if (visit([a, b, c].map((at): Vec3 => [p[at], p[at + 1], p[at + 2]]))) limit.far = -Infinity;
  });
  return !!limit.far;
}

export function geometryTouches(mesh: Triangles, region: Region, row: number, toWorld?: Float64Array): boolean {
  const { store, view, planes, accepts } = region;
  if (accepts && !isOpaque(mesh, store, row)) return false;
  matrix.set(toWorld ?? store.contentMatrix(row, matrix));
  matrix.set(transform(matrix, 0, mesh.centre), 9);
  const local = planesInto(matrix, planes, view.eye);
  return eachFaceInside(mesh, local, (corners) => {
    const [point] = clipPolygon(corners, local);
    return point && (!accepts || accepts(transform(matrix, 0, point), worldNormal(corners)));
  });
}
