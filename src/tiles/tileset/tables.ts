// The feature table and the batch table that b3dm, i3dm and pnts start with.
import { BatchTable, FeatureTable } from '3d-tiles-renderer/core';
import { IDENTITY } from '../../math/affine.js';
import { checkCount, checkLength, MAX_POINTS } from '../../models/limits.js';
import type { Bytes, Features } from '../../models/types.js';
import { headerOf } from './bytes.js';

type Type = 'SCALAR' | `VEC${2 | 3 | 4}`;

export interface Tables {
  /** Of points, instances or features. */
  readonly count: number;
  /** What follows the tables. */
  readonly body: Bytes;
  /** The move that its positions are measured from. */
  readonly toCentre: Float64Array;
  /** The feature table's JSON. */
  readonly header: Record<string, unknown>;
  /** A list with an item for each of `count`, and a value for them all. */
  each(name: string, componentType: string, type: Type): ArrayLike<number> | undefined;
  one(name: string, componentType: string, type: Type): ArrayLike<number> | undefined;
  readonly propertiesOf: Features['propertiesOf'];
}

const HIERARCHY = '3DTILES_batch_table_hierarchy';
/** The library leaves its extensions out of its typings. */
type Hierarchy = { getDataFromId(id: number): Record<string, object> };

/** A feature's own properties, over those of its classes. */
function propertiesIn(table: BatchTable, id: number): Record<string, unknown> | undefined {
  if (!(id < table.count)) return undefined;
  const own = table
    .getKeys()
    .filter((name) => name !== 'extras')
    .map((name) => {
      const values = table.getPropertyArray(name) as unknown as unknown[] | Float64Array;
      const size = Array.isArray(values) ? 1 : values.length / table.count;
      return [name, size > 1 ? [...values.slice(id * size, (id + 1) * size)] : values[id]];
    });
  const classes = (table as unknown as { extensions: Record<string, Hierarchy | undefined> }).extensions[
    HIERARCHY
  ]?.getDataFromId(id);
  const all = [...Object.values(classes ?? {}).flatMap(Object.entries), ...own];
  return all.length ? Object.fromEntries(all) : undefined;
}

/** `counted` names the feature table's count. */
export function readTables(bytes: Bytes, headerWords: number, counted: string): Tables {
  const [, version, length, featureJson, featureBinary, batchJson, batchBinary] = headerOf(bytes, headerWords);
  if (version !== 1) throw new Error(`it is of version ${version}; expected 1`);
  checkLength(
    Math.max(length, headerWords * 4 + featureJson + featureBinary + batchJson + batchBinary),
    bytes,
    'its header declares',
  );
  let at = headerWords * 4;
  /** A copy, with its binary part on a boundary that suits any number, whatever the writer's padding. */
  const take = (json: number, binary: number): [buffer: ArrayBuffer, start: number] => {
    const start = 8 - (json % 8);
    const copy = new Uint8Array(start + json + binary);
    copy.set(bytes.subarray(at, (at += json + binary)), start);
    return [copy.buffer, start];
  };
  const features = new FeatureTable(...take(featureJson, featureBinary), featureJson, featureBinary);
  const listOf = (name: string, count: number, componentType: string, type: Type): ArrayLike<number> | undefined => {
    const value = features.getData(name, count, componentType, type) as unknown as ArrayLike<number> | number | null;
    return typeof value === 'number' ? [value] : (value ?? undefined);
  };
  const one: Tables['one'] = (name, componentType, type) => listOf(name, 1, componentType, type);
  const countOf = (name: string): number | undefined => one(name, 'UNSIGNED_INT', 'SCALAR')?.[0];
  const count = countOf(counted) ?? 0;
  checkCount(count, MAX_POINTS, 'points or features');
  const [buffer, start] = take(batchJson, batchBinary);
  const batch = new BatchTable(buffer, countOf('BATCH_LENGTH') ?? count, start, batchJson, batchBinary);
  return {
    count,
    body: bytes.subarray(at, Math.max(length, at)),
    toCentre: Float64Array.of(...IDENTITY.slice(0, 9), ...Array.from(one('RTC_CENTER', 'FLOAT', 'VEC3') ?? [0, 0, 0])),
    header: features.header as Tables['header'],
    each: (name, componentType, type) => listOf(name, count, componentType, type),
    one,
    propertiesOf: propertiesIn.bind(null, batch),
  };
}

/** The positions of points or instances: each is `origin + step × value`. */
export function positionsOf({ each, one }: Tables): { values: ArrayLike<number>; origin: number[]; step: number[] } {
  const plain = each('POSITION', 'FLOAT', 'VEC3');
  if (plain) return { values: plain, origin: [0, 0, 0], step: [1, 1, 1] };
  const values = each('POSITION_QUANTIZED', 'UNSIGNED_SHORT', 'VEC3');
  const [origin, size] = ['OFFSET', 'SCALE'].map((name) => one(`QUANTIZED_VOLUME_${name}`, 'FLOAT', 'VEC3'));
  if (!values || !origin || !size) throw new Error('it has no positions');
  return { values, origin: Array.from(origin), step: Array.from(size, (side) => side / 65_535) };
}
