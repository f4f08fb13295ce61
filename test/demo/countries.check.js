import assert from 'node:assert/strict';

export default async function (page, { first, picture }) {
  const brazil = await page.locator('d3-decal[label=Brazil]').evaluate((decal) => {
    const { min, max } = decal.getBounds();
    const { x, y } = decal.scene.camera.project(
      decal.scene.pick({ origin: [min[0] * 0.4 + max[0] * 0.6, 999, min[2] * 0.6 + max[2] * 0.4], direction: [0, -1, 0] }).point,
    );
    const { left, top } = decal.scene.getBoundingClientRect();
    return [left + x, top + y];
  });
  await page.mouse.move(...brazil);
  await page.getByText('Brazil').first().waitFor();
  const marked = (red, green) => red > 200 && green < 60;
  assert.equal(first.share(marked), 0);
  assert.ok((await picture()).share(marked) > 0.001);
}
