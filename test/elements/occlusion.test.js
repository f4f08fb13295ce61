import { expect } from 'chai';
import { seededRandom } from '../bench/contenders/common.js';
import { createBuilding, glbOf } from '../support/building.js';
import { whenDetailed } from '../support/detail.js';
import { drawnBy } from '../support/drawn.js';
import { Gltf, sheet } from '../support/models.js';
import { countDifferent, mount, pixelsOf, pixelsOfImage } from '../support/scene.js';

/** Too little for any simpler level, so that pixels must be equal. */
const EXACT = 1e-6;
const grid = (count, at) => Array.from({ length: count }, (_, index) => at((index % 8) - 3.5, Math.floor(index / 8) - 2));
const FAR_OFF = grid(24, (x, y) => `${x} ${y} 500`);

/** A wall; and behind it a batch of rows, a set of copies, edges, glass, a ghost and faces in one plane. What is far off makes it heavy. */
const ROOM = `<d3-camera position="0 0 10" target="0 0 0"></d3-camera>
  <d3-light direction="-1 -2 -3"></d3-light><d3-light type="ambient" intensity="0.4"></d3-light>
  <d3-group id="front"><d3-box id="wall" size="30 30 0.2" position="0 0 2" color="tan"></d3-box></d3-group>
  ${grid(40, (x, y) => `<d3-sphere size="0.5" position="${x} ${y} -2" color="red"></d3-sphere>`).join('')}
  <d3-instances positions="${grid(40, (x, y) => `${x + 0.5} ${y} -3`)}, 3 3 3"><d3-sphere size="0.5" color="blue"></d3-sphere></d3-instances>
  <d3-box position="0 3 0" size="2 1 1" edges="black" edge-width="6px"></d3-box>
  <d3-box position="0.5 3 0" size="2 0.8 1" color="green"></d3-box>
  <d3-box position="-3 3 0" color="#0ff8"></d3-box>
  <d3-box position="3 3 0" ghost></d3-box>
  <d3-instances positions="${FAR_OFF}"><d3-sphere></d3-sphere></d3-instances>`;

async function mountExact(markup) {
  const scene = await mount(markup, { attributes: `detail="${EXACT}"` });
  await whenDetailed(scene);
  return scene;
}

/** The very first picture after a change is the one that draws everything. */
async function expectNothingMissing(scene, change, view = scene) {
  let first;
  const read = ({ target }) => target === view && (first ??= pixelsOfImage(view.sceneView.canvas));
  view.addEventListener('d3-render', read);
  change();
  await view.whenRendered();
  view.removeEventListener('d3-render', read);
  scene.detail = 0;
  expect(countDifferent(first, await pixelsOf(view)), `${change}`).to.equal(0);
  scene.detail = EXACT;
  await scene.whenRendered();
}

describe('what is hidden', () => {
  it('is not drawn, whatever its kind, unless it has no-cull', async () => {
    const scene = await mountExact(ROOM);
    const sphere = scene.querySelector('d3-sphere').geometry().triangles;
    const { triangles } = await drawnBy(scene);
    // One copy is in front. The wall has six, and some passes have a triangle of their own.
    expect(triangles).to.be.within(sphere, sphere + 12);
    scene.querySelector('d3-sphere').noCull = true;
    await scene.whenRendered();
    expect((await drawnBy(scene)).triangles).to.equal(triangles + sphere);
    scene.detail = 0;
    await scene.whenRendered();
    expect((await drawnBy(scene)).triangles).to.be.above(sphere * 80);
  });

  it('shows in the first frame after a turn, a cut or an edit', async () => {
    const scene = await mountExact(ROOM);
    const { camera } = scene;
    const [front, wall] = ['#front', '#wall'].map((id) => scene.querySelector(id));
    for (const change of [
      () => (camera.position = '0 0 -10'),
      () => (camera.position = '0 0 10'),
      () => (wall.hidden = true),
      () => Object.assign(wall, { hidden: false, position: '-14.05 0 2' }),
      () => (wall.position = '-14.05 0 0.6'),
      () => Object.assign(wall, { position: '0 0 2', opacity: 0.5 }),
      () => Object.assign(wall, { opacity: 1, ghost: true }),
      () => {
        wall.ghost = false;
        front.clip = '1 0 0 20';
      },
      () => (front.clip = '1 0 0 0'),
      () => {
        front.clip = null;
        camera.near = 8;
      },
      () => Object.assign(camera, { near: 1, projection: 'orthographic', height: 9, position: '9 0 2.5' }),
      () => (scene.querySelector('d3-sphere').position = '0 0 4'),
    ])
      await expectNothingMissing(scene, change);
  });

  it('keeps the outline of a cut through a solid whose largest piece is out of view', async () => {
    /** A square tube along x, which is closed at `end`. */
    const piece = (start, end, indices) => {
      const positions = [start, end].flatMap((x) => [x, -1, -1, x, 1, -1, x, 1, 1, x, -1, 1]);
      return `<d3-mesh positions="${positions}" indices="${indices}"></d3-mesh>`;
    };
    const indices = [0, 1, 5, 0, 5, 4, 1, 2, 6, 1, 6, 5, 2, 3, 7, 2, 7, 6, 3, 0, 4, 3, 4, 7, 4, 5, 6, 4, 6, 7];
    const scene = await mountExact(`${ROOM}<d3-group position="0 0 4" clip="0 0 1 0" edges="red" edge-width="3px">
      ${piece(-6, 1, indices)}${piece(-6, -20, indices.toReversed())}</d3-group>`);
    await expectNothingMissing(scene, () => (scene.camera.position = '0.1 0 10'));
    await expectNothingMissing(scene, () => (scene.lastElementChild.edges = '#f008'));
  });

  it('shows through a wall that is cut out', async () => {
    const gltf = new Gltf();
    const material = gltf.unlit([1, 1, 1, 0.2], { alphaMode: 'MASK' });
    gltf.node({ mesh: gltf.mesh(undefined, { material }), scale: [30, 30, 30], translation: [-5, -5, 5] });
    const scene = await mountExact(
      `${ROOM}<d3-model src="${URL.createObjectURL(new Blob([gltf.glb()]))}" format="glb"></d3-model>`,
    );
    await expectNothingMissing(scene, () => (scene.querySelector('#wall').hidden = true));
  });

  it('still casts its shadow, and shows in another view and in a snapshot', async () => {
    const scene = await mountExact(`${ROOM.replace('id="wall"', '$& no-shadow')}<d3-light direction="0 -0.3 1" shadow></d3-light>
      <d3-box id="floor" size="9 0.2 9" position="0 -1 6.5"></d3-box>
      <d3-camera id="back" position="6 0 -8" target="0 0 0"></d3-camera>
      <d3-view slot="overlay" camera="back" style="width: 60px; height: 60px"></d3-view>`);
    const [wall, floor, view] = ['#wall', '#floor', 'd3-view'].map((name) => scene.querySelector(name));
    await expectNothingMissing(scene, () => (wall.color = 'white'), view);
    await expectNothingMissing(scene, () => (floor.position = '0 -1.01 6.5'));
    const snapshot = async () => pixelsOfImage(await createImageBitmap(await scene.toBlob({ width: 300 })));
    const culled = await snapshot();
    scene.detail = 0;
    expect(countDifferent(culled, await snapshot(), 0)).to.equal(0);
  });

  it('is left out of a shadow map if the light cannot see it, unless what hides it casts no shadow', async () => {
    const scene = await mountExact(`<d3-camera position="0 2 8" target="0 0 0"></d3-camera>
      <d3-light direction="0 -1 0.1" shadow></d3-light><d3-light type="ambient" intensity="0.4"></d3-light>
      <d3-box id="roof" size="40 0.2 40" position="0 9 0"></d3-box><d3-box size="9 0.2 9" position="0 -1 0"></d3-box>
      ${grid(40, (x, y) => `<d3-sphere size="0.5" position="${x} 0 ${y}"></d3-sphere>`).join('')}
      <d3-instances positions="${grid(64, (x, y) => `${x} 7 ${y / 15}`)}"><d3-sphere size="0.1"></d3-sphere></d3-instances>`);
    const roof = scene.querySelector('#roof');
    const still = await drawnBy(scene);
    roof.position = '0 9.1 0';
    expect((await drawnBy(scene)).triangles - still.triangles).to.be.within(1, 100);
    await expectNothingMissing(scene, () => (roof.position = '20 9 0'));
    await expectNothingMissing(scene, () => Object.assign(roof, { position: '0 9 0', noShadow: true }));
  });

  it('is found behind walls that are copies, and among the clusters of one mesh', async () => {
    const gltf = new Gltf();
    gltf.node({ mesh: gltf.mesh(sheet(230)), scale: [40, 40, 40] });
    gltf.node({ mesh: 0, translation: [0, 0, 500] });
    const scene = await mountExact(`<d3-camera position="0 3 19" target="0 2 0"></d3-camera>
      <d3-model src="${URL.createObjectURL(new Blob([gltf.glb()]))}" format="glb"></d3-model>
      <d3-instances positions="-3 0 12, 3 0 12" rotations="0 20 0, 0 -20 0"><d3-box size="8 20 0.2"></d3-box></d3-instances>`);
    const walled = await drawnBy(scene);
    await expectNothingMissing(scene, () => (scene.lastElementChild.position = '6 0 0'));
    expect(walled.triangles).to.be.below((await drawnBy(scene)).triangles / 2);
    // An outline shows through walls.
    await expectNothingMissing(scene, () => {
      scene.lastElementChild.position = '0 0 0';
      scene.querySelector('d3-model').outline = 'red';
    });
  });

  it('is most of a building, from inside', async () => {
    const src = URL.createObjectURL(new Blob([glbOf(createBuilding(4, 2, seededRandom()))]));
    const scene = await mountExact(`<d3-camera position="1 1.6 1" target="9 1.4 6"></d3-camera>
      <d3-model src="${src}" format="glb"></d3-model>`);
    expect((await drawnBy(scene)).triangles).to.be.below(scene.stats.triangles / 3);
    for (const position of ['1 1.6 8', '12 4.8 13', '19 1 1', '-9 2 9'])
      await expectNothingMissing(scene, () => (scene.camera.position = position));
  });
});
