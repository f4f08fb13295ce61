import { expect } from 'chai';
import fc from 'fast-check';
import { NO_CENSUS, overflowed, planBands } from '../../gpu/translucent/bands.js';
import { CUT_OFF_WORDS, LAYER_BYTES, MAX_HEADS, MAX_LAYERS, SORTED_LAYERS } from '../../gpu/translucent/layers.wgsl.js';

describe('bands of translucent fragments', () => {
  it('hold every row once, and all that was counted, within the bound on memory', () => {
    const side = fc.integer({ min: 1, max: 8192 });
    const depths = fc.array(fc.nat(1000), { minLength: 1, maxLength: 5 });
    fc.assert(
      fc.property(side, side, depths, (width, height, depths) => {
        const all = Array.from({ length: height }, (_, y) => width * depths[Math.floor((y * depths.length) / height)]);
        const plan = planBands({ width, all }, width, height);
        const { room, cutsOff, bands } = plan;
        const kept = cutsOff ? all.map((count) => Math.min(count, width * SORTED_LAYERS)) : undefined;
        const tallest = Math.max(...bands.map(({ top, bottom }) => bottom - top));
        expect([0, ...bands.map(({ bottom }) => bottom)]).to.deep.equal([...bands.map(({ top }) => top), height]);
        expect(room).to.be.at.most(MAX_LAYERS);
        expect(tallest * width * (cutsOff ? CUT_OFF_WORDS : 1)).to.be.at.most(MAX_HEADS);
        expect(overflowed({ width, all, kept }, plan)).to.equal(false);
      }),
    );
  });

  it('take 24 MB for a few fragments on any large canvas, at first and after a heavy picture', () => {
    for (const [width, height] of [
      [860, 1864],
      [3840, 2160],
    ]) {
      expect(planBands(NO_CENSUS, width, height).room * LAYER_BYTES).to.equal(24 * 2 ** 20);
      expect(planBands({ width, all: [10] }, width, height, MAX_LAYERS).room * LAYER_BYTES).to.equal(24 * 2 ** 20);
    }
  });
});
