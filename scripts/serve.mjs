// Serves the sources as `npm start` does, but with no file watcher and no live reload.
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createServer } from 'vite';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

// Stands in for Vite's client, which would log errors about its missing socket.
const QUIET_CLIENT = `
export const injectQuery = (url) => url;
export const createHotContext = () => ({ accept() {}, prune() {} });
export const removeStyle = () => {};
export const updateStyle = (id, css) => document.head.appendChild(document.createElement('style')).append(css);`;

/** A request handler for the project's files, with TypeScript and bare imports resolved. */
export async function sourceHandler() {
  // Servers that run side by side would replace each other's bundled dependencies.
  const cacheDir = join(ROOT, 'node_modules/.cache', `vite-${process.pid}`);
  process.once('exit', () => rmSync(cacheDir, { recursive: true, force: true }));
  const vite = await createServer({
    root: ROOT,
    cacheDir,
    logLevel: 'error',
    clearScreen: false,
    // Nothing is watched, so a browser that opens many pages need ask for each file only once.
    server: { middlewareMode: true, ws: false, hmr: false, watch: null, headers: { 'Cache-Control': 'max-age=3600' } },
  });
  const handle = (request, response) => {
    if (request.url === '/@vite/client') response.writeHead(200, { 'content-type': 'text/javascript' }).end(QUIET_CLIENT);
    else if (request.url === '/favicon.ico') response.writeHead(204).end();
    else vite.middlewares(request, response);
  };
  return { handle, close: () => vite.close() };
}

/** Listens on a free loopback port. */
export async function listen(handle) {
  const server = createHttpServer(handle).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  return { port, url: `http://127.0.0.1:${port}`, close };
}

export async function serveSources() {
  const sources = await sourceHandler();
  const server = await listen(sources.handle);
  return { url: server.url, close: () => Promise.all([server.close(), sources.close()]) };
}
