#!/usr/bin/env node
// Draws every model in some folders with this library and with three.js, and compares their bounds, silhouettes and colours.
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
const models = folders.flatMap((folder, index) =>
  readdirSync(folder, { recursive: true })
    .map((path) => path.replaceAll('\\', '/'))
    .filter((path) => /\.(glb|gltf|stl|obj|ply|ifc|ste?p|ige?s|3mf|las|laz)$/i.test(path) && new RegExp(only, 'i').test(path))
    .sort()
    .map((name) => ({ name, url: `/folder/${index}/${name.split('/').map(encodeURIComponent).join('/')}` })),
);

const sources = await sourceHandler();
const server = await listen((request, response) => {
  const path = posix.normalize(decodeURIComponent(new URL(request.url, 'http://localhost').pathname));
  const [, index, name] = /^\/folder\/(\d+)\/(.*)/.exec(path) ?? [];
  const file = name && join(folders[index], name);
  // three.js fetches its decoders as text, so they must not pass through Vite.
  if (path.startsWith('/decoders/')) response.end(readFileSync(join('node_modules/three/examples/jsm/libs', path.slice(10))));
  else if (!file) sources.handle(request, response);
  else if (statSync(file, { throwIfNoEntry: false })?.isFile()) response.end(readFileSync(file));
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
      .evaluate(async (options) => (await import('/test/models/compare.js')).compare(options), {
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
      ...problems.splice(0).filter((problem) => !/THREE\.|GL Driver/.test(problem)),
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
