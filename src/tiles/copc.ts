// A Cloud Optimized Point Cloud: one LAZ file whose chunks are the nodes of an octree, each fetched by a range request.
// The package's own entry would bring a second copy of laz-perf, so only its parsers are imported.
import { Hierarchy } from 'copc/lib/copc/hierarchy.js';
import { Info } from 'copc/lib/copc/info.js';
import { Header } from 'copc/lib/las/header.js';
import { Vlr } from 'copc/lib/las/vlr.js';
import { lazyImport } from '../lazy-import.js';
import { IDENTITY } from '../math/affine.js';
import { boundsOfPoints } from '../math/boxes.js';
import type { Bounds, Vec3 } from '../math/types.js';
import { vectorAt } from '../math/vectors.js';
import { runJob } from '../models/decoders/job.js';
import { startOf } from '../models/files.js';
import { POINT_BYTES, type PointLayout } from '../models/las/header.js';
import type { Points } from '../models/las/points.js';
import { coordinateSystemOf, metresPerUnit } from '../models/las/units.js';
import { checkCount, checkLength, MAX_POINTS } from '../models/limits.js';
import type { Bytes } from '../models/types.js';
import { endsOfReadings } from '../points/readings.js';
import { createSlices } from '../slices.js';
import { placePieces } from './pieces.js';
import { placeVolume, toYUp } from './placement.js';
import { scanPlacement } from './scan-placement.js';
import type { SourceContext } from './context.js';
import { type Payload, Tile } from './tile.js';
import { boxOfBounds } from './volume.js';

type Get = (from: number, to: number) => Promise<Bytes>;
/** A depth, then a cell. */
type Key = readonly number[];

/** The first request, which mostly holds the header and all its records. */
const START_BYTES = 65_536;
const HEADER_BYTES = 375;
const MAX_RECORDS = 256;
/** A tile may err by this many times the gap that its points may have on screen. */
const ERROR_PER_SPACING = 8;

const importDecoder = lazyImport('COPC decoder', () => import('../models/decoders/copc.js'));

async function readDescription(start: Bytes, getRange: Get) {
  if (startOf(start, 4) !== 'LASF') throw new Error('it is not a LAS file');
  const get: Get = async (from, to) => (to <= start.length ? start.slice(from, to) : getRange(from, to));
  const isCopc = start.length > HEADER_BYTES && startOf(start.subarray(HEADER_BYTES + 2), 4) === 'copc';
  if (!isCopc) throw new Error('it is LAS or LAZ, but not COPC; show it with <d3-model>, or convert it');
  const header = Header.parse(start.slice(0, HEADER_BYTES));
  checkCount(header.vlrCount + header.evlrCount, MAX_RECORDS, 'records');
  const { pointDataRecordFormat: pointFormat, pointDataRecordLength: pointBytes, scale, offset, min, max } = header;
  if (pointFormat < 6 || pointFormat > 8 || pointBytes < POINT_BYTES[pointFormat])
    throw new Error(`its points are of format ${pointFormat} and ${pointBytes} bytes; expected format 6, 7 or 8`);
  const all = await Vlr.walk(get, header);
  const records = new Map<string, Uint8Array>();
  for (const record of all.filter(({ userId }) => /^(LASF_Projection|liblas)$/.test(userId)))
    records.set(`${record.userId} ${record.recordId}`, await Vlr.fetch(get, record));
  const layout: PointLayout = { version: '1.4', pointFormat, pointBytes, scale, offset, min, max };
  const system = coordinateSystemOf({ records, prefersWkt: true });
  return { layout, system, total: header.pointCount, info: Info.parse(await Vlr.fetch(get, all[0])), get };
}

export async function openCopc(url: string, context: SourceContext, opening: AbortSignal): Promise<Payload> {
  const getterOf =
    (signal: AbortSignal): Get =>
    async (from, to) => {
      const { bytes } = await context.requests.get(url, signal, { range: [from, to] });
      checkLength(to - from, bytes, 'a part of it needs');
      return bytes;
    };
  const [{ bytes: start }, { job }] = await Promise.all([
    context.requests.get(url, opening, { range: [0, START_BYTES] }),
    importDecoder(opening),
  ]);
  const { layout, system, total, info, get } = await readDescription(start, getterOf(opening));
  const metres = metresPerUnit(system, layout);
  /** In metres, with Y up, as the points are read. */
  const inMetres = (...ends: Vec3[]): Bounds =>
    boundsOfPoints(ends.flatMap(([x, y, z]) => toYUp([x * metres[0], y * metres[1], z * metres[2]])))!;
  const bounds = inMetres(layout.min, layout.max);
  const placement = await scanPlacement(bounds, system, metres, context, opening);

  async function readNode(
    { pointDataOffset: at, pointDataLength, pointCount: count }: Hierarchy.Node,
    signal: AbortSignal,
    colorBits?: number,
  ) {
    checkCount(count, MAX_POINTS, 'points');
    const bytes = await getterOf(signal)(at, at + pointDataLength);
    const points = await runJob(job, { bytes, count, layout, metres, colorBits }, { signal, queued: true });
    if (points.strays) throw new Error('its compressed points are damaged: some lie far outside its bounds');
    return points;
  }

  // The first node is a sample of the whole, and says how to show every other.
  const top = await Hierarchy.load(get, info.rootHierarchyPage);
  const [sampleKey, sampleNode] =
    Object.entries(top.nodes)
      .sort(([a], [b]) => parseInt(a) - parseInt(b))
      .find(([, node]) => node!.pointCount) ?? [];
  if (!sampleNode) throw new Error('it has no points');
  let sample: Points | undefined = await readNode(sampleNode, opening);
  const { colorBits, primitives: [{ readings, spacing: sampleSpacing = 0 }] } = sample; // prettier-ignore
  const ranges = { height: [bounds.min[1], bounds.max[1]] as const, intensity: endsOfReadings(readings!, 0) };
  // Every point is as wide as the finest are far apart, or those of a coarse node would hide them.
  const spacing = sampleSpacing * Math.sqrt(sampleNode.pointCount / Math.max(total, sampleNode.pointCount));
  const side = info.cube[3] - info.cube[0];

  async function loadPoints(name: string, node: Hierarchy.Node, signal: AbortSignal): Promise<Payload> {
    const known = name === sampleKey ? sample : undefined;
    if (known) sample = undefined;
    const { primitives } = known ?? (await readNode(node, signal, colorBits));
    const piece = {
      primitives: primitives.map((primitive) => ({ ...primitive, spacing, ranges })),
      matrix: Float64Array.from(IDENTITY),
    };
    return { models: [{ nodes: await placePieces(placement, [piece], 0, createSlices(signal)), images: [], clips: [] }] };
  }

  function tilesAt(key: Key, { nodes, pages }: Hierarchy.Subtree, isPageTop = false): Tile[] {
    const [name, depth, cell] = [key.join('-'), key[0], key.slice(1)];
    const [node, page] = [nodes[name], isPageTop ? undefined : pages[name]];
    if (!node && !page) return [];
    const within = (axis: number, end: number): number =>
      Math.min(Math.max(info.cube[axis] + (side * (cell[axis] + end)) / 2 ** depth, layout.min[axis]), layout.max[axis]);
    const ends = [0, 1].map((end) =>
      vectorAt(
        [0, 1, 2].map((axis) => within(axis, end)),
        0,
      ),
    );
    const volume = placeVolume(placement, boxOfBounds(inMetres(...ends)));
    const spec = { volume, adds: true, error: (ERROR_PER_SPACING * (info.spacing || side / 128) * metres[0]) / 2 ** depth };
    if (!node) {
      const load = async (signal: AbortSignal): Promise<Payload> => ({
        children: tilesAt(key, await Hierarchy.load(getterOf(signal), page!), true),
        bytes: page!.pageLength * 4,
      });
      return [new Tile({ ...spec, isLink: true, load })];
    }
    const childKey = (_: unknown, corner: number): Key => [
      depth + 1,
      ...cell.map((part, axis) => part * 2 + ((corner >> axis) & 1)),
    ];
    const children = (): Tile[] => Array.from({ length: 8 }, childKey).flatMap((own) => tilesAt(own, { nodes, pages }));
    return [new Tile({ ...spec, children, load: node.pointCount ? (signal) => loadPoints(name, node, signal) : undefined })];
  }

  return { children: tilesAt([0, 0, 0, 0], top), extent: placeVolume(placement, boxOfBounds(bounds)) };
}
