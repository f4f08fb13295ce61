import assert from 'node:assert/strict';

export default async function (page, { first, picture }) {
  const red = (r, g, b) => r > 100 && g < 45 && b < 45;
  const gold = (r, g, b) => r > 120 && g > 0.7 * r && b < 0.35 * r;
  assert.ok(first.share(red) > 0.005, 'The pyramid is red.');
  assert.ok(first.share(gold) > 0.005, "The star's spikes take its colour.");
  await page.locator('#star').evaluate((star) => {
    star.hidden = true;
  });
  assert.equal((await picture()).share(gold), 0);
}
