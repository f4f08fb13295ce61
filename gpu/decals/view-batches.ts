import { project, type View } from '../../src/camera/view.js';
import { isEmptyBox } from '../../src/math/boxes.js';
import { clamp } from '../../src/math/vectors.js';
import type { Store } from '../../src/scene/store.js';
import { type DecalBatch, join, type UploadedDecal } from './batches.js';

const TILES = 128;

/** Fewer than `batchesInOrder`, for one view: a decal may go before those that it does not overlap on screen. */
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
