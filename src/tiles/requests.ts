// Fetches the files of tiles, through the page's hook. No message holds what the hook or the server said, since that may be a key.
import { abortable } from '../lazy-import.js';
import { readDataUrl } from '../models/files.js';
import { checkBytes } from '../models/limits.js';
import type { Bytes } from '../models/types.js';
import type { TransformRequest } from './transform-request.js';

const SILENCE_MS = 30_000;
const [NO_CONTENT, PARTIAL, TOO_MANY] = [204, 206, 429];

export class RequestError extends Error {
  constructor(
    message: string,
    /** Trying again may help. */
    readonly isPassing = false,
    readonly status?: number,
    /** How long the server asks to be left alone, in ms. */
    readonly waitMs = 0,
  ) {
    super(message);
  }

  get isMissing(): boolean {
    return this.status === 404 || this.status === NO_CONTENT;
  }

  get asksForPause(): boolean {
    return this.status === TOO_MANY;
  }
}

/** The failed request that is an error's cause, if one is. */
export const requestErrorOf = (error: unknown): RequestError | undefined =>
  error instanceof RequestError ? error : error instanceof Error ? requestErrorOf(error.cause) : undefined;

/** A URL as messages show it. */
export const nameOf = (url: string): string => url.replace(/[?#].*|(?<=^data:).*|(?<=\/\/)[^/]*@/gs, '');

export interface Download {
  readonly bytes: Bytes;
  /** What its own references start from. */
  readonly url: string;
}

export interface DownloadOptions {
  /** The first byte, and one past the last. */
  readonly range?: readonly [number, number];
  /** Is shown the first bytes, and may say that those are all that is wanted. */
  isEnough?(start: Uint8Array): boolean;
}

function refusalOf({ status, headers }: Response): RequestError {
  const after = headers.get('retry-after') ?? '';
  const waitMs = Number(after) * 1000 || Date.parse(after) - Date.now() || 0;
  return new RequestError(
    `the server answered ${status}`,
    status >= 500 || status === 408 || status === TOO_MANY,
    status,
    waitMs,
  );
}

/** A file that another names. Tiles are data, and must not send the page, or its keys, to any other server. */
export function resolve(reference: string, base: string): string {
  if (/^data:/i.test(reference)) return reference;
  const [url, own] = [URL.parse(reference, base) ?? URL.parse(reference), new URL(base)];
  if (url?.origin !== own.origin || own.origin === 'null') throw new RequestError('it is not on the server of the tileset');
  // The query is copied as text, since a signature may not survive being encoded again.
  const lacks = (pair: string): boolean => !!pair && !url.searchParams.has([...new URLSearchParams(pair).keys()][0]);
  const inherited = own.search.slice(1).split('&').filter(lacks);
  if (inherited.length && url.protocol !== 'blob:') url.search = [url.search.slice(1), ...inherited].filter(Boolean).join('&');
  return url.href;
}

export class Requests {
  constructor(readonly hook: () => TransformRequest | null) {}

  async #respond(url: string, signal: AbortSignal, range: DownloadOptions['range']): Promise<[Response, base: string]> {
    let request: Request;
    try {
      const given = (await this.hook()?.(url)) ?? url;
      if (given instanceof Response) return [given, url];
      const isUrl = typeof given === 'string' || given instanceof URL;
      request = new Request(isUrl || given instanceof Request ? given : (given.url ?? url), isUrl ? {} : given);
    } catch (error) {
      throw new RequestError(`transformRequest failed with a ${error instanceof Error ? error.name : typeof error}`, true);
    }
    if (range) request.headers.set('range', `bytes=${range[0]}-${range[1] - 1}`);
    const response = await fetch(request, { signal }).catch(() => {
      throw new RequestError('the request failed; a server on another origin must allow it by CORS', true);
    });
    // Where the hook sent it is the hook's own affair.
    return [response, response.redirected && request.url === url ? response.url : url];
  }

  async get(url: string, cancel: AbortSignal, { range, isEnough }: DownloadOptions = {}): Promise<Download> {
    if (/^data:/i.test(url)) return { bytes: readDataUrl(url).slice(...(range ?? [])), url };
    const ended = new AbortController();
    const signal = AbortSignal.any([cancel, ended.signal]);
    const unlessSilent = <T>(work: Promise<T>): Promise<T> => {
      const giveUp = (): void => ended.abort(new RequestError(`the server was silent for ${SILENCE_MS / 1000} s`, true));
      const timer = setTimeout(giveUp, SILENCE_MS);
      return abortable(work, signal).finally(() => clearTimeout(timer));
    };
    const chunks: Bytes[] = [];
    try {
      const [response, base] = await unlessSilent(this.#respond(url, signal, range));
      if (!response.ok || response.status === NO_CONTENT) throw refusalOf(response);
      if (range && response.status !== PARTIAL)
        throw new RequestError('the server does not answer range requests, which COPC needs');
      checkBytes(Number(response.headers.get('content-length')) * +!isEnough);
      const reader = response.body?.getReader();
      const brokeOff = (): never => {
        throw new RequestError('the transfer broke off', true);
      };
      let length = 0;
      for (let chunk; (chunk = reader && (await unlessSilent(reader.read().catch(brokeOff))).value);) {
        checkBytes((length += chunk.length), 'it is at least');
        if (chunks.push(chunk) === 1 && isEnough?.(chunk)) break;
      }
      const bytes = new Uint8Array(length);
      chunks.reduce((at, chunk) => (bytes.set(chunk, at), at + chunk.length), 0);
      return { bytes, url: base };
    } finally {
      // Stops a body that was not read to its end.
      ended.abort();
    }
  }
}
