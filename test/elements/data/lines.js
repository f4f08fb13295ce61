// Values, gaps and appended points on lines.
import { expect } from 'chai';
import { interpolateTurbo } from 'd3-scale-chromatic';
import fc from 'fast-check';
import { LinePath } from '../../../src/lines/path.js';
import { Trail } from '../../../src/lines/trail.js';
import { boundsOfPoints, reachOfPoints } from '../../../src/math/boxes.js';
import { bytesUploadedBy, collectErrors, countDifferent, expectColor, FRONT, mount, pixelsOf } from '../../support/scene.js';
import { bytesOf, TURBO } from './support.js';

const lineOf = (attributes) => `<d3-line width="6px" ${attributes}></d3-line>`;
const spiral = (from, to) =>
  Array.from({ length: to - from }, (_, at) => from + at).map((n) => [
    Math.cos(n / 5) * (1 + (n % 50) / 15),
    Math.sin(n / 5) * 4,
    0,
  ]);

describe('lines of data', () => {
  it('map values at each pixel, opaque or not, and give them to hits', async () => {
    const scene = await mount(FRONT + TURBO + lineOf('points="-5 0 0, 5 0 0" values="1.8e12 1800000000010" colormap="#map"'));
    for (const opacity of [1, 0.8]) {
      scene.lastChild.opacity = opacity;
      const pixels = await pixelsOf(scene);
      for (let x = 0; x < 100; x += 7)
        expectColor(pixels.at(x, 50), [...bytesOf(interpolateTurbo((x + 0.5) / 100)).slice(0, 3), opacity * 255], 2);
    }
    expect(scene.pick(25, 50).value).to.be.closeTo(1.8e12 + 2.5, 0.01);
  });

  it('break at a gap as two lines would', async () => {
    const [left, right] = ['-4 -3 0, -3 3 0, -2 -2 0', '2 -2 0, 3 3 0, 4 -3 0'];
    const look = 'join="miter" cap="square"';
    const scene = await mount(FRONT + TURBO + lineOf(`${look} colormap="#map"`));
    const two = await mount(
      FRONT + [left, right].map((points) => lineOf(`${look} points="${points}" value="1" colormap="#map"`)).join(''),
    );
    const line = scene.lastChild;
    for (const [middle, value] of [
      ['0 null 0', 1],
      ['0 9 0', null],
    ]) {
      Object.assign(line, { points: `${left}, ${middle}, ${right}`, values: [1, 1, 1, value, 1, 1, 1] });
      expect(countDifferent(await pixelsOf(scene), await pixelsOf(two))).to.equal(0);
      expect(line.getBounds()).to.deep.equal({ min: [-4, -3, 0], max: [4, 3, 0] });
      expect([scene.pick(40, 15), scene.pick(75, 45).index]).to.deep.equal([null, 4]);
    }
    scene.querySelector('#map').unknown = 'magenta';
    expectColor((await pixelsOf(scene)).at(40, 15), [255, 0, 255]);
    expect(scene.pick(40, 15).index).to.equal(2);
  });

  it('look, after points are appended, as if they had been written', async () => {
    const valuesOf = (from, to) => Array.from({ length: to - from }, (_, at) => ((from + at) % 23 ? from + at : null));
    const colorsOf = (from, to) => valuesOf(from, to).map((value) => (value % 2 ? 'red' : 'blue'));
    for (const [attributes, name, listOf] of [
      ['', 'values', valuesOf],
      ['max-count="30" dash="0.53 0.31" cap="butt"', 'values', valuesOf],
      ['max-count="30" topology="loop"', 'colors', colorsOf],
      ['max-count="30" topology="segments"', 'colors', colorsOf],
    ]) {
      const [scene, fresh] = [await mount(FRONT + lineOf(attributes)), await mount(FRONT + lineOf(attributes))];
      let end = 0;
      for (const count of [2, 8, 4, 2, 20, 6, 6, 40, 2]) {
        scene.lastChild.appendPoints(spiral(end, end + count), { [name]: listOf(end, (end += count)) });
        const first = attributes ? Math.max(end - 30, 0) : 0;
        Object.assign(fresh.lastChild, { maxCount: null, points: spiral(first, end), [name]: listOf(first, end) });
        expect(countDifferent(await pixelsOf(scene), await pixelsOf(fresh), 70), `${attributes} at ${end}`).to.be.at.most(2);
        expect(scene.lastChild.getBounds()).to.deep.equal(fresh.lastChild.getBounds());
        for (const list of ['points', 'values']) expect(scene.lastChild[list]).to.deep.equal(fresh.lastChild[list]);
        const { x, y } = { x: 50 + spiral(end - 1, end)[0][0] * 10, y: 50 - spiral(end - 1, end)[0][1] * 10 };
        expect(scene.pick(x, y)?.index).to.equal(fresh.pick(x, y)?.index);
      }
      for (const each of [scene, fresh]) each.remove();
    }
  });

  it('send only what is appended', async () => {
    for (const count of [1000, 20_000]) {
      const scene = await mount(FRONT + lineOf('position="99 0 0"'));
      Object.assign(scene.lastChild, { points: spiral(0, count), values: spiral(0, count).map(([x]) => x) });
      const append = () => scene.lastChild.appendPoints(spiral(0, 100), { values: new Float32Array(100) });
      expect(await bytesUploadedBy(scene, append)).to.be.within(1600, 2000);
    }
  });

  it('refuse appended points whose lists differ, and keep their own', async () => {
    const errors = collectErrors();
    const { lastChild: line } = await mount(lineOf('points="0 0 0, 1 1 1" values="1 2"'));
    line.appendPoints([2, 2, 2]);
    line.appendPoints([2, 2, 2], { values: [3], colors: ['red'] });
    await Promise.resolve();
    expect(line.points).to.have.length(6);
    expect(errors).to.have.length(2);
    expect(errors.join()).to.match(/values has 0 entries; expected one for each of the 1 points.*before these have no colors/);
  });

  it('leave out of their bounds the points that end no segment', () => {
    const point = fc.option(fc.integer({ min: -99, max: 99 }), { nil: NaN, freq: 2 });
    const topologies = fc.constantFrom('polyline', 'loop', 'segments');
    const holds = (before, numbers, topology) => {
      // The gaps before them bring the border of two leaves among the points.
      const all = [...Array(before * 2).fill(NaN), ...numbers, ...numbers];
      const points = Float64Array.from(all.flatMap((n) => [n, 1 - n, n * n]));
      const pairs = all.map((n, at) => [n, all[topology === 'loop' ? (at + 1) % all.length : at + 1]]);
      const ends = pairs.filter(([a, b], at) => !isNaN(a + b) && (topology !== 'segments' || at % 2 === 0)).flat();
      const drawn = ends.flatMap((n) => [n, 1 - n, n * n]);
      const trail = new Trail({ points, colors: null, values: null }, topology, Infinity);
      for (const path of [new LinePath(points, topology), trail.read().path])
        expect([path.bounds, path.reach(1, 2, 0.5)]).to.deep.equal([boundsOfPoints(drawn), reachOfPoints(drawn, 1, 2, 0.5)]);
    };
    fc.assert(fc.property(fc.constantFrom(0, 125), fc.array(point), topologies, holds), { seed: 1, numRuns: 300 });
  });

  it('are fitted without a look at their points, once they are long', () => {
    const points = Float64Array.from(spiral(0, 20_000).flat());
    const { path } = new Trail({ points, colors: null, values: null }, 'polyline', Infinity).read();
    const exact = [reachOfPoints(points, 1, 0, 0), reachOfPoints(points, 1, 1, 0)];
    points.fill(NaN);
    expect(path.reach(1, 0, 0)).to.equal(exact[0]);
    expect(path.reach(1, 1, 0)).to.be.within(exact[1], path.bounds.max[0] + path.bounds.max[1]);
  });

  it('keep exact bounds and ranges through any appends', () => {
    const isExact = fc.property(
      fc.array(fc.oneof(fc.nat(3), fc.nat(2500), fc.constant(256)), { maxLength: 8 }),
      fc.nat(4000),
      (counts, most) => {
        const trail = new Trail({ points: new Float64Array(0), colors: null, values: new Float64Array(0) }, 'polyline', most);
        let all = [];
        for (const count of counts) {
          const added = Array.from({ length: count }, (_, at) => Math.sin(all.length + at) * (9999 - all.length - at));
          all = all.concat(added);
          trail.append({
            points: Float64Array.from(added.flatMap((n) => [n, -n, n * n])),
            colors: null,
            values: Float64Array.from(added),
          });
          const { path, values } = trail.read();
          const kept = all.slice(Math.max(all.length - most, 0));
          expect([values.min, values.max, values.list.join()]).to.deep.equal([Math.min(...kept), Math.max(...kept), kept.join()]);
          if (kept.length < 2) continue;
          expect([path.bounds, path.reach(1, 2, -1e-4)]).to.deep.equal([
            boundsOfPoints(path.points),
            reachOfPoints(path.points, 1, 2, -1e-4),
          ]);
          const visited = [];
          path.search(
            () => 0,
            { far: 0 },
            (segment) => visited.push(segment),
          );
          expect(visited.join()).to.equal([...kept.keys()].slice(0, -1).join());
        }
      },
    );
    fc.assert(isExact, { seed: 1, numRuns: 40 });
  });
});
