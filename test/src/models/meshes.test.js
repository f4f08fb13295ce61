import { expect } from 'chai';
import fc from 'fast-check';
import { sample } from '../../../src/models/animate.js';
import { split } from '../../../src/models/split.js';
import { weld } from '../../../src/models/stl.js';
import { createSlices } from '../../../src/slices.js';
import { sheet } from '../../support/models.js';
import { cornersOf } from './support.js';

const cornersIn = (...primitives) =>
  cornersOf({ nodes: [{ primitives: primitives.map((each) => ({ origin: [0, 0, 0], ...each })) }] });

describe('preparing meshes', () => {
  it('splits any primitive into pieces that draw the same corners, and hold no others', () => {
    const indices = fc.option(fc.array(fc.nat(23), { minLength: 60, maxLength: 60 }), { nil: undefined });
    const topology = fc.constantFrom('triangles', 'lines', 'points');
    return fc.assert(
      fc.asyncProperty(topology, indices, fc.integer({ min: 1, max: 10 }), async (topology, indices, sixes) => {
        const positions = Float32Array.from({ length: 72 }, (_, at) => at);
        const whole = {
          topology,
          positions,
          normals: positions.slice(),
          indices: indices && Uint32Array.from(indices.slice(0, sixes * 6)),
        };
        const pieces = await split(whole, createSlices(), 12, 0);
        expect(cornersIn(...pieces)).to.deep.equal(cornersIn(whole));
        for (const piece of pieces) {
          expect(piece.normals).to.deep.equal(piece.positions);
          if (piece.indices) expect(new Set(piece.indices).size * 3).to.equal(piece.positions.length);
        }
      }),
    );
  });

  it('welds separate triangles into few vertices, and the same corners', async () => {
    const corners = cornersIn(sheet(40));
    const welded = await weld(new DataView(new Float32Array(corners.flat()).buffer), corners.length / 3, 36, createSlices());
    expect(cornersIn(welded)).to.deep.equal(corners);
    expect(welded.positions.length / 3).to.be.within(41 * 41, 1.1 * 41 * 41);
  });

  it('stops slicing once it is cancelled', async () => {
    const [cancel, ranges] = [new AbortController(), []];
    const error = await createSlices(cancel.signal)
      .each(1e9, (from) => cancel.abort(ranges.push(from)))
      .catch((reason) => reason);
    expect([error, ranges]).to.deep.equal([1, [0]]);
  });
});

describe('sampling a channel', () => {
  function at(time, path, interpolation, values) {
    const out = [];
    sample({ path, interpolation, times: Float32Array.of(1, 3), values: Float32Array.from(values) }, time, out);
    return out;
  }

  it('holds before the first key and after the last', () => {
    const over = (interpolation) => [0, 2, 3, 9].map((time) => at(time, 'weights', interpolation, [4, 8])[0]);
    expect([over('LINEAR'), over('STEP')]).to.deep.equal([
      [4, 6, 8, 8],
      [4, 4, 8, 8],
    ]);
  });

  it('follows a cubic exactly, from its values and slopes', () => {
    fc.assert(
      fc.property(fc.double({ min: 1, max: 3, noNaN: true }), (time) => {
        expect(at(time, 'weights', 'CUBICSPLINE', [99, 1, 3, 27, 27, 99])[0]).to.be.closeTo(time ** 3, 1e-9);
      }),
    );
  });

  it('turns the short way, at an even rate', () => {
    const [x, y, z, w] = at(1.5, 'rotation', 'LINEAR', [0, 0, 0, 1, 0, -Math.sin(1), 0, -Math.cos(1)]);
    expect(Math.hypot(x, y - Math.sin(0.25), z, w - Math.cos(0.25))).to.be.below(1e-6);
  });
});
