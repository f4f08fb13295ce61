import { expect } from 'chai';
import fc from 'fast-check';
import { chooseClusters } from '../../src/detail/clusters.js';
import { hiddenByHills, lowsOf } from '../../src/detail/horizon.js';
import { job } from '../../src/detail/simplifier.js';
import { addFaceNormals } from '../../src/geometry/mesh.js';
import { boundsOfBox, centreOf, cornersOf } from '../../src/math/boxes.js';
import { add, subtract } from '../../src/math/vectors.js';
import { HeightField } from '../../src/terrain/height-field.js';
import { boulder, fractal, gridMesh, hills, pebbles, soupOf } from '../support/dense-shapes.js';

async function simplified({ positions, indices, ...rest }, options = {}) {
  indices ??= Uint32Array.from({ length: positions.length / 3 }, (_, at) => at);
  const source = { ...rest, positions: positions.slice(), indices, stretch: [1, 1, 1], budget: Infinity, ...options };
  return (await job.run([source], {}))[0];
}

const smooth = (mesh) => ({ ...mesh, normals: addFaceNormals(mesh.positions, mesh.indices) });
const ground = (count) => gridMesh(count, (u, v) => [u, 0.05 * fractal(4 * u, 4 * v, 0, 4, 0.5), v]);

/** The triangles to draw where the error allowed is a plane's value, or `least`. */
function chosen({ clusters, indices }, allowed, least, rest = {}) {
  const runs = chooseClusters(clusters, { planes: new Float64Array(0), scale: 1, allowed, least, cuts: [], ...rest });
  return runs.flatMap((start, at) => (at % 2 ? [] : [...indices.subarray(start, runs[at + 1])]));
}

/** Gives the sides that no other side runs back along, by where their ends are. */
function openSidesOf(positions) {
  const places = new Map();
  const placeOf = Array.from({ length: positions.length / 3 }, (_, vertex) => {
    const key = [0, 1, 2].map((axis) => Math.round(positions[vertex * 3 + axis] * 1e5) + 0).join();
    return places.get(key) ?? places.set(key, vertex).get(key);
  });
  return (indices) => {
    const sides = new Map();
    indices.forEach((vertex, at) => {
      const [a, b] = [placeOf[vertex], placeOf[indices[at % 3 === 2 ? at - 2 : at + 1]]];
      const key = Math.min(a, b) * placeOf.length + Math.max(a, b);
      sides.set(key, (sides.get(key) ?? 0) + Math.sign(a - b));
    });
    return [...sides].flatMap(([key, count]) => (count ? key : [])).sort((a, b) => a - b);
  };
}

describe('clusters', () => {
  const part = fc.integer({ min: -20, max: 20 }).map((number) => number / 400);
  for (const [name, make] of Object.entries({
    'a solid with a seam in its uvs': () => smooth(boulder(30_000)),
    'a solid of loose triangles': () => soupOf(boulder(20_000)),
    'an open sheet': () => smooth(ground(30_000)),
  })) {
    it(`leave no crack in ${name}, wherever the detail is`, async () => {
      const mesh = make();
      const built = await simplified(mesh, { clustered: true });
      const openSides = openSidesOf(mesh.positions);
      const border = openSides(mesh.indices ?? built.indices.subarray(0, mesh.positions.length / 3));
      const counts = new Set();
      const isWhole = fc.property(fc.tuple(part, part, part, part), (allowed) => {
        const indices = chosen(built, allowed, 1e-6);
        counts.add(indices.length);
        expect(openSides(indices)).to.deep.equal(border);
      });
      fc.assert(isWhole, { seed: 1, numRuns: 12 });
      expect(counts.size).to.be.above(3);
    });
  }

  it('start with the triangles of the mesh, and keep those along a cut', async () => {
    const mesh = smooth(ground(30_000));
    const built = await simplified(mesh, { clustered: true });
    const keysOf = (indices, keeps = () => true) =>
      Array.from({ length: indices.length / 3 }, (_, at) => [...indices.slice(at * 3, at * 3 + 3)])
        .filter(keeps)
        .map(String)
        .sort();
    expect(keysOf(built.indices.subarray(0, mesh.indices.length)).join()).to.equal(keysOf(mesh.indices).join());
    const crosses = (corners) => new Set(corners.map((vertex) => mesh.positions[vertex * 3] > 0.1)).size > 1;
    const cut = chosen(built, [0, 0, 0, 0], 1, { cuts: [[1, 0, 0, -0.1]] });
    expect(keysOf(cut, crosses)).to.deep.equal(keysOf(mesh.indices, crosses));
    expect(cut.length).to.be.below(mesh.indices.length * 0.7);
  });

  it('are left out where they are cut away, but not where they lie in the cut', async () => {
    const mesh = smooth(gridMesh(30_000, (u, v) => [u, 0, v]));
    const built = await simplified(mesh, { clustered: true });
    const countWith = (...cuts) => chosen(built, [0, 0, 0, 0], 1e-3, { cuts }).length;
    expect(countWith([0, 1, 0, 1e-7])).to.be.above(0);
    expect(countWith([0, 1, 0, 0.1])).to.equal(0);
    expect(countWith([1, 0, 0, -0.1])).to.be.below(countWith([-1, 0, 0, 0.1]));
  });
});

describe('the hills of a terrain', () => {
  const field = new HeightField(hills(120).subarray(0, 120 * 91), 120);
  const stretch = [1, 0.2, 0.7];
  const heightAt = (x, z) => (field.at(x, z / stretch[2]) - field.centre[1]) * stretch[1];
  const steps = lowsOf(field.positions, field.columns);
  let lows;
  while (!lows) lows = steps.next().value;

  it('hide only boxes whose every point lies past the ground', () => {
    const place = fc.integer({ min: -30, max: 30 }).map((number) => number / 100);
    let hidden = 0;
    const isSafe = fc.property(place, place, place, place, fc.nat(10), (x, z, boxX, boxZ, size) => {
      const eye = [x, heightAt(x, z) + 0.02, z];
      const top = heightAt(boxX, boxZ) + 0.005;
      const box = Float64Array.of(boxX, top, boxZ, boxX + size / 200, top, boxZ + size / 200);
      if (!hiddenByHills(field, lows, stretch, [eye])?.(box, 0)) return;
      hidden++;
      for (const point of [...cornersOf(boundsOfBox(box)), centreOf(boundsOfBox(box))]) {
        const along = Array.from({ length: 400 }, (_, at) => add(eye, subtract(point, eye), at / 400));
        expect(along.some(([x, y, z]) => y < heightAt(x, z))).to.equal(true);
      }
    });
    fc.assert(isSafe, { seed: 1, numRuns: 400 });
    expect(hidden).to.be.above(40);
  });

  it('hide nothing from under the ground, from beside it, or where the near plane cuts it', () => {
    const testFrom = (...tip) => hiddenByHills(field, lows, stretch, tip);
    const [over, under] = [0.05, -0.01].map((lift) => [0, heightAt(0, 0) + lift, 0]);
    expect(testFrom(over)).to.be.a('function');
    expect([testFrom(under), testFrom([0.6, 1, 0]), testFrom(over, under)]).to.deep.equal([undefined, undefined, undefined]);
  });
});

describe('levels', () => {
  it('quarter a mesh, and nearly all of it lies within their errors', async () => {
    const mesh = smooth(ground(20_000));
    const { positions: p } = mesh;
    const levels = await simplified(mesh);
    expect(levels[0].indices.length).to.be.closeTo(mesh.indices.length / 4, 100);
    expect(levels.length).to.be.within(3, 5);
    expect(levels[0].error).to.be.below(0.005);
    for (const { indices, error } of levels) {
      const gaps = [];
      for (let at = 0; at < indices.length; at += 3) {
        const centre = (axis) => (p[indices[at] * 3 + axis] + p[indices[at + 1] * 3 + axis] + p[indices[at + 2] * 3 + axis]) / 3;
        gaps.push(Math.abs(centre(1) - 0.05 * fractal(4 * centre(0), 4 * centre(2), 0, 4, 0.5)));
      }
      gaps.sort((a, b) => a - b);
      expect(gaps[Math.floor(gaps.length * 0.95)]).to.be.below(error);
      expect(gaps.at(-1)).to.be.below(2 * error);
    }
  });

  it('keep within their budget', async () => {
    const mesh = smooth(boulder(20_000));
    const budget = mesh.indices.length * 0.3;
    const levels = await simplified(mesh, { budget });
    expect(levels.reduce((sum, { indices }) => sum + indices.length, 0)).to.be.within(budget / 2, budget);
  });

  it('count a crowd that shrinks as far more than one of it', async () => {
    const radius = 0.001;
    const levels = await simplified(smooth(pebbles(6400, radius)));
    expect(levels.at(-1).error).to.be.above(3 * radius);
  });

  it('are none for loose leaves, or for a heap on one spot', async () => {
    const leaves = Float32Array.from({ length: 9 * 9000 }, (_, at) => Math.sin(at * at));
    expect(await simplified({ positions: leaves })).to.deep.equal([]);
    expect(await simplified({ positions: new Float32Array(9 * 9000) })).to.deep.equal([]);
  });
});
