import { expect } from 'chai';
import fc from 'fast-check';
import { box } from '../../src/geometry/primitives.js';
import { TRANSFORM } from '../../src/scene/changes.js';
import { Store } from '../../src/scene/store.js';
import { ROOT } from '../../src/scene/tree.js';
import { HeightField } from '../../src/terrain/height-field.js';
import { expectNear } from '../support/near.js';

function place(store, row, position) {
  store.local.set(position, row * 12 + 9);
  store.touch(row, TRANSFORM);
  return row;
}

function add(store, content, position, parent = ROOT) {
  const row = store.add(parent);
  store.setContent(row, content);
  return place(store, row, position);
}

const flat = (height) => new HeightField([height, height, height, height], 2);
const yOf = (store, row) => Math.fround(store.world[row * 12 + 10]);

describe('a store with no elements', () => {
  it('has the bounds of what it shows now, whatever it showed before', () => {
    const edit = fc.tuple(fc.nat(399), fc.option(fc.integer({ min: -99, max: 99 }), { freq: 2 }));
    fc.assert(
      fc.property(fc.array(edit, { minLength: 30 }), (edits) => {
        const store = new Store();
        const xs = Array.from({ length: 400 }, () => null);
        const rows = xs.map(() => store.add(ROOT));
        for (const [index, x] of edits) {
          store.setContent(place(store, rows[index], [x ?? 0, 0, 0]), (xs[index] = x) === null ? undefined : box());
          store.update();
          const shown = xs.filter((each) => each !== null);
          const expected = shown.length ? [Math.min(...shown) - 0.5, Math.max(...shown) + 0.5] : null;
          expect(store.looseBounds && [store.looseBounds.min[0], store.looseBounds.max[0]]).to.deep.equal(expected);
        }
      }),
      { numRuns: 20 },
    );
  });

  it('instances a row, clamps each copy, and undoes both', () => {
    const store = new Store();
    const terrain = add(store, flat(3), [0, 0, 0]);
    const set = store.add(ROOT);
    const row = add(store, box(), [0, 0, 0], set);
    store.instancing.set(set, { positions: Float64Array.of(0, 0, 0, 5, 0, 0) });
    store.clamped.add(row);
    const bounds = () => (store.update(), [...store.boxes.subarray(row * 6, row * 6 + 6)]);
    expectNear(bounds(), [-0.5, -0.5, -0.5, 5.5, 3.5, 0.5], 1e-6);
    store.remove(terrain);
    expectNear(bounds(), [-0.5, -0.5, -0.5, 5.5, 0.5, 0.5], 1e-6);
    store.instancing.set(set, null);
    expectNear(bounds(), [-0.5, -0.5, -0.5, 0.5, 0.5, 0.5], 1e-6);
  });

  it("moves only one tile's boxes when that tile of 400 changes", () => {
    const store = new Store();
    let samples = 0;
    class Counted extends HeightField {
      at(x, z) {
        samples++;
        return super.at(x, z);
      }
    }
    const tiles = Array.from({ length: 400 }, (_, at) => add(store, new Counted([1, 1, 1, 1], 2), [at % 20, 0, (at / 20) | 0]));
    const boxes = Array.from({ length: 10_000 }, (_, at) =>
      add(store, box(), [(at % 100) / 5 - 0.4, 0, ((at / 100) | 0) / 5 - 0.4]),
    );
    for (const row of boxes) store.clamped.add(row);
    store.update();
    expect(boxes.filter((row) => yOf(store, row) === 1)).to.have.length(10_000);
    expect(samples).to.be.within(10_000, 20_000);
    const changes = store.watch();
    const movedBy = (edit) => (changes.clear(), edit(), store.update(), changes.count - 1);
    expect(movedBy(() => store.setContent(tiles[21], flat(7)))).to.equal(25);
    expect(boxes.filter((row) => yOf(store, row) === 7)).to.have.length(25);
    expect(movedBy(() => place(store, tiles[21], [5, 0, 5]))).to.equal(50);
    expect([0, 7].map((y) => boxes.filter((row) => yOf(store, row) === y).length)).to.deep.equal([25, 25]);
  });
});
