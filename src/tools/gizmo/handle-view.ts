// How a handle is seen in one view.
import { project, type View, worldPerPixel } from '../../camera/view.js';
import { normalized } from '../../math/affine.js';
import type { Vec2, Vec3 } from '../../math/types.js';
import { across, add, add2, cross, dot, scale, subtract } from '../../math/vectors.js';
import { pixelOf } from '../sketch.js';
import type { Handle } from './handle.js';

/** An axis is too near to the line of sight to follow when less than this share of its length shows. */
export const LEAST_SHOWN = 0.17;

export class HandleView {
  /** The handle's origin on screen, and the way from there to the eye. */
  readonly centre: Vec2;
  readonly toEye: Vec3;
  /** The world length of a pixel of the handle. */
  readonly unit: number;
  /** False if the handle is behind the eye. */
  readonly inFront: boolean;

  /** A drag keeps the `unit` that it began with, so that the point which was grabbed stays under the pointer. */
  constructor(
    readonly handle: Handle,
    readonly view: View,
    unit?: number,
  ) {
    const { x, y, depth } = project(view, handle.origin);
    this.centre = [x, y];
    this.toEye = view.orthographic ? scale(view.forward, -1) : normalized(subtract(view.eye, handle.origin));
    this.unit = unit ?? worldPerPixel(view, depth);
    this.inFront = view.orthographic || depth > Math.max(view.near, this.unit * handle.reach);
  }

  /** The pixel of the point that lies so many of the handle's pixels from its origin, along a world vector. */
  at(vector: Vec3, pixels: number): Vec2 {
    return pixelOf(this.view, add(this.handle.origin, vector, pixels * this.unit));
  }

  /** The way that a world direction runs on screen, of unit length; up, if it points at the eye. */
  way(direction: Vec3): Vec2 {
    const [x, y] = add2(this.at(direction, 1), this.centre, -1);
    const length = Math.hypot(x, y);
    return length > 1e-4 ? [x / length, y / length] : [0, -1];
  }

  /** From 0 for a direction that points at the eye, to 1 for one that lies across the view. */
  shown(direction: Vec3): number {
    return Math.hypot(...cross(direction, this.toEye));
  }

  /** Of the plane of the handle's first two directions. */
  get normal(): Vec3 {
    const [from, to] = this.handle.directions;
    return normalized(cross(from, to));
  }

  /** From 0 if that plane is seen edge on, to 1 if square on. */
  get facing(): number {
    return Math.abs(dot(this.normal, this.toEye));
  }

  /** Two unit directions at right angles in that plane, in the order of a turn. The first is the nearest to the eye. */
  get ringAxes(): [Vec3, Vec3] {
    const near = across(this.toEye, this.normal) ?? this.handle.directions[0];
    return [near, cross(this.normal, near)];
  }
}
