// <d3-view> and <d3-view-cube>.
import { expect } from 'chai';
import { frameUntil, nextFrame } from '../support/browser.js';
import { BLUE, RED } from '../support/colors.js';
import { keyboard, mouse, pointIn, touch } from '../support/input.js';
import {
  collectErrors,
  countDifferent,
  expectColor,
  expectNear,
  fixture,
  mount,
  pixelsOf,
  pixelsOfImage,
} from '../support/scene.js';
import { devices } from '../support/watch.js';
import { settled, still } from './camera/support.js';

const SIZE = 'width:100px;height:100px';
const CAMERAS = `<d3-camera id="front" projection="orthographic" height="10" position="0 0 50"></d3-camera>
  <d3-camera id="plan" projection="orthographic" height="10" position="0 50 0"></d3-camera>`;
/** At 70, 30 from the front, and at 70, 80 from above. */
const BOX = '<d3-box id="box" label="Box" unlit color="red" size="2" position="2 2 3"></d3-box>';

const viewTag = (attributes = 'for="scene" camera="plan"', style = SIZE) => `<d3-view ${attributes} style="${style}"></d3-view>`;
const sceneTag = (content = BOX) => `<d3-scene id="scene" no-antialias style="${SIZE}">${CAMERAS}${content}</d3-scene>`;
const tasks = () => new Promise((resolve) => setTimeout(resolve, 20));

async function open(content, tag = viewTag()) {
  const page = fixture(tag + sceneTag(content));
  const [view, scene] = page.children;
  const drawn = async () => {
    for (let round = 0; round < 2; round++) await Promise.all([scene.whenRendered(), view.whenRendered()]);
  };
  /** How many frames the scene and the view draw for a change. */
  const framesFor = async (change) => {
    await drawn();
    const before = [scene.stats.frames, view.stats.frames];
    await change();
    await drawn();
    await nextFrame();
    return [scene.stats.frames - before[0], view.stats.frames - before[1]];
  };
  await drawn();
  return {
    page,
    view,
    scene,
    framesFor,
    ...Object.fromEntries([...scene.querySelectorAll('[id]')].map((each) => [each.id, each])),
  };
}

describe('<d3-view>', () => {
  beforeEach(still);

  it('draws, picks and exports what the scene would through that camera, on its own background', async () => {
    const { view, scene, box, plan } = await open(
      BOX,
      viewTag('for="#scene" camera="plan" background="var(--paper)"', `${SIZE};--paper:blue`),
    );
    const pixels = await pixelsOf(view);
    expectColor(pixels.at(70, 80), RED);
    expectColor(pixels.at(70, 30), BLUE);
    expect([view.pick(70, 80).element, view.pick(70, 30), scene.pick(70, 30).element]).to.deep.equal([box, null, box]);
    expect(view.pickRegion({ x: 60, y: 60, width: 40, height: 40 })).to.deep.equal([box]);
    expect(countDifferent(pixelsOfImage(await createImageBitmap(await view.toBlob())), pixels)).to.equal(0);
    plan.active = true;
    scene.background = 'blue';
    expect(countDifferent(await pixelsOf(scene), pixels, 0)).to.equal(0);
  });

  it('draws only when its own picture changes', async () => {
    const { framesFor, front, plan, box, scene } = await open();
    expect(await framesFor(() => front.orbit(10, 0)), "the scene's camera").to.deep.equal([1, 0]);
    expect(await framesFor(() => (front.position = '0 0 40')), 'a write to it').to.deep.equal([1, 0]);
    expect(await framesFor(() => plan.pan(5, 0)), "the view's camera").to.deep.equal([0, 1]);
    expect(await framesFor(() => (box.position = '0 0 30')), 'leaving').to.deep.equal([1, 1]);
    expect(await framesFor(() => Object.assign(box, { position: '1 0 30', color: 'blue' })), 'unseen').to.deep.equal([1, 0]);
    expect(await framesFor(() => (box.position = '0 0 0')), 'coming back').to.deep.equal([1, 1]);
    expect(await framesFor(() => (box.hidden = true)), 'hiding').to.deep.equal([1, 1]);
    expect(await framesFor(() => (scene.exposure = 2)), "the scene's settings").to.deep.equal([1, 1]);
    front.innerHTML = '<d3-box unlit position="0 0 -40"></d3-box>';
    expect(await framesFor(() => front.pan(5, 0)), "a camera's marker").to.deep.equal([1, 1]);
  });

  it('follows a camera that is carried, or that fits what has appeared', async () => {
    const carried =
      '<d3-group id="cart"><d3-camera id="rider" position="0 0 9"></d3-camera></d3-group><d3-camera id="loose"></d3-camera>';
    const far = '<d3-box id="far" unlit position="90 0 0" hidden></d3-box>';
    const parts = await open(BOX + carried + far, viewTag('for="scene" camera="rider"'));
    expect((await parts.framesFor(() => (parts.cart.position = '1 0 0')))[1]).to.equal(1);
    parts.view.camera = parts.loose;
    expect((await parts.framesFor(() => (parts.far.hidden = false)))[1]).to.equal(1);
  });

  it("leaves pins and captions to the scene's own block", async () => {
    const content = `<d3-text rect="0 0 100 20" background="red">Title</d3-text><d3-text background="blue" color="blue">Tag</d3-text>
      <d3-html position="-3 -3 3"><div style="width:20px;height:20px"></div></d3-html>`;
    const { view, scene } = await open(content);
    const seen = async (block) => {
      const pixels = await pixelsOf(block);
      return [
        pixels.at(2, 2)[3],
        pixels.at(50, 50)[3],
        ...[
          [2, 2],
          [50, 50],
          [20, 80],
        ].map((at) => !!block.pick(...at)),
      ];
    };
    expect(await seen(scene)).to.deep.equal([255, 255, true, true, true]);
    expect(await seen(view)).to.deep.equal([0, 255, false, true, false]);
  });

  it('sends shapes their events, and moves only its own camera', async () => {
    const { page, view, scene, box, front, plan } = await open();
    const heard = [];
    page.addEventListener('click', ({ target, viewElement }) => heard.push([target, viewElement]));
    page.addEventListener('pointerenter', ({ target, hit }) => hit !== undefined && heard.push(target), true);
    await mouse.click(pointIn(view, 70, 80));
    expect([view.hoveredShape, scene.hoveredShape, box.matches(':state(hover)')]).to.deep.equal([box, null, true]);
    expectNear([box.getBoundingClientRect().y], [pointIn(view, 0, 70)[1]], 0.01);
    await mouse.click(pointIn(view, 10, 10));
    for (const key of ['PageDown', 'Enter']) await keyboard.press(key);
    expect(heard).to.deep.equal([box, [box, view], [view, view], [box, view]]);

    const before = front.view;
    view.controls = 'map';
    await mouse.drag(pointIn(view, 10, 10), pointIn(view, 30, 10));
    expectNear(plan.target, [-2, 0, 0], 1e-6);
    expect(front.view).to.deep.equal(before);

    let last;
    box.addEventListener('pointerdown', (event) => (event.preventDefault(), box.setPointerCapture(event.pointerId)));
    box.addEventListener('pointermove', ({ offsetX, offsetY }) => (last = [offsetX, offsetY]));
    await mouse.drag(pointIn(view, 90, 80), pointIn(view, 20, 20));
    expectNear(last, [20, 20], 1e-6);
  });

  it('gives its camera its own shape, and leaves a shared camera to the scene', async () => {
    const { view, plan, box, scene, framesFor } = await open(BOX, viewTag(undefined, 'width:200px;height:50px'));
    await plan.fit(box, { padding: 5 });
    const { x, y } = plan.project([1, 2, 2]);
    expectNear([x, y], [80, 5], 1e-6);
    view.camera = null;
    for (const camera of scene.querySelectorAll('d3-camera')) camera.remove();
    await framesFor(() => {});
    const fitted = scene.camera.view;
    expect(view.pick(100, 25).element).to.equal(box);
    expect(await framesFor(() => view.requestFrame())).to.deep.equal([0, 1]);
    expect(scene.camera.view).to.deep.equal(fitted);
  });

  it('goes on while the scene is hidden or scrolled away', async () => {
    const { view, scene, box } = await open();
    for (const [hide, color] of [
      [() => (scene.style.marginTop = '3000px'), 'blue'],
      [() => (scene.hidden = true), 'red'],
    ]) {
      hide();
      await frameUntil(() => !scene.sceneView.onScreen);
      await view.whenRendered();
      const { frames } = view.stats;
      box.color = color;
      await frameUntil(() => view.stats.frames > frames);
      expectColor((await pixelsOf(view)).at(70, 80), color === 'red' ? RED : BLUE);
    }
  });

  it('adds only its own targets, and frees them', async () => {
    const page = fixture(sceneTag('<d3-sphere unlit></d3-sphere>'.repeat(20)));
    const scene = page.firstChild;
    await scene.whenRendered();
    const { resources } = scene.frameLoop.renderer;
    const { bytes } = resources;
    for (let round = 0; round < 2; round++) {
      page.insertAdjacentHTML('beforeend', viewTag());
      await page.lastChild.whenRendered();
      // Without multisampling, a view has one target: its depth.
      expect(page.lastChild.stats.gpuBytes - bytes).to.be.within(100 * 100 * 4, 100 * 100 * 4 + 4096);
      page.lastChild.remove();
      await tasks();
      expect([resources.bytes, scene.sceneHost.views.size, scene.sceneHost.changes]).to.deep.equal([bytes, 1, undefined]);
    }
  });

  it('lies over its scene as an inset', async () => {
    const scene = await mount(CAMERAS + BOX + viewTag('slot="overlay" camera="plan"', 'width:50px;height:50px'), {
      attributes: 'no-antialias',
    });
    const view = scene.lastChild;
    expectColor((await pixelsOf(view)).at(35, 40), RED);
    const before = scene.camera.view;
    await mouse.click(pointIn(view, 5, 5));
    await keyboard.press('ArrowDown');
    expect(scene.camera.view).to.deep.equal(before);
    expect(scene.querySelector('#plan').position[1]).to.be.below(49);
  });

  for (const [attributes, message] of [
    ['for="other"', /for="other": nothing has that id; expected a <d3-scene>/],
    ['for="box"', /for="box": that is a <d3-box>; expected a <d3-scene>/],
    ['', /needs `for`/],
    ['for="scene" camera="other"', /camera="other": nothing has that id; expected a <d3-camera>/],
    ['for="scene" camera="box"', /camera="box": that is a <d3-box>; expected a <d3-camera>/],
    ['for="scene" camera="foreign"', /camera="foreign": that camera is not in the scene/],
  ]) {
    it(`gives one error for <d3-view ${attributes}>`, async () => {
      const errors = collectErrors();
      fixture('<d3-scene hidden><d3-camera id="foreign"></d3-camera></d3-scene>');
      const { view } = await open(BOX, viewTag(attributes));
      view.background = 'red';
      await tasks();
      expect(errors).to.have.length(1);
      expect(errors[0]).to.match(message);
      expect(view.pick(70, 80)).to.equal(null);
    });
  }

  it('follows a scene that comes later, or is replaced', async () => {
    collectErrors();
    const page = fixture(viewTag());
    const view = page.firstChild;
    for (const [name, color] of Object.entries({ red: RED, blue: BLUE })) {
      await tasks();
      page.querySelector('d3-scene')?.remove();
      page.insertAdjacentHTML('beforeend', sceneTag(BOX.replace('red', name)));
      expectColor((await pixelsOf(view)).at(70, 80), color);
    }
  });
});

describe('<d3-view-cube>', () => {
  beforeEach(still);

  /** Its middle is at 162, 37, and half its side is 23 pixels. */
  async function openCube(camera = 'position="0 0 10"') {
    const markup = `<d3-camera ${camera}></d3-camera><d3-box unlit color="red"></d3-box><d3-view-cube></d3-view-cube>`;
    const scene = await mount(markup, { width: 200, height: 120, attributes: 'no-antialias' });
    const expectFrom = (side) =>
      expectNear(
        scene.camera.axes.forward,
        side.map((part) => -part / Math.hypot(...side)),
        1e-6,
      );
    return { scene, expectFrom, at: (right = 0, down = 0) => pointIn(scene, 162 + right, 37 + down) };
  }

  it('is drawn in its corner, lights up under the pointer, and is not picked or fitted', async () => {
    const { scene, at } = await openCube();
    const clicks = [];
    scene.addEventListener('click', (event) => clicks.push(event));
    const [red, , blue, alpha] = (await pixelsOf(scene)).at(162, 47);
    expect([red > 230, blue > 230, alpha, scene.pick(162, 47), scene.lastChild.getBounds()]).to.deep.equal([
      true,
      true,
      255,
      null,
      null,
    ]);
    await mouse.click(at());
    await mouse.move(at(0, 10));
    expect((await pixelsOf(scene)).at(162, 47)[2]).to.be.below(100);
    expect(clicks).to.deep.equal([]);
    scene.lastChild.anchor = 'left bottom';
    const moved = await pixelsOf(scene);
    expect([moved.at(162, 47)[3], moved.at(37, 92)[3]]).to.deep.equal([0, 255]);
  });

  it('turns to a clicked edge or a tapped corner, for either hand and up', async () => {
    const { scene, at, expectFrom } = await openCube();
    await mouse.click(at(20, 0));
    expectFrom([1, 0, 1]);
    Object.assign(scene.camera, { position: '0 -10 0', up: '0 0 1', handedness: 'left' });
    await touch.start(at(17, -17));
    await touch.end();
    expectFrom([-1, -1, 1]);
  });

  it('orbits with a drag, which Escape undoes', async () => {
    const { scene, at, expectFrom } = await openCube();
    await mouse.drag(at(), at(-90, 0));
    await settled(scene);
    expectFrom([1, 0, 0]);
    await mouse.move(at());
    await mouse.down();
    await mouse.move(at(0, 45), { steps: 2 });
    expectFrom([1, 1, 0]);
    await keyboard.press('Escape');
    expectFrom([1, 0, 0]);
  });

  it('is the tab stop after the canvas, and steps with the arrow keys', async () => {
    const { scene, expectFrom } = await openCube();
    scene.focus();
    for (const key of ['Tab', 'ArrowRight', 'ArrowUp']) await keyboard.press(key);
    expectFrom([1, 1, 1]);
    await scene.whenRendered();
    expect(scene.shadowRoot.activeElement.ariaLabel).to.contain('top front right');
    scene.lastChild.remove();
    await scene.whenRendered();
    expect(scene.shadowRoot.querySelector('[part=view-cube]')).to.equal(null);
  });

  it("stays out of a view, whose frames do not bring the scene's", async () => {
    const { view, framesFor, plan } = await open(`${BOX}<d3-view-cube></d3-view-cube>`);
    expect((await pixelsOf(view)).at(62, 37)[3]).to.equal(0);
    expect(await framesFor(() => plan.pan(5, 0))).to.deep.equal([0, 1]);
  });
});

describe('a lost device', () => {
  it('leaves a view, its tools and its ghosts as they were', async () => {
    const { view } = await open(`${BOX}<d3-box ghost></d3-box><d3-gizmo for="box"></d3-gizmo>`);
    const before = await pixelsOf(view);
    const { frames } = view.stats;
    devices()[0].destroy();
    await frameUntil(() => view.stats.frames > frames);
    expect(countDifferent(await pixelsOf(view), before, 0)).to.equal(0);
  });
});
