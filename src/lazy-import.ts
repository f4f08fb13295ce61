// The one way to load code late: readers, decoders and heavy features.
//
// A late module may import only code that is already loaded, or that nothing else imports. A bundler would give anything else a
// chunk of its own, and a browser that once failed to fetch that chunk would never ask for it again.
import { messageOf } from './message.js';

/** For each attempt: the pause before it, and how long it may go unanswered before the next starts beside it. */
const ATTEMPTS = [
  { pauseMs: 0, timeoutMs: 10_000 },
  { pauseMs: 250, timeoutMs: 20_000 },
  { pauseMs: 1500, timeoutMs: 30_000 },
];

/** Settles as `promise` does, unless `signal` aborts first. */
export function abortable<T>(promise: Promise<T>, signal?: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal!.reason);
    if (signal?.aborted) abort();
    signal?.addEventListener('abort', abort);
    void promise.then(resolve, reject).finally(() => signal?.removeEventListener('abort', abort));
  });
}

/** Browsers keep a module's failed or hanging request for the life of the page, so a retry needs a URL of its own. */
function importAgain<Module>(load: () => Promise<Module>, retry: number): Promise<Module> {
  // Only the built function knows its chunk's name. A bundler that has replaced `import()`, as webpack does, refetches by itself.
  const specifier = /\bimport\(\s*["'`]([^"'`]+)/.exec(String(load))?.[1];
  if (!specifier) return load();
  const url = new URL(specifier, moduleUrl);
  url.searchParams.set('retry', `${retry}`);
  return import(/* @vite-ignore */ /* webpackIgnore: true */ url.href);
}

/** In a variable, since bundlers take `new URL(…, import.meta.url)` for an asset. */
const moduleUrl = import.meta.url;

/**
 * Wraps `() => import('…')`. Calls of the result share one import, which is retried; after it fails, the next call starts afresh.
 * `what` names the module in that error. A call's `signal` ends only that caller's wait.
 */
export function lazyImport<Module>(what: string, load: () => Promise<Module>): (signal?: AbortSignal) => Promise<Module> {
  let shared: Promise<Module> | undefined;
  let retries = -1;

  async function importWithRetries(): Promise<Module> {
    const requests: Promise<Module>[] = [];
    let reason = '';
    for (const { pauseMs, timeoutMs } of ATTEMPTS) {
      if (pauseMs) await new Promise((resolve) => setTimeout(resolve, pauseMs));
      requests.push(++retries ? importAgain(load, retries) : load());
      try {
        return await abortable(Promise.any(requests), AbortSignal.timeout(timeoutMs));
      } catch (error) {
        reason = error instanceof AggregateError ? messageOf(error.errors[0]) : 'the server did not answer';
      }
    }
    shared = undefined;
    throw new Error(`the library's ${what} could not be loaded (${reason})`);
  }

  return (signal) => abortable((shared ??= importWithRetries()), signal);
}
