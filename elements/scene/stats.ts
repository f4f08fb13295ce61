import type { View } from '../../src/camera/view.js';
import { type DrawCounts, countDrawn } from '../../src/scene/drawn.js';
import type { Store } from '../../src/scene/store.js';

export interface Stats extends DrawCounts {
  readonly frames: number;
  readonly drawCalls: number;
  readonly gpuBytes: number;
}

export const NO_STATS: Stats = Object.freeze({ frames: 0, drawn: 0, culled: 0, drawCalls: 0, triangles: 0, gpuBytes: 0 });

/** Up to this many rows, counting takes no time to speak of. */
const MOST_COUNTED_AT_ONCE = 4096;

/** A page may keep stats to compare with later ones, so where it is cheap they are counted before the scene can change. */
export function settled(stats: Stats, store: Store): Stats {
  if (store.size <= MOST_COUNTED_AT_ONCE) void stats.drawn;
  return stats;
}

/** Counting walks every row, so it is done only if someone reads it. */
export function statsOf(store: Store, view: View, frames: number, drawCalls: number, gpuBytes: number): Stats {
  let taken: DrawCounts | undefined;
  const counts = (): DrawCounts => (taken ??= countDrawn(store, view));
  return {
    frames,
    get drawn() {
      return counts().drawn;
    },
    get culled() {
      return counts().culled;
    },
    drawCalls,
    get triangles() {
      return counts().triangles;
    },
    gpuBytes,
  };
}
