// <d3-colormap>, references to it, and `value` on shapes.
import { expect } from 'chai';
import { scaleDiverging, scaleLinear, scaleQuantize, scaleSequential, scaleSequentialLog } from 'd3-scale';
import * as chromatic from 'd3-scale-chromatic';
import { SCHEME_NAMES, SCHEMES } from '../../../src/data/schemes.js';
import { nextFrame } from '../../support/browser.js';
import { MODEL } from '../../support/kinds.js';
import { bytesUploadedBy, collectErrors, expectColor, fixture, FRONT, mount, pixelsOf } from '../../support/scene.js';
import { bytesOf } from './support.js';

const colormapWith = (properties) => Object.assign(document.createElement('d3-colormap'), properties);
const centreOf = async (scene) => (await pixelsOf(scene)).at(50, 50);

/** A box for each value, each 2 pixels wide, from the left. */
const boxesOf = (values) =>
  `<d3-group unlit colormap="#map">${values
    .map((value, at) => `<d3-box size="0.2 4 1" position="${at / 5 - 4.9} 0 0" value="${value}"></d3-box>`)
    .join('')}</d3-group>`;

/** Both the picture and `colorOf`. */
async function expectColors(scene, values, oracle, message) {
  const pixels = await pixelsOf(scene);
  const map = scene.querySelector('#map');
  values.forEach((value, at) => {
    expectColor(pixels.at(at * 2, 50), bytesOf(oracle(value)), 2, `${message}: the pixel of ${value}`);
    expectColor(bytesOf(map.colorOf(value)), bytesOf(oracle(value)), 2, `${message}: colorOf(${value})`);
  });
}

describe('<d3-colormap>', () => {
  it("has d3's colours in every scheme", async () => {
    const values = Array.from({ length: 50 }, (_, at) => at - 3);
    const scene = await mount(`${FRONT}<d3-colormap id="map"></d3-colormap>${boxesOf(values)}`);
    const map = scene.querySelector('#map');
    for (const [key, source] of Object.entries(chromatic)) {
      const [, continuous, scheme] = /^(?:(interpolate)|scheme)(.*)/.exec(key);
      if (!continuous && chromatic[`interpolate${scheme}`]) continue;
      Object.assign(map, { scheme, domain: [0, 43] });
      const oracle = continuous ? scaleSequential([0, 43], source).clamp(true) : (value) => source.at(value % source.length);
      await expectColors(scene, values, oracle, scheme);
      for (let value = 0; continuous && value < 43; value += 0.0731)
        expectColor(bytesOf(map.colorOf(value)), bytesOf(oracle(value)), 2, `${scheme} at ${value}`);
    }
  });

  it('lists the names of exactly the schemes that load', () => {
    expect(SCHEME_NAMES).to.have.members([...SCHEMES.keys()]);
  });

  it("has d3's colours on every kind of scale", async () => {
    const values = [0.001, 0.5, 1, 2, 3, 4, 6, 7.9, 8, 10, 40];
    const scene = await mount(`${FRONT}<d3-colormap id="map"></d3-colormap>${boxesOf(values)}`);
    const { interpolateTurbo: turbo } = chromatic;
    for (const [settings, scale] of [
      [{}, scaleSequential([0.001, 40], turbo)],
      [{ domain: '8 1' }, scaleSequential([8, 1], turbo)],
      [{ domain: '0 2 10' }, scaleDiverging([0, 2, 10], turbo)],
      [{ domain: '10 2 0' }, scaleDiverging([10, 2, 0], turbo)],
      [{ domain: '3 3' }, scaleSequential([3, 3], turbo)],
      [{ type: 'log' }, scaleSequentialLog([0.001, 40], turbo)],
      [{ type: 'log', domain: '20 0.1' }, scaleSequentialLog([20, 0.1], turbo)],
      [{ steps: 5, domain: '0 10' }, scaleQuantize([0, 10], [0, 0.25, 0.5, 0.75, 1].map(turbo))],
      [{ colors: 'red white navy', domain: '0 10' }, scaleLinear([0, 5, 10], ['red', 'white', 'navy'])],
      [{ colors: 'red #fff0', domain: '0 10', steps: 2 }, scaleQuantize([0, 10], ['red', 'transparent'])],
    ]) {
      Object.assign(
        scene.querySelector('#map'),
        { scheme: 'turbo', domain: null, type: null, steps: null, colors: null },
        settings,
      );
      await expectColors(scene, values, scale.clamp?.(true) ?? scale, JSON.stringify(settings));
    }
  });

  it('keeps the detail of times', async () => {
    const values = [0, 1, 2, 5, 9, 10].map((ms) => 1.8e12 + 12345 + ms);
    const scene = await mount(`${FRONT}<d3-colormap id="map" scheme="turbo"></d3-colormap>${boxesOf(values)}`);
    await expectColors(scene, values, scaleSequential([values[0], values[5]], chromatic.interpolateTurbo), 'times');
  });

  it('follows the range of all that use it, at once and across scenes', async () => {
    const scene = (value) => `<d3-scene hidden><d3-box value="${value}" colormap="map"></d3-box></d3-scene>`;
    const page = fixture(`<d3-colormap id="map" colors="black white"></d3-colormap>${scene(10)}${scene(20)}${scene(50)}`);
    const [map, ...scenes] = page.children;
    expect(getComputedStyle(map).display).to.equal('none');
    const greyOf = (value) => bytesOf(map.colorOf(value))[0] / 255;
    expect(greyOf(20)).to.be.closeTo(1 / 4, 0.01);
    scenes[2].firstChild.value = 30;
    expect(greyOf(20)).to.be.closeTo(1 / 2, 0.01);
    scenes[0].firstChild.remove();
    expect(greyOf(20)).to.equal(0);
    scenes[2].remove();
    await nextFrame();
    expect(greyOf(20)).to.be.closeTo(1 / 2, 0.01);
  });

  it('reads its variables in a scene that comes after it, and in the next', async () => {
    const page = fixture('<d3-colormap id="map" colors="var(--end)"></d3-colormap>');
    for (const [end, expected] of [
      ['red', [255, 0, 0]],
      ['blue', [0, 0, 255]],
    ]) {
      await nextFrame();
      page.style.setProperty('--end', end);
      const box = '<d3-box unlit value="1" colormap="#map"></d3-box>';
      page.insertAdjacentHTML('beforeend', `<d3-scene style="width: 100px; height: 100px">${FRONT}${box}</d3-scene>`);
      expectColor(await centreOf(page.lastChild), expected);
      page.lastChild.remove();
    }
  });

  it('recolours every scene that shares it, and lets them go when it is removed', async () => {
    const box = (value) => `${FRONT}<d3-box unlit value="${value}" colormap="#map"></d3-box>`;
    const [low, high] = [await mount(box(0)), await mount(box(8))];
    const expectBoth = async (...colors) => {
      for (const scene of [low, high]) expectColor(await centreOf(scene), colors.shift(), 2);
    };
    const map = high.appendChild(colormapWith({ id: 'map', colors: 'red blue' }));
    await expectBoth([255, 0, 0], [0, 0, 255]);
    high.querySelector('d3-box').value = -8;
    await expectBoth([0, 0, 255], [255, 0, 0]);
    map.colors = 'lime white';
    await expectBoth([255, 255, 255], [0, 255, 0]);
    map.remove();
    await expectBoth(...Array(2).fill(bytesOf(chromatic.interpolateViridis(0.5))));
    expect([map.colormap.users.size, map.colormap.watchers.size]).to.deep.equal([0, 0]);
  });

  it('answers outside a document, and for NaN', () => {
    expect(colormapWith({ colors: ['red', 'blue'] }).colorOf(1)).to.equal('rgb(0, 0, 255)');
    expect(colormapWith({ unknown: 'pink' }).colorOf(NaN)).to.equal('rgb(255, 192, 203)');
    expect(colormapWith({ unknown: 'pink', type: 'log' }).colorOf(-1)).to.equal('rgb(255, 192, 203)');
  });

  it('is found late, replaced, renamed, or given as an element', async () => {
    const errors = collectErrors();
    const scene = await mount(`${FRONT}<d3-box unlit value="1" colormap="#late"></d3-box>`);
    const box = scene.lastChild;
    const unset = await centreOf(scene);
    const first = scene.appendChild(colormapWith({ id: 'late', colors: 'red' }));
    expectColor(await centreOf(scene), [255, 0, 0]);
    first.replaceWith(colormapWith({ id: 'late', colors: 'blue' }));
    expectColor(await centreOf(scene), [0, 0, 255]);
    scene.lastChild.id = 'other';
    expectColor(await centreOf(scene), unset);
    box.colormap = first;
    expectColor(await centreOf(scene), [255, 0, 0]);
    scene.style.setProperty('--end', 'lime');
    box.colormap = 'other';
    scene.lastChild.colors = 'var(--end)';
    expectColor(await centreOf(scene), [0, 255, 0]);
    box.colormap = 'Reds';
    expectColor(await centreOf(scene), bytesOf(chromatic.interpolateReds(0.5)), 2);
    expect(errors).to.deep.equal([]);
  });

  it('gives one error for each mistake, and still draws', async () => {
    const errors = collectErrors();
    for (const [markup, colormap, message] of [
      ['', 'virdis', /colormap="virdis": expected the id of a <d3-colormap>, or a scheme/],
      ['<p id="map"></p>', '#map', /colormap="#map": that is a <p>; expected a <d3-colormap>/],
      ['<d3-colormap id="map" scheme="virdis"></d3-colormap>', '#map', /scheme="virdis": expected a scheme/],
      [
        '<d3-colormap id="map" type="log" domain="-1 5"></d3-colormap>',
        '#map',
        /domain="-1 5": a log domain cannot include or cross 0/,
      ],
      ['<d3-colormap id="map" colors="red bleu"></d3-colormap>', '#map', /colors=.*index 1/],
    ]) {
      errors.length = 0;
      const scene = await mount(FRONT + markup + `<d3-box unlit value="1" colormap="${colormap}"></d3-box>`.repeat(3));
      await new Promise((resolve) => setTimeout(resolve));
      expectColor(await centreOf(scene), bytesOf(chromatic.interpolateViridis(0.5)), 2);
      expect(errors).to.have.length(1);
      expect(errors[0]).to.match(message);
      scene.remove();
    }
  });
});

describe('value', () => {
  it('adds no draws, and a new domain sends no rows', async () => {
    const scene = await mount(`${FRONT}<d3-colormap id="map"></d3-colormap>${boxesOf(Array.from({ length: 2000 }, () => ''))}`);
    const { drawCalls } = scene.stats;
    const boxes = [...scene.lastChild.children];
    boxes.forEach((box, at) => at % 3 && (box.value = at));
    await scene.whenRendered();
    expect(scene.stats.drawCalls).to.equal(drawCalls);
    expect(await bytesUploadedBy(scene, () => (scene.querySelector('#map').domain = '0 2'))).to.be.at.most(32);
    // These rows are sent as one range, with the old colours of those between them.
    for (const at of [0, 3]) boxes[at].color = 'red';
    expectColor((await pixelsOf(scene)).at(2, 50), bytesOf(chromatic.interpolateViridis(0.5)), 2);
  });

  it('passes down as a colour does, to the parts of a model too', async () => {
    const scene = await mount(`${FRONT}<d3-colormap id="map" colors="red blue" domain="0 1"></d3-colormap>
      <d3-group unlit colormap="#map" value="0" color="gold">
        <d3-box position="-3 3 0"></d3-box><d3-box position="0 3 0" color="lime"></d3-box>
        <d3-model src="${MODEL}" unlit scale="4"><d3-part name="door" value="1"></d3-part></d3-model>
      </d3-group>`);
    const pixels = await pixelsOf(scene);
    expectColor(pixels.at(20, 20), [255, 0, 0]);
    expectColor(pixels.at(50, 20), [0, 255, 0]);
    expect(pixels.count(([r, g, b, a]) => a === 255 && r + g < 3 && b > 100)).to.be.above(50);
  });
});
