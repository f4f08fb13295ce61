#!/usr/bin/env node
// Writes the gallery's thumbnails, the README's picture, and those of the manual. Arguments name demos, or `manual`; the default is all.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { launch } from './chromium.mjs';
import { demoNames } from './names.mjs';
import { open, whenDrawn } from './page.mjs';
import { ROOT, serveSources } from './serve.mjs';

const [server, browser] = await Promise.all([serveSources(), launch({ machineFonts: true })]);

/** The last scene, alone, fills the window. */
const FILL = `.pictured { position: fixed; inset: 0; z-index: 1; width: 100vw; height: 100vh; max-height: none !important;
  border-radius: 0 !important }`;

const THUMBNAIL = { width: 800, height: 500, resizeWidth: 560 };
const HEADLINE = { width: 1400, height: 760, colorScheme: 'dark', isWhole: true };
const SNIPPET = { width: 420, height: 260 };

/** `markup` takes the place of the demo's own. */
async function picture(name, file, { width, height, resizeWidth, colorScheme = 'light', isWhole, markup }) {
  const page = await browser.newPage({ viewport: { width, height }, colorScheme, reducedMotion: 'reduce' });
  await open(page, `${server.url}/demo/${name}/`);
  if (markup) await page.evaluate((markup) => void (document.body.innerHTML = markup), markup);
  await page.addStyleTag({ content: FILL });
  const scene = page.locator('d3-scene').last();
  if (!isWhole) await scene.evaluate(({ classList }) => classList.add('pictured'));
  await whenDrawn(page);
  const session = await page.context().newCDPSession(page);
  const { data: png } = await session.send('Page.captureScreenshot');
  const url = await page.evaluate(
    async ([png, resizeWidth]) => {
      const blob = await (await fetch(`data:image/png;base64,${png}`)).blob();
      const image = await createImageBitmap(blob, { resizeWidth, resizeQuality: 'high' });
      const canvas = Object.assign(document.createElement('canvas'), { width: image.width, height: image.height });
      canvas.getContext('2d').drawImage(image, 0, 0);
      return canvas.toDataURL('image/webp', 0.8);
    },
    [png, resizeWidth],
  );
  writeFileSync(join(ROOT, file), url.split(',')[1], 'base64');
  console.log(file);
  await page.close();
}

/** Each picture of the manual is of the snippet just above it. */
async function illustrateManual() {
  for (const page of readdirSync(join(ROOT, 'docs')).filter((name) => name.endsWith('.md'))) {
    const text = readFileSync(join(ROOT, 'docs', page), 'utf8');
    for (const [, markup, file] of text.matchAll(/```html\n([^`]*)```\n\n!\[.*\]\((.*)\)/g))
      await picture('hello', `docs/${file}`, { ...SNIPPET, markup });
  }
}

for (const name of process.argv.length > 2 ? process.argv.slice(2) : [...demoNames(), 'manual']) {
  if (name === 'manual') await illustrateManual();
  else await picture(name, `demo/gallery/thumbnails/${name}.webp`, THUMBNAIL);
  if (name === 'twin') await picture(name, 'docs/pictures/twin.webp', HEADLINE);
}
await Promise.all([browser.close(), server.close()]);
