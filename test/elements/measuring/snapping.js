// Picks answer at once, so these wait for no picture.
import { expect } from 'chai';
import fc from 'fast-check';
import { outlinesOf, prepareSnapping } from '../../../src/snapping/meshes.js';
import { binaryStl, Gltf } from '../../support/models.js';
import { drilledPlate } from '../../support/plates.js';
import { expectNear, fixture } from '../../support/scene.js';

const CAMERA = '<d3-camera position="2 3 4" target="0 0 0"></d3-camera>';

const sceneOf = (markup, camera = CAMERA) =>
  fixture(`<d3-scene style="width:600px;height:600px">${camera}${markup}</d3-scene>`).firstChild;

function plateIn(scene, options) {
  return Object.assign(scene.querySelector('d3-mesh'), drilledPlate(options));
}

/** Aims a little way off a world point. */
function snapNear(scene, point, [dx, dy] = [3, -2]) {
  const { x, y } = scene.camera.project(point);
  return scene.pick(x + dx, y + dy, { snap: true });
}

function expectSnap(scene, point, snap, { radius = null, off, tolerance = 1e-6 } = {}) {
  const hit = snapNear(scene, point, off);
  expect(hit?.snap, `at ${point}`).to.equal(snap);
  expectNear(hit.point, point, tolerance, snap);
  if (radius === null) expect(hit.radius).to.equal(null);
  else expectNear(hit.radius, radius, tolerance, 'radius');
  return hit;
}

const kindAt = (scene, point) => snapNear(scene, point, [0, 0])?.snap ?? null;

describe('pick with snap', () => {
  it("takes a box's corners and edges, and not its diagonals", () => {
    const scene = sceneOf('<d3-box size="2 1 1"></d3-box>');
    expect(expectSnap(scene, [1, 0.5, 0.5], 'vertex').element).to.equal(scene.lastChild);
    const edge = snapNear(scene, [0.2, 0.5, 0.5]);
    expect(edge.snap).to.equal('edge');
    expectNear(edge.point.slice(1), [0.5, 0.5]);
    expectSnap(scene, [0, 0, 0.5], 'face', { off: [0, 0] });
    expect(scene.pick(300, 300)).to.include({ snap: null, radius: null, center: null });
    expect(scene.pick(5, 5, { snap: true })).to.equal(null);
    expect(() => scene.pick({ origin: [0, 0, 5], direction: [0, 0, -1] }, 0, { snap: true })).to.throw(TypeError, 'pixels');
  });

  it('reaches 10 pixels, off the silhouette too', () => {
    const scene = sceneOf('<d3-box></d3-box>');
    const { x, y } = scene.camera.project([-0.5, 0.5, -0.5]);
    expect(scene.pick(x, y - 9.5)).to.equal(null);
    expectSnap(scene, [-0.5, 0.5, -0.5], 'vertex', { off: [0, -9.5] });
    expect(scene.pick(x, y - 10.5, { snap: true })).to.equal(null);
  });

  it('gives the true centres and radii of round primitives', () => {
    let scene = sceneOf('<d3-cylinder size="1.5 1 1.5"></d3-cylinder>');
    expectNear(expectSnap(scene, [0, 0.5, 0], 'center', { radius: 0.75 }).normal, [0, 1, 0], 1e-6);
    const rim = expectSnap(scene, [0, 0.5, 0.75], 'edge', { radius: 0.75, off: [0, 0] });
    expectNear(rim.center, [0, 0.5, 0], 1e-6);
    expect(kindAt(scene, [0, -0.5, 0])).to.equal('face');
    scene.lastChild.size = [2, 1, 1];
    expectSnap(scene, [0, 0.5, 0], 'center');

    scene = sceneOf('<d3-cone></d3-cone><d3-sphere position="1.5 0 0"></d3-sphere>');
    expectSnap(scene, [0, 0.5, 0], 'vertex');
    expectSnap(scene, [0, -0.5, 0.5], 'edge', { radius: 0.5, off: [0, 0] });
    expect(kindAt(scene, [1.5, 0.5, 0])).to.equal('face');
  });

  it("keeps a hexagon's corners and a gable's, and finds arcs between straight sides", () => {
    const corners = [0, 1, 2, 3, 4, 5].map((at) => [Math.cos((at * Math.PI) / 3), Math.sin((at * Math.PI) / 3)]);
    const scene = sceneOf(`<d3-extrude height="0.5" path="M${corners.join('L')}Z"></d3-extrude>`);
    const shape = scene.lastChild;
    const top = shape.getBounds().max[1];
    for (const [x, z] of corners) expectSnap(scene, [x, top, z], 'vertex');
    expect(kindAt(scene, [0, top, 0])).to.equal('face');

    shape.path = 'M-1 -1H1V0.8L0 1L-1 0.8Z';
    expectSnap(scene, [0, top, 1], 'vertex');

    shape.path = 'M-0.7 -1H0.7A0.3 0.3 0 0 1 1 -0.7V0.5A0.5 0.5 0 0 1 0.5 1H-1V-0.7A0.3 0.3 0 0 1 -0.7 -1Z';
    expectSnap(scene, [0.7, top, -0.7], 'center', { radius: 0.3 });
    expectSnap(scene, [0.5, top, 0.5], 'center', { radius: 0.5 });
    expectSnap(scene, [-1, top, 1], 'vertex');
    expect(snapNear(scene, [0, top, 1])).to.include({ snap: 'edge', radius: null });

    shape.path = 'M-1 0A1 0.7 0 0 0 1 0A1 0.7 0 0 0 -1 0Z';
    for (const [x, z] of corners) expect(snapNear(scene, [x, top, z * 0.7])).to.include({ snap: 'edge', radius: null });
  });

  it('is exact on a faceted hole under any transform, lens and hand, at survey coordinates too', () => {
    const between = (min, max) => fc.integer({ min: min * 1000, max: max * 1000 }).map((value) => value / 1000);
    const cases = fc.record({
      facets: fc.constantFrom(16, 24, 64, 720),
      radius: between(0.15, 0.4),
      position: fc.constantFrom('0 0 0', '3 -7 11', '512345.678 312.5 -5412345.678'),
      rotation: fc.tuple(between(-180, 180), between(-180, 180), between(-180, 180)),
      size: fc.constantFrom(0.01, 1, 37.3, 1000),
      mirror: fc.constantFrom(1, -1),
      eye: fc.tuple(between(-1, 1), between(1.5, 2), between(-1, 1)),
      lens: fc.constantFrom('fov="30"', 'fov="60"', 'projection="orthographic"'),
      hand: fc.constantFrom('right', 'left'),
      off: fc.tuple(between(-6, 6), between(-6, 6)),
    });
    const check = ({ facets, radius, position, rotation, size, mirror, eye, lens, hand, off }) => {
      const placed = `position="${position}" rotation="${rotation}" scale="${size * mirror} ${size} ${size}"`;
      const scene = sceneOf(`<d3-mesh ${placed}></d3-mesh>`, `<d3-camera ${lens} handedness="${hand}"></d3-camera>`);
      const plate = plateIn(scene, { facets, radius });
      const [centre, corner] = [plate.toWorld([0, 0.2, 0]), plate.toWorld([0.5, 0.2, -0.5])];
      Object.assign(scene.camera, { position: plate.toWorld(eye.map((part) => part * 2)), target: centre });
      if (lens.includes('ortho')) scene.camera.height = size * 2;
      const tolerance = size * 1e-6;
      expectSnap(scene, centre, 'center', { radius: radius * size, off, tolerance });
      expectSnap(scene, corner, 'vertex', { off, tolerance });
      const rim = snapNear(scene, plate.toWorld([radius, 0.2, 0]), [off[0] / 4, off[1] / 4]);
      const [x, y, z] = plate.toLocal(rim.point);
      // The rim at the far end may be seen just there, and so may its centre.
      if (rim.snap !== 'center') expectNear([Math.hypot(x, z), Math.abs(y)], [radius, 0.2], 1e-6, rim.snap);
      expectNear(rim.radius, radius * size, tolerance);
      scene.remove();
    };
    fc.assert(fc.property(cases, check), { numRuns: 40 });
  });

  it('takes the near end of a hole, and the hole in a ring', () => {
    const camera = '<d3-camera projection="orthographic" height="3" position="0 5 0.2" target="0 0 0"></d3-camera>';
    const scene = sceneOf('<d3-mesh></d3-mesh>', camera);
    plateIn(scene);
    expectSnap(scene, [0, 0.2, 0], 'center', { radius: 0.3, off: [0, 5] });
    const ring = sceneOf(
      '<d3-extrude path="M-1 0A1 1 0 0 0 1 0A1 1 0 0 0 -1 0ZM-.4 0A.4 .4 0 0 1 .4 0A.4 .4 0 0 1 -.4 0Z"></d3-extrude>',
      camera,
    );
    expectSnap(ring, [0, ring.lastChild.getBounds().max[1], 0], 'center', { radius: 0.4 });
  });

  it('never takes what is behind something, hidden, ghosted or facing away', () => {
    const scene = sceneOf('<d3-box></d3-box><d3-box id="cover" position="1 1.5 2" size="0.6" hidden></d3-box>');
    const [box, cover] = scene.querySelectorAll('d3-box');
    const corner = [0.5, 0.5, 0.5];
    expect(kindAt(scene, [-0.5, -0.5, -0.5])).to.equal('face');
    Object.assign(cover, { hidden: false, position: [1.25, 1.85, 2.25] });
    expect(snapNear(scene, corner)).to.include({ snap: 'face', element: cover });
    cover.pickMode = 'none';
    expect(kindAt(scene, corner)).to.not.equal('vertex');
    Object.assign(cover, { pickMode: null, ghost: true });
    expectSnap(scene, corner, 'vertex');
    for (const [name, value] of Object.entries({ hidden: true, ghost: true, opacity: 0, pickMode: 'none' })) {
      box[name] = value;
      expect(kindAt(scene, corner), name).to.equal(null);
      box[name] = null;
    }
    const sheet = sceneOf('<d3-mesh positions="0 0 0, 0 1 0, 1 0 0"></d3-mesh>');
    expect(kindAt(sheet, [0, 1, 0])).to.equal(null);
    sheet.lastChild.doubleSided = true;
    expectSnap(sheet, [0, 1, 0], 'vertex');
  });

  it('takes the corners, edges and circles of a cut, and nothing that is cut away', () => {
    const scene = sceneOf('<d3-group clip="0 1 0 0.1"><d3-mesh scale="2"></d3-mesh></d3-group>');
    plateIn(scene);
    expect(kindAt(scene, [-1, 0.4, -1])).to.equal(null);
    expect(kindAt(scene, [0, 0.4, 0])).to.not.equal('center');
    expectSnap(scene, [1, 0.1, 1], 'vertex');
    expectSnap(scene, [0.25, 0.1, 1], 'edge', { off: [0, 0] });
    expectSnap(scene, [0, 0.1, 0], 'center', { radius: 0.6 });

    scene.lastChild.clip = '0 0 1 0';
    expectSnap(scene, [-0.6, 0.4, 0], 'vertex');
    expectSnap(scene, [0, 0.4, 0], 'center', { radius: 0.6 });

    const solid = sceneOf('<d3-box size="3" clip="1 0 0 0.3, 0 1 0 0.2, 0 0 1 0.1"></d3-box>');
    expectSnap(solid, [0.3, 0.2, 0.1], 'vertex');
    expectSnap(solid, [-1.5, 0.2, 0.1], 'vertex');
    expectSnap(solid, [-0.5, 0.2, 0.1], 'edge', { off: [0, 0] });
    expect(kindAt(solid, [-1.9, 0.2, 0.1])).to.equal(null);
  });

  it('takes no centre of an arc that is cut away', () => {
    const scene = sceneOf('<d3-extrude height="0.5" path="M-1 -1H1V0.5A0.5 0.5 0 0 1 0.5 1H-1Z"></d3-extrude>');
    const centre = [0.5, scene.lastChild.getBounds().max[1], 0.5];
    expect(kindAt(scene, centre)).to.equal('center');
    scene.lastChild.clip = '1 0 1 1.3';
    expect(kindAt(scene, centre)).to.equal('face');
  });

  it('snaps to a cut that is too long to trace whole', () => {
    const scene = sceneOf('<d3-mesh scale="0.25" clip="0 1 0 0.1"></d3-mesh>');
    const plate = plateIn(scene, { cells: 12, facets: 72 });
    expectSnap(scene, [0.125, 0.025, 0.125], 'center', { radius: 0.075, tolerance: 3e-6 });
    expect(outlinesOf(scene.sceneHost.store.content[plate.storeRow]).section(Float64Array.of(0, 1, 0, -0.1))).to.equal(null);
  });

  it('works on copies, exploded parts, lines and points', async () => {
    const scene = sceneOf(`<d3-instances positions="-1 0 0, 1 0 0" scales="1 0.5"><d3-cylinder></d3-cylinder></d3-instances>
      <d3-line points="-1 1 0, 0 1.2 0, 1 1 0"></d3-line><d3-points positions="0 -1 0, 0 -0.5 1"></d3-points>`);
    expect(expectSnap(scene, [1, 0.25, 0], 'center', { radius: 0.25 }).index).to.equal(1);
    expectSnap(scene, [0, 1.2, 0], 'vertex', { off: [0, -8] });
    expectSnap(scene, [0.5, 1.1, 0], 'edge', { off: [0, 0] });
    expect(expectSnap(scene, [0, -0.5, 1], 'vertex').index).to.equal(1);

    const parts = sceneOf(
      '<d3-group explode="0.5"><d3-box position="-0.5 0 0"></d3-box><d3-box position="0.5 0 0"></d3-box></d3-group>',
    );
    const { max } = parts.lastChild.lastChild.getBounds();
    expect(max[0]).to.be.above(1.1);
    expectSnap(parts, max, 'vertex');
  });

  it("measures a hole in a model's file", async () => {
    const scene = sceneOf('<d3-model></d3-model>');
    scene.lastChild.src = new File([binaryStl(drilledPlate({ cells: 3 }))], 'plate.stl');
    await new Promise((resolve) => scene.addEventListener('d3-load', resolve));
    expectSnap(scene, [1, 0.2, 0], 'center', { radius: 0.3 });
    expect(kindAt(scene, [0.5, 0.2, 0.5])).to.equal('face');
  });

  it('leaves to idle time a small face whose solid, saved face by face, is large', async () => {
    const { positions, indices } = drilledPlate({ cells: 10, facets: 64 });
    const gltf = new Gltf();
    // The first node is the one cell in a corner.
    const split = indices.findIndex((vertex) => vertex >= 64 * 4);
    for (const part of [indices.slice(0, split), indices.slice(split)])
      gltf.node({ mesh: gltf.mesh({ positions: Float32Array.from(positions), indices: part }) });
    const scene = sceneOf('<d3-model position="4.5 0 4.5"></d3-model>');
    scene.lastChild.src = gltf.file();
    await new Promise((resolve) => scene.addEventListener('d3-load', resolve));
    expectSnap(scene, [0, 0.2, 0], 'center', { radius: 0.3, tolerance: 1e-5 });
    const small = scene.sceneHost.store.content.find((content) => content?.triangles < 1000);
    expect([small.cousins.length, outlinesOf(small).creases]).to.deep.equal([2, undefined]);
  });

  it('answers alike on a large mesh before and after it is prepared, and searches only a patch before', async () => {
    const scene = sceneOf('<d3-mesh scale="0.25"></d3-mesh>');
    const plate = plateIn(scene, { cells: 10, facets: 64 });
    const outlines = outlinesOf(scene.sceneHost.flush().content[plate.storeRow]);
    scene.pick(300, 300);
    expect(outlines.creases).to.equal(undefined);
    const check = () => {
      expectSnap(scene, [0.125, 0.05, 0.125], 'center', { radius: 0.075, tolerance: 2.5e-6 });
      expectSnap(scene, [1.25, 0.05, 1.25], 'vertex');
    };
    check();
    expect(outlines.creases).to.equal(undefined);
    await prepareSnapping(scene.sceneHost.store);
    expect(outlines.creases.landmarks.filter(({ snap }) => snap === 'center')).to.have.length(200);
    expect(outlines.creases.landmarks.filter(({ snap }) => snap === 'vertex')).to.have.length(8);
    check();
  });
});
