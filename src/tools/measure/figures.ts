// A dimension's figure: its digits, and a place in the view where it can be read.
import { CollisionGrid } from '../../labels/collision-grid.js';
import type { TextLayout } from '../../labels/text.js';
import { cached } from '../../math/arrays.js';
import type { Vec2 } from '../../math/types.js';
import { clamp } from '../../math/vectors.js';
import type { Sketch } from '../sketch.js';

/** Five digits, which is as many as a mesh's floats can be trusted for, but every whole unit. */
export const lengthDigits = (value: number): string => `${value >= 1e4 ? Math.round(value) : +value.toPrecision(5)}`;

export const angleDigits = (value: number): string => `${+value.toFixed(2)}`;

/** Signs such as degrees and inches are set close, and words after a space. */
export const withUnit = (digits: string, unit: string): string =>
  /^([°′″'"%\s]|$)/.test(unit) ? digits + unit : `${digits} ${unit}`;

const GAP = 2;
const taken = new WeakMap<Sketch, CollisionGrid>();

/** The first of some places where it covers no other figure, moved wholly into the view. */
export function placeFigure(sketch: Sketch, { width, height }: TextLayout, places: readonly Vec2[]): Vec2 {
  const { view } = sketch;
  const grid = cached(taken, sketch, () => new CollisionGrid(view.width, view.height));
  const boxAt = ([x, y]: Vec2): Float64Array => {
    // Whole pixels keep its glyphs crisp.
    const left = Math.round(clamp(x - width / 2, GAP, view.width - width - GAP));
    const top = Math.round(clamp(y - height / 2, GAP, view.height - height - GAP));
    return Float64Array.of(left, top, left + width, top + height);
  };
  const free = places.find((place) => !grid.collides(boxAt(place), GAP, () => false));
  const box = boxAt(free ?? places[0]);
  if (free) grid.insert(box, 0);
  return [box[0] + width / 2, box[1] + height / 2];
}
