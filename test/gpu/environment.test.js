import { expect } from 'chai';
import { readRadiance } from '../../src/lights/radiance.js';
import { afterTest, spy } from '../support/browser.js';
import { byteOf, CLIPPED } from '../support/light.js';
import { bytesOf, concat } from '../support/models.js';
import { canvasOf, collectErrors, countDifferent, expectColor, FRONT, mount, pixelsOf } from '../support/scene.js';

const urlOf = (...parts) => URL.createObjectURL(new Blob(parts));

/** A run-length encoded Radiance file, 8 wide, with one RGBE colour for each row. */
const radiance = (rows, size = `-Y ${rows.length} +X 8`) =>
  concat(
    bytesOf(`#?RGBE\nFORMAT=32-bit_rle_rgbe\n\n${size}\n`),
    new Uint8Array(rows.flatMap((rgbe) => [2, 2, 0, 8, ...rgbe.flatMap((part) => [128 + 8, part])])),
  );

describe('environment', () => {
  const BALLS = `<d3-sphere size="4" position="-2.5 0 0"></d3-sphere>
    <d3-sphere size="4" position="2.5 0 0" metalness="1" roughness="0"></d3-sphere>`;

  it('is the skybox, with the range of an .hdr file', async () => {
    const [sky, ground] = [
      [128, 0, 0, 131],
      [0, 0, 128, 130],
    ];
    const src = `${urlOf(radiance([...Array(8).fill(sky), ...Array(8).fill(ground)]))}#.hdr`;
    const attributes = `${CLIPPED.attributes} environment="${src}" skybox exposure="0.125"`;
    const pixels = await pixelsOf(await mount(FRONT, { attributes }));
    const exposed = (rgbe) => rgbe.slice(0, 3).map((part) => byteOf((part + 0.5) * 2 ** (rgbe[3] - 136) * 0.125));
    expectColor(pixels.at(50, 10), exposed(sky));
    expectColor(pixels.at(50, 90), exposed(ground));
  });

  it('lights matt surfaces by the cosine and shows in mirrors, about the written up, until it is removed', async () => {
    const scene = await mount(FRONT + BALLS, CLIPPED);
    const studio = await pixelsOf(scene);
    const canvas = canvasOf([['red'], ['blue']], 64);
    scene.environment = canvas;
    let pixels = await pixelsOf(scene);
    // Half a sphere of light gives (1 + n·up) / 2.
    expectColor(pixels.at(25, 40), [223, 0, 140], 4);
    expectColor(pixels.at(75, 42), [255, 0, 0]);
    expectColor(pixels.at(75, 58), [0, 0, 255]);
    scene.camera.up = [0, -1, 0];
    expectColor((await pixelsOf(scene)).at(25, 42), [255, 0, 0]);
    scene.camera.up = [0, 1, 0];

    scene.insertAdjacentHTML('beforeend', '<d3-light type="ambient" color="#008000"></d3-light>');
    pixels = await pixelsOf(scene);
    expectColor(pixels.at(25, 40), [223, 128, 140], 4);
    scene.lastChild.remove();
    const { gpuBytes } = scene.stats;
    scene.environment = null;
    expect(countDifferent(await pixelsOf(scene), studio, 0)).to.equal(0);
    expect(scene.stats.gpuBytes).to.be.below(gpuBytes - 4e6);
  });

  it('reads light brighter than white from a Radiance file, and keeps its energy at every roughness', async () => {
    const balls = [0, 0.2, 0.4, 0.7, 1].map(
      (roughness, index) => `<d3-sphere position="${index * 2 - 4} 0 0" size="2" roughness="${roughness}"></d3-sphere>`,
    );
    const scene = await mount(`${FRONT}<d3-group metalness="1">${balls.join('')}</d3-group>`, CLIPPED);
    scene.exposure = 0.05;
    let loads = 0;
    scene.addEventListener('d3-load', () => loads++);
    scene.environment = urlOf(
      radiance([
        [128, 64, 32, 132],
        [128, 64, 32, 132],
      ]),
    );
    const pixels = await pixelsOf(scene);
    // White metal absorbs none of the 8, 4 and 2, however often they bounce.
    for (const x of [10, 30, 50, 70, 90]) expectColor(pixels.at(x, 50), [0.4, 0.2, 0.1].map(byteOf), 2);
    expect(loads).to.equal(1);
  });

  it('reads each way of saving a Radiance file alike, and averages a large one down in many tasks', async () => {
    const read = (size, body) => readRadiance(concat(bytesOf(`#?RADIANCE\r\n\r\n${size}\r\n`), Uint8Array.from(body)), () => {});
    const [white, dim] = [
      [255, 255, 255, 128],
      [128, 64, 10, 120],
    ];
    const { texels } = await read('-Y 1 +X 8', [white, dim, dim, dim, dim, dim, dim, dim].flat());
    expect(texels[0]).to.equal(511 | (511 << 9) | (511 << 18) | (15 << 27));
    for (const body of [
      [...white, ...dim, 1, 1, 1, 6],
      [2, 2, 0, 8, ...white.flatMap((part, at) => [1, part, 128 + 7, dim[at]])],
    ]) {
      expect((await read('-Y 1 +X 8', body)).texels).to.deep.equal(texels);
    }
    let [now, tasks] = [0, 0];
    spy(MessagePort.prototype, 'postMessage', () => tasks++);
    // Each look at this clock ends a slice.
    performance.now = () => (now += 100);
    afterTest(read, () => delete performance.now);
    const large = await read(
      '-Y 16 +X 2048',
      Array(16)
        .fill([...dim, 1, 1, 1, 255, 1, 1, 1, 7])
        .flat(),
    );
    expect([large.width, large.height, tasks, ...new Set(large.texels)]).to.deep.equal([1024, 8, 8, texels[1]]);
  });

  it('names what is wrong with a file, and keeps the studio rig', async () => {
    const errors = collectErrors();
    const scene = await mount(FRONT + BALLS);
    const studio = await pixelsOf(scene);
    for (const [source, cause] of [
      [`${urlOf('<!doctype html>')}#.hdr`, /not a Radiance image/],
      [urlOf(radiance([[1, 1, 1, 128]], '-Y 4 +X 8')), /cut short/],
      [urlOf(radiance([], '-Y 20000 +X 40000')), /limit is 16,384/],
      [urlOf('text'), /is not an image/],
    ]) {
      scene.environment = source;
      expect(countDifferent(await pixelsOf(scene), studio, 0)).to.equal(0);
      expect(errors.splice(0).join('\n')).to.match(cause).and.not.include('\n');
    }
  });
});
