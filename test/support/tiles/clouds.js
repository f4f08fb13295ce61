// COPC files made in code.
import { concat } from '../models.js';
import { las } from '../scans.js';

const POINT_BYTES = 36;
/** The count of points, and ten empty layers. */
const CHUNK_END = new Uint32Array(11).fill(1, 0, 1);
const CHUNK_BYTES = POINT_BYTES + CHUNK_END.byteLength;

const entry = (key, offset, length, count) => Int32Array.of(...key, offset, 0, length, count);

/**
 * Each of `points` is as for `las`, with the `key` of its node: `[level, x, y, z]`, the root first. A node holds one point, which LAZ
 * stores as it is. Nodes below level 1 are listed in a page of their ancestor at that level.
 */
export function copc(points, { center, radius, spacing, records = [] }) {
  const settings = [3, 0, 0x0403, 0, 0, 0, 0xffff, 0xffff, ...Array(8).fill(0xffff), 2, 10, 30, 3, 11, 6, 3];
  const info = new Float64Array(20);
  info.set([...center, radius, spacing]);
  const plain = las(points, {
    minor: 4,
    format: 7,
    offset: center,
    records: [
      { user: 'copc', id: 1, bytes: concat(info) },
      { user: 'laszip encoded', id: 22204, bytes: concat(Uint16Array.from(settings)) },
      ...records,
    ],
  });
  const pointsAt = plain.length - points.length * POINT_BYTES;
  const startOf = (index) => pointsAt + 8 + index * CHUNK_BYTES;
  const chunks = points.flatMap((_, at) => [plain.subarray(pointsAt + at * POINT_BYTES).subarray(0, POINT_BYTES), CHUNK_END]);
  const table = Uint32Array.of(0, points.length, 0, 0, 0, 0);
  const recordAt = startOf(points.length) + table.byteLength;

  const nodes = points.map(({ key }, index) => ({ key, bytes: entry(key, startOf(index), CHUNK_BYTES, 1) }));
  const branchOf = ([level, ...cell]) => level && `${cell.map((part) => part >> (level - 1))}`;
  const branches = nodes.filter(({ key }) => key[0] === 1);
  const pages = branches.map(({ key }) =>
    concat(...nodes.flatMap((node) => (branchOf(node.key) === branchOf(key) ? node.bytes : []))),
  );
  const rootBytes = 32 * (1 + pages.length);
  const links = branches.map(({ key }, at) =>
    entry(key, recordAt + 60 + rootBytes + concat(...pages.slice(0, at)).length, pages[at].length, -1),
  );
  const hierarchy = concat(nodes[0].bytes, ...links, ...pages);
  const record = new Uint8Array(60);
  record.set(new TextEncoder().encode('copc'), 2);
  new Uint16Array(record.buffer).set([1000, hierarchy.length], 9);

  const head = plain.slice(0, pointsAt).with(104, 7 | 128);
  const view = new DataView(head.buffer);
  const infoAt = 375 + 54;
  view.setUint32(235, recordAt, true);
  view.setUint32(243, 1, true);
  view.setUint32(infoAt + 40, recordAt + 60, true);
  view.setUint32(infoAt + 48, rootBytes, true);
  return concat(head, Uint32Array.of(startOf(points.length), 0), ...chunks, table, record, hierarchy);
}
