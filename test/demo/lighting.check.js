import assert from 'node:assert/strict';

export default async function (page, { first, picture }) {
  const shade = (r, g, b) => r > 90 && r < 150 && b > r && b < 175;
  assert.ok(first.share(shade) > 0.01, 'The sun leaves shadows that the sky lights.');
  await page.selectOption('select', 'night');
  assert.ok(
    (await picture()).share((r, g, b) => g > r + 60 && g > b + 30) > 0.002,
    'The lamps light the floor in their own colours.',
  );
}
