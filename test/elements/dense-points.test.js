import { expect } from 'chai';
import { percentDiffering } from '../bench/difference.js';
import { seededRandom } from '../bench/contenders/common.js';
import { spy } from '../support/browser.js';
import { BLUE, CLEAR, RED } from '../support/colors.js';
import { expectPixels } from '../support/machine.js';
import { las } from '../support/scans.js';
import { ABOVE, expectColor, FRONT, mount, pixelsOf, pixelsOfImage } from '../support/scene.js';

const COUNT = 100_000;
const ASKEW = '<d3-camera position="3 7 9" target="0 0 0"></d3-camera>';

const random = seededRandom();
const ground = Array.from({ length: COUNT }, () => {
  const [x, z] = [random() * 8 - 4, random() * 8 - 4];
  return [x, Math.sin(x) * Math.cos(z), z];
});
const positions = Float32Array.from(ground.flat());
const colors = Uint8Array.from(ground.flatMap(([x, y, z]) => [128 + 30 * x, 128 + 100 * y, 128 + 30 * z, 255]));

function addPoints(scene, properties) {
  return scene.appendChild(Object.assign(document.createElement('d3-points'), { positions, ...properties }));
}

/** The picture, and how many vertices its direct draws had. */
async function drawn(scene) {
  await scene.whenRendered();
  let vertices = 0;
  spy(GPURenderPassEncoder.prototype, 'draw', (_, __, count) => (vertices += count));
  const pixels = await pixelsOf(scene);
  return { pixels, vertices };
}

/** It draws the picture that triangles do, without them. */
async function expectLikeTriangles(scene) {
  const dense = await drawn(scene);
  scene.detail = 0;
  const full = await drawn(scene);
  scene.detail = 0.5;
  expect(dense.vertices).to.be.below(100);
  expect(full.vertices).to.be.at.least(COUNT * 3);
  expect(full.pixels.count(([, , , alpha]) => alpha)).to.be.above(2000);
  expect(percentDiffering(dense.pixels.data, full.pixels.data)).to.be.below(1);
  return dense.pixels;
}

const SIZE = { width: 160, height: 120 };

describe('a dense cloud', () => {
  it('is hidden by surfaces, cut and picked, and gives its memory back', async () => {
    const scene = await mount(`${ASKEW}<d3-box size="2 4 2" color="red" unlit></d3-box>`, SIZE);
    const before = scene.stats.gpuBytes;
    const points = addPoints(scene, { colors, size: '2px', clip: '-1 0 0 3' });
    const pixels = await expectLikeTriangles(scene);
    const placeOf = (point) => [scene.camera.project(point).x, scene.camera.project(point).y];
    expectColor(pixels.at(...placeOf([0, 1.5, 1])), RED);
    expect(scene.pick(...placeOf([0, 0, 3])).element).to.equal(points);
    points.remove();
    await scene.whenRendered();
    expect(scene.stats.gpuBytes).to.be.below(before + 20_000);
  });

  it('is coloured by value, with gaps, in any symbol, and loses its oldest points', async () => {
    const scene = await mount(ABOVE, SIZE);
    const values = Float32Array.from(ground, ([x, y, z]) => (Math.hypot(x, z) < 1 ? NaN : y));
    const points = addPoints(scene, { values, symbol: 'triangle', size: '2px', maxCount: COUNT });
    points.appendPoints([5, 0, 0], { values: [0] });
    const pixels = await expectLikeTriangles(scene);
    expectColor(pixels.at(80, 60), CLEAR);
    expect(pixels.at(140, 60)[3]).to.be.above(0);
  });

  it('leaves points that are near and wide to triangles', async () => {
    const scene = await mount('<d3-camera position="0 1.5 4" target="0 0 0"></d3-camera>', SIZE);
    addPoints(scene, { colors, size: 0.07 });
    await expectLikeTriangles(scene);
  });

  it('has its last points on top where all lie at one depth, in a snapshot too', async () => {
    const scene = await mount(FRONT);
    addPoints(scene, {
      positions: Float32Array.from(ground.flatMap(([x, , z]) => [x, z, 0])),
      colors: Uint8Array.from(ground.flatMap((_, at) => (at < COUNT * 0.7 ? RED : BLUE))),
      size: '2px',
    });
    addPoints(scene, { positions: [0, 0, -1], colors: Uint8Array.from(RED), size: '2px' });
    const { pixels, vertices } = await drawn(scene);
    const snapshot = pixelsOfImage(await createImageBitmap(await scene.toBlob({ width: 130 })));
    expect(vertices).to.be.below(100);
    for (const picture of [pixels, snapshot]) for (let at = 15; at < 85; at++) expectColor(picture.at(at, at), BLUE);
  });

  it('is left to triangles if it lies in layers, or has a stray point far away', async () => {
    const scene = await mount(FRONT);
    const points = addPoints(scene, { colors, size: '2px' });
    const layers = Float32Array.from(ground.flatMap(([x, , z], at) => [x, z, at % 3]));
    for (const each of [layers, positions.with(2, -1e7)]) {
      points.positions = each;
      expect((await drawn(scene)).vertices).to.be.at.least(COUNT * 3);
    }
  });

  it('is shaded as a scan, which takes decals', async () => {
    const scene = await mount(`${ASKEW}<d3-model></d3-model><d3-decal size="3" fill="red"></d3-decal>`, SIZE);
    const model = scene.querySelector('d3-model');
    const at = (index) => ({ at: [ground[index][0], -ground[index][2], ground[index][1] / 3] });
    model.src = new Blob([las({ length: COUNT, at }, { format: 0 })]);
    await expectLikeTriangles(scene);
    await expectPixels(scene, [[80, 60], RED]);
    model.noDecals = true;
    expect((await pixelsOf(scene)).at(80, 60)[0]).to.be.below(200);
  });
});
