import { expect } from 'chai';
import fc from 'fast-check';
import { actionFor, PRESETS, readBindings } from '../../../src/camera/bindings.js';
import { blend } from '../../../src/camera/blend.js';
import { distanceOf, isUsable, viewOf } from '../../../src/camera/camera.js';
import { COMMANDS } from '../../../src/camera/commands.js';
import { fit, fitAboutTarget, holds } from '../../../src/camera/fit.js';
import { approach, drag, easedShare, orbitInView, regionOf } from '../../../src/camera/gestures.js';
import { withProjection } from '../../../src/camera/lens.js';
import { constrain, pointAt } from '../../../src/camera/moves.js';
import { readView, saveView } from '../../../src/camera/saved-view.js';
import { add, distance, dot, rotated, subtract } from '../../../src/math/vectors.js';
import { isMirrored, project, rayThrough } from '../../../src/camera/view.js';
import { normalized, RADIANS } from '../../../src/math/affine.js';
import {
  anySetup,
  between,
  cameraOf,
  check,
  direction,
  expectClose,
  expectSameCamera,
  LENSES,
  pixelOf,
  reachOf,
  stageOf,
  vector,
} from './cameras.js';

const run = (camera, stage, name, values, options = {}) => COMMANDS[name](camera, stage, values, options)(1);
const pixel = fc.tuple(between(0, 100), between(0, 100));
const factor = between(0.2, 5);
const angle = between(-20, 20);
const pitchOf = (camera, { pole }) => Math.asin(dot(normalized(subtract(camera.position, camera.target)), pole)) / RADIANS;
const corners = (low, high) =>
  Array.from({ length: 8 }, (_, n) => low.map((value, axis) => ((n >> axis) & 1 ? high[axis] : value)));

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
      expectClose(Object.values(viewOf(cameraOf({ lens: [written, orthographic] }), stageOf()).window), expected);
    });
  }

  it('project and ray are inverses, and only a left hand mirrors', () => {
    check(anySetup, pixel, between(0.1, 100), ({ camera, stage }, at, along) => {
      const view = viewOf(camera, stage);
      const { origin, direction } = rayThrough(view, ...at);
      expectClose(pixelOf(camera, stage, add(origin, direction, along)), at);
      expect(isMirrored(view)).to.equal(camera.leftHanded);
    });
  });

  it("a switch of projection keeps the picture at the target's depth", () => {
    check(anySetup, pixel, ({ camera, stage }, at) => {
      const point = pointAt(viewOf(camera, stage), at, distanceOf(camera));
      expectClose(pixelOf(withProjection(camera, !camera.orthographic, 0.8), stage, point), at);
    });
  });

  it('an automatic near and far hold all that is in front', () => {
    check(anySetup, vector(50), between(-2, 7), ({ camera, stage }, min, power) => {
      const max = add(min, [1, 2, 3], 10 ** power);
      const view = viewOf(camera, stage, { min, max });
      for (const { depth } of corners(min, max).map((corner) => project(view, corner))) {
        if (depth > 1e-3) expect(depth).to.be.within(view.near, view.far);
      }
    });
  });
});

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
    check(anySetup, pair, ({ camera, stage }, [name, there, back, options, backOptions]) => {
      expectSameCamera(run(run(camera, stage, name, there, options), stage, name, back, backOptions), camera);
    });
  });

  it('zoom magnifies every depth about a pixel', () => {
    check(anySetup, factor, factor, pixel, pixel, between(1, 90), ({ camera, stage }, x, y, at, seen, depth) => {
      const point = pointAt(viewOf(camera, stage), seen, depth);
      const expected = [x, y].map((by, axis) => at[axis] + (seen[axis] - at[axis]) * by);
      expectClose(pixelOf(run(camera, stage, 'zoom', [x], { y, at }), stage, point), expected);
    });
  });

  it('dolly, pan and move go by their amounts', () => {
    check(anySetup, factor, vector(50), ({ camera, stage }, by, [x, y, z]) => {
      expect(distanceOf(run(camera, stage, 'dolly', [by]))).to.be.closeTo(distanceOf(camera) / by, 1e-9);
      const [left, top] = pixelOf(camera, stage, camera.target);
      expectClose(pixelOf(run(camera, stage, 'pan', [x, y]), stage, camera.target), [left + x, top + y]);
      const { right, up, forward } = viewOf(camera, stage);
      const moved = subtract(run(camera, stage, 'move', [x, y, z]).target, camera.target);
      expectClose(
        [right, up, forward].map((axis) => dot(axis, moved)),
        [x, y, z],
      );
    });
  });

  it('orbit goes, turn looks and roll tips to the right and up of the screen, rolled over or not', () => {
    check(anySetup, fc.boolean(), fc.constantFrom(0, 180), between(1, 20), ({ camera: upright, stage }, free, over, by) => {
      const camera = run(upright, stage, 'roll', [over]);
      const { right, up } = viewOf(camera, stage);
      for (const [name, moves, stays] of [
        ['orbit', 'position', 'target'],
        ['turn', 'target', 'position'],
      ]) {
        for (const [values, axis] of [
          [[by, 0], right],
          [[0, by], up],
        ]) {
          const next = run(camera, stage, name, values, { free });
          expect(dot(subtract(next[moves], camera[moves]), axis)).to.be.above(0);
          expectClose(next[stays], camera[stays]);
        }
      }
      expect(pitchOf(run(upright, stage, 'orbit', [by * 9, by]), stage)).to.be.closeTo(pitchOf(upright, stage) + by, 1e-6);
      expectClose(run(camera, stage, 'roll', [90]).up, right);
    });
  });

  it('rotate takes a quaternion of any length', () => {
    expectClose(run(cameraOf(), stageOf(), 'rotate', [[0, 3, 0, 3]]).position, [10, 0, 0]);
    expectClose(run(cameraOf(), stageOf(), 'rotate', ['0 1 0 1'], { about: 'position' }).target, [-10, 0, 10]);
  });

  it('zoomToRegion is centred and tight', () => {
    check(anySetup, pixel, pixel, fc.boolean(), ({ camera, stage }, [x, y], [w, h], stretch) => {
      const next = run(camera, stage, 'zoomToRegion', [{ x, y, width: w + 1, height: h + 1 }], { stretch });
      const points = [
        [x, y],
        [x + w + 1, y + h + 1],
      ].map((at, index) => pointAt(viewOf(camera, stage), at, 3 + index * 20));
      expectFramed(next, stage, points, 0, stretch);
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
      const next = run(cameraOf({ position: [6, 0, 8] }), stageOf({ pole }), 'lookFrom', [side]);
      expectClose([...next.position, ...next.up], [...position, ...up]);
    }
  });

  it('from exactly above nothing rolls, and a whole free turn comes back', () => {
    for (const pole of [
      [0, 1, 0],
      [0, 0, 1],
      [1, 0, 0],
    ]) {
      const stage = stageOf({ pole });
      const above = cameraOf({ position: add([0, 0, 0], pole, 10), up: pole });
      expectClose(run(above, stage, 'pan', [30, 40]).up, above.up);
      expectSameCamera(run(above, stage, 'orbit', [0, 30]), above);
      expectClose(run(above, stage, 'orbit', [0, -0.01]).up, above.up, 1e-3);
      expectClose(run(above, stage, 'orbit', [30, 0]).up, rotated(above.up, pole, 30 * RADIANS));
      let camera = above;
      for (let step = 0; step < 36; step++) camera = run(camera, stage, 'orbit', [0, 10], { free: true });
      expectSameCamera(camera, above);
    }
  });

  it('limits hold', () => {
    check(anySetup, between(-200, 200), factor, fc.boolean(), ({ camera, stage: open }, pitch, by, free) => {
      const stage = { ...open, minDistance: 5, maxDistance: 9, minPitch: 10, maxPitch: 50 };
      const start = constrain(camera, stage);
      for (const next of [start, run(start, stage, 'orbit', [9, pitch], { free }), run(start, stage, 'dolly', [by])]) {
        expect(pitchOf(next, stage)).to.be.within(10 - 1e-6, 50 + 1e-6);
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
    check(anySetup, fc.array(fc.tuple(step, fc.boolean()), { minLength: 12, maxLength: 12 }), ({ camera, stage }, steps) => {
      for (const [[name, values], free] of steps) {
        const path = COMMANDS[name](camera, stage, values, { free });
        camera = path(1);
        expect(isUsable(path(0.5)) && isUsable(camera), name).to.equal(true);
        expectClose([Math.hypot(...camera.up), dot(camera.up, viewOf(camera, stage).forward)], [1, 0]);
      }
    });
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
      expect(() => run(cameraOf(), stageOf(), name, values, options)).to.throw(TypeError, message);
  });
});

function expectFramed(camera, stage, points, padding, stretch) {
  const pixels = points.map((point) => pixelOf(camera, stage, point));
  const margins = [stage.width, stage.height].map((size, axis) => {
    const values = pixels.map((at) => at[axis]);
    expect(Math.min(...values), 'centred').to.be.closeTo(size - Math.max(...values), 1e-3);
    return Math.min(...values);
  });
  expect(Math.min(...margins), 'tight').to.be.closeTo(padding, 1e-3);
  if (stretch) expect(Math.max(...margins), 'stretched').to.be.closeTo(padding, 1e-3);
}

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
    check(anySetup, box, between(0, 20), fc.boolean(), ({ camera, stage }, points, padding, stretch) => {
      const once = fit(camera, stage, reachOf(points), { padding, stretch });
      expectFramed(once, stage, points, padding, stretch);
      expectClose(viewOf(once, stage).forward, viewOf(camera, stage).forward);
      expectSameCamera(fit(once, stage, reachOf(points), { padding, stretch }), once);
    });
  });

  it('holds any cloud, even a point or a line, and is stable', () => {
    check(anySetup, fc.array(vector(30), { minLength: 1, maxLength: 30 }), fc.boolean(), ({ camera, stage }, points, stretch) => {
      const once = fit(camera, stage, reachOf(points), { stretch });
      expect(isUsable(once) && holds(viewOf(once, stage), reachOf(points))).to.equal(true);
      expectSameCamera(fit(once, stage, reachOf(points), { stretch }), once, 1e-5);
    });
  });

  for (const [name, lens] of Object.entries(LENSES)) {
    it(`${name}: a far, long box at 3:1 and 1:3; a line end on; one point; nothing`, () => {
      for (const stage of [stageOf({ width: 300, height: 100 }), stageOf({ width: 100, height: 300 })]) {
        const camera = cameraOf({ lens, near: 500, far: 501 });
        const points = corners([1e7, 5, -3], [1e7 + 10, 6, -2]);
        const fitted = fit(camera, stage, reachOf(points));
        expectFramed(fitted, stage, points, 5);
        expect(points.every((point) => project(viewOf(fitted, stage), point).visible)).to.equal(true);
        const line = reachOf([
          [1, 1, 1],
          [1, 1, 9],
        ]);
        expect(holds(viewOf(fit(camera, stage, line), stage), line)).to.equal(true);
        const point = fit(camera, stage, reachOf([[3, 4, 500]]));
        expectClose([...pixelOf(point, stage, [3, 4, 500]), distanceOf(point)], [stage.width / 2, stage.height / 2, 10]);
        expect(fit(camera, stage, reachOf([]))).to.equal(camera);
      }
    });
  }

  it('can keep its target', () => {
    check(anySetup, box, fc.boolean(), ({ camera: { position, target }, stage }, points, orthographic) => {
      const fitted = fitAboutTarget(cameraOf({ position, target, lens: [{}, orthographic] }), stage, reachOf(points));
      expectClose(fitted.target, target);
      expect(holds(viewOf(fitted, stage), reachOf(points))).to.equal(true);
    });
  });
});

describe('saved views', () => {
  it('come back from JSON exactly', () => {
    check(anySetup, angle, ({ camera, stage }, by) => {
      const saved = saveView(run(camera, stage, 'roll', [by]));
      expect(saveView(readView(JSON.stringify(saved), cameraOf()))).to.deep.equal(saved);
    });
  });

  it('version 1 stays readable', () => {
    const stored = `{"version":1,"position":[0,0,5],"target":[0,0,0],"up":[1,0,0],"projection":"orthographic","handedness":"left",
      "lens":{"width":4,"height":4,"x":1,"y":0,"follows":"width"},"near":null,"far":20}`;
    expectClose(pixelOf(readView(stored, cameraOf()), stageOf(), [1, 2, 0]), [200, 50]);
  });

  it('refuse what is not one', () => {
    for (const [value, message] of [
      [null, /^view must/],
      ['{', /^view must/],
      [{}, /^view must/],
      [{ version: 2 }, /^view.version/],
      [{ position: [0, 0, 0] }, /^view.position/],
      [{ up: [0, 0, 0] }, /^view.up/],
      [{ target: [1, NaN, 0] }, /^view.target/],
      [{ lens: { width: 0, height: 1, x: 0, y: 0 } }, /^view.lens.width/],
    ])
      expect(() => readView(value, cameraOf())).to.throw(TypeError, message);
  });

  it('a blend starts with the first picture and arrives at the last', () => {
    check(anySetup, anySetup, pixel, ({ camera, stage }, other, at) => {
      const to = { ...other.camera, leftHanded: camera.leftHanded };
      const path = blend(camera, to, stage);
      expectClose(pixelOf(path(0), stage, pointAt(viewOf(camera, stage), at, distanceOf(camera))), at);
      expectSameCamera(path(1 - 1e-10), to, 1e-5);
    });
  });
});

describe('gestures', () => {
  it('a pan and the wheel keep the grabbed point under the pointer', () => {
    check(anySetup, pixel, pixel, between(1, 90), factor, ({ camera, stage }, from, to, depth, by) => {
      const grabbed = pointAt(viewOf(camera, stage), from, depth);
      expectClose(pixelOf(drag(camera, stage, 'pan', { from, to, grabbed }), stage, grabbed), to);
      const nearer = approach(camera, stage, by, grabbed);
      expectClose(pixelOf(nearer, stage, grabbed), from);
      const beside = pixelOf(nearer, stage, pointAt(viewOf(camera, stage), [from[0] + 10, from[1]], depth));
      expect(beside[0] - from[0]).to.be.closeTo(10 * by, 1e-6);
    });
  });

  it('a slide does so too, at a steady height', () => {
    check(fc.constantFrom(...Object.values(LENSES)), fc.boolean(), pixel, pixel, (lens, leftHanded, from, to) => {
      const [camera, stage] = [cameraOf({ lens, leftHanded, position: [3, 9, 5] }), stageOf()];
      const grabbed = pointAt(viewOf(camera, stage), from, 12);
      const next = drag(camera, stage, 'slide', { from, to, grabbed });
      expectClose([...pixelOf(next, stage, grabbed), next.position[1]], [...to, 9]);
    });
  });

  it('spin turns the scene with the pointer, and roll against it', () => {
    for (const leftHanded of [false, true]) {
      const [camera, stage] = [cameraOf({ leftHanded }), stageOf()];
      const stroke = { from: [200, 100], to: [150, 150], grabbed: pointAt(viewOf(camera, stage), [200, 100], 10) };
      expectClose(pixelOf(drag(camera, stage, 'spin', stroke), stage, stroke.grabbed), [150, 150]);
      expectClose(pixelOf(drag(camera, stage, 'roll', stroke), stage, stroke.grabbed), [150, 50]);
    }
  });

  it('after a zoom away from the target, an orbit holds the middle of the view', () => {
    check(direction, angle, angle, (back, yaw, pitch) => {
      const stage = stageOf();
      const camera = run(cameraOf({ position: add([0, 0, 0], back, 10) }), stage, 'zoomToRegion', ['10 10 30 20']);
      const middle = pointAt(viewOf(camera, stage), [150, 100], 10);
      const next = orbitInView(camera, stage, yaw, pitch, false);
      expectClose(pixelOf(next, stage, middle), [150, 100]);
      expect(distance(next.position, middle)).to.be.closeTo(distance(camera.position, middle), 1e-6);
    });
  });

  it("a zoom region has the view's shape", () => {
    expect(regionOf('zoom-region', stageOf(), [100, 100], [90, 150])).to.deep.equal({ x: 25, y: 100, width: 75, height: 50 });
    expect(regionOf('stretch-region', stageOf(), [100, 100], [90, 150])).to.deep.equal({ x: 90, y: 100, width: 10, height: 50 });
  });

  it('easing covers the same ground at any frame rate', () => {
    const left = (frames) => (1 - easedShare(200 / frames)) ** frames;
    expectClose([left(3), left(48)], [left(12), left(12)], 1e-12);
  });

  it('bindings match exactly, the last one winning, and bad ones are named', () => {
    const held = (buttons, keys) => ({ buttons, shiftKey: false, ctrlKey: false, altKey: false, metaKey: false, ...keys });
    expect(actionFor(PRESETS.presenter, held(3, { shiftKey: true }))).to.equal('zoom-region');
    expect(actionFor(PRESETS.orbit, held(1, { shiftKey: true, metaKey: true }))).to.equal(undefined);
    expect(actionFor(readBindings([...PRESETS.orbit, { buttons: 'Left', action: 'PAN' }]), held(1))).to.equal('pan');
    expect(() => readBindings([{ buttons: 'left', keys: 'hyper', action: 'pan' }])).to.throw(/bindings\[0\].keys/);
    expect(() => readBindings([null])).to.throw(/bindings\[0\].buttons/);
  });
});
