import { expect } from 'chai';
import fc from 'fast-check';
import { blend } from '../../../src/camera/blend.js';
import { distanceOf, isUsable, viewOf } from '../../../src/camera/camera.js';
import { fit, fitAboutTarget, isInView } from '../../../src/camera/fit.js';
import { withProjection } from '../../../src/camera/lens.js';
import { pointAt } from '../../../src/camera/moves.js';
import { readView, saveView } from '../../../src/camera/saved-view.js';
import { add } from '../../../src/math/vectors.js';
import { isMirrored, project, rayThrough } from '../../../src/camera/view.js';
import { RADIANS } from '../../../src/math/affine.js';
import { expectNear } from '../../support/near.js';
import {
  angle,
  anySetup,
  between,
  cameraOf,
  check,
  corners,
  expectFramed,
  expectSameCamera,
  LENSES,
  pixel,
  pixelOf,
  reachOf,
  run,
  constraintsOf,
  vector,
} from './cameras.js';

describe('lenses', () => {
  const tan = Math.tan(22.5 * RADIANS);
  for (const [written, orthographic, expected] of [
    [{}, false, [-1.5 * tan, 1.5 * tan, -tan, tan]],
    [{ fov: 90, aspect: 2 }, false, [-2, 2, -1, 1]],
    [{ width: 3, height: 1, near: 2 }, false, [-0.75, 0.75, -0.25, 0.25]],
    [{ width: 3, near: 2 }, false, [-0.75, 0.75, -0.5, 0.5]],
    [{ frustum: [1, 3, -2, 4], near: 2 }, false, [0.5, 1.5, -1, 2]],
    [{ height: 4, near: 2 }, true, [-3, 3, -2, 2]],
    [{ width: 4, aspect: 4 }, true, [-2, 2, -0.5, 0.5]],
    [{ frustum: [1, 3, -2, 4], near: 2 }, true, [1, 3, -2, 4]],
    [{ fov: 90 }, true, [-15, 15, -10, 10]],
  ]) {
    it(`${orthographic ? 'orthographic' : 'perspective'} ${JSON.stringify(written)}`, () => {
      expectNear(Object.values(viewOf(cameraOf({ lens: [written, orthographic] }), constraintsOf()).window), expected, 1e-6);
    });
  }

  it('project and ray are inverses, and only a left hand mirrors', () => {
    check(anySetup, pixel, between(0.1, 100), ({ camera, constraints }, at, along) => {
      const view = viewOf(camera, constraints);
      const { origin, direction } = rayThrough(view, ...at);
      expectNear(pixelOf(camera, constraints, add(origin, direction, along)), at, 1e-6);
      expect(isMirrored(view)).to.equal(camera.leftHanded);
    });
  });

  it("a switch of projection keeps the picture at the target's depth", () => {
    check(anySetup, pixel, ({ camera, constraints }, at) => {
      const point = pointAt(viewOf(camera, constraints), at, distanceOf(camera));
      expectNear(pixelOf(withProjection(camera, !camera.orthographic, 0.8), constraints, point), at, 1e-6);
    });
  });

  it('an automatic near and far hold all that is in front', () => {
    check(anySetup, vector(50), between(-2, 7), ({ camera, constraints }, min, power) => {
      const max = add(min, [1, 2, 3], 10 ** power);
      const view = viewOf(camera, constraints, { min, max });
      for (const { depth } of corners(min, max).map((corner) => project(view, corner))) {
        if (depth > 1e-3) expect(depth).to.be.within(view.near, view.far);
      }
    });
  });
});

describe('fit', () => {
  const box = fc.tuple(vector(100), vector(10)).map(([min, size]) =>
    corners(
      min,
      add(
        min,
        size.map((n) => Math.abs(n) + 1),
      ),
    ),
  );

  it('is centred, tight, in one step, and keeps the direction', () => {
    check(anySetup, box, between(0, 20), fc.boolean(), ({ camera, constraints }, points, padding, stretch) => {
      const once = fit(camera, constraints, reachOf(points), { padding, stretch });
      expectFramed(once, constraints, points, padding, stretch);
      expectNear(viewOf(once, constraints).forward, viewOf(camera, constraints).forward, 1e-6);
      expectSameCamera(fit(once, constraints, reachOf(points), { padding, stretch }), once);
    });
  });

  it('holds any cloud, even a point or a line, and is stable', () => {
    check(
      anySetup,
      fc.array(vector(30), { minLength: 1, maxLength: 30 }),
      fc.boolean(),
      ({ camera, constraints }, points, stretch) => {
        const once = fit(camera, constraints, reachOf(points), { stretch });
        expect(isUsable(once) && isInView(viewOf(once, constraints), reachOf(points))).to.equal(true);
        expectSameCamera(fit(once, constraints, reachOf(points), { stretch }), once, 1e-5);
      },
    );
  });

  for (const [name, lens] of Object.entries(LENSES)) {
    it(`${name}: a far, long box at 3:1 and 1:3; a line end on; one point; nothing`, () => {
      for (const constraints of [constraintsOf({ width: 300, height: 100 }), constraintsOf({ width: 100, height: 300 })]) {
        const camera = cameraOf({ lens, near: 500, far: 501 });
        const points = corners([1e7, 5, -3], [1e7 + 10, 6, -2]);
        const fitted = fit(camera, constraints, reachOf(points));
        expectFramed(fitted, constraints, points, 5);
        expect(points.every((point) => project(viewOf(fitted, constraints), point).visible)).to.equal(true);
        const line = reachOf([
          [1, 1, 1],
          [1, 1, 9],
        ]);
        expect(isInView(viewOf(fit(camera, constraints, line), constraints), line)).to.equal(true);
        const point = fit(camera, constraints, reachOf([[3, 4, 500]]));
        expectNear(
          [...pixelOf(point, constraints, [3, 4, 500]), distanceOf(point)],
          [constraints.width / 2, constraints.height / 2, 10],
          1e-6,
        );
        expect(fit(camera, constraints, reachOf([]))).to.equal(camera);
      }
    });
  }

  it('can keep its target', () => {
    check(anySetup, box, fc.boolean(), ({ camera: { position, target }, constraints }, points, orthographic) => {
      const fitted = fitAboutTarget(cameraOf({ position, target, lens: [{}, orthographic] }), constraints, reachOf(points));
      expectNear(fitted.target, target, 1e-6);
      expect(isInView(viewOf(fitted, constraints), reachOf(points))).to.equal(true);
    });
  });
});

describe('saved views', () => {
  it('come back from JSON exactly', () => {
    check(anySetup, angle, ({ camera, constraints }, by) => {
      const saved = saveView(run(camera, constraints, 'roll', [by]));
      expect(saveView(readView(JSON.stringify(saved), cameraOf()))).to.deep.equal(saved);
    });
  });

  it('leave out a clip plane that is ignored, and so can always be read back', () => {
    const planes = (fields) => (({ near, far }) => [near, far])(readView(saveView(cameraOf(fields)), cameraOf()));
    expect(
      [
        { near: 5, far: 1 },
        { near: -2, far: -1 },
        { near: -2, far: -1, orthographic: true },
      ].map(planes),
    ).to.deep.equal([
      [5, null],
      [null, null],
      [-2, -1],
    ]);
  });

  it('a stored view opens even if it holds a clip plane that is ignored', () => {
    for (const planes of [
      { near: -10, far: 20 },
      { near: 5, far: 1 },
    ]) {
      expect(readView({ ...saveView(cameraOf({ position: [1, 2, 3] })), ...planes }, cameraOf())).to.deep.include({
        position: [1, 2, 3],
        ...planes,
      });
    }
  });

  it('version 1 stays readable', () => {
    const stored = `{"version":1,"position":[0,0,5],"target":[0,0,0],"up":[1,0,0],"projection":"orthographic","handedness":"left",
      "lens":{"width":4,"height":4,"x":1,"y":0,"follows":"width"},"near":null,"far":20}`;
    expectNear(pixelOf(readView(stored, cameraOf()), constraintsOf(), [1, 2, 0]), [200, 50], 1e-6);
  });

  it('refuse what is not one', () => {
    for (const [value, message] of [
      [null, /^view must/],
      ['{', /^view must/],
      [{}, /^view must/],
      [{ version: 2 }, /^view.version/],
      [{ near: 5, far: 1 }, /^view.far must be more than near/],
      ['{"far":0}', /^view.far must be more than near/],
      [{ near: 0 }, /^view.near must be above 0 in perspective/],
      [{ position: [0, 0, 0] }, /^view.position/],
      [{ up: [0, 0, 0] }, /^view.up/],
      [{ target: [1, NaN, 0] }, /^view.target/],
      [{ lens: { width: 0, height: 1, x: 0, y: 0 } }, /^view.lens.width/],
    ])
      expect(() => readView(value, cameraOf())).to.throw(TypeError, message);
  });

  it('a blend starts with the first picture and arrives at the last', () => {
    check(anySetup, anySetup, pixel, ({ camera, constraints }, other, at) => {
      const to = { ...other.camera, leftHanded: camera.leftHanded };
      const path = blend(camera, to, constraints);
      expectNear(pixelOf(path(0), constraints, pointAt(viewOf(camera, constraints), at, distanceOf(camera))), at, 1e-6);
      expectSameCamera(path(1 - 1e-10), to, 1e-5);
    });
  });
});
