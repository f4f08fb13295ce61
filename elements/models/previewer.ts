// Shows a model's parts while its reader is still at work.
import type { FormatContext, FormatNode } from './formats.js';

const MIN_PAUSE_MS = 400;
/** Each preview draws all that came before it again. Pauses that grow by this share of the time so far keep the total linear. */
const PAUSE_SHARE = 0.4;

/** Returns a function to call when there is more to show. `take` gives the nodes that have not been shown. */
export function previewer(take: () => FormatNode[], context: FormatContext): () => Promise<void> {
  let start: number | undefined;
  let due = 0;
  return async () => {
    const preview = performance.now() >= due ? take() : [];
    if (!preview.length) return;
    start ??= performance.now();
    due = Infinity;
    await context.show(preview);
    due = performance.now() + Math.max(MIN_PAUSE_MS, (performance.now() - start) * PAUSE_SHARE);
  };
}
