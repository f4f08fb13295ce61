import { expect } from 'chai';
import { AFFINE, Geometry, ROOT } from '../../gpu/index.js';
import { BATCH_WORDS, DRAW } from '../../gpu/surfaces/batches.wgsl.js';
import { Surfaces } from '../../gpu/surfaces/surfaces.js';
import { spy } from '../support/browser.js';
import { readBuffer } from '../support/drawn.js';
import { sheet } from '../support/models.js';
import { ABOVE, bytesUploadedBy, canvasOf, countDifferent, expectColor, FRONT, mount, pixelsOf } from '../support/scene.js';

/** One shape of 2 by 2 pixels at every fourth pixel, `side` of them each way from the top left. */
const grid = (side, markup) =>
  Array.from({ length: side * side }, (_, at) =>
    markup(`position="${(at % side) * 0.4 - 4.8} ${4.8 - Math.floor(at / side) * 0.4} 0"`, at),
  ).join('');
const box = (position) => `<d3-box size="0.2" ${position}></d3-box>`;
const solid = (pixels) => pixels.count(([, , , a]) => a === 255);

/** How many rows the GPU kept in its first batch. */
async function keptByGpu({ frameLoop: { renderer, viewport } }) {
  const surfaces = renderer.scene.shared(Surfaces);
  const draws = await readBuffer(renderer.gpu.device, surfaces.cullingFor(viewport).kernels.draws.buffer);
  return draws[DRAW.at.end] - surfaces.batches.table.u32[DRAW.at.start];
}

describe('batching', () => {
  it('culls on the GPU just what the stats say, and changes no pixel', async () => {
    const scene = await mount(FRONT + grid(50, box));
    const culled = await pixelsOf(scene);
    expect(solid(culled)).to.equal(625 * 4);
    expect(scene.stats).to.include({ drawn: 625, culled: 1875, drawCalls: 1 });
    expect(await keptByGpu(scene)).to.equal(625);
    scene.lastChild.noCull = true;
    await scene.whenRendered();
    expect([scene.stats.drawn, await keptByGpu(scene)]).to.deep.equal([626, 626]);
    scene.noCull = true;
    expect(countDifferent(culled, await pixelsOf(scene), 0)).to.equal(0);
    expect([scene.stats.drawn, await keptByGpu(scene)]).to.deep.equal([2500, 2500]);
  });

  it('gives every batch its own count when many have come and gone', async () => {
    const scene = await mount(FRONT + grid(50, box));
    // Meshes of many sizes make many batches, and a cut replaces them all, which leaves the table longer than it is in use.
    for (let index = 0; index < 9; index++) {
      scene.append(Object.assign(document.createElement('d3-mesh'), sheet(24 + index), { position: [0, 0, -9] }));
    }
    const before = await pixelsOf(scene);
    scene.querySelectorAll('d3-mesh, d3-box').forEach((shape) => (shape.noDecals = true));
    expect(countDifferent(before, await pixelsOf(scene), 0)).to.equal(0);
    const { renderer, viewport } = scene.frameLoop;
    const surfaces = renderer.scene.shared(Surfaces);
    const words = await readBuffer(renderer.gpu.device, surfaces.cullingFor(viewport).kernels.draws.buffer);
    const instances = words.filter((_, at) => at % BATCH_WORDS === DRAW.at.whole + 1);
    expect(Math.max(...instances)).to.equal(2);
    expect(instances.slice(surfaces.batches.slots.end)).to.satisfy((spare) => spare.length && !spare.some(Boolean));
  });

  it('culls a few large meshes with no compute pass, and follows each as it moves', async () => {
    const scene = await mount(`${FRONT}<d3-mesh></d3-mesh><d3-mesh position="20 0 0"></d3-mesh>`);
    const [, near, far] = scene.children;
    for (const mesh of [near, far]) Object.assign(mesh, sheet(50), { rotation: [90, 0, 0], scale: 2 });
    await scene.whenRendered();
    let [passes, draws] = [0, 0];
    spy(GPUCommandEncoder.prototype, 'beginComputePass', () => passes++);
    spy(GPURenderBundleEncoder.prototype, 'drawIndexed', () => draws++);
    for (const [x, shown] of [
      [3, 2],
      [20, 1],
      [5, 2],
    ]) {
      far.position = [x, 0, 0];
      draws = 0;
      const pixels = await pixelsOf(scene);
      expect([draws, passes, solid(pixels)]).to.deep.equal([shown, 0, { 3: 800, 20: 400, 5: 600 }[x]]);
      expect(scene.stats.drawCalls).to.equal(shown);
    }
  });

  it('leaves out only the faces of a box that cannot show', async () => {
    const poses = ['', 'scale="-1 1 1"', 'size="1 0 1"', 'scale="2 .3 -1"', 'scale="-1 -1 1"'];
    const boxes = Array.from(
      { length: 25 },
      (_, at) =>
        `<d3-box position="${(at % 5) * 3 - 6} ${Math.floor(at / 5) * 3 - 6} 0" rotation="${at * 47} ${at * 101} ${at * 13}" ${poses[at % 5]}></d3-box>`,
    );
    for (const lens of ['fov="90"', 'projection="orthographic" height="16"', 'fov="90" handedness="left"']) {
      const scene = await mount(
        `<d3-camera ${lens} position="1 2 9" target="0 0 0"></d3-camera><d3-group>${boxes.join('')}</d3-group>`,
      );
      const map = canvasOf([
        ['red', 'lime'],
        ['blue', 'white'],
      ]);
      scene.querySelectorAll('d3-box').forEach((element) => Object.assign(element, { map, unlit: true }));
      const halves = await pixelsOf(scene);
      expect(solid(halves)).to.be.above(400);
      // A cut that removes nothing makes it draw all six faces.
      scene.querySelector('d3-group').setAttribute('clip', '0 1 0 100');
      expect(countDifferent(halves, await pixelsOf(scene), 8)).to.be.below(4);
    }
  });

  it('follows a large mesh from one row to two and back', async () => {
    const { positions, indices } = sheet(30);
    const scene = await mount(ABOVE);
    const geometry = new Geometry({ positions, indices });
    const { store } = scene.sceneHost;
    const [first, second] = [-2, 2].map((x) => {
      const row = store.add(ROOT);
      store.local[row * AFFINE + 9] = x;
      return row;
    });
    const shown = async (row, content) => {
      store.setContent(row, content);
      scene.requestFrame();
      const pixels = await pixelsOf(scene);
      return [30, 70].map((x) => pixels.at(x, 50)[3]);
    };
    expect(await shown(first, geometry)).to.deep.equal([255, 0]);
    expect(await shown(second, geometry)).to.deep.equal([255, 255]);
    expect(await shown(first, undefined)).to.deep.equal([0, 255]);
  });

  it('keeps every shape through removals and additions', async () => {
    const scene = await mount(FRONT + grid(25, box));
    const removed = [...scene.querySelectorAll('d3-box')].filter((_, at) => at % 5 < 3);
    removed.forEach((element) => element.remove());
    expect(solid(await pixelsOf(scene))).to.equal(250 * 4);
    scene.append(...removed.reverse());
    expect(solid(await pixelsOf(scene))).to.equal(625 * 4);
  });

  it('shares draws among materials, images and one-off meshes', async () => {
    const square = (at) => `positions="-.1 -.1 ${at / 999}, .1 -.1 0, -.1 .1 0, .1 .1 0" indices="0 1 2 2 1 3"`;
    const scene = await mount(
      FRONT + grid(10, (position, at) => (at % 2 ? `<d3-mesh ${position} ${square(at)}></d3-mesh>` : box(position))),
    );
    scene.querySelectorAll('d3-box').forEach((element, at) => {
      Object.assign(element, { unlit: true, roughness: at / 100, map: canvasOf([[`rgb(${at} 0 0)`]]) });
    });
    const pixels = await pixelsOf(scene);
    expect([solid(pixels), scene.stats.drawCalls]).to.deep.equal([400, 2]);
    for (let at = 0; at < 50; at++)
      expect(pixels.at((at % 5) * 8 + 2, Math.floor(at / 5) * 4 + 2)).to.deep.equal([at, 0, 0, 255]);
  });

  it('draws translucent shapes of every kind at once', async () => {
    const tags = ['box', 'pyramid', 'cone'];
    const scene = await mount(
      FRONT + grid(6, (position, at) => `<d3-${tags[at % 3]} opacity=".5" ${position}></d3-${tags[at % 3]}>`),
    );
    expect(scene.stats).to.include({ drawn: 36, drawCalls: 1 });
  });

  it('shows the whole base of a translucent shape that stands on a floor', async () => {
    const scene = await mount(`<d3-camera position="1 5 4" target="0 0 0"></d3-camera>
      <d3-cone size="3" position="0 1.5 0" color="red" opacity=".5" unlit double-sided></d3-cone>
      <d3-box size="20 1 20" position="0 -0.5 0" color="white" unlit></d3-box>`);
    const pixels = await pixelsOf(scene);
    // Two layers, its side and its base, leave a quarter of the white.
    for (let y = 40; y < 66; y++) for (let x = 35; x < 65; x++) expectColor(pixels.at(x, y), [255, 64, 64, 255]);
  });

  it('uploads only what changed', async () => {
    const scene = await mount(FRONT + grid(30, box));
    const ROW_BYTES = 96;
    expect(await bytesUploadedBy(scene, () => (scene.lastChild.rotation = '0 9 0'))).to.equal(ROW_BYTES);
    expect(await bytesUploadedBy(scene, () => (scene.lastChild.color = 'red'))).to.equal(ROW_BYTES);
    expect(await bytesUploadedBy(scene, () => (scene.camera.position = '1 0 50'))).to.equal(0);
  });
});
