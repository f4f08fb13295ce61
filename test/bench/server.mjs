// Serves the benchmark's page, the built library and the peers as plain files.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { extname, join, posix } from 'node:path';
import { minifySync } from 'vite';
import { listen, ROOT } from '../../scripts/serve.mjs';

const PEERS = join(homedir(), '.cache', 'd3-scene-bench');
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

/** The folder of a package such as `aframe@1.8.0`. It is unpacked, not installed: only its browser build is needed. */
function unpacked(spec) {
  const folder = join(PEERS, spec.replace('/', '-'));
  if (!existsSync(folder)) {
    mkdirSync(PEERS, { recursive: true });
    const cwd = mkdtempSync(`${folder}-`);
    const archive = execFileSync('npm', ['pack', '--loglevel=error', spec], { cwd, encoding: 'utf8' }).trim();
    execFileSync('tar', ['xzf', archive], { cwd });
    renameSync(join(cwd, 'package'), folder);
    rmSync(cwd, { recursive: true });
  }
  return folder;
}

export function serveBench({ dist, imports, packages = [], minified = [], files = {} }) {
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
    else if (small.has(path)) response.writeHead(200, { 'content-type': TYPES['.js'] }).end(small.get(path));
    else if (!statSync(file, { throwIfNoEntry: false })?.isFile()) response.writeHead(404).end();
    else response.writeHead(200, { 'content-type': TYPES[extname(file)] ?? 'application/octet-stream' }).end(readFileSync(file));
  });
}
