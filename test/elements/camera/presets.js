import { expect } from 'chai';
import { frameUntil } from '../../support/browser.js';
import { keyboard, mouse } from '../../support/input.js';
import { expectNear } from '../../support/scene.js';
import { open, pixelOf, settled, still, watchDefault } from './support.js';

const regionIn = (scene) => scene.shadowRoot.querySelector('[part=region]');

describe('the presets of controls, with reduced motion', () => {
  beforeEach(still);

  it('orbit: pans as over empty space from a caption, or from what rides on the camera', async () => {
    const { camera, drag } = await open('', 'position="0 0 10"', '<d3-text rect="0 0 60 30">Figure 1</d3-text>');
    camera.innerHTML = '<d3-box position="0 0 -1" size="0.2" unlit></d3-box>';
    await drag([20, 10], [40, 20], { buttons: ['right'] });
    await drag([100, 50], [120, 60], { buttons: ['right'] });
    expectNear(pixelOf(camera, [0, 0, 0]), [140, 70], 1e-4);
  });

  it('orbit: left orbits up to the pole, as the user; a click moves nothing', async () => {
    const { scene, camera, drag, start } = await open();
    const sources = new Set();
    scene.addEventListener('d3-camerachange', ({ detail }) => sources.add(detail.source));
    await drag([100, 50], [102, 50]);
    expect(camera.view).to.deep.equal(start);
    await drag([100, 50], [137.5, 50]);
    expectNear(camera.position, [-10, 0, 0], 1e-4);
    await drag([100, 50], [100, 300]);
    expectNear([...camera.position, ...camera.target], [0, 10, 0, 0, 0, 0], 1e-4);
    expect([...sources]).to.deep.equal(['user']);
  });

  it('cad: left goes through the pole', async () => {
    const { camera, drag } = await open('controls="cad"');
    await drag([100, 10], [100, 85]);
    expectNear([...camera.position, ...camera.axes.up], [0, 0, -10, 0, -1, 0], 1e-4);
  });

  for (const [controls, buttons, keys] of [
    ['orbit', 'right'],
    ['orbit', 'middle'],
    ['cad', 'left', 'Shift'],
    ['presenter', 'left', 'Shift'],
    ['walk', 'right'],
    ['walk', 'middle'],
  ]) {
    it(`${controls}: ${keys ?? ''} ${buttons} pans, the grabbed point staying under the pointer`, async () => {
      const { scene, camera, drag } = await open(`controls="${controls}"`);
      const menus = watchDefault(scene, 'contextmenu');
      const { point } = scene.pick(110, 40);
      await drag([110, 40], [160, 70], { buttons: [buttons], keys: keys && [keys] });
      expectNear([...pixelOf(camera, point), ...camera.axes.forward], [160, 70, 0, 0, -1], 1e-4);
      expect(menus()).to.deep.equal(buttons === 'right' ? [true] : []);
    });
  }

  it('map: left and middle slide along the ground; right and Shift+left orbit, never below it', async () => {
    for (const up of ['0 1 0', '0 0 1']) {
      const axis = up.split(' ').indexOf('1');
      const { camera, drag } = await open('controls="map"', `position="1 8 8" up="${up}"`, '');
      for (const button of ['left', 'middle']) {
        const { target } = camera;
        await drag([100, 50], [60, 80], { buttons: [button] });
        expectNear([...pixelOf(camera, target), camera.position[axis]], [60, 80, 8], 1e-4);
      }
      await drag([100, 90], [100, 5], { buttons: ['right'] });
      expect(camera.position[axis]).to.be.within(0, 1);
      await drag([100, 50], [100, 60], { keys: ['Shift'] });
      expect(camera.position[axis]).to.be.above(4);
    }
  });

  for (const [controls, buttons, keys, size] of [
    ['orbit', ['left'], ['Alt'], [60, 30]],
    ['map', ['left'], ['Alt'], [60, 30]],
    ['presenter', ['left', 'right'], ['Shift'], [60, 30]],
    ['presenter', ['right', 'left'], [], [20, 30]],
  ]) {
    it(`${controls}: ${[...keys, ...buttons].join('+')} shows a region, and fills the view with it`, async () => {
      const { scene, camera, at, start } = await open(`controls="${controls}"`);
      const corners = [
        [90, 30],
        [90 + size[0], 60],
      ]
        .map((pixel) => camera.ray(...pixel))
        .map(({ origin, direction }) => origin.map((part, axis) => part + direction[axis] * 7));
      await keyboard.holding(keys, async () => {
        await mouse.move(at([90, 30]));
        for (const button of buttons) await mouse.down(button);
        await mouse.move(at([110, 60]));
        const { x, y, width, height } = regionIn(scene).getBoundingClientRect();
        expectNear([x, y, width, height], [...at([90, 30]), ...size], 0.1);
        expect(getComputedStyle(regionIn(scene)).borderStyle).to.equal('dashed');
        expect(camera.view).to.deep.equal(start);
        await mouse.up(buttons[0]);
        await mouse.move(at([150, 90]));
        for (const button of buttons.slice(1)) await mouse.up(button);
      });
      expectNear(
        corners.flatMap((corner) => pixelOf(camera, corner)),
        [0, 0, 200, 100],
        1e-4,
      );
      expect(regionIn(scene)).to.equal(null);
    });
  }

  it('Escape cancels a region', async () => {
    const { scene, camera, at, start } = await open();
    await mouse.move(at([20, 20]));
    await keyboard.holding(['Alt'], () => mouse.down());
    await mouse.move(at([80, 60]));
    expect(regionIn(scene)).not.to.equal(null);
    await keyboard.press('Escape');
    await mouse.move(at([90, 70]));
    expect(regionIn(scene)).to.equal(null);
    await mouse.up();
    expect(camera.view).to.deep.equal(start);
  });

  // Each drag goes a quarter turn clockwise about the centre: 20 pixels left and 20 down.
  for (const [action, button, keys, same] of [
    ['stretch', 'middle', [], (camera) => camera.zoom(2 ** -0.6, { y: 2 ** -0.6 })],
    ['zoom', 'middle', ['Shift'], (camera) => camera.zoom(2 ** -1.2)],
    ['advance', 'right', ['Shift'], (camera) => camera.move(0, 0, -2)],
    ['turn', 'right', ['Alt'], (camera) => camera.turn(-9, -9, { free: true })],
    ['roll', 'left', ['Alt'], (camera) => camera.roll(90)],
    ['spin', 'left', ['Control', 'Alt'], (camera) => camera.roll(-90)],
    ['orbit', 'right', ['Control', 'Alt'], (camera) => camera.orbit(48, 48, { free: true })],
    ['orbit', 'left', [], (camera) => camera.orbit(48, 48, { free: true })],
  ]) {
    it(`presenter: ${[...keys, button].join('+')} is ${action}`, async () => {
      const { camera, drag } = await open('controls="presenter"');
      await drag([120, 50], [100, 70], { buttons: [button], keys });
      const dragged = pixelOf(camera, [1, 2, 3]);
      camera.reset();
      same(camera);
      expectNear(dragged, pixelOf(camera, [1, 2, 3]), 1e-4);
    });
  }

  it('presenter: stretch zooms each axis alone, and the wheel zooms the lens', async () => {
    const { camera, at, drag } = await open('controls="presenter" wheel="always"');
    const [x, y] = pixelOf(camera, [1, 1, 0]);
    await drag([50, 50], [150, 50], { buttons: ['middle'] });
    expectNear(pixelOf(camera, [1, 1, 0]), [100 + (x - 100) * 8, y], 1e-4);
    await mouse.wheel(at([100, 50]), -100);
    expect(camera.fov).to.be.below(40);
    expect(camera.position).to.deep.equal([0, 0, 10]);
  });

  it('walk: a drag looks round; WASD, the arrows and the wheel move over the ground', async () => {
    const { scene, camera, at, drag } = await open('controls="walk"');
    await drag([100, 50], [100, 30], { keys: ['Shift'] });
    await drag([50, 50], [250, 50]);
    expectNear([...camera.position, ...camera.axes.right], [0, 0, 10, 0, 0, 1], 1e-4);
    expect(camera.axes.forward[1]).to.be.above(0.1);
    const stepBy = async (act) => {
      const from = camera.position;
      await act();
      await settled(scene);
      return camera.position.map((part, axis) => Math.sign(Math.round((part - from[axis]) * 100)) + 0);
    };
    for (const [keys, step] of [
      ['w ArrowUp', [1, 0, 0]],
      ['s ArrowDown', [-1, 0, 0]],
      ['a ArrowLeft', [0, 0, -1]],
      ['D ArrowRight', [0, 0, 1]],
    ]) {
      for (const key of keys.split(' ')) expect(await stepBy(() => keyboard.press(key)), key).to.deep.equal(step);
    }
    expect(await stepBy(() => mouse.wheel(at([9, 9]), -100))).to.deep.equal([1, 0, 0]);
    const [x] = camera.position;
    await keyboard.down('w');
    await frameUntil(() => camera.position[0] > x + 0.5);
    scene.blur();
    await settled(scene);
  });
});
