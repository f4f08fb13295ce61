// The tools beside one another, and with views, explosions, snapshots and shadows.
import { expect } from 'chai';
import { nextFrame } from '../support/browser.js';
import { mouse, pointIn } from '../support/input.js';
import { countDifferent, expectNear, FRONT, mount, pixelsOf, pixelsOfImage } from '../support/scene.js';

const BOX = '<d3-box id="box" size="2" color="gray" unlit></d3-box>';
const DIMENSION = '<d3-dimension from="-3 -3 0" to="3 -3 0" color="red"></d3-dimension>';
const TOOLS = `<d3-gizmo for="box" mode="move rotate"></d3-gizmo>${DIMENSION}<d3-view-cube></d3-view-cube><d3-measure></d3-measure>`;
const INSET = '<d3-view slot="overlay" camera="other" style="width:100px;height:100px"></d3-view>';

/** With the default camera, one unit is 30 pixels, and the origin is in the middle. */
async function open(markup, camera = FRONT) {
  const scene = await mount(camera + markup, { width: 300, height: 300 });
  const named = Object.fromEntries([...scene.querySelectorAll('[id]')].map((each) => [each.id, each]));
  return { ...named, scene, view: scene.querySelector('d3-view'), at: (x, y) => pointIn(scene, 150 + x, 150 - y) };
}

const snapshotOf = async (scene) => pixelsOfImage(await createImageBitmap(await scene.toBlob()));

describe('tools', () => {
  it('leave their handles to the pointer, even under a measure that came later', async () => {
    const { scene, at } = await open(BOX + TOOLS);
    const cursors = [];
    for (const place of [at(90, 0), at(105, 105), at(-100, 100)]) {
      await mouse.move(place);
      cursors.push(scene.sceneHost.canvas.style.cursor);
    }
    expect(cursors).to.deep.equal(['grab', 'pointer', 'crosshair']);
  });

  it('keep a double click from the shapes while measuring', async () => {
    const { scene, at } = await open(`${BOX}<d3-measure></d3-measure>`);
    const heard = [];
    for (const type of ['click', 'dblclick']) scene.addEventListener(type, () => heard.push(type));
    await mouse.click(at(0, 0), { clickCount: 2 });
    scene.lastChild.hidden = true;
    await mouse.click(at(5, 5), { clickCount: 2 });
    expect(heard).to.deep.equal(['click', 'click', 'dblclick']);
  });

  it('are in a snapshot as on the canvas', async () => {
    const { scene } = await open(BOX + TOOLS);
    const before = await pixelsOf(scene);
    expect(countDifferent(await snapshotOf(scene), before, 2)).to.equal(0);
  });

  it('show nothing of the pointer in a snapshot', async () => {
    const { scene, at } = await open(BOX + TOOLS);
    const before = await pixelsOf(scene);
    for (const place of [at(90, 0), at(105, 105), at(-28, -28)]) {
      await mouse.move(place);
      expect(countDifferent(await pixelsOf(scene), before, 2)).to.be.above(10);
      expect(countDifferent(await snapshotOf(scene), before, 2)).to.equal(0);
    }
  });

  it('cast no shadow, and neither does a ghost', async () => {
    const { scene, box } = await open(
      `<d3-light type="directional" position="3 0 3" target="0 0 0" shadow></d3-light>
      <d3-box size="10 10 1" position="0 0 -4"></d3-box>${BOX}<d3-group id="tools">${TOOLS}</d3-group>`,
    );
    const shadowed = await pixelsOf(scene);
    box.ghost = 0;
    const ghosted = await pixelsOf(scene);
    expect(countDifferent(ghosted, shadowed, 20)).to.be.above(60 * 60 * 1.5);
    scene.querySelector('d3-light').shadow = false;
    expect(countDifferent(await pixelsOf(scene), ghosted, 2)).to.equal(0);
  });

  it('are drawn again in a second view when only what carries them changes, unless they are hidden', async () => {
    const { view, carrier, box } = await open(
      `${FRONT.replace('<d3-camera', '<d3-camera id="other"')}<d3-group id="carrier">${DIMENSION}</d3-group>
      <d3-group id="box"></d3-group><d3-gizmo for="box"></d3-gizmo>${INSET}`,
    );
    const framesFor = async (change) => {
      await view.whenRendered();
      const { frames } = view.stats;
      change();
      await view.whenRendered();
      return view.stats.frames - frames;
    };
    for (const change of [
      () => (carrier.position = '0 1 0'),
      () => (carrier.opacity = 0.5),
      () => (carrier.hidden = true),
      () => (box.position = '-2 0 0'),
    ]) {
      expect(await framesFor(change), `${change}`).to.equal(1);
    }
    expect(await framesFor(() => (carrier.position = '0 2 0'))).to.equal(0);
  });

  it('let two views with automatic cameras come to rest', async () => {
    const { scene, view } = await open(
      `<d3-camera id="other" rotation="-90 0 0"></d3-camera>${BOX}${TOOLS}${INSET}`,
      '<d3-camera></d3-camera>',
    );
    for (const block of [view, scene, view]) await block.whenRendered();
    const frames = () => [scene.stats.frames, view.stats.frames];
    const before = frames();
    for (let count = 0; count < 4; count++) await nextFrame();
    expect(frames()).to.deep.equal(before);
  });

  const PAIR = '<d3-box id="left" position="-1 0 0" unlit></d3-box><d3-box id="right" position="1 0 0" unlit></d3-box>';

  it('keep a part of an exploded assembly under the pointer', async () => {
    const { at, right } = await open(`<d3-group explode="1">${PAIR}</d3-group><d3-gizmo for="right"></d3-gizmo>`);
    await mouse.drag(at(60 + 70, 0), at(60 + 25, 0));
    expectNear(right.toWorld([0, 0, 0]), [0.5, 0, 0], 1e-4);
    await mouse.drag(at(15, 0), at(45, 60));
    expectNear(right.toWorld([0, 0, 0]), [1.5, 2, 0], 1e-4);
  });

  it('keep the box of a cut round an assembly that explodes, or loses a part', async () => {
    const { scene, whole, right } = await open(
      `<d3-group id="whole">${PAIR}</d3-group><d3-gizmo for="whole" mode="clip"></d3-gizmo>`,
    );
    for (const change of [() => (whole.explode = 1), () => (whole.explode = 2), () => right.remove()]) {
      change();
      await scene.whenRendered();
      const { min, max } = whole.getBounds();
      const margin = 0.02 * Math.hypot(...max.map((end, axis) => end - min[axis]));
      expectNear(+scene.shadowRoot.querySelector('[aria-label$="+X"]').ariaValueNow, max[0] + margin, 1e-6, `${change}`);
    }
  });
});
