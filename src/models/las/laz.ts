// Unpacks the points of a LAZ file, with laz-perf.
import start from 'virtual:decoder/laz';
import { checkLength } from '../limits.js';
import { type LasHeader, viewOf } from './header.js';

const [WITH_WAVEFORMS, UNCHUNKED] = [[4, 5, 9, 10], 1];
const SETTINGS_BYTES = 34;
const DAMAGED = 'its compressed points are damaged or cut short';

/** Gives a function that returns the next so many points, as a LAS file has them. They last until its next call. */
export async function openLaz(bytes: Uint8Array, header: LasHeader, most: number): Promise<(count: number) => DataView> {
  const { pointsAt, pointBytes, pointFormat, records } = header;
  const settings = records.get('laszip encoded 22204');
  if (!settings || settings.length < SETTINGS_BYTES)
    throw new Error('its points are compressed, and it lacks the record that says how');
  if (WITH_WAVEFORMS.includes(pointFormat) || settings[0] === UNCHUNKED) {
    const kind = settings[0] === UNCHUNKED ? 'from before LASzip 2' : `with waveforms (point format ${pointFormat})`;
    throw new Error(`a LAZ file ${kind} is not supported; save it as LAS`);
  }
  // A writer that could not seek back puts the place of the table at the end of the file.
  const stated = viewOf(bytes).getBigInt64(pointsAt, true);
  const tableAt = stated === -1n ? viewOf(bytes).getBigInt64(bytes.length - 8, true) : stated;
  if (tableAt <= pointsAt) throw new Error('it is cut short: its writer did not finish it');
  checkLength(Number(tableAt) + 8, bytes, 'its points need');
  // laz-perf makes room for as many chunks as the table says, and would read on past the last.
  const chunks = viewOf(bytes).getUint32(Number(tableAt) + 4, true);
  if (chunks > header.count + 1 || chunks * viewOf(settings).getUint32(12, true) < header.count) throw new Error(DAMAGED);

  const laz = await start();
  const [file, points] = [laz._malloc(bytes.length), laz._malloc(most * pointBytes)];
  if (!file || !points) throw new Error('its decoder ran out of memory');
  laz.HEAPU8.set(bytes, file);
  viewOf(laz.HEAPU8).setBigInt64(file + pointsAt, tableAt, true);
  // laz-perf refuses the versions before 1.2, though their headers are the same.
  laz.HEAPU8[file + 25] = Math.max(bytes[25], 2);
  // What laz-perf throws is an address in its memory.
  const decoding = (work: () => void): void => {
    try {
      work();
    } catch (cause) {
      throw new Error(DAMAGED, { cause });
    }
  };
  const reader = new laz.LASZip();
  decoding(() => reader.open(file, bytes.length));
  return (count) => {
    decoding(() => {
      for (let point = 0; point < count; point++) reader.getPoint(points + point * pointBytes);
    });
    return viewOf(laz.HEAPU8.subarray(points, points + count * pointBytes));
  };
}
