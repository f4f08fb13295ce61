// Gets the bytes of a model and of the files that it names, from a server or from the user's disk.
import { withRoom } from '../math/arrays.js';
import { createSlices } from '../slices.js';
import { findFile, mainFile, pathOf } from './chosen-files.js';
import { checkBytes } from './limits.js';
import type { Bytes, OpenFile } from './types.js';

/** An absolute URL, or a model's file among those that it needs. */
export type ModelSource = string | readonly Blob[];
export type OnProgress = (loaded: number, total: number, fileEnded: boolean) => void;

export interface ModelFiles {
  name: string;
  bytes: Bytes;
  open: OpenFile;
}

export const startOf = (bytes: Uint8Array, length: number): string => new TextDecoder().decode(bytes.subarray(0, length));

/** Undoes percent-encoding, and leaves a stray `%` as it is. */
export const unescapePath = (uri: string): string =>
  uri.replace(/(%[\da-f]{2})+/gi, (run) =>
    new TextDecoder().decode(Uint8Array.from(run.slice(1).split('%'), (hex) => parseInt(hex, 16))),
  );

/** `fetch` would do this, but `default-src 'self'` forbids it. */
export function readDataUrl(url: string): Bytes {
  const comma = url.indexOf(',');
  const body = unescapePath(url.slice(comma + 1));
  if (!/;base64$/i.test(url.slice(0, comma))) return new TextEncoder().encode(body);
  const text = atob(body);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** `chosen` is the model among a list of files. */
export async function openSource(
  source: ModelSource,
  onProgress?: OnProgress,
  signal?: AbortSignal,
  chosen?: Blob,
): Promise<ModelFiles> {
  let [loaded, total] = [0, 0];

  // The limit is on a model's files together.
  const readStream = async (stream: ReadableStream<Uint8Array> | null, declared: number): Promise<Bytes> => {
    const reader = stream?.getReader();
    const slices = createSlices(signal);
    try {
      checkBytes((total += declared));
      let bytes = new Uint8Array(declared);
      let length = 0;
      for (let chunk; (chunk = (await reader?.read())?.value);) {
        // A file's chunks may all be ready at once.
        await slices.yieldIfDue();
        // A compressed response declares less than it holds.
        checkBytes((total += Math.max(0, length + chunk.length - Math.max(declared, length))), 'it is at least');
        bytes = withRoom(bytes, length + chunk.length);
        bytes.set(chunk, length);
        length += chunk.length;
        onProgress?.((loaded += chunk.length), total, false);
      }
      onProgress?.(loaded, total, true);
      if (/^\s*(<!--[^]*?-->\s*)*<(!doctype html|html|head|body)/i.test(startOf(bytes, 256)))
        throw new Error('it is an HTML page');
      return bytes.subarray(0, length);
    } catch (error) {
      reader?.cancel().catch(() => undefined);
      throw error instanceof TypeError ? new Error('it is cut short: the transfer broke off') : error;
    }
  };
  const readBlob = (file: Blob): Promise<Bytes> => readStream(file.stream(), file.size);
  const request = async (url: string | URL): Promise<[Bytes, string]> => {
    const response = await fetch(url, { signal }).catch((error) => {
      throw signal?.aborted ? error : new Error('the request failed; a server on another origin must allow it by CORS');
    });
    if (!response.ok) throw new Error(`the server answered ${response.status} ${response.statusText}`.trim());
    return [await readStream(response.body, Number(response.headers.get('content-length')) || 0), response.url];
  };
  const withData =
    (open: OpenFile): OpenFile =>
    async (path) =>
      /^data:/i.test(path) ? readDataUrl(path) : open(path);

  if (typeof source !== 'string' || /^data:/i.test(source)) {
    const files = typeof source === 'string' ? [new Blob([readDataUrl(source)])] : source;
    const main = chosen ?? mainFile(files);
    return { name: pathOf(main), bytes: await readBlob(main), open: withData((path) => readBlob(findFile(files, main, path))) };
  }
  const [bytes, base] = await request(source);
  const open: OpenFile = async (path) => {
    if (/^blob:/.test(source)) throw new Error('a blob: URL has no files beside it; give src the files themselves');
    // A model is data: it may name files on its own server, but must not send the page anywhere else.
    const absolute = /^(https?:)?\/\//i.test(path);
    const steps = path.replace(/^(file:\/*)?[a-z]:.*[/\\]|^\\\\.*\\/i, '').split(/[/\\]+/);
    const url = new URL(absolute ? path : steps.map(encodeURIComponent).join('/'), base);
    if (![source, base].some((own) => new URL(own).origin === url.origin))
      throw new Error('it is not on the server of the model');
    // An exporter's folders are often gone by the time the files are published side by side.
    const beside = new URL(encodeURIComponent(steps.at(-1)!), base);
    const [found] = await request(url).catch((error) =>
      absolute || beside.href === url.href ? Promise.reject(error) : request(beside).catch(() => Promise.reject(error)),
    );
    return found;
  };
  return { name: unescapePath(new URL(source).pathname), bytes, open: withData(open) };
}
