import type { View } from '../camera/view.js';
import { BOX, isEmptyBox } from '../math/boxes.js';
import type { Ray, Vec2 } from '../math/types.js';
import { type Store, UNPICKABLE } from '../scene/store.js';
import type { RowHit } from './cast.js';

/** Casts rays into a store. */
export class Picker {
  constructor(private readonly store: Store) {}

  /** Hits from near to far: all of them, or only the first. */
  cast(ray: Ray, view: View, pixel: Vec2 | null, all: boolean): RowHit[] {
    const { store } = this;
    const hits: RowHit[] = [];
    const cast = { ...ray, store, view, pixel, all, near: 0, far: Infinity, report: (hit: RowHit) => void hits.push(hit) };
    for (let row = 0; row < store.size; row++) {
      if (!isEmptyBox(store.boxes, row * BOX) && !(store.flags[row] & UNPICKABLE)) store.content[row]!.raycast?.(cast, row);
    }
    hits.sort((a, b) => (b.layer ?? 0) - (a.layer ?? 0) || a.distance - b.distance);
    return all ? hits : hits.slice(0, 1);
  }
}
