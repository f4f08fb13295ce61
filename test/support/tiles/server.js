// A server in place of `fetch`, so that a test sees each request at once, and decides when and how it is answered.
import { afterTest } from '../browser.js';

const realFetch = window.fetch;
const sites = new Map();
let count = 0;

function responseFor(body, { headers }, ranges) {
  if (body instanceof Response) return body;
  if (body === undefined || typeof body === 'number') return new Response('No.', { status: body ?? 404 });
  if (!ArrayBuffer.isView(body)) return Response.json(body);
  const [, first, last] = (ranges && /^bytes=(\d+)-(\d*)$/.exec(headers.get('range'))) || [];
  if (!first) return new Response(body, { headers: { 'content-length': body.length } });
  const part = body.subarray(+first, last ? +last + 1 : undefined);
  if (!part.length) return new Response(null, { status: 416 });
  const range = `bytes ${first}-${+first + part.length - 1}/${body.length}`;
  return new Response(part, { status: 206, headers: { 'content-range': range, 'content-length': part.length } });
}

async function fetchFromSites(input, options) {
  const { url, headers, signal } = new Request(input, options);
  const site = [...sites].find(([base]) => url.startsWith(base))?.[1];
  if (!site) {
    if (/^(data|blob):/.test(url) || new URL(url).origin === location.origin) return realFetch(input, options);
    for (const { foreign } of sites.values()) foreign.push(url);
    throw new TypeError('Failed to fetch');
  }
  signal.throwIfAborted();
  const [path, query = ''] = url.slice(site.base.length).split('?');
  const request = { path, query, headers, signal: options?.signal ?? signal, time: performance.now() };
  site.requests.push(request);
  const answer = async () => {
    // No real answer comes in the task that asked.
    await scheduler.postTask(() => {});
    const body = (await site.answer?.(request)) ?? (typeof site.files === 'function' ? site.files(path) : site.files[path]);
    return Object.defineProperty(responseFor(body, request, site.ranges), 'url', { value: url });
  };
  return Promise.race([answer(), new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)))]);
}

/**
 * Serves `files` under `base` until the test ends: by path, or from a function of it, as bytes or JSON. Set `answer(request)` to give
 * a status, a `Response` or other bytes instead, or to be late. Requests to other origins are not sent, and are listed in `foreign`.
 */
export function serve(files) {
  const site = {
    base: `${location.origin}/served-${++count}/`,
    files,
    ranges: true,
    requests: [],
    foreign: [],
    asked: (pattern) => site.requests.filter(({ path }) => path.match(pattern)),
    paths: (pattern = '') => site.asked(pattern).map(({ path }) => path),
    /** Holds back the answers for paths that match, and returns what lets them go. */
    hold(pattern) {
      const { promise, resolve } = Promise.withResolvers();
      site.answer = ({ path }) => (path.match(pattern) ? promise : undefined);
      return () => resolve();
    },
  };
  sites.set(site.base, site);
  window.fetch = fetchFromSites;
  afterTest(sites, () => {
    sites.clear();
    window.fetch = realFetch;
  });
  return site;
}
