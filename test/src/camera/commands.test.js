import { expect } from 'chai';
import fc from 'fast-check';
import { distanceOf, isUsable, viewOf } from '../../../src/camera/camera.js';
import { COMMANDS } from '../../../src/camera/commands.js';
import { constrain, pointAt } from '../../../src/camera/moves.js';
import { add, dot, rotated, subtract } from '../../../src/math/vectors.js';
import { normalized, RADIANS } from '../../../src/math/affine.js';
import { expectNear } from '../../support/near.js';
import {
  anySetup,
  between,
  cameraOf,
  check,
  expectFramed,
  expectSameCamera,
  factor,
  pixel,
  pixelOf,
  reachOf,
  run,
  constraintsOf,
  vector,
} from './cameras.js';

const pitchOf = (camera, { pole }) => Math.asin(dot(normalized(subtract(camera.position, camera.target)), pole)) / RADIANS;

describe('commands', () => {
  it('each is undone by its opposite', () => {
    const pair = fc.oneof(
      fc.tuple(factor, factor, pixel).map(([x, y, at]) => ['zoom', [x], [1 / x], { y, at }, { y: 1 / y, at }]),
      factor.map((by) => ['dolly', [by], [1 / by]]),
      fc
        .tuple(fc.constantFrom('pan', 'move', 'orbit', 'turn', 'roll'), vector(24), fc.boolean())
        .map(([name, values, free]) => [name, values, values.map((value) => -value), { free }, { free }]),
      fc
        .tuple(vector(1), between(0.1, 1), fc.constantFrom('target', 'position'))
        .map(([axis, w, about]) => ['rotate', [[...axis, w]], [[...axis, -w]], { about }, { about }]),
    );
    check(anySetup, pair, ({ camera, constraints }, [name, there, back, options, backOptions]) => {
      expectSameCamera(run(run(camera, constraints, name, there, options), constraints, name, back, backOptions), camera);
    });
  });

  it('zoom magnifies every depth about a pixel', () => {
    check(anySetup, factor, factor, pixel, pixel, between(1, 90), ({ camera, constraints }, x, y, at, seen, depth) => {
      const point = pointAt(viewOf(camera, constraints), seen, depth);
      const expected = [x, y].map((by, axis) => at[axis] + (seen[axis] - at[axis]) * by);
      expectNear(pixelOf(run(camera, constraints, 'zoom', [x], { y, at }), constraints, point), expected, 1e-6);
    });
  });

  it('dolly, pan and move go by their amounts', () => {
    check(anySetup, factor, vector(50), ({ camera, constraints }, by, [x, y, z]) => {
      expect(distanceOf(run(camera, constraints, 'dolly', [by]))).to.be.closeTo(distanceOf(camera) / by, 1e-9);
      const [left, top] = pixelOf(camera, constraints, camera.target);
      expectNear(pixelOf(run(camera, constraints, 'pan', [x, y]), constraints, camera.target), [left + x, top + y], 1e-6);
      const { right, up, forward } = viewOf(camera, constraints);
      const moved = subtract(run(camera, constraints, 'move', [x, y, z]).target, camera.target);
      expectNear(
        [right, up, forward].map((axis) => dot(axis, moved)),
        [x, y, z],
        1e-6,
      );
    });
  });

  it('orbit goes, turn looks and roll tips to the right and up of the screen, rolled over or not', () => {
    check(anySetup, fc.boolean(), fc.constantFrom(0, 180), between(1, 20), ({ camera: upright, constraints }, free, over, by) => {
      const camera = run(upright, constraints, 'roll', [over]);
      const { right, up } = viewOf(camera, constraints);
      for (const [name, moves, stays] of [
        ['orbit', 'position', 'target'],
        ['turn', 'target', 'position'],
      ]) {
        for (const [values, axis] of [
          [[by, 0], right],
          [[0, by], up],
        ]) {
          const next = run(camera, constraints, name, values, { free });
          expect(dot(subtract(next[moves], camera[moves]), axis)).to.be.above(0);
          expectNear(next[stays], camera[stays], 1e-6);
        }
      }
      expect(pitchOf(run(upright, constraints, 'orbit', [by * 9, by]), constraints)).to.be.closeTo(
        pitchOf(upright, constraints) + by,
        1e-6,
      );
      expectNear(run(camera, constraints, 'roll', [90]).up, right, 1e-6);
    });
  });

  it('rotate takes a quaternion of any length', () => {
    expectNear(run(cameraOf(), constraintsOf(), 'rotate', [[0, 3, 0, 3]]).position, [10, 0, 0], 1e-6);
    expectNear(run(cameraOf(), constraintsOf(), 'rotate', ['0 1 0 1'], { about: 'position' }).target, [-10, 0, 10], 1e-6);
  });

  it('zoomToRegion is centred and tight', () => {
    check(anySetup, pixel, pixel, fc.boolean(), ({ camera, constraints }, [x, y], [w, h], stretch) => {
      const next = run(camera, constraints, 'zoomToRegion', [{ x, y, width: w + 1, height: h + 1 }], { stretch });
      const points = [
        [x, y],
        [x + w + 1, y + h + 1],
      ].map((at, index) => pointAt(viewOf(camera, constraints), at, 3 + index * 20));
      expectFramed(next, constraints, points, 0, stretch);
    });
  });

  it('lookFrom follows the pole', () => {
    for (const [pole, side, position, up] of [
      [[0, 1, 0], 'front', [0, 0, 10], [0, 1, 0]],
      [[0, 1, 0], 'LEFT', [-10, 0, 0], [0, 1, 0]],
      [[0, 1, 0], 'top', [0, 10, 0], [0, 0, -1]],
      [[0, 1, 0], 'bottom', [0, -10, 0], [0, 0, 1]],
      [[0, 0, 1], 'front', [0, -10, 0], [0, 0, 1]],
      [[0, 0, 1], 'right', [10, 0, 0], [0, 0, 1]],
      [[0, 0, 1], 'top', [0, 0, 10], [0, 1, 0]],
      [[0, 0, 1], 'back', [0, 10, 0], [0, 0, 1]],
    ]) {
      const next = run(cameraOf({ position: [6, 0, 8] }), constraintsOf({ pole }), 'lookFrom', [side]);
      expectNear([...next.position, ...next.up], [...position, ...up], 1e-6);
    }
  });

  it('from exactly above nothing rolls, and a whole free turn comes back', () => {
    for (const pole of [
      [0, 1, 0],
      [0, 0, 1],
      [1, 0, 0],
    ]) {
      const constraints = constraintsOf({ pole });
      const above = cameraOf({ position: add([0, 0, 0], pole, 10), up: pole });
      expectNear(run(above, constraints, 'pan', [30, 40]).up, above.up, 1e-6);
      expectSameCamera(run(above, constraints, 'orbit', [0, 30]), above);
      expectNear(run(above, constraints, 'orbit', [0, -0.01]).up, above.up, 1e-3);
      expectNear(run(above, constraints, 'orbit', [30, 0]).up, rotated(above.up, pole, 30 * RADIANS), 1e-6);
      let camera = above;
      for (let step = 0; step < 36; step++) camera = run(camera, constraints, 'orbit', [0, 10], { free: true });
      expectSameCamera(camera, above);
    }
  });

  it('limits hold', () => {
    check(anySetup, between(-200, 200), factor, fc.boolean(), ({ camera, constraints: open }, pitch, by, free) => {
      const constraints = { ...open, minDistance: 5, maxDistance: 9, minPitch: 10, maxPitch: 50 };
      const start = constrain(camera, constraints);
      for (const next of [
        start,
        run(start, constraints, 'orbit', [9, pitch], { free }),
        run(start, constraints, 'dolly', [by]),
      ]) {
        expect(pitchOf(next, constraints)).to.be.within(10 - 1e-6, 50 + 1e-6);
        expect(distanceOf(next)).to.be.within(5 - 1e-6, 9 + 1e-6);
      }
    });
  });

  it('no sequence leaves the camera unusable or out of square', () => {
    const step = fc.oneof(
      fc.tuple(fc.constantFrom('zoom', 'dolly'), fc.tuple(between(0.5, 2))),
      fc.tuple(fc.constantFrom('pan', 'move', 'orbit', 'turn', 'roll'), fc.oneof(vector(400), fc.constant([0, 90, 0]))),
      fc.tuple(fc.constant('lookFrom'), fc.tuple(fc.constantFrom('top', 'bottom', 'iso'))),
      fc.tuple(fc.constant('fit'), fc.tuple(fc.array(vector(9), { maxLength: 3 }).map(reachOf))),
    );
    check(
      anySetup,
      fc.array(fc.tuple(step, fc.boolean()), { minLength: 12, maxLength: 12 }),
      ({ camera, constraints }, steps) => {
        for (const [[name, values], free] of steps) {
          const path = COMMANDS[name](camera, constraints, values, { free });
          camera = path(1);
          expect(isUsable(path(0.5)) && isUsable(camera), name).to.equal(true);
          expectNear([Math.hypot(...camera.up), dot(camera.up, viewOf(camera, constraints).forward)], [1, 0], 1e-6);
        }
      },
    );
  });

  it('a bad argument is named', () => {
    for (const [name, values, options, message] of [
      ['zoom', [0], {}, /^factor must be a number above 0, not 0/],
      ['zoom', [2], { y: NaN }, /^y must/],
      ['zoom', [2], { at: [1] }, /^at must/],
      ['dolly', ['far'], {}, /^factor .* not "far"/],
      ['pan', [1, Infinity], {}, /^dy/],
      ['move', [1, 2, null], {}, /^forward/],
      ['orbit', [], {}, /^yaw/],
      ['turn', [1, ''], {}, /^pitch/],
      ['roll', [{}], {}, /^angle/],
      ['rotate', [[0, 0, 0, 0]], {}, /^quaternion/],
      ['rotate', [[0, 0, 0, 1]], { about: 'me' }, /^about/],
      ['zoomToRegion', [{ x: 0, y: 0, width: 0, height: 4 }], {}, /^region.width/],
      ['zoomToRegion', [], {}, /^region/],
      ['fit', [reachOf([])], { padding: -1 }, /^padding/],
      ['lookFrom', ['north'], {}, /^side must be one of top, /],
    ])
      expect(() => run(cameraOf(), constraintsOf(), name, values, options)).to.throw(TypeError, message);
  });
});

describe('fit from a side', () => {
  const points = [
    [0, 0, 0],
    [4, 1, 0],
    [1, 3, -2],
    [2, -1, 5],
  ];

  it('faces as lookFrom does, and frames the content', () => {
    check(anySetup, fc.constantFrom('top', 'left', 'back', 'iso'), ({ camera, constraints }, from) => {
      const fitted = run(camera, constraints, 'fit', [reachOf(points)], { from, padding: 10 });
      const [own, wanted] = [fitted, run(camera, constraints, 'lookFrom', [from])].map((each) => viewOf(each, constraints));
      expectNear([...own.forward, ...own.up], [...wanted.forward, ...wanted.up], 1e-6);
      for (const point of points) {
        const [x, y] = pixelOf(fitted, constraints, point);
        expect(Math.min(x, y, constraints.width - x, constraints.height - y)).to.be.above(9.99);
      }
    });
  });

  it('names a bad side', () => {
    check(anySetup, ({ camera, constraints }) => {
      expect(() => run(camera, constraints, 'fit', [reachOf(points)], { from: 'above' })).to.throw(/^from must be .*top/);
    });
  });
});
