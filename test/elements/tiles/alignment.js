// One corner, 5 km from the origin, as GeoJSON, a map and a tileset each give it.
import { expect } from 'chai';
import { CLEAR, GREEN, RED } from '../../support/colors.js';
import { collectErrors, expectNear, mount, pixelsOf } from '../../support/scene.js';
import { earthCentred, frameAt, fromMercator, RADIAN, seenFrom, toMercator, travel, wrapped } from '../../support/tiles/earth.js';
import { serve } from '../../support/tiles/server.js';
import { b3dm, box, floors, glb, tile, tileset } from '../../support/tiles/tilesets.js';
import { expectGround, heightsOver, hitOver, image, inGeo, look, mapTag, plain, serveMap, start, tilesTag } from './support.js';

const ROOF = 30;
const INDICES = floors([], []).indices;

/** A roof's corners, anticlockwise from its south-west one. */
const roofAt = ([lng, lat], height) => [0, 1, 3, 2].map((at) => [wrapped(lng + (at & 1) / 2000), lat + (at >> 1) / 2000, height]);

/** A region round a place. Across the date line, its west is more than its east. */
const regionRound = ([lng, lat], degrees, height) => ({
  region: [
    ...[wrapped(lng - degrees), lat - degrees, wrapped(lng + degrees), lat + degrees].map((part) => part * RADIAN),
    height - 1,
    height + 1,
  ],
});

/** Red to the north-east and south-west of a corner, which is given in texels. */
const checker = (side, column, row) => image(side, (x, y) => (x >= column === y < row ? RED : GREEN));

/** In a view of 4 m, these pixels are 10 cm inside and outside each side of a corner in the middle. */
async function expectCorner(scene, message) {
  const pixels = await pixelsOf(scene);
  const found = [pixels.at(52, 2), pixels.at(47, 2), pixels.at(97, 47), pixels.at(97, 52)];
  expect(
    found.map(([red, green]) => red > green),
    `${message}: ${found.join(' | ')}`,
  ).to.deep.equal([true, false, true, false]);
}

describe('within 10 cm at 5 km, an extrusion, a map and a tileset line up', () => {
  for (const [name, origin, zoom] of [
    ['at the equator', [32.58, -0.01, 0], 13],
    ['at 60 degrees, on high ground', [10.75, 60, 900], 12],
    ['across the date line', [179.98, -16.8, 0], 13],
  ]) {
    it(name, async () => {
      // A tile at `zoom` is 5 km wide. The corner lies between its texels, and so between the tiles eight levels down.
      const texels = toMercator(travel(origin, 55, 5000)).map((part) => Math.round(part * 2 ** zoom * 256) * 4);
      const corner = fromMercator(texels.map((part) => part / 2 ** zoom / 1024));
      const [x, , z] = seenFrom(origin.slice(0, 2), corner);
      const height = origin[2] + ROOF;
      const roof = roofAt(corner, height);
      const { scene, geo } = start(inGeo(origin, '<d3-extrude color="red" unlit></d3-extrude>'));
      look(scene, 4, x, z);
      const expectRoof = async (message) => {
        await expectCorner(scene, message);
        expectNear(heightsOver(scene, x + 0.1, z - 0.2), [ROOF], 0.1, message);
        expect([heightsOver(scene, x - 0.1, z - 1), heightsOver(scene, x + 1, z + 0.1)], message).to.deep.equal([[], []]);
      };

      geo.firstChild.path = geo.path({ type: 'Polygon', coordinates: [[...roof, roof[0]]] });
      await expectCorner(scene, 'an extrusion');

      const inFrame = (place, corners) => ({
        positions: corners.flatMap((each) => seenFrom(place, each)),
        indices: INDICES.slice(0, corners.length * 1.5),
      });
      const centre = earthCentred(roof[0]);
      const centred = roof.map(earthCentred).flatMap(([a, b, c]) => [a - centre[0], c - centre[2], centre[1] - b]);
      const site = serve({
        'framed.json': tileset(tile(box([-99, -99, 99, 99], -1, 1), 'framed.glb', 0, { transform: frameAt(roof[0]) })),
        'framed.glb': glb(inFrame(roof[0], roof), RED),
        'centred.json': tileset(tile(regionRound(corner, 0.04, height), 'centred.b3dm')),
        'centred.b3dm': b3dm(glb({ positions: centred, indices: INDICES.slice(0, 6) }, RED), { RTC_CENTER: centre }),
        // Its far end is 2 m below the plane of its near end.
        'wide.json': tileset(tile(box([-99, -3100, 4300, 99], 25, 35), 'wide.glb', 0, { transform: frameAt(origin) })),
        'wide.glb': glb(inFrame(origin, [...roofAt(origin, height), ...roof]), RED),
      });
      for (const file of ['framed.json', 'centred.json', 'wide.json']) {
        geo.innerHTML = tilesTag(site, '', file);
        await expectRoof(file);
      }
      look(scene, 4);
      await expectCorner(scene, 'the near end of wide.json');
      expectNear(heightsOver(scene, 0.1, -0.2), [ROOF], 0.1);
      look(scene, 4, x, z);

      const [column, row] = texels;
      const wide = checker(1024, column % 1024, row % 1024);
      const imagesTo = {
        [zoom + 8]: (across, down) => plain(across * 4 >= column === down * 4 < row ? RED : GREEN, 16),
        [zoom]: (across, down) => (across === column >> 10 && down === row >> 10 ? wide : plain(GREEN, 16)),
      };
      for (const most of [zoom + 8, zoom]) {
        const map = serveMap((level, ...cell) => (level === most ? imagesTo[most](...cell) : plain(GREEN, 16)));
        geo.innerHTML = mapTag(map, `max-zoom="${most}"`);
        await expectCorner(scene, `a map to zoom ${most}`);
        expectNear(hitOver(scene, x + 0.3, z - 0.2).point[1], 0, 0.01);
      }
    });
  }
});

describe('a tileset on the Earth', () => {
  const place = [151.2, -33.9, 0];
  const serveYard = () =>
    serve({
      'tileset.json': tileset(tile(box([-20, -20, 20, 20]), 'a.glb', 0, { transform: frameAt(place) })),
      'a.glb': glb(floors([0, -20, 20, 0, 1]), RED),
    });

  it('stands upright at the origin with no <d3-geo>, with north at -Z', async () => {
    const { scene } = start(tilesTag(serveYard()));
    await expectGround(scene, [10, -10, RED], [-10, -10, CLEAR], [10, 10, CLEAR]);
    expectNear(heightsOver(scene, 18, -3), heightsOver(scene, 2, -15), 0.01);
  });

  it("follows its <d3-geo>'s origin and transform, and is left out beyond 2,000 km", async () => {
    const site = serveYard();
    const { scene, geo } = start(inGeo(place, tilesTag(site)));
    await expectGround(scene, [10, -10, RED], [-20, -10, CLEAR]);
    geo.origin = [...travel(place, 90, 30), -4];
    await expectGround(scene, [10, -10, CLEAR], [-20, -10, RED]);
    expect(heightsOver(scene, -20, -11)).to.deep.equal([5]);
    geo.rotation = '0 180 0';
    await expectGround(scene, [20, 10, RED], [-20, -10, CLEAR]);

    site.requests.length = 0;
    const errors = collectErrors();
    const far = await mount(inGeo(travel(place, 0, 2_100_000), tilesTag(site)), { attributes: 'no-antialias' });
    expect([site.paths(/glb/), far.stats.triangles, errors.length]).to.deep.equal([[], 0, 1]);
  });
});
