import assert from 'node:assert/strict';

export default async function (page, { first }) {
  assert.ok(first.share((red, green, blue) => green > red + 8 && green > blue + 20) > 0.05, 'The map shows no fields.');
  assert.ok(first.share((red, green) => red > green + 50) > 0.01, 'There are no roofs.');

  const find = (name) =>
    page.evaluateHandle(
      (name) => [...document.querySelectorAll('d3-extrude, d3-decal')].find(({ label }) => label.startsWith(name)),
      name,
    );

  // The page projects its tiles and the library its buildings, so each checks the other.
  const [inside, outside] = await (
    await find('Market Hall')
  ).evaluate(async (hall) => {
    const geo = hall.closest('d3-geo');
    const [x, z] = hall.path.match(/-?[\d.]+/g).map(Number);
    const { min, max } = hall.getBounds();
    const colorAt = async (share) => {
      const [lng, lat] = geo.toLngLat([x + share * ((min[0] + max[0]) / 2 - x), 0, z + share * ((min[2] + max[2]) / 2 - z)]);
      const column = 2 ** 19 * (0.5 + lng / 360);
      const row = 2 ** 19 * (0.5 - Math.asinh(Math.tan((lat * Math.PI) / 180)) / (2 * Math.PI));
      const tile = await geo.querySelector('d3-tiles').transformRequest(`light/19/${Math.floor(column)}/${Math.floor(row)}.png`);
      const image = await createImageBitmap(await tile.blob());
      const context = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
      context.drawImage(image, -Math.floor((column % 1) * image.width), -Math.floor((row % 1) * image.height));
      return context.getImageData(0, 0, 1, 1).data[0];
    };
    return [await colorAt(0.04), await colorAt(-0.04)];
  });
  assert.ok(inside < outside - 30, 'The hall is not on its footprint.');

  // The zone's point is in its open south-east corner.
  for (const [label, across, up] of [
    ['St Brendan’s tower', 0.5, 0.7],
    ['Saltings', 0.85, 0],
  ]) {
    const at = await (
      await find(label)
    ).evaluate(
      (shape, shares) => {
        const { min, max } = shape.getBounds();
        const { x, y } = shape.scene.camera.project(shares.map((share, axis) => min[axis] + share * (max[axis] - min[axis])));
        const { left, top } = shape.scene.getBoundingClientRect();
        return [left + x, top + y];
      },
      [across, up, across],
    );
    await page.mouse.move(...at);
    await page.locator('output[slot]', { hasText: label }).waitFor();
  }
}
