import assert from 'node:assert/strict';

export default async function (page, { first, picture }) {
  const red = (r, g, b) => r > 80 && r > g * 3 && r > b * 3;
  assert.ok(first.share(red) > 0.01, 'The vase is red.');
  await page.fill('[name=paint]', '#1040ff');
  assert.ok((await picture()).share(red) < first.share(red) / 4, 'The part takes another paint.');
}
