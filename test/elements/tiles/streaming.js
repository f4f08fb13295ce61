// Tiles as they come and go.
import { expect } from 'chai';
import { frameUntil, spy } from '../../support/browser.js';
import { BLUE, CLEAR, GREEN, RED, WHITE } from '../../support/colors.js';
import { listen } from '../../support/machine.js';
import { sheet } from '../../support/models.js';
import { countDifferent, pixelsOf, pixelsOfImage } from '../../support/scene.js';
import { skip } from '../../support/tiles/clock.js';
import { devices } from '../../support/watch.js';
import {
  above,
  countOf,
  eachFrame,
  expectGround,
  heightsOver,
  holesIn,
  inGeo,
  look,
  mapTag,
  pixelsNow,
  plain,
  serveMap,
  servePyramid,
  someFrames,
  start,
  tilesTag,
} from './support.js';

const [PIXELS, MB] = [100 * 100, 2 ** 20];
const CORNERS = [
  [-56, -56],
  [56, -56],
  [56, 56],
  [-56, 56],
];

/** About 50 kB on the GPU. */
function heavyFloor([x0, z0, x1, z1, y]) {
  const { positions, ...rest } = sheet(30);
  const place = (part, at) => [x0 + (part + 0.5) * (x1 - x0), y, z0 + (part + 0.5) * (z1 - z0)][at % 3];
  return { ...rest, positions: positions.map(place) };
}

async function expectStill(scene, site) {
  await scene.whenRendered();
  await someFrames();
  const counts = () => ({ frames: scene.stats.frames, requests: site.requests.length });
  const before = counts();
  skip(120_000);
  await someFrames();
  expect(counts()).to.deep.equal(before);
}

describe('streaming', () => {
  it('shows a parent until its children are there, and is loading until the first view is complete', async () => {
    const site = servePyramid();
    const release = site.hold('1-1-1');
    const { scene, tiles } = start(`${tilesTag(site)}<p slot="loading">Wait</p>`, 120);
    const loads = listen(tiles, 'd3-load');
    let rendered = false;
    scene.whenRendered().then(() => (rendered = true));
    const state = () => [rendered, loads.length, scene.querySelector('p').checkVisibility({ visibilityProperty: true })];
    await frameUntil(async () => site.asked(/^1/).length === 4 && !holesIn(await pixelsNow(scene)));
    const holes = eachFrame(scene, holesIn);
    await someFrames();
    expect([(await pixelsNow(scene)).at(75, 75), heightsOver(scene, 30, 31), ...state()]).to.deep.equal([
      RED,
      [0],
      false,
      0,
      true,
    ]);
    release();
    expect(countOf(await pixelsOf(scene), GREEN)).to.equal(PIXELS);
    expect(state()).to.deep.equal([true, 1, false]);
    for (const view of [[20, 40, 40], [20, -40, -40], [120]]) {
      look(scene, ...view);
      await scene.whenRendered();
    }
    expect([Math.max(...holes), loads.length]).to.deep.equal([0, 1]);
    expect(site.paths(), 'nothing is asked for twice').to.deep.equal([...new Set(site.paths())]);
    await expectStill(scene, site);
  });

  it('leaves no hole in a map, and asks for no image twice, on the way down and up', async () => {
    const site = serveMap((z) => plain(z % 2 ? RED : BLUE));
    const { scene } = start(inGeo('10.75 60', mapTag(site)), 100_000);
    await scene.whenRendered();
    const holes = eachFrame(scene, holesIn);
    for (const view of [[5000], [300, 900, 0], [300, -700, 400], [5000], [100_000]]) {
      look(scene, ...view);
      await pixelsNow(scene);
      await scene.whenRendered();
    }
    expect(Math.max(...holes)).to.equal(0);
    expect(site.paths()).to.deep.equal([...new Set(site.paths())]);
    await expectStill(scene, site);
  });

  it('cancels what has left the view, and all of it on a new src or on removal', async () => {
    const site = servePyramid();
    site.hold(/^2-[01]/);
    const { scene, tiles } = start(tilesTag(site));
    for (const leave of [
      () => look(scene, 10, 48, 48),
      () => (tiles.src = `${servePyramid().base}tileset.json`),
      () => tiles.remove(),
    ]) {
      site.requests.length = 0;
      tiles.src = `${site.base}tileset.json`;
      look(scene, 10, -48, -48);
      await frameUntil(() => site.asked('2-0-0').length);
      leave();
      await scene.whenRendered();
      await frameUntil(() => site.asked(/^2-[01]/).every(({ signal }) => signal.aborted));
    }
    await expectGround(scene, [-48, -48, CLEAR]);
  });

  it('loads for a second view, and for a larger picture', async () => {
    const { scene } = start(
      `${tilesTag(servePyramid())}<d3-camera id="close" projection="orthographic" up="0 0 -1"></d3-camera>`,
      210,
    );
    await expectGround(scene, [0, 0, RED]);
    const picture = pixelsOfImage(await createImageBitmap(await scene.toBlob({ width: 300, height: 300 })));
    expect(picture.at(150, 150)).to.deep.equal(BLUE);
    await expectGround(scene, [0, 0, RED]);

    scene.querySelector('d3-tiles').src = `${servePyramid().base}tileset.json`;
    look(scene, 10, -48, -48);
    Object.assign(scene.lastChild, above(10, 48, 48));
    scene.insertAdjacentHTML('afterend', '<d3-view camera="close" style="width:100px;height:100px"></d3-view>');
    const view = Object.assign(scene.nextSibling, { for: scene });
    expect([countOf(await pixelsOf(view), BLUE), countOf(await pixelsOf(scene), BLUE)]).to.deep.equal([PIXELS, PIXELS]);
  });

  for (const [name, open, budget] of [
    ['a tileset', () => [servePyramid({ levels: 4, meshOf: heavyFloor }), tilesTag], 2],
    [
      'a map',
      () => [
        serveMap((z) => plain(z < 21 ? GREEN : WHITE, 64)),
        (site, more) => inGeo('10 10', mapTag(site, `max-zoom="21" ${more}`)),
      ],
      4,
    ],
  ]) {
    it(`keeps ${name} within its budget, by dropping what is out of use and leaving a view coarser`, async () => {
      const [site, tagOf] = open();
      const { scene } = start('', 126, 'no-antialias detail="0"');
      await scene.whenRendered();
      const empty = scene.stats.gpuBytes;
      const bytes = eachFrame(scene, () => scene.stats.gpuBytes - empty);
      scene.insertAdjacentHTML('beforeend', tagOf(site, `budget="${budget}"`));
      const whole = await pixelsOf(scene);
      expect([holesIn(whole), countOf(whole, WHITE) < PIXELS]).to.deep.equal([0, true]);
      await expectStill(scene, site);
      for (const corner of CORNERS) {
        look(scene, 12, ...corner);
        expect(countOf(await pixelsOf(scene), WHITE), `at ${corner}`).to.equal(PIXELS);
      }
      expect(Math.max(...bytes) / MB).to.be.within(budget / 8, budget);
    });
  }

  it('frees everything on a new src and on removal', async () => {
    const onGpu = new Set();
    for (const name of ['createBuffer', 'createTexture']) spy(GPUDevice.prototype, name, (_, made) => onGpu.add(made));
    for (const { prototype } of [GPUBuffer, GPUTexture]) spy(prototype, 'destroy', (made) => onGpu.delete(made));
    const { scene, geo } = start(inGeo('10 10', ''), 90);
    const held = async () => {
      await scene.whenRendered();
      await someFrames();
      return { bytes: scene.frameLoop.renderer.resources.bytes, rows: scene.sceneHost.store.content.filter(Boolean).length };
    };
    const { rows } = await held();
    const after = [];
    for (const leave of [
      () => geo.replaceChildren(),
      () => [...geo.children].forEach((each) => (each.src = null)),
      () => geo.replaceChildren(),
    ]) {
      geo.innerHTML =
        tilesTag(servePyramid(), 'position="0 5 0"') +
        mapTag(
          serveMap(() => plain(RED)),
          'max-zoom="6"',
        );
      const full = await held();
      leave();
      after.push(await held());
      expect([after.at(-1).rows, after.at(-1).bytes < full.bytes]).to.deep.equal([rows, true]);
      await expectGround(scene, [0, 0, CLEAR]);
    }
    // A scene keeps its tables at their largest, which depends a little on the order of arrival. One image is 21 kB.
    for (const { bytes } of after) expect(bytes).to.be.closeTo(after[0].bytes, 4096);
    geo.innerHTML = mapTag(
      serveMap(() => plain(RED)),
      'max-zoom="2"',
    );
    await scene.whenRendered();
    scene.remove();
    await someFrames();
    expect(onGpu.size).to.equal(0);
  });

  it('draws the same after the device is lost, with no new request', async () => {
    const [site, map] = [servePyramid(), serveMap(() => plain(WHITE))];
    const { scene } = start(inGeo('10 10', tilesTag(site, 'position="0 5 0"') + mapTag(map, 'max-zoom="4"')), 160);
    const before = await pixelsOf(scene);
    expect([before.at(50, 50), before.at(2, 2)]).to.deep.equal([GREEN, WHITE]);
    const [{ frames }, requests] = [scene.stats, site.requests.length + map.requests.length];
    devices()[0].destroy();
    await frameUntil(() => scene.stats.frames > frames);
    expect([countDifferent(await pixelsOf(scene), before, 0), site.requests.length + map.requests.length]).to.deep.equal([
      0,
      requests,
    ]);
  });
});
