// A 3D Tiles tileset as a tree of tiles, each made when its parent is first refined.
import { AFFINE, IDENTITY, setMatrix } from '../../math/affine.js';
import { startOf } from '../../models/files.js';
import { greatestScale } from '../../scene/measure.js';
import { createSlices } from '../../slices.js';
import { earthPlacement, isOnEarth, outOfReach, type Placement, placeVolume, REACH, toYUp } from '../placement.js';
import { product } from '../product.js';
import { type Download, nameOf, resolve } from '../requests.js';
import type { SourceContext } from '../context.js';
import { type Payload, Tile, type TileSpec } from '../tile.js';
import { radiusOf, type Volume } from '../volume.js';
import { boxOf } from './boxes.js';
import { parseJson } from './bytes.js';
import { readContent } from './content.js';
import { implicitRoot } from './implicit.js';
import { type TileJson, type TilesetJson, urisOf } from './schema.js';

/** What a tile takes from those above it. */
export interface Scope {
  readonly context: SourceContext;
  readonly placement: Placement;
  /** Of its tileset, and of those that led to that. */
  readonly url: string;
  readonly ancestors: readonly string[];
  readonly gltfUpAxis?: string;
  readonly transform: Float64Array;
  readonly adds: boolean;
}

const SUPPORTED = /^3DTILES_(content_gltf|implicit_tiling|multiple_contents|metadata|batch_table_hierarchy)$/;
/** About how much more memory a tileset takes than its text. */
const BYTES_PER_CHARACTER = 3;
/** A tile that its children will replace may be out of place by this share of its error. */
const PLACING_SHARE = 0.1;

const CHILDREN_PER_STEP = 64;

function transformOf({ transform }: TileJson, above: Float64Array): Float64Array {
  if (!transform) return above;
  if (transform.length !== 16 || !transform.every(Number.isFinite)) throw new Error('a tile has an invalid transform');
  const own = new Float64Array(AFFINE);
  setMatrix(own, 0, transform);
  return product(above, own);
}

function rootJsonOf({ root, asset, extensionsRequired = [] }: TilesetJson): TileJson {
  if (!root) throw new Error('it is JSON, but not a tileset: it has no root');
  if (parseInt(`${asset?.version}`) > 1) throw new Error(`it is 3D Tiles ${asset!.version}; expected 1.0 or 1.1`);
  const missing = extensionsRequired.find((name) => !SUPPORTED.test(name));
  if (missing) throw new Error(`it requires the extension ${missing}, which is not supported`);
  return root;
}

const isJson = (bytes: Uint8Array): boolean => /^\s*\{/.test(startOf(bytes, 64));

/** A content may be a tileset whatever its name. */
async function loadContent(uri: string, scope: Scope, tolerance: number, signal: AbortSignal): Promise<Payload> {
  const download = await scope.context.requests.get(resolve(uri, scope.url), signal);
  const { bytes, url } = download;
  const json = isJson(bytes) ? parseJson<TilesetJson>(bytes) : undefined;
  if (!json?.root) return { models: await readContent(download, scope, tolerance, createSlices(signal)) };
  if (scope.ancestors.includes(url)) throw new Error('it is a tileset that holds itself');
  // A tileset within a data: URL has no server of its own.
  const own = { url: /^data:/i.test(url) ? scope.url : url, ancestors: [...scope.ancestors, url] };
  const root = tileOf(rootJsonOf(json), { ...scope, ...own, gltfUpAxis: json.asset?.gltfUpAxis ?? scope.gltfUpAxis });
  return { children: [root], bytes: bytes.length * BYTES_PER_CHARACTER };
}

function specOf(json: TileJson, scope: Scope): TileSpec {
  const { placement, transform, adds } = scope;
  const uris = urisOf(json);
  const volume = placeVolume(placement, boxOf(json.boundingVolume, transform));
  const requestVolume = json.viewerRequestVolume && placeVolume(placement, boxOf(json.viewerRequestVolume, transform));
  const error = (Number(json.geometricError) || 0) * greatestScale(transform);
  async function load(signal: AbortSignal): Promise<Payload> {
    const all = await Promise.all(uris.map((uri) => loadContent(uri, scope, adds ? 0 : error * PLACING_SHARE, signal)));
    const children = all.flatMap((payload) => payload.children ?? []);
    const bytes = all.reduce((sum, payload) => sum + (payload.bytes ?? 0), 0);
    return { models: all.flatMap((payload) => payload.models ?? []), children: children.length ? children : undefined, bytes };
  }
  const isLink = uris.every((uri) => /\.json$/i.test(nameOf(uri)));
  return { volume, requestVolume, error, adds, ...(uris.length && { url: uris[0], isLink, load }) };
}

function tileOf(json: TileJson, above: Scope): Tile {
  const adds = json.refine ? json.refine.toUpperCase() === 'ADD' : above.adds;
  const scope = { ...above, transform: transformOf(json, above.transform), adds };
  const tiling = json.implicitTiling ?? json.extensions?.['3DTILES_implicit_tiling'];
  if (tiling) return implicitRoot(json, tiling, scope, (each) => specOf(each, scope));
  const spec = specOf(json, scope);
  const written = Array.from(json.children ?? []);
  const { volume } = spec;
  const made = (from?: number, to?: number): Tile[] => written.slice(from, to).map((child) => childOf(child, scope, volume));
  if (written.length <= CHILDREN_PER_STEP) return new Tile({ ...spec, children: made });
  // Making so many in a frame would hold it up, so a link makes them.
  async function load(signal: AbortSignal): Promise<Payload> {
    const children: Tile[] = [];
    await createSlices(signal).each(written.length, (from, to) => children.push(...made(from, to)), CHILDREN_PER_STEP);
    return { children };
  }
  return new Tile({ ...spec, children: () => [new Tile({ volume, error: 0, isLink: true, load })] });
}

/** A child that is badly written fails as one that is damaged does, and its siblings are not lost. */
function childOf(json: TileJson, scope: Scope, volume?: Volume): Tile {
  try {
    return tileOf(json, scope);
  } catch (error) {
    return new Tile({ volume, error: 0, load: () => Promise.reject(error) });
  }
}

export function openTileset({ bytes, url }: Download, context: SourceContext): Payload {
  if (!isJson(bytes) && !/^\s*</.test(startOf(bytes, 64)))
    throw new Error('it is not a tileset or a COPC file, and has no {z}, {x} and {y}');
  const json = parseJson<TilesetJson>(bytes);
  const rootJson = rootJsonOf(json);
  const transform = Float64Array.from(IDENTITY);
  const box = boxOf(rootJson.boundingVolume, transformOf(rootJson, transform));
  const placement = rootJson.boundingVolume.region || isOnEarth(box) ? earthPlacement(box, context.site) : { project: toYUp };
  const root = tileOf(rootJson, {
    context,
    placement,
    url,
    ancestors: [url],
    gltfUpAxis: json.asset?.gltfUpAxis,
    transform,
    adds: false,
  });
  if (!root.volume) throw outOfReach();
  const isWorldwide = placement.home && radiusOf(box) > REACH;
  return { children: [root], extent: isWorldwide ? undefined : root.volume };
}
