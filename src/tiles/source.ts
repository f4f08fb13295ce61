// The first tile of a URL, whose load finds out whether that is a tileset or a point cloud.
import type { Site } from '../geo/site.js';
import { startOf } from '../models/files.js';
import type { Bytes, Model, ReadContext } from '../models/types.js';
import { openCopc } from './copc.js';
import type { Requests } from './requests.js';
import { type Payload, Tile } from './tile.js';
import { openTileset } from './tileset/tileset.js';

/** What a source is given. */
export interface SourceContext {
  readonly requests: Requests;
  readonly site?: Site;
  readGltf(bytes: Bytes, context: Omit<ReadContext, 'gpuFeatures'>): Promise<Model>;
  /** Of a fault that the tiles are drawn in spite of. Only the first of each kind is passed on. */
  report(kind: string, problem: string): void;
}

const isLas = (bytes: Uint8Array): boolean => startOf(bytes, 4) === 'LASF';

export function rootOf(url: string, context: SourceContext): Tile {
  async function load(signal: AbortSignal): Promise<Payload> {
    const isNamedLas = /\.la[sz]($|[?#])/i.test(url);
    const start = isNamedLas ? undefined : await context.requests.get(url, signal, { isEnough: isLas });
    return start && !isLas(start.bytes) ? openTileset(start, context) : openCopc(url, context, signal);
  }
  return new Tile({ volume: undefined, error: Infinity, isLink: true, load });
}
