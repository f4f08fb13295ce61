import assert from 'node:assert/strict';

export default async function (page, { picture }) {
  const view = () => page.locator('#cam').evaluate((camera) => JSON.stringify(camera.view));
  await page.emulateMedia({ reducedMotion: 'reduce' });
  const start = await view();
  const idle = await page.locator('.toolbar button').evaluateAll((buttons) =>
    buttons
      .filter((button) => {
        const before = JSON.stringify(button.commandForElement.view);
        button.click();
        return JSON.stringify(button.commandForElement.view) === before;
      })
      .map((button) => button.outerHTML),
  );
  assert.deepEqual(idle, [], 'Every button moves the camera.');
  assert.equal(await view(), start, 'The last one resets it.');
  await page.selectOption('[name=lens]', 'Orthographic, off-centre');
  await page.selectOption('[name=hand]', 'left');
  assert.match(await view(), /"orthographic","handedness":"left"/);
  assert.ok((await picture()).share((r, g, b) => r > 100 && g < 45 && b < 45) > 0.003, 'The pyramid is still in view.');
}
