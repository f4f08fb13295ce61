import assert from 'node:assert/strict';

export default async function (page, { first, whenDrawn }) {
  assert.equal(await page.locator('#bins').evaluate((bins) => bins.querySelectorAll('d3-box').length), 20_000);
  assert.ok(first.share((r, g, b) => r > 180 && r > b + 100) > 0.002, 'Busy bins are drawn in warm colours.');
  // Every further frame would draw the shadows of all the bins in software.
  await page.locator('[shadow]').evaluate((sun) => (sun.shadow = false));

  await page.fill('[name=query]', 'g 042 1');
  await page.keyboard.press('Enter');
  assert.equal(await page.textContent('#card h2'), 'Bin G-42-1');
  const scene = page.locator('d3-scene');
  const inMiddle = await scene.evaluate((view) => view.pick(view.clientWidth / 2, view.clientHeight / 2).element.id);
  assert.equal(inMiddle, 'G-42-1', 'The camera sees the bin that was found.');
  await whenDrawn();

  const { x, y, width, height } = await scene.boundingBox();
  await page.mouse.move(x + width / 2 + 60, y + height / 2);
  assert.match(await page.textContent('#card h2'), /^Bin G-(?!42-1)/, 'The card follows the pointer.');

  await page.keyboard.down('Shift');
  await page.mouse.down();
  await page.mouse.move(x + width / 2, y + height / 2 + 20);
  await page.mouse.up();
  await page.keyboard.up('Shift');
  const coloured = await page.locator('#bins').evaluate((bins) => {
    const colorOf = (bin) => getComputedStyle(bin).getPropertyValue('--d3-color');
    return [...bins.children].filter((bin) => colorOf(bin) !== colorOf(bins.lastChild)).length;
  });
  assert.ok(coloured > 1 && coloured < 100, `${coloured} bins are selected.`);
  assert.match(await page.textContent('[name=status]'), new RegExp(`^${coloured} selected`));
}
