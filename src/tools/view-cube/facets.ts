// A cube with its edges and corners cut off, in a space whose axes point to the world's right, top and front.
import { compass } from '../../camera/camera.js';
import { SIDES } from '../../camera/moves.js';
import { isMirrored, type View } from '../../camera/view.js';
import { normalized } from '../../math/affine.js';
import type { Vec2, Vec3 } from '../../math/types.js';
import { across, add, clamp, cross, dot, scale } from '../../math/vectors.js';

export interface Facet {
  /** Each part is -1, 0 or 1: the side that it is seen from, as `lookFrom` takes it. */
  readonly side: Vec3;
  readonly normal: Vec3;
  /** Such as `top` or `top front right`. */
  readonly name: string;
  /** In order round it. */
  readonly corners: readonly Vec3[];
}

/** With every order and sign, these are its vertices. A face reaches the second, and an edge the third. */
const PARTS: Vec3 = [1, 0.74, 0.54];
/** In half sides. */
export const RADIUS = Math.hypot(...PARTS);

const every = (values: number[]): Vec3[] => values.flatMap((x) => values.flatMap((y) => values.map((z): Vec3 => [x, y, z])));

const VERTICES = every([...PARTS, ...scale(PARTS, -1)]).filter((vertex) => new Set(vertex.map(Math.abs)).size === 3);
const NAMES = ['top', 'bottom', 'front', 'back', 'left', 'right'] as const;

/** What is up on a facet that is seen square on: the top, or on the top and bottom what `lookFrom` makes it. */
export const upOn = (normal: Vec3): Vec3 => across([0, 1, 0], normal) ?? [0, 0, -normal[1]];

function facetOf(side: Vec3): Facet {
  const normal = normalized(side);
  const height = Math.max(...VERTICES.map((vertex) => dot(vertex, normal)));
  const up = upOn(normal);
  const angleOf = (vertex: Vec3): number => Math.atan2(dot(vertex, up), dot(vertex, cross(up, normal)));
  const corners = VERTICES.filter((vertex) => dot(vertex, normal) > height - 1e-9).sort((a, b) => angleOf(a) - angleOf(b));
  return { side, normal, corners, name: NAMES.filter((name) => dot(SIDES[name], side) > 0).join(' ') };
}

export const FACETS: readonly Facet[] = every([-1, 0, 1])
  .filter((side) => side.some(Boolean))
  .map(facetOf);

/** In pixels: half a side, the gap between the cube and the view's border, and how far past its outline a press still counts. */
const HALF_SIDE = 34;
const MARGIN = 10;
const REACH = 4;
/** In a view with a shorter side than this, it shrinks in step, down to two thirds. */
const ROOMY = 300;

/** How far a point is outside a convex polygon; 0 inside. */
function distanceTo(polygon: readonly Vec2[], [x, y]: Vec2): number {
  let [nearest, turns] = [Infinity, 0];
  polygon.forEach(([fromX, fromY], at) => {
    const [toX, toY] = polygon[(at + 1) % polygon.length];
    const [alongX, alongY, offX, offY] = [toX - fromX, toY - fromY, x - fromX, y - fromY];
    const share = clamp((offX * alongX + offY * alongY) / (alongX ** 2 + alongY ** 2) || 0, 0, 1);
    nearest = Math.min(nearest, Math.hypot(offX - alongX * share, offY - alongY * share));
    turns += Math.sign(alongX * offY - alongY * offX);
  });
  return Math.abs(turns) === polygon.length ? 0 : nearest;
}

/** The cube as one view shows it, with no perspective. */
export class CubeInView {
  /** The view's axes, in the cube's space. `back` points at the eye. */
  readonly right: Vec3;
  readonly up: Vec3;
  readonly back: Vec3;
  readonly mirrored: boolean;
  /** In pixels. */
  readonly halfSide: number;
  readonly centre: Vec2;
  /** Those that face the eye. */
  readonly facets: readonly Facet[];

  /** `anchor` is where it sits, in parts of the view's width and height. */
  constructor(view: View, pole: Vec3, anchor: Vec2) {
    const { right, front } = compass(pole);
    const inCube = (axis: Vec3): Vec3 => [dot(axis, right), dot(axis, pole), dot(axis, front)];
    [this.right, this.up, this.back] = [view.right, view.up, scale(view.forward, -1)].map(inCube);
    this.mirrored = isMirrored(view);
    const shrunk = clamp(Math.min(view.width, view.height) / ROOMY, 2 / 3, 1);
    this.halfSide = HALF_SIDE * shrunk;
    const inset = (HALF_SIDE * RADIUS + MARGIN) * shrunk;
    // The middle of a pixel, so that seen square on its lines are sharp.
    const place = (length: number, share: number): number => Math.floor(inset + (length - 2 * inset) * share) + 0.5;
    this.centre = [place(view.width, anchor[0]), place(view.height, anchor[1])];
    this.facets = FACETS.filter(({ normal }) => dot(normal, this.back) > 1e-3);
  }

  readonly pixelOf = (point: Vec3): Vec2 => [
    this.centre[0] + dot(point, this.right) * this.halfSide,
    this.centre[1] - dot(point, this.up) * this.halfSide,
  ];

  facetAt(pixel: Vec2): Facet | undefined {
    const distances = this.facets.map(({ corners }) => distanceTo(corners.map(this.pixelOf), pixel));
    const least = Math.min(...distances);
    return least <= REACH ? this.facets[distances.indexOf(least)] : undefined;
  }

  /** The facet that is most nearly square on. */
  get facing(): Facet {
    return nearestOf(FACETS, this.back);
  }

  /** The next facet from that one, to the right and up on screen. */
  neighbour(right: number, up: number): Facet {
    const { facing } = this;
    const way = add(scale(this.right, right), this.up, up);
    // Sideways it keeps its level, so that steps go round the pole, and do not slide down to the horizon.
    const level = right && (facing.side[0] || facing.side[2]) ? facing.side[1] : undefined;
    const next = FACETS.filter(
      (each) => each !== facing && (level ?? each.side[1]) === each.side[1] && (!right || each.side[0] || each.side[2]),
    );
    return nearestOf(next, add(facing.normal, way));
  }
}

const nearestOf = (facets: readonly Facet[], direction: Vec3): Facet =>
  facets.reduce((best, each) => (dot(each.normal, direction) > dot(best.normal, direction) ? each : best));
