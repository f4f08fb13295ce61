// <d3-geo>, against geodesics worked out apart from it. Nothing here is drawn.
import { expect } from 'chai';
import fc from 'fast-check';
import { collectErrors, expectNear, fixture } from '../support/scene.js';
import { metresBetween, RADIAN, seenFrom, travel } from '../support/tiles/earth.js';

/** How the engine words a mistake of ours. */
const ACCIDENT = /is not a function|not iterable|cannot read|cannot convert|cannot destructure|call stack/i;

async function open(origin, attributes = '') {
  const scene = fixture(`<d3-scene style="width:0;height:0"><d3-geo origin="${origin}" ${attributes}>
    <d3-extrude></d3-extrude></d3-geo></d3-scene>`).firstChild;
  await scene.whenRendered();
  const geo = scene.firstChild;
  const hitAt = (place) => {
    const [x, , z] = geo.toWorld(geo.toPosition(place));
    return scene.pick({ origin: [x, 99, z], direction: [0, -1, 0] });
  };
  /** Which of these places lie under the extrusion of some GeoJSON. */
  const covers = (geojson, ...places) => {
    geo.firstElementChild.path = geo.path(geojson);
    return places.map((place) => !!hitAt(place));
  };
  return { geo, hitAt, covers };
}

const between = (min, max) => fc.integer({ min: 0, max: 1e6 }).map((step) => min + ((max - min) * step) / 1e6);
const ring = (west, south, east, north) =>
  [west, south, east, south, east, north, west, north, west, south].flatMap((lng, at, all) =>
    at % 2 ? [] : [[lng, all[at + 1]]],
  );
const polygon = (...coordinates) => ({ type: 'Polygon', coordinates });
const feature = (geometry) => ({ type: 'Feature', properties: null, geometry });
const collection = (...geometries) => ({ type: 'FeatureCollection', features: geometries.map(feature) });

/** The points of each subpath, by the browser's own reading of path data. */
function strokesOf(data, steps = 40) {
  return data.split(/(?=M)/).map((part) => {
    const path = document.createElementNS('http://www.w3.org/2000/svg', 'path');
    path.setAttribute('d', part);
    const length = path.getTotalLength();
    return Array.from({ length: steps + 1 }, (_, at) => path.getPointAtLength((length * at) / steps)).map(({ x, y }) => [
      x,
      0,
      y,
    ]);
  });
}

describe('<d3-geo>', () => {
  it('is checked by an oracle that finds the known quarter meridian, and the line from Flinders Peak to Buninyong', () => {
    expectNear(travel([0, 0], 0, 10_001_965.729)[1], 90, 1e-8);
    expectNear(travel([144.42486789, -37.95103342], 306.86815833, 54_972.271), [143.92649553, -37.65282114], 1e-7);
  });

  for (const reach of [100_000, 15_000_000]) {
    it(`keeps distances and bearings from any origin, there and back, up to ${reach / 1000} km`, async () => {
      const { geo } = await open('0 0');
      const origin = fc.tuple(
        fc.oneof(between(-180, 180), fc.constantFrom(-180, 179.999, 180)),
        fc.oneof(between(-90, 90), fc.constantFrom(-90, -89.999, 0, 60, 90)),
        fc.constantFrom(0, -400, 3600),
      );
      const distance = fc.oneof(between(0, 10), between(0, 5000), between(0, reach));
      const holds = (from, bearing, metres, height) => {
        geo.origin = from;
        const place = [...travel(from, bearing, metres), height];
        const point = [metres * Math.sin(bearing * RADIAN), height - from[2], -metres * Math.cos(bearing * RADIAN)];
        // The manual's bound: one sphere stands for the ellipsoid, which tells more and more with distance.
        const tolerance = 0.002 + metres * (metres > 100_000 ? (metres / 1e8) ** 2 : 1e-6);
        expectNear([...geo.toPosition(place)], point, tolerance);
        const back = geo.toLngLat(point);
        expect(metresBetween(back, place)).to.be.below(tolerance);
        expect([Math.abs(back[0]) <= 180, Math.abs(back[1]) <= 90]).to.deep.equal([true, true]);
        expect(metresBetween(geo.toLngLat(geo.toPosition(place)), place)).to.be.below(0.002);
      };
      fc.assert(fc.property(origin, between(0, 360), distance, between(-100, 9000), holds), { numRuns: 500 });
    });
  }

  it("puts a place with no height at y = 0, reads text, and works in the group's own space", async () => {
    const { geo, hitAt, covers } = await open('7.66 45.98 1600', 'position="50 3 -20" rotation="0 40 0" scale="2"');
    expectNear([...geo.toPosition([7.66, 45.98])], [0, 0, 0], 1e-6);
    expectNear([...geo.toPosition([7.66, 45.98, 0])], [0, -1600, 0], 1e-6);
    expect(geo.toPosition([7.7, 46])[1]).to.equal(0);
    expect(geo.toPosition('7.7 46 1700')).to.deep.equal(geo.toPosition([7.7, 46, 1700]));
    expect(geo.toLngLat('10 20 30')).to.deep.equal(geo.toLngLat([10, 20, 30]));
    covers(polygon(ring(7.66, 45.98, 7.67, 45.99)));
    expectNear([...geo.toLngLat(geo.toLocal(hitAt([7.665, 45.985]).point))], [7.665, 45.985, 1601], 1e-6);
    for (const far of [
      [-172.34, -45.98],
      [0, 90],
      [0, -90],
    ])
      expect([...geo.toPosition(far)].every(Number.isFinite)).to.equal(true);
  });

  it('says what is wrong with a place or an origin', async () => {
    const { geo } = await open('10 50');
    for (const bad of [[NaN, 0], [0, 91], [0, 0, Infinity], [1], 'north', null, {}])
      expect(() => geo.toPosition(bad), `${bad}`).to.throw(/^toPosition\(\)/);
    for (const bad of [[NaN, 0, 0], 'here', undefined]) expect(() => geo.toLngLat(bad), `${bad}`).to.throw(/^toLngLat\(\)/);
    const errors = collectErrors();
    for (const bad of ['51.5 -120', 'London', '1 2 3 4']) {
      geo.setAttribute('origin', bad);
      await Promise.resolve();
      expect(errors.splice(0).map((message) => message.includes(`origin="${bad}"`))).to.deep.equal([true]);
    }
  });

  it('fills outlines and not holes, however they wind and overlap', async () => {
    const { geo, covers } = await open('10 50');
    const at = (east, north) => [10 + east / 1000, 50 + north / 1000];
    const square = (from, to, turned) => ring(...at(from, from), ...at(to, to))[turned ? 'toReversed' : 'slice']();
    const diagonal = [-1, 1, 3, 5, 7, 9, 11].map((step) => at(step, step + 0.1));
    for (let ways = 0; ways < 8; ways++) {
      const [court, wing] = [polygon(square(0, 8, ways & 1), square(2, 4, ways & 2)), polygon(square(6, 10, ways & 4))];
      for (const geojson of [
        { type: 'MultiPolygon', coordinates: [court.coordinates, wing.coordinates] },
        feature({ type: 'GeometryCollection', geometries: [court, { type: 'Point', coordinates: at(11, 11) }, wing] }),
        collection(court, null, wing),
      ])
        expect(covers(geojson, ...diagonal), `${geojson.type} ${ways}`).to.deep.equal([
          false,
          true,
          false,
          true,
          true,
          true,
          false,
        ]);
    }
    for (const empty of [{ type: 'MultiPoint', coordinates: [at(1, 1)] }, feature(null), collection(), polygon()])
      expect(geo.path(empty)).to.equal('');
  });

  it('goes the short way across the date line', async () => {
    for (const origin of ['180 -17', '-179.99 -17', '179.9 -17']) {
      const { covers } = await open(origin);
      const places = [179.98, 179.995, -179.995, -179.98].map((lng) => [lng, -17]);
      for (const east of [-179.99, 180.01])
        expect(covers(polygon(ring(179.99, -17.01, east, -16.99)), ...places), origin).to.deep.equal([false, true, true, false]);
    }
  });

  it('leaves lines open, and keeps long edges straight in longitude and latitude', async () => {
    const { geo, covers } = await open('10 60');
    const corner = ring(10, 60, 10.01, 60.01).slice(0, 3);
    const data = geo.path({ type: 'MultiLineString', coordinates: [corner, corner.map((place) => [...place, 80]).reverse()] });
    expect(data).not.to.match(/z/i);
    const [x, , z] = seenFrom([10, 60], corner[2]);
    const ends = strokesOf(data).flatMap((stroke) => [...stroke[0], ...stroke.at(-1)]);
    expectNear(ends, [0, 0, 0, x, 0, z, x, 0, z, 0, 0, 0], 0.02);

    // A chord would leave this parallel by 85 cm.
    const [parallel] = strokesOf(geo.path({ type: 'LineString', coordinates: ring(10, 60, 10.09, 61).slice(0, 2) }));
    for (const point of parallel) expectNear((geo.toLngLat(point)[1] - 60) * 111_412, 0, 0.1);
    // And these by 10 km.
    const places = [59.999, 60.001, 60.999, 61.001].map((lat) => [10.3, lat]);
    expect(covers(polygon(ring(5, 60, 15, 61)), ...places)).to.deep.equal([false, true, true, false]);
  });

  it('says what is wrong with GeoJSON', async () => {
    const { geo } = await open('10 50');
    const line = (...coordinates) => ({ type: 'LineString', coordinates });
    for (const bad of [
      null,
      7,
      {},
      { type: 'Topology' },
      { type: 'Polygon' },
      { type: 'FeatureCollection', features: 3 },
      polygon([10, 50], [11, 50], [11, 51]),
      line([10, 50], [NaN, 50]),
      line([10, 50], null),
      line([500_000, 5_400_000], [500_100, 5_400_000]),
    ])
      expect(() => geo.path(bad), JSON.stringify(bad))
        .to.throw()
        .with.property('message')
        .not.match(ACCIDENT);
  });
});
