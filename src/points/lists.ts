// What a cloud may hold for each point, beside its position.
import { originOf, valueListOf, type Values } from '../data/values.js';
import { GrowingList } from '../values/growing-list.js';
import { type Floats, MAX_DRIFT } from './positions.js';

function anyAlpha(colors: Uint32Array): number[] {
  let all = -1;
  for (let at = 0; at < colors.length; at++) all &= colors[at];
  return [+(all >>> 24 < 255)];
}

function ends(numbers: Floats): number[] {
  const { min, max, leastPositive } = valueListOf(numbers);
  return [max, -min, -leastPositive];
}

export class PointColors extends GrowingList<Uint32Array> {
  constructor(colors: Uint32Array, first = 0) {
    super(colors, 1, Uint32Array, anyAlpha, first);
  }

  get translucent(): boolean {
    return !!this.greatest[0];
  }
}

/** Sizes, or values for a colormap. */
export class PointNumbers extends GrowingList<Floats> {
  #origin = 0;

  constructor(numbers: Floats, first = 0) {
    super(numbers, 1, Float64Array, ends, first);
  }

  /** Its origin stays for as long as that is precise, since moving it sends every number to the GPU again. */
  get range(): Values {
    const [max = -Infinity, below = -Infinity, belowPositive = -Infinity] = this.greatest;
    const range = { min: -below, max, leastPositive: -belowPositive };
    const best = originOf(range);
    if (!best || Math.abs(best - this.#origin) > MAX_DRIFT * (max + below)) this.#origin = best;
    return { ...range, origin: this.#origin };
  }
}
