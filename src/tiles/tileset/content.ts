// Reads a tile's content, of any format, into models that stand where they belong.
import { IDENTITY } from '../../math/affine.js';
import { startOf } from '../../models/files.js';
import { checkCount, checkLength, MAX_NODES } from '../../models/limits.js';
import type { Bytes, Model, ModelImage } from '../../models/types.js';
import type { Slices } from '../../slices.js';
import { type Piece, placePieces, product } from '../placement.js';
import { type Download, type RequestError, requestErrorOf, resolve } from '../requests.js';
import { headerOf } from './bytes.js';
import { readPieces } from './gltf.js';
import { instancesOf } from './i3dm.js';
import { pointsOf } from './pnts.js';
import { readTables } from './tables.js';
import type { Scope } from './tileset.js';

/** What one glTF or cloud holds, in the space of its tile. */
export interface Part {
  readonly pieces: Piece[];
  readonly images: ModelImage[];
}

const MAX_NESTING = 8;
const [CMPT_WORDS, B3DM_WORDS, I3DM_WORDS] = [4, 7, 8];

const moved = ({ pieces, images }: Part, by: Float64Array): Part => ({
  images,
  pieces: pieces.map((piece) => ({ ...piece, matrix: product(by, piece.matrix) })),
});

function* innerTiles(bytes: Bytes): Generator<Bytes> {
  for (let left = headerOf(bytes, CMPT_WORDS)[3], at = CMPT_WORDS * 4; left > 0; left--) {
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
    let passing: RequestError | undefined;
    const open = (reference: string): Promise<Bytes> =>
      get(reference, gltf.url).then(
        (download) => download.bytes,
        (error) => {
          if (requestErrorOf(error)?.isPassing) passing = error;
          throw error;
        },
      );
    const report = (problem: string): unknown => passing || context.report('incomplete', `in a tile, ${problem}`);
    const part = await readPieces(gltf.bytes, (given, plugin) => context.readGltf(given, { open, slices, report, plugin }), {
      gltfUpAxis,
      batch,
    });
    if (passing) throw passing;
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
      const tables = readTables(own, B3DM_WORDS, 'POINTS_LENGTH');
      const pieces = tables.count ? [{ primitives: [await pointsOf(tables, slices)], matrix: Float64Array.from(IDENTITY) }] : [];
      return [moved({ pieces, images: [] }, tables.toCentre)];
    }
    if (magic === 'b3dm') {
      const { body, propertiesOf, toCentre } = readTables(own, B3DM_WORDS, 'BATCH_LENGTH');
      return [moved(await readGltf({ bytes: body, url }, propertiesOf), toCentre)];
    }
    if (magic === 'i3dm') {
      const tables = readTables(own, I3DM_WORDS, 'INSTANCES_LENGTH');
      const { body, count } = tables;
      const isEmbedded = headerOf(own, I3DM_WORDS)[7];
      const { pieces, images } = await readGltf(
        isEmbedded ? { bytes: body, url } : await get(startOf(body, body.length).replace(/[\s\0]+$/, ''), url),
      );
      checkCount(count * pieces.length, MAX_NODES, 'meshes, counting each instance');
      const copies = (await instancesOf(tables, scope.transform, slices)).flatMap(({ matrix, properties }) =>
        pieces.map((piece) => ({ ...piece, properties, matrix: product(matrix, piece.matrix) })),
      );
      return [{ pieces: copies, images }];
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
