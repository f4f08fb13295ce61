import { expect } from 'chai';
import { afterTest, frameUntil, nextFrame, resetBrowser, screenshot, setViewport, spy } from '../support/browser.js';
import { BLUE, CLEAR, GREEN, RED } from '../support/colors.js';
import { mouse, pointIn } from '../support/input.js';
import { everyKind } from '../support/kinds.js';
import { collectErrors, FRONT, mount, pixelsOf } from '../support/scene.js';

/** Replaces a method of every device until the test ends. */
function replace(name, make) {
  const original = GPUDevice.prototype[name];
  GPUDevice.prototype[name] = make(original);
  afterTest(make, () => (GPUDevice.prototype[name] = original));
}

describe('pipelines', () => {
  // First in the file, since a shader is compiled once for a device.
  it('loses only the kind whose shader is refused, and says why', async () => {
    const refused = [];
    replace(
      'createShaderModule',
      (create) =>
        function ({ code, label }) {
          const refuses = /fn (textVertex|plainStrip)/.test(code) && refused.push(code);
          return create.call(this, { label, code: refuses ? `${code} refused` : code });
        },
    );
    const errors = collectErrors();
    const scene = await mount(
      `${FRONT}<d3-box unlit color="red" position="-3 0 0"></d3-box><d3-billboard color="lime" size="1"></d3-billboard>
      <d3-text background="blue" position="3 0 0">Text</d3-text><d3-line points="-5 3 0, 5 3 0" width="9px"></d3-line>`,
      { attributes: 'no-antialias' },
    );
    const pixels = await pixelsOf(scene);
    expect([pixels.at(20, 50), pixels.at(50, 50), pixels.at(80, 50), pixels.at(50, 20)]).to.deep.equal([
      RED,
      GREEN,
      CLEAR,
      CLEAR,
    ]);
    const kinds = errors.map((error) => /^<d3-scene>: the GPU refused the shader for (.*?): [^]*refused/.exec(error)?.[1]);
    expect(kinds).to.have.members(['lines', 'translucent things (billboard, text)', 'translucent things (text)']);
    for (const code of refused) scene.frameLoop.renderer.gpu.pipelines.forget(code);
  });

  it('keeps the old picture, and `whenRendered` waiting, until a new pipeline is ready', async () => {
    const scene = await mount(`${FRONT}<d3-box unlit color="red" size="4"></d3-box>`);
    const held = [];
    replace(
      'createRenderPipelineAsync',
      (create) =>
        function (descriptor) {
          return new Promise((resolve) => held.push(resolve)).then(() => create.call(this, descriptor));
        },
    );
    Object.assign(scene.lastChild, { doubleSided: true, color: 'blue' });
    scene.resolution = '50 50';
    let rendered = false;
    const rendering = scene.whenRendered().then(() => (rendered = true));
    await frameUntil(() => held.length);
    await nextFrame();
    expect([(await screenshot(scene)).at(50, 50), rendered]).to.deep.equal([RED, false]);
    held.forEach((release) => release());
    await rendering;
    expect((await screenshot(scene)).at(50, 50)).to.deep.equal(BLUE);
  });

  it('keeps `whenRendered` waiting for a change that is made as a frame ends', async () => {
    const scene = await mount(`${FRONT}<d3-box unlit color="red" size="4"></d3-box>`);
    const changed = new Promise((resolve) =>
      scene.addEventListener(
        'd3-camerachange',
        () => {
          scene.lastChild.color = 'blue';
          const { frames } = scene.stats;
          resolve(scene.whenRendered().then(() => scene.stats.frames - frames));
        },
        { once: true },
      ),
    );
    scene.querySelector('d3-camera').position = '1 0 10';
    expect(await changed).to.equal(1);
  });

  it('compiles nothing when lights come and go', async () => {
    const scene = await mount(`${FRONT}<d3-box size="4"></d3-box><d3-box position="4 0 0" opacity=".5" metalness=".2"></d3-box>`);
    let compiled = 0;
    spy(GPUDevice.prototype, 'createRenderPipelineAsync', () => compiled++);
    const seen = new Set([`${(await pixelsOf(scene)).at(50, 50)}`]);
    for (const light of [
      'type="ambient"',
      'direction="0 0 -1"',
      'type="point"',
      'type="point" range="9"',
      'type="spot" direction="0 0 -1"',
    ]) {
      scene.insertAdjacentHTML('beforeend', `<d3-light ${light} position="0 0 4" intensity=".1"></d3-light>`);
      seen.add(`${(await pixelsOf(scene)).at(50, 50)}`);
    }
    expect([seen.size, compiled]).to.deep.equal([6, 0]);
  });
});

describe('what real GPUs need', () => {
  const FULLEST = `${FRONT}<d3-box size="3" clip="0 0 1 0" edges="black" outline="blue"></d3-box><d3-decal size="1"></d3-decal>
    <d3-line points="-4 4 0, 4 4 0" opacity=".5" blend="add"></d3-line><d3-text position="0 0 3">A</d3-text>`;
  const USUAL = `${FRONT}<d3-box size="3" outline="blue"></d3-box><d3-decal size="1"></d3-decal>
    <d3-line points="-4 4 0, 4 4 0"></d3-line><d3-text position="0 0 3">A</d3-text>`;

  /** A live total of the bytes of render targets that are at least this wide. */
  function watchTargets(width) {
    const live = new Set();
    spy(GPUDevice.prototype, 'createTexture', (_, texture) => texture.width >= width && live.add(texture));
    spy(GPUTexture.prototype, 'destroy', (texture) => live.delete(texture));
    const bytesOf = ({ width, height, sampleCount, format }) => width * height * sampleCount * (/^rgba16/.test(format) ? 8 : 4);
    return () => [...live].reduce((sum, texture) => sum + bytesOf(texture), 0);
  }

  it('takes 40 bytes a pixel for labels, lines, decals and an outline, and 56 for the fullest scene', async () => {
    for (const [markup, expected] of [
      [USUAL, 40],
      [FULLEST, 56],
    ]) {
      const bytes = watchTargets(200);
      const scene = await mount(markup, { width: 200 });
      expect(bytes() / (200 * 100)).to.equal(expected);
      scene.remove();
    }
  });

  it('keeps the fullest scene under 300 MB at 4K, and under 120 MB on a phone', async () => {
    for (const [width, height, pixelRatio, limit] of [
      [3840, 2160, 1, 300e6],
      [2560, 1600, 1, 300e6],
      [430, 932, 3, 120e6],
    ]) {
      await setViewport({ pixelRatio });
      const bytes = watchTargets(width);
      // Drawing so many pixels in software would take seconds.
      replace(
        'createCommandEncoder',
        (create) =>
          function () {
            return Object.assign(create.call(this), { finish: () => create.call(this).finish() });
          },
      );
      const scene = await mount(FULLEST, { width, height });
      expect(bytes()).to.be.within(limit / 2, limit);
      scene.remove();
      await resetBrowser();
    }
  });

  it('allocates nothing for a hover after the first', async () => {
    const scene = await mount(`${FRONT}<d3-box size="3" label="Pump"></d3-box>`, { attributes: 'highlight="outline"' });
    const hover = async () => {
      await mouse.move(pointIn(scene, 50, 50));
      const outline = (await pixelsOf(scene)).at(33, 50)[3];
      await mouse.move(pointIn(scene, 5, 5));
      expect([outline, (await pixelsOf(scene)).at(33, 50)[3]]).to.deep.equal([255, 0]);
    };
    await hover();
    let made = 0;
    for (const name of ['createTexture', 'createBuffer', 'createBindGroup']) spy(GPUDevice.prototype, name, () => made++);
    await hover();
    expect(made).to.equal(0);
  });

  it('compiles nothing synchronously, attaches no depth read-only, and records no indirect draw in a bundle', async () => {
    const faults = [];
    for (const name of ['createRenderPipeline', 'createComputePipeline']) spy(GPUDevice.prototype, name, () => faults.push(name));
    for (const name of ['drawIndirect', 'drawIndexedIndirect'])
      spy(GPURenderBundleEncoder.prototype, name, () => faults.push(name));
    spy(GPUCommandEncoder.prototype, 'beginRenderPass', (_encoder, _pass, { depthStencilAttachment }) => {
      if (depthStencilAttachment?.depthReadOnly) faults.push('read-only');
    });
    let indirect = 0;
    spy(GPURenderPassEncoder.prototype, 'drawIndexedIndirect', () => indirect++);
    await mount(FRONT + everyKind() + '<d3-sphere position="90 0 0"></d3-sphere>'.repeat(40));
    expect([faults, indirect > 0]).to.deep.equal([[], true]);
  });
});
