// Reads a LAS or LAZ file. It runs in a worker.
import { formatCount } from '../../values/kinds.js';
import { dataViewOf } from '../data-view.js';
import { createNode } from '../node.js';
import type { JobContext } from '../decoders/serve.js';
import type { Bytes, ModelNode } from '../types.js';
import { type LasHeader, readHeader } from './header.js';
import { openLaz } from './laz.js';
import { readPoints, STEP_POINTS } from './points.js';
import { coordinateSystemOf, metresPerUnit } from './units.js';

function openUncompressed(bytes: Bytes, { pointsAt, pointBytes }: LasHeader): (count: number) => DataView {
  let at = pointsAt;
  return (count) => dataViewOf(bytes.subarray(at, (at += count * pointBytes)));
}

export async function readLas(
  bytes: Bytes,
  { send: progress, pause }: JobContext<number>,
): Promise<{ nodes: ModelNode[]; problems: string[] }> {
  const header = readHeader(bytes);
  const { version, pointFormat, compressed, count, system, software, created, scale, offset, min, max } = header;
  if (!count) throw new Error('its header says that it has no points');
  const coordinateSystem = coordinateSystemOf(header);
  const metres = metresPerUnit(coordinateSystem, header);
  const next = compressed ? await openLaz(bytes, header, STEP_POINTS) : openUncompressed(bytes, header);

  const { primitives, colorBits, strays } = await readPoints(next, header, count, { metres, progress, pause });
  const damage = `it may be damaged: some of its ${formatCount(count)} points lie far outside the bounds in its header`;
  const problems = strays && compressed ? [damage] : [];
  const facts = { version, pointFormat, compressed, points: count, hasColors: !!colorBits, system, software, created };
  const properties = { ...facts, scale, offset, min, max, coordinateSystem };
  return { nodes: [{ ...createNode('Points', primitives), properties }], problems };
}
