import assert from 'node:assert/strict';

export default async function (page, { whenDrawn }) {
  const drawn = async () => {
    await whenDrawn();
    return Number((await page.locator('[name=drawn]').textContent()).match(/[\d,]+/)[0].replaceAll(',', ''));
  };
  await page.locator('[name=count]').fill('500');
  const inView = await drawn();
  assert.ok(inView > 0 && inView < 3000, `${inView} of 3000 pyramids are drawn with culling.`);
  await page.locator('[name=cull]').uncheck();
  assert.equal(await drawn(), 3000);
}
