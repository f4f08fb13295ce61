// Labels sized in pixels take no room in the world, so a fit makes room for them only where it would cut them off.
import { viewOf } from '../camera/camera.js';
import { type Corners, overhang } from '../camera/overhang.js';
import type { View } from '../camera/view.js';
import { reachOfPoints } from '../math/boxes.js';

/** Each refit shrinks what is still cut by the labels' share of the view. */
const REFITS = 5;

overhang.of = (store, rows, reach) => {
  const cutBy = (view: View): Corners[] => {
    const cut: Corners[] = [];
    for (const row of rows) {
      const corners = store.shown(row)?.cutBy?.(store, row, view);
      if (corners) cut.push(corners);
    }
    return cut;
  };
  return {
    cutBy,
    refit(fitted, stage, fitTo) {
      const cut = cutBy(viewOf(fitted, stage));
      for (let step = 0; cut.length && step < REFITS; step++) {
        const view = viewOf(fitted, stage);
        const points = cut.flatMap((corners) => corners(view));
        fitted = fitTo((x, y, z) => Math.max(reach(x, y, z), reachOfPoints(points, x, y, z)));
      }
      return fitted;
    },
  };
};
