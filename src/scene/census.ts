import type { View } from '../camera/view.js';
import { drawTest } from './drawn.js';
import type { Store } from './store.js';

export interface Census {
  readonly drawn: number;
  readonly culled: number;
  readonly triangles: number;
}

/** Counts by the same boxes and planes that the GPU culls by, so that no frame has to wait for a readback. */
export function takeCensus(store: Store, view: View): Census {
  const isDrawn = drawTest(store, view);
  const census = { drawn: 0, culled: 0, triangles: 0 };
  for (let row = 0; row < store.size; row++) {
    const content = store.shown(row);
    if (!content?.bounds && !content?.onSurface) continue;
    if (isDrawn(row)) {
      census.drawn++;
      census.triangles += content.triangles ?? 0;
    } else census.culled++;
  }
  return census;
}
