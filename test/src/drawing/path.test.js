import { expect } from 'chai';
import fc from 'fast-check';
import { readPath } from '../../../src/drawing/path.js';
import { paths } from './paths.js';

const pointsOf = (text) => readPath(text).map(({ points }) => points);

describe('path data', () => {
  it("is as long as the browser's path, and passes through its points", () => {
    const element = document.createElementNS('http://www.w3.org/2000/svg', 'path');
    fc.assert(
      fc.property(paths('MmLlHhVvCcSsQqTtAaZz', 100), (text) => {
        element.setAttribute('d', text);
        const segments = pointsOf(text).flatMap((p) =>
          Array.from({ length: p.length / 2 - 1 }, (_, at) => p.slice(at * 2, at * 2 + 4)),
        );
        const length = element.getTotalLength();
        expect(segments.reduce((sum, [ax, ay, bx, by]) => sum + Math.hypot(bx - ax, by - ay), 0)).to.be.closeTo(
          length,
          length * 0.01 + 0.01,
        );
        for (let part = 0.05; part < 1 && length; part += 0.1) {
          const { x, y } = element.getPointAtLength(length * part);
          const distances = segments.map(([ax, ay, bx, by]) => {
            const t = Math.min(Math.max(((x - ax) * (bx - ax) + (y - ay) * (by - ay)) / ((bx - ax) ** 2 + (by - ay) ** 2), 0), 1);
            return Math.hypot(ax + (bx - ax) * t - x, ay + (by - ay) * t - y);
          });
          expect(Math.min(...distances)).to.be.below(0.3);
        }
      }),
      { numRuns: 200 },
    );
  });

  it('reads the compact forms that tools write', () => {
    expect(pointsOf('m1,1 2-1.5.5.5z l1e1,0')).to.deep.equal([
      [1, 1, 3, -0.5, 3.5, 0, 1, 1],
      [1, 1, 11, 1],
    ]);
    expect(pointsOf('M0 0a1 1 0 012 0')).to.deep.equal(pointsOf('\ufeff M 0,0\r\n a 1,1 0 0,1 2,0 '));
    expect(pointsOf('M0 0A0 1 0 0 1 2 0A0 0 0 1 1 3 0A1 1 0 1 1 3 0')).to.deep.equal([[0, 0, 2, 0, 3, 0]]);
  });

  it('names the place of a mistake', () => {
    expect(() => readPath('L1 1')).to.throw('expected M at character 1, "L1 1"');
    expect(() => readPath('M0 0 L1 NaN')).to.throw('expected a number at character 9, "NaN"');
    expect(() => readPath('M0 0 L1')).to.throw('expected a number at character 8, the end');
    expect(() => readPath('M0 0 X')).to.throw('expected a command at character 6');
    expect(() => readPath('M0 0Z 1 1')).to.throw('expected a command at character 7');
    expect(() => readPath('M0 0A1 1 0 2 0 1 1')).to.throw('expected 0 or 1 at character 12');
    expect(() => readPath('M0 0L1e999 0')).to.throw('expected a number at character 6');
  });

  it('refuses curves that would make too many points', () => {
    expect(() => readPath(`M0 0${'a1 1 0 1 1 1 0'.repeat(100_000)}`)).to.throw('the limit is 500,000 points');
  });

  it('gives finite points or a clear error for any text', () => {
    const word = fc.constantFrom(...'MmLzZhAaCqTs-.,e 01 ', '0 ', '1 ', '1e308 ', '-1e308 ', '1e-320 ', '0 0 ', '1 1 1 1 ');
    fc.assert(
      fc.property(fc.array(word, { maxLength: 30, size: 'max' }), (words) => {
        let points = [];
        try {
          points = pointsOf(`M0 0${words.join('')}`).flat();
        } catch (error) {
          expect(error.message).to.match(/^expected .* at character \d+/);
        }
        expect(points.every(Number.isFinite)).to.equal(true);
      }),
      { numRuns: 3000 },
    );
  });
});
