// Runs a job (see serve.ts) in a worker where the page allows one, and on the main thread where it does not.
import { abortable } from '../../lazy-import.js';
import { cached } from '../../math/arrays.js';
import { messageOf } from '../../message.js';
import { createSlices, type Slices } from '../../slices.js';
import type { OpenFile } from '../types.js';
import { type FromWorker, type Job, post, WORKER_NAME } from './serve.js';

type Parts<J> =
  J extends Job<infer Input, infer Output, infer Message> ? { input: Input; output: Output; message: Message } : never;

export interface JobOptions<Message> {
  /** Stops the job, and its worker. Default: that of `slices`. */
  signal?: AbortSignal;
  /** For work on the main thread. */
  slices?: Slices;
  /** The work is not worth the start of a worker. */
  light?: boolean;
  /** It takes turns with others of its kind, so that a model with forty textures does not start forty workers. */
  queued?: boolean;
  onMessage?(message: Message): void;
  open?: OpenFile;
}

interface Queue {
  last: Promise<unknown>;
  length: number;
  /** Kept while more jobs are queued. */
  running?: Running;
}

interface Running {
  readonly worker: Worker;
  /** Rejects if the worker dies. */
  readonly death: Promise<never>;
}

interface TrustedTypes {
  createPolicy(name: string, rules: { createScriptURL(url: string): string }): { createScriptURL(url: string): string };
}

/** For a job that the main thread can take over, and whose script is therefore in the cache. */
const START_TIMEOUT_MS = 5000;
const DIED = 'its reader stopped, perhaps for lack of memory';

const emptyQueue = (): Queue => ({ last: Promise.resolve(), length: 0 });
const queues = new Map<string, Queue>();
let policy: ReturnType<TrustedTypes['createPolicy']> | undefined;
/** Set by the first worker that fails, so that a Content Security Policy reports only one violation. */
let refused = false;

/** Resolves once the worker listens. */
async function startWorker(url: string, signal?: AbortSignal): Promise<Running> {
  // A worker's script must be of the page's origin, but may import one from another.
  const stub = url.startsWith(`${origin}/`)
    ? undefined
    : URL.createObjectURL(new Blob([`import(${JSON.stringify(url)}).catch(reportError)`], { type: 'text/javascript' }));
  let worker: Worker | undefined;
  try {
    const { trustedTypes } = globalThis as { trustedTypes?: TrustedTypes };
    policy ??= trustedTypes?.createPolicy(WORKER_NAME, { createScriptURL: (own) => own });
    worker = new Worker(policy?.createScriptURL(stub ?? url) ?? stub ?? url, { type: 'module', name: WORKER_NAME });
    const death = Promise.withResolvers<never>();
    const first = Promise.withResolvers<MessageEvent<{ listening?: string }>>();
    worker.onmessage = first.resolve;
    worker.onerror = worker.onmessageerror = (event: Event) => {
      event.preventDefault();
      death.reject(new Error(DIED));
    };
    const { data } = await abortable(Promise.race([first.promise, death.promise]), signal);
    if (data.listening) void navigator.locks.request(data.listening, () => death.reject(new Error(DIED)));
    return { worker, death: death.promise };
  } catch (error) {
    worker?.terminate();
    throw error;
  } finally {
    if (stub) URL.revokeObjectURL(stub);
  }
}

/** Undefined if the main thread is to run the job. */
async function workerFor({ url, run }: Job, signal?: AbortSignal): Promise<Running | undefined> {
  if (run && refused) return undefined;
  const timeout = run && AbortSignal.timeout(START_TIMEOUT_MS);
  try {
    return await startWorker(url, AbortSignal.any([signal, timeout].filter((each) => !!each)));
  } catch (cause) {
    signal?.throwIfAborted();
    if (!timeout) {
      const source = url.startsWith(`${origin}/`) ? "'self'" : 'blob:';
      throw new Error(
        `the worker ${url} did not start; it must be served, and a security policy must allow worker-src ${source}`,
        { cause },
      );
    }
    refused = !timeout.aborted;
    return undefined;
  }
}

function stopWorker(queue: Queue): void {
  if (queue.running) queue.running.worker.onmessage = null;
  queue.running?.worker.terminate();
  queue.running = undefined;
}

function converse(worker: Worker, input: unknown, { onMessage, open }: JobOptions<unknown>): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const hear = async (data: FromWorker): Promise<void> => {
      if ('output' in data) resolve(data.output);
      else if ('error' in data) throw new Error(data.error);
      else if ('message' in data) onMessage?.(data.message);
      else if ('open' in data) {
        const answer = await open!(data.open).then(
          (bytes) => ({ bytes }),
          (error) => ({ error: messageOf(error) }),
        );
        post(worker, { id: data.id, ...answer });
      }
    };
    worker.onmessage = ({ data }) => hear(data).catch(reject);
    post(worker, { input });
  });
}

/** A worker takes the typed arrays of `input` away from the caller. */
export async function runJob<J extends Job>(
  job: J,
  input: Parts<J>['input'],
  options: JobOptions<Parts<J>['message']>,
): Promise<Parts<J>['output']> {
  const { signal = options.slices?.signal, slices = createSlices(signal), light, onMessage, open } = options;
  const runHere = () =>
    job.run!(input as never, { send: (message) => onMessage?.(message), open: open!, pause: slices.yieldIfDue });
  // A job that a bundler has merged into this file cannot be a worker's script.
  if (job.run && (light || job.url === import.meta.url || !globalThis.Worker)) return runHere();

  const queue = options.queued ? cached(queues, job.url, emptyQueue) : emptyQueue();
  const runInTurn = async (): Promise<unknown> => {
    signal?.throwIfAborted();
    const running = (queue.running ??= await workerFor(job, signal));
    try {
      await slices.yieldIfDue();
      if (!running) return await runHere();
      return await abortable(Promise.race([converse(running.worker, input, options), running.death]), signal);
    } catch (error) {
      stopWorker(queue);
      throw error;
    }
  };
  queue.length++;
  const result = queue.last.then(runInTurn).finally(() => --queue.length || stopWorker(queue));
  queue.last = Promise.allSettled([result]).then(() => undefined);
  return result;
}
