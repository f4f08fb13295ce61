// Shows a model's parts while its reader is still at work. Each preview draws all that came before it again, so they are spaced by what they cost.
import { acquireGpu } from '../../gpu/device.js';
import type { FormatContext, FormatNode } from './formats.js';

/** By then the frame that shows a preview has been submitted. */
const FRAME_MS = 50;
/** The pause after a preview, in multiples of the time that it took to show and draw. */
const PAUSE = 4;
/** A preview is skipped if the rest will be read within so many such times, since it would hold up the whole picture. */
const LAST_CALL = 8;

async function whenDrawn(): Promise<void> {
  await new Promise((resolve) => setTimeout(resolve, FRAME_MS));
  // Without a working device there is nothing to wait for.
  await acquireGpu()
    .then(({ device }) => device.queue.onSubmittedWorkDone())
    .catch(() => undefined);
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
    await whenDrawn();
    cost = performance.now() - now;
    due = performance.now() + cost * PAUSE;
  };
}
