import assert from 'node:assert/strict';

export default async function (page, { first }) {
  assert.ok(first.share((r, g, b) => b > r + 50) > 0.002, 'Cool rooms are blue.');
  assert.ok(first.share((r, g, b) => r > 2 * g && r > 2 * b) > 0.0002, 'A rule paints the room with an alarm red.');
  assert.equal(await page.locator('[name=live]').isChecked(), false, 'Nothing moves under reduced motion.');

  // The middle of this room is under a table, which lets clicks through.
  const { x, y } = await page.locator('.room', { hasText: 'Board room' }).evaluate((room) => {
    const { left, top } = room.scene.getBoundingClientRect();
    const { x, y } = room.scene.camera.project(room.toWorld([0, 0.7, 0]));
    return { x: left + x, y: top + y };
  });
  await page.mouse.click(x, y);
  assert.match(await page.locator('aside').textContent(), /^Board room.*Pset_SpaceCommon/);

  await page.locator('[name=storey]').selectOption('Ground');
  assert.equal(await page.locator('.storey:not([hidden])').count(), 1);
  assert.equal(await page.locator('.room').count(), 10);
}
