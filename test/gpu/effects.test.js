// Ambient occlusion, the ground shadow, fog, the skybox and grids.
import { expect } from 'chai';
import * as core from '../../gpu/index.js';
import { afterTest, spy } from '../support/browser.js';
import { BLUE, CLEAR, RED } from '../support/colors.js';
import { byteOf, neutral } from '../support/light.js';
import {
  ABOVE,
  canvasOf,
  collectErrors,
  countDifferent,
  expectColor,
  FRONT,
  mount,
  pixelsOf,
  pixelsOfImage,
} from '../support/scene.js';
import { devices } from '../support/watch.js';

const FLOOR = '<d3-plane size="20"></d3-plane>';
const ONE_SAMPLE = { attributes: 'no-antialias' };

/** The scene's pixels without these properties, and then with them. */
async function withoutAndWith(scene, properties) {
  const before = await pixelsOf(scene);
  return [before, await pixelsOf(Object.assign(scene, properties))];
}

const blobOf = async (scene, options) => pixelsOfImage(await createImageBitmap(await scene.toBlob(options)));
const row = (pixels, y, from = 0, to = pixels.width) => Array.from({ length: to - from }, (_, x) => pixels.at(from + x, y));

describe('ambient-occlusion', () => {
  /** From above: a step that is a unit high, to the right of x = 50px. */
  const STEP = `${FLOOR}<d3-box size="4 1 20" position="2 0.5 0"></d3-box>`;
  const darkening = ([before, after], x, y = 50) => before.at(x, y)[0] - after.at(x, y)[0];
  const occluded = async (markup, options, ambientOcclusion = true) =>
    withoutAndWith(await mount(markup, options), { ambientOcclusion });

  it('darkens a corner smoothly, and leaves flat faces and convex edges alone', async () => {
    for (const options of [{}, ONE_SAMPLE]) {
      const both = await occluded(ABOVE + STEP, options);
      expect(darkening(both, 48)).to.be.above(30);
      for (let x = 1; x < 46; x++) expect(darkening(both, x)).to.be.at.least(darkening(both, x - 1) - 1);
      for (let y = 20; y < 80; y++) expect(darkening(both, 44, y)).to.be.closeTo(darkening(both, 44), 2);
      expect([10, 30, 51, 70, 88].map((x) => darkening(both, x))).to.deep.equal([0, 0, 0, 0, 0]);
    }
  });

  it('is the same for a bolt and for a site, in both lenses', async () => {
    for (const projection of ['perspective', 'orthographic']) {
      const scaled = (scale) =>
        occluded(`<d3-camera projection="${projection}" position="${[-6, 4, 5].map((part) => part * scale)}" target="0 0 0"></d3-camera>
          <d3-group scale="${scale}">${STEP}</d3-group>`);
      const [[plain, small], [, large]] = [await scaled(1e-3), await scaled(1e4)];
      expect(countDifferent(plain, small, 10)).to.be.above(200);
      expect(countDifferent(small, large, 6)).to.be.below(20);
    }
  });

  it('takes a radius, and gives no halo round what is farther off', async () => {
    expect(darkening(await occluded(ABOVE + STEP, {}, 3), 38)).to.be.above(10);
    expect(darkening(await occluded(ABOVE + STEP, {}, 0.5), 42)).to.equal(0);
    expect(countDifferent(...(await occluded(`${ABOVE}${FLOOR}<d3-box size="3" position="0 6 0"></d3-box>`)), 0)).to.equal(0);
  });

  it('leaves unlit things, lines, decals and the background exact', async () => {
    const extras = `<d3-plane unlit color="red" size="2 1" position="-1 0 -3"></d3-plane>
      <d3-line points="-2 0 -1, 0 0 -1" width="6px" color="blue"></d3-line>
      <d3-decal size="4 1" position="0 0 1" color="red"></d3-decal>
      <d3-box no-decals size="2 0.1 1" position="-1 0.05 3"></d3-box>`;
    const both = await occluded(
      `${ABOVE}<d3-plane size="20 8.5"></d3-plane><d3-box size="4 1 20" position="2 0.5 0"></d3-box>${extras}`,
    );
    expect([20, 40, 60, 97].map((y) => both[1].at(48, y))).to.deep.equal([RED, BLUE, RED, CLEAR]);
    expect([darkening(both, 48, 50), darkening(both, 48, 80)].every((amount) => amount > 20 && amount < 150)).to.equal(true);
    expect(both[1].count((pixel) => pixel[3] === 255)).to.equal(both[0].count((pixel) => pixel[3] === 255));
  });

  it('keeps the face of a cut clean, though the mesh has a gap', async () => {
    const tray = `<d3-mesh clip="0 1 0 0" positions="0 -3 0, -4 1 -4, 4 1 -4, 4 1 4, -4 1 4, -4 1.01 4"
      indices="0 1 2, 0 2 3, 0 3 4, 0 4 1, 1 3 2, 1 5 3"></d3-mesh>`;
    const both = await occluded(ABOVE + tray);
    expect(both[0].at(50, 50)[3]).to.equal(255);
    expect(countDifferent(...both, 0)).to.equal(0);
  });

  it('has no seam between the tiles of a large picture', async () => {
    // The step is at 2,050 pixels, just past the first tile.
    const scene = await mount(`${ABOVE}<d3-plane size="900 20"></d3-plane><d3-box size="4 1 20" position="102 0.5 0"></d3-box>`, {
      attributes: 'ambient-occlusion no-antialias',
    });
    const pixels = await blobOf(scene, { width: 2100, height: 100 });
    expect(pixels.at(2000, 50)[0] - pixels.at(2046, 50)[0]).to.be.above(20);
  });
});

describe('ground-shadow', () => {
  const BALL = '<d3-sphere size="4" position="0 7 0"></d3-sphere>';
  const SHADOW = { attributes: 'ground-shadow' };
  /** The ground is across the camera's `up`, so this one keeps the default. */
  const ABOVE = '<d3-camera projection="orthographic" height="10" position="0 50 0" target="0 0 0"></d3-camera>';

  it('fades out round the content on a clear background, and is not picked', async () => {
    const scene = await mount(`${ABOVE}<d3-box size="4"></d3-box>`, SHADOW);
    const alphas = row(await pixelsOf(scene), 50, 70).map(([red, , , alpha]) => (expect(red).to.equal(0), alpha));
    expect(alphas[0]).to.be.above(50);
    expect(alphas).to.deep.equal(alphas.toSorted((a, b) => b - a));
    expect([alphas.at(-1), scene.pick(72, 50)]).to.deep.equal([0, null]);
  });

  it('lies on the lowest level, follows the content, and is not seen from below', async () => {
    const scene = await mount(`<d3-camera position="0 8 9" target="0 5 0"></d3-camera>${BALL}`, SHADOW);
    const shaded = async () => (await pixelsOf(scene)).count(([red, , , alpha]) => !red && alpha > 8);
    expect(await shaded()).to.be.above(200);
    const before = await pixelsOf(scene);
    scene.lastChild.position = [9, 1, 0];
    Object.assign(scene.camera, { position: [9, 2, 9], target: [9, -1, 0] });
    expect(countDifferent(before, await pixelsOf(scene), 2)).to.equal(0);
    scene.camera.position = [9, -4, 9];
    expect(await shaded()).to.equal(0);
  });

  it('is drawn again for a change of content, and not of the camera or a colour', async () => {
    const scene = await mount(ABOVE + BALL, SHADOW);
    let passes = 0;
    spy(GPUCommandEncoder.prototype, 'beginRenderPass', (_, __, { label }) => (passes += label === 'ground shadow'));
    scene.camera.position = [3, 50, 9];
    scene.lastChild.color = 'red';
    await scene.whenRendered();
    expect(passes).to.equal(0);
    scene.lastChild.size = 3;
    await scene.whenRendered();
    expect(passes).to.be.above(0);
    const { bytes } = scene.frameLoop.renderer.resources;
    scene.groundShadow = false;
    await scene.whenRendered();
    expect(bytes - scene.frameLoop.renderer.resources.bytes).to.be.above(512 * 512 * 9);
  });

  it("falls on the content's own floor just as on none, whichever way that faces", async () => {
    const solids = `<d3-camera position="3 5 9" target="0 0 0"></d3-camera><d3-box size="3" position="0 1.5 0"></d3-box>
      <d3-box size="2 0.5 1" position="-1 1 3"></d3-box>`;
    const cases = [
      [`${solids}<d3-plane position="3 1 0"></d3-plane>`, '<d3-plane unlit size="500"></d3-plane>'],
      [solids, '<d3-plane unlit size="500" rotation="180 0 0" double-sided></d3-plane>'],
      [solids, '<d3-box unlit size="500 0 500"></d3-box>'],
    ];
    const shaded = async (markup) => pixelsOf(await mount(markup, { attributes: 'ground-shadow background="white"' }));
    // A pixel at the box's foot may go either way.
    for (const [content, floor] of cases)
      expect(countDifferent(await shaded(content), await shaded(content + floor), 3), floor).to.be.below(80);
  });
});

describe('fog', () => {
  /** From `FRONT`, z = 0 is a quarter of the way through the fog. */
  const FOG = 'fog="40 80"';
  const at = (x, z = 0) => `position="${x} 0 ${z}"`;
  const KINDS = `<d3-box unlit color="red" size="1 1 0.01" ${at(-4)}></d3-box>
    <d3-line color="red" width="6px" points="-3 0 0, -2.4 0 0"></d3-line>
    <d3-line color="red" opacity="0.999" width="4px" points="-1.8 -1 0, -1.8 1 0"></d3-line>
    <d3-billboard color="red" ${at(-1)}></d3-billboard>
    <d3-billboard color="red" size="8px" ${at(0.5)}></d3-billboard>
    <d3-box unlit color="red" opacity="0.999" size="1 1 0.01" ${at(2)}></d3-box>
    <d3-box unlit size="1 1 0.01" ${at(3.5)}></d3-box><d3-decal color="red" size="0.8" rotation="90 0 0" ${at(3.5)}></d3-decal>`;
  const COLUMNS = [10, 23, 32, 40, 55, 70, 85];

  it('fades every kind into the background, a clear one or the skybox', async () => {
    const scene = await mount(FRONT + KINDS, { attributes: `${FOG} tone-mapping="none"` });
    const expectAll = async (color) => {
      const pixels = await pixelsOf(scene);
      for (const x of COLUMNS) expectColor(pixels.at(x, 50), color, 2, `at ${x}`);
    };
    await expectAll([255, 0, 0, 191]);
    scene.background = 'blue';
    await expectAll([191, 0, 64, 255]);
    Object.assign(scene, { skybox: true, environment: canvasOf([['lime']]) });
    await expectAll([191, 64, 0, 255]);
    scene.fog = [10, 49];
    expect((await pixelsOf(scene)).count((pixel) => `${pixel}` !== '0,255,0,255')).to.equal(0);
  });

  it('goes by the distance from the eye in perspective', async () => {
    const wall = '<d3-camera position="0 0 10" target="0 0 0" fov="90"></d3-camera><d3-box unlit size="40 40 0.001"></d3-box>';
    const pixels = await pixelsOf(await mount(wall, { attributes: 'fog="5 25" no-antialias' }));
    for (const x of [50, 75, 99])
      expect(pixels.at(x, 50)[3]).to.be.closeTo((255 * (25 - Math.hypot(10, (x - 49.5) / 5))) / 20, 1);
  });

  it('reports distances in the wrong order', async () => {
    const errors = collectErrors();
    await mount('', { attributes: 'fog="9 3"' });
    expect(errors).to.have.length(1);
    expect(errors[0]).to.contain('a near and a far distance');
  });
});

describe('skybox', () => {
  it('shows the environment sharply, exposed and tone-mapped, in both lenses', async () => {
    const environment = canvasOf([['white', 'black']], 2048);
    for (const projection of ['perspective', 'orthographic']) {
      const camera = `<d3-camera projection="${projection}" position="-5 0 0" target="0 0 0" fov="5"></d3-camera>`;
      const scene = Object.assign(await mount(camera, { attributes: 'skybox exposure="0.5"' }), { environment });
      const pixels = await pixelsOf(scene);
      expectColor(pixels.at(48, 50), [...neutral([0.5, 0.5, 0.5]).map(byteOf), 255]);
      expectColor(pixels.at(51, 50), [0, 0, 0, 255]);
    }
  });
});

describe('<d3-grid>', () => {
  const alphasOf = (pixels) => row(pixels, 45).map((pixel) => pixel[3]);
  /** Puts its lines on the middles of pixels. */
  const GRID = '<d3-grid step="2" color="red" position="0.05 0 0.05"></d3-grid>';

  it('has a line of one pixel at every step, near the origin and far from it', async () => {
    const expected = Array.from({ length: 100 }, (_, x) => (x % 20 === 10 ? 255 : 0));
    const scene = await mount(ABOVE + GRID);
    for (const far of [0, 6_000_000]) {
      Object.assign(scene.camera, { position: [far, 50, far], target: [far, 0, far] });
      expectColor(alphasOf(await pixelsOf(scene)), expected, 2);
    }
    scene.lastChild.opacity = 0.5;
    expectColor((await pixelsOf(scene)).at(10, 45), [255, 0, 0, 128], 2);
    expect(scene.pick(10, 45)).to.equal(null);
  });

  it('follows the zoom by powers of ten, without a jump', async () => {
    const scene = await mount(`${ABOVE}<d3-grid color="red"></d3-grid>`);
    const zoomed = (height) => ((scene.camera.height = height), pixelsOf(scene));
    expect(countDifferent(await zoomed(7), await zoomed(7000), 3)).to.equal(0);
    // Levels change at heights of 10 and of 100 / 6.
    for (const height of [10, 100 / 6])
      expect(countDifferent(await zoomed(height * 0.9999), await zoomed(height * 1.0001), 4)).to.equal(0);
  });

  it('lies whole on a floor, passes the far plane, and is hidden by what stands on it', async () => {
    for (const projection of ['perspective', 'orthographic']) {
      const camera = `<d3-camera projection="${projection}" position="3 1 9" target="0 0 0"></d3-camera>`;
      const scene = await mount(camera + GRID, { attributes: 'background="white"' });
      const bare = await pixelsOf(scene);
      expect(row(bare, projection === 'perspective' ? 44 : 1).some(([, green]) => green < 240)).to.equal(true);
      scene.insertAdjacentHTML('beforeend', '<d3-plane unlit size="15"></d3-plane>');
      expect(countDifferent(bare, await pixelsOf(scene))).to.equal(0);
      scene.insertAdjacentHTML('beforeend', '<d3-box unlit color="blue" size="2" origin="bottom"></d3-box>');
      expect(row(await pixelsOf(scene), 45, 42, 58)).to.deep.equal(Array(16).fill(BLUE));
    }
  });
});

describe('all the effects at once', () => {
  it('draw through the core', async () => {
    const gpu = await core.acquireGpu();
    const store = new core.Store();
    for (const content of [core.primitives.box(), core.createGrid(1)]) store.setContent(store.add(core.ROOT), content);
    const renderer = new core.Renderer(gpu, store);
    afterTest(renderer, () => renderer.destroy());
    const scene = await mount(`${ABOVE}<d3-box></d3-box><d3-grid step="1"></d3-grid>`);
    const effects = { ambientOcclusion: true, groundShadow: true, fog: [40, 80] };
    const canvas = new OffscreenCanvas(100, 100);
    const context = canvas.getContext('webgpu');
    context.configure({ device: gpu.device, format: gpu.format, alphaMode: 'premultiplied' });
    const target = { width: 100, height: 100, createView: () => context.getCurrentTexture().createView() };
    const { pole } = scene.sceneHost.camera;
    await renderer.render(new core.Viewport(renderer.scene), { target, view: scene.sceneHost.view(), pole, ...effects });
    expect(countDifferent(pixelsOfImage(canvas), await pixelsOf(Object.assign(scene, effects)))).to.equal(0);
  });

  it('are in `toBlob`, and come back after the device is lost', async () => {
    const markup =
      '<d3-camera position="3 3 5" target="0 0 0"></d3-camera><d3-box></d3-box><d3-box size="2 0.2 2"></d3-box><d3-grid></d3-grid>';
    const scene = await mount(markup, { attributes: 'ambient-occlusion ground-shadow fog="5 20" skybox no-antialias' });
    scene.environment = canvasOf([
      ['white', 'gold'],
      ['gray', 'teal'],
    ]);
    const before = await pixelsOf(scene);
    expect(countDifferent(before, await blobOf(scene))).to.equal(0);
    const [device] = devices();
    device.destroy();
    await device.lost;
    expect(countDifferent(before, await pixelsOf(scene), 0)).to.equal(0);
  });
});
