import { expect } from 'chai';
import fc from 'fast-check';
import { hierarchyOf } from '../../src/picking/triangles.js';
import '../support/fonts.js';
import { ABOVE, expectNear, FRONT, mount, pixelsOf } from '../support/scene.js';

const LENSES = [
  'fov="50"',
  'width="1.4" height="1" near="1"',
  'frustum="-0.3 0.7 -0.6 0.4" near="1"',
  'projection="orthographic" width="12" height="10"',
  'projection="orthographic" frustum="-4 7 -6 4"',
];
const ids = (elements) => elements.map(({ id }) => id).join(' ');
const minus = (a, b) => a.map((part, axis) => part - b[axis]);
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];

/** Each shape's triangles in the world. */
const trianglesOf = (shapes) =>
  shapes.flatMap((element) => {
    const { positions, indices } = element.geometry();
    const corners = [...indices].map((index) => element.toWorld(positions.subarray(index * 3, index * 3 + 3)));
    return Array.from({ length: corners.length / 3 }, (_, face) => ({ element, corners: corners.slice(face * 3, face * 3 + 3) }));
  });

/** By meeting each triangle's plane, then asking which side of each edge that point is on. */
const bruteForce = (triangles, { origin, direction }) =>
  triangles
    .flatMap(({ element, corners }) => {
      const normal = cross(minus(corners[1], corners[0]), minus(corners[2], corners[0]));
      const distance = dot(minus(corners[0], origin), normal) / dot(direction, normal);
      const point = origin.map((part, axis) => part + direction[axis] * distance);
      const inside = corners.every(
        (corner, at) => dot(cross(minus(corners[(at + 1) % 3], corner), minus(point, corner)), normal) >= 0,
      );
      return inside && distance > 0 ? [{ element, distance }] : [];
    })
    .sort((a, b) => a.distance - b.distance);

describe('picking', () => {
  const triple = (min, max) =>
    fc.tuple(...Array(3).fill(fc.noBias(fc.integer({ min: min * 997, max: max * 997 }).map((n) => n / 997))));
  const placing = fc.record({
    position: triple(-3, 3),
    rotation: triple(0, 360),
    scale: triple(1, 3),
    flip: fc.noBias(fc.boolean()),
  });

  for (const lens of LENSES) {
    it(`equals a brute-force cast and the pixel drawn, in both hands, with ${lens}`, async () => {
      const tags = ['box', 'pyramid', 'cone', 'box', 'cylinder', 'pyramid'];
      const markup = tags.map((tag, index) => `<d3-${tag} unlit color="rgb(${(index + 1) * 40} 0 0)"></d3-${tag}>`).join('');
      const scene = await mount(`<d3-camera ${lens} position="4 5 11" target="0 0 0"></d3-camera>${markup}`, {
        attributes: 'no-antialias',
      });
      const shapes = [...scene.children].slice(1);
      for (const hand of ['right', 'left']) {
        scene.camera.setAttribute('handedness', hand);
        await fc.assert(
          fc.asyncProperty(fc.tuple(...tags.map(() => placing)), async (placings) => {
            placings.forEach(({ flip, scale: [x, y, z], ...rest }, at) =>
              Object.assign(shapes[at], rest, { scale: [flip ? -x : x, y, z] }),
            );
            const pixels = await pixelsOf(scene);
            const triangles = trianglesOf(shapes);
            const drawnAt = (x, y) => shapes[pixels.at(x, y)[0] / 40 - 1];
            let [hits, unlike] = [0, 0];
            for (let at = 0; at < 10_000; at += 37) {
              const [x, y] = [(at % 100) + 0.5, Math.floor(at / 100) + 0.5];
              const hit = scene.pick(x, y);
              const expected = bruteForce(triangles, scene.camera.ray(x, y));
              expect(hit?.element === expected[0]?.element).to.equal(true);
              expect(scene.pickAll(x, y).length).to.equal(expected.length);
              if (hit) expectNear(hit.distance, expected[0].distance, 1e-7);
              hits += +!!hit;
              unlike += +(hit?.element !== drawnAt(x, y));
            }
            expect(hits).to.be.above(5);
            // The rasteriser snaps corners to a fraction of a pixel, so a centre right on an edge may go either way.
            expect(unlike).to.be.at.most(3);
          }),
          { numRuns: 2, endOnFailure: true },
        );
      }
    });
  }

  it('gives the point, normal, distance, face and uv, far from the origin too', async () => {
    const scene = await mount(`<d3-group position="1e7 0 0">${FRONT}<d3-box size="4"></d3-box></d3-group>`);
    const { point, normal, uv, faceIndex, index, part } = scene.pick(60, 45);
    expectNear([...point, ...normal, ...uv], [1e7 + 1, 0.5, 2, 0, 0, 1, 0.75, 0.375], 1e-6);
    expect([Number.isInteger(faceIndex), index, part]).to.deep.equal([true, null, null]);
    expect(scene.pickAll({ origin: [1e7, 0, 9], direction: [0, 0, -5] }).map((hit) => hit.distance)).to.deep.equal([7, 11]);
  });

  it('names what is wrong with its arguments', async () => {
    const scene = await mount('');
    expect(() => scene.pick(NaN, 1)).to.throw(TypeError, /pick: x is NaN/);
    expect(() => scene.pickAll(1)).to.throw(TypeError, /pickAll: y is undefined/);
    expect(() => scene.pick({ origin: [0, 0], direction: [0, 0, 1] })).to.throw(TypeError, /origin is \[0, 0\]/);
    expect(() => scene.pick({ origin: [0, 0, 0], direction: [0, 0, 0] })).to.throw(RangeError, /direction/);
    expect(() => scene.pickRegion({ x: 0, y: 0, width: 5 })).to.throw(TypeError, /height is undefined/);
  });

  it('leaves out what near and far cut off', async () => {
    for (const lens of ['', 'projection="orthographic" height="10"']) {
      const boxes = [9, 5, -9].map((z) => `<d3-box id="z${z}" position="0 0 ${z}"></d3-box>`).join('');
      const scene = await mount(`<d3-camera ${lens} position="0 0 10" target="0 0 0" near="2" far="12"></d3-camera>${boxes}`);
      expect(ids(scene.pickAll(50, 50).map((hit) => hit.element))).to.equal('z5 z5');
      expect(ids(scene.pickRegion({ x: 0, y: 0, width: 100, height: 100 }))).to.equal('z5');
    }
  });

  it('leaves out what lies on top but beyond far, and hits what is scaled flat', async () => {
    const scene = await mount(FRONT);
    scene.camera.far = 50;
    scene.insertAdjacentHTML(
      'beforeend',
      `<d3-line occlude="none" points="-4 3 4, 4 3 -4"></d3-line><d3-billboard occlude="none" position="0 0 -3"></d3-billboard>
      <d3-group position="0 -3 1" scale="1 1 0"><d3-sphere size="2"></d3-sphere></d3-group>`,
    );
    const tags = [scene.pick(30, 20), scene.pick(70, 20), scene.pick(50, 50), scene.pick(50, 80)].map(
      (hit) => hit?.element.localName,
    );
    expect(tags).to.deep.equal(['d3-line', undefined, undefined, 'd3-sphere']);
    scene.remove();
  });

  it('passes through what is hidden or has pick-mode none, but not through what is clear', async () => {
    const scene = await mount(
      `${FRONT}<d3-group id="g"><d3-box id="a" position="0 0 3"></d3-box></d3-group><d3-box id="b"></d3-box>`,
    );
    const [group, a] = scene.querySelectorAll('#g, #a');
    const after = (change) => (change(), scene.pick(50, 50).element.id);
    expect(after(() => (group.hidden = true))).to.equal('b');
    expect(after(() => ((group.hidden = false), (a.opacity = 0)))).to.equal('a');
    expect(after(() => (a.pickMode = 'none'))).to.equal('b');
    expect(after(() => (a.pickMode = 'parent'))).to.equal('g');
    expect(after(() => (group.pickMode = 'none'))).to.equal('b');
  });

  it('gives a tie to what is drawn on top', async () => {
    const scene = await mount(`${ABOVE}<d3-plane id="a" size="4"></d3-plane><d3-plane id="b" size="3"></d3-plane>`);
    expect(scene.pick(52, 55).element.id).to.equal('b');
    scene.querySelector('#a').opacity = 0.5;
    expect(scene.pick(52, 55).element.id).to.equal('a');
  });

  it('drops what is cut away, and hits the face of the cut', async () => {
    const scene = await mount(`${FRONT}<d3-box id="cut" size="8" clip="1 0 0 2, 0 0 1 1"></d3-box>`);
    expect([scene.pick(80, 50), scene.pickRegion({ x: 75, y: 0, width: 20, height: 99 })]).to.deep.equal([null, []]);
    const { point, normal } = scene.pick(40, 50);
    expectNear([...point, ...normal], [-1, 0, 1, 0, 0, 1]);
    expect(scene.pickAll(40, 50).map((hit) => hit.point[2])).to.deep.equal([-4]);
  });

  it('leaves what is cut away out of a region, whatever its kind, and keeps what lies in the plane', async () => {
    const scene = await mount(FRONT);
    const spanning = [
      '<d3-line points="-4 0 0, 4 0 0"></d3-line>',
      '<d3-billboard size="8 1"></d3-billboard>',
      '<d3-text size="2">Hello there</d3-text>',
      '<d3-decal rotation="90 0 0" size="8 1"></d3-decal>',
      '<d3-instances positions="-3 0 0, 3 0 0"><d3-billboard size="10px"></d3-billboard></d3-instances>',
    ];
    for (const markup of spanning) {
      scene.innerHTML = `${FRONT}<d3-box size="9 9 1" position="0 0 -2" pick-mode="none"></d3-box>
        <d3-group clip="1 0 0 0, 0 0 1 0">${markup}</d3-group>`;
      const counts = [10, 70].map((x) => scene.pickRegion({ x, y: 40, width: 20, height: 20 }).length);
      expect(counts, markup).to.deep.equal([1, 0]);
    }
    scene.remove();
  });

  it('finds the shapes whose surface touches a region, whichever way it was dragged', async () => {
    const scene = await mount(`${FRONT}<d3-sphere id="ball" size="6"></d3-sphere><d3-box id="behind" position="0 0 -9"></d3-box>
      <d3-box pick-mode="none"></d3-box><d3-box id="corner" position="4 4 0"></d3-box>`);
    expect(ids(scene.pickRegion({ x: 20, y: 20, width: 6, height: 6 }))).to.equal('');
    expect(ids(scene.pickRegion({ x: 49, y: 49, width: 2, height: 2 }))).to.equal('ball behind');
    expect(ids(scene.pickRegion({ x: 99, y: 35, width: -35, height: -34 }))).to.equal('ball corner');
  });

  it('follows shapes that are added, moved and removed, a few or all at once', async () => {
    const scene = await mount(ABOVE);
    const places = new Map();
    const put = (box, cell) => {
      places.set(box, cell);
      box.position = [(cell % 20) * 2, 0, Math.floor(cell / 20) * 2];
    };
    for (let round = 0; round < 12; round++) {
      for (let added = 0; added < (round % 3 ? 2 : 60); added++)
        put(scene.appendChild(document.createElement('d3-box')), 400 + places.size);
      [...places.keys()].forEach((box, at) => (round % 2 || at === round) && put(box, (at * 7 + round) % 400));
      scene.children[1 + round].remove();
      for (const [box, cell] of places) {
        const found = scene.pickAll({ origin: [(cell % 20) * 2, 5, Math.floor(cell / 20) * 2], direction: [0, -1, 0] });
        expect(found.some((hit) => hit.element === box)).to.equal(box.isConnected);
      }
    }
  });

  it('picks a large mesh alike before and after its hierarchy is built', async () => {
    const scene = await mount(`${ABOVE}<d3-mesh></d3-mesh>`);
    const mesh = scene.lastChild;
    const corner = (x, z) => [x / 20 - 5, x / 100 + z / 200, z / 20 - 5];
    mesh.positions = Array.from({ length: 200 * 200 }, (_, cell) => [cell % 200, Math.floor(cell / 200)]).flatMap(([x, z]) =>
      [
        [x, z],
        [x, z + 1],
        [x + 1, z],
        [x + 1, z],
        [x, z + 1],
        [x + 1, z + 1],
      ].flatMap((at) => corner(...at)),
    );
    const first = scene.pick(31.3, 77.1);
    expectNear(first.point[1], 0.626 + 0.771, 1e-5);
    await hierarchyOf(scene.sceneHost.store.content[mesh.storeRow]).prepare();
    expect(scene.pick(31.3, 77.1)).to.deep.equal(first);
    expect(scene.pickRegion({ x: 31, y: 77, width: 0.1, height: 0.1 })).to.have.length(1);
  });
});
