// Which walls and edges of a chart's box face a view. The box is the unit cube about the origin, under a transform.
import { project, type View, worldPerPixel } from '../camera/view.js';
import { AFFINE, invert, transform } from '../math/affine.js';
import type { Vec2, Vec3 } from '../math/types.js';
import { add, add2, dot, dot2, scale, subtract } from '../math/vectors.js';
import { unit2 } from './plates.js';

/** How far each wall is from the middle. */
export const WALL = 0.5;

export const withPart = (point: Vec3, axis: number, part: number): Vec3 => point.with(axis, part) as unknown as Vec3;

/** An edge on the box's outline, along which an axis is labelled. */
export interface Edge {
  /** Its point at 0 along the axis. */
  readonly origin: Vec3;
  /** The stretch of the axis that is in front of the eye, and the pixels of its ends. */
  readonly range: Vec2;
  readonly ends: readonly [Vec2, Vec2];
  /** On screen: square to the edge, and away from the box. */
  readonly outward: Vec2;
  /** In the box's space: the way that grid lines run as they reach the edge. */
  readonly gridward: Vec3;
}

export class BoxInView {
  /** For each axis, the end at which a wall stands: -1 or 1. The eye is on every wall's inner side, so walls are behind the data. */
  readonly walls: readonly number[];
  readonly #inverse: Float64Array;
  /** For each axis, the end whose face is seen from outside, or 0. */
  readonly #fronts: readonly number[];

  /** Undefined if the transform flattens the box. */
  static of(matrix: Float64Array, view: View): BoxInView | undefined {
    const inverse = new Float64Array(AFFINE);
    return invert(inverse, matrix) ? new BoxInView(matrix, inverse, view) : undefined;
  }

  constructor(
    readonly matrix: Float64Array,
    inverse: Float64Array,
    readonly view: View,
  ) {
    this.#inverse = inverse;
    const eye = view.orthographic ? transform(inverse, 0, scale(view.forward, -1), 0) : transform(inverse, 0, view.eye);
    const least = view.orthographic ? Math.hypot(...eye) * 1e-6 : WALL;
    this.#fronts = eye.map((part) => (Math.abs(part) > least ? Math.sign(part) : 0));
    this.walls = this.#fronts.map((front) => -front || -1);
  }

  #depthOf(point: Vec3): number {
    return dot(subtract(transform(this.matrix, 0, point), this.view.eye), this.view.forward);
  }

  pixelOf(point: Vec3): Vec2 {
    const { x, y } = project(this.view, transform(this.matrix, 0, point));
    return [x, y];
  }

  /** The world point that is seen at a pixel, and is as deep as a point of the box. */
  worldAt([x, y]: Vec2, point: Vec3): Vec3 {
    const { right, up, window, width, height, orthographic } = this.view;
    const spread = orthographic ? 1 : this.#depthOf(point);
    const [fromX, fromY] = this.pixelOf(point);
    const across = ((x - fromX) * (window.right - window.left) * spread) / width;
    const down = ((y - fromY) * (window.top - window.bottom) * spread) / height;
    return add(add(transform(this.matrix, 0, point), right, across), up, -down);
  }

  /** The same, in the box's space. */
  pointAt(pixel: Vec2, point: Vec3): Vec3 {
    return transform(this.#inverse, 0, this.worldAt(pixel, point));
  }

  /** A transform of the box's space that moves it some pixels' worth along the lines of sight, and so nowhere on screen. */
  setBack(pixels: number): number[] {
    const { view } = this;
    const share = worldPerPixel(view, 1) * pixels;
    const growth = view.orthographic ? 1 : 1 + share;
    const away = view.orthographic
      ? transform(this.#inverse, 0, view.forward, 0)
      : scale(transform(this.#inverse, 0, view.eye), -1);
    return [growth, 0, 0, 0, growth, 0, 0, 0, growth, ...scale(away, share)];
  }

  /** The edge to label an axis on: below the box, or else on its left, but not in line with one that is `taken`. None if it is seen end on. */
  edgeOf(axis: number, taken: readonly Edge[]): Edge | undefined {
    const [a, b] = [(axis + 1) % 3, (axis + 2) % 3];
    const edges = [this.#edgeBetween(axis, a, b), this.#edgeBetween(axis, b, a)].filter((edge) => !!edge);
    const merit = ({ outward, outward: [x, y] }: Edge): number =>
      y - 0.3 * x - (taken.some((other) => dot2(other.outward, outward) > 0.97) ? 2 : 0);
    return edges.sort((first, second) => merit(second) - merit(first))[0];
  }

  /** Where the wall across one axis meets the front face across another. */
  #edgeBetween(axis: number, wall: number, front: number): Edge | undefined {
    if (!this.#fronts[front]) return;
    const gridward = withPart([0, 0, 0], front, this.#fronts[front]);
    const origin = withPart(scale(gridward, WALL), wall, this.walls[wall] * WALL);
    const [first, last] = [-0.5, 0.5].map((at) => this.#depthOf(withPart(origin, axis, at)));
    const near = Math.max(this.view.near, this.view.orthographic ? -Infinity : Math.max(first, last) / 100);
    if (Math.max(first, last) <= near) return;
    const crossing = (near - first) / (last - first) - 0.5;
    const range: Vec2 = [first < near ? crossing : -0.5, last < near ? crossing : 0.5];
    const [from, to] = range.map((at) => this.pixelOf(withPart(origin, axis, at)));
    const [x, y] = unit2(add2(to, from, -1));
    const middle = withPart(origin, axis, (range[0] + range[1]) / 2);
    const inward = add2(this.pixelOf(add(middle, origin, -1e-3)), this.pixelOf(middle), -1);
    return { origin, range, ends: [from, to], gridward, outward: dot2(inward, [-y, x]) < 0 ? [-y, x] : [y, -x] };
  }
}
