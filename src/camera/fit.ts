// Frames content that is known only by its support function. Nothing is projected, so it may be behind the eye.
import { cached } from '../math/arrays.js';
import { reachOfPoints } from '../math/boxes.js';
import type { Reach, Vec2, Vec3 } from '../math/types.js';
import { add, clamp, dot, scale, subtract } from '../math/vectors.js';
import type { Store } from '../scene/store.js';
import { distanceOf, forwardOf, viewOf, type Camera, type Constraints } from './camera.js';
import { scaledLens } from './lens.js';
import { zoom } from './moves.js';
import { alongAxes, frustumPlanes, type View } from './view.js';

interface FitOptions {
  /** Pixels kept clear on each side; by default 5% of the shorter side. */
  readonly padding?: number;
  /** Fill the view on both axes. */
  readonly stretch?: boolean;
  /** Only move the camera, also when it is orthographic. */
  readonly keepLens?: boolean;
}

/** The content against one axis of the screen, in the camera's space. */
interface Axis {
  /** The middle and half size of the padded window. */
  readonly centre: number;
  readonly half: number;
  /** The greatest `side * (offset - slope * depth)` of any point. */
  readonly reach: (side: 1 | -1, slope: number) => number;
}

/** Where the eye stands for the content to touch both sides of a perspective window of this half size. */
function touching({ centre, reach }: Axis, half: number): { gap: number; offset: (depth: number) => number } {
  const high = reach(1, centre + half);
  const low = -reach(-1, centre - half);
  // The eye is at depth `gap / (2 * half)`.
  return { gap: low - high, offset: (depth) => (high + low) / 2 + centre * depth };
}

/**
 * The half size that the content fills from an eye at `depth`, and the offset that centres it there. The two sides touch at
 * different depths, so this is the root of a concave, piecewise linear function, which the secant method reaches exactly.
 */
function centred(axis: Axis, depth: number): { half: number; offset: number } {
  let [last, lastSlack, half] = [0, touching(axis, 0).gap, axis.half];
  for (let step = 0; ; step++) {
    const { gap, offset } = touching(axis, half);
    const slack = gap - 2 * half * depth;
    const change = (slack * (half - last)) / (slack - lastSlack);
    if (step > 63 || !Number.isFinite(change) || Math.abs(change) < axis.half * 1e-10) return { half, offset: offset(depth) };
    [last, lastSlack, half] = [half, slack, half - change];
  }
}

/** The content centred, and tight on one axis. The direction is kept; with no content, so is all else. */
export function fit(camera: Camera, constraints: Constraints, content: Reach, options: FitOptions = {}): Camera {
  const { padding, stretch, keepLens } = options;
  const view = viewOf(camera, constraints);
  // Each answer may take a walk over the whole scene.
  const known = new Map<string, number>();
  const reach = (x: number, y: number, z: number): number =>
    cached(known, `${x} ${y} ${z}`, () => {
      const direction = alongAxes(view, x, y, z);
      return content(...direction) - dot(direction, view.eye);
    });
  const farthest = reach(0, 0, 1);
  if (!Number.isFinite(farthest)) return camera;
  const nearest = -reach(0, 0, -1);
  const { left, right, bottom, top } = view.window;
  const margin = padding ?? Math.min(constraints.width, constraints.height) * 0.05;
  const [across, upwards] = (!stretch && constraints.margins) || [];
  const axisOf = (x: number, y: number, low: number, high: number, pixels: number, [before, after]: Vec2 = [0, 0]): Axis => ({
    centre: (low + high) / 2 + ((high - low) * (before - after)) / 2 / pixels,
    half: (high - low) * Math.max(0.5 - (margin + (before + after) / 2) / pixels, 0.5 / pixels),
    reach: (side, slope) => reach(side * x, side * y, -side * slope),
  });
  const axes = [axisOf(1, 0, left, right, constraints.width, across), axisOf(0, 1, bottom, top, constraints.height, upwards)];
  const spans = axes.map(({ reach }) => [-reach(-1, 0), reach(1, 0)]);
  const breadth = Math.hypot(...spans.map(([low, high]) => high - low));
  const size = Math.hypot(breadth, farthest - nearest);
  // Below this, a size is only rounding: the content is a point, or a line seen end on.
  const noise = size * 1e-9 + Math.hypot(...view.eye, farthest) * 1e-14;
  const middle = (nearest + farthest) / 2;
  // Where the distance is free it is kept, so long as it clears the content and depths still tell its parts apart.
  let depth = middle - (size > noise ? clamp(distanceOf(camera), size, size * 1e3) : distanceOf(camera));
  let offsets: number[];
  let fitted = camera;

  if (camera.orthographic) {
    const fills = spans.map(([low, high], index) => (high - low > noise ? (high - low) / 2 / axes[index].half : 0));
    const even = Math.max(...fills) || 1;
    const by = fills.map((fill) => (keepLens ? 1 : (stretch && fill) || even));
    fitted = { ...camera, lens: scaledLens(camera.lens, by[0], by[1]) };
    offsets = spans.map(([low, high], index) => (low + high) / 2 - axes[index].centre * by[index]);
  } else {
    const tight = Math.min(...axes.map((axis) => touching(axis, axis.half).gap / (2 * axis.half)));
    // A spike aimed at the camera would fit tightly with its tip in the eye.
    if (size > noise) depth = nearest - tight > Math.max(size * 1e-4, noise) ? tight : nearest - size / 2;
    const found = axes.map((axis) => centred(axis, depth));
    const [byX, byY] = found.map(({ half }, index) => (half > axes[index].half * 1e-6 ? axes[index].half / half : 1));
    if (stretch) fitted = zoom(camera, constraints, byX, byY);
    offsets = found.map(({ offset }) => offset);
  }

  const position = add(view.eye, alongAxes(view, offsets[0], offsets[1], depth));
  const { near, far } = camera;
  return {
    ...fitted,
    position,
    target: add(position, view.forward, middle - depth),
    near: near !== null && near > (nearest - depth) * 0.99 ? (nearest - depth) / 2 : near,
    far: far !== null && far < (farthest - depth) * 1.01 ? (farthest - depth) * 2 : far,
  };
}

/** As `fit`, but the camera keeps its target: it frames the content together with its mirror image in the line of sight. */
export function fitAboutTarget(camera: Camera, constraints: Constraints, content: Reach, options?: FitOptions): Camera {
  const { target } = camera;
  const forward = forwardOf(camera);
  const both: Reach = (...direction) => {
    const mirrored = subtract(scale(forward, 2 * dot(direction, forward)), direction);
    const own = content(...direction);
    if (own === -Infinity) return own;
    return Math.max(own, content(...mirrored) + dot(subtract(direction, mirrored), target), dot(direction, target));
  };
  const even = (sides: Vec2): Vec2 => [Math.max(...sides), Math.max(...sides)];
  const { margins } = constraints;
  const fitted = fit(camera, { ...constraints, margins: margins && [even(margins[0]), even(margins[1])] }, both, options);
  // An off-centre lens centres the target from beside it.
  const ahead = add(fitted.position, forward, dot(subtract(target, fitted.position), forward));
  return { ...fitted, target: camera.lens.x || camera.lens.y ? ahead : target };
}

/** True when none of the content lies beyond a side of the view or behind the eye. */
export function isInView(view: View, content: Reach): boolean {
  const planes = frustumPlanes({ ...view, near: 0 });
  return [0, 4, 8, 12, 16].every((at) => {
    const outward: Vec3 = [-planes[at], -planes[at + 1], -planes[at + 2]];
    return content(...outward) - dot(outward, view.eye) <= planes[at + 3];
  });
}

/** Gives the corners of a label, in the world, as they would lie in a view. */
export type Corners = (view: View) => number[];

/** What a fit frames. `cutBy` lists the pixel-sized labels that a side of a view cuts. */
export type FitContent = Reach & { cutBy?(view: View): Corners[] };

/** Each refit shrinks what is still cut by the labels' share of the view. */
const REFITS = 5;

export function withLabels(store: Store, rows: Iterable<number>, reach: Reach): FitContent {
  const cutBy = (view: View): Corners[] => {
    const cut: Corners[] = [];
    for (const row of rows) {
      const corners = store.shown(row)?.cutBy?.(store, row, view);
      if (corners) cut.push(corners);
    }
    return cut;
  };
  return Object.assign(reach, { cutBy });
}

/** Labels sized in pixels take no room in the world, so a fit makes room for them only where it would cut them off. */
export function fitWithLabels(content: FitContent, constraints: Constraints, fitTo: (reach: Reach) => Camera): Camera {
  let camera = fitTo(content);
  const cut = content.cutBy?.(viewOf(camera, constraints)) ?? [];
  for (let step = 0; cut.length && step < REFITS; step++) {
    const view = viewOf(camera, constraints);
    const points = cut.flatMap((corners) => corners(view));
    camera = fitTo((x, y, z) => Math.max(content(x, y, z), reachOfPoints(points, x, y, z)));
  }
  return camera;
}
