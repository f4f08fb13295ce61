// Finds the clouds that are dense on the screen, and lays a grid of cells over them. Clouds that look alike share a grid.
import { project, worldPerPixel } from '../../src/camera/view.js';
import { AFFINE, transform } from '../../src/math/affine.js';
import { cached } from '../../src/math/arrays.js';
import { cornersOf } from '../../src/math/boxes.js';
import { clamp } from '../../src/math/vectors.js';
import type { PointCloud } from '../../src/points/cloud.js';
import { sampleDepths } from '../../src/points/depths.js';
import { MAX_FITTED_RADIUS, MIN_FITTED_RADIUS, SYMBOL_REACH } from '../../src/points/symbols.js';
import { greatestScale } from '../../src/scene/measure.js';
import { alphaOf } from '../../src/values/color.js';
import type { Frame } from '../frame.js';
import { MAX_WORDS } from '../memory/staged-buffer.js';
import { NEARNESS_STEPS } from './dense.wgsl.js';
import type { PointPart } from './pages.js';
import { FITTED, HAS_SIZES, IN_PIXELS, LEAST_RADIUS, symbolOf } from './points.wgsl.js';

/** Fewer points are quickly drawn as triangles, with no more shaders to compile. */
export const LEAST_POINTS = 100_000;
/** A grid costs about as much as triangles do when its samples read so many cells for each point. */
const READS_PER_POINT = 200;
/** It bounds a grid's memory, which is 8 bytes a cell. Two million points may fill a 1080p or 4K picture. */
const CELLS_PER_POINT = 5;
const MAX_CELLS = MAX_WORDS / 2;
/** In cells: the radius of the widest points that a grid holds; and of those that grow as they come nearer. */
const [MAX_RADIUS, MAX_GROWN_RADIUS] = [4, 3];
/** In pixels: the coarsest step of depth that will do. A stray point far from the rest can make it coarser. */
const MAX_DEPTH_STEP = 0.1;

/** A solid cloud, as one frame draws it. */
export interface Cloud {
  readonly row: number;
  readonly parts: readonly PointPart[];
  readonly features: number;
  /** The width of its points, in CSS pixels or its own units. */
  readonly size: number;
  /** Its place in `ORDER`. */
  readonly order: number;
}

/** A point's radius in the target's pixels is `unit` over its distance, kept from `least` to `most`. */
interface Radii {
  readonly unit: number;
  readonly least: number;
  readonly most: number;
}

/** Where a cloud's points lie: in the target's pixels, and along the view's direction. */
interface Extent {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
  readonly near: number;
  readonly far: number;
}

type Measured = Cloud & Extent & { readonly radii: Radii; readonly middle: number; readonly isLayered: boolean };

export interface Grid extends Extent, Radii {
  readonly clouds: readonly Cloud[];
  readonly points: number;
  /** A cell's side, in pixels. */
  readonly cell: number;
  /** In pixels: how far a point reaches, at most; and how far the cells go on past the sides. */
  readonly reach: number;
  readonly margin: number;
  readonly columns: number;
  readonly rows: number;
  /** Each sample looks at a square of so many cells a side. */
  readonly span: number;
  /** The radius past which a point is left to a triangle; and the clouds that may have such points. */
  readonly widest: number;
  readonly wide: readonly Cloud[];
}

const matrix = new Float64Array(AFFINE);

function measure(frame: Frame, cloud: Cloud): Measured {
  const { view } = frame;
  const { store } = frame.scene;
  const { row, size, features } = cloud;
  const ratio = frame.height / view.height;
  store.contentMatrix(row, matrix);
  const { bounds, positions } = store.content[row] as PointCloud;
  const corners = cornersOf(bounds!).map((corner) => project(view, transform(matrix, 0, corner)));
  const [xs, ys, depths] = (['x', 'y', 'depth'] as const).map((axis) => corners.map((corner) => corner[axis]));
  const [near, far] = [Math.max(Math.min(...depths), view.near), Math.min(Math.max(...depths), view.far)];
  // A box that reaches behind the eye may show anywhere.
  const beyond = view.orthographic || Math.min(...depths) > 0 ? 0 : Infinity;
  const [left, top] = [xs, ys].map((all) => Math.min(...all) * ratio - beyond);
  const [right, bottom] = [xs, ys].map((all) => Math.max(...all) * ratio + beyond);
  const unit = (size * ratio * (features & IN_PIXELS ? 1 : greatestScale(matrix) / worldPerPixel(view, 1))) / 2;
  const [low, most] = features & FITTED ? [MIN_FITTED_RADIUS * ratio, MAX_FITTED_RADIUS * ratio] : [0, Infinity];
  const least = clamp(LEAST_RADIUS, low, most);
  const fixed = clamp(unit, least, most);
  const radii = features & IN_PIXELS || view.orthographic ? { unit: 0, least: fixed, most: fixed } : { unit, least, most };
  const { middle = far, isLayered } = sampleDepths(positions, matrix, view);
  return { ...cloud, left, top, right, bottom, near, far, radii, middle, isLayered };
}

/** Its points lie at one depth, where the last is on top. */
export const isFlat = ({ near, far }: Extent): boolean => far - near <= Math.abs(far) * 1e-7;

const radiusAt = ({ unit, least, most }: Radii, distance: number): number => clamp(unit && unit / distance, least, most);

/** A cell is half a pixel wide; or a whole one, if its points are wide enough to hide the difference or `detail` allows it. */
const cellFor = ({ least }: Radii, detail: number): number => (detail >= 1 || (detail >= 0.5 && least >= 2) ? 1 : 0.5);

const widestFor = (radii: Radii, detail: number): number => cellFor(radii, detail) * (radii.unit ? MAX_GROWN_RADIUS : MAX_RADIUS);

const pointsIn = ({ parts }: Cloud): number => parts.reduce((sum, { quads }) => sum + quads, 0);

/** Undefined if triangles would be as quick, or if a grid could not tell the points' depths apart. */
function gridOver(frame: Frame, clouds: Measured[]): Grid | undefined {
  const [{ radii, features }] = clouds;
  const least = (side: keyof Extent): number => clouds.reduce((value, cloud) => Math.min(value, cloud[side]), Infinity);
  const most = (side: keyof Extent | 'middle'): number =>
    clouds.reduce((value, cloud) => Math.max(value, cloud[side]), -Infinity);
  const [near, far] = [least('near'), most('far')];
  const cell = cellFor(radii, frame.detail);
  const widest = widestFor(radii, frame.detail);
  const reach = Math.min(radiusAt(radii, near), widest) * (symbolOf(features) === 'triangle' ? SYMBOL_REACH.triangle : 1);
  const span = Math.ceil((2 * reach) / cell) + 1;
  const margin = Math.ceil(reach) + 1;
  const [left, top] = [least('left'), least('top')].map((side) => Math.max(Math.floor(side - reach), 0));
  const right = Math.min(Math.ceil(most('right') + reach), frame.width);
  const bottom = Math.min(Math.ceil(most('bottom') + reach), frame.height);
  const [width, height] = [right - left, bottom - top];
  const [columns, rows] = [width, height].map((side) => (side + 2 * margin) / cell);
  const points = clouds.reduce((sum, cloud) => sum + pointsIn(cloud), 0);
  const reads = width * height * frame.samples * span ** 2;
  const isDense = reads <= points * READS_PER_POINT && columns * rows <= Math.min(points * CELLS_PER_POINT, MAX_CELLS);
  if (!(points >= LEAST_POINTS && isDense && width > 0 && height > 0 && near <= far)) return;
  if ((far - near) / NEARNESS_STEPS > MAX_DEPTH_STEP * worldPerPixel(frame.view, most('middle'))) return;
  const wide = clouds.filter((cloud) => radiusAt(radii, cloud.near) > widest);
  const extent = { left, top, right, bottom, near, far };
  return { clouds, points, ...radii, ...extent, cell, reach, margin, columns, rows, span, widest, wide };
}

/** A grid keeps each cell's nearest point, which stands for the others only if all are flat, of one size, and sure to show. */
function fitsGrid({ scene }: Frame, { row, features, size }: Cloud): boolean {
  const colormap = scene.store.mapping.rows.get(row)?.colormap;
  const hidesSome = colormap?.settings.log && !alphaOf(colormap.unknown);
  return size > 0 && !(features & HAS_SIZES) && symbolOf(features) !== 'sphere' && !hidesSome;
}

export function gridsOver(frame: Frame, clouds: readonly Cloud[]): Grid[] {
  const { view, width, height, detail } = frame;
  const isStretched = Math.abs((width * view.height) / (height * view.width) - 1) > 0.02;
  if (detail < 0.25 || isStretched || clouds.reduce((sum, cloud) => sum + pointsIn(cloud), 0) < LEAST_POINTS) return [];
  const alike = new Map<string, Measured[]>();
  for (const cloud of clouds) {
    if (!fitsGrid(frame, cloud)) continue;
    const measured = measure(frame, cloud);
    const { radii, middle, far, isLayered } = measured;
    // Most of its points would be left to triangles anyway.
    if (radiusAt(radii, middle) > widestFor(radii, detail)) continue;
    // A grid can keep the order of points only if all of its own lie at one depth.
    if (isLayered && !isFlat(measured)) continue;
    const layer = isFlat(measured) && Math.fround(far);
    cached(alike, `${[cloud.features, cloud.order, Math.fround(radii.unit), radii.least, layer]}`, () => []).push(measured);
  }
  return [...alike.values()].flatMap((group) => gridOver(frame, group) ?? []);
}
