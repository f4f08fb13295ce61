import assert from 'node:assert/strict';

export default async function (page, { whenDrawn }) {
  const handle = page.locator('#corners > :last-child');
  const placeOf = () =>
    handle.evaluate((sphere) => {
      const { x, y } = sphere.scene.camera.project(sphere.toWorld([0, 2, 0]));
      const { left, top } = sphere.scene.getBoundingClientRect();
      return [left + x, top + y];
    });
  const area = () => page.locator('[name=area]').textContent();
  const [[x, y], before] = [await placeOf(), await area()];
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x - 40, y + 10, { steps: 2 });
  await page.mouse.up();
  await whenDrawn();
  const [newX, newY] = await placeOf();
  assert.ok(Math.hypot(newX - (x - 40), newY - (y + 10)) < 4, 'The corner follows the pointer.');
  assert.notEqual(await area(), before);
}
