// Shows a model's parts while its reader is still at work. Each preview draws all that came before it again, so they are spaced by what they cost.
import { acquireGpu } from '../../gpu/device.js';
import type { FormatContext, FormatNode } from './formats.js';

/** By then the frame that shows a preview has been submitted. */
const FRAME_MS = 50;
/** The pause after a preview, in multiples of the time that it took to show and draw. */
const PAUSE = 4;
/** A preview is skipped if the rest will be read within so many such times, since it would hold up the whole picture. */
const LAST_CALL = 8;

/** Waits until a preview is drawn. Returns the ms that its frame took, less the wait for its pipelines, which the next will not have. */
async function timeFrame(): Promise<number> {
  // Without a working device there is nothing to wait for.
  const gpu = await acquireGpu().catch(() => undefined);
  for (;;) {
    const start = performance.now();
    await new Promise((resolve) => setTimeout(resolve, FRAME_MS));
    const isPutOff = gpu?.pipelines.compiling;
    await Promise.allSettled([gpu?.device.queue.onSubmittedWorkDone()]);
    if (!isPutOff) return performance.now() - start;
  }
}

/** Returns a function to call when there is more to show, with the share that has been read. `take` gives the nodes that have not been shown. */
export function previewer(take: () => FormatNode[], context: FormatContext): (progress?: number) => Promise<void> {
  const start = performance.now();
  let [due, cost] = [0, 0];
  return async (progress = 0) => {
    const now = performance.now();
    const remaining = ((now - start) * (1 - progress)) / progress;
    const preview = now < due || remaining <= cost * LAST_CALL ? [] : take();
    if (!preview.length) return;
    due = Infinity;
    await context.show(preview);
    cost = performance.now() - now + (await timeFrame());
    due = performance.now() + cost * PAUSE;
  };
}
