import type { Geometry } from '../geometry/geometry.js';
import { AFFINE, invert, normalized, transform, transformTransposed } from '../math/affine.js';
import { type Cast, pointAlong } from './cast.js';

const inverse = new Float64Array(AFFINE);

export function raycastGeometry({ positions: p, indices, uvs, centre }: Geometry, cast: Cast, row: number): void {
  if (!invert(inverse, cast.store.contentMatrix(row, inverse, 1e-7))) return;
  const [ox, oy, oz] = transform(inverse, 0, cast.origin).map((value, axis) => value - centre[axis]);
  const [dx, dy, dz] = transform(inverse, 0, cast.direction, 0);
  const bothSides = cast.all || cast.store.style[row].doubleSided;
  for (let at = 0; at < indices.length; at += 3) {
    const a = indices[at] * 3, b = indices[at + 1] * 3, c = indices[at + 2] * 3;
    const ux = p[b] - p[a], uy = p[b + 1] - p[a + 1], uz = p[b + 2] - p[a + 2];
    const vx = p[c] - p[a], vy = p[c + 1] - p[a + 1], vz = p[c + 2] - p[a + 2];
    const nx = uy * vz - uz * vy, ny = uz * vx - ux * vz, nz = ux * vy - uy * vx;
    const facing = -(dx * nx + dy * ny + dz * nz);
    if (facing === 0 || (facing < 0 && !bothSides)) continue;
    const sx = ox - p[a], sy = oy - p[a + 1], sz = oz - p[a + 2];
    const qx = sy * dz - sz * dy, qy = sz * dx - sx * dz, qz = sx * dy - sy * dx;
    const u = (vx * qx + vy * qy + vz * qz) / facing;
    const v = -(ux * qx + uy * qy + uz * qz) / facing;
    const distance = (sx * nx + sy * ny + sz * nz) / facing;
    if (u < -1e-9 || v < -1e-9 || u + v > 1 + 1e-9 || distance < cast.near || distance > cast.far) continue;
    const mix = (part: number): number =>
      uvs![indices[at] * 2 + part] * (1 - u - v) + uvs![indices[at + 1] * 2 + part] * u + uvs![indices[at + 2] * 2 + part] * v;
    const normal = normalized(transformTransposed(inverse, 0, [nx, ny, nz]));
    cast.report({ row, distance, point: pointAlong(cast, distance), normal, faceIndex: at / 3, uv: uvs && [mix(0), mix(1)] });
  }
}
