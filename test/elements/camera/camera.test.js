import { expect } from 'chai';
import { afterTest, emulateMedia, frameUntil, nextFrame } from '../../support/browser.js';
import { mouse, pointIn } from '../../support/input.js';
import { bytesUploadedBy, collectErrors, expectColor, expectNear, fixture, mount, pixelsOf } from '../../support/scene.js';
import { pixelOf, settled } from './support.js';

const AHEAD = 'position="0 0 10"';
const LENSES = [
  'fov="60"',
  'width="1.2" height="0.9" near="1"',
  'frustum="-0.4 0.8 -0.6 0.3" near="1"',
  'projection="orthographic" height="9"',
  'projection="orthographic" frustum="-4 8 -6 3"',
];

async function cameraIn(attributes = AHEAD, content = '<d3-box unlit></d3-box>', options = { width: 120, height: 90 }) {
  const scene = await mount(`<d3-camera id="cam" ${attributes}></d3-camera>${content}`, options);
  return { scene, camera: scene.camera };
}

/** The rectangle of what is drawn: left, top, right, bottom. */
async function inkOf(scene) {
  const pixels = await pixelsOf(scene);
  const inked = Array.from({ length: pixels.width * pixels.height }, (_, n) => [
    n % pixels.width,
    Math.floor(n / pixels.width),
  ]).filter((at) => pixels.at(...at)[3] > 100);
  const [xs, ys] = [0, 1].map((axis) => inked.map((at) => at[axis]));
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs) + 1, Math.max(...ys) + 1];
}

describe('<d3-camera>', () => {
  for (const projection of ['perspective', 'orthographic']) {
    it(`${projection}: a fit makes room for labels that are sized in pixels`, async () => {
      const { scene, camera } = await cameraIn(
        `projection="${projection}"`,
        `<d3-box unlit>
        <d3-billboard position="0.5 0.5 0" size="24px" anchor="bottom left" occlude="none" color="red"></d3-billboard></d3-box>`,
      );
      const shown = async () => (await pixelsOf(scene)).count(([red, green, , alpha]) => red > green + 99 && alpha > 127);
      expect(await shown()).to.be.closeTo(24 * 24, 30);
      camera.lookFrom('front');
      camera.fit(scene.querySelector('d3-box'));
      expect(await shown()).to.be.closeTo(24 * 24, 30);
      const [, top, , bottom] = await inkOf(scene);
      expectNear([top, bottom], [4.5, 85.5], 1.5);
      const { position } = camera;
      camera.fit(scene.querySelector('d3-box'));
      expectNear(camera.position, position);
    });
  }

  for (const lens of LENSES) {
    it(`${lens}: either hand draws where it projects, and fits tightly`, async () => {
      const box = '<d3-box position="2 1 0" size="3 1 1" color="red" unlit></d3-box>';
      for (const hand of ['right', 'left']) {
        const { scene, camera } = await cameraIn(`${AHEAD} ${lens} handedness="${hand}"`, box);
        const at = pixelOf(camera, [2, 1, 0.5]);
        expect(at[0] > pixelOf(camera, [0, 0, 0])[0]).to.equal(hand === 'right');
        expectColor((await pixelsOf(scene)).at(...at), [255, 0, 0, 255]);
        expectNear(scene.pick(...at).point, [2, 1, 0.5], 1e-6);
        const times = (m, v) => [0, 1, 2, 3].map((row) => v.reduce((sum, part, column) => sum + part * m[column * 4 + row], 0));
        const [x, y, , w] = times(camera.projectionMatrix, times(camera.viewMatrix, [2, 1, 0.5, 1]));
        expectNear([(x / w + 1) * 60, (1 - y / w) * 45], at, 1e-6);
        camera.fit(scene.lastChild, { padding: 10 });
        const [left, top, right, bottom] = await inkOf(scene);
        expectNear([left, right, top + bottom], [10, 110, 90], 1);
      }
    });
  }

  it('fits by itself, again when content leaves or the scene is resized, and never after a command', async () => {
    const scene = await mount('');
    scene.innerHTML = '<d3-box position="500 0 0" unlit></d3-box>';
    const { camera } = scene;
    expectNear(Math.min(...(await inkOf(scene))), 5, 1.5);
    const { view } = camera;
    scene.firstChild.size = 0.5;
    expect(camera.view).to.deep.equal(view);
    scene.firstChild.position = [900, 0, 0];
    expect(scene.firstChild.inView).to.equal(true);
    scene.style.width = '40px';
    const [left, , right] = await inkOf(scene);
    expectNear([left, right], [2, 38], 1.5);
    camera.zoom(1);
    scene.firstChild.position = [0, 900, 0];
    expect(scene.firstChild.inView).to.equal(false);
    await camera.reset();
    scene.firstChild.position = [0, 0, 900];
    expect(scene.firstChild.inView).to.equal(true);
  });

  it('the automatic fit keeps a written target, lens size, rotation and up', async () => {
    const far = '<d3-box position="8 0 0"></d3-box>';
    const { scene, camera } = await cameraIn('target="1 2 3" up="0 0 1"', far);
    expect(camera.target).to.deep.equal([1, 2, 3]);
    expect(scene.lastChild.inView).to.equal(true);
    expectNear(camera.axes.right[2], 0);
    expect((await cameraIn('projection="orthographic" height="30"', far)).camera.height).to.equal(30);
    expectNear((await cameraIn('rotation="-90 0 0"', far)).camera.axes.forward, [0, -1, 0]);
  });

  it('clips nothing in front until near or far is written', async () => {
    const content = `<d3-box position="-0.002 0 -0.01" size="0.002" color="red" unlit></d3-box>
      <d3-plane position="0 0 -1e6" rotation="90 0 0" size="1e7" color="blue" unlit></d3-plane>
      <d3-plane position="0 0 -1.00001e6" rotation="90 0 0" size="1e7" color="lime" unlit></d3-plane>`;
    const { scene, camera } = await cameraIn('position="0 0 0"', content);
    const near = pixelOf(camera, [-0.002, 0, -0.01]);
    const pixels = await pixelsOf(scene);
    expectColor(pixels.at(...near), [255, 0, 0]);
    expect(pixels.count(([, green]) => green > 0)).to.equal(0);
    expect([-1e12, -1e-9, 1].map((z) => camera.project([0, 0, z]).visible)).to.deep.equal([true, true, false]);
    camera.near = 1;
    expectColor((await pixelsOf(scene)).at(...near), [0, 0, 255]);
    camera.far = 100;
    expect((await pixelsOf(scene)).count(([, , , alpha]) => alpha)).to.equal(0);
  });

  it('sees the ground at its feet on a globe', async () => {
    const content = '<d3-box size="12742000"></d3-box><d3-box position="0 0 2e7"></d3-box>';
    const { scene } = await cameraIn('position="0 0 6371002"', content);
    expectNear(scene.pick(60, 45).distance, 2, 1e-6);
  });

  it('a write sets the live view, a move changes no attribute, and reset goes back', async () => {
    const { camera } = await cameraIn(`${AHEAD} fov="90"`);
    const { outerHTML, view } = camera;
    camera.move(1, 2, 3);
    camera.zoom(Math.sqrt(3));
    expectNear([...camera.position, ...camera.target, camera.fov], [1, 2, 7, 1, 2, -3, 60]);
    expect(camera.outerHTML).to.equal(outerHTML);
    camera.setAttribute('position', '0 0 10');
    camera.near = 0.5;
    expectNear([...camera.position, ...camera.target, camera.fov], [0, 0, 10, 1, 2, -3, 60]);
    camera.near = null;
    camera.reset();
    expect(camera.view).to.deep.equal(view);
  });

  it("a switch of projection keeps the target's size, there and back", async () => {
    for (const lens of LENSES) {
      const { camera } = await cameraIn(`${AHEAD} ${lens}`);
      camera.zoom(1.5);
      const { projection, position } = camera;
      const before = pixelOf(camera, [1, 2, 0]);
      for (const next of [projection === 'perspective' ? 'orthographic' : 'perspective', projection]) {
        camera.projection = next;
        expectNear(pixelOf(camera, [1, 2, 0]), before, 1e-6);
      }
      if (projection === 'perspective') expectNear(camera.position, position);
    }
  });

  it('limits hold for writes and commands', async () => {
    const { camera } = await cameraIn(`${AHEAD} min-distance="4" max-distance="8" min-pitch="0" max-pitch="30deg"`);
    expectNear(camera.position, [0, 0, 8]);
    camera.dolly(100);
    camera.lookFrom('top');
    expectNear(camera.position[1], 2);
  });

  it('rides in a group, moves in world units there, and carries its own children', async () => {
    const rider = '<d3-box position="0 0 -3"></d3-box>';
    const scene = await mount(`<d3-group scale="2"><d3-camera ${AHEAD}>${rider}</d3-camera></d3-group>`);
    const { camera, firstChild: group } = scene;
    Object.assign(group, { position: [100, 0, 0], rotation: [0, 90, 0] });
    expectNear([...camera.ray(50, 50).origin, ...camera.axes.forward], [120, 0, 0, -1, 0, 0]);
    camera.move(0, 0, 4);
    expectNear([...camera.position, ...camera.toWorld([0, 0, 0])], [0, 0, 8, 116, 0, 0]);
    camera.orbit(70, 20);
    expect(scene.pick(50, 50).element).to.equal(camera.firstChild);
    group.scale = 0;
    expect(camera.viewMatrix.every(Number.isFinite)).to.equal(true);
  });

  it('with clamp it keeps its height above a terrain as it moves', async () => {
    const slope = '<d3-terrain heights="0 0 10 10" columns="2" size="20 1 20"></d3-terrain>';
    const { scene, camera } = await cameraIn('clamp position="0 2 0" target="0 2 -1"', slope);
    const eye = () => camera.ray(0, 0).origin;
    expectNear(eye(), [0, 7, 0], 1e-6);
    camera.move(0, 0, 4);
    expectNear([...eye(), ...camera.position], [0, 5, -4, 0, 2, -4], 1e-6);
    scene.lastChild.position = [0, 1, 0];
    expectNear(eye(), [0, 6, -4], 1e-6);
    camera.clamp = false;
    expectNear(eye(), [0, 2, -4], 1e-6);
  });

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
