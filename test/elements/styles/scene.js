import { expect } from 'chai';
import { frameUntil } from '../../support/browser.js';
import { BLUE, CLEAR, RED } from '../../support/colors.js';
import { keyboard, mouse, pointIn } from '../../support/input.js';
import { Gltf } from '../../support/models.js';
import { expectColor, expectNear, fixture, FRONT, mount, pixelsOf } from '../../support/scene.js';

function styled(css, markup, options) {
  fixture(`<style>${css}</style>`);
  return mount(FRONT + markup, options);
}

const middleOf = async (scene) => (await pixelsOf(scene)).at(50, 50);
const once = (element, type) => new Promise((resolve) => element.addEventListener(type, resolve, { once: true }));
const BOX = '<d3-box id="box" size="4" color="blue" unlit></d3-box>';

async function expectIdle(scene) {
  await scene.whenRendered();
  const { frames } = scene.stats;
  await new Promise((resolve) => setTimeout(resolve, 300));
  expect(scene.stats.frames).to.equal(frames);
}

/** Stops an element's animations half way. */
function halve(element) {
  for (const animation of element.getAnimations()) {
    animation.pause();
    animation.currentTime = animation.effect.getTiming().duration / 2;
  }
}

describe('a styled scene', () => {
  it('draws a rule in its first frame, and its background', async () => {
    const scene = await styled('#box { --d3-color: red } d3-scene { --d3-background: blue }', BOX);
    const pixels = await pixelsOf(scene);
    expectColor(pixels.at(50, 50), RED);
    expectColor(pixels.at(2, 2), BLUE);
    scene.className = 'unrelated';
    await expectIdle(scene);
  });

  it('runs a transition from the attribute and back to it, and then rests', async () => {
    const scene = await styled(
      '.on { --d3-color: red; --d3-scale: 2 } #box { transition: --d3-color 100s linear, --d3-scale 100s linear }',
      BOX,
    );
    const box = scene.querySelector('#box');
    box.className = 'on';
    await once(box, 'transitionrun');
    halve(box);
    expectColor(await middleOf(scene), [128, 0, 128]);
    expect(box.getBounds().max[0]).to.equal(3);
    box.className = '';
    await once(box, 'transitionrun');
    halve(box);
    expectColor(await middleOf(scene), [64, 0, 192]);
    for (const animation of box.getAnimations()) animation.finish();
    await once(box, 'transitionend');
    expectColor(await middleOf(scene), BLUE);
    await expectIdle(scene);
  });

  it('paints over a value, from its colour and back to it, and keeps it in hits and in the domain', async () => {
    const valued = '<d3-group value="5"><d3-box size="4"></d3-box></d3-group><d3-box value="1" position="4 0 0"></d3-box>';
    const scene = await styled(
      '.on { --d3-color: red } [value] { transition: --d3-color 100s linear }',
      `<d3-colormap id="c" colors="lime blue"></d3-colormap><d3-group colormap="#c" unlit>${valued}</d3-group>`,
    );
    const [room, other] = scene.querySelectorAll('[value]');
    const finish = () => scene.getAnimations({ subtree: true }).forEach((animation) => animation.finish());
    const colors = async () => pixelsOf(scene).then((pixels) => [50, 90].flatMap((x) => [...pixels.at(x, 50)].slice(0, 3)));
    room.className = 'on';
    await once(room, 'transitionrun');
    halve(room);
    expectNear(await colors(), [128, 0, 128, 0, 255, 0], 2);
    finish();
    expectNear(await colors(), [255, 0, 0, 0, 255, 0], 2);
    expect(scene.pick(50, 50).value).to.equal(5);
    [room.className, other.className] = ['', 'on'];
    finish();
    expectNear(await colors(), [0, 0, 255, 255, 0, 0], 2);
  });

  it('runs a transition that comes with the first rule to reach a shape', async () => {
    const scene = await styled('.on { --d3-color: red; transition: --d3-color 50ms }', BOX);
    scene.querySelector('#box').className = 'on';
    expect((await once(scene, 'transitionend')).propertyName).to.equal('--d3-color');
    expectColor(await middleOf(scene), RED);
  });

  it('runs keyframes unasked, and rests after them', async () => {
    const scene = await styled(
      '@keyframes go { from { --d3-position: 1 0 0 } to { --d3-position: 3 0 0 } } .on { animation: go 400ms forwards }',
      BOX,
    );
    const box = scene.querySelector('#box');
    const seen = new Set();
    scene.addEventListener('d3-render', () => seen.add(box.parsed.position[0]));
    box.className = 'on';
    await once(box, 'animationend');
    await frameUntil(() => seen.has(3));
    expect([...seen].filter((x) => x >= 1 && x < 3)).not.to.be.empty;
    await expectIdle(scene);
  });

  it('starts open keyframes at the attribute, or at a rule', async () => {
    const css =
      '@keyframes go { to { --d3-color: red; --d3-rotation: 0 0 180deg } } #box { animation: go 100s linear } .lime { --d3-color: lime }';
    const scene = await styled(css, BOX);
    const box = scene.querySelector('#box');
    halve(box);
    expectColor(await middleOf(scene), [128, 0, 128]);
    expectNear(box.toWorld([1, 0, 0]), [0, 1, 0]);
    box.color = 'black';
    expectColor(await middleOf(scene), [128, 0, 0]);
    box.className = 'lime';
    expectColor(await middleOf(scene), [128, 128, 0]);
  });

  it('runs element.animate() with no sheet at all', async () => {
    const scene = await mount(FRONT + BOX);
    const box = scene.querySelector('#box');
    const animation = box.animate({ '--d3-position': '8 0 0' }, 1e5);
    animation.pause();
    for (const share of [0.25, 0.5]) {
      animation.currentTime = share * 1e5;
      expect(box.toWorld([0, 0, 0])[0]).to.equal(8 * share);
    }
    animation.cancel();
    expect(box.toWorld([0, 0, 0])[0]).to.equal(0);
    await expectIdle(scene);
  });

  it('gives shapes and their ancestors the states of the pointer and the keyboard', async () => {
    const css =
      'd3-group:state(hover) d3-box { --d3-color: red } #box:state(active) { --d3-color: lime } :state(focus) { --d3-color: black }';
    const scene = await styled(css, `<d3-group>${BOX}</d3-group>`);
    await mouse.move(pointIn(scene, 50, 50));
    expectColor(await middleOf(scene), RED);
    await mouse.down();
    expectColor(await middleOf(scene), [0, 255, 0]);
    await mouse.up();
    expectColor(await middleOf(scene), RED);
    await mouse.move(pointIn(scene, 5, 5));
    expectColor(await middleOf(scene), BLUE);
    scene.querySelector('#box').label = 'Box';
    await keyboard.press('PageDown');
    expectColor(await middleOf(scene), [0, 0, 0, 255]);
  });

  it('styles and hides a part of a model', async () => {
    const gltf = new Gltf();
    gltf.node({ name: 'door', mesh: gltf.mesh() });
    const src = URL.createObjectURL(new Blob([gltf.glb()]));
    const scene = await styled(
      'd3-part { --d3-color: red; --d3-scale: 4 } .off { display: none }',
      `<d3-model src="${src}" unlit><d3-part name="door"></d3-part></d3-model>`,
    );
    const part = scene.querySelector('d3-part');
    const [inner, outer] = [part, scene].map((element) => element.getBoundingClientRect());
    const spot = [inner.left - outer.left + 3, inner.bottom - outer.top - 3].map(Math.round);
    expectColor((await pixelsOf(scene)).at(...spot), RED);
    part.className = 'off';
    expectColor((await pixelsOf(scene)).at(...spot), CLEAR);
  });

  it('keeps styling shapes as a pin beside them comes and goes', async () => {
    const scene = await styled('#box { --d3-color: red } .on { --d3-color: lime !important }', `<d3-group>${BOX}</d3-group>`);
    const box = scene.querySelector('#box');
    const pin = box.parentNode.appendChild(Object.assign(document.createElement('d3-html'), { textContent: 'Pin' }));
    await scene.whenRendered();
    box.className = 'on';
    expectColor(await middleOf(scene), [0, 255, 0]);
    expect(pin.getBoundingClientRect().width).to.be.above(0);
    pin.remove();
    await scene.whenRendered();
    box.className = '';
    expectColor(await middleOf(scene), RED);
  });

  it('gives a node the rectangle of the pixels that it covers', async () => {
    const shapes = '<d3-box position="1 0 0" rotation="20 30 0"></d3-box><d3-sphere position="-1 1 1"></d3-sphere>';
    const scene = await mount(`<d3-camera position="2 3 6" target="0 0 0"></d3-camera><d3-group unlit>${shapes}</d3-group>`);
    const pixels = await pixelsOf(scene);
    const covered = Array.from({ length: 1e4 }, (_, at) => [at % 100, Math.floor(at / 100)]).filter(
      (spot) => pixels.at(...spot)[3],
    );
    const [xs, ys] = [0, 1].map((axis) => covered.map((spot) => spot[axis]));
    scene.style.scale = 2;
    const group = scene.querySelector('d3-group');
    const [{ left, top, right, bottom }, { x, y }] = [group, scene].map((element) => element.getBoundingClientRect());
    const sides = [left - x, top - y, right - x, bottom - y].map((side) => side / 2);
    expectNear(sides, [Math.min(...xs), Math.min(...ys), Math.max(...xs) + 1, Math.max(...ys) + 1], 1);
    group.hidden = true;
    expect(group.getBoundingClientRect().width).to.equal(0);
  });
});
