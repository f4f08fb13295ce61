import { expect } from 'chai';
import { expectColor, expectNear, mount, pixelsOf } from '../../support/scene.js';
import { AHEAD, cameraIn, LENSES, pixelOf } from './support.js';

/** The rectangle of what is drawn: left, top, right, bottom. */
async function inkOf(scene) {
  const pixels = await pixelsOf(scene);
  const inked = Array.from({ length: pixels.width * pixels.height }, (_, n) => [
    n % pixels.width,
    Math.floor(n / pixels.width),
  ]).filter((at) => pixels.at(...at)[3] > 100);
  const [xs, ys] = [0, 1].map((axis) => inked.map((at) => at[axis]));
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs) + 1, Math.max(...ys) + 1];
}

describe('<d3-camera>', () => {
  for (const projection of ['perspective', 'orthographic']) {
    it(`${projection}: a fit makes room for labels that are sized in pixels`, async () => {
      const { scene, camera } = await cameraIn(
        `projection="${projection}"`,
        `<d3-box unlit>
        <d3-billboard position="0.5 0.5 0" size="24px" anchor="bottom left" occlude="none" color="red"></d3-billboard></d3-box>`,
      );
      const shown = async () => (await pixelsOf(scene)).count(([red, green, , alpha]) => red > green + 99 && alpha > 127);
      expect(await shown()).to.be.closeTo(24 * 24, 30);
      camera.lookFrom('front');
      camera.fit(scene.querySelector('d3-box'));
      expect(await shown()).to.be.closeTo(24 * 24, 30);
      const [, top, , bottom] = await inkOf(scene);
      expectNear([top, bottom], [4.5, 85.5], 1.5);
      const { position } = camera;
      camera.fit(scene.querySelector('d3-box'));
      expectNear(camera.position, position);
    });
  }

  for (const lens of LENSES) {
    it(`${lens}: either hand draws where it projects, and fits tightly`, async () => {
      const box = '<d3-box position="2 1 0" size="3 1 1" color="red" unlit></d3-box>';
      for (const hand of ['right', 'left']) {
        const { scene, camera } = await cameraIn(`${AHEAD} ${lens} handedness="${hand}"`, box);
        const at = pixelOf(camera, [2, 1, 0.5]);
        expect(at[0] > pixelOf(camera, [0, 0, 0])[0]).to.equal(hand === 'right');
        expectColor((await pixelsOf(scene)).at(...at), [255, 0, 0, 255]);
        expectNear(scene.pick(...at).point, [2, 1, 0.5], 1e-6);
        const times = (m, v) => [0, 1, 2, 3].map((row) => v.reduce((sum, part, column) => sum + part * m[column * 4 + row], 0));
        const [x, y, , w] = times(camera.projectionMatrix, times(camera.viewMatrix, [2, 1, 0.5, 1]));
        expectNear([(x / w + 1) * 60, (1 - y / w) * 45], at, 1e-6);
        camera.fit(scene.lastChild, { padding: 10 });
        const [left, top, right, bottom] = await inkOf(scene);
        expectNear([left, right, top + bottom], [10, 110, 90], 1);
      }
    });
  }

  it('fits by itself, again when content leaves or the scene is resized, and never after a command', async () => {
    const scene = await mount('');
    scene.innerHTML = '<d3-box position="500 0 0" unlit></d3-box>';
    const { camera } = scene;
    expectNear(Math.min(...(await inkOf(scene))), 5, 1.5);
    const { view } = camera;
    scene.firstChild.size = 0.5;
    expect(camera.view).to.deep.equal(view);
    scene.firstChild.position = [900, 0, 0];
    expect(scene.firstChild.inView).to.equal(true);
    scene.style.width = '40px';
    const [left, , right] = await inkOf(scene);
    expectNear([left, right], [2, 38], 1.5);
    camera.zoom(1);
    scene.firstChild.position = [0, 900, 0];
    expect(scene.firstChild.inView).to.equal(false);
    await camera.reset();
    scene.firstChild.position = [0, 0, 900];
    expect(scene.firstChild.inView).to.equal(true);
  });

  it('the automatic fit keeps a written target, lens size, rotation and up', async () => {
    const far = '<d3-box position="8 0 0"></d3-box>';
    const { scene, camera } = await cameraIn('target="1 2 3" up="0 0 1"', far);
    expect(camera.target).to.deep.equal([1, 2, 3]);
    expect(scene.lastChild.inView).to.equal(true);
    expectNear(camera.axes.right[2], 0);
    expect((await cameraIn('projection="orthographic" height="30"', far)).camera.height).to.equal(30);
    expectNear((await cameraIn('rotation="-90 0 0"', far)).camera.axes.forward, [0, -1, 0]);
  });

  it('clips nothing in front until near or far is written', async () => {
    const content = `<d3-box position="-0.002 0 -0.01" size="0.002" color="red" unlit></d3-box>
      <d3-plane position="0 0 -1e6" rotation="90 0 0" size="1e7" color="blue" unlit></d3-plane>
      <d3-plane position="0 0 -1.00001e6" rotation="90 0 0" size="1e7" color="lime" unlit></d3-plane>`;
    const { scene, camera } = await cameraIn('position="0 0 0"', content);
    const near = pixelOf(camera, [-0.002, 0, -0.01]);
    const pixels = await pixelsOf(scene);
    expectColor(pixels.at(...near), [255, 0, 0]);
    expect(pixels.count(([, green]) => green > 0)).to.equal(0);
    expect([-1e12, -1e-9, 1].map((z) => camera.project([0, 0, z]).visible)).to.deep.equal([true, true, false]);
    camera.near = 1;
    expectColor((await pixelsOf(scene)).at(...near), [0, 0, 255]);
    camera.far = 100;
    expect((await pixelsOf(scene)).count(([, , , alpha]) => alpha)).to.equal(0);
  });

  it('sees the ground at its feet on a globe', async () => {
    const content = '<d3-box size="12742000"></d3-box><d3-box position="0 0 2e7"></d3-box>';
    const { scene } = await cameraIn('position="0 0 6371002"', content);
    expectNear(scene.pick(60, 45).distance, 2, 1e-6);
  });

  it('a write sets the live view, a move changes no attribute, and reset goes back', async () => {
    const { camera } = await cameraIn(`${AHEAD} fov="90"`);
    const { outerHTML, view } = camera;
    camera.move(1, 2, 3);
    camera.zoom(Math.sqrt(3));
    expectNear([...camera.position, ...camera.target, camera.fov], [1, 2, 7, 1, 2, -3, 60]);
    expect(camera.outerHTML).to.equal(outerHTML);
    camera.setAttribute('position', '0 0 10');
    camera.near = 0.5;
    expectNear([...camera.position, ...camera.target, camera.fov], [0, 0, 10, 1, 2, -3, 60]);
    camera.near = null;
    camera.reset();
    expect(camera.view).to.deep.equal(view);
  });

  it("a switch of projection keeps the target's size, there and back", async () => {
    for (const lens of LENSES) {
      const { camera } = await cameraIn(`${AHEAD} ${lens}`);
      camera.zoom(1.5);
      const { projection, position } = camera;
      const before = pixelOf(camera, [1, 2, 0]);
      for (const next of [projection === 'perspective' ? 'orthographic' : 'perspective', projection]) {
        camera.projection = next;
        expectNear(pixelOf(camera, [1, 2, 0]), before, 1e-6);
      }
      if (projection === 'perspective') expectNear(camera.position, position);
    }
  });

  it('limits hold for writes and commands', async () => {
    const { camera } = await cameraIn(`${AHEAD} min-distance="4" max-distance="8" min-pitch="0" max-pitch="30deg"`);
    expectNear(camera.position, [0, 0, 8]);
    camera.dolly(100);
    camera.lookFrom('top');
    expectNear(camera.position[1], 2);
  });

  it('rides in a group, moves in world units there, and carries its own children', async () => {
    const rider = '<d3-box position="0 0 -3"></d3-box>';
    const scene = await mount(`<d3-group scale="2"><d3-camera ${AHEAD}>${rider}</d3-camera></d3-group>`);
    const { camera, firstChild: group } = scene;
    Object.assign(group, { position: [100, 0, 0], rotation: [0, 90, 0] });
    expectNear([...camera.ray(50, 50).origin, ...camera.axes.forward], [120, 0, 0, -1, 0, 0]);
    camera.move(0, 0, 4);
    expectNear([...camera.position, ...camera.toWorld([0, 0, 0])], [0, 0, 8, 116, 0, 0]);
    camera.orbit(70, 20);
    expect(scene.pick(50, 50).element).to.equal(camera.firstChild);
    group.scale = 0;
    expect(camera.viewMatrix.every(Number.isFinite)).to.equal(true);
  });

  it('with clamp it keeps its height above a terrain as it moves', async () => {
    const slope = '<d3-terrain heights="0 0 10 10" columns="2" size="20 1 20"></d3-terrain>';
    const { scene, camera } = await cameraIn('clamp position="0 2 0" target="0 2 -1"', slope);
    const eye = () => camera.ray(0, 0).origin;
    expectNear(eye(), [0, 7, 0], 1e-6);
    camera.move(0, 0, 4);
    expectNear([...eye(), ...camera.position], [0, 5, -4, 0, 2, -4], 1e-6);
    scene.lastChild.position = [0, 1, 0];
    expectNear(eye(), [0, 6, -4], 1e-6);
    camera.clamp = false;
    expectNear(eye(), [0, 2, -4], 1e-6);
  });
});
