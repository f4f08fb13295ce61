// Lowers a view's resolution while the GPU cannot keep up with a drag. It goes by steps, since each makes new render targets.

/** A frame is slow if the GPU takes longer to finish it. The quickest of several counts, so that a hiccup does not. */
const SLOW_MS = 50;
const FRAMES_JUDGED = 3;
/** Each step halves the pixels. */
const STEP = Math.SQRT1_2;
const MAX_STEPS = 2;
/** Fewer pixels would blur more than they save. */
const LEAST_PIXELS = 100_000;
/** A step is taken back unless frames then take less than this share of the time. */
const WORTHWHILE = 0.9;
/** The camera is at rest once the user has left it for so long. */
export const REST_MS = 200;

export class DragScale {
  /** The user has moved the camera since the last frame. */
  moved = false;
  #movedAt = -Infinity;
  /** The present drag: the times of its frames at this step and of one at the step before, and the last step that may help. */
  #drag?: { steps: number; times: number[]; before: number; last: number };

  /** The scale of the next frame. One that must be `sharp` starts the count afresh. */
  next(time: number, sharp: boolean): number {
    if (this.moved) this.#movedAt = time;
    this.moved = false;
    if (sharp || time - this.#movedAt >= REST_MS) this.#drag = undefined;
    else this.#drag ??= { steps: 0, times: [], before: Infinity, last: MAX_STEPS };
    return STEP ** (this.#drag?.steps ?? 0);
  }

  /** Times the frame of so many pixels that was just submitted. */
  async watch(queue: GPUQueue, pixels: number): Promise<void> {
    const drag = this.#drag;
    if (!drag) return;
    const { steps, times } = drag;
    const start = performance.now();
    await Promise.allSettled([queue.onSubmittedWorkDone()]);
    if (drag.steps !== steps || times.push(performance.now() - start) < FRAMES_JUDGED) return;
    const ms = Math.min(...times.splice(0));
    if (ms > drag.before * WORTHWHILE) drag.last = --drag.steps;
    else if (ms > SLOW_MS && steps < drag.last && pixels >= 2 * LEAST_PIXELS) drag.steps++;
    drag.before = drag.steps > steps ? ms : Infinity;
  }
}
