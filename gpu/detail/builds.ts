// Has a scene's meshes simplified in a worker, one job at a time.
import { runJob } from '../../src/detail/run-job.js';
import { type Simplified, type Source, sourceOf } from '../../src/detail/source.js';
import type { Geometry } from '../../src/geometry/geometry.js';
import { abortable, lazyImport } from '../../src/lazy-import.js';
import { createSlices, nextTask } from '../../src/slices.js';
import { Subsystem } from '../painter.js';
import { featuresOf } from '../surfaces/meshes.js';
import { vertexWords } from '../surfaces/surface.wgsl.js';

/** A mesh must last this long before it is simplified. Each job that is given up doubles the wait. */
const REST_MS = 250;
const LONGEST_REST_MS = 16_000;
/** Simpler triangles may add this share to a mesh's memory on the GPU. */
const MAX_GROWTH = 0.38;

const importSimplifier = lazyImport('simplifier', () => import('../../src/detail/simplifier.js'));

const budgetOf = (geometry: Geometry): number =>
  MAX_GROWTH * (geometry.indices.length + (geometry.positions.length / 3) * vertexWords(featuresOf(geometry)));

export class Builds extends Subsystem {
  static readonly id = 'Builds';
  /** How many jobs it has started. */
  started = 0;
  /** The page may not run WebAssembly. Its meshes are drawn in full, and the browser reports that only once. */
  #refused = false;
  readonly #tasks = new Set<Promise<unknown>>();
  #turn: Promise<unknown> = Promise.resolve();
  #restMs = REST_MS;

  /** Runs a task, whose signal aborts with `signal` or with the renderer. If it fails, its meshes are only drawn in full. */
  run(task: (signal: AbortSignal) => Promise<void>, signal?: AbortSignal): void {
    const either = AbortSignal.any([this.scene.resources.lifetime.signal, ...(signal ? [signal] : [])]);
    const running = task(either)
      .catch(() => {})
      .finally(() => this.#tasks.delete(running));
    this.#tasks.add(running);
  }

  /** Resolves once no task is running. */
  async settled(): Promise<void> {
    while (this.#tasks.size) await Promise.all(this.#tasks);
  }

  /** Waits for long enough to tell what changes at every frame. That starts once the GPU has finished, since a slow frame is not rest. */
  async rest(signal: AbortSignal): Promise<void> {
    // The frame that asks has yet to be submitted.
    await nextTask();
    await abortable(this.scene.gpu.device.queue.onSubmittedWorkDone(), signal);
    await abortable(new Promise((resolve) => setTimeout(resolve, this.#restMs)), signal);
  }

  /** Gives a result for each, or none at all where the simplifier cannot run. */
  simplify(geometries: Geometry[], options: Pick<Source, 'stretch' | 'clustered'>, signal: AbortSignal): Promise<Simplified[]> {
    const inTurn = async (): Promise<Simplified[]> => {
      signal.throwIfAborted();
      if (this.#refused) return [];
      this.started++;
      try {
        const { job } = await importSimplifier(signal);
        const slices = createSlices(signal);
        const sources: Source[] = [];
        for (const geometry of geometries)
          sources.push(await sourceOf(geometry, { ...options, budget: budgetOf(geometry) }, slices));
        const results = await runJob(job, sources, { slices });
        this.#refused = !results.length;
        return results;
      } finally {
        this.#restMs = signal.aborted ? Math.min(this.#restMs * 2, LONGEST_REST_MS) : REST_MS;
      }
    };
    const result = this.#turn.then(inTurn);
    this.#turn = Promise.allSettled([result]).then(() => undefined);
    return result;
  }
}
