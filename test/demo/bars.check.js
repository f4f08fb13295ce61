import assert from 'node:assert/strict';

export default async function (page, { first, picture }) {
  assert.equal(await page.locator('#bars d3-box').count(), 48);
  const warm = (r, g, b) => r > b + 60;
  assert.ok(first.share(warm) > 0.01, 'Summer is drawn in warm colours.');

  await page.emulateMedia({ reducedMotion: 'no-preference' });
  await page.locator('[name=measure]').selectOption('rain');
  // D3 keeps this property on an element for as long as it has a transition.
  await page.waitForFunction(() => [...document.querySelectorAll('d3-box')].every((bar) => !bar.__transition));
  assert.equal((await picture()).share(warm), 0);
  // 284.5 mm fell in the wettest month, so the domain ends at 300 mm, on a side that is 0.7 long.
  const tallest = await page.locator('#bars').evaluate((bars) => bars.getBounds().max[1]);
  assert.ok(Math.abs(tallest - (284.5 / 300 - 0.5) * 0.7) < 1e-4, `The tallest bar reaches ${tallest}.`);
}
