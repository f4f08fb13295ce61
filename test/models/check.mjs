#!/usr/bin/env node
// Draws every model in some folders with this library and with three.js, and compares their bounds, silhouettes and colours.
// Tilesets and COPC files are streamed by <d3-tiles>.
//   npm run test:models -- FOLDER… [--only PATTERN] [--shots FOLDER]
import { mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join, posix, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { launch } from '../../scripts/chromium.mjs';
import { watchedPage } from '../../scripts/page.mjs';
import { listen, sourceHandler } from '../../scripts/serve.mjs';

/** As shares of the bounds' diagonal and of the pixels that either draws; and out of 255, on average over those pixels. */
const TOLERANCE = { bounds: 0.001, silhouette: 0.01, colors: 9, counts: 0, solids: 0 };
/** The last is from 3d-tiles-renderer's own i3dm loader. */
const PEERS_MESSAGE = /THREE\.|GL Driver|^Ellipsoid: The signature for "getEastNorthUpFrame"/;
const SHEET_SIZE = 12;

const {
  values: { only = '', shots },
  positionals,
} = parseArgs({ allowPositionals: true, options: { only: { type: 'string' }, shots: { type: 'string' } } });
const folders = positionals.map((given) => resolve(process.env.INIT_CWD ?? '', given));
if (!folders.length || !folders.every((folder) => statSync(folder, { throwIfNoEntry: false })?.isDirectory())) {
  console.error('Name a folder of models: npm run test:models -- FOLDER… [--only PATTERN] [--shots FOLDER]');
  process.exit(2);
}

/** The comparisons for a file, each with what its name is followed by. */
function checksOf(path) {
  const asTiles = { check: 'compareTiles', suffix: '' };
  if (/(^|\/)tileset\.json$/.test(path)) return [asTiles, { ...asTiles, isInGeo: true, suffix: ' in a geo' }];
  if (!/\.(glb|gltf|stl|obj|ply|ifc|ste?p|ige?s|3mf|las|laz)$/i.test(path)) return [];
  return [{ check: 'compare', suffix: '' }, ...(/\.copc\.laz$/i.test(path) ? [{ ...asTiles, suffix: ' as tiles' }] : [])];
}

const models = folders.flatMap((folder, index) => {
  const paths = readdirSync(folder, { recursive: true }).map((path) => path.replaceAll('\\', '/'));
  // What lies under a tileset is its content.
  const tilesets = paths.flatMap((path) => /^(.*\/|)tileset\.json$/.exec(path)?.[1] ?? []);
  return paths
    .filter((path) => !tilesets.some((start) => path.startsWith(start) && path !== `${start}tileset.json`))
    .sort()
    .flatMap((path) => {
      const url = `/folder/${index}/${path.split('/').map(encodeURIComponent).join('/')}`;
      return checksOf(path).map(({ suffix, ...check }) => ({ ...check, url, name: path + suffix }));
    })
    .filter(({ name }) => new RegExp(only, 'i').test(name));
});

function sendFile({ headers }, response, bytes) {
  const [, from, to] = /^bytes=(\d+)-(\d*)$/.exec(headers.range) ?? [];
  if (!from) return response.end(bytes);
  const last = Math.min(Number(to || Infinity), bytes.length - 1);
  response
    .writeHead(206, { 'content-range': `bytes ${from}-${last}/${bytes.length}` })
    .end(bytes.subarray(Number(from), last + 1));
}

const sources = await sourceHandler();
const server = await listen((request, response) => {
  const path = posix.normalize(decodeURIComponent(new URL(request.url, 'http://localhost').pathname));
  const [, index, name] = /^\/folder\/(\d+)\/(.*)/.exec(path) ?? [];
  const file = name && join(folders[index], name);
  // three.js fetches its decoders as text, so they must not pass through Vite.
  if (path.startsWith('/decoders/')) response.end(readFileSync(join('node_modules/three/examples/jsm/libs', path.slice(10))));
  else if (!file) sources.handle(request, response);
  else if (statSync(file, { throwIfNoEntry: false })?.isFile()) sendFile(request, response, readFileSync(file));
  else response.writeHead(404).end();
});
const waiting = models.entries();
let failed = 0;

/** Takes models from `waiting` until none is left. */
async function compareIn(browser) {
  const { page, problems } = await watchedPage(await browser.newContext({ viewport: { width: 1560, height: 1140 } }), server.url);
  await page.goto(`${server.url}/test/models/index.html`);
  if (shots) mkdirSync(shots, { recursive: true });
  for (const [index, model] of waiting) {
    const result = await page
      .evaluate(async (options) => (await import('/test/models/compare.js'))[options.check](options), {
        ...model,
        shown: Boolean(shots),
      })
      .catch((error) => ({ error: error.message.split('\n')[0] }));
    const faults = [
      ...(result.error
        ? [result.error]
        : Object.keys(TOLERANCE)
            .filter((key) => !(result[key] <= TOLERANCE[key]))
            .map((key) => `${key} differ`)),
      ...problems.splice(0).filter((problem) => !PEERS_MESSAGE.test(problem)),
    ];
    const figures = result.error
      ? ''
      : `bounds ${(100 * result.bounds).toFixed(3)}%, silhouette ${(100 * result.silhouette).toFixed(2)}%` +
        (result.colors === null ? '' : `, colors ${result.colors.toFixed(1)}`);
    console.log(`${faults.length ? 'FAIL' : 'ok  '} ${model.name}: ${[figures, ...faults].filter(Boolean).join('; ')}`);
    if (faults.length) failed++;
    if (shots && (index % SHEET_SIZE === SHEET_SIZE - 1 || index === models.length - 1)) {
      await page.locator('#sheet').screenshot({ path: join(shots, `models-${Math.floor(index / SHEET_SIZE) + 1}.png`) });
      await page.locator('#sheet').evaluate((sheet) => sheet.replaceChildren());
    }
  }
}

// A browser compiles shaders on one thread, and that is most of the time. Sheets need their models in order.
const browsers = await Promise.all(Array.from({ length: shots ? 1 : Math.min(availableParallelism(), 4) }, () => launch()));
try {
  await Promise.all(browsers.map(compareIn));
} finally {
  await Promise.all([...browsers, server, sources].map((each) => each.close()));
}
console.log(`${models.length - failed} passed, ${failed} failed`);
process.exitCode = failed || !models.length ? 1 : 0;
