import { expect } from 'chai';
import { cdp, frameUntil, nextFrame } from '../../support/browser.js';
import { keyboard, mouse, touch } from '../../support/input.js';
import { collectErrors, expectNear, fixture } from '../../support/scene.js';
import { BOX, open, pixelOf, settled, still, watchDefault } from './support.js';

describe('input to the controls, with reduced motion', () => {
  beforeEach(still);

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
    await touch.drag([at([100, 50])], [at([100, 50])], { steps: 0 });
    await frameUntil(() => scene.matches(':focus-within'));
    await touch.drag([at([100, 90])], [at([100, 52.5])]);
    expectNear([...camera.position, scrollY, visualViewport.scale], [0, -10, 0, 0, 1], 1e-3);
  });

  for (const [name, attributes, css, scrolls, sideways] of [
    ['scrolls the page, and a sideways one orbits', '', '', true, true],
    ['orbits with wheel="always"', 'wheel="always"', '', false, true],
    ['orbits if the page says `touch-action: none`', '', 'none', false, true],
    ['scrolls if the page says `touch-action: auto`', 'wheel="always"', 'auto', true, false],
  ]) {
    it(`a swipe up ${name}`, async () => {
      const { scene, camera, at, start } = await open(attributes, '');
      fixture(`<div style="height:3000px"></div><style>d3-scene { touch-action: ${css} }</style>`);
      const changes = [];
      scene.addEventListener('d3-camerachange', (event) => changes.push(event));
      await touch.drag([at([100, 90])], [at([104, 10])]);
      await frameUntil(() => scrollY || changes.length);
      expect([scrollY > 0, changes.length > 0]).to.deep.equal([scrolls, !scrolls]);
      // A scroll does not end the automatic fit either.
      const { position } = camera;
      scene.lastChild.size = 40;
      expect(String(camera.position) !== String(position)).to.equal(scrolls);
      for (let last = -1; last !== scrollY; await nextFrame(), await nextFrame()) last = scrollY;
      scrollTo(0, 0);
      await nextFrame();
      if (!sideways) return;
      camera.view = start;
      await touch.drag([at([60, 50])], [at([140, 54])]);
      expect([camera.position[0] < start.position[0] - 1, scrollY]).to.deep.equal([true, 0]);
    });
  }

  it('a touch that the browser takes undoes nothing that a script did meanwhile', async () => {
    const { camera, at } = await open('', '');
    for (const [move, position] of [
      [() => (camera.position = '1 2 30'), [1, 2, 30]],
      [() => camera.dolly(2), [0.5, 1, 15]],
    ]) {
      camera.target = '0 0 0';
      await touch.start(at([100, 90]));
      await move();
      expectNear(camera.position, position, 1e-9);
      await touch.cancel();
      await nextFrame();
      expectNear(camera.position, position, 1e-9);
    }
  });

  it('the wheel zooms over a pinned label, unless that scrolls or takes the event', async () => {
    const label = '<d3-html position="0 0 2"><div style="width:80px;height:40px;overflow:auto"><p style="margin:0;height:20px">';
    const { scene, camera, at } = await open('wheel="always"', undefined, `${BOX}${label}</p></div></d3-html>`);
    const inner = scene.querySelector('p');
    const zoomBy = async () => {
      await settled(scene);
      const before = camera.position[2];
      await mouse.wheel(at([90, 40]), 100);
      return (camera.position[2] - 2) / (before - 2);
    };
    expect(await zoomBy()).to.be.closeTo(Math.exp(0.2), 1e-6);
    inner.addEventListener('wheel', (event) => event.preventDefault(), { once: true });
    expect(await zoomBy()).to.equal(1);
    inner.style.height = '400px';
    expect(await zoomBy()).to.equal(1);
    await frameUntil(() => inner.parentNode.scrollTop > 0);
    scene.lastChild.style.pointerEvents = 'none';
    expect(await zoomBy()).to.be.closeTo(Math.exp(0.2), 1e-6);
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
