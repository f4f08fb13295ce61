import { expect } from 'chai';
import { setPixelRatio } from '../support/browser.js';
import { BLUE, CLEAR, RED } from '../support/colors.js';
import { keyboard, mouse, pointIn } from '../support/input.js';
import { expectColor, FRONT, mount, pixelsOf, pixelsOfImage } from '../support/scene.js';
import { imageNamed } from './labels/support.js';

const MARK = [255, 153, 0, 255];
/** From 30 to 70 pixels. */
const box = (attributes = '') => `<d3-box size="4" unlit color="blue" ${attributes}></d3-box>`;

async function expectRow(scene, colors, y = 50, ratio = 1) {
  const pixels = await pixelsOf(scene);
  for (const [x, color] of Object.entries(colors)) expectColor(pixels.at(x * ratio, y * ratio), color, 2, `at ${x}:`);
}

describe('outline', () => {
  it('rings a shape with three CSS pixels, and follows it', async () => {
    const scene = await mount(FRONT + box('outline="red"'));
    for (const ratio of [2, 1]) {
      await setPixelRatio(ratio);
      await expectRow(scene, { 26: CLEAR, 27: RED, 29: RED, 30: BLUE, 69: BLUE, 72: RED, 73: CLEAR }, 50, ratio);
    }
    Object.assign(scene.lastChild, { position: [1, 0, 0], outline: 'lime' });
    scene.noAntialias = true;
    await expectRow(scene, { 28: CLEAR, 38: [0, 255, 0, 255] });
    scene.lastChild.outline = null;
    await expectRow(scene, { 38: CLEAR });
  });

  it('goes once round all that inherit it, in few draws, and not round what is cut away or hidden', async () => {
    const scene = await mount(`${FRONT}<d3-group outline="red" clip="1 0 0 3">${box().repeat(50)}${box('position="2 0 0"')}
      ${box('position="-3 0 0" hidden')}</d3-group>`);
    await expectRow(scene, { 15: CLEAR, 28: RED, 71: BLUE, 81: RED, 91: CLEAR });
    const { drawCalls } = scene.stats;
    scene.lastChild.outline = null;
    await scene.whenRendered();
    expect(drawCalls - scene.stats.drawCalls).to.equal(2);
  });
});

describe('highlight', () => {
  it('rings the hovered shape, in a colour that CSS can set', async () => {
    const scene = await mount(FRONT + box(), { attributes: 'highlight' });
    await mouse.move(pointIn(scene));
    await expectRow(scene, { 28: MARK, 50: BLUE });
    scene.style.setProperty('--d3-highlight', 'red');
    await expectRow(scene, { 28: RED });
    await mouse.move(pointIn(scene, 5, 5));
    await expectRow(scene, { 28: CLEAR });
  });

  it('shows a box 1.1 times its own bounds, which is neither fitted nor picked', async () => {
    const scene = await mount(FRONT + box('rotation="0 0 45"'), { attributes: 'highlight="box"' });
    await mouse.move(pointIn(scene));
    const pixels = await pixelsOf(scene);
    expect(pixels.count(([, , , alpha]) => alpha > 64)).to.be.closeTo(44 * 44, 60);
    expectColor(pixels.at(50, 50), [77, 46, 178, 255], 2);
    expect([pixels.at(25, 25)[3], scene.pick(20, 50)]).to.deep.equal([0, null]);
  });

  it("marks the keyboard's shape until focus leaves", async () => {
    const scene = await mount(FRONT + box('label="Box"'));
    scene.focus();
    await keyboard.press('PageDown');
    await expectRow(scene, { 28: MARK });
    scene.blur();
    await expectRow(scene, { 28: CLEAR });
  });
});

describe('the ring of what is no surface', () => {
  /** Each is blue from 30 to 70 pixels across the middle. */
  const kinds = {
    line: '<d3-line points="-2 0 0, 0 0 0, 1 0 0, 2 0 0" width="8px" cap="butt" color="blue"></d3-line>',
    billboard: '<d3-billboard src="#framed" size="80px 20px"></d3-billboard>',
    text: '<d3-text rect="30 40 40 20" background="blue" color="blue">a</d3-text>',
    decal: '<d3-decal size="4" rotation="90 0 0" fill="blue"></d3-decal>',
    instance: '<d3-instances positions="0 3 0, 0 0 0"><d3-billboard size="4 1" color="blue"></d3-billboard></d3-instances>',
  };
  const WALL = '<d3-box size="12 12 1" position="0 0 -2" color="black" unlit pick-mode="none"></d3-box>';
  const BLACK = [0, 0, 0, 255];
  const ringed = (color) => ({ 25: BLACK, 28: color, 31: BLUE, 68: BLUE, 71: color, 74: BLACK });

  for (const [name, markup] of Object.entries(kinds)) {
    it(`marks one ${name} for outline, hover and the keyboard, and lets it be clicked`, async () => {
      imageNamed('framed', [['#0000', 'blue', 'blue', '#0000']], 20);
      const scene = await mount(FRONT + WALL + markup, { attributes: 'highlight' });
      const element = scene.lastChild;
      await mouse.move(pointIn(scene));
      await expectRow(scene, ringed(MARK));
      await expectRow(scene, { 28: BLACK }, 20);
      const clicked = [];
      element.addEventListener('click', ({ hit }) => clicked.push(element.contains(hit.element)));
      await mouse.click(pointIn(scene));
      expect(clicked).to.deep.equal([true]);
      await mouse.move(pointIn(scene, 5, 5));
      element.label = 'It';
      await expectRow(scene, ringed(BLACK));
      scene.focus();
      await keyboard.press('PageDown');
      await expectRow(scene, ringed(MARK));
      expect(scene.shadowRoot.querySelector('[part=focus]').hidden).to.equal(true);
      element.outline = 'red';
      await expectRow(scene, ringed(RED));
    });
  }

  it('is left out of a picture, and stays on the canvas', async () => {
    const scene = await mount(FRONT + box(), { attributes: 'highlight' });
    await mouse.move(pointIn(scene));
    await expectRow(scene, { 28: MARK });
    const picture = pixelsOfImage(await createImageBitmap(await scene.toBlob()));
    expectColor(picture.at(28, 50), CLEAR);
    expectColor(picture.at(50, 50), BLUE);
    await expectRow(scene, { 28: MARK });
  });

  it('shows with highlight="box" too, is whole round faint things, and takes few draws for many', async () => {
    const scene = await mount(
      `${FRONT + WALL}<d3-group>${kinds.decal.replace('blue', '#00f2').repeat(20)}${kinds.line.repeat(20)}</d3-group>`,
      { attributes: 'highlight="box"' },
    );
    await mouse.move(pointIn(scene));
    await expectRow(scene, { 28: MARK });
    scene.lastChild.outline = 'red';
    await expectRow(scene, { 28: RED }, 35);
    expect(scene.stats.drawCalls).to.be.at.most(8);
  });
});
