import { expect } from 'chai';
import { nextFrame } from '../support/browser.js';
import '../support/fonts.js';
import {
  collectErrors,
  countDifferent,
  expectColor,
  expectNear,
  FRONT,
  mount,
  pixelsOf,
  pixelsOfImage,
} from '../support/scene.js';

const SIZE = { width: 320, height: 240, attributes: 'no-antialias' };
const TITLES = 'x-label="Year" y-label="Revenue in dollars" z-label="Ratio"';
const NOON = Date.UTC(2024, 4, 1, 12);

const spoken = (scene) => [...scene.shadowRoot.querySelectorAll('p')].map(({ textContent }) => textContent).join('|');
const exported = async (scene, options) => pixelsOfImage(await createImageBitmap(await scene.toBlob(options)));

/** The left, top, right and bottom of the pixels that pass. */
function extentOf({ data, width }, passes = (r, g, b, a) => a > 0) {
  const extent = [Infinity, Infinity, -Infinity, -Infinity];
  for (let at = 0; at < data.length / 4; at++) {
    if (!passes(...data.subarray(at * 4, at * 4 + 4))) continue;
    [at % width, Math.floor(at / width)].forEach((part, axis) => {
      extent[axis] = Math.min(extent[axis], part);
      extent[axis + 2] = Math.max(extent[axis + 2], part + 1);
    });
  }
  return extent;
}

const colorAt = ({ data, width }, x, y) => data.subarray((Math.floor(y) * width + Math.floor(x)) * 4).subarray(0, 4);

describe('<d3-axes>', () => {
  it('maps times, dollars and reversed ratios onto its box, and gives hits their data', async () => {
    const axes = `<d3-axes position="1 0 0" size="8 4 2" x="${NOON} ${NOON + 100}" x-type="time" y="0 4e9" z="0.4 0">`;
    const box = `<d3-box unlit color="red" position="${NOON + 75} 3e9 0.2" size="10 1e9 0.2"></d3-box>`;
    const scene = await mount(`${FRONT}${axes}${box}</d3-axes><d3-box position="-4.5 4.5 0"></d3-box>`);
    expectNear(scene.querySelector('d3-axes').toWorld([NOON + 100, 0, 0]), [5, -2, 1], 1e-4);
    const { min, max } = scene.querySelector('d3-axes').getBounds();
    expectNear([...min, ...max], [-3, -2, -1, 5, 2, 1], 1e-4);
    expectNear(
      extentOf(await pixelsOf(scene), (r, g, b, a) => r === 255 && !g && a === 255),
      [76, 35, 84, 45],
      0,
    );
    const [time, dollars, ratio] = scene.pick(82, 40).data;
    expectNear([time - NOON, dollars / 1e9, ratio], [77.5, 3, 0.1], 1e-2);
    expect([scene.pick(5, 5).data, scene.pick(40, 60)]).to.deep.equal([null, null]);
  });

  it('gives a point back as it was written', async () => {
    const rows = [0, 1, 2, 3, 4, 5, 6].map((at) => [NOON + at * 86_400_000, 1_234_567.89 * at, at % 4]);
    const scene = await mount('<d3-axes size="1.6 1 0.7" position="0.3 0 0.1"><d3-points></d3-points></d3-axes>');
    const axes = scene.firstChild;
    const written = rows.map(([time, dollars, category]) => [time, +dollars.toFixed(2), category]);
    axes.firstChild.positions = written.map(([time, ...rest]) => [new Date(time), ...rest]);
    await scene.whenRendered();
    const pixels = written.map((row) => scene.camera.project(axes.toWorld(row)));
    expect(pixels.map(({ x, y }) => scene.pick(x, y).data)).to.deep.equal(written);
  });

  it('shades a mesh in years and dollars as it does the same mesh in a unit box', async () => {
    const ridge = [0, 0, 0, 0.5, 1, 0, 1, 0, 0, 0, 0.25, 1, 0.5, 0.5, 1, 1, 0, 1];
    const pictureIn = async (starts, spans) => {
      const domains = [...'xyz'].map((name, axis) => `${name}="${starts[axis]} ${starts[axis] + spans[axis]}" ${name}-ticks="0"`);
      const positions = ridge.map((part, at) => starts[at % 3] + part * spans[at % 3]);
      const mesh = `<d3-mesh color="tomato" positions="${positions}" indices="0 3 1 1 3 4 1 4 2 2 4 5"></d3-mesh>`;
      return pixelsOf(await mount(`<d3-axes ${domains.join(' ')}>${mesh}</d3-axes>`, SIZE));
    };
    const unit = await pictureIn([0, 0, 0], [1, 1, 1]);
    expect(extentOf(unit, (r, g, b, a) => a === 255 && r > g + 40)[0]).to.be.below(Infinity);
    expect(countDifferent(unit, await pictureIn([1990, 1e9, 0.1], [30, 3e9, 0.4]), 3)).to.be.below(40);
  });

  it('keeps a tube round, in units of y, as its domains change and when it leaves', async () => {
    const scene = await mount(`${FRONT}<d3-axes size="8" y="0 80" z="0 0.001">
      <d3-tube points="2000 0 0, 2000 80 0, NaN NaN NaN, 1990 0 0, 2010 0 0" radius="5"></d3-tube></d3-axes>`);
    const [axes, tube] = [scene.lastChild, scene.querySelector('d3-tube')];
    for (const x of [null, '1e6 -996000', null]) {
      axes.x = x;
      expectNear(scene.pick(50, 30).point, [0, 2, -3.5], 1e-4);
      expect([54, 56, 46, 44].map((x) => !!scene.pick(x, 30))).to.deep.equal([true, false, true, false]);
    }
    expectNear(axes.toLocal('4 0 0').slice(0, 1), [2010], 1e-9);
    scene.append(tube);
    expectNear(tube.getBounds().max, [2010, 80, 5], 1e-4);
  });

  it('rounds its default domains, follows its data, and then rests', async () => {
    const scene = await mount(`<d3-axes ${TITLES}></d3-axes>`, SIZE);
    const axes = scene.firstChild;
    const expectDomains = (...ends) =>
      expectNear([...axes.toLocal('-0.5 -0.5 -0.5'), ...axes.toLocal('0.5 0.5 0.5')], ends, 1e-6);
    expectDomains(0, 0, 0, 1, 1, 1);
    axes.innerHTML = '<d3-group><d3-line points="1991 3 7, 2019 97 7"></d3-line></d3-group>';
    expectDomains(1990, 0, 6, 2020, 100, 8);
    const line = axes.querySelector('d3-line');
    line.points = '1991 3 7, 2019 190 7';
    expectDomains(1990, 0, 6, 2020, 200, 8);
    expect(spoken(scene)).to.contain('Revenue in dollars: 0, 50, 100, 150, 200.');
    line.hidden = true;
    expectDomains(0, 0, 0, 1, 1, 1);
    line.hidden = false;
    axes.x = '2100 1900';
    expectDomains(2100, 0, 6, 1900, 200, 8);
    line.remove();
    await nextFrame();
    expectDomains(2100, 0, 0, 1900, 1, 1);
    await scene.whenRendered();
    const { frames } = scene.stats;
    for (let frame = 0; frame < 4; frame++) await nextFrame();
    expect([scene.stats.frames, scene.querySelectorAll('*').length]).to.deep.equal([frames, 2]);
    axes.remove();
    expect([extentOf(await pixelsOf(scene))[0], spoken(scene), scene.sceneHost.store.layouts.size]).to.deep.equal([
      Infinity,
      '',
      0,
    ]);
  });

  it('is framed whole, in either lens and in a picture of any shape', async () => {
    for (const camera of ['', '<d3-camera projection="orthographic"></d3-camera>']) {
      const scene = await mount(`${camera}<d3-axes ${TITLES} y="0 900000" z-ticks="0:Hampshire, 1:Kent"></d3-axes>`, SIZE);
      const before = await pixelsOf(scene);
      for (const [width, height] of [
        [320, 240],
        [120, 300],
        [400, 100],
      ]) {
        const [left, top, right, bottom] = extentOf(await exported(scene, { width, height }));
        expect(Math.min(left, top, width - right, height - bottom), `${width} by ${height}`).to.be.above(0);
        expect(Math.max((right - left) / width, (bottom - top) / height)).to.be.above(0.8);
      }
      expect(countDifferent(before, await pixelsOf(scene))).to.equal(0);
    }
  });

  it("takes the page's colour, and draws its walls behind the data from every side", async () => {
    const scene = await mount(
      '<d3-axes x="-1 1" y="-1 1" z="-1 1"><d3-box unlit color="blue" size="2"></d3-box></d3-axes>',
      SIZE,
    );
    scene.style.color = 'red';
    for (const side of ['2 2 2', '-2 1 2', '-2 -2 -0.8', '0.1 -0.2 -3']) {
      Object.assign(scene.camera, { position: side, target: '0 0 0' });
      const pixels = await pixelsOf(scene);
      expect(extentOf(pixels, (r, g, b, a) => r > 200 && a > 150)[0]).to.be.below(Infinity);
      expect(extentOf(pixels, (r, g, b, a) => r && b > 128 && a === 255)[0], side).to.equal(Infinity);
    }
  });

  it('reads dates and named ticks, and reports a bad format once', async () => {
    const errors = collectErrors();
    const named = 'y-ticks="0:Oslo, Norway, 1: 12:30, 2:<b>"';
    const scene = await mount(`<d3-axes x="2024-01-01 2024-01-03T00:00" x-type="time" x-ticks="2" ${named} z-format="no such">`);
    scene.firstChild.size = 2;
    await scene.whenRendered();
    expect(spoken(scene)).to.equal('x: Jan 1, Jan 2, Jan 3. y: Oslo, Norway, 12:30, <b>. z: 0.0, 0.2, 0.4, 0.6, 0.8, 1.0.');
    expect(errors).to.have.length(1);
    expect(errors[0]).to.contain('z-format="no such": expected a d3-format specifier');
  });
});

describe('<d3-legend>', () => {
  const isBar = (r, g, b, a) => a === 255 && r + b > 240 && g < 9;
  const RAMP = '<d3-colormap id="c" colors="red blue" label="Heat"></d3-colormap><d3-legend for="#c"></d3-legend>';

  it('is left room by the fit, on each side, and gives it back', async () => {
    const isWall = (r, g, b, a) => a === 255 && g > 250 && r + b < 9;
    for (const camera of ['', 'projection="orthographic"', 'target="0 0 0"']) {
      const scene = await mount(
        `${RAMP}<d3-box size="4 3 0.1" color="lime" unlit></d3-box><d3-camera ${camera}></d3-camera>`,
        SIZE,
      );
      const legend = scene.children[1];
      const isClear = {
        right: (wall, bar) => wall[2] < bar[0],
        left: (wall, bar) => wall[0] > bar[2],
        top: (wall, bar) => wall[1] > bar[3],
        bottom: (wall, bar) => wall[3] < bar[1],
      };
      for (const [anchor, check] of Object.entries(isClear)) {
        legend.anchor = anchor;
        const pixels = await pixelsOf(scene);
        expect(check(extentOf(pixels, isWall), extentOf(pixels, isBar)), `${camera} ${anchor}`).to.equal(true);
      }
      const [, top, , bottom] = extentOf(await pixelsOf(scene), isWall);
      legend.remove();
      const freed = extentOf(await pixelsOf(scene), isWall);
      expect(freed[3] - freed[1]).to.be.above(bottom - top);
    }
  });

  it('shows the colours with values rising, and follows its colormap', async () => {
    const scene = await mount(`${RAMP}<d3-box hidden value="40" colormap="#c"></d3-box>`, SIZE);
    const [colormap, legend] = scene.children;
    for (const domain of ['0 40', '40 0']) {
      colormap.domain = domain;
      const pixels = await pixelsOf(scene);
      const [left, top, right, bottom] = extentOf(pixels, isBar);
      for (const y of [top, (top + bottom) >> 1, bottom - 1]) {
        const expected = colormap.colorOf(((bottom - y - 0.5) / (bottom - top)) * 40).match(/[\d.]+/g);
        expectColor(colorAt(pixels, (left + right) / 2, y), expected.slice(0, 3).map(Number), 3);
      }
      expect([scene.pick((left + right) / 2, (top + bottom) / 2), legend.getBounds()]).to.deep.equal([null, null]);
    }
    const says = async (settings) => (Object.assign(colormap, settings), await scene.whenRendered(), spoken(scene));
    expect(await says({ domain: '0 40' })).to.equal('Heat: 0, 10, 20, 30, 40.');
    expect(await says({ domain: '-2 0 100' })).to.equal('Heat: −2, −1, 0, 50, 100.');
    expect(await says({ domain: '1 1000', type: 'log', steps: 3 })).to.equal('Heat: 1, 10, 100, 1000.');
    expect(await says({ domain: '5 5', type: null, steps: null })).to.equal('Heat: 5.');
    expect(await says({ domain: '1 3', colors: null, scheme: 'category10' })).to.equal('Heat: 1, 2, 3.');
    expect(await says({ unknown: 'lime' })).to.equal('Heat: 1, 2, 3, No data.');
    expect(await says({ colors: 'red blue', domain: '0 40' })).to.equal('Heat: 0, 10, 20, 30, 40, No data.');
    const pixels = await pixelsOf(scene);
    expect(extentOf(pixels, (r, g) => !r && g === 255)[1]).to.be.within(extentOf(pixels, isBar)[3], SIZE.height);
    legend.unknownLabel = 'none';
    expect(await says({})).to.equal('Heat: 0, 10, 20, 30, 40.');
    colormap.remove();
    expect([extentOf(await pixelsOf(scene))[0], spoken(scene)]).to.deep.equal([Infinity, '']);
  });

  it('has a border that meets its bar in a picture of any size', async () => {
    const scene = await mount(RAMP, SIZE);
    for (const height of [331, 409, 571]) {
      const pixels = await exported(scene, { height });
      const [left, top, right, bottom] = extentOf(pixels, isBar);
      const isBorder = (x, y) => colorAt(pixels, x, y)[3] > 100 && colorAt(pixels, x, y)[3] < 200;
      const [x, y] = [(left + right) / 2, top + 5];
      const sides = [isBorder(left - 1, y), isBorder(right, y), isBorder(x, top - 1), isBorder(x, bottom)];
      expect(sides, `at ${height}`).to.deep.equal([true, true, true, true]);
    }
  });

  it('keeps to its side of a picture of another shape, and leaves the camera alone', async () => {
    const scene = await mount(`<d3-box color="lime"></d3-box>${RAMP}`, SIZE);
    const { viewMatrix } = scene.camera;
    const [left, top, right, bottom] = extentOf(await pixelsOf(scene), isBar);
    const wide = extentOf(await exported(scene, { width: 2400, height: 480 }), isBar);
    expectNear(wide, [2400 - (320 - left) * 2, top * 2, 2400 - (320 - right) * 2, bottom * 2], 1);
    const tall = extentOf(await exported(scene, { width: 160, height: 240 }), isBar);
    expectNear([(tall[0] + tall[2]) / 2], [80], 3);
    expect(tall[1]).to.be.above(200);
    expectNear(scene.camera.viewMatrix, viewMatrix, 1e-12);
  });
});

it("exports a legend whose bar, at that size, is the scene's first large image", async () => {
  const scene = await mount(
    '<d3-points positions="0 0 0, 1 1 1" values="1 2"></d3-points><d3-legend for="viridis"></d3-legend>',
    SIZE,
  );
  const [small, large] = [await exported(scene), await exported(scene, { height: 1920 })];
  extentOf(large).forEach((side, at) => expect(side / 8).to.be.closeTo(extentOf(small)[at], 2));
});
