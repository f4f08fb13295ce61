import { expect } from 'chai';
import { nextFrame, screenshot, setViewport } from '../support/browser.js';
import { countDifferent, expectColor, fixture, FRONT, mount, pixelsOf, pixelsOfImage } from '../support/scene.js';

const RED_BOX = '<d3-box unlit color="red" size="2"></d3-box>';
const sizeOf = ({ width, height }) => [width, height];
const pixelsOfBlob = async (blob) => pixelsOfImage(await createImageBitmap(await blob));

describe('<d3-scene>', () => {
  it('draws at the size that CSS zoom gives it', async () => {
    const scene = fixture('<d3-scene style="width: 100px; height: 50px; zoom: 2"></d3-scene>').firstChild;
    const { width, height } = await pixelsOf(scene);
    expect([width, height]).to.deep.equal([200, 100]);
  });

  it('is a block at 16:9, and shows the page through it', async () => {
    const page = fixture(`<d3-scene>${FRONT}${RED_BOX}</d3-scene>`);
    page.style.cssText = 'width: 160px; background: lime';
    await page.firstChild.whenRendered();
    const shown = await screenshot(page.firstChild);
    expect(sizeOf(shown)).to.deep.equal([160, 90]);
    expect([shown.at(2, 2), shown.at(80, 45)]).to.deep.equal([
      [0, 255, 0, 255],
      [255, 0, 0, 255],
    ]);
  });

  it('stays full width when given a height or margins, and in a flex or grid parent', () => {
    const page = fixture('<d3-scene style="height: 50px; margin: 0 10px"></d3-scene>');
    for (const display of ['block', 'flex', 'grid']) {
      page.style.cssText = `width: 320px; display: ${display}; place-items: center`;
      expect(sizeOf(page.firstChild.getBoundingClientRect()), display).to.deep.equal([300, 50]);
    }
  });

  it('follows its size and the pixel ratio, within its cap or resolution', async () => {
    const scene = await mount(FRONT + RED_BOX);
    const { canvas } = scene.sceneHost;
    scene.style.width = '120px';
    await nextFrame();
    expect(sizeOf(canvas)).to.deep.equal([120, 100]);
    await setViewport({ width: 400, height: 300, pixelRatio: 2 });
    await nextFrame();
    expect(sizeOf(canvas)).to.deep.equal([240, 200]);
    scene.pixelRatio = 1.5;
    expect(sizeOf(await pixelsOf(scene))).to.deep.equal([180, 150]);
    scene.resolution = '60 50';
    expect(sizeOf(await pixelsOf(scene))).to.deep.equal([60, 50]);
  });

  it('draws once for all the changes of a task, and not while still', async () => {
    const scene = await mount(FRONT + RED_BOX);
    const seen = [];
    await nextFrame();
    scene.addEventListener('d3-render', ({ detail }) => seen.push({ ...detail }));
    const before = scene.stats.frames;
    for (let x = 0; x < 3; x++) scene.lastChild.position = [x, 0, 0];
    for (let frame = 0; frame < 4; frame++) await nextFrame();
    await scene.whenRendered();
    expect(seen).to.deep.equal([{ ...scene.stats }]);
    expect(seen[0]).to.include({ frames: before + 1, drawn: 1, culled: 0, drawCalls: 1, triangles: 12 });
    expect(seen[0].gpuBytes).to.be.above(100 * 100 * 4);
  });

  it('does not draw off screen, and catches up when it is back', async () => {
    const scene = await mount(FRONT + RED_BOX);
    scene.style.marginTop = '5000px';
    await nextFrame();
    await nextFrame();
    const { frames } = scene.stats;
    scene.lastChild.color = 'blue';
    await nextFrame();
    expect(scene.stats.frames).to.equal(frames);
    scene.style.marginTop = '';
    await new Promise((resolve) => scene.addEventListener('d3-render', resolve));
    expectColor((await screenshot(scene)).at(50, 50), [0, 0, 255]);
  });

  it('settles whenRendered when hidden, removed or never connected', async () => {
    const scene = await mount(RED_BOX);
    scene.hidden = true;
    await scene.whenRendered();
    scene.firstChild.color = 'blue';
    const waiting = scene.whenRendered();
    scene.remove();
    await Promise.all([waiting, document.createElement('d3-scene').whenRendered()]);
    expect(scene.stats.gpuBytes).to.equal(0);
  });

  it('settles whenRendered with a lazy image that is never shown', async () => {
    const scene = await mount('<d3-box unlit></d3-box>');
    fixture('<img id="lazy" loading="lazy" hidden src="/docs/pictures/gizmo.webp">');
    scene.firstChild.map = '#lazy';
    await scene.whenRendered();
    expect(document.getElementById('lazy').naturalWidth).to.be.above(0);
  });

  it('leaves stats that were read as they were', async () => {
    const scene = await mount('<d3-box unlit></d3-box>');
    const before = scene.stats;
    scene.firstChild.hidden = true;
    await scene.whenRendered();
    expect([before.drawn, scene.stats.drawn]).to.deep.equal([1, 0]);
  });

  it('antialiases unless told not to', async () => {
    const scene = await mount(`${FRONT}<d3-box unlit size="4" rotation="0 0 20"></d3-box>`);
    const partial = async () => (await pixelsOf(scene)).count(([, , , a]) => a > 0 && a < 255);
    expect(await partial()).to.be.above(80);
    scene.noAntialias = true;
    expect(await partial()).to.equal(0);
  });

  it('makes a picture at any size', async () => {
    const scene = await mount(FRONT + RED_BOX, { attributes: 'background="#4080c0"' });
    expect(countDifferent(await pixelsOfBlob(scene.toBlob()), await pixelsOf(scene))).to.equal(0);
    const wide = await pixelsOfBlob(scene.toBlob({ width: 8200, height: 50 }));
    expect([wide.width, wide.count(([r]) => r > 250)]).to.deep.equal([8200, 100]);
    expect([wide.at(4095, 25), wide.at(4104, 25), wide.at(8199, 0)]).to.deep.equal([
      [255, 0, 0, 255],
      [255, 0, 0, 255],
      [64, 128, 192, 255],
    ]);
    expect((await scene.toBlob({ type: 'image/jpeg', width: 20 })).type).to.equal('image/jpeg');
    for (const type of ['image/tiff', 'jpeg'])
      expect(await scene.toBlob({ type }).catch(String)).to.contain(`cannot write "${type}"`);
    expect(await scene.toBlob('image/jpeg').catch(String)).to.contain('expected { type');
    expect(await scene.toBlob({ width: 1e6 }).catch(String)).to.contain('16,384');
  });

  it('draws `rect` text once in a picture that is too large to draw in one piece', async () => {
    const scene = await mount(
      '<d3-text rect="2 2 20 10" background="red">.</d3-text><d3-text rect="4090 2 20 10" background="blue">.</d3-text>',
      { height: 20 },
    );
    const pixels = await pixelsOfBlob(await scene.toBlob({ width: 4200, height: 20 }));
    expect([0, 2].map((part) => pixels.count((rgba) => rgba[part] > 127))).to.deep.equal([200, 200]);
  });

  it('shows its overlay, and its loading slot only while loading', async () => {
    const scene = await mount('<b slot="loading">wait</b><b slot="fallback">sorry</b>');
    scene.insertAdjacentHTML('beforeend', '<b slot="overlay">hello</b>');
    const shown = async () =>
      nextFrame().then(() => [...scene.children].filter((child) => child.checkVisibility()).map((child) => child.slot));
    expect(await shown()).to.deep.equal(['overlay']);
    const { promise, resolve } = Promise.withResolvers();
    scene.sceneHost.track(promise);
    expect(await shown()).to.deep.equal(['loading', 'overlay']);
    resolve();
    expect(await shown()).to.deep.equal(['overlay']);
  });

  it('follows a slot attribute that is set, changed or removed, and a child that leaves and returns', async () => {
    const scene = await mount('<b>early</b>');
    for (const child of [scene.firstChild, scene.appendChild(document.createElement('b'))]) {
      for (const [change, slot] of [
        [() => {}, undefined],
        [() => (child.slot = 'overlay'), 'overlay'],
        [() => (child.slot = 'loading'), 'loading'],
        [() => child.remove(), undefined],
        [() => child.removeAttribute('slot'), undefined],
        [() => scene.append(child), undefined],
        [() => (child.slot = 'overlay'), 'overlay'],
        [() => child.removeAttribute('slot'), undefined],
      ]) {
        await change();
        expect(child.assignedSlot?.name, `${change}`).to.equal(slot);
      }
    }
  });
});
