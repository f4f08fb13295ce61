// Splits decals, in the order that they lie, into batches that one draw can serve.
import { project, type View } from '../../src/camera/view.js';
import type { Decal } from '../../src/decals/decal.js';
import { isEmptyBox } from '../../src/math/boxes.js';
import { clamp } from '../../src/math/vectors.js';
import type { Store } from '../../src/scene/store.js';
import type { Block, Page } from '../memory/heap.js';
import { canShare } from '../quads.js';
import type { TextureSet } from '../textures/textures.js';

export interface UploadedDecal {
  readonly row: number;
  readonly decal: Decal;
  readonly block: Block;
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
function join(batches: DecalBatch[], earliest: number, { row, decal, block, textures, features }: UploadedDecal): number {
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

const TILES = 128;

/** Fewer, for one view: a decal may go before those that it does not overlap on screen. */
export function batchesInView(ordered: readonly UploadedDecal[], store: Store, view: View): DecalBatch[] {
  const batches: DecalBatch[] = [];
  const lastBatchOfTile = new Uint32Array(TILES * TILES);
  const tileOf = (pixel: number, side: number): number => clamp(Math.floor((pixel / side) * TILES), 0, TILES - 1);
  for (const uploaded of ordered) {
    const box = uploaded.decal.paintedBox(store, uploaded.row);
    if (isEmptyBox(box)) continue;
    let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
    for (let corner = 0; corner < 8; corner++) {
      const { x, y, depth } = project(view, [box[(corner & 1) * 3], box[(corner & 2) * 1.5 + 1], box[(corner >> 2) * 3 + 2]]);
      const margin = depth > 0 || view.orthographic ? uploaded.decal.padding + 1 : Infinity;
      left = Math.min(left, x - margin);
      top = Math.min(top, y - margin);
      right = Math.max(right, x + margin);
      bottom = Math.max(bottom, y + margin);
    }
    if (right < 0 || bottom < 0 || left > view.width || top > view.height) continue;
    const [from, to] = [tileOf(left, view.width), tileOf(right, view.width) + 1];
    const [first, last] = [tileOf(top, view.height) * TILES, tileOf(bottom, view.height) * TILES];
    let earliest = 0;
    for (let line = first; line <= last; line += TILES)
      for (let at = from; at < to; at++) earliest = Math.max(earliest, lastBatchOfTile[line + at]);
    const index = join(batches, earliest, uploaded);
    for (let line = first; line <= last; line += TILES) lastBatchOfTile.fill(index, line + from, line + to);
  }
  return batches;
}
