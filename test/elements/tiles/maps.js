// Map images, on the ground and on terrains.
import { expect } from 'chai';
import { BLUE, CLEAR, GREEN, RED, WHITE } from '../../support/colors.js';
import { collectErrors, expectColor, expectNear, mount, pixelsOf } from '../../support/scene.js';
import { EQUATOR, fromMercator, RADIAN, seenFrom, toMercator } from '../../support/tiles/earth.js';
import { serve } from '../../support/tiles/server.js';
import {
  countOf,
  expectGround,
  heightsOver,
  hitOver,
  image,
  inGeo,
  look,
  mapTag,
  plain,
  serveMap,
  start,
  tilesTag,
} from './support.js';

const ORIGIN = [10.75, 60];
/** A colour that tells the level. */
const byLevel = (z, side = 256) => plain([z * 10, 99, 201, 255], side);
const texelAt = (level, side = 256) => (EQUATOR * Math.cos(60 * RADIAN)) / 2 ** level / side;

/** The horizon is just out of view, so it holds several levels. */
const TILTED = { projection: 'perspective', height: null, up: [0, 1, 0], position: [37, 60, 115], target: [0, 0, 0] };

describe('a map', () => {
  it('shows the first level whose texels are no larger than pixels, whatever the size of its images', async () => {
    const sides = [128, 256, 512];
    const levels = [];
    for (const side of sides) {
      const { scene } = start(inGeo(ORIGIN, mapTag(serveMap((z) => byLevel(z, side)))), 100_000);
      levels.push((await pixelsOf(scene)).at(50, 50)[0] / 10);
    }
    expect(levels).to.deep.equal(sides.map((side) => Math.ceil(Math.log2(texelAt(0, side) / 1000))));
  });

  it('has no seams and is sharp when tilted, opaque and translucent', async () => {
    const { scene, tiles } = start(inGeo(ORIGIN, mapTag(serveMap((z) => byLevel(z)))), 100, '');
    Object.assign(scene.camera, TILTED);
    const pixels = await pixelsOf(scene);
    const levels = new Set();
    for (let at = 0; at < 400; at++) {
      const [x, y] = [(at % 20) * 5 + 2.5, Math.floor(at / 20) * 5 + 2.5];
      const level = Math.ceil(pixels.at(x, y)[0] / 10 - 0.1);
      levels.add(level);
      const { origin, direction } = scene.camera.ray(x, y);
      const ground = [0, 1, 2].map((axis) => origin[axis] - (direction[axis] * origin[1]) / direction[1]);
      for (const axis of [0, 2]) {
        const next = scene.camera.project(ground.with(axis, ground[axis] + texelAt(level)));
        expect(Math.hypot(next.x - x, next.y - y), `pixels to a texel at ${x} ${y}`).to.be.below(1.05);
      }
    }
    expect(levels.size).to.be.above(2);
    const isSeam = (opacity) => (color) => [99, 201, opacity].some((part, at) => Math.abs(color[at + 1] - part) > 2);
    expect(pixels.count(isSeam(255))).to.equal(0);
    tiles.opacity = 0.5;
    expect((await pixelsOf(scene)).count(isSeam(128)), 'translucent').to.equal(0);
  });

  it('does not bleed from one side of an image to the other', async () => {
    // Mirrored by turns, so that neighbours meet in one colour, which their far sides lack.
    const sides = [0, 1].map((odd) => image(8, (x) => (x < 4 === !odd ? RED : BLUE)));
    const join = fromMercator([2 ** -1 + 2 ** -15, 0.4]);
    const { scene } = start(
      inGeo(
        join,
        mapTag(
          serveMap((z, x) => sides[x % 2]),
          'max-zoom="15"',
        ),
      ),
      300,
    );
    expect(countOf(await pixelsOf(scene), BLUE)).to.equal(100 * 100);
  });

  it('fills in each field of its URL, and stops at `max-zoom`', async () => {
    const site = serve(() => plain(RED));
    const { scene } = start(inGeo(ORIGIN, tilesTag(site, 'max-zoom="5"', '{s}/{z}/{x}/{y}/{-y}{r}.png?style=a')));
    await expectGround(scene, [0, 0, RED]);
    const [x, y] = toMercator(ORIGIN).map((part) => Math.floor(part * 32));
    expect(site.paths()).to.include(`a/5/${x}/${y}/${31 - y}.png`);
    expect(site.requests.filter(({ path, query }) => !/^a\/[0-5]\//.test(path) || query !== 'style=a')).to.deep.equal([]);
  });

  it("reports once where the server's levels end, but not where they start, and shows the last of them", async () => {
    const errors = collectErrors();
    const { scene } = start(inGeo(ORIGIN, mapTag(serveMap((z) => (z < 3 || z > 6 ? undefined : byLevel(z))))));
    await expectGround(scene, [0, 0, [60, 99, 201, 255]]);
    expect(errors).to.have.length(1);
    expect(errors[0]).to.contain('404').and.contain('max-zoom');
  });

  it('takes 204 for a blank tile, and no error', async () => {
    const site = serveMap((z) => (z > 2 ? new Response(null, { status: 204 }) : plain(RED)));
    await start(inGeo(ORIGIN, mapTag(site))).scene.whenRendered();
    expect(site.paths(/^3/)).to.have.length.above(0);
  });

  it('needs a <d3-geo>, is left out of fits and bounds, and opens on the kilometre round the origin', async () => {
    const [site, errors] = [serveMap(() => plain(RED, 256)), collectErrors()];
    const scene = await mount(`${mapTag(site, 'max-zoom="3"')}<d3-geo origin="${ORIGIN}"></d3-geo>`, {
      attributes: 'no-antialias',
    });
    expect([errors.length, site.requests.length]).to.deep.equal([1, 0]);
    expect(errors[0]).to.contain('<d3-geo>');
    const [tiles, geo] = scene.children;
    geo.append(tiles);
    await expectGround(scene, [0, 0, RED], [400, 0, RED], [0, -400, RED]);
    expect(hitOver(scene, 0, 0).element).to.equal(tiles);
    expect(Math.hypot(...scene.camera.position)).to.be.within(500, 5000);
    geo.insertAdjacentHTML('beforeend', '<d3-box unlit color="blue" size="4" origin="bottom"></d3-box>');
    await scene.camera.fit();
    expect(countOf(await pixelsOf(scene), BLUE)).to.be.above(1000);
    expect(tiles.getBounds()).to.equal(null);
  });

  it('fills a tilted orthographic view whose lower edge is under the ground', async () => {
    const { scene } = start(inGeo(ORIGIN, mapTag(serveMap((z) => byLevel(z)))));
    Object.assign(scene.camera, { up: [0, 1, 0], position: [0, 10, 20], height: 2000 });
    const pixels = await pixelsOf(scene);
    expect(countOf(pixels, pixels.at(50, 1))).to.equal(100 * 100);
    expect(pixels.at(50, 1)[3]).to.equal(255);
    expectNear(scene.pick(50, 99).point[1], 0, 1e-6);
  });

  it('is hit once by a ray, at y = 0, even beside the edge of a coarse tile', async () => {
    const { scene } = start(
      inGeo(
        '32.58 0.02',
        mapTag(
          serveMap(() => plain(RED)),
          'max-zoom="13"',
        ),
      ),
      4,
    );
    await scene.whenRendered();
    expect(heightsOver(scene, 0.3, 0.2)).to.deep.equal([0]);
  });

  it('lies over an earlier map, and under decals and whatever stands at y = 0', async () => {
    const [under, over] = [serveMap(() => plain(RED)), serveMap((z, x) => plain(x < 2 ** (z - 1) ? CLEAR : GREEN))];
    const { scene, geo, tiles } = start(
      inGeo(
        '0 10',
        `${mapTag(under, 'max-zoom="14"')}${mapTag(over, 'max-zoom="12"')}
        <d3-decal position="20 0 -30" size="10" fill="white"></d3-decal><d3-plane position="20 0 30" size="10" color="blue" unlit></d3-plane>`,
      ),
    );
    for (const view of [{}, TILTED]) {
      Object.assign(scene.camera, view);
      await expectGround(scene, [-20, 0, RED], [20, 0, GREEN], [20, -30, WHITE]);
    }
    expect(hitOver(scene, 20, 0).element).to.equal(geo.children[1]);
    geo.children[1].after(tiles);
    await expectGround(scene, [-20, 0, RED], [20, 0, RED]);
    geo.prepend(geo.children[1]);
    await expectGround(scene, [20, 0, GREEN], [20, 30, BLUE]);
  });

  it('is draped on terrains with `clamp`, under their decals, and not on what stands there', async () => {
    // Four tiles meet 20 m east and 10 m south of the origin.
    const cell = toMercator(ORIGIN).map((part) => Math.round(part * 2 ** 16));
    const corner = fromMercator(cell.map((part) => part / 2 ** 16));
    const origin = [corner[0] - 0.00036, corner[1] + 0.00009];
    const [x, , z] = seenFrom(origin, corner);
    const site = serveMap((_, across, down) => plain(across >= cell[0] === down < cell[1] ? RED : [0, 255, 255, 255]));
    const { scene, tiles, geo } = start(
      inGeo(
        origin,
        `<d3-terrain heights="0 1, 1 2" size="80 10 80" color="#808080" unlit></d3-terrain>${mapTag(site, 'clamp max-zoom="16"')}
        <d3-box position="-20 10 -20" size="10 20 10" color="blue" unlit></d3-box><d3-decal position="-20 0 20" size="10" fill="white"></d3-decal>`,
      ),
    );
    const CYAN = [0, 255, 255, 255];
    await expectGround(scene, [x + 1.6, z - 1.6, RED], [x - 1.6, z - 1.6, CYAN], [x + 1.6, z + 1.6, CYAN]);
    await expectGround(scene, [-20, -20, BLUE], [-20, 20, WHITE], [45, 0, CLEAR]);
    const { element, point } = hitOver(scene, 0, 0);
    expect([element, hitOver(scene, 45, 0)]).to.deep.equal([geo.firstChild, null]);
    expectNear(point[1], 10, 1e-3);

    // From the side, the image keeps to the slope.
    Object.assign(scene.camera, TILTED);
    const { x: across, y: down } = scene.camera.project([x + 6, geo.firstChild.heightAt(x + 6, z - 8), z - 8]);
    expectColor((await pixelsOf(scene)).at(across, down), RED);
    Object.assign(look(scene, 100), { projection: 'orthographic', up: [0, 0, -1] });
    tiles.setAttribute('unlit', 'false');
    await expectGround(scene, [30, -10, [128, 0, 0, 255]]);
    tiles.clamp = false;
    tiles.removeAttribute('unlit');
    await expectGround(scene, [30, -10, [128, 128, 128, 255]], [45, -10, RED]);
  });
});
