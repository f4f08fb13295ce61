// How a fit hears of what is sized in pixels. Labels bring the code, so that a bundle without them has none of it.
import type { Reach } from '../math/types.js';
import type { Store } from '../scene/store.js';
import type { Camera, Constraints } from './camera.js';
import type { fit, FitOptions } from './fit.js';
import type { View } from './view.js';

/** Gives the corners of a label, in the world, as they would lie in a view. */
export type Corners = (view: View) => number[];

interface Overhang {
  /** One for each label that the view cuts. */
  cutBy(view: View): Corners[];
  refit(fitted: Camera, stage: Constraints, fitTo: (content: Reach) => Camera): Camera;
}

export type Subject = Reach & Partial<Overhang>;

export const overhang: { of?: (store: Store, rows: Iterable<number>, reach: Reach) => Overhang } = {};

export const withOverhang = (store: Store, rows: Iterable<number>, reach: Reach): Subject =>
  Object.assign(reach, overhang.of?.(store, rows, reach));

export function fitLabelled(how: typeof fit, camera: Camera, stage: Constraints, content: Subject, options: FitOptions): Camera {
  const fitTo = (reach: Reach): Camera => how(camera, stage, reach, options);
  return content.refit && !options.stretch ? content.refit(fitTo(content), stage, fitTo) : fitTo(content);
}
