// Opens every demo on the minified build, and fails on an error or a blank picture. NAME.check.js beside this adds checks.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, it } from 'node:test';
import { decode } from 'fast-png';
import { temporaryBuild } from '../../scripts/build.mjs';
import { lastingContext, launch } from '../../scripts/chromium.mjs';
import { demoNames } from '../../scripts/names.mjs';
import { open, watchedPage, whenDrawn } from '../../scripts/page.mjs';
import { serveSources } from '../../scripts/serve.mjs';

/** Leaves only what the library itself draws. */
const ONLY_CANVAS = 'd3-scene { background: none !important } d3-scene > [slot], d3-html { display: none !important }';

const VIEWPORT = { width: 560, height: 420 };
const PHONE = { width: 360, height: 740 };

async function picture(page, scene = page.locator('d3-scene').first()) {
  await whenDrawn(page);
  const { width, height, data, channels } = decode(
    await page.screenshot({ clip: await scene.boundingBox(), fullPage: true, style: ONLY_CANVAS }),
  );
  const pixels = Array.from({ length: width * height }, (_, index) => data.subarray(channels * index, channels * index + 3));
  return { width, height, pixels, share: (test) => pixels.filter((pixel) => test(...pixel)).length / pixels.length };
}

/** The share of pixels that differ from the commonest colour. */
function inked({ pixels }) {
  const counts = new Map();
  for (const color of pixels.map(String)) counts.set(color, (counts.get(color) ?? 0) + 1);
  return 1 - [...counts.values()].reduce((a, b) => Math.max(a, b)) / pixels.length;
}

describe('demos', () => {
  let server;
  let browser;
  let context;

  before(async () => {
    browser = await launch();
    server = await serveSources();
    const dist = await temporaryBuild();
    context = await lastingContext(browser, { viewport: VIEWPORT, reducedMotion: 'reduce' });
    await context.route('**/built/**', (route) => route.fulfill({ path: join(dist, route.request().url().split('/built/')[1]) }));
    // The build has every reader.
    await context.route('**/elements/formats/*.ts', (route) => route.fulfill({ contentType: 'text/javascript', body: '' }));
    await context.route('**/elements/index.ts', (route) =>
      route.fulfill({ contentType: 'text/javascript', body: `export * from '/built/d3-scene.js';` }),
    );
  });
  after(() => Promise.all([browser?.close(), server?.close()]));

  for (const [name, webgl] of demoNames().flatMap((name) => [false, true].map((webgl) => [name, webgl]))) {
    it(webgl ? `${name}, without WebGPU` : name, { timeout: 120_000 }, async (test) => {
      const { page, problems } = await watchedPage(context, server.url, { webgl });
      test.after(() => page.close());
      try {
        await open(page, `${server.url}/demo/${name}/`);
        assert.ok(await page.title(), 'A demo needs a title.');
        assert.equal(await page.locator('meta[name=description]').count(), 1, 'A demo needs a description.');
        const { x, y, width, height } = await page.locator('d3-scene').first().boundingBox();
        assert.ok(x + width <= VIEWPORT.width && y + height <= VIEWPORT.height, 'The scene does not fit a small window.');
        const first = await picture(page);
        assert.ok(inked(first) > 0.01, 'The picture is blank.');
        const scene = page.locator('d3-scene').first();
        assert.equal(await scene.evaluate(({ renderer }) => renderer), webgl ? 'webgl' : 'webgpu');
        const checks = new URL(`${name}.check.js`, import.meta.url);
        if (existsSync(checks)) {
          const { default: check } = await import(checks);
          await check(page, { first, webgl, picture: (scene) => picture(page, scene), whenDrawn: () => whenDrawn(page) });
        }
        if (webgl) return;
        await page.setViewportSize(PHONE);
        const widths = await page.locator('html').evaluate(({ scrollWidth, clientWidth }) => [scrollWidth, clientWidth]);
        assert.equal(...widths, 'The page is wider than a phone.');
        assert.ok((await scene.boundingBox()).y < PHONE.height / 2, "The scene starts in the lower half of a phone's screen.");
      } finally {
        // A logged error usually explains a failed check, so it is the one reported.
        assert.deepEqual(problems, []);
      }
    });
  }
});
