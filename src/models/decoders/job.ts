// Runs one long decoding step in a worker where the page allows one, and on the main thread where it does not.
//
// A job's module is its own worker script, so that no bundler has to know about the worker. It therefore shares no code with any
// other module, since a shared chunk could pull a page's own code into the worker. In a worker named `d3-scene-elements` it posts
// once to say that it listens, and then answers each input with a `Reply`.
import { abortable } from '../../lazy-import.js';
import type { Slices } from '../../slices.js';

export interface Job<Input, Output> {
  /** The module's `import.meta.url`. */
  readonly url: string;
  run(input: Input, pause: () => Promise<void>): Promise<Output>;
}

export type Reply<Output> = { output: Output; error?: undefined } | { error: string };

interface TrustedTypes {
  createPolicy(name: string, rules: { createScriptURL(url: string): string }): { createScriptURL(url: string): string };
}

const NAME = 'd3-scene-elements';
const START_TIMEOUT_MS = 5000;

let policy: ReturnType<TrustedTypes['createPolicy']> | undefined;
/** Set by the first worker that fails, so that a Content Security Policy reports only one violation. */
let refused = false;
/** Jobs run one at a time, so that a model with forty textures does not start forty workers. */
let queue: Promise<unknown> = Promise.resolve();
let queued = 0;
/** Kept while more jobs are queued. */
let current: { url: string; worker: Worker } | undefined;

function stopWorker(): void {
  current?.worker.terminate();
  current = undefined;
}

function nextMessage<Data>(worker: Worker, signal?: AbortSignal): Promise<Data> {
  const message = new Promise<Data>((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = worker.onmessageerror = (event: Event) => {
      event.preventDefault();
      reject(new Error('its decoder ran out of memory'));
    };
  });
  return abortable(message, signal);
}

/** Resolves once the worker listens, or has failed to. */
async function startWorker(url: string): Promise<void> {
  stopWorker();
  if (refused) return;
  // A worker's script must be of the page's origin, but may import one from another.
  const stub = url.startsWith(`${origin}/`)
    ? undefined
    : URL.createObjectURL(new Blob([`import(${JSON.stringify(url)}).catch(reportError)`], { type: 'text/javascript' }));
  const timeout = AbortSignal.timeout(START_TIMEOUT_MS);
  try {
    const { trustedTypes } = globalThis as { trustedTypes?: TrustedTypes };
    policy ??= trustedTypes?.createPolicy(NAME, { createScriptURL: (own) => own });
    current = { url, worker: new Worker(policy?.createScriptURL(stub ?? url) ?? stub ?? url, { type: 'module', name: NAME }) };
    await nextMessage(current.worker, timeout);
  } catch {
    refused = !timeout.aborted;
    stopWorker();
  }
  if (stub) URL.revokeObjectURL(stub);
}

async function runInWorker<Input, Output>(job: Job<Input, Output>, input: Input, slices: Slices): Promise<Output> {
  slices.signal?.throwIfAborted();
  if (current?.url !== job.url) await startWorker(job.url);
  await slices.yieldIfDue();
  if (!current) return job.run(input, slices.yieldIfDue);
  try {
    current.worker.postMessage(input);
    const reply = await nextMessage<Reply<Output>>(current.worker, slices.signal);
    if (reply.error !== undefined) throw new Error(reply.error);
    return reply.output;
  } catch (error) {
    stopWorker();
    throw error;
  }
}

/** `heavy` says whether the work is worth the start of a worker. */
export function runJob<Input, Output>(job: Job<Input, Output>, input: Input, heavy: boolean, slices: Slices): Promise<Output> {
  // A job that a bundler has merged into this file cannot be a worker's script.
  if (!heavy || job.url === import.meta.url || !globalThis.Worker) return job.run(input, slices.yieldIfDue);
  queued++;
  const result = queue.then(() => runInWorker(job, input, slices)).finally(() => --queued || stopWorker());
  queue = Promise.allSettled([result]).then(() => undefined);
  return result;
}
