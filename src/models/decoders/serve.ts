// The worker's side of a job: a long step of reading a model, which job.ts runs.
//
// A job's module is its own worker script, so that no bundler has to know about the worker. The build bundles each such module alone,
// since a shared chunk could pull a page's own code into the worker.
import { messageOf } from '../../message.js';
import type { Bytes, OpenFile } from '../types.js';

export const WORKER_NAME = 'd3-scene-elements';
const OUT_OF_MEMORY = 'its reader ran out of memory';

export interface JobContext<Message = never> {
  /** Gives the page a message, and with it the typed arrays that it holds. */
  send(message: Message): void;
  open: OpenFile;
  /** Only on the main thread: lets the page run. */
  pause?: () => Promise<void>;
}

export interface Job<Input = never, Output = unknown, Message = unknown> {
  /** Of the worker's script. */
  readonly url: string;
  /** Missing if the job is too large to load on the main thread. */
  run?(input: Input, context: JobContext<Message>): Output | Promise<Output>;
}

/** The URLs of a large reader: its job, and its library's script and WebAssembly. */
export type ReaderFiles = Record<'worker' | 'script' | 'wasm', string>;

/** `listening` is the first. It names a lock that the worker holds for as long as it lives. */
export type FromWorker =
  | { listening: string | undefined }
  | { message: unknown }
  | { open: string; id: number }
  | { output: unknown }
  | { error: string };
export type ToWorker = { input: unknown } | { id: number; bytes?: Bytes; error?: string };

/** The buffers of the typed arrays in a value. */
function buffersIn(value: unknown, found = new Set<ArrayBuffer>(), seen = new Set<object>()): Set<ArrayBuffer> {
  if (ArrayBuffer.isView(value)) found.add(value.buffer as ArrayBuffer);
  else if (typeof value === 'object' && value && !seen.has(value)) {
    seen.add(value);
    for (const item of value instanceof Map ? value.values() : Object.values(value)) buffersIn(item, found, seen);
  }
  return found;
}

/** Posts `data`, moving its typed arrays instead of copying them. */
export function post(
  target: { postMessage(data: unknown, options: StructuredSerializeOptions): void },
  data: FromWorker | ToWorker,
): void {
  target.postMessage(data, { transfer: [...buffersIn(data)] });
}

/** How JavaScript, Emscripten and C++ say it. */
export const isOutOfMemory = (error: unknown): boolean =>
  /allocation failed|out of memory|\bOOM\b|cannot enlarge memory|bad_alloc/i.test(messageOf(error));

/** Waits for a large reader's library to start. The browser's own words for a failure do not say what to mend. */
export const whenStarted = <T>({ wasm }: ReaderFiles, starting: Promise<T>): Promise<T> =>
  starting.catch((cause) => {
    const needs = "it must be served, and a security policy must allow 'wasm-unsafe-eval', and its origin in connect-src";
    throw new Error(`${wasm} did not start; ${needs} (${messageOf(cause).slice(0, 160)})`, { cause });
  });

function serve(run: NonNullable<Job['run']>): void {
  const answers: ((answer: { bytes?: Bytes; error?: string }) => void)[] = [];
  const context: JobContext<unknown> = {
    send: (message) => post(self, { message }),
    open: (path) =>
      new Promise((resolve, reject) => {
        const id = answers.push(({ bytes, error }) => (bytes ? resolve(bytes) : reject(new Error(error)))) - 1;
        post(self, { open: path, id });
      }),
  };
  self.onmessage = async ({ data }: MessageEvent<ToWorker>) => {
    if ('id' in data) return answers[data.id](data);
    try {
      post(self, { output: await run(data.input as never, context) });
    } catch (error) {
      post(self, { error: isOutOfMemory(error) ? OUT_OF_MEMORY : messageOf(error) });
    }
  };

  // No event tells a page that its worker has gone, but the worker's locks are released. Insecure and sandboxed pages have none.
  const lock = `${WORKER_NAME} ${Math.random()}`;
  const hold = (): Promise<never> => new Promise(() => post(self, { listening: lock }));
  (async () => navigator.locks.request(lock, hold))().catch(() => post(self, { listening: undefined }));
}

/** `url` is the calling module's `import.meta.url`. */
export function defineJob<Input, Output, Message = never>(
  url: string,
  run: (input: Input, context: JobContext<Message>) => Output | Promise<Output>,
): Job<Input, Output, Message> {
  if ('WorkerGlobalScope' in globalThis && self.name === WORKER_NAME) serve(run);
  return { url, run };
}
