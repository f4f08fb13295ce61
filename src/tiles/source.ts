// The first tile of a URL, whose load finds out whether that is a tileset or a point cloud.
import { isLas } from '../models/las/detect.js';
import type { SourceContext } from './context.js';
import { openCopc } from './copc.js';
import { type Payload, Tile } from './tile.js';
import { openTileset } from './tileset/tileset.js';

export function rootOf(url: string, context: SourceContext): Tile {
  async function load(signal: AbortSignal): Promise<Payload> {
    const isNamedLas = /\.la[sz]($|[?#])/i.test(url);
    const start = isNamedLas ? undefined : await context.requests.get(url, signal, { isEnough: isLas });
    return start && !isLas(start.bytes) ? openTileset(start, context) : openCopc(url, context, signal);
  }
  return new Tile({ volume: undefined, error: 0, isLink: true, load });
}
