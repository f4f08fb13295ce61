import { expect } from 'chai';
import { afterTest, nextFrame, screenshot } from '../support/browser.js';
import { EVERY_KIND } from '../support/kinds.js';
import { countDifferent, expectColor, fixture, FRONT, mount, pixelsOf } from '../support/scene.js';
import { devices } from '../support/watch.js';

const redrawn = (scene) => new Promise((resolve) => scene.addEventListener('d3-render', resolve, { once: true }));

async function loseDevice() {
  const [device] = devices();
  device.destroy();
  await device.lost;
}

function stub(object, name, descriptor) {
  Object.defineProperty(object, name, { configurable: true, ...descriptor });
  afterTest(name, () => delete object[name]);
}

describe('device loss', () => {
  it('brings every scene back unchanged by itself, also twice running', async () => {
    const scenes = [await mount(FRONT + EVERY_KIND), await mount(EVERY_KIND)];
    scenes[1].camera.position = '4 5 12';
    const before = await Promise.all(scenes.map(pixelsOf));
    for (let round = 0; round < 2; round++) {
      const back = scenes.map(redrawn);
      await loseDevice();
      await Promise.all(back);
    }
    const after = await Promise.all(scenes.map(pixelsOf));
    expect(after.map((pixels, index) => countDifferent(pixels, before[index], 0))).to.deep.equal([0, 0]);
    expect(devices()).to.have.length(1);
  });

  it('finishes loads that were under way', async () => {
    const expected = await pixelsOf(await mount(FRONT + EVERY_KIND));
    const scene = await mount(FRONT);
    scene.insertAdjacentHTML('beforeend', EVERY_KIND);
    await Promise.all([scene.whenRendered(), loseDevice()]);
    expect(countDifferent(await pixelsOf(scene), expected, 0)).to.equal(0);
  });
});

describe('many scenes', () => {
  it('share one device, stay idle, and wake when shown', async () => {
    const markup = (index) =>
      `<d3-scene style="width:24px;height:24px;float:left" ${index ? '' : 'hidden'}>${FRONT}<d3-box unlit size="9" color="rgb(${index * 8}, 9, 0)"></d3-box></d3-scene>`;
    const scenes = [...fixture(Array.from({ length: 32 }, (_, index) => markup(index)).join('')).children];
    await Promise.all(scenes.map((scene) => scene.whenRendered()));
    await nextFrame();
    const frames = () => scenes.map((scene) => scene.stats.frames);
    const before = frames();
    for (let frame = 0; frame < 3; frame++) await nextFrame();
    expect([frames(), before[0], devices().length]).to.deep.equal([before, 0, 1]);
    scenes[0].hidden = false;
    await redrawn(scenes[0]);
    const page = await screenshot();
    for (const [index, scene] of scenes.entries()) {
      const { x, y } = scene.getBoundingClientRect();
      expectColor(page.at(x + 12, y + 12), [index * 8, 9, 0]);
    }
  });
});

describe('without WebGPU', () => {
  const cases = {
    'does not have WebGPU': () => stub(navigator, 'gpu', { value: undefined }),
    'no usable graphics adapter': () => stub(navigator.gpu, 'requestAdapter', { value: async () => null }),
  };

  for (const [reason, withhold] of Object.entries(cases)) {
    it(`says "${reason}", and still answers queries`, async () => {
      if (devices().length) await loseDevice();
      withhold();
      const scene = fixture(`<d3-scene style="width:200px;height:100px">${FRONT}<d3-box></d3-box></d3-scene>`).firstChild;
      expect(await scene.whenRendered().catch(String)).to.contain(reason);
      expect(await scene.toBlob().catch(String)).to.contain(reason);
      expect(scene.shadowRoot.querySelector('[name=fallback]').innerText).to.contain(reason);
      expect(scene.pick(100, 50).element).to.equal(scene.lastChild);
      scene.insertAdjacentHTML('beforeend', '<p slot="fallback">Sorry</p>');
      await nextFrame();
      expect(scene.lastChild.checkVisibility()).to.equal(true);
    });
  }
});
