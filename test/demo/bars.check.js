import assert from 'node:assert/strict';

export default async function (page, { first, picture }) {
  assert.equal(await page.locator('#bars d3-box').count(), 365);
  const warm = (r, g, b) => r > b + 60;
  assert.ok(first.share(warm) > 0.01, 'Summer is drawn in warm colours.');

  await page.emulateMedia({ reducedMotion: 'no-preference' });
  await page.locator('[name=measure]').selectOption('precipitation');
  // D3 keeps this property on an element for as long as it has a transition.
  await page.waitForFunction(() => [...document.querySelectorAll('d3-box')].every((bar) => !bar.__transition));
  assert.equal((await picture()).share(warm), 0);
  // 55.9 mm fell on the wettest day, and the scale ends at 56 mm and 12 units.
  const tallest = await page.locator('#bars').evaluate((bars) => bars.getBounds().max[1]);
  assert.ok(Math.abs(tallest - 11.98) < 0.01, `The tallest bar is ${tallest}.`);
}
