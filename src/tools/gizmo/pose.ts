// Moves, turns and scales a node in its parent's space, through whichever properties it is placed by.
import { AFFINE, RADIANS, scaleAndMove, setEuler, setMatrix, setQuaternion, transform } from '../../math/affine.js';
import { tidy } from '../../math/tidy.js';
import type { Vec3, Vec4 } from '../../math/types.js';
import { add, BASIS, cross, distance, dot, ORIGIN, rotated, scale, subtract, UNIT } from '../../math/vectors.js';
import { tidySum } from './handle.js';

export interface Pose {
  readonly position: Vec3;
  readonly rotation: Vec3;
  readonly scale: Vec3;
  readonly quaternion: Vec4 | null;
  readonly matrix: readonly number[] | null;
}

export const mapped = (a: Vec3, each: (part: number, axis: number) => number): Vec3 => [
  each(a[0], 0),
  each(a[1], 1),
  each(a[2], 2),
];

export function affineOf({ matrix, quaternion, rotation, scale, position }: Pose): Float64Array {
  const local = new Float64Array(AFFINE);
  if (matrix) setMatrix(local, 0, matrix);
  else {
    if (quaternion) setQuaternion(local, 0, quaternion);
    else setEuler(local, 0, ...rotation);
    scaleAndMove(local, 0, scale, position);
  }
  return local;
}

const columnsOf = (affine: Float64Array): Vec3[] => BASIS.map((axis) => transform(affine, 0, axis, 0));

/** The ways that its own axes point, even where it is scaled by 0. */
export const axesOf = (pose: Pose): Vec3[] =>
  columnsOf(affineOf({ ...pose, scale: mapped(pose.scale, (part) => Math.sign(part) || 1) }));

export const scaleOf = (pose: Pose): Vec3 =>
  pose.matrix ? mapped(UNIT, (_, axis) => Math.hypot(...axesOf(pose)[axis])) : pose.scale;

const withColumns = (matrix: readonly number[], columns: Vec3[]): number[] =>
  matrix.map((part, at) => columns[at >> 2]?.[at & 3] ?? part);

/** Of all the angles that give these axes, the nearest to `near`, so that a turn about Y reads 0 120 0 and not 180 60 180. */
export function anglesOf([x, y, z]: readonly Vec3[], near: Vec3): Vec3 {
  const level = Math.hypot(x[0], x[1]);
  const aboutY = Math.atan2(-x[2], level);
  // At a quarter turn about Y, the other two turn about one line, so the last keeps its angle.
  const aboutZ = level > 1e-9 ? Math.atan2(x[1], x[0]) : near[2] * RADIANS;
  const side: Vec3 = [-Math.sin(aboutZ), Math.cos(aboutZ), 0];
  const aboutX = Math.atan2(-dot(z, side), dot(y, side));
  const nearest = (angles: Vec3): Vec3 =>
    mapped(scale(angles, 1 / RADIANS), (angle, axis) => tidy(angle + 360 * Math.round((near[axis] - angle) / 360), 1e5));
  const first = nearest([aboutX, aboutY, aboutZ]);
  const second = nearest([aboutX + Math.PI, Math.PI - aboutY, aboutZ + Math.PI]);
  const cost = (angles: Vec3): number => subtract(angles, near).reduce((sum, part) => sum + Math.abs(part), 0);
  return cost(second) < cost(first) ? second : first;
}

export function moved({ matrix, position }: Pose, by: Vec3): Partial<Pose> {
  const length = Math.hypot(...by);
  const shifted = (from: Vec3): Vec3 => mapped(from, (part, axis) => tidySum(part, tidy(by[axis], length)));
  if (!matrix) return { position: shifted(position) };
  return { matrix: [...matrix.slice(0, 12), ...shifted([matrix[12], matrix[13], matrix[14]]), 1] };
}

/** About a unit axis, by degrees. */
export function turned(pose: Pose, axis: Vec3, degrees: number): Partial<Pose> {
  const { matrix, quaternion, rotation } = pose;
  const angle = degrees * RADIANS;
  if (quaternion && !matrix) {
    const [x, y, z, w] = quaternion;
    const [half, cos] = [scale(axis, Math.sin(angle / 2)), Math.cos(angle / 2)];
    return { quaternion: [...add(add(cross(half, [x, y, z]), half, w), [x, y, z], cos), cos * w - dot(half, [x, y, z])] };
  }
  const columns = columnsOf(affineOf({ ...pose, scale: UNIT })).map((column) => rotated(column, axis, angle));
  return matrix ? { matrix: withColumns(matrix, columns) } : { rotation: anglesOf(columns, add(rotation, axis, degrees)) };
}

/** Each of `to` is a new part of `scaleOf`. */
export function scaled(pose: Pose, to: Vec3): Partial<Pose> {
  if (!pose.matrix) return { scale: to };
  const from = scaleOf(pose);
  const columns = axesOf(pose).map((column, axis) => scale(column, to[axis] / from[axis] || 1));
  return { matrix: withColumns(pose.matrix, columns) };
}

/** A turn or a scaling, with the move that keeps a point of the node's own space where it was. */
export function about(pose: Pose, pivot: Vec3, change: Partial<Pose>): Partial<Pose> {
  if (!distance(pivot, ORIGIN)) return change;
  const next = { ...pose, ...change };
  const [before, after] = [pose, next].map((each) => transform(affineOf(each), 0, pivot, 0));
  return { ...change, ...moved(next, subtract(before, after)) };
}
