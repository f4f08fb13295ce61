// Implicit tiling: a quadtree or an octree whose tiles follow from one, and from subtree files.
import type { Vec3 } from '../../math/types.js';
import { vectorAt } from '../../math/vectors.js';
import type { Bytes } from '../../models/types.js';
import { resolve } from '../requests.js';
import { type Payload, Tile, type TileSpec } from '../tile.js';
import { cellOf } from './boxes.js';
import { type ImplicitTiling, type TileJson, urisOf } from './schema.js';
import { readSubtree, type Subtree } from './subtree.js';
import type { Scope } from './tileset.js';

/** Past this, the number of a cell would lose digits. */
const MAX_LEVELS = 50;

/** `specOf` describes a tile that is written out, without its children. */
export function implicitRoot(root: TileJson, tiling: ImplicitTiling, scope: Scope, specOf: (json: TileJson) => TileSpec): Tile {
  const { subdivisionScheme, subtreeLevels, subtrees, maximumLevel = Infinity, availableLevels = maximumLevel + 1 } = tiling;
  const fan = { QUADTREE: 4, OCTREE: 8 }[subdivisionScheme];
  if (!fan || !(subtreeLevels >= 1) || !subtrees?.uri) throw new Error('its implicit tiling lacks a scheme, levels or subtrees');
  const { requests } = scope.context;

  const filled = (template: string, level: number, [x, y, z]: Vec3): string =>
    template.replace(/\{(level|[xyz])\}/g, (_, name: 'level') => `${{ level, x, y, z }[name]}`);

  const specAt = (level: number, cell: Vec3, uris: string[]): TileSpec =>
    specOf({
      boundingVolume: cellOf(root.boundingVolume, cell, [2 ** level, 2 ** level, fan > 4 ? 2 ** level : 1]),
      geometricError: root.geometricError! / 2 ** level,
      contents: uris.map((uri) => ({ uri: filled(uri, level, cell) })),
    });

  /** `morton` is its number within its level of the subtree. */
  function tileAt(subtree: Subtree, level: number, cell: Vec3, morton: number): Tile[] {
    const depth = level % subtreeLevels;
    const index = (fan ** depth - 1) / (fan - 1) + morton;
    if (!subtree.hasTile(index)) return [];
    const childAt = (_: unknown, corner: number): Tile[] => {
      const own = vectorAt(
        cell.map((part, axis) => part * 2 + ((corner >> axis) & 1)),
        0,
      );
      if (depth + 1 < subtreeLevels) return tileAt(subtree, level + 1, own, morton * fan + corner);
      return subtree.hasSubtree(morton * fan + corner) ? [linkAt(level + 1, own)] : [];
    };
    const children = (): Tile[] =>
      level + 1 < Math.min(availableLevels, MAX_LEVELS) ? Array.from({ length: fan }, childAt).flat() : [];
    const uris = urisOf(root).filter((_, at) => subtree.hasContents[at]?.(index));
    return [new Tile({ ...specAt(level, cell, uris), children })];
  }

  function linkAt(level: number, cell: Vec3): Tile {
    const uri = filled(subtrees.uri, level, cell);
    async function load(signal: AbortSignal): Promise<Payload> {
      const { bytes, url } = await requests.get(resolve(uri, scope.url), signal);
      const open = async (reference: string): Promise<Bytes> => (await requests.get(resolve(reference, url), signal)).bytes;
      return { children: tileAt(await readSubtree(bytes, open), level, cell, 0), bytes: bytes.length };
    }
    return new Tile({ ...specAt(level, cell, []), isLink: true, url: uri, load });
  }

  return linkAt(0, [0, 0, 0]);
}
