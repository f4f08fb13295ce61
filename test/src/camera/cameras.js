// Random cameras of every lens and hand, and ways to compare what they see.
import { expect } from 'chai';
import fc from 'fast-check';
import { lookAt, viewOf } from '../../../src/camera/camera.js';
import { lensOf } from '../../../src/camera/lens.js';
import { normalized } from '../../../src/math/affine.js';
import { COMMANDS } from '../../../src/camera/commands.js';
import { add, dot } from '../../../src/math/vectors.js';
import { project } from '../../../src/camera/view.js';
import { expectNear } from '../../support/near.js';

/** Evenly spread, which `fc.double` is not. */
export const between = (low, high) => fc.integer({ min: 0, max: 10007 }).map((n) => low + ((high - low) * n) / 10007);
export const vector = (size) => fc.tuple(between(-size, size), between(-size, size), between(-size, size));
export const direction = vector(1)
  .filter((v) => Math.hypot(...v) > 0.1)
  .map(normalized);

const UNWRITTEN = { fov: 45, aspect: null, width: null, height: null, frustum: null, near: null };
export const LENSES = {
  'perspective by angle': [{ fov: 60 }, false],
  'perspective by size': [{ width: 0.8, near: 0.5 }, false],
  'perspective off-centre': [{ frustum: [-0.1, 0.5, -0.3, 0.1], near: 0.5 }, false],
  orthographic: [{ width: 8, height: 5 }, true],
  'orthographic off-centre': [{ frustum: [1, 9, -4, 2] }, true],
};

export const constraintsOf = (fields) => ({
  width: 300,
  height: 200,
  pole: [0, 1, 0],
  minDistance: 0,
  maxDistance: Infinity,
  minPitch: -90,
  maxPitch: 90,
  ...fields,
});

export function cameraOf({ position = [0, 0, 10], target = [0, 0, 0], up = [0, 1, 0], lens = [{}, false], ...rest } = {}) {
  const [written, orthographic] = lens;
  const made = lensOf({ ...UNWRITTEN, ...written }, orthographic, 10);
  return { ...lookAt(position, target, up), lens: made, orthographic, leftHanded: false, near: null, far: null, ...rest };
}

/** `{camera, stage}`, upright, and at least 25 degrees from its pole. */
export const anySetup = fc
  .record({
    lens: fc.constantFrom(...Object.values(LENSES)),
    leftHanded: fc.boolean(),
    target: vector(20),
    back: direction,
    range: between(2, 50),
    pole: fc.oneof(fc.constantFrom([0, 1, 0], [0, 0, 1]), direction),
    width: between(100, 900),
    height: between(100, 900),
  })
  .filter(({ back, pole }) => Math.abs(dot(back, pole)) < 0.9)
  .map(({ lens, leftHanded, target, back, range, pole, width, height }) => ({
    camera: cameraOf({ lens, leftHanded, target, position: add(target, back, range), up: pole }),
    constraints: constraintsOf({ pole, width, height }),
  }));

export const check = (...parts) => fc.assert(fc.property(...parts), { numRuns: 200, includeErrorInReport: true });

export function pixelOf(camera, constraints, point) {
  const { x, y } = project(viewOf(camera, constraints), point);
  return [x, y];
}

export function expectSameCamera(a, b, tolerance = 1e-6) {
  const numbers = ({ position, target, up, lens }) => [...position, ...target, ...up, lens.width, lens.height, lens.x, lens.y];
  expectNear(numbers(a), numbers(b), tolerance);
}

export const reachOf =
  (points) =>
  (...along) =>
    Math.max(...points.map((point) => dot(point, along)));

export const run = (camera, constraints, name, values, options = {}) => COMMANDS[name](camera, constraints, values, options)(1);
export const pixel = fc.tuple(between(0, 100), between(0, 100));
export const factor = between(0.2, 5);
export const angle = between(-20, 20);
export const corners = (low, high) =>
  Array.from({ length: 8 }, (_, n) => low.map((value, axis) => ((n >> axis) & 1 ? high[axis] : value)));

export function expectFramed(camera, constraints, points, padding, stretch) {
  const pixels = points.map((point) => pixelOf(camera, constraints, point));
  const margins = [constraints.width, constraints.height].map((size, axis) => {
    const values = pixels.map((at) => at[axis]);
    expect(Math.min(...values), 'centred').to.be.closeTo(size - Math.max(...values), 1e-3);
    return Math.min(...values);
  });
  expect(Math.min(...margins), 'tight').to.be.closeTo(padding, 1e-3);
  if (stretch) expect(Math.max(...margins), 'stretched').to.be.closeTo(padding, 1e-3);
}
