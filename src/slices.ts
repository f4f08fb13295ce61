// Long work, cut into tasks short enough for the page to stay responsive.

export type Slices = ReturnType<typeof createSlices>;

// A third of the 50 ms that makes a long task, to leave room for a slow step and the garbage collector.
const SLICE_MS = 15;
const STEP = 8192;

/** Unlike a timer, a message is neither clamped nor throttled in a background tab. */
export const nextTask = (): Promise<void> =>
  new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(0);
  });

/** Does all the steps at once. */
export function finish<Result>(steps: Generator<void, Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** `check` is called after each pause, and may throw to end the work. */
export function createSlices(signal?: AbortSignal, check?: () => void) {
  let deadline = performance.now() + SLICE_MS;
  /** Lets the page run if this task has lasted long enough. Rejects once the load is cancelled. */
  const yieldIfDue = async (): Promise<void> => {
    if (performance.now() > deadline) {
      await nextTask();
      deadline = performance.now() + SLICE_MS;
    }
    signal?.throwIfAborted();
    check?.();
  };
  /** Calls `work` on consecutive ranges of `count` items, yielding between them. The default `step` suits light items. */
  const each = async (count: number, work: (from: number, to: number) => void, step = STEP): Promise<void> => {
    for (let from = 0; from < count; from += step) {
      work(from, Math.min(count, from + step));
      await yieldIfDue();
    }
  };
  return { signal, yieldIfDue, each };
}
