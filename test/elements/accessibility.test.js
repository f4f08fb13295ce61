import axeSource from 'axe-core/axe.min.js?url';
import { expect } from 'chai';
import '../support/fonts.js';
import { emulateMedia } from '../support/browser.js';
import { keyboard } from '../support/input.js';
import { countDifferent, fixture, FRONT, mount, pixelsOf } from '../support/scene.js';

async function plant() {
  const page = fixture(`<button id="before">Before</button>
    <d3-scene label="Plant" style="width: 200px; height: 150px">
      <d3-camera position="0 2 9" target="0 0 0"></d3-camera>
      <d3-box id="pump" position="-2 0 0" label="Pump" color="tomato"></d3-box>
      <d3-box id="unnamed"></d3-box>
      <d3-cylinder id="tank" position="2 0 0" label="Tank">
        <d3-html position="0 1.5 0"><button id="drain">Drain</button></d3-html>
      </d3-cylinder>
      <d3-html position="0 0 -1"><button id="occluded">Behind the box</button></d3-html>
      <label slot="overlay"><input id="alarms" type="checkbox"> Alarms</label>
    </d3-scene>
    <button id="after">After</button>`);
  const scene = page.querySelector('d3-scene');
  await scene.whenRendered();
  return { page, scene };
}

describe('a scene with labelled shapes, an overlay and pinned HTML', () => {
  it('passes axe-core, at rest and with a shape marked and a gizmo on it', async () => {
    await new Promise((onload) =>
      document.head.append(Object.assign(document.createElement('script'), { src: axeSource, onload })),
    );
    const { page, scene } = await plant();
    async function audit() {
      const { violations, passes } = await window.axe.run(page);
      expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).to.deep.equal([]);
      expect(passes.some(({ nodes }) => nodes.some(({ html }) => html.startsWith('<canvas')))).to.equal(true);
    }
    await audit();
    scene.focus();
    await keyboard.press('PageDown');
    scene.insertAdjacentHTML('beforeend', '<d3-gizmo for="pump"></d3-gizmo>');
    await scene.whenRendered();
    await audit();
  });

  it('is used by keyboard alone, and does not trap it', async () => {
    const { page, scene } = await plant();
    const clicked = [];
    page.addEventListener('click', ({ target }) => clicked.push(target.id));
    const press = async (...keys) => {
      for (const key of keys) await keyboard.press(key);
    };
    await emulateMedia({ 'prefers-reduced-motion': 'reduce' });
    page.querySelector('#before').focus();

    await press('Tab');
    expect(document.activeElement).to.equal(scene);
    const unmarked = await pixelsOf(scene);
    await press('PageDown', 'Enter', 'PageDown', 'Enter');
    expect(scene.shadowRoot.querySelector('[aria-live], [role=status]').textContent).to.contain('Tank');
    expect(countDifferent(unmarked, await pixelsOf(scene))).to.be.above(50);

    const { position } = scene.camera;
    await press('ArrowLeft');
    await scene.whenRendered();
    expect(scene.camera.position).not.to.deep.equal(position);
    await press('Home');
    await scene.whenRendered();

    await press('Tab', 'Enter', 'Tab', 'Space', 'Tab', 'Enter');
    expect(clicked).to.deep.equal(['pump', 'tank', 'drain', 'alarms', 'after']);
  });
});

describe("the page's style", () => {
  /** The exact colours of a shape on the left, a line in the middle and text on the right. */
  async function expectColours(scene, colour) {
    const pixels = await pixelsOf(scene);
    const thirds = [0, 0, 0];
    for (let y = 0; y < 100; y++) {
      for (let x = 0; x < 99; x++) if (`${pixels.at(x, y)}` === `${colour},255`) thirds[Math.floor(x / 33)]++;
    }
    expect(Math.min(...thirds), `pixels of ${colour}: ${thirds}`).to.be.above(40);
  }

  const styled = (color) =>
    mount(`${FRONT}
    <d3-box position="-3.5 0 0" size="2" unlit color="${color}"></d3-box>
    <d3-line points="0 -2 0, 0 2 0" width="6px" color="${color}"></d3-line>
    <d3-text position="3.5 0 0" font="bold 36px TestSans" color="${color}">H</d3-text>`);

  /** Nothing is asked of the scene: it has to notice by itself. */
  async function redrawnBy(scene, change) {
    await Promise.all([new Promise((resolve) => scene.addEventListener('d3-render', resolve, { once: true })), change()]);
  }

  it('restyles shapes, lines and text when dark mode comes on', async () => {
    const scene = await styled('light-dark(#102030, #e0d0c0)');
    scene.parentElement.style.colorScheme = 'light dark';
    await expectColours(scene, [16, 32, 48]);
    await redrawnBy(scene, () => emulateMedia({ 'prefers-color-scheme': 'dark' }));
    await expectColours(scene, [224, 208, 192]);
  });

  for (const [color, property] of [
    ['var(--ink, black)', '--ink'],
    ['currentColor', 'color'],
  ]) {
    it(`restyles them when an ancestor's ${property} changes`, async () => {
      const scene = await styled(color);
      await expectColours(scene, [0, 0, 0]);
      await redrawnBy(scene, () => scene.parentElement.style.setProperty(property, '#4080c0'));
      await expectColours(scene, [64, 128, 192]);
    });
  }
});
