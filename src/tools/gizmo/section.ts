// The faces and handles of a node's clipping planes: one plane that slides and tilts, or the sides of a box.
import { AFFINE, invert, normalized, RADIANS, transform, transformTransposed } from '../../math/affine.js';
import { centreOf, reachOfBounds } from '../../math/boxes.js';
import { clipPolygon } from '../../math/polygons.js';
import { tidy } from '../../math/tidy.js';
import type { Bounds, Vec3 } from '../../math/types.js';
import { across, add, BASIS, cross, distance, dot, ORIGIN, rotated, scale } from '../../math/vectors.js';
import { MAX_PLANES } from '../../scene/clip.js';
import { AXIS_NAMES, type Handle, othersOf, tidySum } from './handle.js';
import { mapped } from './pose.js';
import type { GizmoSettings } from './transform-handles.js';

export interface SectionTarget {
  /** From the node's space, which the rest is in, to the world. */
  readonly world: Float64Array;
  readonly bounds: Bounds;
  /** Four numbers each, as in `clip`. */
  readonly planes: readonly number[];
  /** A lone plane's handles are where it comes nearest to this point. */
  readonly anchor: Vec3;
}

export interface Face {
  /** In world space, like the normal, which points to what is cut away. */
  readonly corners: readonly Vec3[];
  readonly normal: Vec3;
  /** The one that slides it, unless `axes` leaves that out. */
  readonly grip?: Handle;
}

/** With a unit normal. `length` is that of the normal as written. */
type Plane = { readonly normal: Vec3; readonly offset: number; readonly length: number };

// Shares of the bounds' diagonal.
/** Round the content, so that a face which cuts nothing yet is clear of it. */
const MARGIN = 0.02;
/** Opposite faces stay this far apart. */
const THINNEST = 0.001;
/** A box is shown whole unless it is this large. */
const WIDEST = 100;

const TILT_REACH = 62;
/** In degrees, where slides have a step. */
const TILT_STEP = 5;

const mainAxisOf = (normal: Vec3): number => normal.map(Math.abs).indexOf(Math.max(...normal.map(Math.abs)));

const sizeOf = ({ min, max }: Bounds): number => distance(min, max) || 1;

/** What a node with no `clip` is given at the first drag. They cut nothing: a box round it, or for one axis a plane at its end. */
export function planesAround(bounds: Bounds, axes: readonly number[]): number[] {
  const normals = axes.length > 1 ? BASIS.flatMap((axis) => [axis, scale(axis, -1)]) : [BASIS[axes[0]]];
  return normals.flatMap((normal) => [...normal, tidySum(reachOfBounds(bounds, ...normal), sizeOf(bounds) * MARGIN)]);
}

function planesOf(numbers: readonly number[]): Plane[] {
  return Array.from({ length: numbers.length / 4 }, (_, index) => {
    const [x, y, z, d] = numbers.slice(index * 4);
    const length = Math.hypot(x, y, z);
    return { normal: normalized([x, y, z]), offset: d / length, length };
  });
}

const nearestOn = ({ normal, offset }: Plane, point: Vec3): Vec3 => add(point, normal, offset - dot(normal, point));

/** The part of a plane that covers the bounds, less what the others cut away. */
function cornersOf(plane: Plane, planes: readonly Plane[], bounds: Bounds): readonly Vec3[] {
  const { normal } = plane;
  const middle = centreOf(bounds);
  const margin = sizeOf(bounds) * (planes.length === MAX_PLANES ? WIDEST : MARGIN);
  const first = across(BASIS[othersOf(mainAxisOf(normal))[0]], normal)!;
  const [u, v] = [first, cross(normal, first)].map((side) =>
    scale(side, reachOfBounds(bounds, ...side) - dot(side, middle) + margin),
  );
  const corners = [0, 1, 3, 2].map((at) => add(add(nearestOn(plane, middle), u, at & 1 ? 1 : -1), v, at & 2 ? 1 : -1));
  const others = planes.flatMap((other) => (other === plane ? [] : [...scale(other.normal, -1), other.offset]));
  return clipPolygon(corners, Float64Array.from(others));
}

function gripOf(cutting: SectionTarget, planes: readonly Plane[], index: number, centre: Vec3, step: number | null): Handle {
  const { normal, offset, length } = planes[index];
  const axis = mainAxisOf(normal);
  const direction = transform(cutting.world, 0, normal, 0);
  const opposites = planes.filter((other) => dot(other.normal, normal) < 1e-9 - 1);
  const least = Math.min(Math.max(...opposites.map((other) => -other.offset)) + sizeOf(cutting.bounds) * THINNEST, offset);
  const side = `${normal[axis] < 0 ? '−' : '+'}${AXIS_NAMES[axis]}`;
  return {
    name: planes.length > 1 ? `Slide cut ${index + 1}, ${side}` : 'Slide the cut',
    shape: 'grip',
    axis,
    origin: transform(cutting.world, 0, centre),
    directions: [normalized(direction)],
    reach: 0,
    value: offset,
    step,
    ofBox: planes.length > 1,
    edit([amount]) {
      const change = Math.max(amount / Math.hypot(...direction), least - offset);
      return { clip: cutting.planes.with(index * 4 + 3, tidySum(cutting.planes[index * 4 + 3], change * length)) };
    },
  };
}

function tiltHandles({ world }: SectionTarget, { normal }: Plane, centre: Vec3, { axes, step }: GizmoSettings): Handle[] {
  const toTurning = new Float64Array(AFFINE);
  invert(toTurning, world);
  const tilts = axes.filter((axis) => axis !== mainAxisOf(normal));
  return tilts.map((axis) => {
    const hinge = across(BASIS[axis], normal)!;
    const [from, to] = othersOf(axis);
    return {
      name: `Tilt the cut about ${AXIS_NAMES[axis]}`,
      shape: 'ring',
      axis,
      origin: transform(world, 0, centre),
      directions: [normal, cross(hinge, normal)].map((side) => normalized(transform(world, 0, side, 0))),
      reach: TILT_REACH,
      value: Math.atan2(normal[to], normal[from]) / RADIANS,
      step: step && TILT_STEP,
      toTurning,
      edit([degrees]) {
        const tilted = mapped(rotated(normal, hinge, degrees * RADIANS), (part) => tidy(part, 1));
        return { clip: [...tilted, dot(tilted, centre)] };
      },
    };
  });
}

/** `centre` is where a lone plane's handles are, in the node's space. */
export function sectionOf(cutting: SectionTarget, settings: GizmoSettings): { faces: Face[]; handles: Handle[]; centre?: Vec3 } {
  const inverse = new Float64Array(AFFINE);
  if (!invert(inverse, cutting.world)) return { faces: [], handles: [] };
  const planes = planesOf(cutting.planes);
  const centre = planes.length === 1 ? nearestOn(planes[0], cutting.anchor) : undefined;
  const faces = planes.flatMap((plane, index): Face[] => {
    const corners = cornersOf(plane, planes, cutting.bounds);
    if (corners.length < 3) return [];
    const middle = centre ?? corners.reduce((sum, corner) => add(sum, corner, 1 / corners.length), ORIGIN);
    const slides = centre || settings.axes.includes(mainAxisOf(plane.normal));
    const grip = slides ? gripOf(cutting, planes, index, middle, settings.step) : undefined;
    const normal = transformTransposed(inverse, 0, plane.normal);
    return [{ corners: corners.map((corner) => transform(cutting.world, 0, corner)), normal, grip }];
  });
  const tilts = centre ? tiltHandles(cutting, planes[0], centre, settings) : [];
  return { faces, handles: [...faces.flatMap(({ grip }) => grip ?? []), ...tilts], centre };
}
