import assert from 'node:assert/strict';

export default async function (page, { whenDrawn, webgl }) {
  assert.equal(await page.locator('#lacking').isVisible(), webgl);
  if (webgl) return;
  const editor = page.locator('textarea');
  const source = await editor.inputValue();
  const mistakeAfter = async (text) => {
    await editor.fill(text);
    await whenDrawn();
    return page.locator('#mistake').textContent();
  };
  assert.match(await mistakeAfter(source.replace('floor', 'flor')), /line 3: .*flor/);
  assert.equal(await mistakeAfter(source.replace('7.5', '9.0')), '');
}
