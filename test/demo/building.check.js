import assert from 'node:assert/strict';

export default async function (page, { first, picture }) {
  const warm = (r, g, b) => r > b + 60;
  assert.ok(first.share(warm) > 0.01, 'The afternoon is drawn in warm colours.');

  const { x, y, value } = await page.locator('#office').evaluate((office) => {
    const { left, top } = office.scene.getBoundingClientRect();
    const { x, y } = office.scene.camera.project(office.toWorld([3.5, 0, 6.5]));
    return { x: left + x, y: top + y, value: office.valueAt(3.5, 6.5) };
  });
  await page.mouse.move(x, y);
  const reading = await page.locator('[name=reading]').textContent();
  assert.ok(Math.abs(/^Open office: (.*) °C$/.exec(reading)?.[1] - value) < 0.3, `It reads "${reading}" where it is ${value}.`);

  await page.locator('[name=hour]').fill('6');
  assert.ok((await picture()).share(warm) < first.share(warm) / 2, 'Dawn is colder.');
}
