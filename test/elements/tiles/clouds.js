// COPC files.
import { expect } from 'chai';
import { afterTest } from '../../support/browser.js';
import { BLUE, CLEAR, GREEN, RED } from '../../support/colors.js';
import { wkt } from '../../support/scans.js';
import { collectErrors, expectNear, pixelsOf } from '../../support/scene.js';
import { copc } from '../../support/tiles/clouds.js';
import { seenFrom } from '../../support/tiles/earth.js';
import { serve } from '../../support/tiles/server.js';
import { expectGround, hitOver, inGeo, look, start, tilesTag } from './support.js';

const DEGREES =
  'GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433]]';
const UTM =
  `PROJCS["WGS 84 / UTM zone 32N",${DEGREES},PROJECTION["Transverse_Mercator"],PARAMETER["latitude_of_origin",0],` +
  'PARAMETER["central_meridian",9],PARAMETER["scale_factor",0.9996],PARAMETER["false_easting",500000],PARAMETER["false_northing",0],' +
  'UNIT["metre",1],AXIS["Easting",EAST],AXIS["Northing",NORTH],AUTHORITY["EPSG","32632"]]';
/** Each `at` is its `place` by PROJ: `cs2cs EPSG:4326 EPSG:32632`. The grid's north is 1.9 degrees from the true one here. */
const SURVEYED = [
  { key: [0, 0, 0, 0], place: [11.5, 48.1], at: [686_121.756, 5_330_438.13, 520] },
  { key: [1, 0, 0, 0], place: [11.4994, 48.0996], at: [686_078.534, 5_330_392.224, 512] },
  { key: [1, 1, 1, 1], place: [11.5004, 48.1002], at: [686_150.811, 5_330_461.325, 525] },
  { key: [2, 3, 3, 2], place: [11.5006, 48.1004], at: [686_164.977, 5_330_484.036, 531] },
];

const [EAST, NORTH] = [654_000, 5_432_000];
const point = (key, [x, y, z], color, intensity, kind) => ({
  key,
  at: [EAST + x, NORTH + y, z],
  color: color.map((part) => part * 257),
  intensity,
  kind,
});
/** Their bounds are centred on the cube. The fourth lies under the third's node. */
const POINTS = [
  point([0, 0, 0, 0], [0, 0, 0], RED, 100, 2),
  point([1, 0, 0, 0], [-40, -40, -5], GREEN, 500, 2),
  point([1, 1, 1, 1], [20, 20, 5], GREEN, 500, 2),
  point([2, 3, 3, 2], [40, 40, 1], BLUE, 900, 6),
];
const cloud = (records) => copc(POINTS, { center: [EAST, NORTH, 0], radius: 64, spacing: 8, records });
const cloudTag = (site, attributes = '') => tilesTag(site, `point-size="6px" unlit ${attributes}`, 'site.copc.laz');

describe('a COPC cloud', () => {
  it('is read by ranges, as far as its spacing and the view call for, and coloured as a scan is', async () => {
    const file = cloud();
    const site = serve({ 'site.copc.laz': file });
    const { scene, tiles } = start(
      `<d3-colormap id="map" colors="white, black" domain="100 900"></d3-colormap>${cloudTag(site)}`,
      500,
    );
    // The root's points are 8 m apart, which is 2 pixels in a view of 400 m.
    await expectGround(scene, [0, 0, RED], [-40, 40, CLEAR]);
    const { min, max } = tiles.getBounds();
    expectNear([min[0], min[2], max[0], max[2], max[1] - min[1]], [-40, -40, 40, 40, 10], 1e-3);
    look(scene, 300);
    await expectGround(scene, [0, 0, RED], [-40, 40, GREEN], [20, -20, GREEN], [40, -40, CLEAR]);
    look(scene, 150);
    await expectGround(scene, [0, 0, RED], [40, -40, BLUE]);
    expect(hitOver(scene, 40, -40).properties).to.deep.equal({ intensity: 900, classification: 6 });
    expect(site.requests.filter(({ headers }) => !headers.has('range'))).to.deep.equal([]);

    const { length } = site.requests;
    Object.assign(tiles, { colorBy: 'intensity', colormap: '#map' });
    await expectGround(scene, [0, 0, [255, 255, 255, 255]], [40, -40, [0, 0, 0, 255]]);
    expect([hitOver(scene, 20, -20).value, site.requests.length]).to.deep.equal([500, length]);
  });

  it('is placed by the UTM zone that it names', async () => {
    const file = copc(SURVEYED, { center: SURVEYED[0].at, radius: 64, spacing: 8, records: [wkt(UTM)] });
    const origin = [11.47, 48.08, 500];
    const { scene, tiles } = start(inGeo(origin, cloudTag(serve({}))));
    // The browser itself answers ranges of a blob.
    const url = URL.createObjectURL(new Blob([file]));
    afterTest(url, () => URL.revokeObjectURL(url));
    tiles.transformRequest = () => url;
    for (const { place, at } of SURVEYED) {
      const [x, , z] = seenFrom(origin.slice(0, 2), place);
      look(scene, 5, x, z);
      expect((await pixelsOf(scene)).at(50, 50)[3], `${place}`).to.equal(255);
      expectNear([...hitOver(scene, x, z).point], [x, at[2] - 500, z], 0.1);
    }
  });

  for (const [name, records] of Object.entries({
    missing: [],
    unreadable: [wkt('PROJCS[')],
    'in degrees, and its points in metres': [wkt(DEGREES)],
  })) {
    it(`stands at the origin of a <d3-geo>, with one error, if its system is ${name}`, async () => {
      const errors = collectErrors();
      const { scene } = start(inGeo('11 49', cloudTag(serve({ 'site.copc.laz': cloud(records) }))));
      await scene.whenRendered();
      expect(errors).to.have.length(1);
      expect(errors[0]).to.contain('coordinate system');
      await expectGround(scene, [0, 0, RED]);
    });
  }

  it('names a server with no ranges as the cause, and a file that is no COPC', async () => {
    const errors = collectErrors();
    for (const [file, ranges, cause] of [
      [cloud(), false, /range/i],
      [cloud().fill(0, 377, 381), true, /COPC/],
    ]) {
      const site = Object.assign(serve({ 'site.copc.laz': file }), { ranges });
      await expectGround(start(cloudTag(site)).scene, [0, 0, CLEAR]);
      expect(errors).to.have.length(1);
      expect(errors.pop()).to.match(cause);
    }
  });
});
