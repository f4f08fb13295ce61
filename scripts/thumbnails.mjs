#!/usr/bin/env node
// Writes the gallery's thumbnails, and the README's picture of the warehouse. Arguments name demos; the default is all.
import { writeFileSync } from 'node:fs';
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
const FEATURED = { width: 1000, height: 780, colorScheme: 'dark', style: '[slot=overlay] { visibility: hidden }' };
const HEADLINE = { width: 1560, height: 820, colorScheme: 'dark', hover: '#W-99-5' };

async function picture(name, file, { width, height, resizeWidth, colorScheme = 'light', style = '', hover }) {
  const page = await browser.newPage({ viewport: { width, height }, colorScheme, reducedMotion: 'reduce' });
  await open(page, `${server.url}/demo/${name}/`);
  await page.addStyleTag({ content: FILL + style });
  await page
    .locator('d3-scene')
    .last()
    .evaluate((scene) => scene.classList.add('pictured'));
  await whenDrawn(page);
  if (hover) {
    const { x, y } = await page.locator(hover).evaluate((shape) => shape.scene.camera.project(shape.toWorld([0, 0.2, 0])));
    await page.mouse.move(x, y);
  }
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

for (const name of process.argv.length > 2 ? process.argv.slice(2) : demoNames()) {
  await picture(name, `demo/gallery/thumbnails/${name}.webp`, name === 'warehouse' ? FEATURED : THUMBNAIL);
  if (name === 'warehouse') await picture(name, 'docs/warehouse.webp', HEADLINE);
}
await Promise.all([browser.close(), server.close()]);
