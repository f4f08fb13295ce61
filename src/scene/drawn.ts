// Frustum culling on the CPU, by the same boxes and planes that the GPU culls by.
import type { View } from '../camera/view.js';
import type { Sight } from '../occlusion/sight.js';
import { isProjector } from './content.js';
import { viewTest } from './measure.js';
import { NO_CULL, type Store } from './store.js';

/** Whether a row escapes culling: it touches the view and is not hidden from any `sight`, or has `no-cull`. */
export function drawTest(store: Store, view: View, sight?: Pick<Sight, 'hides'>): (row: number) => boolean {
  const inView = viewTest(store, view);
  return (row) => !!(store.flags[row] & NO_CULL) || (!sight?.hides(row) && inView(row));
}

export interface DrawCounts {
  readonly drawn: number;
  readonly culled: number;
  readonly triangles: number;
}

/** Counting here spares a frame the wait for a readback. */
export function countDrawn(store: Store, view: View): DrawCounts {
  const isDrawn = drawTest(store, view);
  const counts = { drawn: 0, culled: 0, triangles: 0 };
  for (let row = 0; row < store.size; row++) {
    const content = store.shown(row);
    if (!content?.bounds && !isProjector(content)) continue;
    if (isDrawn(row)) {
      counts.drawn++;
      counts.triangles += content.triangles ?? 0;
    } else counts.culled++;
  }
  return counts;
}
