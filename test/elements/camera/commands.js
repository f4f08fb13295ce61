import { expect } from 'chai';
import { afterTest, emulateMedia, frameUntil, nextFrame } from '../../support/browser.js';
import { mouse, pointIn } from '../../support/input.js';
import { bytesUploadedBy, collectErrors, expectNear, fixture } from '../../support/scene.js';
import { AHEAD, cameraIn, LENSES, pixelOf, settled } from './support.js';

describe('camera commands', () => {
  it('a view goes through JSON to another camera, also before that is in a scene', async () => {
    const { camera } = await cameraIn(`${AHEAD} ${LENSES[4]} handedness="left"`);
    camera.orbit(20, 130, { free: true });
    camera.zoom(2, { y: 3, at: { x: 5, y: 9 } });
    const view = JSON.parse(JSON.stringify(camera.view));
    const other = Object.assign(document.createElement('d3-camera'), { view, active: true });
    camera.after(other);
    expect(camera.scene.camera).to.equal(other);
    expect(other.view).to.deep.equal(camera.view);
    expect(other.project([1, 2, 3])).to.deep.equal(camera.project([1, 2, 3]));
  });

  it('a bad argument rejects, naming it, and disturbs nothing', async () => {
    const { scene, camera } = await cameraIn('');
    const { view } = camera;
    for (const [call, message] of [
      [() => camera.zoom(-1), /zoom\(\): factor/],
      [() => camera.orbit(1, 2, { duration: 'long' }), /duration/],
      [() => camera.fit(fixture()), /elements/],
      [() => camera.fit('#no('), /#no\(/],
      [() => camera.setView({ version: 2 }), /version/],
      [() => camera.zoomToRegion({ x: 1 }), /region.y/],
    ])
      expect(await call().catch((error) => error.message)).to.match(message);
    camera.dolly(1e300);
    expect(camera.view).to.deep.equal(view);
    const errors = collectErrors();
    camera.view = '{';
    Object.assign(camera, { fov: 180, near: 5, far: 2 });
    await scene.whenRendered();
    expect(errors).to.have.length(3);
  });

  it('near beyond far is an error, whether each comes from a view or an attribute', async () => {
    const { scene, camera } = await cameraIn(`${AHEAD} near="5"`);
    const errors = collectErrors();
    const { view } = camera;
    for (const bad of [{ near: 5, far: 1 }, { far: 4 }]) camera.view = bad;
    expect(camera.view).to.deep.equal(view);
    camera.view = { far: 20 };
    await scene.whenRendered();
    camera.near = 30;
    await scene.whenRendered();
    expect(errors.map((error) => /far.* more than near/.test(error))).to.deep.equal([true, true, true]);
  });

  it('fit takes a list, a selector, a wrapper, or options alone', async () => {
    const content = '<div><d3-box id="a" position="9 0 0"></d3-box><d3-box position="11 0 0"></d3-box></div><d3-box></d3-box>';
    const { scene, camera } = await cameraIn(AHEAD, content);
    const wrapper = scene.querySelector('div');
    for (const [subject, x] of [
      ['a', 9],
      [wrapper, 10],
      [scene, 5.5],
      [wrapper.children, 10],
      [{ padding: 1 }, 5.5],
      ['#a, #a+*', 10],
    ]) {
      await camera.fit(subject);
      expectNear(camera.target[0], x, 1e-6);
    }
  });

  it('after a zoom to a corner and a fit, the content stays in view from every side', async () => {
    for (const lens of LENSES) {
      const { scene, camera } = await cameraIn(`${AHEAD} ${lens}`);
      const target = pixelOf(camera, camera.target);
      camera.zoom(9, { at: [0, 0] });
      camera.fit();
      expectNear(pixelOf(camera, camera.target), target, 1e-6);
      camera.lookFrom('iso');
      expect(scene.lastChild.inView).to.equal(true);
    }
  });

  it('animates all the way round, tells once a frame, then goes idle', async () => {
    const { scene, camera } = await cameraIn();
    const events = [];
    scene.addEventListener('d3-camerachange', ({ target, detail }) => events.push([scene.stats.frames, target, detail.source]));
    // Each frame is an eighth of the flight, however long the machine takes over it.
    const [request, start, times] = [requestAnimationFrame, performance.now(), new Set()];
    window.requestAnimationFrame = (callback) => request((time) => callback(start + times.add(time).size * 60_000));
    afterTest(request, () => (window.requestAnimationFrame = request));
    const flight = camera.orbit(360, 0, { duration: 8 * 60_000 });
    expectNear(camera.position, [0, 0, 10]);
    await frameUntil(() => camera.position[2] < 9.99);
    await flight;
    expectNear(camera.position, [0, 0, 10]);
    await settled(scene);
    expect(new Set(events.map(([frame]) => frame)).size)
      .to.equal(events.length)
      .and.to.be.above(1);
    expect(events.every(([, target, source]) => target === camera && source === 'script')).to.equal(true);
    events.length = 0;
    scene.lastChild.size = 2;
    camera.pan(0, 0);
    await settled(scene);
    expect(events).to.deep.equal([]);
  });

  it('an animation resolves when a command, a write or removal interrupts it, and off screen', async () => {
    const { scene, camera } = await cameraIn();
    for (const interrupt of [() => camera.zoom(1), () => (camera.fov = 45), () => camera.remove()]) {
      const flight = camera.move(5, 0, 0, { duration: 1e9 });
      interrupt();
      await flight;
      expectNear(camera.position, [0, 0, 10], 1e-6);
    }
    scene.style.marginTop = '5000px';
    await scene.camera.setView({ position: [0, 0, 3], target: [0, 0, 0] }, { duration: 30 });
    expect(scene.camera.position).to.deep.equal([0, 0, 3]);
  });

  it('with reduced motion an animation is done on return', async () => {
    await emulateMedia({ 'prefers-reduced-motion': 'reduce' });
    const { camera } = await cameraIn();
    camera.dolly(2, { duration: 1e9 });
    expectNear(camera.position, [0, 0, 5]);
  });

  it('a move uploads nothing for the shapes and reads none of them', async () => {
    const { scene, camera } = await cameraIn('', '<d3-box></d3-box>'.repeat(50));
    const { store } = scene.sceneHost;
    const { version } = store;
    store.subtrees = () => expect.fail('the scene was walked');
    expect(await bytesUploadedBy(scene, () => camera.orbit(10, 10))).to.equal(0);
    expect(store.version).to.equal(version);
  });
});

describe('command buttons', () => {
  const buttonFor = (attributes) => fixture(`<button commandfor="cam" ${attributes}>Go</button>`).firstChild;

  it('each does what its method does', async () => {
    const { camera } = await cameraIn(AHEAD, '<d3-box id="one" position="3 0 0"></d3-box><d3-box></d3-box>');
    for (const [attributes, call] of [
      ['command="--zoom" value="1.25"', () => camera.zoom(1.25)],
      ['command="--zoom" value="2, 1"', () => camera.zoom(2, { y: 1 })],
      ['command="--dolly" value=".5"', () => camera.dolly(0.5)],
      ['command="--pan" value="10 -5"', () => camera.pan(10, -5)],
      ['command="--move" value="1 2 3"', () => camera.move(1, 2, 3)],
      ['command="--orbit" value="0.25turn 130" data-free', () => camera.orbit(90, 130, { free: true })],
      ['command="--turn" value="15"', () => camera.turn(15, 0)],
      ['command="--roll" value="-15"', () => camera.roll(-15)],
      ['command="--rotate" value="0 1 0 1" data-about="position"', () => camera.rotate([0, 1, 0, 1], { about: 'position' })],
      ['command="--zoom-to-region" value="0 0 9 9" data-stretch', () => camera.zoomToRegion([0, 0, 9, 9], { stretch: true })],
      ['command="--fit"', () => camera.fit()],
      ['command="--fit" value="#one" data-padding="0"', () => camera.fit('one', { padding: 0 })],
      ['command="--look-from" value="Top"', () => camera.lookFrom('top')],
      ['command="--set-view" value=\'{"target":[1,1,1]}\'', () => camera.setView({ target: [1, 1, 1] })],
      ['command="--reset"', () => camera.reset()],
    ]) {
      const start = camera.view;
      buttonFor(attributes).click();
      const { view } = camera;
      expect(view, attributes).not.to.deep.equal(start);
      camera.view = start;
      call();
      expect(camera.view, attributes).to.deep.equal(view);
    }
  });

  it("a bad value is a d3-error, and a command of the page's own is left alone", async () => {
    await cameraIn();
    const errors = collectErrors();
    buttonFor('command="--zoom" value="big"').click();
    buttonFor('command="--remove"').click();
    await nextFrame();
    expect(errors).to.deep.equal(['<d3-camera>: zoom(): factor must be a number above 0, not "big"']);
  });

  it('with data-repeat a held button repeats until it is let go', async () => {
    const { camera } = await cameraIn();
    const button = buttonFor('command="--move" value="1" data-repeat');
    await mouse.move(pointIn(button));
    await mouse.down();
    await frameUntil(() => camera.position[0] >= 3);
    await mouse.up();
    const [x] = camera.position;
    await camera.zoom(2, { duration: 200 });
    expect(camera.position[0]).to.equal(x);
  });
});
