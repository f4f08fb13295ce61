// <d3-gizmo> with real input. One unit is 30 pixels, and the origin is in the middle.
import { expect } from 'chai';
import { nextFrame } from '../support/browser.js';
import { keyboard, mouse, pointIn, touch } from '../support/input.js';
import { MODEL } from '../support/kinds.js';
import { collectErrors, countDifferent, expectColor, expectNear, FRONT, mount, pixelsOf } from '../support/scene.js';

const BOX = '<d3-box id="box" size="6" color="gray" unlit></d3-box>';
const [X_COLOR, ACTIVE] = [
  [234, 62, 76, 255],
  [255, 179, 0, 255],
];

async function open(attributes = '', markup = BOX, camera = FRONT) {
  const scene = await mount(`${camera}${markup}<d3-gizmo for="box" ${attributes}></d3-gizmo>`, { width: 300, height: 300 });
  const events = [];
  for (const type of ['input', 'change', 'pointerdown', 'click', 'd3-camerachange'])
    scene.addEventListener(type, () => events.at(-1) === type || events.push(type));
  const at = (x, y) => pointIn(scene, 150 + x, 150 - y);
  return { scene, events, at, box: scene.querySelector('#box'), gizmo: scene.querySelector('d3-gizmo') };
}

const colorAt = async (scene, x, y) => {
  const { data, width } = await pixelsOf(scene);
  return data.slice(((150 - y) * width + 150 + x) * 4).slice(0, 4);
};

const pause = () => new Promise((resolve) => setTimeout(resolve, 20));

describe('<d3-gizmo>', () => {
  it('is drawn over its target, lights up under the pointer, and then draws no frames', async () => {
    const { scene, at } = await open();
    expectColor(await colorAt(scene, 70, 0), X_COLOR);
    await mouse.move(at(70, 40));
    expect(scene.hoveredShape?.id).to.equal('box');
    await mouse.move(at(70, 3));
    expectColor(await colorAt(scene, 70, 0), ACTIVE);
    expect([scene.sceneHost.canvas.style.cursor, scene.hoveredShape]).to.deep.equal(['grab', null]);
    const { frames } = scene.stats;
    await mouse.move(at(74, 2));
    for (let count = 0; count < 3; count++) await nextFrame();
    expect(scene.stats.frames).to.equal(frames);
    await mouse.move(at(70, 40));
    expect([scene.sceneHost.canvas.style.cursor, scene.hoveredShape?.id]).to.deep.equal(['', 'box']);
  });

  it('is left out of picks, fits and bounds, adds nothing to the page, and leaves nothing behind', async () => {
    const { scene, gizmo } = await open('mode="move rotate scale"', '<d3-box id="box" size="0.1 9 0.1" unlit></d3-box>', '');
    const state = async () => [
      scene.camera.view,
      scene.sceneHost.store.looseBounds,
      scene.pick(240, 150),
      await scene.whenRendered(),
    ];
    const before = await state();
    expect([gizmo.getBounds(), scene.querySelectorAll('*').length]).to.deep.equal([null, 2]);
    gizmo.hidden = true;
    const hidden = await pixelsOf(scene);
    gizmo.remove();
    scene.camera.reset();
    expect(await state()).to.deep.equal(before);
    expect(countDifferent(await pixelsOf(scene), hidden)).to.equal(0);
    const { tools, store } = scene.sceneHost;
    expect([tools, store.layouts.size, store.content.filter(Boolean).length]).to.deep.equal([undefined, 0, 1]);
    expect(scene.shadowRoot.querySelector('[role=group]')).to.equal(null);
  });

  it('looks the same at any distance, and at survey coordinates', async () => {
    const pictureAt = async (x, range) => {
      const camera = `<d3-camera target="${x} 0 0" position="${x + range} ${range} ${2 * range}"></d3-camera>`;
      const { scene } = await open('', `<d3-group id="box" position="${x} 0 0"></d3-group>`, camera);
      const pixels = await pixelsOf(scene);
      scene.remove();
      return pixels;
    };
    const near = await pictureAt(0, 3);
    expect(near.data.filter(Boolean).length).to.be.above(2000);
    for (const other of [await pictureAt(0, 3000), await pictureAt(5432109.876, 0.03)])
      expect(countDifferent(near, other, 40)).to.be.below(10);
  });

  it('moves its target in steps, and keeps the drag from the page and the camera', async () => {
    const { events, at, box } = await open('step="0.5"');
    await mouse.drag(at(70, 0), at(117, 30));
    expect(box.position).to.deep.equal([1.5, 0, 0]);
    expect(events).to.deep.equal(['input', 'change']);
    await mouse.click(at(-20, -50));
    expect(events.slice(2)).to.deep.equal(['pointerdown', 'click']);
  });

  it('undoes a drag on Escape, or when it is hidden or removed', async () => {
    const { events, at, box, gizmo } = await open('mode="rotate"');
    for (const stop of [() => keyboard.press('Escape'), () => (gizmo.hidden = true), () => gizmo.remove()]) {
      gizmo.hidden = false;
      await mouse.move(at(55, 55));
      await mouse.down();
      await mouse.move(at(-55, 55));
      expectNear(box.rotation, [0, 0, 90], 1e-6);
      await stop();
      await mouse.move(at(-70, 0));
      await mouse.up();
      expect(box.isSet('rotation')).to.equal(false);
    }
    expect(events).to.deep.equal(['input']);
  });

  it('follows a finger that would otherwise scroll the page', async () => {
    const { events, at, box } = await open();
    await touch.drag([at(14, 80)], [at(14, 20)]);
    expectNear(box.position, [0, -2, 0], 1e-6);
    expect(events).to.deep.equal(['input', 'change']);
  });

  it('takes the arrow keys until Escape, and has a spin button for each axis', async () => {
    const { scene, events, box } = await open('mode="move scale" axes="xy" step="0.1"');
    scene.focus();
    for (const key of ['ArrowLeft', 'Shift+ArrowUp', 'Tab', 'Tab', 'ArrowRight']) await keyboard.press(key);
    expect(box.position).to.deep.equal([-0.1, 1.1, 0]);
    await scene.whenRendered();
    expect(scene.shadowRoot.activeElement).to.include({ role: 'spinbutton', ariaLabel: 'Move along Y', ariaValueNow: '1.1' });
    expectColor(await colorAt(scene, -3, 120), ACTIVE);
    for (const key of ['Tab', 'ArrowDown']) await keyboard.press(key);
    expect([box.scale, events.slice(-2)]).to.deep.equal([
      [0.9, 1, 1],
      ['input', 'change'],
    ]);
    for (const key of ['Escape', 'ArrowLeft']) await keyboard.press(key);
    await scene.whenRendered();
    expect([box.position[0], events.at(-1)]).to.deep.equal([-0.1, 'd3-camerachange']);
  });

  it('moves a part of a model, in a mirrored group', async () => {
    const model = `<d3-group scale="-2 2 2"><d3-model src="${MODEL}" unlit><d3-part id="box" name="door"></d3-part></d3-model></d3-group>`;
    const { at, box } = await open('', model);
    const { min } = box.getBounds();
    await mouse.drag(at(70, 0), at(100, 0));
    expectNear(box.getBounds().min, [min[0] + 1, min[1], min[2]], 1e-6);
  });

  it('offers a box that cuts nothing until a face is dragged', async () => {
    const { scene, at, box } = await open('mode="clip"');
    expect(box.clip).to.equal(null);
    await mouse.drag(at(96, 0), at(36, 0));
    expectNear([...box.clip.slice(0, 4)], [1, 0, 0, 1 + 0.02 * Math.hypot(6, 6, 6)], 1e-6);
    expect([scene.pick(210, 190), scene.pick(170, 190)?.element]).to.deep.equal([null, box]);
  });

  it('reports a bad `for` once, and takes an element that comes later', async () => {
    const errors = collectErrors();
    const { scene, gizmo } = await open('', '<p id="words"></p>');
    await pause();
    gizmo.step = 1;
    await pause();
    scene.insertAdjacentHTML('beforeend', BOX);
    expectColor(await colorAt(scene, 70, 0), X_COLOR);
    Object.assign(gizmo, { for: '#words', mode: 'clip move' });
    await pause();
    expect(errors.sort()).to.deep.equal([
      '<d3-gizmo>: for="#words": that is a <p>; expected a shape, group, model, part or light',
      '<d3-gizmo>: for="box": nothing has that id; expected a shape, group, model, part or light',
      '<d3-gizmo>: mode="clip move": expected any of move, rotate and scale, or else clip',
    ]);
    Object.assign(gizmo, { mode: 'Rotate, MOVE', axes: 'XZ' });
    expect([gizmo.mode, gizmo.axes]).to.deep.equal(['rotate move', 'x z']);
  });
});
