import { expect } from 'chai';
import fc from 'fast-check';
import { rayThrough } from '../../src/camera/view.js';
import { Geometry } from '../../src/geometry/geometry.js';
import * as primitives from '../../src/geometry/primitives.js';
import { AFFINE, normalized, setEuler } from '../../src/math/affine.js';
import { add, cross, dot, scale, subtract } from '../../src/math/vectors.js';
import { RowBoxes } from '../../src/occlusion/items.js';
import { Occluders } from '../../src/occlusion/occluders.js';
import { DepthPyramid } from '../../src/occlusion/pyramid.js';
import { Raster } from '../../src/occlusion/raster.js';
import { Screen } from '../../src/occlusion/screen.js';
import { Sight } from '../../src/occlusion/sight.js';
import { Viewer } from '../../src/occlusion/viewer.js';
import { TRANSFORM } from '../../src/scene/changes.js';
import { Store } from '../../src/scene/store.js';
import { ROOT } from '../../src/scene/tree.js';
import { seededRandom } from '../bench/contenders/common.js';
import { createBuilding } from '../support/building.js';

function viewOf(eye, way, { orthographic = false, mirrored = false, near = 0.1 } = {}) {
  const forward = normalized(way);
  const right = normalized(cross(forward, [0, 1, 0]));
  const half = orthographic ? 4 : 0.6;
  const lens = { window: { left: -half, right: half * 1.5, bottom: -half, top: half }, near, far: 100, orthographic };
  return { eye, forward, up: cross(right, forward), right: scale(right, mirrored ? -1 : 1), ...lens, width: 1000, height: 800 };
}

function createWorld() {
  const store = new Store();
  const changes = store.watch();
  const rows = new RowBoxes(store);
  const occluders = new Occluders(store, rows);
  const move = (row, position, size = [1, 1, 1], turns = [0, 0, 0]) => {
    setEuler(store.local, row * AFFINE, ...turns);
    for (let part = 0; part < 9; part++) store.local[row * AFFINE + part] *= size[Math.floor(part / 3)];
    store.local.set(position, row * AFFINE + 9);
    store.touch(row, TRANSFORM);
    return row;
  };
  const place = (geometry, ...where) => {
    const row = store.add(ROOT);
    store.setContent(row, geometry);
    return move(row, ...where);
  };
  const sync = () => {
    store.update();
    rows.sync(changes);
    changes.clear();
  };
  const look = (view, width = view.width, height = view.height) => {
    sync();
    rows.refit();
    const screen = new Screen(view, width, height);
    occluders.draw(new Raster(screen), () => true);
    return Sight.find(screen, rows);
  };
  const settle = async (view) => {
    for (let frame = 0; frame < 2; frame++) look(view);
    await Promise.all([...rows.building, occluders.preparing]);
  };
  /** In how many of so many frames a viewer has a sight. */
  const countSights = (view, frames) => {
    const viewer = new Viewer(occluders);
    sync();
    rows.refit();
    return Array.from({ length: frames }, () => viewer.look(view, view.width, view.height, () => true)).filter(Boolean).length;
  };
  return { store, move, place, look, settle, countSights };
}

/** Every triangle in the world, wound as the GPU takes it. */
function trianglesOf(store) {
  const all = [];
  for (let row = 0; row < store.size; row++) {
    if (!store.content[row]) continue;
    const { positions, indices } = store.content[row];
    const m = store.contentMatrix(row, new Float64Array(AFFINE));
    const [x, y, z, origin] = [0, 3, 6, 9].map((at) => [...m.subarray(at, at + 3)]);
    const corner = (at) =>
      [x, y, z].reduce((sum, axis, part) => add(sum, scale(axis, positions[indices[at] * 3 + part])), origin);
    for (let at = 0; at < indices.length; at += 3) {
      const [a, b, c] = [corner(at), corner(at + 1), corner(at + 2)];
      const [u, v] = dot(cross(x, y), z) > 0 ? [subtract(b, a), subtract(c, a)] : [subtract(c, a), subtract(b, a)];
      all.push({ row, a, u, v, both: store.style[row].doubleSided });
    }
  }
  return all;
}

/** The row that a pixel shows, and the depth there, by Möller and Trumbore's test. */
function trace(triangles, view, x, y) {
  const { origin, direction } = rayThrough(view, x, y);
  const { near, far, orthographic } = view;
  let nearest = { depth: 0 };
  for (const { row, a, u, v, both } of triangles) {
    const p = cross(direction, v);
    const size = dot(u, p);
    if (!both && size <= 0) continue;
    const offset = subtract(origin, a);
    const q = cross(offset, u);
    const [s, t] = [dot(offset, p) / size, dot(direction, q) / size];
    if (!(s >= 0 && t >= 0 && s + t <= 1)) continue;
    const distance = (dot(v, q) / size) * dot(direction, view.forward) + (orthographic ? near : 0);
    const depth = ((far - distance) / (far - near)) * (orthographic ? 1 : near / distance);
    if (distance >= near && depth > nearest.depth) nearest = { row, depth };
  }
  return nearest;
}

const AHEAD = viewOf([0, 0, 0], [0, 0, -1]);

describe('occlusion', () => {
  it('answers from its pyramid as a look at each cell would', () => {
    const upTo = (max) => fc.tuple(fc.nat(max), fc.nat(max)).map((ends) => ends.sort((a, b) => a - b));
    fc.assert(
      fc.property(fc.array(fc.nat(37 * 21 - 1), { maxLength: 6 }), upTo(36), upTo(20), (holes, [left, right], [top, bottom]) => {
        const pyramid = new DepthPyramid(37, 21);
        pyramid.levels[0].depths.fill(0.75);
        for (const hole of holes) pyramid.levels[0].depths[hole] = 0.25;
        pyramid.reduce({ left: 0, top: 0, right: 36, bottom: 20 });
        const isInside = (hole) => hole % 37 >= left && hole % 37 <= right && hole >= top * 37 && hole < (bottom + 1) * 37;
        expect(pyramid.admits({ left, top, right, bottom }, 0.5)).to.equal(holes.some(isInside));
      }),
    );
  });

  it('never claims a depth that a ray does not meet, nor hides a row that one does', () => {
    const random = seededRandom();
    const within = (reach) => [0, 0, 0].map(() => (random() * 2 - 1) * reach);
    const walls = createBuilding(1, 1, random).parts.filter(({ mesh }) => mesh.paint === 'wall');
    const shapes = [primitives.box(), primitives.plane(), primitives.pyramid(), new Geometry(walls[0].mesh)];
    let [claimed, hidden] = [0, 0];
    for (let run = 0; run < 60; run++) {
      const { store, place, look } = createWorld();
      const far = run % 5 ? [0, 0, 0] : [4e6, 0, -3e6];
      for (let index = 0; index < 16; index++) {
        const size = within(index < 4 ? 12 : 1).map((side) => side / (index % 4 === 3 ? 4 : 1));
        const row = place(shapes[index % 4], add(far, within(5)), size, run % 4 ? within(180) : [0, 0, 0]);
        store.setStyle(row, { doubleSided: random() < 0.3 });
      }
      const eye = within(6);
      const view = viewOf(add(far, eye), subtract(within(1), eye), {
        orthographic: run % 3 === 0,
        mirrored: run % 2 === 0,
        near: 0.05 + random(),
      });
      const sight = look(view, 100, 80);
      const triangles = trianglesOf(store);
      const { depths, columns, rows } = sight.screen.pyramid.levels[0];
      for (let ray = 0; ray < 300; ray++) {
        const [x, y] = [random(), random()];
        const { row, depth } = trace(triangles, view, x * view.width, y * view.height);
        const claim = depths[Math.floor(y * rows) * columns + Math.floor(x * columns)];
        if (claim > depth * (1 + 1e-6) || (row && sight.hides(row)))
          expect.fail(`run ${run}: ${claim} over ${depth}, row ${row}`);
        claimed += claim > depth * 0.8;
      }
      hidden += sight.screen.covered;
    }
    expect(claimed).to.be.above(6000);
    expect(hidden).to.be.above(50);
  });

  it('sees through a slit of any width, and not through a wall with none', () => {
    for (const gap of [-0.2, 1e-4, 0.01]) {
      const { place, look } = createWorld();
      for (const side of [-1, 1]) place(primitives.plane(), [side * (5 + gap / 2), 0, -3], [10, 1, 10], [90, 0, 0]);
      const behind = place(primitives.box(), [0, 0, -8]);
      expect(look(AHEAD).hides(behind), `a gap of ${gap}`).to.equal(gap < 0);
    }
  });

  it('hides the floors above, though they pass the eye', () => {
    const { place, look } = createWorld();
    const floors = [-1.5, 1.5, 4.5, 7.5, -4.5].map((y) => place(primitives.box(), [0, y, 0], [150, 0.2, 150], [0, 30, 0]));
    place(primitives.box(), [0, 0, -20], [100, 3, 0.2]);
    const sight = look(AHEAD);
    expect(floors.map((row) => sight.hides(row))).to.deep.equal([false, false, true, true, true]);
  });

  it('finds the walls in a mesh that joins a whole building', async () => {
    const parts = createBuilding(2, 1, seededRandom()).parts.filter(({ turn }) => !turn);
    const positions = parts.flatMap(({ mesh, position }) =>
      [...mesh.indices].flatMap((vertex) => add(mesh.positions.subarray(vertex * 3), position)),
    );
    const { place, look, settle } = createWorld();
    const whole = place(new Geometry({ positions: new Float32Array(positions) }), [0, 0, 0]);
    const [here, upstairs] = [1, 4].map((y) => place(primitives.box(), [2, y, 1], [0.2, 0.2, 0.2]));
    const view = viewOf([2, 1.6, 4.5], [0, 0.2, -1]);
    expect(look(view).hides(upstairs)).to.equal(false);
    await settle(view);
    expect([whole, here, upstairs].map((row) => look(view).hides(row))).to.deep.equal([false, false, true]);
  });

  it('follows rows that move, before and after its hierarchy is built', async () => {
    const { place, move, look, settle } = createWorld();
    const wall = place(primitives.box(), [0, 0, -5], [20, 20, 0.2]);
    const crowd = Array.from({ length: 400 }, (_, at) =>
      place(primitives.box(), [(at % 20) / 4 - 2, 0, -9 - at / 20], [0.2, 0.2, 0.2]),
    );
    const shown = (sight = look(AHEAD)) => crowd.filter((row) => !sight.hides(row));
    for (const row of crowd.slice(0, 2)) {
      move(row, [0, 0, -3], [0.2, 0.2, 0.2]);
      expect(shown()).to.deep.equal([row]);
      move(row, [0, 0, -9], [0.2, 0.2, 0.2]);
      await settle(AHEAD);
      expect(shown()).to.deep.equal([]);
    }
    move(wall, [0, 0, -50], [20, 20, 0.2]);
    expect(shown().length).to.be.above(350);
  });

  it('tests about as many boxes among ten times the rows', async () => {
    const tests = [];
    for (const side of [8, 26]) {
      const { store, place, look, settle } = createWorld();
      for (let at = 0; at < side * side * 3; at++) {
        const [x, z] = [(Math.floor(at / 3) % side) * 4, Math.floor(at / 3 / side) * 4];
        place(
          primitives.box(),
          ...[
            [
              [x + 2, 0, z],
              [4.2, 9, 0.2],
            ],
            [
              [x, 0, z + 2],
              [0.2, 9, 4.2],
            ],
            [[x + 2, 0, z + 2]],
          ][at % 3],
        );
      }
      const view = viewOf([0.5, 1, 0.5], [1, 0, 1]);
      await settle(view);
      const sight = look(view);
      expect(store.content.filter((content, row) => content && !sight.hides(row)).length).to.be.below(10);
      tests.push(sight.screen.tests);
    }
    expect(tests[1]).to.be.below(tests[0] * 3);
  });

  it('gives up where little is hidden', () => {
    const { place, look } = createWorld();
    place(primitives.box(), [0, -2, -20], [60, 0.2, 60]);
    for (let at = 0; at < 3000; at++) place(primitives.box(), [(at % 50) / 5 - 5, 0, -20 - at / 500], [0.1, 0.1, 0.1]);
    expect(look(AHEAD)).to.equal(undefined);
  });

  it('searches at every frame while that spares triangles, and seldom while they are in sight or out of view', () => {
    const [hidden, inSight, outOfView] = [-30, -8, 30].map((z) => {
      const { place, countSights } = createWorld();
      place(primitives.box(), [0, 0, -10], [60, 60, 0.2]);
      for (let at = 0; at < 400; at++) place(primitives.sphere(), [(at % 20) / 5 - 2, at / 200, z], [0.1, 0.1, 0.1]);
      return countSights(AHEAD, 150);
    });
    expect(hidden).to.equal(150);
    expect(Math.max(inSight, outOfView)).to.be.below(100);
  });
});
