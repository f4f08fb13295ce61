// Runs one long, unsliceable step in a worker where the page allows one, and in place where it does not.
//
// A job's module is its own worker script, so no bundler has to know about the worker. For that, a job and this file
// import nothing that the rest of the library imports: a shared chunk could pull a page's own code into the worker.
import type { Slices } from '../../slices.js';

export interface JobOptions {
  /** Whether the work is worth the start of a worker. */
  heavy: boolean;
  slices: Slices;
  /** The caller's `import.meta.url`. If it is the job's too, a bundler has merged them and the file cannot be a worker. */
  caller: string;
}

type Work<Input, Output> = (input: Input, yieldIfDue: () => Promise<void>) => Promise<Output>;
type Answer<Output> = { output: Output; error?: undefined } | { error: string };

interface TrustedTypes {
  createPolicy(name: string, rules: { createScriptURL(url: string): string }): { createScriptURL(url: string): string };
}

const NAME = 'd3-scene-elements';
let policy: ReturnType<TrustedTypes['createPolicy']> | undefined;
let refused = false;
/** Jobs run one at a time, so that a model with forty textures does not start forty workers. */
let queue: Promise<unknown> = Promise.resolve();

function buffersIn(value: unknown, found = new Set<ArrayBuffer>()): Set<ArrayBuffer> {
  if (ArrayBuffer.isView(value)) found.add(value.buffer as ArrayBuffer);
  else if (value && typeof value === 'object') for (const inner of Object.values(value)) buffersIn(inner, found);
  return found;
}

/** Resolves once the worker listens, or with nothing if the page forbids it. */
function startWorker(url: string): Promise<Worker | undefined> {
  // A worker's script must be of the page's origin, but may import one from another.
  const stub = url.startsWith(`${origin}/`)
    ? undefined
    : URL.createObjectURL(new Blob([`import(${JSON.stringify(url)}).catch(reportError)`], { type: 'text/javascript' }));
  return new Promise<Worker>((resolve, reject) => {
    policy ??= (globalThis as { trustedTypes?: TrustedTypes }).trustedTypes?.createPolicy(NAME, {
      createScriptURL: (own) => own,
    });
    const worker = new Worker(policy?.createScriptURL(stub ?? url) ?? stub ?? url, { type: 'module', name: NAME });
    worker.onmessage = () => resolve(worker);
    worker.onerror = (event) => {
      event.preventDefault();
      worker.terminate();
      reject(new Error(event.message));
    };
  })
    .catch(() => void (refused = true))
    .finally(() => stub && URL.revokeObjectURL(stub));
}

/** The buffers of `input` may be moved to the worker, so the caller gives them up. */
export function defineJob<Input, Output>(
  url: string,
  work: Work<Input, Output>,
): (input: Input, options: JobOptions) => Promise<Output> {
  if ('WorkerGlobalScope' in globalThis && self.name === NAME) {
    self.onmessage = ({ data }) =>
      work(data, () => Promise.resolve())
        .then((output) => self.postMessage({ output }, { transfer: [...buffersIn(output)] }))
        .catch((error) => self.postMessage({ error: String(error?.message ?? error) }));
    self.postMessage(0);
  }

  // It is kept for as long as more of its jobs are waiting.
  let worker: Worker | undefined;
  let waiting = 0;
  const runApart = async (input: Input, { signal, yieldIfDue }: Slices): Promise<Output> => {
    signal?.throwIfAborted();
    const running = (worker ??= refused ? undefined : await startWorker(url));
    await yieldIfDue();
    if (!running) return work(input, yieldIfDue);
    const done = new AbortController();
    return new Promise<Output>((resolve, reject) => {
      const stop = (reason: unknown): void => {
        running.terminate();
        worker = undefined;
        reject(reason);
      };
      signal?.addEventListener('abort', () => stop(signal.reason), { signal: done.signal });
      running.onerror = running.onmessageerror = () => stop(new Error('its decoder ran out of memory'));
      running.onmessage = ({ data }: MessageEvent<Answer<Output>>) =>
        data.error === undefined ? resolve(data.output) : stop(new Error(data.error));
      running.postMessage(input, [...buffersIn(input)]);
    }).finally(() => done.abort());
  };

  return (input, { heavy, slices, caller }) => {
    if (!heavy || url === caller || !globalThis.Worker) return work(input, slices.yieldIfDue);
    waiting++;
    const result = queue
      .then(() => runApart(input, slices))
      .finally(() => {
        if (--waiting) return;
        worker?.terminate();
        worker = undefined;
      });
    queue = result.then(
      () => undefined,
      () => undefined,
    );
    return result;
  };
}
