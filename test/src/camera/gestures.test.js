import { expect } from 'chai';
import fc from 'fast-check';
import { actionFor, PRESETS, readBindings } from '../../../src/camera/bindings.js';
import { viewOf } from '../../../src/camera/camera.js';
import { approach, drag, easedShare, orbitInView, regionOf } from '../../../src/camera/gestures.js';
import { pointAt } from '../../../src/camera/moves.js';
import { add, distance } from '../../../src/math/vectors.js';
import { expectNear } from '../../support/near.js';
import {
  angle,
  anySetup,
  between,
  cameraOf,
  check,
  direction,
  factor,
  LENSES,
  pixel,
  pixelOf,
  run,
  constraintsOf,
} from './cameras.js';

describe('gestures', () => {
  it('a pan and the wheel keep the grabbed point under the pointer', () => {
    check(anySetup, pixel, pixel, between(1, 90), factor, ({ camera, constraints }, from, to, depth, by) => {
      const grabbed = pointAt(viewOf(camera, constraints), from, depth);
      expectNear(pixelOf(drag(camera, constraints, 'pan', { from, to, grabbed }), constraints, grabbed), to, 1e-6);
      const nearer = approach(camera, constraints, by, grabbed);
      expectNear(pixelOf(nearer, constraints, grabbed), from, 1e-6);
      const beside = pixelOf(nearer, constraints, pointAt(viewOf(camera, constraints), [from[0] + 10, from[1]], depth));
      expect(beside[0] - from[0]).to.be.closeTo(10 * by, 1e-6);
    });
  });

  it('a slide does so too, at a steady height', () => {
    check(fc.constantFrom(...Object.values(LENSES)), fc.boolean(), pixel, pixel, (lens, leftHanded, from, to) => {
      const [camera, constraints] = [cameraOf({ lens, leftHanded, position: [3, 9, 5] }), constraintsOf()];
      const grabbed = pointAt(viewOf(camera, constraints), from, 12);
      const next = drag(camera, constraints, 'slide', { from, to, grabbed });
      expectNear([...pixelOf(next, constraints, grabbed), next.position[1]], [...to, 9], 1e-6);
    });
  });

  it('spin turns the scene with the pointer, and roll against it', () => {
    for (const leftHanded of [false, true]) {
      const [camera, constraints] = [cameraOf({ leftHanded }), constraintsOf()];
      const stroke = { from: [200, 100], to: [150, 150], grabbed: pointAt(viewOf(camera, constraints), [200, 100], 10) };
      expectNear(pixelOf(drag(camera, constraints, 'spin', stroke), constraints, stroke.grabbed), [150, 150], 1e-6);
      expectNear(pixelOf(drag(camera, constraints, 'roll', stroke), constraints, stroke.grabbed), [150, 50], 1e-6);
    }
  });

  it('after a zoom away from the target, an orbit holds the middle of the view', () => {
    check(direction, angle, angle, (back, yaw, pitch) => {
      const constraints = constraintsOf();
      const camera = run(cameraOf({ position: add([0, 0, 0], back, 10) }), constraints, 'zoomToRegion', ['10 10 30 20']);
      const middle = pointAt(viewOf(camera, constraints), [150, 100], 10);
      const next = orbitInView(camera, constraints, yaw, pitch, false);
      expectNear(pixelOf(next, constraints, middle), [150, 100], 1e-6);
      expect(distance(next.position, middle)).to.be.closeTo(distance(camera.position, middle), 1e-6);
    });
  });

  it("a zoom region has the view's shape", () => {
    expect(regionOf('zoom-region', constraintsOf(), [100, 100], [90, 150])).to.deep.equal({
      x: 25,
      y: 100,
      width: 75,
      height: 50,
    });
    expect(regionOf('stretch-region', constraintsOf(), [100, 100], [90, 150])).to.deep.equal({
      x: 90,
      y: 100,
      width: 10,
      height: 50,
    });
  });

  it('easing covers the same ground at any frame rate', () => {
    const left = (frames) => (1 - easedShare(200 / frames)) ** frames;
    expectNear([left(3), left(48)], [left(12), left(12)], 1e-12);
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
