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
    readonly isTransient = false,
    readonly status?: number,
    /** How long the server asks to be left alone, in ms. */
    readonly waitMs = 0,
  ) {
    super(message);
  }

  get isMissing(): boolean {
    return this.status === 404 || this.status === NO_CONTENT;
  }

  get isBlank(): boolean {
    return this.status === NO_CONTENT;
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
  /** When any request last got an answer, or more of one. */
  #heardAt = 0;

  constructor(readonly hook: () => TransformRequest | null) {}

  async #respond(url: string, signal: AbortSignal, range: DownloadOptions['range']): Promise<[Response, base: string]> {
    const headers: Record<string, string> = range ? { range: `bytes=${range[0]}-${range[1] - 1}` } : {};
    let request: Request;
    try {
      const given = (await this.hook()?.(url, { headers: { ...headers }, signal })) ?? url;
      if (given instanceof Response) return [given, url];
      const isUrl = typeof given === 'string' || given instanceof URL;
      if (!isUrl && (given instanceof Blob || given instanceof ArrayBuffer || ArrayBuffer.isView(given)))
        return [new Response(given as BodyInit), url];
      request = new Request(isUrl || given instanceof Request ? given : (given.url ?? url), isUrl ? {} : given);
    } catch (error) {
      throw new RequestError(`transformRequest failed (${error instanceof Error ? error.name : typeof error})`, true);
    }
    if (range) request.headers.set('range', headers.range);
    const response = await fetch(request, { signal }).catch(() => {
      throw new RequestError('the request failed; a server on another origin must allow it by CORS', true);
    });
    // Where the hook sent it is the hook's own affair, and a redirect must not have the hook give its keys to another server.
    const hasMoved = response.redirected && request.url === url && new URL(response.url).origin === new URL(url).origin;
    return [response, hasMoved ? response.url : url];
  }

  /** Settles as `work` does, or aborts. A request may be waiting its turn in the browser, so it is given up only once all are silent. */
  async #unlessSilent<T>(work: Promise<T>, signal: AbortSignal, giveUp: AbortController): Promise<T> {
    const check = (): void => {
      const left = this.#heardAt + SILENCE_MS - performance.now();
      if (left > 0) timer = setTimeout(check, left);
      else giveUp.abort(new RequestError(`the server was silent for ${SILENCE_MS / 1000} s`, true));
    };
    let timer = setTimeout(check, SILENCE_MS);
    const result = await abortable(work, signal).finally(() => clearTimeout(timer));
    this.#heardAt = performance.now();
    return result;
  }

  async get(url: string, cancel: AbortSignal, { range, isEnough }: DownloadOptions = {}): Promise<Download> {
    if (/^data:/i.test(url)) return { bytes: readDataUrl(url).slice(...(range ?? [])), url };
    const silence = new AbortController();
    const signal = AbortSignal.any([cancel, silence.signal]);
    const [response, base] = await this.#unlessSilent(this.#respond(url, signal, range), signal, silence);
    const reader = response.body?.getReader();
    const brokeOff = (): never => {
      throw new RequestError('the transfer broke off', true);
    };
    const chunks: Bytes[] = [];
    let length = 0;
    try {
      if (!response.ok || response.status === NO_CONTENT) throw refusalOf(response);
      if (range && response.status !== PARTIAL)
        throw new RequestError('the server does not answer range requests, which COPC needs');
      if (!isEnough) checkBytes(Number(response.headers.get('content-length')));
      for (let chunk; (chunk = reader && (await this.#unlessSilent(reader.read().catch(brokeOff), signal, silence)).value);) {
        checkBytes((length += chunk.length), 'it is at least');
        if (chunks.push(chunk) === 1 && isEnough?.(chunk)) break;
      }
    } finally {
      reader?.cancel().catch(() => undefined);
    }
    const bytes = new Uint8Array(length);
    chunks.reduce((at, chunk) => (bytes.set(chunk, at), at + chunk.length), 0);
    return { bytes, url: base };
  }
}
