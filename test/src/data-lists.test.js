import { expect } from 'chai';
import { colorList } from '../../elements/core/color-lists.js';
import { contours } from '../../src/data/contours.js';
import { dataList } from '../../src/values/data-lists.js';

describe('lists of data', () => {
  const [numbers, points] = [dataList(1, 'values', 6), dataList(3, 'points', 2)];

  it('read NaN and null as a gap in a whole item', () => {
    for (const given of ['1 NaN 3', '[1, null, 3]', [1, null, 3], [1, undefined, 3], Float32Array.of(1, NaN, 3)])
      expect([...numbers.read(given)]).to.deep.equal([1, NaN, 3]);
    for (const given of ['1 nan 3, 4 5 6', [null, [4, 5, 6]], [1, 2, null, 4, 5, 6]])
      expect([...points.read(given)]).to.deep.equal([NaN, NaN, NaN, 4, 5, 6]);
    expect([...numbers.read([[1, 2], null])]).to.deep.equal([1, 2, NaN, NaN]);
  });

  it('read a date as its time, and an invalid one as a gap', () => {
    const given = [new Date(86_400_000), 1, 2, new Date('never'), 1, 2];
    expect([...points.read([given.slice(0, 3), given.slice(3)])]).to.deep.equal([86_400_000, 1, 2, NaN, NaN, NaN]);
  });

  it('name the place of a mistake, and the limit', () => {
    expect(() => numbers.read('1 2 x')).to.throw(/index 2 /);
    expect(() => points.read(Float64Array.of(1, 2, 3, 4, Infinity, 6))).to.throw(/index 1 /);
    expect(() => points.read(new Float32Array(9))).to.throw(/limit is 2 points/);
    expect(points.read('1 2')).to.equal(undefined);
  });

  it('take colours as bytes, from any part of a buffer', () => {
    expect([...colorList.read(Uint8Array.of(9, 255, 0, 1, 128).subarray(1))]).to.deep.equal([0x800100ff]);
    expect(colorList.read(new Uint8Array(3))).to.equal(undefined);
  });

  it('tell an interval of contours from one level', () => {
    expect(['5', 5, '[0]', [5], '1 2', '0', -1].map(contours.read)).to.deep.equal([5, 5, [0], [5], [1, 2], undefined, undefined]);
  });
});
