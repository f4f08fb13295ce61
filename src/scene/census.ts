import type { View } from '../camera/view.js';
import { viewTest } from './measure.js';
import { NO_CULL, type Store } from './store.js';

export interface Census {
  readonly drawn: number;
  readonly culled: number;
  readonly triangles: number;
}

/** Counts by the same boxes and planes that the GPU culls by, so that no frame has to wait for a readback. */
export function takeCensus(store: Store, view: View): Census {
  const inView = viewTest(store, view);
  const census = { drawn: 0, culled: 0, triangles: 0 };
  for (let row = 0; row < store.size; row++) {
    const content = store.shown(row);
    if (!content?.bounds && !content?.onSurface) continue;
    if (store.flags[row] & NO_CULL || inView(row)) {
      census.drawn++;
      census.triangles += content.triangles ?? 0;
    } else census.culled++;
  }
  return census;
}
