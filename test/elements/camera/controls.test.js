import { expect } from 'chai';
import { cdp, emulateMedia, frameUntil, nextFrame } from '../../support/browser.js';
import { keyboard, mouse, pointIn, touch } from '../../support/input.js';
import { collectErrors, expectNear, fixture, mount } from '../../support/scene.js';
import { pixelOf, settled } from './support.js';

/** The box's front is at z = 2, nearer than the target. */
const BOX = '<d3-box size="4" unlit></d3-box>';

async function open(attributes = '', pose = 'position="0 0 10"', content = BOX) {
  const markup = `<d3-camera ${pose}></d3-camera>${content}`;
  const scene = await mount(markup, { width: 200, height: 100, attributes: `no-antialias ${attributes}` });
  const at = (pixel) => pointIn(scene, ...pixel);
  const drag = async (from, to, options) => {
    await mouse.drag(at(from), at(to), { steps: 2, ...options });
    await settled(scene);
  };
  return { scene, camera: scene.camera, at, drag, start: scene.camera.view };
}

/** Whether each of the browser's own events of a type was prevented in the end. The page hears only copies of them. */
function watchDefault(scene, type) {
  const events = [];
  scene.sceneHost.input.listeners.add((event) => event.type === type && events.push(event));
  return () => events.map((event) => event.defaultPrevented);
}

const regionIn = (scene) => scene.shadowRoot.querySelector('[part=region]');
const still = () => emulateMedia({ 'prefers-reduced-motion': 'reduce' });

describe('controls, with reduced motion', () => {
  beforeEach(still);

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

  it('the wheel scrolls the page until the scene has focus; with Ctrl it goes toward the pointer', async () => {
    for (const lens of ['', 'projection="orthographic"']) {
      const { scene, camera, at, start } = await open('', `position="0 0 10" ${lens}`);
      const tall = fixture('<div style="height:3000px"></div>');
      const { point } = scene.pick(115, 35);
      const sizeOf = () => pixelOf(camera, [1, 0, 2])[0] - pixelOf(camera, [0, 0, 2])[0];
      await mouse.wheel(at([115, 35]), 10);
      await frameUntil(() => scrollY === 10);
      expect(camera.view).to.deep.equal(start);
      for (const [keys, delta] of [
        [['Control'], -100],
        [[], 100],
      ]) {
        const size = sizeOf();
        await mouse.wheel(at([115, 35]), delta, { keys });
        expect(Math.sign(size - sizeOf())).to.equal(Math.sign(delta));
        expectNear([...pixelOf(camera, point), scrollY], [115, 35, 10], 1e-4);
        await mouse.click(at([115, 35]));
      }
      tall.remove();
      scene.remove();
      scrollTo(0, 0);
    }
  });

  it('one finger orbits; two pan and pinch, holding what they grabbed', async () => {
    const { scene, camera, at } = await open();
    fixture('<div style="height:3000px"></div>');
    const left = scene.pick(90, 50).point;
    const right = scene.pick(120, 50).point;
    await touch.drag([at([90, 50]), at([120, 50])], [at([60, 70]), at([150, 70])]);
    expectNear(
      [left, right].flatMap((point) => pixelOf(camera, point)),
      [60, 70, 150, 70],
      1e-3,
    );
    camera.reset();
    await touch.drag([at([100, 90])], [at([100, 52.5])]);
    expectNear([...camera.position, scrollY, visualViewport.scale], [0, -10, 0, 0, 1], 1e-3);
  });

  it('keys orbit, pan, zoom and reset, but not from a field in the overlay or with Ctrl', async () => {
    const { scene, camera, start } = await open('', undefined, `${BOX}<input slot="overlay">`);
    await keyboard.press('Tab');
    expect(document.activeElement).to.equal(scene);
    for (const [key, same] of [
      ['ArrowRight', () => camera.orbit(15, 0)],
      ['ArrowLeft', () => camera.orbit(-15, 0)],
      ['ArrowUp', () => camera.orbit(0, 15)],
      ['ArrowDown', () => camera.orbit(0, -15)],
      ['Shift+ArrowRight', () => camera.pan(-10, 0)],
      ['Shift+ArrowUp', () => camera.pan(0, 10)],
      ['+', () => camera.dolly(1.25)],
      ['-', () => camera.dolly(0.8)],
      ['Control+ArrowUp', () => {}],
    ]) {
      same();
      const { position } = camera;
      await keyboard.press('Home');
      expect(camera.view).to.deep.equal(start);
      await keyboard.press(key);
      expectNear(camera.position, position);
      camera.reset();
    }
    scene.lastChild.focus();
    await keyboard.press('-');
    expect([scene.lastChild.value, camera.view]).to.deep.equal(['-', start]);
  });

  it('preventDefault on pointerdown keeps the camera still, and any press ends the automatic fit', async () => {
    const { scene, camera, drag, start } = await open('', '');
    scene.addEventListener('pointerdown', (event) => event.preventDefault());
    await drag([100, 50], [150, 50]);
    scene.lastChild.position = [90, 0, 0];
    expect(camera.view).to.deep.equal(start);
  });

  it('none leaves the pointer, the wheel, the keys and the menu to the page', async () => {
    const { scene, camera, at, drag, start } = await open('controls="none" wheel="always"');
    const watched = ['wheel', 'keydown', 'contextmenu'].map((type) => watchDefault(scene, type));
    await drag([100, 50], [150, 50]);
    await mouse.wheel(at([9, 9]), 100);
    await keyboard.press('ArrowUp');
    await drag([100, 50], [150, 50], { buttons: ['right'] });
    expect([camera.view, ...watched.flatMap((read) => read())]).to.deep.equal([start, false, false, false]);
    expect(getComputedStyle(scene.sceneHost.canvas).touchAction).to.equal('auto');
  });

  it('bindings can be read, replaced and restored; keys match exactly', async () => {
    const { scene, camera, drag, start } = await open();
    const preset = scene.bindings;
    expect(preset[0]).to.deep.equal({ buttons: 'left', keys: '', action: 'orbit' });
    scene.bindings = [{ buttons: 'left', keys: 'meta', action: 'pan' }];
    await drag([10, 10], [30, 10]);
    await drag([10, 10], [30, 10], { keys: ['Meta', 'Shift'] });
    expect(camera.view).to.deep.equal(start);
    await drag([10, 10], [30, 10], { keys: ['Meta'] });
    expectNear(pixelOf(camera, [0, 0, 0]), [120, 50], 1e-4);
    const errors = collectErrors();
    scene.bindings = [{ buttons: 'left', action: 'fly' }];
    await nextFrame();
    expect(errors).to.have.length(1);
    expect(errors[0]).to.match(/bindings\[0\].action .* not "fly"/);
    expect(scene.bindings).to.deep.equal(preset);
  });

  it('the back and forward buttons can be bound, and then do not leave the page', async () => {
    const { scene, camera, at } = await open();
    scene.bindings = ['back', 'forward'].map((buttons) => ({ buttons, action: 'pan' }));
    const releases = watchDefault(scene, 'mouseup');
    for (const [button, buttons] of [
      ['back', 8],
      ['forward', 16],
    ]) {
      for (const [type, pixel] of [
        ['mousePressed', [10, 10]],
        ['mouseMoved', [20, 10]],
        ['mouseReleased', [20, 10]],
      ]) {
        const [x, y] = at(pixel);
        const held = type === 'mouseReleased' ? 0 : buttons;
        await cdp('Input.dispatchMouseEvent', { type, x, y, button, buttons: held, clickCount: 1 });
      }
    }
    expectNear(pixelOf(camera, [0, 0, 0]), [120, 50], 1e-4);
    expect(releases()).to.deep.equal([true, true]);
  });

  it('a drag is measured in the scene, however CSS scales it', async () => {
    const { scene, camera, drag } = await open();
    Object.assign(scene.style, { scale: 2, transformOrigin: '0 0' });
    await drag([10, 10], [50, 10], { buttons: ['right'] });
    expectNear(pixelOf(camera, [0, 0, 0]), [120, 50], 1e-4);
  });
});

describe('easing', () => {
  it('the wheel eases to its exact step, then the scene goes idle; a command ends it early', async () => {
    const { scene, camera } = await open('wheel="always"', undefined, '');
    const [clientX, clientY] = pointIn(scene);
    const roll = () =>
      scene.sceneHost.canvas.dispatchEvent(new WheelEvent('wheel', { clientX, clientY, deltaY: 3, deltaMode: 1 }));
    const end = 10 * Math.exp(0.198);
    roll();
    expect(camera.position[2]).to.be.within(10.1, end - 1);
    await settled(scene);
    expectNear(camera.position, [0, 0, end]);
    roll();
    camera.reset();
    await settled(scene);
    expectNear(camera.position, [0, 0, 10]);
  });

  it('an orbit coasts on after a flick but not after a pause, and a pan never does', async () => {
    const { scene, camera, at } = await open();
    // The events carry their own times, so the outcome does not hang on the machine's speed.
    const coastOf = async (button, pause) => {
      const send = (type, x, ms) =>
        cdp('Input.dispatchMouseEvent', { type, button, x: at([x, 50])[0], y: at([x, 50])[1], timestamp: (start + ms) / 1000 });
      const start = Date.now();
      camera.reset();
      await send('mousePressed', 100, 0);
      await send('mouseMoved', 90, 16);
      await send('mouseMoved', 80, 32);
      const [x] = camera.position;
      await send('mouseReleased', 80, 32 + pause);
      await settled(scene);
      return camera.position[0] - x;
    };
    expect(await coastOf('left', 8)).to.be.above(0.5);
    expect([await coastOf('left', 300), await coastOf('right', 8)]).to.deep.equal([0, 0]);
  });

  it('a drag interrupts an animation', async () => {
    const { camera, drag } = await open();
    const flight = camera.dolly(2, { duration: 1e9 });
    await drag([10, 10], [30, 10], { buttons: ['right'] });
    await flight;
    expectNear(pixelOf(camera, [0, 0, 0]), [120, 50], 1e-4);
  });
});
