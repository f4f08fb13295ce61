import assert from 'node:assert/strict';
import { binaryStl } from '../support/models.js';

const blue = (r, g, b) => b > 90 && b > 1.6 * r;

const drop = (page, name, bytes) =>
  page.locator('#model').evaluate(
    (model, file) =>
      new Promise((resolve) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(file.bytes)], file.name));
        model.addEventListener('d3-load', () => resolve());
        document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
      }),
    { name, bytes: [...bytes] },
  );

export default async function (page, { first, picture, whenDrawn }) {
  const scene = page.locator('d3-scene');
  const panel = (name) => page.locator('summary', { hasText: name }).click();
  assert.ok(first.share(blue) > 0.02, 'The sample valve is drawn.');

  await page.getByRole('searchbox').fill('ball');
  await page.getByRole('treeitem').getByText('Ball', { exact: true }).click();
  await page.locator('#properties').getByText('Brass').waitFor();
  await page.keyboard.press('i');
  assert.ok((await picture()).share(blue) < first.share(blue) / 10, 'Isolating the ball leaves none of the body.');
  await panel('Views');
  await page.getByRole('button', { name: 'Save view' }).click();
  await page.getByRole('button', { name: 'Show all' }).click();
  await page.getByRole('button', { name: 'View 1', exact: true }).click();
  assert.equal(await page.getByRole('button', { name: 'Isolate' }).getAttribute('aria-pressed'), 'true', 'A view keeps it.');

  await drop(page, 'Part 1.STL', binaryStl({ positions: [0, 0, 0, 3, 0, 0, 0, 0, 4], indices: [0, 1, 2] }));
  await panel('Display');
  await page.locator('[name=up]').selectOption('Z');
  assert.equal(await page.locator('#model').evaluate((model) => Math.round(model.getBounds().max[1])), 4, 'Z points up.');

  await page.locator('[name=measure]').selectOption('distance');
  await whenDrawn();
  const box = await scene.boundingBox();
  for (const corner of [
    [3, 0, 0],
    [0, 4, 0],
  ]) {
    const { x, y } = await scene.evaluate((element, point) => element.camera.project(point), corner);
    await page.mouse.click(box.x + x + 3, box.y + y - 2);
  }
  const length = await page.locator('d3-dimension').evaluate(({ value }) => value);
  assert.ok(Math.abs(length - 5) < 1e-5, `Clicks near two corners measure between them, not ${length}.`);

  await page.locator('[name=section]').selectOption('Y');
  const hitsAt = (y) => scene.evaluate((element, origin) => !!element.pick({ origin, direction: [0, 0, -1] }), [0.1, y, 9]);
  assert.deepEqual([await hitsAt(1), await hitsAt(3)], [true, false], 'The section cuts the top half away.');
}
