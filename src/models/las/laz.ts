// Unpacks the points of a LAZ file, with laz-perf.
import start, { type LazPerf } from 'virtual:decoder/laz';
import { dataViewOf } from '../data-view.js';
import { checkLength } from '../limits.js';
import type { LasHeader, PointLayout } from './header.js';

const [WITH_WAVEFORMS, UNCHUNKED] = [[4, 5, 9, 10], 1];
const SETTINGS_BYTES = 34;
const DAMAGED = 'its compressed points are damaged or cut short';

/** Returns the next so many points, as a LAS file has them. They last until its next call. */
type Next = (count: number) => DataView;

/** What laz-perf throws is an address in its memory. */
function decoding(work: () => void): void {
  try {
    work();
  } catch (cause) {
    throw new Error(DAMAGED, { cause });
  }
}

/** Copies bytes into the decoder's memory, and makes room there for some points. Gives both addresses. */
function load(laz: LazPerf, bytes: Uint8Array, pointBytes: number): [file: number, points: number] {
  const [file, points] = [laz._malloc(bytes.length), laz._malloc(pointBytes)];
  if (!file || !points) throw new Error('its decoder ran out of memory');
  laz.HEAPU8.set(bytes, file);
  return [file, points];
}

function nextOf(laz: LazPerf, reader: { getPoint(pointer: number): void }, points: number, pointBytes: number): Next {
  return (count) => {
    decoding(() => {
      for (let point = 0; point < count; point++) reader.getPoint(points + point * pointBytes);
    });
    return dataViewOf(laz.HEAPU8.subarray(points, points + count * pointBytes));
  };
}

/** Chunks come by the hundred, and so share a decoder until one of them fails in it. */
let shared: Promise<LazPerf> | undefined;

/** Has `read` take the points of one chunk, at `most` so many at a time. */
export async function withChunk<T>(
  bytes: Uint8Array,
  layout: PointLayout,
  most: number,
  read: (next: Next) => Promise<T>,
): Promise<T> {
  const { pointFormat, pointBytes } = layout;
  try {
    const laz = await (shared ??= start());
    const [chunk, points] = load(laz, bytes, most * pointBytes);
    const reader = new laz.ChunkDecoder();
    decoding(() => reader.open(pointFormat, pointBytes, chunk));
    const result = await read(nextOf(laz, reader, points, pointBytes));
    reader.delete();
    for (const pointer of [chunk, points]) laz._free(pointer);
    return result;
  } catch (error) {
    shared = undefined;
    throw error;
  }
}

/** A whole file, of which at `most` so many points are taken at a time. */
export async function openLaz(bytes: Uint8Array, header: LasHeader, most: number): Promise<Next> {
  const { pointsAt, pointBytes, pointFormat, records } = header;
  const settings = records.get('laszip encoded 22204');
  if (!settings || settings.length < SETTINGS_BYTES)
    throw new Error('its points are compressed, and it lacks the record that says how');
  if (WITH_WAVEFORMS.includes(pointFormat) || settings[0] === UNCHUNKED) {
    const kind = settings[0] === UNCHUNKED ? 'from before LASzip 2' : `with waveforms (point format ${pointFormat})`;
    throw new Error(`a LAZ file ${kind} is not supported; save it as LAS`);
  }
  // A writer that could not seek back puts the place of the table at the end of the file.
  const stated = dataViewOf(bytes).getBigInt64(pointsAt, true);
  const tableAt = stated === -1n ? dataViewOf(bytes).getBigInt64(bytes.length - 8, true) : stated;
  if (tableAt <= pointsAt) throw new Error('it is cut short: its writer did not finish it');
  checkLength(Number(tableAt) + 8, bytes, 'its points need');
  // laz-perf makes room for as many chunks as the table says, and would read on past the last.
  const chunks = dataViewOf(bytes).getUint32(Number(tableAt) + 4, true);
  if (chunks > header.count + 1 || chunks * dataViewOf(settings).getUint32(12, true) < header.count) throw new Error(DAMAGED);

  const laz = await start();
  const [file, points] = load(laz, bytes, most * pointBytes);
  dataViewOf(laz.HEAPU8).setBigInt64(file + pointsAt, tableAt, true);
  // laz-perf refuses the versions before 1.2, though their headers are the same.
  laz.HEAPU8[file + 25] = Math.max(bytes[25], 2);
  const reader = new laz.LASZip();
  decoding(() => reader.open(file, bytes.length));
  return nextOf(laz, reader, points, pointBytes);
}
