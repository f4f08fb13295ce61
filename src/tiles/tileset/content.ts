// Reads a tile's content, of any format, into models that stand where they belong.
import { IDENTITY } from '../../math/affine.js';
import { startOf } from '../../models/files.js';
import { checkCount, checkLength, MAX_NODES } from '../../models/limits.js';
import type { Bytes, Model, ModelImage } from '../../models/types.js';
import type { Slices } from '../../slices.js';
import { type Piece, placePieces } from '../pieces.js';
import { product } from '../product.js';
import { type Download, type RequestError, requestErrorOf, resolve } from '../requests.js';
import { reportIncomplete } from '../context.js';
import { headerOf } from './bytes.js';
import { readPieces } from './gltf.js';
import { instancesOf } from './i3dm.js';
import { pointsOf } from './pnts.js';
import { readTables } from './tables.js';
import type { Scope } from './tileset.js';

/** What one glTF or cloud holds, in the space of its tile. */
export interface Part {
  /** Made as they are placed, since there may be thousands. */
  readonly pieces: Iterable<Piece>;
  readonly images: ModelImage[];
}

const MAX_NESTING = 8;
const HEADER_WORDS = { cmpt: 4, b3dm: 7, pnts: 7, i3dm: 8 };

/** A copy of the pieces for each of these transforms. A copy's properties are those of all its pieces. */
function* copiesOf(pieces: Iterable<Piece>, copies: Iterable<Omit<Piece, 'primitives'>>): Generator<Piece> {
  for (const { matrix, properties } of copies)
    for (const piece of pieces)
      yield { ...piece, properties: properties ?? piece.properties, matrix: product(matrix, piece.matrix) };
}

const moved = ({ pieces, images }: Part, matrix: Float64Array): Part => ({ images, pieces: copiesOf(pieces, [{ matrix }]) });

function* innerTiles(bytes: Bytes): Generator<Bytes> {
  for (let left = headerOf(bytes, HEADER_WORDS.cmpt)[3], at = HEADER_WORDS.cmpt * 4; left > 0; left--) {
    const length = Math.max(headerOf(bytes.subarray(at), 3)[2], 12);
    checkLength(at + length, bytes, 'its inner tiles need');
    yield bytes.subarray(at, (at += length));
  }
}

export async function readContent({ bytes, url }: Download, scope: Scope, tolerance: number, slices: Slices): Promise<Model[]> {
  const { context, gltfUpAxis } = scope;
  const get = (reference: string, base: string): Promise<Download> =>
    context.requests.get(resolve(reference, /^data:/i.test(base) ? scope.url : base), slices.signal!);

  async function readGltf(gltf: Download, batch?: Parameters<typeof readPieces>[2]['batch']): Promise<Part> {
    // The reader draws a model without a texture that it cannot get. A tile had better wait for it.
    let transient: RequestError | undefined;
    const open = (reference: string): Promise<Bytes> =>
      get(reference, gltf.url).then(
        (download) => download.bytes,
        (error) => {
          if (requestErrorOf(error)?.isTransient) transient = error;
          throw error;
        },
      );
    const report = (problem: string): unknown => transient || reportIncomplete(context, problem);
    const part = await readPieces(gltf.bytes, (given, plugin) => context.readGltf(given, { open, slices, report, plugin }), {
      gltfUpAxis,
      batch,
    });
    if (transient) throw transient;
    return part;
  }

  async function read(own: Bytes, nesting: number): Promise<Part[]> {
    const magic = startOf(own, 4);
    if (magic === 'cmpt' && nesting < MAX_NESTING) {
      const parts: Part[] = [];
      for (const inner of innerTiles(own)) parts.push(...(await read(inner, nesting + 1)));
      return parts;
    }
    if (magic === 'pnts') {
      const tables = readTables(own, HEADER_WORDS.pnts, 'POINTS_LENGTH');
      const pieces = tables.count ? [{ primitives: [await pointsOf(tables, slices)], matrix: Float64Array.from(IDENTITY) }] : [];
      return [moved({ pieces, images: [] }, tables.toCentre)];
    }
    if (magic === 'b3dm') {
      const { body, propertiesOf, toCentre } = readTables(own, HEADER_WORDS.b3dm, 'BATCH_LENGTH');
      return [moved(await readGltf({ bytes: body, url }, propertiesOf), toCentre)];
    }
    if (magic === 'i3dm') {
      const tables = readTables(own, HEADER_WORDS.i3dm, 'INSTANCES_LENGTH');
      const { body, count } = tables;
      const isEmbedded = headerOf(own, HEADER_WORDS.i3dm)[7];
      const { pieces, images } = await readGltf(
        isEmbedded ? { bytes: body, url } : await get(startOf(body, body.length).replace(/[\s\0]+$/, ''), url),
      );
      const all = [...pieces];
      checkCount(count * all.length, MAX_NODES, 'meshes, counting each instance');
      return [{ pieces: copiesOf(all, instancesOf(tables, scope.transform)), images }];
    }
    if (/^(glTF|\s*\{)/.test(startOf(own, 64))) return [await readGltf({ bytes: own, url })];
    throw new Error(
      !own.length ? 'it is empty' : /^\s*</.test(magic) ? 'it is HTML or XML' : 'it is not glTF, b3dm, i3dm, pnts or cmpt',
    );
  }

  const models: Model[] = [];
  for (const part of await read(bytes, 0)) {
    const nodes = await placePieces(scope.placement, moved(part, scope.transform).pieces, tolerance, slices);
    if (nodes.length) models.push({ nodes, images: part.images, clips: [] });
  }
  return models;
}
