import assert from 'node:assert/strict';

export default async function (page, { first }) {
  assert.ok(first.share((r, g, b) => g > 1.3 * r && g > b && g < 160) > 0.05, 'There are firs.');
  assert.ok(first.share((r, g, b) => b > 190 && r < 60 && g < 110) > 0.002, 'There are signs.');
  const flipped = await page.locator('#fox').evaluate((fox) => {
    fox.click();
    return fox.rotation;
  });
  assert.deepEqual(flipped, [0, 180, 0]);
}
