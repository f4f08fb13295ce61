// Values, holes and contours on meshes and terrain.
import { expect } from 'chai';
import { scaleSequential } from 'd3-scale';
import { interpolateTurbo } from 'd3-scale-chromatic';
import {
  ABOVE,
  bytesUploadedBy,
  collectErrors,
  countDifferent,
  expectColor,
  expectNear,
  mount,
  pixelsOf,
  pixelsOfImage,
} from '../../support/scene.js';
import { devices } from '../../support/watch.js';
import { bytesOf, TURBO } from './support.js';

/** Both fill the view, with values that run across it. */
const SQUARES = {
  mesh: (from, to) =>
    `<d3-mesh positions="-5 0 -5, 5 0 -5, -5 0 5, 5 0 5" indices="0 2 1, 1 2 3" values="${from} ${to} ${from} ${to}"></d3-mesh>`,
  terrain: (from, to) => `<d3-terrain heights="0 0, 0 0" size="10" values="${from} ${to}, ${from} ${to}"></d3-terrain>`,
  heights: (from, to) => `<d3-terrain heights="${from} ${to}, ${from} ${to}" size="10 1e-12 10"></d3-terrain>`,
  repeated: (from, to) => `<d3-instances positions="0 0 0">${SQUARES.mesh(from, to)}</d3-instances>`,
};
const mountMapped = (markup) => mount(`${ABOVE}${TURBO}<d3-group unlit colormap="#map">${markup}</d3-group>`);

/** The middle of each run of pixels across the picture that differ from those of another. */
function linesAcross(pixels, plain) {
  const runs = [];
  for (let x = 0, open = false; x < 100; x++) {
    const differs = pixels.at(x, 30).some((part, at) => Math.abs(part - plain.at(x, 30)[at]) > 12);
    if (differs && !open) runs.push([]);
    if ((open = differs)) runs.at(-1).push(x + 0.5);
  }
  expect(Math.max(...runs.map((run) => run.length))).to.be.at.most(3);
  return runs.map((run) => (run[0] + run.at(-1)) / 2);
}

describe('values on surfaces', () => {
  for (const [name, square] of Object.entries(SQUARES)) {
    it(`are mapped at each pixel, opaque or not, and picked: ${name}`, async () => {
      for (const from of [-3, 1.8e12]) {
        const scene = await mountMapped(square(from, from + 10));
        const oracle = scaleSequential([from, from + 10], interpolateTurbo);
        for (const opacity of [1, 0.8]) {
          scene.lastChild.opacity = opacity;
          const pixels = await pixelsOf(scene);
          for (let x = 0; x < 100; x += 7)
            expectColor(pixels.at(x, 30), [...bytesOf(oracle(from + (x + 0.5) / 10)).slice(0, 3), opacity * 255], 2, `${x}`);
        }
        expect(scene.pick(25, 30).value).to.be.closeTo(from + 2.5, 0.01);
        expect(await bytesUploadedBy(scene, () => (scene.querySelector('#map').domain = '0 1'))).to.be.at.most(32);
        scene.remove();
      }
    });
  }

  it('have hard edges between steps', async () => {
    const scene = await mountMapped(SQUARES.mesh(0, 10));
    scene.querySelector('#map').steps = 4;
    const pixels = await pixelsOf(scene);
    for (let x = 0; x < 100; x++) expectColor(pixels.at(x, 30), bytesOf(interpolateTurbo(Math.floor(x / 25) / 3)));
  });

  it("leave a terrain's colour alone without a colormap, and give way to its own value", async () => {
    const scene = await mount(`${ABOVE}${TURBO}<d3-group unlit color="red">${SQUARES.heights(0, 10)}</d3-group>`);
    expectColor((await pixelsOf(scene)).at(90, 50), [255, 0, 0]);
    expect(scene.pick(50, 50).value).to.equal(null);
    scene.lastChild.colormap = '#map';
    expectColor((await pixelsOf(scene)).at(90, 50), bytesOf(interpolateTurbo(0.905)), 2);
    scene.lastChild.firstChild.value = 7;
    expectColor((await pixelsOf(scene)).at(90, 50), bytesOf(interpolateTurbo(0.5)), 2);
    expect(scene.pick(50, 50).value).to.equal(7);
  });

  it('are left out, with one error, if there are too few or one is no number', async () => {
    const errors = collectErrors();
    const scene = await mountMapped(SQUARES.mesh(0, '') + SQUARES.mesh(0, 'x'));
    expectColor((await pixelsOf(scene)).at(50, 50), [255, 255, 255]);
    expect(errors).to.have.length(2);
    expect(errors.join())
      .to.match(/values has 2 entries; expected one for each of the 4 positions/)
      .and.match(/at index 1 /);
  });
});

describe('contours', () => {
  it('lie at multiples of an interval, or at levels', async () => {
    for (const [name, start] of [
      ['mesh', 0],
      ['heights', 0],
      ['terrain', 1.8e12],
    ]) {
      const scene = await mountMapped(SQUARES[name](start + 1, start + 11));
      const [group, shape] = [scene.lastChild, scene.lastChild.firstChild];
      if (name === 'heights') group.colormap = null;
      for (const opacity of [1, 0.8]) {
        Object.assign(shape, { opacity, contours: null });
        const plain = await pixelsOf(scene);
        shape.contours = 2.5;
        expectNear(linesAcross(await pixelsOf(scene), plain), [15, 40, 65, 90], 0.5, name);
        shape.contours = [start + 3, start + 8.25];
        expectNear(linesAcross(await pixelsOf(scene), plain), [20, 72.5], 0.5, name);
      }
      scene.remove();
    }
  });

  it('do not cover a plateau that lies at a level', async () => {
    const scene = await mount('<d3-terrain unlit heights="2 2, 2 2" color="white" contours="1"></d3-terrain>');
    expect((await pixelsOf(scene)).count(([r, , , a]) => a === 255 && r < 250)).to.equal(0);
  });
});

describe('holes', () => {
  // The last column of three is missing.
  const grid = (gap) => [0, 1, gap, 0, 1, gap];
  const positions = (gap) => grid(gap).map((y, at) => (y === null ? null : [(at % 3) * 4 - 4, y, at < 3 ? -4 : 4]));
  const indices = '0 3 1, 1 3 4, 1 4 2, 2 4 5';
  const terrain = { size: '8 1 8', columns: 3 };

  for (const [name, tag, properties] of [
    ['positions', 'd3-mesh', { indices, positions: positions(null), values: grid(1) }],
    ["a mesh's values", 'd3-mesh', { indices, positions: positions(9), values: grid(NaN) }],
    ['heights', 'd3-terrain', { ...terrain, heights: '0 1 NaN, 0 1 null' }],
    ["a terrain's values", 'd3-terrain', { ...terrain, heights: grid(9), values: grid(null) }],
  ]) {
    it(`in ${name} are as if only the rest had been given`, async () => {
      const markup = (inner) => `${ABOVE}${TURBO}<d3-group colormap="#map" edges="black">${inner}</d3-group>`;
      const scene = await mount(markup(''));
      const whole = await mount(markup('<d3-terrain heights="0 1, 0 1" size="4 1 8" position="-2 0 0"></d3-terrain>'));
      const shape = scene.lastChild.appendChild(Object.assign(document.createElement(tag), properties));
      expect(countDifferent(await pixelsOf(scene), await pixelsOf(whole), 3)).to.equal(0);
      expectNear(Object.values(shape.getBounds()).flat(), [-4, 0, -4, 0, 1, 4], 1e-5);
      expect([scene.pick(70, 50), scene.pick(45, 80).faceIndex]).to.deep.equal([null, 1]);
      if (shape.heightAt) expect([shape.heightAt(2, 0), shape.heightAt(0, 0)]).to.deep.equal([null, 1]);
      if (!name.includes('values')) return;
      Object.assign(shape, { unlit: true });
      scene.querySelector('#map').unknown = 'magenta';
      expectColor((await pixelsOf(scene)).at(70, 30), [255, 0, 255]);
      expect(scene.pick(70, 50).value).to.be.NaN;
    });
  }

  it('may be all that there is', async () => {
    const scene = await mountMapped(`${SQUARES.mesh(NaN, NaN)}${SQUARES.heights(NaN, NaN)}<d3-box clamp></d3-box>`);
    expect(scene.lastChild.getBounds().max).to.deep.equal([0.5, 0.5, 0.5]);
    expect((await pixelsOf(scene)).count(([, , , a]) => a)).to.equal(100);
  });
});

it('a mesh with values and contours is cut, exported, and restored after a lost device', async () => {
  const lists = 'positions="-4 0 -4, 4 0 -4, -4 0 4, 4 0 4" indices="0 2 1 1 2 3" values="0 8 0 8"';
  const scene = await mount(`${ABOVE}${TURBO}<d3-group unlit colormap="#map" clip="1 0 0 2">
    <d3-mesh ${lists} contours="[1]"></d3-mesh><d3-box position="0 0 4.5" size="0.8" value="2"></d3-box></d3-group>`);
  const before = await pixelsOf(scene);
  expectColor(before.at(59, 50), bytesOf(interpolateTurbo(4.95 / 8)), 2);
  expectColor(before.at(50, 95), bytesOf(interpolateTurbo(2 / 8)), 2);
  expect([before.at(75, 50)[3], scene.pick(75, 50)]).to.deep.equal([0, null]);
  expect(countDifferent(before, await pixelsOfImage(await createImageBitmap(await scene.toBlob())))).to.equal(0);
  const [device] = devices();
  device.destroy();
  await device.lost;
  expect(countDifferent(before, await pixelsOf(scene), 0)).to.equal(0);
});
