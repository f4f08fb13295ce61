// The rectangle of a view that some rows cover.
import type { Reach, Rect } from '../math/types.js';
import { dot } from '../math/vectors.js';
import { reachOf } from '../scene/measure.js';
import type { Store } from '../scene/store.js';
import { alongAxes, type View } from './view.js';

/** Left, top, right and bottom, in pixels. */
type Sides = ArrayLike<number>;

function sidesOfReach(view: View, content: Reach): Sides | undefined {
  const reach = (x: number, y: number, z: number): number => {
    const direction = alongAxes(view, x, y, z);
    return content(...direction) - dot(direction, view.eye);
  };
  const [nearest, farthest] = [-reach(0, 0, -1), reach(0, 0, 1)];
  if (!(farthest > (view.orthographic ? -Infinity : 0))) return undefined;
  // What passes beside the eye has no end on screen.
  if (!view.orthographic && nearest <= 0) return [0, 0, view.width, view.height];
  /** In perspective it is the slope at which a plane through the eye touches the content, which the secant method finds from below. */
  const extent = (x: number, y: number): number => {
    const most = reach(x, y, 0);
    if (view.orthographic) return most;
    let slope = Math.min(most / nearest, most / farthest);
    let [last, lastGap] = [slope - 1, reach(x, y, 1 - slope)];
    for (let step = 0, gap; step < 16 && (gap = reach(x, y, -slope)) > farthest * 1e-9; step++)
      [last, lastGap, slope] = [slope, gap, slope + (gap * (slope - last)) / (lastGap - gap)];
    return slope;
  };
  const { left, right, bottom, top } = view.window;
  const across = (at: number): number => ((at - left) / (right - left)) * view.width;
  const down = (at: number): number => ((top - at) / (top - bottom)) * view.height;
  return [across(-extent(-1, 0)), down(extent(0, 1)), across(extent(1, 0)), down(-extent(0, -1))];
}

/** Undefined if the subtrees show nothing, or are behind the eye. */
export function screenRectOf(store: Store, roots: readonly number[], view: View): Rect | undefined {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  const add = (sides: Sides | undefined): void => {
    if (!sides) return;
    [left, right] = [Math.min(left, sides[0], sides[2]), Math.max(right, sides[0], sides[2])];
    [top, bottom] = [Math.min(top, sides[1], sides[3]), Math.max(bottom, sides[1], sides[3])];
  };
  const inWorld = store.subtrees(roots).filter((row) => {
    const content = store.shown(row);
    add(content?.screenSides?.(store, row, view));
    return content && !content.screenSides;
  });
  add(sidesOfReach(view, reachOf(store, inWorld, true)));
  return left <= right ? { x: left, y: top, width: right - left, height: bottom - top } : undefined;
}
