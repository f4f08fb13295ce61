import assert from 'node:assert/strict';

export default async function (page, { whenDrawn }) {
  const shown = () =>
    page
      .locator('d3-scene')
      .evaluate(
        (scene) =>
          scene.pickRegion({ x: 0, y: 0, width: scene.clientWidth, height: scene.clientHeight }).filter((city) => city.label)
            .length,
      );
  assert.ok((await shown()) > 20, "The near side's cities are there to be picked.");
  assert.ok(await page.locator('#card').isVisible());
  await page.locator('#card button').evaluate((button) => button.click());
  await whenDrawn();
  assert.ok(await page.locator('#card').isHidden());
}
