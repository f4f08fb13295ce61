import assert from 'node:assert/strict';
import { binaryStl } from '../support/models.js';

export default async function (page, { first, picture }) {
  const blue = (r, g, b) => b > 90 && b > 1.6 * r;
  assert.ok(first.share(blue) > 0.05, 'The sample valve is drawn.');
  await page.getByLabel('Show Body').uncheck();
  assert.ok((await picture()).share(blue) < first.share(blue), 'Unticking a part hides it.');

  const bytes = [...binaryStl({ positions: [0, 0, 0, 1, 0, 0, 0, 0, 4], indices: [0, 1, 2] })];
  await page.locator('#model').evaluate(
    (model, content) =>
      new Promise((resolve) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(content)], 'Part 1.STL'));
        model.addEventListener('d3-load', () => resolve());
        document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
      }),
    bytes,
  );
  await page.locator('[name=up]').selectOption('Z');
  assert.equal(await page.locator('#model').evaluate((model) => Math.round(model.getBounds().max[1])), 4, 'Z points up.');
  await page.locator('[name=section]').fill('0.5');
  await page.locator('[name=axis]').selectOption('Y');
  const hitsAt = (y) =>
    page.locator('d3-scene').evaluate((scene, origin) => !!scene.pick({ origin, direction: [0, 0, -1] }), [0.1, y, 9]);
  assert.deepEqual([await hitsAt(1), await hitsAt(3)], [true, false], 'The section cuts the top half away.');
}
