import { expect } from 'chai';
import fc from 'fast-check';
import { readLas } from '../../../src/models/las/read.js';
import { PointPositions } from '../../../src/points/positions.js';
import { ScanPositions } from '../../../src/points/scan-positions.js';
import { expectNear } from '../../support/near.js';
import { geoKeys, las, laz, wkt } from '../../support/scans.js';

const [FOOT, SURVEY_FOOT] = [0.3048, 1200 / 3937];
const POINTS = [
  { at: [1, 2, 3], color: [65535, 0, 256], intensity: 65535, kind: 2 },
  { at: [-4, 5.5, 6.001], color: [0, 32768, 0], intensity: 7, kind: 17 },
];
const GEOGRAPHIC = 'GEOGCS["WGS 84",DATUM["D",SPHEROID["S",6378137,298.25]],UNIT["degree",0.01745]]';

async function read(bytes) {
  const { nodes, problems } = await readLas(bytes, { send() {} });
  const { primitives, properties } = nodes[0];
  const places = primitives.flatMap(({ positions, origin }) => [...positions].map((part, at) => part + origin[at % 3]));
  return { ...primitives[0], places, properties, problems };
}
const failure = (bytes) =>
  read(bytes).then(
    () => 'it was read',
    ({ message }) => message,
  );
function edited(bytes, at, value) {
  const copy = bytes.slice();
  new DataView(copy.buffer).setUint32(at, value, true);
  return copy;
}

describe('LAS', () => {
  it('reads every version and point format, with Y up', async () => {
    for (const [minor, lastFormat] of [1, 1, 3, 5, 10].entries()) {
      for (let format = 0; format <= lastFormat; format++) {
        const { places, colors, readings, properties } = await read(las(POINTS, { minor, format, extra: format % 3 }));
        expectNear(places, [1, 3, -2, -4, 6.001, -5.5], 1e-6);
        expect(colors?.join()).to.equal([2, 3, 5, 7, 8, 10].includes(format) ? '255,0,1,255,0,128,0,255' : undefined);
        expect([...readings]).to.deep.equal([65535 + (2 << 16), 7 + (17 << 16)]);
        expect(properties).to.include({
          version: `1.${minor}`,
          pointFormat: format,
          points: 2,
          software: 'A test',
          created: '2024-03-01',
        });
      }
    }
  });

  it('takes 8-bit colours as they are, black alone as none, and flags as no part of a class', async () => {
    const { colors, readings } = await read(las([{ at: [0, 0, 0], color: [255, 128, 0], kind: 0x42 }]));
    expect([colors.join(), readings[0] >> 16]).to.deep.equal(['255,128,0,255', 2]);
    expect((await read(las([{ at: [0, 0, 0] }]))).colors).to.equal(undefined);
  });

  it('keeps the millimetres of survey coordinates', async () => {
    const points = [0.001, 800.002].map((step) => ({ at: [654321 + step, 5432109 + step, 300] }));
    const { places } = await read(las(points, { offset: [600000, 5000000, 0] }));
    expectNear(
      places,
      points.flatMap(({ at: [x, y, z] }) => [x, z, -y]),
      5e-5,
    );
  });

  it('is in metres wherever it states its units', async () => {
    const projected = (unit) =>
      `PROJCS["Oregon [N]",${GEOGRAPHIC},PARAMETER["false_easting",1],UNIT["u",${unit}],AUTHORITY["EPSG","2992"]]`;
    const second = `COMPOUNDCRS["c",PROJCRS["p",BASEGEOGCRS["g",ELLIPSOID["e",1,2,LENGTHUNIT["metre",1]]],CS[Cartesian,2],
      AXIS["x",east,LENGTHUNIT["ftUS",${SURVEY_FOOT}]]],VERTCRS["v",CS[vertical,1],AXIS["h",up],LENGTHUNIT["foot",0.3048]]]`;
    for (const [records, level, up = level] of [
      [[], 1],
      [[geoKeys({ 3076: 9002 })], FOOT],
      [[geoKeys({ 3076: 9003, 4099: 9001 })], SURVEY_FOOT, 1],
      [[geoKeys({ 3076: 9001, 4096: 6360 })], 1, SURVEY_FOOT],
      [[geoKeys({ 3072: 2992 }), wkt(projected(FOOT))], FOOT],
      [[wkt(`COMPD_CS["c",${projected(SURVEY_FOOT)},VERT_CS["v",VERT_DATUM["d",2005],UNIT["metre",1.0]]]`)], SURVEY_FOOT, 1],
      [[wkt(`${projected(1)},VERTCS["v",UNIT["Foot",0.3048]]`)], 1, FOOT],
      [[geoKeys({ 3076: 9001 }), wkt(second, true)], SURVEY_FOOT, FOOT],
    ]) {
      const { places } = await read(las([{ at: [1e6, 2e6, 1000] }], { minor: 4, format: 6, scale: 0.01, records }));
      expectNear(places, [1e6 * level, 1000 * up, -2e6 * level], 1e-6);
    }
    const { properties } = await read(las(POINTS, { records: [wkt(projected(FOOT))] }));
    expect(properties.coordinateSystem).to.include({ name: 'Oregon [N]', epsg: 2992, horizontalUnit: FOOT });
  });

  it('turns degrees into metres', async () => {
    const points = [{ at: [10, 59.995, 5] }, { at: [10.01, 60.005, 6] }];
    for (const record of [wkt(GEOGRAPHIC), geoKeys({ 1024: 2, 2048: 4326 })]) {
      const { places } = await read(las(points, { scale: 1e-6, records: [record] }));
      expectNear(
        places.slice(3).map((part, axis) => part - places[axis]),
        [558, 1, -1114.12],
        0.01,
      );
    }
  });

  it('finds how far apart its points are, whatever lies far off', async () => {
    for (const side of [40, 250]) {
      const at = (index) => ({ at: index ? [(index % side) / 2, 0, Math.floor(index / side) / 2] : [9000, 9000, 0] });
      expect((await read(las({ length: side * side, at }))).spacing).to.be.within(0.45, 0.65);
    }
    expect((await read(las(Array(99).fill(POINTS[0])))).spacing).to.equal(0);
  });

  it('is measured and searched by its spans as by all its points', async () => {
    const at = (index) => ({ at: [Math.cos(index / 900) * index, Math.sin(index / 900) * index, index % 7] });
    const { positions, origin } = await read(las({ length: 12_000, at }));
    const [scan, plain] = [ScanPositions, PointPositions].map((Positions) => new Positions(positions, origin));
    const part = fc.integer({ min: -9, max: 9 });
    fc.assert(
      fc.property(part, part, part, (x, y, z) => {
        expect(scan.reach(x, y, z)).to.equal(plain.reach(x, y, z));
        const found = new Set();
        scan.search(
          (boxes, at) => (boxes[at + 3] > x * 1000 ? 0 : Infinity),
          { far: 0 },
          (point) => found.add(point),
        );
        expect(positions.every((value, at) => at % 3 || value <= x * 1000 || found.has(at / 3))).to.equal(true);
        if (x > 5) expect(found.size).to.be.below(6500);
      }),
      { numRuns: 30 },
    );
  });

  it('reads LAZ as the same points uncompressed', async () => {
    for (const format of [3, 7]) {
      const [packed, plain] = [await read(laz(POINTS, format)), await read(las(POINTS, { minor: 4, format }))];
      for (const field of ['places', 'colors', 'readings', 'problems']) expect(packed[field], field).to.deep.equal(plain[field]);
    }
    const old = laz(POINTS, 3).with(25, 1);
    expect((await read(old)).places).to.deep.equal((await read(las(POINTS))).places);
  });

  it('names what is wrong with it', async () => {
    const file = las(POINTS);
    expect(await failure(edited(file, 107, 20_000_001))).to.equal('it has 20,000,001 points; the limit is 20,000,000');
    expect(await failure(edited(file, 107, 0))).to.match(/no points/);
    expect(await failure(file.with(25, 5))).to.match(/version 1.5/);
    expect(await failure(file.with(104, 11))).to.match(/format 11/);
    expect(await failure(file.with(105, 20))).to.match(/format 3 needs 34/);
    expect(await failure(edited(laz(POINTS, 3), 107, 4000))).to.match(/damaged/);
    for (const whole of [las(POINTS, { minor: 4, records: [wkt(GEOGRAPHIC, true)] }), laz(POINTS, 3), laz(POINTS, 7)])
      for (const length of [4, 226, 300, whole.length - 40, whole.length - 20])
        expect(await failure(whole.slice(0, length))).to.match(/cut short/);
  });

  it('gives finite points or a plain error, whatever its bytes are', async () => {
    const file = las(POINTS, { minor: 4, format: 7, records: [geoKeys({ 1024: 1, 3076: 9002 }), wkt(GEOGRAPHIC, true)] });
    await fc.assert(
      fc.asyncProperty(fc.array(fc.tuple(fc.nat(file.length - 1), fc.nat(255)), { maxLength: 12 }), async (edits) => {
        const bytes = edits.reduce((all, [at, value]) => all.with(at, value), file);
        const { places = [], spacing = 0 } = await read(bytes).catch((error) => (expect(error.constructor).to.equal(Error), {}));
        expect([...places, spacing].every(Number.isFinite)).to.equal(true);
      }),
      { numRuns: 400 },
    );
  });
});
