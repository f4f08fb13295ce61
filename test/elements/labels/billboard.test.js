import { expect } from 'chai';
import fc from 'fast-check';
import { setPixelRatio } from '../../support/browser.js';
import { BLUE, GREEN, RED } from '../../support/colors.js';
import { mouse, pointIn } from '../../support/input.js';
import {
  bytesUploadedBy,
  canvasOf,
  collectErrors,
  countDifferent,
  expectColor,
  expectNear,
  FRONT,
  mount,
  pixelsOf,
} from '../../support/scene.js';
import { boxOf, cameraAt, imageNamed, isRed } from './support.js';

const QUARTERS = [
  ['red', 'blue'],
  ['lime', 'transparent'],
];

async function mountOne(attributes, camera = FRONT, options) {
  const scene = await mount(`${camera}<d3-billboard ${attributes}></d3-billboard>`, options);
  return [scene, scene.lastChild];
}

describe('<d3-billboard>', () => {
  it('shows its exact colour, tints its image, and inherits no colour', async () => {
    imageNamed('white', [['white']]);
    const scene = await mount(`${FRONT}<d3-group color="red"><d3-billboard position="-3 0 0" color="#4080c0"></d3-billboard>
      <d3-billboard src="#white" color="#4080c0"></d3-billboard>
      <d3-billboard position="3 0 0" src="#white"></d3-billboard></d3-group>`);
    const pixels = await pixelsOf(scene);
    for (const x of [20, 50]) expectColor(pixels.at(x, 50), [64, 128, 192, 255]);
    expectColor(pixels.at(80, 50), [255, 255, 255, 255]);
  });

  it('is placed by size, anchor, offset, angle and scale', async () => {
    imageNamed('wide', [['red', 'red']]);
    const [scene, billboard] = await mountOne('src="#wide"');
    for (const [values, box] of [
      [{}, [40, 45, 60, 55]],
      [{ size: '2 4' }, [40, 30, 60, 70]],
      [{ size: '10px', anchor: 'bottom' }, [40, 40, 60, 50]],
      [{ size: ['8px', '20px'], anchor: 'Left Top', scale: 3 }, [50, 50, 58, 70]],
      [{ anchor: 'center right', offset: '5px -10px' }, [35, 35, 55, 45]],
      [{ anchor: 'left', angle: 90 }, [45, 50, 55, 70]],
      [{ anchor: 'left', angle: '0.25turn', size: '10px' }, [45, 50, 55, 70]],
      [{ scale: '2 3 1', rotation: '40 50 60' }, [30, 35, 70, 65]],
    ]) {
      Object.assign(billboard, { size: null, anchor: null, offset: null, angle: null, scale: null, rotation: null }, values);
      expect(boxOf(await pixelsOf(scene)), JSON.stringify(values)).to.deep.equal(box);
    }
  });

  it('keeps a pixel size at any distance and pixel ratio, texel for pixel', async () => {
    imageNamed('quarters', QUARTERS, 64);
    const [scene] = await mountOne('src="#quarters" size="32px"', cameraAt('0 0 10'));
    for (const [ratio, distance] of [
      [1, 10],
      [2, 10_000],
      [1.25, 3],
    ]) {
      await setPixelRatio(ratio);
      scene.camera.position = [0, 0, distance];
      const pixels = await pixelsOf(scene);
      expect(pixels.count((rgba) => isRed(rgba) && rgba[3] === 255)).to.equal((16 * ratio) ** 2);
      expect(scene.pick(40, 40).element).to.equal(scene.lastChild);
    }
  });

  it('turns each way, and with axis and none shows both sides', async () => {
    imageNamed('halves', [['red', 'blue']]);
    const [scene, billboard] = await mountOne(
      'src="#halves" size="4 4"',
      cameraAt('30 30 0', 'projection="orthographic" height="10"'),
    );
    const look = async (facing, rotation) => pixelsOf(Object.assign(billboard, { facing, rotation }).scene);
    expect(boxOf(await look('camera'))).to.deep.equal([30, 30, 70, 70]);
    expectNear(boxOf(await look('axis')), [30, 36, 70, 64], 1);
    expect(boxOf(await look('none'))[0]).to.equal(Infinity);
    for (const [facing, rotation, left] of [
      ['axis', '0 0 0', RED],
      ['axis', '0 180 0', BLUE],
      ['none', '0 90 0', RED],
      ['none', '0 270 0', BLUE],
    ]) {
      expectColor((await look(facing, rotation)).at(35, 50), left, 1, `${facing} ${rotation}`);
    }
    expectNear(boxOf(await look('axis', '0 60 0'))[0], 40, 1);
    const group = scene.appendChild(Object.assign(document.createElement('d3-group'), { rotation: '0 77 0' }));
    group.append(billboard);
    expectNear(boxOf(await look('axis')), [30, 36, 70, 64], 1);
  });

  it('is picked exactly where it is drawn, for every facing, lens and hand', async () => {
    imageNamed('quarters', QUARTERS, 32);
    const [scene, billboard] = await mountOne('src="#quarters"', cameraAt('3 4 9'), { width: 60, height: 48 });
    const triple = (min, max) => fc.tuple(...[0, 1, 2].map(() => fc.integer({ min, max })));
    const looks = fc.record({
      facing: fc.constantFrom('screen', 'camera', 'axis', 'none'),
      size: fc.constantFrom(4, '24px', '3 5'),
      anchor: fc.constantFrom('center', 'top', 'bottom right'),
      angle: fc.constantFrom(0, 30),
      offset: fc.constantFrom('0 0', '6 -4'),
      position: triple(-1, 1),
      rotation: triple(-180, 180),
      scale: fc.constantFrom(1, '1.5 0.7 1', '-1 1 1'),
    });
    const lenses = fc.record({
      projection: fc.constantFrom('perspective', 'orthographic'),
      handedness: fc.constantFrom('right', 'left'),
    });
    let compared = 0;
    for (const [look, lens] of fc.sample(fc.tuple(looks, lenses), 24)) {
      Object.assign(billboard, look);
      Object.assign(scene.camera, lens);
      const pixels = await pixelsOf(scene);
      for (let y = 1; y < 47; y += 3) {
        for (let x = 1; x < 59; x += 3) {
          const around = [
            [0, 0],
            [-1, -1],
            [1, -1],
            [-1, 1],
            [1, 1],
          ].map(([across, down]) => String(pixels.at(x + across, y + down)));
          if (around.some((color) => color !== around[0])) continue;
          const uv = scene.pick(x + 0.5, y + 0.5)?.uv;
          const expected = !uv ? [0, 0, 0, 0] : uv[1] > 0.5 ? GREEN : uv[0] > 0.5 ? BLUE : RED;
          expectColor(pixels.at(x, y), expected, 8, JSON.stringify([look, lens, x, y]));
          compared += +!!uv;
        }
      }
    }
    expect(compared).to.be.above(150);
  });

  it('gets clicks, is found by a region, and counts in bounds', async () => {
    const [scene, billboard] = await mountOne('size="4 2" anchor="bottom" facing="axis"');
    let clicks = 0;
    billboard.addEventListener('click', () => clicks++);
    await mouse.click(pointIn(scene, 50, 40));
    expect(clicks).to.equal(1);
    expect(scene.pickRegion({ x: 65, y: 25, width: 10, height: 10 })).to.deep.equal([billboard]);
    expect(scene.pickRegion({ x: 45, y: 52, width: 10, height: 10 })).to.deep.equal([]);
    expectNear(Object.values(billboard.getBounds()).flat(), [-2, 0, -2, 2, 2, 2]);
    billboard.facing = 'none';
    expectNear(Object.values(billboard.getBounds()).flat(), [-2, 0, 0, 2, 2, 0]);
  });

  it('shows one frame of a sheet with none of its neighbours, and plays it', async () => {
    imageNamed('quarters', QUARTERS);
    const [scene, billboard] = await mountOne('src="#quarters" sheet="2 2" size="4"');
    for (const [frame, color] of [
      [0, RED],
      [1, BLUE],
      [2, GREEN],
      [5, BLUE],
    ]) {
      billboard.frame = frame;
      expect((await pixelsOf(scene)).count((rgba) => String(rgba) === String(color))).to.equal(1600);
    }
    billboard.frame = 3;
    expect(scene.pick(50, 50)).to.equal(null);
    billboard.fps = 997;
    const seen = new Set();
    for (let frame = 0; frame < 60 && seen.size < 2; frame++) seen.add(String((await pixelsOf(scene)).at(50, 50)));
    expect(seen.size).to.equal(2);
  });

  it('adds light, and averages a fine pattern when small or slanted', async () => {
    const [scene, billboard] = await mountOne('color="#400080" blend="add" size="4"', FRONT, {
      attributes: 'background="#202020"',
    });
    expectColor((await pixelsOf(scene)).at(50, 50), [96, 32, 160]);
    for (const side of [256, 600]) {
      const stripes = Object.assign(document.createElement('canvas'), { width: side, height: side });
      stripes
        .getContext('2d')
        .drawImage(canvasOf([Array.from({ length: side }, (_, x) => (x & 1 ? 'white' : 'black'))], 1), 0, 0, side, side);
      Object.assign(billboard, {
        src: stripes,
        size: '4 4',
        color: null,
        blend: null,
        facing: 'none',
        rotation: [0, side / 10, 0],
      });
      const pixels = await pixelsOf(scene);
      for (let x = 45; x < 55; x++) expectColor(pixels.at(x, 50), [188, 188, 188], 12);
    }
  });

  it('puts the nearer of two on top, whatever the DOM order, from both sides', async () => {
    const scene = await mount(
      `${cameraAt('0 0 5')}<d3-billboard color="#f008" position="0 0 1"></d3-billboard>
      <d3-billboard color="#00f8" position="0 0 -1"></d3-billboard>`,
      { attributes: 'background="black"' },
    );
    const before = await pixelsOf(scene);
    expectColor(before.at(50, 50), [136, 0, 63]);
    scene.append(scene.children[1]);
    expect(countDifferent(await pixelsOf(scene), before)).to.equal(0);
    scene.camera.position = '0 0 -5';
    expectColor((await pixelsOf(scene)).at(50, 50), [63, 0, 136]);
  });

  it('lets a half-opaque box show through the hole and corners of a ring, from all sides', async () => {
    imageNamed(
      'ring',
      [
        ['transparent', 'red', 'transparent'],
        ['red', 'transparent', 'red'],
        ['transparent', 'red', 'transparent'],
      ],
      20,
    );
    const [scene, ring] = await mountOne('src="#ring" size="30px"', cameraAt('0 0 9'), { attributes: 'background="black"' });
    scene.insertAdjacentHTML('beforeend', '<d3-box size="4" unlit color="blue" opacity="0.5"></d3-box>');
    for (const eye of [
      [0, 0, 9],
      [9, 0, 0],
      [-5, 5, -5],
    ]) {
      scene.camera.position = eye;
      ring.position = eye.map((part) => part / 2);
      const pixels = await pixelsOf(scene);
      for (const at of [50, 40]) expectColor(pixels.at(at, at), [0, 0, 128]);
      expectColor(pixels.at(50, 40), RED);
    }
  });

  it('draws 500 icons of different sizes at once, and uploads only the one that changes', async () => {
    const scene = await mount(FRONT, { width: 200, height: 200 });
    const colorOf = (index) => [index % 250, 100 + (index >> 2), 7];
    const icons = Array.from({ length: 500 }, (_, index) =>
      Object.assign(document.createElement('d3-billboard'), {
        src: canvasOf([[`rgb(${colorOf(index)})`]], 9 + (index % 71)),
        position: [(index % 25) * 0.4 - 4.8, Math.floor(index / 25) * 0.4 - 4.8, (index * 7) % 11],
        size: index & 1 ? '6px' : 0.3,
      }),
    );
    scene.append(...icons);
    const pixels = await pixelsOf(scene);
    expect(scene.stats.drawCalls).to.equal(1);
    icons.forEach((_, index) => expectColor(pixels.at(4 + (index % 25) * 8, 196 - Math.floor(index / 25) * 8), colorOf(index)));
    expect(await bytesUploadedBy(scene, () => (icons[9].src = canvasOf([['red']])))).to.be.within(1, 1000);
    icons[8].src.getContext('2d').clearRect(0, 0, 99, 99);
    icons[8].refresh();
    expect((await pixelsOf(scene)).at(68, 196)[3]).to.equal(0);
  });

  it('gives one error for a missing image or a bad size, and the rest draws', async () => {
    const errors = collectErrors();
    const scene = await mount(
      `${FRONT}<d3-billboard src="#nothing" hidden></d3-billboard><d3-billboard color="red" size="2 3px"></d3-billboard>`,
    );
    expect(errors).to.have.length(2);
    expect(errors.join())
      .to.match(/size="2 3px": expected .*one unit/)
      .and.match(/src="#nothing"/);
    expect(boxOf(await pixelsOf(scene))).to.deep.equal([45, 45, 55, 55]);
  });
});
