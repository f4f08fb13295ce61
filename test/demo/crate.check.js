import assert from 'node:assert/strict';

export default async function (page) {
  const read = () =>
    page.locator('#crates > :first-child').evaluate(({ scene, position }) => {
      const { x, y } = scene.camera.project([position[0], 0.8, position[2]]);
      const box = scene.getBoundingClientRect();
      return { x: box.x + x, y: box.y + y, height: position[1], view: scene.camera.viewMatrix };
    });
  const before = await read();
  await page.mouse.move(before.x, before.y);
  await page.mouse.down();
  await page.mouse.move(before.x + 60, before.y + 50, { steps: 10 });
  await page.mouse.up();
  const after = await read();
  assert.ok(Math.hypot(after.x - before.x - 60, after.y - before.y - 50) < 20, 'The crate follows the pointer.');
  assert.deepEqual([after.height, after.view], [0, before.view]);
}
