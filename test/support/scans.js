// LAS and LAZ files made in code.
import { bytesOf, concat } from './models.js';

const POINT_BYTES = [20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67];
const COLOR_AT = { 2: 20, 3: 28, 5: 28, 7: 30, 8: 30, 10: 30 };

/** A record of GeoTIFF keys, from `{ key: value }`. */
export function geoKeys(keys) {
  const entries = Object.entries(keys).flatMap(([key, value]) => [key, 0, 1, value]);
  return { id: 34735, bytes: new Uint8Array(Uint16Array.from([1, 1, 0, entries.length / 4, ...entries]).buffer) };
}

export const wkt = (text, extended = false) => ({ id: 2112, bytes: bytesOf(`${text}\0`), extended });

function recordBytes({ user = 'LASF_Projection', id, bytes, extended }) {
  const head = new Uint8Array(extended ? 60 : 54);
  head.set(bytesOf(user), 2);
  new Uint16Array(head.buffer).set([id, bytes.length], 9);
  return concat(head, bytes);
}

/** Each point is `{ at: [x, y, z], color, intensity, kind }`, in the file's own axes and units. `points` may be any array-like with `at(index)`. */
export function las(points, { minor = 2, format = 3, scale = 0.001, offset = [0, 0, 0], records = [], extra = 0 } = {}) {
  const [before, after] = [false, true].map((late) =>
    concat(...records.filter((each) => !!each.extended === late).map(recordBytes)),
  );
  const [headerBytes, pointBytes] = [[227, 227, 227, 235, 375][minor], POINT_BYTES[format] + extra];
  const pointsAt = headerBytes + before.length;
  const end = pointsAt + points.length * pointBytes;
  const bytes = new Uint8Array(end + after.length);
  const view = new DataView(bytes.buffer);
  const set = (type, at, value) => view[`set${type}`](at, value, true);
  bytes.set(bytesOf('LASF'));
  bytes.set([1, minor], 24);
  bytes.set(bytesOf('A test'), 58);
  bytes.set(before, headerBytes);
  bytes.set(after, end);
  for (const [at, value] of Object.entries({
    6: format > 5 ? 16 : 0,
    90: 61,
    92: 2024,
    94: headerBytes,
    104: format,
    105: pointBytes,
  }))
    set('Uint16', +at, value);
  set('Uint32', 96, pointsAt);
  set('Uint32', 100, records.filter((each) => !each.extended).length);
  set('Uint32', minor === 4 ? 247 : 107, points.length);
  if (after.length) [set('Uint32', 235, end), set('Uint32', 243, records.filter((each) => each.extended).length)];

  const [min, max] = [Infinity, -Infinity].map((start) => [start, start, start]);
  for (let index = 0, start = pointsAt; index < points.length; index++, start += pointBytes) {
    const { at, color = [0, 0, 0], intensity = 0, kind = 0 } = points.at(index);
    for (let axis = 0; axis < 3; axis++) {
      view.setInt32(start + axis * 4, Math.round((at[axis] - offset[axis]) / scale), true);
      if (COLOR_AT[format]) view.setUint16(start + COLOR_AT[format] + axis * 2, color[axis], true);
      min[axis] = Math.min(min[axis], at[axis]);
      max[axis] = Math.max(max[axis], at[axis]);
    }
    view.setUint16(start + 12, intensity, true);
    bytes[start + (format > 5 ? 16 : 15)] = kind;
  }
  for (const axis of [0, 1, 2]) {
    set('Float64', 131 + axis * 8, scale);
    set('Float64', 155 + axis * 8, offset[axis]);
    set('Float64', 179 + axis * 16, max[axis]);
    set('Float64', 187 + axis * 16, min[axis]);
  }
  return bytes;
}

/**
 * A LAZ file of format 3 or 7. Its chunks are of one point, since LAZ stores the first point of each as it is. The sizes in their
 * table are left at 0, which laz-perf does not mind. `npm run test:models` reads files that are truly compressed.
 */
export function laz(points, format) {
  // Each field's type, bytes and version.
  const fields = format === 3 ? [6, 20, 2, 7, 8, 2, 8, 6, 2] : [10, 30, 3, 11, 6, 3];
  const settings = [format === 3 ? 2 : 3, 0, 0x0403, 0, 0, 0, 1, 0, ...Array(8).fill(0xffff), fields.length / 3, ...fields];
  const records = [{ user: 'laszip encoded', id: 22204, bytes: concat(Uint16Array.from(settings)) }];
  const plain = las(points, { minor: format === 3 ? 2 : 4, format, records });
  const [size, pointsAt] = [POINT_BYTES[format], plain.length - points.length * POINT_BYTES[format]];
  // What a coder leaves when it has coded nothing; or the count of points, and ten empty layers.
  const rest = format === 3 ? Uint32Array.of(1) : new Uint32Array(11).fill(1, 0, 1);
  const chunks = concat(...points.flatMap((_, at) => [plain.subarray(pointsAt + at * size, pointsAt + (at + 1) * size), rest]));
  const table = Uint32Array.of(0, points.length, 0, 0, 0, 0);
  const head = plain.slice(0, pointsAt).with(104, format | 128);
  return concat(head, Uint32Array.of(pointsAt + 8 + chunks.length, 0), chunks, table);
}
