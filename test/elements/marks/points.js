import { expect } from 'chai';
import fc from 'fast-check';
import { project } from '../../../src/camera/view.js';
import { symbolGauge } from '../../../src/points/gauge.js';
import { SYMBOLS } from '../../../src/points/symbols.js';
import { GrowingList } from '../../../src/values/growing-list.js';
import { BLUE, CLEAR, RED } from '../../support/colors.js';
import { bytesUploadedBy, collectErrors, countDifferent, expectColor, expectNear } from '../../support/scene.js';
import { FRONT, mount, pixelsOf } from '../../support/scene.js';

const RED_TO_BLUE = '<d3-colormap id="map" colors="red blue"></d3-colormap>';

async function show(attributes, before = '') {
  const scene = await mount(`${FRONT}${RED_TO_BLUE}${before}<d3-points colormap="#map" ${attributes}></d3-points>`);
  return { scene, points: scene.querySelector('d3-points') };
}

/** In pixels, counting partly covered ones in part. */
const areaOf = ({ data }) => data.reduce((sum, part, at) => sum + (at % 4 === 3 ? part / 255 : 0), 0);

describe('a growing list', () => {
  it('holds and measures what a plain array does, through any appends and drops', () => {
    const step = fc.tuple(fc.nat(5000), fc.nat(9000));
    const check = (count, steps) => {
      let next = 0;
      const make = (length) => Array.from({ length }, () => Math.sin((next++) ** 2));
      let plain = make(count);
      const list = new GrowingList(Float64Array.from(plain), 1, Float64Array, {
        leaf: 64,
        of: (items) => Math.max(...items),
        join: (a, b) => Math.max(a, b),
      });
      for (const [added, most] of steps) {
        const items = make(added);
        list.append(Float64Array.from(items));
        list.keepLast(most);
        plain = [...plain, ...items].slice(Math.max(plain.length + added - most, 0));
        expect(list.toArray().join()).to.equal(plain.join());
        expect(list.tree.summary).to.equal(Math.max(...plain));
      }
    };
    fc.assert(fc.property(fc.nat(5000), fc.array(step, { maxLength: 5 }), check), { numRuns: 25 });
  });
});

describe('<d3-points>', () => {
  it('draws each symbol with its area and smooth edges, undistorted under uneven scale, and picks it where it is drawn', async () => {
    const { scene, points } = await show('positions="0 0 0" size="40px" color="red" scale="1e-6 50 1"');
    const areas = { circle: Math.PI, square: 4, diamond: 2, triangle: Math.sqrt(3), cross: 20 / 9, sphere: Math.PI };
    for (const opacity of [1, 0.5]) {
      for (const symbol of SYMBOLS) {
        Object.assign(points, { symbol, opacity });
        const pixels = await pixelsOf(scene);
        expect(areaOf(pixels) / opacity, symbol).to.be.closeTo(areas[symbol] * 400, 25);
        if (symbol !== 'square') expect(pixels.count(([, , , a]) => a > 0 && a < 240 * opacity)).to.be.above(30);
        for (let y = 20; y < 80; y += 3) {
          for (let x = 20; x < 80; x += 3) {
            const gauge = symbolGauge(symbol, x - 49.5, 49.5 - y) / 20;
            if (Math.abs(gauge - 1) < 0.15) continue;
            expect([pixels.at(x, y)[3] > 0, !!scene.pick(x + 0.5, y + 0.5)], symbol).to.deep.equal([gauge < 1, gauge < 1]);
          }
        }
      }
    }
  });

  it('takes colours, values and sizes, and leaves gaps without shifting indices', async () => {
    const { scene, points } = await show('positions="-3 0 0, NaN 9 9, 0 0 0, 3 0 0" values="0 5 NaN 10" sizes="10 10 10 20"');
    let pixels = await pixelsOf(scene);
    [RED, CLEAR, BLUE].forEach((color, at) => expectColor(pixels.at(20 + at * 30, 50), color));
    expect(areaOf(pixels)).to.be.closeTo(Math.PI * 125, 6);
    expect(scene.pick(80, 50)).to.include({ index: 3, value: 10 });
    expect(scene.pick(50, 50)).to.equal(null);
    expect(points.getBounds().max[1]).to.equal(0);
    scene.querySelector('#map').unknown = 'red';
    expectColor((await pixelsOf(scene)).at(50, 50), RED);
    expect(scene.pick(50, 50).index).to.equal(2);
    Object.assign(points, { values: null, color: 'lime', colors: Uint8Array.of(...BLUE, ...RED, 255, 0, 0, 128, ...RED) });
    pixels = await pixelsOf(scene);
    [BLUE, [255, 0, 0, 128], RED].forEach((color, at) => expectColor(pixels.at(20 + at * 30, 50), color));
  });

  it('is picked within 6px, the point under the pointer first, and not through a wall', async () => {
    const wall = '<d3-box position="-3 0 2" size="1 1 0.1"></d3-box>';
    const { scene } = await show('positions="0 0 0, 0.5 0 3, -3 0 0, 0 -3 0"', wall);
    const at = (x, y) => scene.pick(x, y)?.index;
    expect([at(50, 50), at(52.4, 50), at(53, 50), at(60.9, 50), at(61.1, 50)]).to.deep.equal([0, 0, 1, 1, undefined]);
    expect(scene.pick(20, 50).element.localName).to.equal('d3-box');
    expectNear(scene.pick(54, 84).point, [0, -3, 0]);
  });

  it('picks as a search of every point does, in perspective, at epoch times', async () => {
    const camera = '<d3-camera position="2 3 4" target="0.5 0.5 0.5" fov="20"></d3-camera>';
    const scene = await mount(`${camera}<d3-points scale="1e-4 1 1" position="-1.7e8 0 0"></d3-points>`);
    const points = scene.lastChild;
    const list = Array.from({ length: 400 }, (_, at) => [1.7e12 + at * 25, Math.sin(at ** 2) ** 2, Math.cos(at ** 3) ** 2]);
    points.positions = list.slice(0, 300);
    points.appendPoints(list.slice(300));
    const pixels = await pixelsOf(scene);
    const projected = list.map((point, index) => ({ ...project(scene.sceneHost.view(), points.toWorld(point)), index }));
    for (const { x, y, visible } of projected) if (visible) expect(pixels.at(x, y)[3]).to.equal(255);
    for (let step = 0; step < 400; step++) {
      const [x, y] = [(step * 37.3) % 100, step / 4];
      const away = (point) => Math.hypot(point.x - x, point.y - y);
      const under = projected.filter((point) => away(point) <= 2).sort((a, b) => a.depth - b.depth);
      const near = projected.filter((point) => away(point) <= 6).sort((a, b) => away(a) - away(b));
      expect(scene.pick(x, y)?.index).to.equal((under[0] ?? near[0])?.index);
    }
  });

  it('appends and drops points as if the rest had been written, and reads them back', async () => {
    const { scene, points } = await show('max-count="3" size="10px"');
    for (let at = 0; at < 5; at++) {
      points.appendPoints([at * 2 - 4, 0, 0], { values: [1.7e12 + at] });
      await scene.whenRendered();
    }
    const fresh = await mount(`${FRONT}<d3-colormap id="other" colors="red blue"></d3-colormap>
      <d3-points colormap="#other" size="10px" positions="0 0 0, 2 0 0, 4 0 0" values="0 1 2"></d3-points>`);
    expect(countDifferent(await pixelsOf(scene), await pixelsOf(fresh))).to.equal(0);
    expect(scene.pick(50, 50)).to.include({ index: 0, value: 1.7e12 + 2 });
    expect(points.getBounds().min).to.deep.equal([0, 0, 0]);
    expect([...points.positions]).to.deep.equal([0, 0, 0, 2, 0, 0, 4, 0, 0]);
    points.values = [2, 1, 0];
    points.appendPoints('-2 0 0', { values: 0.5 });
    expect([...points.values]).to.deep.equal([1, 0, 0.5]);
    expectColor((await pixelsOf(scene)).at(70, 50), BLUE);
  });

  it('sends only what changes, and draws every page of a large cloud', async () => {
    const count = 2 ** 18 + 10;
    const { scene, points } = await show('size="10px"');
    const positions = new Float32Array(count * 3).fill(NaN);
    positions.set([-3, 0, 0], 3000);
    positions.set([3, 0, 0], (count - 1) * 3);
    Object.assign(points, { positions, values: new Float32Array(count), maxCount: count });
    await scene.whenRendered();
    const append = () => points.appendPoints(new Float32Array(300), { values: new Float32Array(100).fill(1) });
    expect(await bytesUploadedBy(scene, append)).to.be.within(1600, 2000);
    expect(await bytesUploadedBy(scene, () => (points.values = points.values.slice()))).to.be.within(count * 4, count * 4 + 400);
    points.opacity = 0.5;
    const pixels = await pixelsOf(scene);
    for (const x of [20, 80]) expectColor(pixels.at(x, 50), [255, 0, 0, 128]);
    expect([20, 80].map((x) => scene.pick(x, 50).index)).to.deep.equal([900, count - 101]);
    points.remove();
    await scene.whenRendered();
    expect(scene.frameLoop.renderer.resources.contentBytes).to.equal(0);
  });

  it('takes little memory for a small cloud, and keeps its buffer for new positions', async () => {
    const { scene, points } = await show('size="10px" color="red" positions="-3 0 0, 0 3 0"');
    const { resources } = scene.frameLoop.renderer;
    const { contentBytes, epoch } = resources;
    expect(contentBytes).to.be.below(100);
    points.positions = '3 0 0, 0 -3 0';
    const pixels = await pixelsOf(scene);
    expect([pixels.at(20, 50), pixels.at(80, 50), pixels.at(50, 80)]).to.deep.equal([CLEAR, RED, RED]);
    expect(resources).to.include({ contentBytes, epoch });
  });

  it('names what is wrong with a list, and keeps the rest', async () => {
    const errors = collectErrors();
    const { scene, points } = await show('positions="0 0 0, 3 0 0" values="1" color="red"');
    points.appendPoints([1, 1, 1], { values: [1] });
    points.appendPoints([1, 1]);
    points.sizes = Float32Array.of(1, Infinity);
    expectColor((await pixelsOf(scene)).at(50, 50), RED);
    expect(points.positions).to.have.length(6);
    const causes = ['values has 1 entries', 'have no values', 'positions must be points of 3', 'index 1'];
    expect(errors).to.have.length(causes.length);
    causes.forEach((cause, at) => expect(errors[at]).to.include(cause));
  });
});
