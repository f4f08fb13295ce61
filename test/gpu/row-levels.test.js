import { expect } from 'chai';
import { Geometry, ROOT } from '../../gpu/index.js';
import { knownShape } from '../../src/detail/round-levels.js';
import { sphere } from '../../src/geometry/primitives.js';
import { AFFINE } from '../../src/math/affine.js';
import { cross, subtract } from '../../src/math/vectors.js';
import { seededRandom } from '../bench/contenders/common.js';
import { whenDetailed } from '../support/detail.js';
import { drawnBy } from '../support/drawn.js';
import { canvasOf, countDifferent, FRONT, mount, pixelsOf } from '../support/scene.js';

const ASKEW = '<d3-camera fov="30" position="9 7 17" target="0 0 0"></d3-camera>';
const SPHERE_TRIANGLES = 2208;
/** Of a sphere that is three or four pixels wide. */
const DOME_TRIANGLES = 50;
const VISIBLE = 25;

const coverage = ({ data }) => data.reduce((sum, part, at) => sum + (at % 4 === 3 ? part / 255 : 0), 0);

const premultiplied = ({ width, height, data }) => ({
  width,
  height,
  data: data.map((part, at) => (at % 4 < 3 ? (part * data[at | 3]) / 255 : part)),
});
const countVisible = (a, b, tolerance) => countDifferent(premultiplied(a), premultiplied(b), tolerance);

/** A square grid about the origin. */
const places = (side, step) =>
  Array.from({ length: side * side }, (_, at) => [at % side, Math.floor(at / side)].map((n) => (n - side / 2 + 0.5) * step)).map(
    (place) => [...place, 0],
  );
const elements = (tag, list, attributes = '') =>
  list.map((place) => `<d3-${tag} position="${place}" ${attributes}></d3-${tag}>`).join('');
const instances = (tag, list, attributes = '') =>
  `<d3-instances positions="${list}"><d3-${tag} ${attributes}></d3-${tag}></d3-instances>`;

/** A torus of `side` by `side` quads. */
function ringOf(side) {
  const cells = Array.from({ length: side * side }, (_, at) => [at % side, Math.floor(at / side)]);
  const positions = cells.flatMap((cell) => {
    const [u, v] = cell.map((step) => (step / side) * 2 * Math.PI);
    return [Math.cos(u) * (0.4 + 0.15 * Math.cos(v)), Math.sin(u) * (0.4 + 0.15 * Math.cos(v)), 0.15 * Math.sin(v)];
  });
  const indices = cells.flatMap(([x, y]) =>
    [0, 1, 3, 0, 3, 2].map((at) => ((x + (at & 1)) % side) + ((y + (at >> 1)) % side) * side),
  );
  return new Geometry({ positions: new Float32Array(positions), indices: new Uint32Array(indices) });
}

/** A scene that counts as heavy, so that little need be drawn in full to compare with. */
async function mountHeavy(markup, options) {
  const scene = await mount('', options);
  scene.frameLoop.renderer.scene.heavy = true;
  scene.innerHTML = markup;
  await whenDetailed(scene);
  return scene;
}

async function withAndWithout(scene) {
  await whenDetailed(scene);
  const simple = await drawnBy(scene);
  scene.detail = 0;
  const full = await drawnBy(scene);
  scene.detail = 0.5;
  return { simple, full, share: simple.triangles / full.triangles };
}

/** It covers as much, and no pixel is off by more than the rounding of corners may cause. */
function expectAlike({ simple, full }, message, mostVisible = 150) {
  expect(coverage(full.pixels), message).to.be.above(100);
  expect(coverage(simple.pixels) / coverage(full.pixels), message).to.be.closeTo(1, 0.015);
  expect(countVisible(simple.pixels, full.pixels, 140), message).to.equal(0);
  expect(countVisible(simple.pixels, full.pixels, VISIBLE), message).to.be.below(mostVisible);
}

describe('levels of rows and copies', () => {
  it('draws small round shapes with few triangles, to the same picture, as elements and as copies alike', async () => {
    const scene = await mountHeavy(ASKEW);
    const group = scene.appendChild(document.createElement('d3-group'));
    for (const [tag, attributes, most, mostVisible] of [
      ['sphere', 'size="0.5"', 0.06],
      ['sphere', 'size="0.3 0.9 0.5" scale="-1 1 1" rotation="20 30 40"', 0.07],
      ['cylinder', 'size="0.2 8 0.2" rotation="80 0 10"', 0.26, 300],
      ['cone', 'size="0.5"', 0.34],
    ]) {
      group.innerHTML = elements(tag, places(7, 1.13), attributes);
      const rows = await withAndWithout(scene);
      expectAlike(rows, tag, mostVisible);
      expect(rows.share, tag).to.be.below(most);
      group.innerHTML = instances(tag, places(7, 1.13), attributes);
      const copies = await withAndWithout(scene);
      expectAlike(copies, tag, mostVisible);
      expect(copies.share, tag).to.be.below(most);
    }
  });

  it('gives each row its own level, keeps a near one whole, and changes little from one size to the next', async () => {
    const scene = await mountHeavy(FRONT + elements('sphere', places(2, 9), 'size="0.3"') + '<d3-sphere></d3-sphere>');
    const counts = new Set();
    for (let size = 0.03; size < 16; size *= 2) {
      scene.lastChild.size = size;
      const { simple, full } = await withAndWithout(scene);
      counts.add(simple.triangles);
      expect(Math.abs(coverage(simple.pixels) - coverage(full.pixels)), size).to.be.below(2 + size);
      expect(countVisible(simple.pixels, full.pixels, 140), size).to.equal(0);
    }
    expect(counts.size).to.be.at.least(5);
    expect(Math.max(...counts)).to.be.within(SPHERE_TRIANGLES, SPHERE_TRIANGLES + 4 * DOME_TRIANGLES);
  });

  it("gives each dome the sphere's area, seen from its pole", () => {
    for (const { geometry, indices } of knownShape(sphere()).domes.filter(({ isDome }) => isDome)) {
      const corner = (at) => [...geometry.positions.subarray(indices[at] * 3, indices[at] * 3 + 3)];
      let area = 0;
      for (let at = 0; at < indices.length; at += 3)
        area += cross(subtract(corner(at + 1), corner(at)), subtract(corner(at + 2), corner(at)))[2] / 2;
      expect(area / (Math.PI / 4)).to.be.closeTo(1, 0.005);
    }
  });

  it('keeps the image on a sphere', async () => {
    const scene = await mountHeavy(ASKEW + elements('sphere', places(3, 2), 'size="1.6" rotation="20 70 0" unlit'));
    const map = canvasOf([['red', 'lime', 'blue', 'white']]);
    for (const shape of scene.querySelectorAll('d3-sphere')) shape.map = map;
    const drawn = await withAndWithout(scene);
    expectAlike(drawn);
    expect(drawn.share).to.be.below(0.25);
  });

  it('draws in full what a plane cuts, and nothing of what it cuts away', async () => {
    const scene = await mountHeavy(
      `${FRONT}<d3-group clip="1 0 0 0">${elements('sphere', places(5, 1.013), 'size="0.4"')}</d3-group>`,
    );
    const { simple, full } = await withAndWithout(scene);
    expect(full.triangles - simple.triangles).to.equal(20 * SPHERE_TRIANGLES - 10 * DOME_TRIANGLES);
    expectAlike({ simple, full });
  });

  it('draws everything again once the last cut is removed, also what was hidden meanwhile', async () => {
    for (const repeat of [elements, instances]) {
      const scene = await mountHeavy(`${FRONT}<d3-group>${repeat('sphere', places(9, 1.013), 'size="0.4"')}</d3-group>`);
      const group = scene.lastChild;
      const whole = await pixelsOf(scene);
      for (const hidden of [false, true]) {
        group.clip = '1 0 0 0';
        expect(coverage(await pixelsOf(scene))).to.be.below(coverage(whole) * 0.6);
        Object.assign(group, { clip: null, hidden });
        await scene.whenRendered();
        group.hidden = false;
        expect(countDifferent(await pixelsOf(scene), whole), `${repeat.name} ${hidden}`).to.equal(0);
      }
    }
  });

  it('draws translucent round shapes with few triangles, and in full again once they are near or opaque', async () => {
    const scene = await mountHeavy(`${FRONT}<d3-group opacity="0.5"></d3-group>`);
    const group = scene.lastChild;
    for (const repeat of [elements, instances]) {
      group.innerHTML = repeat('sphere', places(3, 1.13), 'size="0.8" color="teal"');
      const small = await withAndWithout(scene);
      expectAlike(small);
      expect(small.share).to.be.below(0.25);
      group.scale = 30;
      expect((await withAndWithout(scene)).share).to.equal(1);
      group.scale = 1;
    }
    await pixelsOf(scene);
    group.opacity = 1;
    await pixelsOf(scene);
    expectAlike(await withAndWithout(scene));
  });

  it('draws the edges of small round shapes with few strips, and adds no crease', async () => {
    const shapes = ['sphere', 'cylinder', 'cone'].map((tag, at) =>
      elements(
        tag,
        [-3, -1, 1, 3].map((y) => [at * 2 - 2, y, 0]),
        'size="0.7" unlit',
      ),
    );
    const scene = await mountHeavy(`${ASKEW}<d3-group edges="black" color="white">${shapes.join('')}</d3-group>`);
    const { simple, full, share } = await withAndWithout(scene);
    const ink = ({ data }) => data.reduce((sum, part, at) => sum + (at % 4 ? 0 : ((255 - part) * data[at + 3]) / 255 ** 2), 0);
    expect(ink(full.pixels)).to.be.above(30);
    expect(ink(simple.pixels) / ink(full.pixels)).to.be.closeTo(1, 0.1);
    expect(share).to.be.below(0.3);
  });

  it('casts the same shadows from levels', async () => {
    const scene = await mountHeavy(
      `${ASKEW}<d3-light shadow direction="0 0 -1"></d3-light><d3-box size="40 40 1" position="0 0 -2"></d3-box>` +
        instances('sphere', places(5, 1.5), 'size="0.6"'),
      { attributes: 'ground-shadow' },
    );
    const moved = async (detail) => {
      scene.detail = detail;
      scene.lastChild.position = [0, 0, detail * 1e-6];
      return drawnBy(scene);
    };
    const [simple, full] = [await moved(0.5), await moved(0)];
    expect(full.triangles).to.be.above(2 * 25 * SPHERE_TRIANGLES);
    expect(simple.triangles / full.triangles).to.be.below(0.25);
    expectAlike({ simple, full });
  });

  it('uses the levels that are built for a mesh, for one row and for many, and frees them', async () => {
    const scene = await mountHeavy(ASKEW);
    const { store } = scene.sceneHost;
    const { resources, scene: gpuScene } = scene.frameLoop.renderer;
    const ring = ringOf(66);
    const rows = [];
    const show = (list) => {
      for (const place of list) {
        const row = rows[rows.push(store.add(ROOT)) - 1];
        store.local.set(place, row * AFFINE + 9);
        store.setContent(row, ring);
      }
      scene.requestFrame();
      return withAndWithout(scene);
    };
    const few = await show([[3, 3, 0]]);
    const many = await show(places(3, 1.3));
    for (const { share } of [few, many]) expect(share).to.be.below(0.3);
    expectAlike(many);
    for (const row of rows) store.setContent(row, undefined);
    await pixelsOf(scene);
    expect([gpuScene.heap.firstPage.end, resources.contentBytes]).to.deep.equal([0, 0]);
  });

  describe('things under a pixel', () => {
    async function crowd(count, side, size, attributes, tag = 'box') {
      const random = seededRandom();
      const scene = await mountHeavy(`${ASKEW}<d3-instances><d3-${tag} size="${size}"></d3-${tag}></d3-instances>`, {
        attributes,
      });
      const list = (length, next) => Float32Array.from({ length }, next);
      Object.assign(scene.lastChild, {
        positions: list(count * 3, () => (random() - 0.5) * side),
        rotations: list(count * 3, () => random() * 360),
        colors: list(count * 4, (_, at) => (at % 4 === 3 ? +(at % 40 > 3) : random())),
      });
      return withAndWithout(scene);
    }

    it('leaves out those between the samples, which changes no pixel', async () => {
      for (const attributes of ['', 'no-antialias']) {
        const { simple, full, share } = await crowd(24_000, 6, 0.01, attributes);
        expect(coverage(full.pixels)).to.be.above(200);
        expect(countVisible(simple.pixels, full.pixels, 0)).to.equal(0);
        expect(share).to.be.below(0.2);
      }
    });

    it('keeps a crowd of round ones as dense as it is in full', async () => {
      const { simple, full, share } = await crowd(1500, 7, 0.06, '', 'cone');
      expect(coverage(full.pixels)).to.be.above(200);
      expect(coverage(simple.pixels) / coverage(full.pixels)).to.be.closeTo(1, 0.05);
      expect(share).to.be.below(0.2);
    });

    it('leaves out those that others hide at each sample, which changes no pixel', async () => {
      const { simple, full, share } = await crowd(24_000, 3, 0.12, 'no-antialias');
      expect(countVisible(simple.pixels, full.pixels, 0)).to.equal(0);
      expect(share).to.be.below(0.3);
    });

    // With four samples, the software rasteriser lets a few hidden faces that are seen edge-on through to the full picture.
    it('opens no gap in a crowd at any of four samples', async () => {
      const { simple, full, share } = await crowd(24_000, 3, 0.12);
      expect(coverage(simple.pixels)).to.equal(coverage(full.pixels));
      expect(countVisible(simple.pixels, full.pixels, 0)).to.be.below(coverage(full.pixels) / 10);
      expect(share).to.be.below(0.3);
    });
  });
});
