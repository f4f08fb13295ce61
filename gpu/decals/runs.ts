// Splits decals, in the order that they lie, into runs that one draw can serve.
import { project, type View } from '../../src/camera/view.js';
import type { Decal } from '../../src/decals/decal.js';
import { isEmptyBox } from '../../src/math/boxes.js';
import type { Store } from '../../src/scene/store.js';
import type { Block, Page } from '../memory/heap.js';
import type { Sheet } from '../textures/sheets.js';

export interface Held {
  readonly row: number;
  readonly decal: Decal;
  readonly block: Block;
  readonly sheet?: Sheet;
  readonly features: number;
}

export interface Run {
  readonly page: Page;
  readonly multiply: boolean;
  readonly rows: number[];
  sheet?: Sheet;
  features: number;
}

/** Adds it to the first run from `earliest` on that suits it, or to a new one, and returns which. */
function join(runs: Run[], earliest: number, { row, decal, block: { page }, sheet, features }: Held): number {
  const multiply = decal.paint.blend === 'multiply';
  const suits = (run: Run): boolean =>
    run.page === page && run.multiply === multiply && (!sheet || !run.sheet || sheet === run.sheet);
  let index = Math.max(earliest, 0);
  while (runs[index] && !suits(runs[index])) index++;
  const run = (runs[index] ??= { page, multiply, rows: [], features: 0 });
  run.rows.push(row);
  run.sheet ??= sheet;
  run.features |= features;
  return index;
}

/** Right in any view. */
export function runsInOrder(ordered: readonly Held[]): Run[] {
  const runs: Run[] = [];
  for (const held of ordered) join(runs, runs.length - 1, held);
  return runs;
}

const TILES = 128;

/** Fewer, for one view: a decal may go before those that it does not overlap on screen. */
export function runsInView(ordered: readonly Held[], store: Store, view: View): Run[] {
  const runs: Run[] = [];
  const lastRunOfTile = new Uint32Array(TILES * TILES);
  const tileOf = (pixel: number, side: number): number => Math.min(Math.max(Math.floor((pixel / side) * TILES), 0), TILES - 1);
  for (const held of ordered) {
    const box = held.decal.paintedBox(store, held.row);
    if (isEmptyBox(box)) continue;
    let left = Infinity,
      top = Infinity,
      right = -Infinity,
      bottom = -Infinity;
    for (let corner = 0; corner < 8; corner++) {
      const { x, y, depth } = project(view, [box[(corner & 1) * 3], box[(corner & 2) * 1.5 + 1], box[(corner >> 2) * 3 + 2]]);
      const margin = depth > 0 || view.orthographic ? held.decal.padding + 1 : Infinity;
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
      for (let at = from; at < to; at++) earliest = Math.max(earliest, lastRunOfTile[line + at]);
    const index = join(runs, earliest, held);
    for (let line = first; line <= last; line += TILES) lastRunOfTile.fill(index, line + from, line + to);
  }
  return runs;
}
