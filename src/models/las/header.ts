// The header and variable-length records of a LAS or LAZ file, versions 1.0 to 1.4.
import type { Vec3 } from '../../math/types.js';
import { dataViewOf } from '../data-view.js';
import { checkCount, checkLength, MAX_POINTS } from '../limits.js';

export interface LasHeader {
  readonly version: string;
  readonly system: string;
  readonly software: string;
  /** As 2024-03-01. */
  readonly created?: string;
  readonly pointFormat: number;
  readonly compressed: boolean;
  readonly count: number;
  /** Where the points start, and the bytes of each. */
  readonly pointsAt: number;
  readonly pointBytes: number;
  /** A coordinate is its integer times `scale`, plus `offset`. */
  readonly scale: Vec3;
  readonly offset: Vec3;
  readonly min: Vec3;
  readonly max: Vec3;
  /** Its coordinate system is the WKT record, and not the GeoTIFF ones. */
  readonly prefersWkt: boolean;
  /** By user and number, as in `LASF_Projection 2112`. */
  readonly records: ReadonlyMap<string, Uint8Array>;
}

/** All that reading its points takes. */
export type PointLayout = Pick<LasHeader, 'version' | 'pointFormat' | 'pointBytes' | 'scale' | 'offset' | 'min' | 'max'>;

/** The least bytes of a point of each format. */
export const POINT_BYTES = [20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67];
const [HEADER_BYTES, HEADER_BYTES_1_4] = [227, 375];

/** Fixed fields are padded with zeros. */
export const textOf = (bytes: Uint8Array): string => new TextDecoder().decode(bytes).split('\0', 1)[0].trim();

/** Those after the points are `extended`, and have longer lengths. */
function* recordsAt(bytes: Uint8Array, at: number, count: number, extended: boolean): Generator<[string, Uint8Array]> {
  const view = dataViewOf(bytes);
  for (let index = 0; index < count; index++) {
    const start = at + (extended ? 60 : 54);
    checkLength(start, bytes, 'its records need');
    const end = start + (extended ? Number(view.getBigUint64(at + 20, true)) : view.getUint16(at + 20, true));
    checkLength(end, bytes, 'its records need');
    yield [`${textOf(bytes.subarray(at + 2, at + 18))} ${view.getUint16(at + 18, true)}`, bytes.subarray(start, end)];
    at = end;
  }
}

export function readHeader(bytes: Uint8Array): LasHeader {
  checkLength(HEADER_BYTES, bytes, 'its header needs');
  const view = dataViewOf(bytes);
  const u16 = (at: number): number => view.getUint16(at, true);
  const u32 = (at: number): number => view.getUint32(at, true);
  const u64 = (at: number): number => Number(view.getBigUint64(at, true));
  const vector = (at: number, step = 8): Vec3 =>
    [0, 1, 2].map((axis) => view.getFloat64(at + axis * step, true)) as unknown as Vec3;

  const version = `${bytes[24]}.${bytes[25]}`;
  if (!/^1\.[0-4]$/.test(version)) throw new Error(`it is of version ${version}; expected 1.0 to 1.4`);
  const is1_4 = version === '1.4' && u16(94) >= HEADER_BYTES_1_4;
  if (is1_4) checkLength(HEADER_BYTES_1_4, bytes, 'its header needs');
  const count = (is1_4 && u64(247)) || u32(107);
  checkCount(count, MAX_POINTS, 'points');

  const [pointsAt, pointFormat, pointBytes] = [u32(96), bytes[104] & 63, u16(105)];
  const least = POINT_BYTES[pointFormat];
  if (!least) throw new Error(`its points are of format ${pointFormat}; expected 0 to 10`);
  if (pointBytes < least) throw new Error(`its points have ${pointBytes} bytes each; format ${pointFormat} needs ${least}`);
  if (pointsAt < HEADER_BYTES) throw new Error('its points start inside its header');
  const [scale, offset] = [vector(131), vector(155)];
  if (![...scale, ...offset].every((part) => Math.abs(part) < 1e15) || scale.includes(0))
    throw new Error(`its scale is ${scale.join(' ')} and its offset ${offset.join(' ')}; expected lengths, and no scale of 0`);
  const compressed = bytes[104] > 63;
  checkLength(pointsAt + (compressed ? 8 : count * pointBytes), bytes, 'its points need');

  const records = new Map(recordsAt(bytes, u16(94), u32(100), false));
  for (const [name, record] of is1_4 && u64(235) ? recordsAt(bytes, u64(235), u32(243), true) : []) records.set(name, record);
  const [day, year] = [u16(90), u16(92)];
  return {
    version,
    system: textOf(bytes.subarray(26, 58)),
    software: textOf(bytes.subarray(58, 90)),
    created: year > 1900 && year < 9000 && day ? new Date(Date.UTC(year, 0, day)).toISOString().slice(0, 10) : undefined,
    ...{ pointFormat, compressed, count, pointsAt, pointBytes, scale, offset, records },
    min: vector(187, 16),
    max: vector(179, 16),
    prefersWkt: !!(u16(6) & 16),
  };
}
