import { expect } from 'chai';
import fc from 'fast-check';
import { clipPolygon } from '../../../src/math/polygons.js';
import { rayTest } from '../../../src/picking/box-tests.js';
import { Hierarchy } from '../../../src/picking/hierarchy.js';
import { hilbertIndex } from '../../../src/picking/hilbert.js';

const EMPTY = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
const point = fc.tuple(...Array(3).fill(fc.integer({ min: -8, max: 8 })));
const side = fc.integer({ min: 0, max: 5 });
const box = fc.oneof(
  { weight: 1, arbitrary: fc.constant(EMPTY) },
  {
    weight: 9,
    arbitrary: fc.tuple(point, side, side, side).map(([min, ...size]) => [...min, ...min.map((at, axis) => at + size[axis])]),
  },
);
const ray = fc.record({ origin: point, direction: point.filter((parts) => parts.some(Boolean)) });

/** Whether some point of the ray lies in the box, by trying each place where it crosses a face. */
function crosses({ origin, direction }, sides) {
  const times = [0, ...sides.map((at, part) => (at - origin[part % 3]) / direction[part % 3])].filter(
    (time) => time >= 0 && time < Infinity,
  );
  const within = (at, axis) => at >= sides[axis] - 1e-9 && at <= sides[axis + 3] + 1e-9;
  return times.some((time) => origin.every((start, axis) => within(start + direction[axis] * time, axis)));
}

function visited(hierarchy, along) {
  const items = [];
  hierarchy.search(rayTest(along), { far: Infinity }, (item) => items.push(item));
  return items;
}

describe('a hierarchy', () => {
  it('visits once each box that a ray crosses, however they move', () => {
    const step = fc.tuple(ray, fc.array(fc.tuple(fc.nat(), box), { maxLength: 3 }));
    fc.assert(
      fc.property(
        fc.array(box, { minLength: 1, maxLength: 300, size: 'max' }),
        fc.array(step, { minLength: 4 }),
        (start, steps) => {
          const boxes = [...start];
          const hierarchy = new Hierarchy(boxes.length, (item, out) => out.set(boxes[item]));
          for (const [along, moves] of steps) {
            for (const [which, to] of moves) {
              boxes[which % boxes.length] = to;
              hierarchy.moved(which % boxes.length);
            }
            for (let again = 0; again < 2; again++) {
              const items = visited(hierarchy, along);
              expect(new Set(items).size).to.equal(items.length);
              expect(items).to.include.members([...boxes.keys()].filter((item) => crosses(along, boxes[item])));
            }
          }
        },
      ),
      { numRuns: 40 },
    );
  });

  it('visits few of many shuffled items, with an outlier, far from the origin, and after all have moved', async () => {
    const count = 40_000;
    let stride = 7919;
    const hierarchy = new Hierarchy(count, (item, out) => {
      const cell = (item * stride) % count;
      const [x, z] = cell ? [1e7 + (cell % 200), Math.floor(cell / 200)] : [1.1e7, 0];
      out.set([x, 0, z, x + 1, 1, z + 1]);
    });
    const down = { origin: [1e7 + 50.5, 9, 70.5], direction: [0, -1, 0] };
    await hierarchy.prepare();
    expect(visited(hierarchy, down).length).to.be.within(1, 64);
    stride = 104_729;
    hierarchy.movedAll();
    for (let query = 0; query < 1000 && !hierarchy.ready; query++) visited(hierarchy, down);
    expect(visited(hierarchy, down).length).to.be.within(1, 64);
  });

  it('visits few of many items that are in order, before it is built', () => {
    // Each look at the clock finds the budget spent.
    let now = 0;
    const clock = Object.assign(performance, { now: () => (now += 1000) });
    try {
      const hierarchy = new Hierarchy(100_000, (item, out) => out.set([item, 0, 0, item + 1, 1, 1]));
      const down = { origin: [70_000.5, 9, 0.5], direction: [0, -1, 0] };
      expect(visited(hierarchy, down)).to.have.length(100_000);
      expect(visited(hierarchy, down)).to.have.length(256).and.include(70_000);
      expect(hierarchy.ready).to.equal(false);
    } finally {
      delete clock.now;
    }
  });
});

describe('a polygon against planes', () => {
  const polygonInPlanes = (polygon, planes) => clipPolygon(polygon, planes).length > 0;
  const unitSquare = Float64Array.of(1, 0, 0, 0, -1, 0, 0, 1, 0, 1, 0, 0, 0, -1, 0, 1);

  it('is inside when it covers them with no corner in, and outside when it only passes a corner', () => {
    expect(
      polygonInPlanes(
        [
          [-9, -9, 0],
          [9, -9, 0],
          [0, 9, 0],
        ],
        unitSquare,
      ),
    ).to.equal(true);
    expect(
      polygonInPlanes(
        [
          [0.5, 2, 0],
          [2, 0.5, 0],
          [2, 2, 0],
        ],
        unitSquare,
      ),
    ).to.equal(false);
    expect(
      polygonInPlanes(
        [
          [-1, 0.5, 0],
          [2, 0.5, 0],
        ],
        unitSquare,
      ),
    ).to.equal(true);
  });
});

describe('the curve that orders items', () => {
  it('visits every cell once, each beside the last', () => {
    for (const levels of [1, 2, 4]) {
      const cells = [];
      for (let index = 0; index < 8 ** levels; index++) {
        const cell = [0, 1, 2].map((axis) => (index >> (axis * levels)) % 2 ** levels);
        cells[hilbertIndex(...cell, levels)] = cell;
      }
      const steps = Array.from(cells.slice(1), (cell, at) => Math.hypot(...cell.map((part, axis) => part - cells[at][axis])));
      expect(steps).to.deep.equal(Array(8 ** levels - 1).fill(1));
    }
  });
});
