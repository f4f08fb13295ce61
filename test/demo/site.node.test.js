// Builds the static site, serves it from a sub-path, and uses the gallery.
import assert from 'node:assert/strict';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { it } from 'node:test';
import { build, preview } from 'vite';
import { launch } from '../../scripts/chromium.mjs';
import { demoNames } from '../../scripts/names.mjs';
import { watchedPage, whenDrawn } from '../../scripts/page.mjs';

it('the site works from a sub-path, and its markup can be edited', { timeout: 120_000 }, async (test) => {
  const outDir = mkdtempSync(join(tmpdir(), 'd3-site-'));
  test.after(() => rmSync(outDir, { recursive: true }));
  const options = { configFile: false, logLevel: 'error', build: { outDir } };
  await build({ ...options, configFile: 'vite.config.ts', mode: 'site' });
  for (const name of demoNames()) assert.ok(existsSync(join(outDir, name, 'index.html')), name);

  const server = await preview({ ...options, appType: 'mpa', base: '/a/b/', preview: { host: '127.0.0.1', port: 0 } });
  const browser = await launch();
  test.after(() => Promise.all([browser.close(), server.close()]));
  const [url] = server.resolvedUrls.local;
  const context = await browser.newContext({ viewport: { width: 800, height: 400 }, reducedMotion: 'reduce' });
  // A request that leaves the sub-path counts as a problem.
  const { page, problems } = await watchedPage(context, url);

  await page.goto(url);
  const widths = await page.locator('main img').evaluateAll((images) => images.map((image) => image.naturalWidth));
  assert.equal(widths.filter(Boolean).length, demoNames().length, 'Each demo needs a thumbnail: npm run thumbnails -- NAME');

  // This demo loads a file, lazy parts of the library, and elements of its script's own.
  await page.click('[href$="=bars"]');
  const demo = page.frameLocator('iframe');
  const editor = page.locator('textarea:not([readonly])');
  const markup = await editor.inputValue();
  await demo.locator('#bars d3-box').first().waitFor({ state: 'attached' });
  await whenDrawn(demo);
  await page.getByText('Drawn with WebGPU.').waitFor();

  await editor.fill(markup.replace('</d3-scene>', '<d3-cone size="x"></d3-cone></d3-scene>'));
  await page.locator('#mistake', { hasText: /d3-cone.*size/ }).waitFor();
  await editor.fill(markup.replace('</d3-scene>', '<d3-cone size="80"></d3-cone></d3-scene>'));
  const drawn = () => demo.locator('d3-scene').evaluate((scene) => scene.whenRendered().then(() => scene.stats.drawn));
  const withCone = await drawn();
  await editor.fill(markup.replace('id="bars"', 'id="bars'));
  assert.match(await page.textContent('#mistake'), /^Line \d+: <d3-group> lacks a quote/);
  await page.getByRole('button', { name: 'Reset' }).click();
  assert.equal(await drawn(), withCone - 1);
  assert.equal(await demo.locator('#bars d3-box').count(), 48);
  assert.deepEqual(problems, []);
});
