import assert from 'node:assert/strict';

export default async function (page, { whenDrawn }) {
  const table = page.locator('[label="Coffee table"]');
  const position = () => table.evaluate((piece) => piece.position);
  const plan = await page.locator('d3-view').boundingBox();
  const metre = plan.width / 7.2;
  const [x, , z] = await position();
  const at = [plan.x + plan.width / 2 + x * metre, plan.y + plan.height / 2 + z * metre];
  const drag = async (metres) => {
    await page.mouse.move(...at);
    await page.mouse.down();
    await page.mouse.move(at[0] + metres * metre, at[1], { steps: 2 });
    await page.mouse.up();
  };

  await page.mouse.click(...at);
  assert.match(await page.locator('form output').textContent(), /^Coffee table/);
  await drag(1);
  assert.deepEqual(await position(), [-0.15, 0, z], 'It follows a drag on the plan.');
  await page.getByRole('button', { name: 'Undo' }).click();
  await drag(-2.3);
  assert.ok(Math.abs((await position())[0] + 2.65) < 1e-3, 'The wall stops it.');
  await whenDrawn();
}
