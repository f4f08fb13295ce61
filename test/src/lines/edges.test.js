import { expect } from 'chai';
import fc from 'fast-check';
import { Geometry } from '../../../src/geometry/geometry.js';
import { findEdges, SHARP } from '../../../src/lines/edges.js';
import { setEuler, transform } from '../../../src/math/affine.js';
import { distance, subtract } from '../../../src/math/vectors.js';
import { expectNear } from '../../support/near.js';

/** The total lengths of borders, creases and smooth edges. */
function lengthsOf(meshes) {
  const lengths = [0, 0, 0];
  for (const mesh of meshes) {
    const steps = findEdges(mesh);
    let step;
    while (!(step = steps.next()).done);
    const { indices, extraPoints } = step.value;
    const points = [...mesh.positions, ...extraPoints];
    const pointAt = (at) => points.slice((indices[at] % SHARP) * 3, (indices[at] % SHARP) * 3 + 3);
    for (let at = 0; at < indices.length; at += 4) {
      const kind = indices[at + 3] < SHARP ? 2 : +(distance(pointAt(at + 2), pointAt(at + 3)) > 0);
      lengths[kind] += distance(pointAt(at), pointAt(at + 1));
    }
  }
  return lengths;
}

/** Cuts a rectangle in two at each share in turn, always in its largest piece, which leaves T-junctions. */
function tiles(rectangle, shares) {
  const pieces = [rectangle];
  const area = ([left, top, right, bottom]) => (right - left) * (bottom - top);
  for (const share of shares) {
    const [left, top, right, bottom] = pieces.sort((a, b) => area(a) - area(b)).pop();
    const [x, y] = [left + (right - left) * share, top + (bottom - top) * share];
    if (right - left > bottom - top) pieces.push([left, top, x, bottom], [x, top, right, bottom]);
    else pieces.push([left, top, right, y], [left, y, right, bottom]);
  }
  return pieces;
}

const meshOf = (corners, centre = [0, 0, 0]) =>
  new Geometry({ positions: Float32Array.from(corners.flatMap((corner) => subtract(corner, centre))), centre });

describe('findEdges', () => {
  it('finds only the rim and the fold of a sheet, however it is cut into faces and meshes', () => {
    const shares = fc.array(
      fc.integer({ min: 200, max: 800 }).map((n) => n / 1001),
      { maxLength: 40, size: 'max' },
    );
    const degrees = fc.integer({ min: 0, max: 359 });
    const sheets = fc.tuple(
      shares,
      shares,
      fc.constantFrom(0, 20, 90),
      fc.tuple(degrees, degrees, degrees),
      fc.integer({ min: 1, max: 4 }),
    );
    fc.assert(
      fc.property(sheets, ([leftShares, rightShares, fold, turn, count]) => {
        const m = Float64Array.of(...Array(9).fill(0), 3, -2, 1);
        setEuler(m, 0, ...turn);
        const [cos, sin] = [Math.cos((fold * Math.PI) / 180), Math.sin((fold * Math.PI) / 180)];
        const place = (x, y) => transform(m, 0, x > 0 ? [x * cos, y, x * sin] : [x, y, 0]);
        const quads = [...tiles([-2, 0, 0, 3], leftShares), ...tiles([0, 0, 2, 3], rightShares)].map(([l, t, r, b]) => [
          ...[place(l, t), place(r, t), place(r, b)],
          ...[place(l, t), place(r, b), place(l, b)],
        ]);
        const meshes = [...Map.groupBy(quads, (_, at) => at % count)].map(([at, own]) => meshOf(own.flat(), [at, 0, 0]));
        for (const mesh of meshes) mesh.siblings = meshes;
        const [borders, creases, smooth] = lengthsOf(meshes);
        expectNear([borders, creases], [14, fold > 31 ? 3 : 0], 1e-3);
        if (fold === 20) expect(smooth).to.be.above(2.999);
      }),
      { numRuns: 60, includeErrorInReport: true },
    );
  });

  /** How often the search pauses, which it does after a fixed amount of work, and how many edges it finds. */
  function workOf(corners) {
    const steps = findEdges(meshOf(corners));
    let [step, pauses] = [steps.next(), 0];
    for (; !step.done; pauses++) step = steps.next();
    return { pauses, edges: step.value.indices.length / 4 };
  }

  it('does work in proportion to a heap of faces that cross one another', () => {
    let seed = 1;
    const point = () => [0, 1, 2].map(() => (seed = (seed * 16807) % 2147483647) / 2147483647);
    const soup = workOf(Array.from({ length: 30_000 }, point));
    expect(soup.edges).to.equal(30_000);
    expect(soup.pauses).to.be.below(12);
    // These share their corners, so only the budget ends the search.
    const shared = Array.from({ length: 5000 }, point);
    const tangle = workOf(Array.from({ length: 30_000 }, () => shared[Math.floor(point()[0] * shared.length)]));
    expect(tangle.edges).to.be.within(29_900, 30_000);
    expect(tangle.pauses).to.be.below(250);
  });

  it('finds only the rim of a large brick wall, which has a T-junction at every corner', () => {
    const bricks = Array.from({ length: 150 * 150 }, (_, at) => {
      const y = Math.floor(at / 150);
      return [0, 1, 3, 0, 3, 2].map((corner) => [(at % 150) + (y % 2) / 2 + (corner & 1), y + (corner >> 1), 0]);
    });
    expectNear(lengthsOf([meshOf(bricks.flat())]), [600 + 149, 0, 0], 1e-3);
  });

  it('leaves no scrap of border where two sides of a seam end a hair apart', () => {
    const corners = [0, 0, 1, 0, 0, 1, 1 - 1e-4, 0, 0, 0, 0, -1];
    const mesh = meshOf([0, 2, 4, 6, 8, 10].map((at) => [corners[at], corners[at + 1], 0]));
    expectNear(lengthsOf([mesh]), [2 + Math.SQRT2 + Math.hypot(1 - 1e-4, 1), 0, 0], 1e-6);
  });

  it('passes over a sibling that has no triangles', () => {
    const meshes = [meshOf([]), meshOf([0, 1, 2].map((at) => [at & 1, at >> 1, 0]))];
    for (const mesh of meshes) mesh.siblings = meshes;
    expectNear(lengthsOf(meshes), [2 + Math.SQRT2, 0, 0], 1e-6);
  });

  it('joins a face to the middle of a longer side, and sees through a triangle of no area', () => {
    const [a, b, middle] = [
      [0, 0, 0],
      [4, 0, 0],
      [1, 0, 0],
    ];
    const floor = [a, b, [0, 3, 0]];
    expectNear(lengthsOf([meshOf([...floor, [2, 0, 0], middle, [1, -1, 0]])]), [12 + Math.SQRT2, 0, 0], 1e-6);
    const wall = [middle, a, [0, 0, 3], b, middle, [0, 0, 3]];
    expectNear(lengthsOf([meshOf([...floor, b, a, middle, ...wall])]), [16, 4, 0], 1e-6);
  });
});
