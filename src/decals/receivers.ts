// What decals paint.
import type { Content } from '../scene/content.js';
import type { Store } from '../scene/store.js';

/** Surfaces take decals, and so does a model's cloud, which stands for one. A chart's marks keep their colours. */
export function takesDecals(store: Store, row: number): boolean {
  const content = store.content[row] as Content & { isScan?: boolean };
  return !!(content.triangles || content.isScan) && !store.style[row].noDecals;
}
