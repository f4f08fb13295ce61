#!/usr/bin/env node
// Writes the gallery's thumbnails, and the README's picture of the warehouse. Arguments name demos; the default is all.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { launch } from './chromium.mjs';
import { demoNames } from './demos.mjs';
import { open, whenDrawn } from './page.mjs';
import { ROOT, serveSources } from './serve.mjs';

const [server, browser] = await Promise.all([serveSources(), launch()]);

/** The last scene, alone, fills the window. */
const FILL = `.pictured { position: fixed; inset: 0; z-index: 1; width: 100vw; height: 100vh; border-radius: 0 !important }`;

async function picture(name, files, { width = 800, height = 500, colorScheme = 'light', hover } = {}) {
  const page = await browser.newPage({ viewport: { width, height }, colorScheme, reducedMotion: 'reduce' });
  await open(page, `${server.url}/demo/${name}/`);
  await page.addStyleTag({ content: FILL });
  await page.locator('d3-scene').last().evaluate((scene) => scene.classList.add('pictured'));
  await whenDrawn(page);
  if (hover) await page.mouse.move(...hover);
  await whenDrawn(page);
  const session = await page.context().newCDPSession(page);
  const { data: png } = await session.send('Page.captureScreenshot');
  for (const [file, resizeWidth] of Object.entries(files)) {
    const url = await page.evaluate(async ([png, resizeWidth]) => {
      const blob = await (await fetch(`data:image/png;base64,${png}`)).blob();
      const image = await createImageBitmap(blob, { resizeWidth, resizeQuality: 'high' });
      const canvas = Object.assign(document.createElement('canvas'), { width: image.width, height: image.height });
      canvas.getContext('2d').drawImage(image, 0, 0);
      return canvas.toDataURL('image/webp', 0.82);
    }, [png, resizeWidth]);
    writeFileSync(join(ROOT, file), url.split(',')[1], 'base64');
    console.log(file);
  }
  await page.close();
}

for (const name of process.argv.length > 2 ? process.argv.slice(2) : demoNames()) {
  const thumbnail = `demo/gallery/thumbnails/${name}.webp`;
  const showcase = { width: 1500, height: 840, colorScheme: 'dark', hover: [1010, 330] };
  if (name === 'warehouse') await picture(name, { [thumbnail]: 900, 'docs/warehouse.webp': showcase.width }, showcase);
  else await picture(name, { [thumbnail]: 560 });
}
await Promise.all([browser.close(), server.close()]);
