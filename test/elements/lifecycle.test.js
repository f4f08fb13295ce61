import { expect } from 'chai';
import { acquireGpu } from '../../gpu/device.js';
import { afterTest, collectGarbage, frameUntil, nextFrame, screenshot, spy } from '../support/browser.js';
import { EVERY_KIND, markupOf } from '../support/kinds.js';
import { pixelsOfImage } from '../support/pixels.js';
import {
  ABOVE,
  canvasOf,
  collectErrors,
  countDifferent,
  expectColor,
  fixture,
  FRONT,
  mount,
  pixelsAt,
  pixelsOf,
} from '../support/scene.js';
import { devices, expectMessage } from '../support/watch.js';

const redrawn = (scene) => new Promise((resolve) => scene.addEventListener('d3-render', resolve, { once: true }));

/** Moves `performance.now()` on, for the rest of the file. */
let skipped = 0;
const now = performance.now.bind(performance);
performance.now = () => now() + skipped;
// Losses are counted for a minute.
beforeEach(() => void (skipped += 60_000));

const WEBGPU_ONLY = { attributes: 'renderer="webgpu"' };
const fallbackOf = (scene) => scene.shadowRoot.querySelector('[name=fallback]');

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
  it('brings every scene back unchanged by itself, also twice running', async function () {
    // Every shader is compiled twice.
    this.timeout(120_000);
    const scenes = [await mount(FRONT + EVERY_KIND, { attributes: 'no-antialias' }), await mount(markupOf('d3-pyramid'))];
    scenes[1].camera.position = '4 5 12';
    const before = await Promise.all(scenes.map(pixelsOf));
    await loseDevice();
    await acquireGpu();
    await loseDevice();
    await Promise.all(scenes.map(redrawn));
    const after = await Promise.all(scenes.map(pixelsOf));
    expect(after.map((pixels, index) => countDifferent(pixels, before[index], 0))).to.deep.equal([0, 0]);
    expect(devices()).to.have.length(1);
  });

  it('takes a picture again if the device is lost while it is drawn', async () => {
    const scene = await mount(`${FRONT}<d3-box unlit color="red" size="4"></d3-box>`);
    const [device] = devices();
    spy(OffscreenCanvas.prototype, 'getContext', () => device.destroy());
    const pixels = pixelsOfImage(await createImageBitmap(await scene.toBlob()));
    expect(pixels.at(50, 50)).to.deep.equal([255, 0, 0, 255]);
  });

  it('finishes loads that were under way', async () => {
    const loading = markupOf('d3-model', { unlit: '' }) + markupOf('d3-billboard', { position: '3 0 0' });
    const scene = await mount(FRONT);
    scene.insertAdjacentHTML('beforeend', loading);
    await Promise.all([scene.whenRendered(), loseDevice()]);
    const pixels = await pixelsOf(scene);
    expect(pixels.count(([, , , alpha]) => alpha > 0)).to.be.above(200);
    expect(countDifferent(pixels, await pixelsOf(await mount(FRONT + loading)), 0)).to.equal(0);
  });

  it('holds a lost device until its last work is answered, and no longer', async () => {
    await acquireGpu();
    const queue = new WeakRef(devices()[0].queue);
    const work = Promise.withResolvers();
    queue.deref().onSubmittedWorkDone = () => work.promise;
    await loseDevice();
    const isHeld = async () => {
      await nextFrame();
      await collectGarbage();
      return queue.deref() !== undefined;
    };
    expect(await isHeld()).to.equal(true);
    work.resolve();
    expect(await isHeld()).to.equal(false);
  });

  it('changes over to WebGL with its view while no adapter is to be had, and back when one is', async () => {
    const scene = await mount(`${FRONT}<d3-box unlit color="red" size="4"></d3-box>`);
    await scene.camera.pan(20, 0);
    const [view, before] = [scene.camera.view, await pixelsOf(scene)];
    stub(navigator.gpu, 'requestAdapter', { value: async () => null });
    await loseDevice();
    const after = await pixelsOf(scene);
    expect([scene.renderer, scene.camera.view, countDifferent(after, before)]).to.deep.equal(['webgl', view, 0]);
    delete navigator.gpu.requestAdapter;
    await frameUntil(() => scene.renderer === 'webgpu');
    expect([countDifferent(await pixelsOf(scene), before), scene.shadowRoot.querySelectorAll('canvas').length]).to.deep.equal([
      0, 1,
    ]);
  });

  it('changes over to WebGL when the shader for surfaces is refused', async () => {
    if (devices().length) await loseDevice();
    const errors = collectErrors();
    const { device } = await acquireGpu();
    stub(device, 'createRenderPipelineAsync', { value: () => Promise.reject(new Error('too long')) });
    const scene = await mount(`${FRONT}<d3-box unlit color="red" size="4"></d3-box>`);
    expect([scene.renderer, (await pixelsOf(scene)).at(50, 50)]).to.deep.equal(['webgl', [255, 0, 0, 255]]);
    expect(errors).to.deep.equal(['<d3-scene>: the GPU refused the shader for surfaces: too long']);
    await loseDevice();
  });

  it('waits for an adapter that is not back at once', async () => {
    const scene = await mount(FRONT + markupOf('d3-box'), WEBGPU_ONLY);
    stub(navigator.gpu, 'requestAdapter', { value: async () => null });
    await loseDevice();
    expect(await scene.whenRendered().catch(String)).to.contain('no usable graphics adapter');
    delete navigator.gpu.requestAdapter;
    await redrawn(scene);
    expect([scene.stats.triangles, fallbackOf(scene).hidden]).to.deep.equal([12, true]);
  });

  it('asks less of a device that is lost twice on the same frame', async () => {
    const errors = collectErrors();
    const scene = await mount(`${FRONT}<d3-box unlit color="red" size="4"></d3-box>`);
    // A stand-in for a GPU whose watchdog ends any frame of more than 100 by 100 pixels.
    spy(
      GPUCanvasContext.prototype,
      'getCurrentTexture',
      (_, { width }) => width > 100 && queueMicrotask(() => devices()[0].destroy()),
    );
    scene.resolution = '200 200';
    await frameUntil(() => errors.length);
    const pixels = await pixelsOf(scene);
    expect([pixels.width, pixels.at(50, 50)]).to.deep.equal([100, [255, 0, 0, 255]]);
    expect(errors).to.deep.equal(['<d3-scene>: the GPU was lost twice on one frame, so the resolution is halved']);
  });

  it('stops asking for a device that is lost again and again, says so, and tries again later', async () => {
    const scene = await mount(FRONT + markupOf('d3-box'), WEBGPU_ONLY);
    let losses = 0;
    let failure;
    for (; !failure && losses < 20; losses++)
      failure = await loseDevice()
        .then(() => pixelsOf(scene))
        .then(nextFrame)
        .catch(String);
    expect([losses, devices().length]).to.deep.equal([6, 0]);
    expect(fallbackOf(scene).innerText).to.contain('keeps being lost');
    skipped += 60_000;
    await redrawn(scene);
    expect(scene.stats.triangles).to.equal(12);
  });
});

describe('out of GPU memory', () => {
  /** As a real device does, it answers with an object that is of no use, and an error in the scope. */
  function refuse(isTooLarge) {
    const [device] = devices();
    const { prototype } = GPUDevice;
    let refused = false;
    for (const name of ['createBuffer', 'createTexture']) {
      const value = (descriptor) => {
        const made = prototype[name].call(device, descriptor);
        if ((refused = isTooLarge(made))) made.destroy();
        return made;
      };
      stub(device, name, { value });
    }
    stub(device, 'popErrorScope', {
      value() {
        const error = refused ? new GPUOutOfMemoryError('No room') : null;
        return prototype.popErrorScope.call(device).then(() => error);
      },
    });
    expectMessage(/destroyed/i);
  }

  const nextError = (scene) => new Promise((resolve) => scene.addEventListener('d3-error', resolve, { once: true }));
  const RED_BOX = `${FRONT}<d3-box unlit color="red" size="4"></d3-box>`;

  const large = {
    'd3-line': { points: new Float32Array(600_000).fill(1) },
    'd3-mesh': { positions: Float32Array.from({ length: 450_000 }, (_, at) => 50 + (at % 7)) },
    'd3-sphere': { map: canvasOf([['blue']], 1024), size: 6 },
    'd3-decal': { src: canvasOf([['blue']], 1024) },
    'd3-billboard': { src: canvasOf([['blue']], 1024), position: '0 0 9' },
  };

  for (const [tag, properties] of Object.entries(large)) {
    it(`leaves out a <${tag}> that there is no room for, and draws the rest`, async () => {
      const errors = collectErrors();
      const scene = await mount(RED_BOX);
      refuse((made) => made.size > 2 ** 20 || made.width >= 1024);
      const element = scene.appendChild(Object.assign(document.createElement(tag), properties));
      await nextError(element);
      element.rotation = '0 1 0';
      expectColor((await pixelsOf(scene)).at(50, 50), [255, 0, 0, 255]);
      expect(errors).to.deep.equal([
        '<d3-scene>: the GPU is out of memory, so less is drawn',
        `<${tag}>: the GPU is out of memory, so it is not drawn`,
      ]);
    });
  }

  it('halves a resolution that there is no room for', async () => {
    const errors = collectErrors();
    const scene = await mount(RED_BOX);
    refuse((made) => made.width > 200);
    scene.resolution = '300 300';
    await nextError(scene);
    const pixels = await pixelsOf(scene);
    expect([pixels.width, pixels.at(75, 75), errors.length]).to.deep.equal([150, [255, 0, 0, 255], 1]);
  });

  it('shows the fallback when nothing helps', async () => {
    collectErrors();
    const scene = await mount(RED_BOX);
    refuse((made) => made.label === 'depth');
    scene.resolution = '90 90';
    await frameUntil(() => scene.frameLoop.failure);
    expect(await scene.whenRendered().catch(String)).to.contain('out of memory');
    expect(fallbackOf(scene).innerText).to.contain('out of memory');
  });
});

describe('a page left open', () => {
  const YEAR = 365 * 24 * 3600;

  it('moves dashes as finely after a year as at first', async () => {
    const line = '<d3-line points="-5 0 0, 5 0 0" width="20px" cap="butt" dash="10px" flow="100px"></d3-line>';
    const scene = await mount(FRONT + line);
    const soon = await pixelsAt(scene, 0.03);
    expect(countDifferent(soon, await pixelsAt(scene, 0))).to.be.above(100);
    expect(countDifferent(soon, await pixelsAt(scene, YEAR + 0.03))).to.equal(0);
  });

  it('never jumps, whatever the speed and the period', async () => {
    const scene = await mount(`${ABOVE}<d3-plane size="10" unlit></d3-plane>
      <d3-line points="-5 1 -3, 5 1 -3" color="red" width="1" cap="butt" dash="1.3" flow="0.37"></d3-line>
      <d3-decal path="M-5 0H5" stroke="red" stroke-width="1" cap="butt" dash="1.3" flow="-0.37"></d3-decal>
      <d3-billboard position="0 1 3" size="2" sheet="7 1" fps="0.31"></d3-billboard>`);
    scene.lastChild.src = canvasOf([['red', 'lime', 'blue', 'cyan', 'yellow', 'magenta', 'red']]);
    const shown = await pixelsAt(scene, 1);
    expect(countDifferent(shown, await pixelsAt(scene, 4))).to.be.above(800);
    // Round numbers of hours, and the moment at which a 32-bit count of 1,024ths of a second wraps.
    for (const time of [3600, 7200, 86_400, 2 ** 22]) {
      expect(countDifferent(await pixelsAt(scene, time - 0.001), await pixelsAt(scene, time + 0.001), 70), `${time}`).to.equal(0);
    }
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
    'needs a secure page': () => {
      stub(navigator, 'gpu', { value: undefined });
      const own = Object.getOwnPropertyDescriptor(window, 'isSecureContext');
      Object.defineProperty(window, 'isSecureContext', { value: false });
      afterTest('secure', () => Object.defineProperty(window, 'isSecureContext', own));
    },
    'no usable graphics adapter': () => stub(navigator.gpu, 'requestAdapter', { value: async () => null }),
  };

  for (const [reason, withhold] of Object.entries(cases)) {
    it(`draws through WebGL, or with none says "${reason}", and still answers queries`, async () => {
      if (devices().length) await loseDevice();
      withhold();
      const drawn = await mount('<d3-box></d3-box>');
      expect([drawn.renderer, drawn.stats.triangles, fallbackOf(drawn).hidden]).to.deep.equal(['webgl', 12, true]);
      const scene = fixture(
        `<d3-scene renderer="webgpu" style="width:200px;height:100px">${FRONT}<d3-box></d3-box></d3-scene>`,
      ).firstChild;
      expect(await scene.whenRendered().catch(String)).to.contain(reason);
      expect(await scene.toBlob().catch(String)).to.contain(reason);
      expect(fallbackOf(scene).innerText).to.contain(reason);
      expect(scene.pick(100, 50).element).to.equal(scene.lastChild);
      scene.insertAdjacentHTML('beforeend', '<p slot="fallback">Sorry</p>');
      await nextFrame();
      expect(scene.lastChild.checkVisibility()).to.equal(true);
    });
  }
});
