import { expect } from 'chai';
import fc from 'fast-check';
import { range } from '../../src/particles/settings.js';
import { Timeline } from '../../src/particles/timeline.js';

const alive = ({ runs }) =>
  runs.flatMap(({ id, born, count, interval }) =>
    Array.from({ length: count }, (_, nth) => [id + nth, Math.round((born + nth * interval) * 1e4)]),
  );

describe('particle timeline', () => {
  const flows = fc.record({
    rate: fc.constantFrom(1, 10, 40, 200),
    life: fc.constantFrom(0.1, 0.5, 2),
    maxCount: fc.constantFrom(0, 7, 50, 1e6),
  });

  it('holds those that one birth after another would leave, however time is cut up', () => {
    fc.assert(
      fc.property(flows, fc.array(fc.integer({ min: 1, max: 3000 }), { minLength: 1, maxLength: 20 }), (flow, steps) => {
        const timeline = new Timeline();
        for (const ms of steps) timeline.pass(ms / 1000, flow);
        // In tenths of a millisecond, which are exact.
        const end = steps.reduce((sum, ms) => sum + ms * 10, 0);
        const period = Math.ceil(flow.rate * flow.life);
        const expected = [];
        for (let id = 0; (id * 1e4) / flow.rate < end; id++) {
          const born = (id * 1e4) / flow.rate;
          if (id % period < flow.maxCount && born + flow.life * 1e4 > end) expected.push([id, born]);
        }
        expect(alive(timeline)).to.deep.equal(expected);
        expect(timeline.live).to.equal(expected.length).and.to.be.at.most(flow.maxCount);
      }),
    );
  });

  it('keeps one run for a steady stream, and numbers bursts within it', () => {
    const timeline = new Timeline();
    const flow = { rate: 1e5, life: 2, maxCount: 1e6 };
    for (let frame = 0; frame < 600; frame++) timeline.pass(1 / 60, flow);
    expect(timeline.runs).to.have.length(1);
    timeline.burst(5, flow);
    timeline.pass(1, flow);
    expect(timeline.runs.slice(1).map(({ id }) => id)).to.deep.equal([1e6, 1e6 + 5]);
  });
});

describe('ranges', () => {
  const { read } = range('a number', -Infinity, true);

  it('reads them as people type them', () => {
    const read13 = ['1..3', ' 1 .. 3 ', '3..1', '1.0..3e0', '1…3', [1, 3], ['1', '3deg']].map(read);
    expect(new Set(read13)).to.deep.equal(new Set(['1..3']));
    expect(['.5...75', '-2..-1', '2..2', 2, '0..1turn'].map(read)).to.deep.equal(['0.5..0.75', '-2..-1', 2, 2, '0..360']);
  });

  it('refuses the rest', () => {
    for (const bad of ['1..', '..3', '1..2..3', '1 2', '1 2..', 'a..b', NaN, [], [1, 2, 3], {}])
      expect(read(bad), String(bad)).to.equal(undefined);
  });
});
