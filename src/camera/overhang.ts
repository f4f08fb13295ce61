// Labels sized in pixels take no room in the world, so a fit makes room for them only where it would cut them off.
import { reachOfPoints } from '../math/boxes.js';
import type { Reach } from '../math/types.js';
import type { Store } from '../scene/store.js';
import { viewOf, type Camera, type Stage } from './camera.js';
import type { fit, FitOptions } from './fit.js';
import type { View } from './view.js';

/** Gives the corners of some labels, in the world, as they would lie in a view. */
export type Corners = (view: View) => number[];

export interface Subject extends Reach {
  /** One for each label that the view cuts. */
  cutBy?(view: View): Corners[];
}

/** Each refit shrinks what is still cut by the labels' share of the view. */
const REFITS = 5;

export const withOverhang = (store: Store, rows: Iterable<number>, reach: Reach): Subject =>
  Object.assign(reach, {
    cutBy(view: View) {
      const cut: Corners[] = [];
      for (const row of rows) {
        const corners = store.shown(row)?.cutBy?.(store, row, view);
        if (corners) cut.push(corners);
      }
      return cut;
    },
  });

export function fitLabelled(how: typeof fit, camera: Camera, stage: Stage, content: Subject, options: FitOptions): Camera {
  let fitted = how(camera, stage, content, options);
  const cut = options.stretch ? undefined : content.cutBy?.(viewOf(fitted, stage));
  for (let step = 0; cut?.length && step < REFITS; step++) {
    const view = viewOf(fitted, stage);
    const points = cut.flatMap((corners) => corners(view));
    fitted = how(camera, stage, (x, y, z) => Math.max(content(x, y, z), reachOfPoints(points, x, y, z)), options);
  }
  return fitted;
}
