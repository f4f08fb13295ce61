// Levels of detail for large meshes. The oracle is the same scene with detail="0".
import { expect } from 'chai';
import { Builds } from '../../gpu/detail/builds.js';
import { MeshLevels } from '../../gpu/detail/mesh-levels.js';
import { Surfaces } from '../../gpu/surfaces/surfaces.js';
import { afterTest, frameUntil, spy } from '../support/browser.js';
import { boulder, gear, gridMesh, hills, knot, pebbles, soupOf, wires } from '../support/dense-shapes.js';
import { whenDetailed } from '../support/detail.js';
import { canvasOf, countDifferent, fixture, mount, pixelsOf, pixelsOfImage } from '../support/scene.js';
import { devices } from '../support/watch.js';

const [SIDE, TRIANGLES] = [128, 40_000];
const CAMERA = '<d3-camera position="0 0.6 3.4" target="0 0 0" fov="45"></d3-camera>';
const tube = knot(TRIANGLES);
const plainTube = { ...tube, uvs: null };

const meshOf = (properties) => Object.assign(document.createElement('d3-mesh'), { color: 'silver' }, properties);
const shared = (scene, Class) => scene.frameLoop.renderer.scene.shared(Class);
const eachVertex = ({ positions }, make) =>
  Array.from({ length: positions.length / 3 }, (_, at) => make(...positions.subarray(at * 3, at * 3 + 3)));

/** It counts as heavy from the start, which lets its meshes be small. */
async function heavyScene(element, markup = CAMERA) {
  const scene = await mount(markup, { width: SIDE, height: SIDE, attributes: 'background="black"' });
  scene.frameLoop.renderer.scene.heavy = true;
  scene.append(element);
  return scene;
}

async function detailedScene(element, markup) {
  const scene = await heavyScene(element, markup);
  await whenDetailed(scene);
  return scene;
}

/** How many of an element's triangles are drawn by `action`, or else by one frame. */
async function trianglesDrawn(scene, element, action = () => (scene.requestFrame(), scene.whenRendered())) {
  await scene.whenRendered();
  const { clusters } = shared(scene, Surfaces).meshOfRow[element.storeRow];
  clusters.drawn = 0;
  await action();
  return clusters.drawn;
}

/** Gives the pictures with and without detail. */
async function expectLikeFull(scene, most = 0.01, take = pixelsOf) {
  const simple = await take(scene);
  scene.detail = 0;
  const full = await take(scene);
  scene.detail = null;
  expect(full.count((color) => color[0] > 10)).to.be.above(full.data.length / 4 / 50);
  expect(countDifferent(simple, full, 25)).to.be.at.most(most * full.width * full.height);
  return [simple, full];
}

describe('detail', () => {
  const checks = Array.from({ length: 8 }, (_, y) => Array.from({ length: 48 }, (_, x) => ((x + y) % 2 ? 'white' : 'red')));
  for (const [name, make] of Object.entries({
    textures: () => ({ ...tube, map: canvasOf(checks) }),
    'vertex colours': () => ({
      ...plainTube,
      colors: eachVertex(tube, (x, y) => (Math.abs(x + y / 2) < 0.1 ? 'blue' : 'white')),
    }),
    'values and contours': () => ({ ...plainTube, values: eachVertex(tube, (x, y) => Math.sin(2 * x) + y * y), contours: 0.5 }),
    'sharp creases': () => ({ ...soupOf(gear(TRIANGLES)), rotation: [40, 0, 0] }),
    translucency: () => ({ ...plainTube, opacity: 0.5 }),
    'a mirror image with uneven scales': () => ({ ...plainTube, scale: [-1.2, 0.5, 0.1] }),
  })) {
    it(`keeps ${name} with under half of the triangles`, async () => {
      const mesh = meshOf(make());
      const scene = await detailedScene(mesh);
      expect(await trianglesDrawn(scene, mesh)).to.be.within(100, TRIANGLES / 2);
      await expectLikeFull(scene);
    });
  }

  it('keeps wires and crumbs that are thinner than a pixel', async () => {
    for (const lists of [wires(TRIANGLES, 40, 0.004), pebbles(TRIANGLES, 0.008)]) {
      const pictures = await expectLikeFull(await detailedScene(meshOf(lists)));
      const [simple, full] = pictures.map(({ data }) => data.reduce((sum, part, at) => (at % 4 ? sum : sum + part), 0));
      expect(simple / full).to.be.within(0.8, 1.1);
    }
  });

  it('adds at most 40% to memory, asks for no frame, leaves picks exact, and frees all', async () => {
    const scene = await heavyScene(document.createElement('d3-group'));
    await scene.whenRendered();
    const { resources } = scene.frameLoop.renderer;
    const empty = resources.bytes;
    const mesh = scene.appendChild(meshOf({ ...knot(3 * TRIANGLES), uvs: null }));
    await scene.whenRendered();
    const picks = () => Array.from({ length: 32 }, (_, at) => scene.pick(at * 4, SIDE / 2)?.point);
    const [whole, { frames }, before] = [resources.bytes - empty, scene.stats, picks()];
    await shared(scene, Builds).settled();
    expect(scene.stats.frames).to.equal(frames);
    expect((resources.bytes - empty) / whole).to.be.within(1.1, 1.4);
    expect(picks()).to.deep.equal(before);
    expect(before.some(Boolean)).to.equal(true);
    await expectLikeFull(scene);
    mesh.remove();
    await scene.whenRendered();
    expect(resources.bytes - empty).to.be.below(whole / 20);
  });

  it('follows a camera over a terrain with no gap and no jump', async () => {
    const terrain = Object.assign(document.createElement('d3-terrain'), {
      heights: hills(250),
      size: [100, 1, 100],
      color: 'tan',
    });
    const scene = await detailedScene(terrain, '<d3-camera position="0 4 48" target="0 -4 0"></d3-camera>');
    scene.background = 'blue';
    const counts = new Set();
    for (const z of [48, 36, 24]) {
      scene.camera.position = [0, 4, z];
      counts.add(await trianglesDrawn(scene, terrain));
      const [simple, full] = await expectLikeFull(scene, 0.002);
      const isGround = (pixels, x, y) => pixels.at(x, y)[2] < pixels.at(x, y)[0];
      for (let y = SIDE / 2; y < SIDE; y++)
        for (let x = 0; x < SIDE; x++) expect(isGround(simple, x, y)).to.equal(isGround(full, x, y));
    }
    expect(counts.size).to.equal(3);
    expect(Math.max(...counts)).to.be.below(terrain.sceneHost.store.content[terrain.storeRow].triangles / 3);
  });

  it('leaves out what hills hide, unless they are ghosts or are cut', async () => {
    const terrain = Object.assign(document.createElement('d3-terrain'), { heights: hills(250), size: [100, 15, 100] });
    const scene = await detailedScene(terrain, '<d3-camera target="0 0 0"></d3-camera>');
    scene.camera.position = [0, terrain.heightAt(0, 45) + 2, 45];
    const counts = [];
    for (const look of [{}, { clip: '0 1 0 100' }, { clip: null, ghost: true }]) {
      Object.assign(terrain, look);
      scene.detail = 1e-6;
      counts.push(await trianglesDrawn(scene, terrain));
      await expectLikeFull(scene, 0.001);
    }
    expect(counts[0]).to.be.below(counts[1] * 0.8);
    expect(counts[2]).to.equal(counts[1]);
  });

  it('serves shadows, outlines, cuts, other views and larger snapshots', async () => {
    const mesh = meshOf(plainTube);
    const floor = '<d3-plane size="5" position="0 -1.3 0"></d3-plane><d3-light direction="-1 -2 -1" shadow></d3-light>';
    const scene = await detailedScene(mesh, `${CAMERA}<d3-camera id="far" position="0 0 9"></d3-camera>${floor}`);
    scene.firstChild.active = true;
    const turn = () => ((mesh.rotation = [0, 10, 0]), scene.whenRendered());
    const inView = await trianglesDrawn(scene, mesh);
    expect(await trianglesDrawn(scene, mesh, turn)).to.be.above(inView);
    await expectLikeFull(scene);
    scene.querySelector('d3-light').remove();
    const snapshot = async () => pixelsOfImage(await createImageBitmap(await scene.toBlob({ width: SIDE * 4 })));
    expect(await trianglesDrawn(scene, mesh, snapshot)).to.be.above(inView * 2);
    await expectLikeFull(scene, 0.01, snapshot);
    Object.assign(mesh, { outline: 'yellow', clip: '0 0 1 0.1' });
    await expectLikeFull(scene);
    scene.id = 'dense';
    const view = fixture(`<d3-view for="dense" camera="far" style="width:${SIDE}px;height:${SIDE}px"></d3-view>`).firstChild;
    await expectLikeFull(scene, 0.01, () => pixelsOf(view));
  });

  it('paints a flush face of a reordered mesh over the one below', async () => {
    const sheet = gridMesh(TRIANGLES, (u, v) => [2 * u - 1, 0, 2 * v - 1]);
    const floor = '<d3-camera position="1 2 2" target="0 0 0"></d3-camera><d3-plane size="3" color="blue" unlit></d3-plane>';
    const scene = await heavyScene(meshOf({ ...sheet, uvs: null, color: 'red', unlit: true }), floor);
    const before = await pixelsOf(scene);
    await whenDetailed(scene);
    expect(before.at(SIDE / 2, SIDE / 2)).to.deep.equal([255, 0, 0, 255]);
    expect(countDifferent(await pixelsOf(scene), before)).to.be.below(10);
  });

  it('draws the same edges from those that it sifts', async () => {
    const scene = await detailedScene(meshOf({ ...knot(2 * TRIANGLES), uvs: null, edges: 'red' }));
    scene.detail = 1e-6;
    let sifts = 0;
    spy(GPURenderPassEncoder.prototype, 'drawIndexedIndirect', () => sifts++);
    const [simple] = await expectLikeFull(scene, 0);
    expect(simple.count(([red, green]) => red > green + 100)).to.be.above(200);
    expect(sifts).to.be.above(0);
    await expectLikeFull(scene);
    Object.assign(scene.lastChild, { scale: [-1.2, 0.3, 2], rotation: [20, 50, 0] });
    for (const projection of ['perspective', 'orthographic']) {
      Object.assign(scene.camera, { projection });
      scene.detail = 1e-6;
      await expectLikeFull(scene, 0);
    }
  });

  it('builds nothing while a mesh keeps changing, or with a detail of 0', async () => {
    const mesh = meshOf(plainTube);
    const scene = await heavyScene(mesh);
    const builds = shared(scene, Builds);
    const end = performance.now() + 1000;
    for (let frame = 0; performance.now() < end; frame++) {
      mesh.positions = tube.positions.map((part) => part + frame / 100);
      await scene.whenRendered();
    }
    const { started } = builds;
    await whenDetailed(scene);
    expect([started <= 1, builds.started]).to.deep.equal([true, started + 1]);
    scene.detail = 0;
    await scene.whenRendered();
    mesh.positions = tube.positions;
    await whenDetailed(scene);
    expect(builds.started).to.equal(started + 1);
  });

  it('gives whole levels to the meshes that ask, in one job', async () => {
    const group = document.createElement('d3-group');
    group.append(meshOf(boulder(2000)), meshOf(knot(2000)));
    const scene = await detailedScene(group);
    const levelsOf = ({ storeRow }) => shared(scene, MeshLevels).of(scene.sceneHost.store.content[storeRow]);
    [...group.children].forEach(levelsOf);
    await whenDetailed(scene);
    for (const child of group.children) expect(levelsOf(child)[0].indices.length / 3).to.be.within(400, 600);
    expect(shared(scene, Builds).started).to.equal(1);
  });

  it('loses only its own levels when a job fails', async () => {
    const { postMessage } = Worker.prototype;
    const restore = () => (Worker.prototype.postMessage = postMessage);
    afterTest(postMessage, restore);
    Worker.prototype.postMessage = () => {
      restore();
      throw new RangeError('Array buffer allocation failed');
    };
    const [first, second] = [meshOf(plainTube), meshOf(plainTube)];
    const scene = await detailedScene(first);
    expect(shared(scene, Surfaces).meshOfRow[first.storeRow].clusters).to.equal(undefined);
    scene.append(second);
    await whenDetailed(scene);
    expect(await trianglesDrawn(scene, second)).to.be.within(100, TRIANGLES / 2);
  });

  it('comes back after the device is lost', async () => {
    const mesh = meshOf({ ...plainTube, unlit: true });
    const scene = await detailedScene(mesh);
    const [before, { renderer }] = [await pixelsOf(scene), scene.frameLoop];
    devices()[0].destroy();
    await frameUntil(() => scene.frameLoop.renderer && scene.frameLoop.renderer !== renderer);
    scene.frameLoop.renderer.scene.heavy = true;
    await whenDetailed(scene);
    expect(await trianglesDrawn(scene, mesh)).to.be.below(TRIANGLES / 2);
    expect(countDifferent(await pixelsOf(scene), before)).to.equal(0);
  });
});
