import { expect } from 'chai';
import fc from 'fast-check';
import { Zip, ZipDeflate, zipSync } from 'fflate';
import { Archive } from '../../../src/models/zip/archive.ts';
import { zipHolds } from '../../../src/models/zip/names.ts';

const MB = 2 ** 20;
const TEXT = new TextEncoder().encode('<vertex x="1" y="2" z="3"/>\n'.repeat(200));
const readAll = (bytes, limit = MB) => {
  const archive = new Archive(bytes, limit);
  return archive.entries.map((entry) => archive.read(entry));
};
const directoryOf = (zip) => new DataView(zip.buffer).getUint32(zip.length - 6, true);

/** An archive of one file, with a 32-bit field of its directory entry replaced. */
function edited(contents, field, value) {
  const zip = zipSync({ 'a.ifc': contents });
  new DataView(zip.buffer).setUint32(directoryOf(zip) + field, value, true);
  return zip;
}

describe('a ZIP archive', () => {
  it('gives back what was packed, at any level', () => {
    fc.assert(
      fc.property(fc.array(fc.uint8Array({ maxLength: 2000 })), fc.constantFrom(0, 1, 9), (files, level) => {
        expect(readAll(zipSync({ ...files }, { level }))).to.deep.equal(files);
      }),
    );
  });

  it('reads one that was streamed, whose sizes follow its data', () => {
    const noise = Uint8Array.from({ length: 100_000 }, (_, at) => Math.sin(at * at) * 128);
    const pieces = [];
    const [zip, file] = [new Zip((_, piece) => pieces.push(...piece)), new ZipDeflate('a')];
    zip.add(file);
    file.push(noise, true);
    zip.end();
    expect(`${readAll(Uint8Array.from(pieces))[0]}`).to.equal(`${noise}`);
  });

  it('reads the ZIP64 fields that slicers write, however small the file', () => {
    const zip = zipSync({ a: [TEXT, { extra: { 9: new Uint8Array(16) } }] });
    const [view, at] = [new DataView(zip.buffer), directoryOf(zip)];
    // fflate refuses to write the field's own number.
    view.setUint16(at + 46 + 1, 1, true);
    for (const [index, field] of [24, 20].entries()) {
      view.setUint32(at + 46 + 1 + 4 + index * 8, view.getUint32(at + field, true), true);
      view.setUint32(at + field, 0xffffffff, true);
    }
    const end = new DataView(new ArrayBuffer(76));
    const fields = { 0: 0x06064b50, 32: 1, 48: at, 56: 0x07064b50, 64: zip.length - 22 };
    for (const [field, value] of Object.entries(fields)) end.setUint32(+field, value, true);
    const last = zip.slice(-22).fill(255, 8, 20);
    expect(readAll(Uint8Array.of(...zip.subarray(0, -22), ...new Uint8Array(end.buffer), ...last))).to.deep.equal([TEXT]);
  });

  it('finds a file in any case, and leaves out folders and the metadata of macOS', () => {
    const archive = new Archive(zipSync({ '3D\\Würfel.model': TEXT, __MACOSX: { '._a.ifc': TEXT } }), MB);
    expect(archive.entries.map(({ name }) => name)).to.deep.equal(['3D/Würfel.model']);
    expect(archive.find('3d/würfel.MODEL'.normalize('NFD'))).to.equal(archive.entries[0]);
  });

  it('names what is wrong with it', () => {
    const zeros = new Uint8Array(2 * MB);
    expect(() => readAll(zipSync({ zeros }))).to.throw('its archive unpacks to at least 2 MB; the limit is 1 MB');
    expect(() => readAll(zipSync({ a: TEXT, b: TEXT }), TEXT.length)).to.throw('unpacks to at least');
    expect(() => readAll(edited(zeros, 24, 100))).to.throw('"a.ifc" in its archive is damaged: it unpacks to more than the 100');
    expect(() => readAll(edited(TEXT, 24, 9000))).to.throw('it unpacks to 5600 of the 9000 bytes');
    expect(() => readAll(edited(TEXT, 16, 1))).to.throw('its checksum is wrong');
    expect(() => readAll(edited(TEXT, 8, 1))).to.throw('needs a password');
    expect(() => readAll(edited(TEXT, 8, 14 << 16))).to.throw('ZIP method 14');
    expect(() => readAll(zipSync({ a: TEXT }).slice(0, -1))).to.throw('it is cut short');
  });

  it('gives a damaged file whole or not at all', () => {
    const zip = zipSync({ a: TEXT, b: [TEXT.subarray(0, 50), { level: 0 }] });
    fc.assert(
      fc.property(fc.array(fc.tuple(fc.nat(zip.length - 1), fc.nat(255)), { maxLength: 3 }), (edits) => {
        const bytes = zip.slice();
        for (const [at, value] of edits) bytes[at] = value;
        let files = [];
        try {
          files = readAll(bytes);
        } catch (error) {
          expect(error.message).to.match(/archive|ZIP/);
        }
        for (const file of files) expect(`${file}`).to.be.oneOf([`${TEXT}`, `${TEXT.subarray(0, 50)}`]);
      }),
      { numRuns: 500 },
    );
  });

  it('is told by the names in it, from its start alone too', () => {
    const zip = zipSync({ 'readme.txt': [new TextEncoder().encode('see a.model'), { level: 0 }], 'Haus.IFC': TEXT });
    expect([zip, zip.subarray(0, 100), TEXT].map((bytes) => zipHolds(bytes, /\.ifc$/i))).to.deep.equal([true, true, false]);
    expect(zipHolds(zip, /\.model$/)).to.equal(false);
  });
});
