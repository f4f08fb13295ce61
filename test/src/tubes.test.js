import { expect } from 'chai';
import fc from 'fast-check';
import { add, cross, distance, dot, subtract } from '../../src/math/vectors.js';
import { tubeShape } from '../../src/tubes/tube.js';

const RADIUS = 0.25;
const shapeOf = (points, options) =>
  tubeShape({ points: points.flat(), radii: [RADIUS], bend: 0, topology: 'polyline', ...options });
const vertexOf = ({ positions, centre }, index) => add([...positions.subarray(index * 3, index * 3 + 3)], centre);
const trianglesOf = (shape) =>
  Array.from({ length: shape.indices.length / 3 }, (_, face) =>
    [0, 1, 2].map((at) => vertexOf(shape, shape.indices[face * 3 + at])),
  );
const volumeOf = (shape) => trianglesOf(shape).reduce((sum, [a, b, c]) => sum + dot(a, cross(b, c)) / 6, 0);

/** How many times triangles wrap round a point: the sum of their solid angles, by Van Oosterom and Strackee. */
function windingAt(triangles, point) {
  let sum = 0;
  for (const corners of triangles) {
    const [a, b, c] = corners.map((corner) => subtract(corner, point));
    const [la, lb, lc] = [a, b, c].map((side) => Math.hypot(...side));
    sum += Math.atan2(dot(a, cross(b, c)), la * lb * lc + dot(a, b) * lc + dot(b, c) * la + dot(c, a) * lb);
  }
  return sum / (2 * Math.PI);
}

function distanceToPath(point, points, loop) {
  const away = points.slice(0, loop ? undefined : -1).map((a, at) => {
    const step = subtract(points[(at + 1) % points.length], a);
    const share = Math.min(Math.max(dot(subtract(point, a), step) / dot(step, step) || 0, 0), 1);
    return distance(point, add(a, step, share));
  });
  return Math.min(...away);
}

// Few distinct coordinates make for repeats, reversals, and steps shorter than the radius.
const coordinate = fc.constantFrom(0, 0, 0.1, 0.3, 1, 1, 2.5);
const paths = fc.array(fc.tuple(coordinate, coordinate, coordinate), { minLength: 2, maxLength: 7 });
const topologies = fc.constantFrom('polyline', 'loop');

describe('a tube', () => {
  it('is closed, and has no triangle that faces inward, whatever its path, bend and radii', () => {
    const check = (points, topology, bend, tapers) => {
      const shape = shapeOf(points, { topology, bend, radii: tapers ? points.map((_, at) => 0.1 + at * 0.03) : [RADIUS] });
      fc.pre(!!shape);
      expect([...shape.positions, ...shape.normals, ...shape.uvs].every(Number.isFinite)).to.equal(true);
      const edges = new Map();
      trianglesOf(shape).forEach(([a, b, c], face) => {
        for (const [from, to] of [`${a} ${b}`, `${b} ${c}`, `${c} ${a}`].map((edge) => edge.split(' '))) {
          edges.set(`${from} ${to}`, (edges.get(`${from} ${to}`) ?? 0) + 1);
          edges.set(`${to} ${from}`, (edges.get(`${to} ${from}`) ?? 0) - 1);
        }
        const normal = shape.normals.subarray(shape.indices[face * 3] * 3);
        if (!tapers && topology !== 'loop') expect(dot(cross(subtract(b, a), subtract(c, a)), normal)).to.be.above(-1e-6);
      });
      expect([...edges.values()].filter(Boolean)).to.have.length(0);
      expect(volumeOf(shape)).to.be.above(0);
    };
    fc.assert(fc.property(paths, topologies, fc.constantFrom(0, 0.1, 0.4, 5), fc.boolean(), check), { numRuns: 80 });
  });

  it('keeps its whole radius round every corner and reversal, and has no spike', () => {
    const check = (points, topology) => {
      const shape = shapeOf(points, { topology });
      fc.pre(!!shape);
      const triangles = trianglesOf(shape);
      const loop = topology === 'loop';
      for (let index = 0; index < shape.positions.length / 3; index += 5)
        expect(distanceToPath(vertexOf(shape, index), points, loop)).to.be.below(RADIUS * 1.02);
      // A flat end cuts the ball round any point that is near it.
      const isInner = (point) => loop || [points[0], points.at(-1)].every((end) => distance(point, end) > RADIUS * 2);
      for (const point of points.filter(isInner)) {
        for (let turn = 1; turn < 6; turn++) {
          const way = [Math.sin(turn * 7), Math.cos(turn * 3), Math.sin(turn * 11)];
          expect(windingAt(triangles, add(point, way, (RADIUS * 0.93) / Math.hypot(...way)))).to.be.above(0.99);
        }
      }
    };
    fc.assert(fc.property(paths, topologies, check), { numRuns: 60 });
  });

  it('does not twist along a helix, nor where a knot meets itself', () => {
    const curve = (make) => Array.from({ length: 200 }, (_, at) => make((at / 200) * 2 * Math.PI));
    const helix = curve((t) => [2 * Math.cos(3 * t), t, 2 * Math.sin(3 * t)]);
    const knot = curve((t) => [
      (2 + Math.cos(3 * t)) * Math.cos(2 * t),
      (2 + Math.cos(3 * t)) * Math.sin(2 * t),
      Math.sin(3 * t),
    ]);
    for (const shape of [shapeOf(helix), shapeOf(knot, { topology: 'loop' })]) {
      const width = shape.sides + 1;
      for (let vertex = width * 3; vertex < width * 201; vertex += width) {
        const [a, b, beside] = [vertex - width, vertex, vertex - width + shape.sides / 2].map((index) => vertexOf(shape, index));
        const quarter = vertexOf(shape, vertex - width + shape.sides / 4);
        const sideways = subtract(quarter, add(a, subtract(beside, a), 0.5));
        // A step along one side goes nowhere round the tube, but for the turn of the path itself.
        expect(Math.abs(dot(subtract(b, a), sideways)) / RADIUS / distance(a, b)).to.be.below(0.07);
      }
    }
  });

  it('has the volume of its length, with elbows, gaps and pairs', () => {
    const areaOf = ({ sides }) => (sides / 2) * Math.sin((2 * Math.PI) / sides) * RADIUS ** 2;
    const corner = [
      [0, 0, 0],
      [3, 0, 0],
      [3, 3, 0],
    ];
    const gap = [NaN, 0, 0];
    const cases = [
      [shapeOf(corner, { bend: 1 }), 4 + Math.PI / 2],
      [shapeOf(corner, { bend: 100 }), (3 * Math.PI) / 2],
      [shapeOf([...corner.slice(0, 2), gap, [0, 5, 0], [0, 7, 0], gap, [9, 9, 9]]), 5],
      [shapeOf([...corner, [3, 4, 0]], { topology: 'segments' }), 4],
      [shapeOf([corner[1], gap, [-2, 0, 0], corner[0]], { topology: 'loop' }), 5],
    ];
    for (const [shape, length] of cases) expect(volumeOf(shape) / areaOf(shape)).to.be.closeTo(length, length * 0.015);
  });

  it('is made coarser when it is long, and refused when even that is too much', () => {
    const zigzag = (count) => Array.from({ length: count }, (_, at) => [at % 2, at * 1e-3, 0]);
    expect([2, 10, 2000].map((count) => shapeOf(zigzag(count)).sides)).to.deep.equal([32, 16, 12]);
    expect(() => shapeOf(zigzag(60_000))).to.throw('the limit is 2,200,000');
  });
});
