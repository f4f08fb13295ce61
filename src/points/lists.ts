// What a cloud may hold for each point, beside its position.
import { originFor, RANGES } from '../data/measures.js';
import type { Range, Values } from '../data/values.js';
import { GrowingList, type Measure } from '../values/growing-list.js';
import type { Floats } from './positions.js';

const ANY_ALPHA: Measure<Uint32Array, boolean> = {
  leaf: 2048,
  of(colors) {
    let all = -1;
    for (let at = 0; at < colors.length; at++) all &= colors[at];
    return all >>> 24 < 255;
  },
  join: (a, b) => a || b,
};

export class PointColors extends GrowingList<Uint32Array, boolean> {
  constructor(colors: Uint32Array, first = 0) {
    super(colors, 1, Uint32Array, ANY_ALPHA, first);
  }

  get translucent(): boolean {
    return this.tree.summary;
  }
}

/** Sizes, or values for a colormap. */
export class PointNumbers extends GrowingList<Floats, Range> {
  #origin = 0;

  constructor(numbers: Floats, first = 0) {
    super(numbers, 1, Float64Array, RANGES, first);
  }

  get range(): Values {
    const range = this.tree.summary;
    return { ...range, origin: (this.#origin = originFor(range, this.#origin)) };
  }
}
