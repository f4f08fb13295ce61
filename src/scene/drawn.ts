import type { View } from '../camera/view.js';
import { viewTest } from './measure.js';
import { NO_CULL, type Store } from './store.js';

/** Whether a row escapes culling: it touches the view, or has `no-cull`. */
export function drawTest(store: Store, view: View): (row: number) => boolean {
  const inView = viewTest(store, view);
  return (row) => !!(store.flags[row] & NO_CULL) || inView(row);
}
