import { expect } from 'chai';
import fc from 'fast-check';
import { compass, viewOf } from '../../../src/camera/camera.js';
import { lookFrom } from '../../../src/camera/moves.js';
import { project } from '../../../src/camera/view.js';
import { add, scale } from '../../../src/math/vectors.js';
import { CubeInView, FACETS } from '../../../src/tools/view-cube/facets.js';
import { expectNear } from '../../support/near.js';
import { anySetup, check } from './cameras.js';

const cubeOf = (camera, constraints) => new CubeInView(viewOf(camera, constraints), constraints.pole, [1, 0]);
const middleOf = ({ corners }) => corners.reduce((sum, corner) => add(sum, corner, 1 / corners.length), [0, 0, 0]);

describe('the view cube', () => {
  it('has six faces, twelve edges and eight corners', () => {
    const counts = [8, 4, 6].map((sides) => FACETS.filter(({ corners }) => corners.length === sides).length);
    expect(counts).to.deep.equal([6, 12, 8]);
  });

  it('lies as the world does, for any up and hand, and finds each facet that shows', () => {
    check(anySetup, ({ camera, constraints }) => {
      const cube = cubeOf(camera, constraints);
      const flat = { ...viewOf(camera, constraints), eye: [0, 0, 0], orthographic: true, width: 2, height: 2 };
      flat.window = { left: -1, right: 1, bottom: -1, top: 1 };
      const { right, front } = compass(constraints.pole);
      for (const facet of cube.facets) {
        const point = middleOf(facet);
        const { x, y } = project(flat, add(add(scale(right, point[0]), constraints.pole, point[1]), front, point[2]));
        const pixel = [x, y].map((part, axis) => cube.centre[axis] + (part - 1) * cube.halfSide);
        expectNear(cube.pixelOf(point), pixel, 1e-9);
        expect(cube.facetAt(pixel)).to.equal(facet);
      }
      expect(cube.facetAt([cube.centre[0] - 2 * cube.halfSide, cube.centre[1]])).to.equal(undefined);
    });
  });

  it('faces the facet that was turned to, and steps to a neighbour on the side of the key', () => {
    const arrows = fc.constantFrom([1, 0], [-1, 0], [0, 1], [0, -1]);
    check(anySetup, fc.constantFrom(...FACETS), arrows, ({ camera, constraints }, facet, [right, up]) => {
      const cube = cubeOf(lookFrom(camera, constraints.pole, facet.side), constraints);
      expect(cube.facing).to.equal(facet);
      const next = cube.neighbour(right, up);
      const [x, y] = cube.pixelOf(next.normal);
      expect(cube.facets).to.include(next);
      // The least is a half, from a corner to the edge beside it.
      expect((x - cube.centre[0]) * right + (cube.centre[1] - y) * up).to.be.above(cube.halfSide * 0.499);
    });
  });
});
