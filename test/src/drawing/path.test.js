import { expect } from 'chai';
import fc from 'fast-check';
import { readPath } from '../../../src/drawing/path.js';
import { crossing } from '../../../src/drawing/ring-tree.js';
import { ringsOfPoints } from '../../../src/drawing/rings.js';
import { extrusion } from '../../../src/geometry/extrusion.js';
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

describe('an extrusion', () => {
  /** The winding number about a point of the closed outline through these x z pairs. */
  const windingOf = (pairs, x, z) =>
    pairs.reduce((sum, [ax, az], at) => {
      const [bx, bz] = pairs[(at + 1) % pairs.length];
      return sum + crossing(ax - x, az - z, bx - x, bz - z);
    }, 0);

  function trianglesOf(geometry) {
    const { positions, centre, normals, indices = [] } = geometry ?? {};
    const vertexAt = (index) => ({
      place: centre.map((middle, axis) => middle + positions[index * 3 + axis]),
      normal: [...normals.subarray(index * 3, index * 3 + 3)],
    });
    return Array.from({ length: indices.length / 3 }, (_, at) => [...indices.subarray(at * 3, at * 3 + 3)].map(vertexAt));
  }

  it('is capped once and walled in wherever the fill rule says, for rings that touch, overlap and cross', () => {
    // A small grid makes points and edges coincide, and turning it makes them nearly do so.
    const rings = fc.array(fc.array(fc.tuple(fc.nat(5), fc.nat(5)), { minLength: 3 }), { minLength: 1, maxLength: 4 });
    const angle = fc.constantFrom(0, Math.PI / 2, 1);
    fc.assert(
      fc.property(rings, angle, fc.constantFrom('nonzero', 'evenodd'), (onGrid, angle, rule) => {
        const turned = ([x, z]) => [x * Math.cos(angle) - z * Math.sin(angle), x * Math.sin(angle) + z * Math.cos(angle)];
        const outlines = onGrid.map((ring) => ring.map(turned));
        const drawing = outlines.flatMap((ring) => ringsOfPoints(ring.flat()));
        const triangles = trianglesOf(extrusion(drawing, rule));
        const flat = (corners) => corners.map(({ place: [x, , z] }) => [x, z]);
        const caps = [-1, 1].map((up) => triangles.filter(([{ normal }]) => normal[1] === up).map(flat));
        const feet = triangles
          .map((corners) => flat(corners.filter(({ place }) => !place[1])))
          .filter(({ length }) => length === 2);
        for (let at = 0; at < 25; at++) {
          const [x, z] = turned([(at % 5) + 0.3183, Math.floor(at / 5) + 0.7071]);
          const sum = (all) => all.reduce((total, each) => total + windingOf(each, x, z), 0);
          const solid = +!!(rule === 'evenodd' ? sum(outlines) % 2 : sum(outlines));
          const walls = feet.reduce((total, [[bx, bz], [ax, az]]) => total + crossing(ax - x, az - z, bx - x, bz - z), 0);
          expect([sum(caps[0]), 0 - sum(caps[1]), walls]).to.deep.equal([solid, solid, solid]);
        }
      }),
      { numRuns: 200 },
    );
  });

  it('shades a curved wall smoothly and a corner sharply, both facing out', () => {
    const arc = Array.from({ length: 33 }, (_, at) => [Math.cos((at * Math.PI) / 32), Math.sin((at * Math.PI) / 32)]);
    for (const outline of [arc, arc.toReversed()]) {
      for (const { place, normal } of trianglesOf(extrusion(ringsOfPoints(outline.flat()), 'nonzero')).flat()) {
        if (normal[1]) continue;
        const [x, , z] = normal.map((part) => part / Math.hypot(...normal));
        if (place[2] > 0.01) expect(Math.hypot(x - place[0], z - place[2])).to.be.below(1e-5);
        else expect(Math.max(-z, x * place[0])).to.be.above(0.998);
      }
    }
  });
});
