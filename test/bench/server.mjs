// Serves the benchmark's page, the built library and the peers as plain files.
import { readFileSync, statSync } from 'node:fs';
import { extname, join, posix } from 'node:path';
import { minifySync } from 'vite';
import { listen, ROOT } from '../../scripts/serve.mjs';
import { unpacked } from './packages.mjs';

const TYPES = {
  '.js': 'text/javascript',
  '.mjs': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};
const IMPORTS = {
  'd3-scene-elements': '/dist/d3-scene.js',
  three: '/node_modules/three/build/three.module.js',
  'three/webgpu': '/node_modules/three/build/three.webgpu.js',
  'three/tsl': '/node_modules/three/build/three.tsl.js',
  'three/addons/': '/node_modules/three/examples/jsm/',
};

/**
 * Answers with `file(name)` after `latency` ms, or with the requests so far if there is no name.
 * Those `ahead` are made now, so that making them is not timed, and any other while its request waits.
 */
function generator({ file, ahead, latency }) {
  const made = new Map(ahead.map((name) => [name, file(name)]));
  const requests = [];
  return (name, response) => {
    response.setHeader('cache-control', 'no-store');
    if (!name) return response.end(JSON.stringify(requests));
    const request = { name, isSent: false };
    requests.push(request);
    const timer = setTimeout(() => {
      request.isSent = true;
      response.writeHead(made.get(name) ? 200 : 404).end(made.get(name));
    }, latency);
    response.on('close', () => clearTimeout(timer));
    if (!made.has(name)) made.set(name, file(name));
  };
}

export function serveBench({ dist, imports, packages = [], minified = [], files = {}, generated }) {
  const generate = generated && generator(generated);
  const small = new Map(
    minified.map((path) => [path, minifySync(path, readFileSync(join(ROOT, path), 'utf8'), { module: true }).code]),
  );
  const page = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><body style="margin: 0">
    <div id="stage" style="position: relative; width: 640px; height: 480px"></div>
    <script type="importmap">${JSON.stringify({ imports: { ...IMPORTS, ...imports } })}</script>
    <script type="module" src="/test/bench/page.js"></script>`;
  const mounts = [
    ...packages.map((spec) => [`/peers/${spec.slice(0, spec.lastIndexOf('@'))}/`, unpacked(spec)]),
    ...Object.entries(files).map(([name, path]) => [`/files/${name}`, join(ROOT, path)]),
    ['/dist/', dist ?? join(ROOT, 'dist')],
    ['/', ROOT],
  ];
  return listen((request, response) => {
    const path = posix.normalize(new URL(request.url, 'http://localhost').pathname);
    const [prefix, folder] = mounts.find(([start]) => path.startsWith(start));
    const file = join(folder, path.slice(prefix.length));
    if (path === '/') response.writeHead(200, { 'content-type': 'text/html' }).end(page);
    else if (generate && path.startsWith('/generated/')) generate(path.slice('/generated/'.length), response);
    else if (small.has(path)) response.writeHead(200, { 'content-type': TYPES['.js'] }).end(small.get(path));
    else if (!statSync(file, { throwIfNoEntry: false })?.isFile()) response.writeHead(404).end();
    else response.writeHead(200, { 'content-type': TYPES[extname(file)] ?? 'application/octet-stream' }).end(readFileSync(file));
  });
}
