// Labels sized in pixels take no room in the world, so a fit makes room for them only where it would cut them off.
import { reachOfPoints } from '../math/boxes.js';
import type { Reach } from '../math/types.js';
import type { Store } from '../scene/store.js';
import { type Camera, type Constraints, viewOf } from './camera.js';
import type { View } from './view.js';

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
