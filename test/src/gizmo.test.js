// A gizmo's maths, for any camera, parent and pose. The oracle is where a point that is fixed to the target ends up on screen.
import { expect } from 'chai';
import fc from 'fast-check';
import { viewOf } from '../../src/camera/camera.js';
import { project } from '../../src/camera/view.js';
import { invert, multiply, normalized, transform } from '../../src/math/affine.js';
import { add, cross, distance, dot, scale, subtract } from '../../src/math/vectors.js';
import { figureAt, figuresOf } from '../../src/tools/gizmo/figures.js';
import { nudgeOf } from '../../src/tools/gizmo/nudge.js';
import { affineOf, anglesOf, axesOf } from '../../src/tools/gizmo/pose.js';
import { planesAround, sectionOf } from '../../src/tools/gizmo/section.js';
import { HandleView } from '../../src/tools/gizmo/handle-view.js';
import { Tracker } from '../../src/tools/gizmo/tracking.js';
import { transformHandles } from '../../src/tools/gizmo/transform-handles.js';
import { pixelOf, pixelsOf } from '../../src/tools/sketch.js';
import { expectNear } from '../support/near.js';
import { anySetup, between, cameraOf, constraintsOf, LENSES, vector } from './camera/cameras.js';

const PLAIN = { position: [0, 0, 0], rotation: [0, 0, 0], scale: [1, 1, 1], quaternion: null, matrix: null };
const SETTINGS = { modes: ['move', 'rotate', 'scale'], axes: [0, 1, 2], space: 'world', step: null };
const BOUNDS = { min: [-1, -2, -3], max: [2, 1, 1] };
const FRONT = viewOf(cameraOf({ lens: LENSES.orthographic }), constraintsOf());

const factor = fc.tuple(between(0.3, 3), fc.constantFrom(1, 1, -1)).map(([size, sign]) => size * sign);
const placed = fc.record({ position: vector(3), rotation: vector(180), scale: fc.tuple(factor, factor, factor) });
const anyPose = fc.tuple(placed, fc.constantFrom('rotation', 'quaternion', 'matrix'), vector(1)).map(([given, by, [x, y, z]]) => {
  const pose = { ...PLAIN, ...given };
  const matrix = [...affineOf(pose)].flatMap((part, at) => (at % 3 < 2 ? part : [part, +(at === 11)]));
  return by === 'rotation' ? pose : by === 'matrix' ? { ...PLAIN, matrix } : { ...pose, quaternion: [x, y, z, 0.5] };
});

function worldOf(parent, pose) {
  const world = affineOf(pose);
  multiply(world, 0, parent, 0, world, 0);
  return world;
}

function inverseOf(affine) {
  const inverse = new Float64Array(12);
  invert(inverse, affine);
  return inverse;
}

/** A target where the camera looks, in a turned, stretched and perhaps mirrored parent, near the origin or far from it. */
const anyCase = fc
  .record({
    setup: anySetup,
    above: placed,
    pose: anyPose,
    pivot: fc.oneof(fc.constant([0, 0, 0]), vector(2)),
    survey: fc.constantFrom([0, 0, 0], [512345.678, 300, -5432109.876]),
    space: fc.constantFrom('world', 'local'),
  })
  .map(({ setup: { camera, constraints }, above, pose, pivot, survey, space }) => {
    const origin = add(camera.target, survey);
    const view = viewOf({ ...camera, position: add(camera.position, survey), target: origin }, constraints);
    const parent = affineOf({ ...PLAIN, ...above });
    parent.set(add(above.position, subtract(origin, transform(worldOf(parent, pose), 0, pivot))), 9);
    const handles = transformHandles({ pose, parent, pivot, origin }, { ...SETTINGS, space });
    return { view, parent, pose, pivot, origin, handles };
  });

/** Drags a handle from where one world point shows to where another does. */
function dragged(handle, view, from, to) {
  const tracker = new Tracker(new HandleView(handle, view), pixelOf(view, from));
  tracker.follow(view, pixelOf(view, to));
  return handle.edit(tracker.amounts);
}

/** Where an edit takes a world point that is fixed to the target. */
const carried = ({ parent, pose }, edit, point) =>
  transform(worldOf(parent, { ...pose, ...edit }), 0, transform(inverseOf(worldOf(parent, pose)), 0, point));

/** Those that are well in view, with the world length of a few pixels. */
const usable = ({ view, handles }, ...shapes) =>
  figuresOf(handles, view)
    .map(({ handleView }) => handleView)
    .filter(
      (handleView) => shapes.includes(handleView.handle.shape) && (handleView.handle.shape !== 'ring' || handleView.facing > 0.3),
    )
    .map(({ handle, unit }) => ({ handle, size: Math.min(unit * 40, project(view, handle.origin).depth / 20) }));

const check = (...given) => fc.assert(fc.property(...given), { numRuns: 60 });

describe("a gizmo's handles", () => {
  it('move the grabbed point to the pointer', () => {
    check(anyCase, vector(1), (given, amounts) => {
      const { view, origin } = given;
      for (const { handle, size } of usable(given, 'arrow', 'square', 'dot')) {
        const ways = handle.shape === 'dot' ? [view.right, view.up] : handle.directions;
        const from = add(origin, ways[0], size);
        const to = ways.reduce((sum, way, at) => add(sum, way, amounts[at] * size), from);
        expectNear(carried(given, dragged(handle, view, from, to), from), to, 1e-6, handle.name);
      }
    });
  });

  it('turn the grabbed spoke to the pointer, about the pivot', () => {
    check(anyCase, between(0, 7), between(0, 7), (given, ...angles) => {
      const { view, origin } = given;
      for (const { handle, size } of usable(given, 'ring')) {
        const [u, v] = new HandleView(handle, view).ringAxes;
        const [from, to] = angles.map((angle) => add(add(origin, u, Math.cos(angle) * size), v, Math.sin(angle) * size));
        const edit = dragged(handle, view, from, to);
        expectNear(normalized(subtract(carried(given, edit, from), origin)), normalized(subtract(to, origin)), 1e-5, handle.name);
        expectNear(carried(given, edit, origin), origin, 1e-6);
      }
    });
  });

  it('scale the grabbed point to the pointer, about the pivot', () => {
    check(anyCase, between(0.1, 2), (given, times) => {
      const { view, origin } = given;
      for (const { handle, size } of usable(given, 'knob', 'circle')) {
        const way = handle.shape === 'circle' ? view.up : handle.directions[0];
        const [from, to] = [1, times].map((each) => add(origin, way, each * size));
        const edit = dragged(handle, view, from, to);
        expectNear(carried(given, edit, from), to, 1e-6, handle.name);
        expectNear(carried(given, edit, origin), origin, 1e-6);
      }
    });
  });

  it('are found where they are drawn', () => {
    check(anyCase, ({ view, handles }) => {
      for (const figure of figuresOf(handles, view))
        for (const pixel of [figure.line[1], figure.head[0]].filter(Boolean))
          expect(figureAt([figure], pixel, 0.01)).to.equal(figure);
    });
  });

  it('give only finite values, with an axis at the eye, a scale of 0 and the pointer anywhere', () => {
    const pixel = fc.oneof(fc.constant([150, 100]), fc.tuple(between(-3000, 3000), between(-3000, 3000)));
    const slight = fc.constantFrom(0, 1e-300, 1e-12, 1e-6, 0.01);
    const lens = fc.constantFrom([{}, false], ...Object.values(LENSES));
    check(lens, slight, pixel, pixel, fc.constantFrom(0, 1), (lens, off, from, to, size) => {
      const view = viewOf(cameraOf({ lens, position: [off, 0, 10] }), constraintsOf());
      const subject = {
        pose: { ...PLAIN, scale: [size, 1, size] },
        parent: affineOf(PLAIN),
        pivot: [0, 0, 0],
        origin: [0, 0, 0],
      };
      const cutting = { world: affineOf(PLAIN), bounds: BOUNDS, planes: [0, 0, 1, 0], anchor: [0, 0, 0] };
      for (const handle of [...transformHandles(subject, SETTINGS), ...sectionOf(cutting, SETTINGS).handles]) {
        const handleView = new HandleView(handle, view);
        const tracker = new Tracker(handleView, from);
        tracker.follow(view, to);
        const drawn = figuresOf([handle], view).flatMap(({ line, head }) => [line, head]);
        const edits = [tracker.amounts, nudgeOf(handleView, [1, 0]), nudgeOf(handleView, [0, 1])].map(handle.edit);
        expect([drawn, edits.map(Object.values)].flat(4).every(Number.isFinite), handle.name).to.equal(true);
      }
    });
  });

  it('have none in a flattened parent', () => {
    const parent = affineOf({ ...PLAIN, scale: [1, 0, 1] });
    expect(transformHandles({ pose: PLAIN, parent, pivot: [0, 0, 0], origin: [0, 0, 0] }, SETTINGS)).to.deep.equal([]);
  });

  it('write round numbers in steps, count whole turns, and never scale to 0', () => {
    const subject = { pose: PLAIN, parent: affineOf(PLAIN), pivot: [0, 0, 0], origin: [0, 0, 0] };
    const named = (name, step) => transformHandles(subject, { ...SETTINGS, step }).find((handle) => handle.name === name);
    expect(dragged(named('Move along X', 0.1), FRONT, [1, 0, 0], [1.32, 1, 0])).to.deep.equal({ position: [0.3, 0, 0] });
    expect(named('Rotate about Y', 15).edit([120])).to.deep.equal({ rotation: [0, 120, 0] });
    expect(dragged(named('Scale along X', 0.25), FRONT, [1, 0, 0], [-2, 0, 0])).to.deep.equal({ scale: [0.25, 1, 1] });
    const tracker = new Tracker(new HandleView(named('Rotate about Z', 15), FRONT), pixelOf(FRONT, [1, 0, 0]));
    for (let angle = 1; angle < 8.5; angle++) tracker.follow(FRONT, pixelOf(FRONT, [Math.cos(angle), Math.sin(angle), 0]));
    expect(tracker.amounts).to.deep.equal([465]);
  });

  it('find angles for any axes, at the poles too', () => {
    check(vector(180), fc.constantFrom(null, 90, -90), vector(400), ([x, y, z], pole, near) => {
      const axes = axesOf({ ...PLAIN, rotation: [x, pole ?? y, z] });
      expectNear(axesOf({ ...PLAIN, rotation: anglesOf(axes, near) }).flat(), axes.flat(), 1e-8);
    });
  });
});

describe('the handles of a cut', () => {
  const cuttingOf = ({ parent, pose, pivot }, planes) => ({
    world: worldOf(parent, pose),
    bounds: BOUNDS,
    planes,
    anchor: pivot,
  });
  const lonePlane = (given, normal) => cuttingOf(given, [...normal, dot(normal, given.pivot)]);
  const anyNormal = vector(2).filter((normal) => Math.hypot(...normal) > 0.1);

  it('slide a plane, with its grip under the pointer', () => {
    check(anyCase, anyNormal, between(-1, 1), (given, normal, amount) => {
      const cutting = lonePlane(given, normal);
      for (const { handle, size } of usable({ ...given, ...sectionOf(cutting, SETTINGS) }, 'grip')) {
        fc.pre(new HandleView(handle, given.view).shown(handle.directions[0]) > 0.2);
        const to = add(handle.origin, handle.directions[0], amount * size);
        const { clip } = dragged(handle, given.view, handle.origin, to);
        expectNear(sectionOf({ ...cutting, planes: clip }, SETTINGS).handles[0].origin, to, 1e-6);
      }
    });
  });

  it('tilt a plane about its grip, towards the pointer', () => {
    check(anyCase, anyNormal, between(-1, 1), (given, normal, amount) => {
      const cutting = lonePlane(given, normal);
      for (const { handle, size } of usable({ ...given, ...sectionOf(cutting, SETTINGS) }, 'ring')) {
        const from = add(handle.origin, handle.directions[0], size);
        const to = add(from, handle.directions[1], amount * size);
        const { clip } = dragged(handle, given.view, from, to);
        const [grip] = sectionOf({ ...cutting, planes: clip }, SETTINGS).handles;
        expectNear(grip.origin, handle.origin, 1e-6);
        expectNear(grip.directions[0], normalized(subtract(to, handle.origin)), 1e-5);
      }
    });
  });

  it('start as a box that cuts nothing, whose faces cannot cross', () => {
    const planes = planesAround(BOUNDS, [0, 1, 2]);
    const { faces, handles } = sectionOf({ world: affineOf(PLAIN), bounds: BOUNDS, planes, anchor: [0, 0, 0] }, SETTINGS);
    expect(faces.map(({ corners }) => corners.length)).to.deep.equal([4, 4, 4, 4, 4, 4]);
    expectNear(handles[0].origin, [2 + 0.02 * distance(BOUNDS.min, BOUNDS.max), -0.5, -1], 1e-9);
    const { clip } = handles[0].edit([-100]);
    expect(clip[3] + clip[7]).to.be.within(1e-4, 0.01);
    expect(planesAround(BOUNDS, [1]).slice(0, -1)).to.deep.equal([0, 1, 0]);
  });
});

describe("a sketch's segments", () => {
  it('keep their direction and their line when they pass behind the eye', () => {
    check(anySetup, vector(1), ({ camera, constraints }, aside) => {
      const view = viewOf(camera, constraints);
      const seen = add(view.eye, view.forward, 5);
      fc.pre(project(view, seen).visible && Math.hypot(...cross(aside, view.forward)) > 0.1);
      const way = add(scale(view.forward, -3), aside);
      const [start, end, ...more] = pixelsOf(view, [seen, add(seen, way, 50)]);
      const heading = (pixel) => normalized([pixel[0] - start[0], pixel[1] - start[1], 0]);
      expectNear(start, pixelOf(view, seen), 1e-6);
      expectNear(heading(end), heading(pixelOf(view, add(seen, way, 0.1))), 1e-6);
      expect(more).to.deep.equal([]);
    });
  });
});
