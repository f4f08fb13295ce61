// Splits decals, in the order that they lie, into batches that one draw can serve.
import type { Decal } from '../../src/decals/decal.js';
import type { Block, Page } from '../memory/heap.js';
import { canShare } from '../quads.js';
import type { TextureSet } from '../textures/textures.js';

export interface UploadedDecal {
  readonly row: number;
  readonly decal: Decal;
  readonly block: Block;
  /** The length of its header. */
  readonly words: number;
  readonly textures?: TextureSet;
  readonly features: number;
}

export interface DecalBatch {
  readonly page: Page;
  readonly multiply: boolean;
  readonly rows: number[];
  textures?: TextureSet;
  features: number;
}

/** Adds it to the first batch from `earliest` on that suits it, or to a new one, and returns which. */
export function join(batches: DecalBatch[], earliest: number, { row, decal, block, textures, features }: UploadedDecal): number {
  const { page } = block;
  const multiply = decal.paint.blend === 'multiply';
  const suits = (batch: DecalBatch): boolean =>
    batch.page === page && batch.multiply === multiply && canShare(textures, batch.textures);
  let index = Math.max(earliest, 0);
  while (batches[index] && !suits(batches[index])) index++;
  const batch = (batches[index] ??= { page, multiply, rows: [], features: 0 });
  batch.rows.push(row);
  batch.textures ??= textures;
  batch.features |= features;
  return index;
}

/** Right in any view. */
export function batchesInOrder(ordered: readonly UploadedDecal[]): DecalBatch[] {
  const batches: DecalBatch[] = [];
  for (const uploaded of ordered) join(batches, batches.length - 1, uploaded);
  return batches;
}
