import { expect } from 'chai';
import fc from 'fast-check';
import { mat4, quat } from 'gl-matrix';
import { box, cone, cylinder, plane, pyramid, sphere } from '../../src/geometry/primitives.js';
import { invert, multiply, scaleAndMove, setEuler, setQuaternion, toMatrix } from '../../src/math/affine.js';
import { descendingKey, RadixSort } from '../../src/math/radix-sort.js';

const within = (most) => fc.integer({ min: -most * 100, max: most * 100 }).map((value) => value / 100);
const triple = (each) => fc.tuple(each, each, each);
const poses = fc.record({
  turn: triple(within(360)),
  move: triple(within(50)),
  scale: triple(within(4).filter((s) => Math.abs(s) > 0.1)),
});
const closeTo = (actual, expected) => actual.forEach((value, index) => expect(value).to.be.closeTo(expected[index], 1e-7));

function affineOf({ turn, move, scale }) {
  const affine = new Float64Array(12);
  setEuler(affine, 0, ...turn);
  scaleAndMove(affine, 0, scale, move);
  return affine;
}

describe('affine transforms', () => {
  it('scales, turns about X, Y and Z, then moves', () => {
    fc.assert(
      fc.property(poses, (pose) => {
        const expected = mat4.fromTranslation([], pose.move);
        const [x, y, z] = pose.turn.map((degrees) => (degrees * Math.PI) / 180);
        mat4.scale(
          expected,
          mat4.rotateX(expected, mat4.rotateY(expected, mat4.rotateZ(expected, expected, z), y), x),
          pose.scale,
        );
        closeTo(toMatrix(affineOf(pose)), expected);
      }),
    );
  });

  it('multiplies and inverts', () => {
    fc.assert(
      fc.property(poses, poses, (first, second) => {
        const [a, b, out] = [affineOf(first), affineOf(second), new Float64Array(12)];
        multiply(out, 0, a, 0, b, 0);
        closeTo(toMatrix(out), mat4.multiply([], toMatrix(a), toMatrix(b)));
        expect(invert(out, a)).to.equal(true);
        multiply(out, 0, a, 0, out, 0);
        closeTo(toMatrix(out), mat4.identity([]));
      }),
    );
  });

  it('takes a quaternion of any length', () => {
    fc.assert(
      fc.property(triple(within(3)), (xyz) => {
        const out = new Float64Array(12);
        setQuaternion(out, 0, [...xyz, 2]);
        closeTo(toMatrix(out), mat4.fromQuat([], quat.normalize([], [...xyz, 2])));
      }),
    );
  });
});

it('sorts floats from greatest to least, keeping the order of ties', () => {
  const sorter = new RadixSort();
  fc.assert(
    fc.property(
      fc.array(fc.oneof(fc.float({ noNaN: true }), fc.integer({ min: -2, max: 2 })), { maxLength: 200, size: 'max' }),
      (depths) => {
        sorter.reserve(depths.length);
        sorter.keys.set(depths.map(descendingKey));
        sorter.values.set([...depths.keys()]);
        sorter.sort(depths.length);
        expect([...sorter.values.subarray(0, depths.length)]).to.deep.equal(
          [...depths.keys()].sort((a, b) => depths[b] - depths[a] || 0),
        );
      },
    ),
  );
});

describe('primitives', () => {
  const volumes = [
    [box, 1],
    [pyramid, 1 / 3],
    [sphere, Math.PI / 6],
    [cylinder, Math.PI / 4],
    [cone, Math.PI / 12],
    [plane, 0],
  ];

  it('are closed, face outward and fill the unit cube', () => {
    for (const [make, expected] of volumes) {
      const { positions, normals, indices, bounds } = make();
      const of = (list, at) => [...list.subarray(indices[at] * 3, indices[at] * 3 + 3)];
      let volume = 0;
      for (let at = 0; at < indices.length; at += 3) {
        const [a, b, c] = [0, 1, 2].map((corner) => of(positions, at + corner));
        const [u, v] = [b, c].map((point) => point.map((value, axis) => value - a[axis]));
        const face = [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]];
        const along = (vector) => face.reduce((sum, value, axis) => sum + value * vector[axis], 0);
        expect(along(of(normals, at))).to.be.above(0);
        volume += along(a) / 6;
      }
      expect(volume).to.be.closeTo(expected, 0.005);
      closeTo([...bounds.min, ...bounds.max], [-0.5, expected && -0.5, -0.5, 0.5, expected && 0.5, 0.5]);
    }
  });
});
