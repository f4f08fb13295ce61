// The lists of one <d3-points>: those written to it, and what has been appended since.
import { PointColors, PointNumbers } from '../../src/points/lists.js';
import { type Floats, PointPositions } from '../../src/points/positions.js';
import { checkAppended, misfitOf } from '../../src/values/growing-list.js';
import { formatCount } from '../../src/values/kinds.js';
import { packedLists } from '../core/color-lists.js';
import { MAX_POINTS, pixelSizes } from './kinds.js';

/** Beside `positions`, each has an item for every point. */
export const COLUMNS = ['colors', 'values', 'sizes'] as const;
export type Column = (typeof COLUMNS)[number];
export type Items = Floats | Uint32Array;

export class CloudLists {
  readonly positions: PointPositions;
  colors?: PointColors;
  values?: PointNumbers;
  sizes?: PointNumbers;
  /** `sizes` were written in pixels. */
  pixelSizes = false;
  /** The length of each list that did not fit, which is reported once. */
  readonly #refused: Partial<Record<Column, number>> = {};

  constructor(
    positions: Floats | null,
    readonly maxCount: number,
  ) {
    this.positions = new PointPositions(positions ?? new Float64Array(0));
    this.positions.keepLast(maxCount);
  }

  /** Its items are for the points that are left, or for all that there were. Otherwise it is left out, and the problem returned. */
  set(name: Column, items: Items | null): string | undefined {
    const { end, length } = this.positions;
    const fits = items && (items.length === length || items.length === end);
    if (fits && items === this[name]?.runs[0]?.data && this[name].end === end) return;
    this[name] = undefined;
    if (!fits) {
      const isNew = items && end && this.#refused[name] !== items.length;
      this.#refused[name] = items?.length;
      return isNew ? misfitOf(name, items.length, length) : undefined;
    }
    this.#refused[name] = undefined;
    if (name === 'colors') this.colors = new PointColors(items as Uint32Array, end - items.length);
    else this[name] = new PointNumbers(items as Floats, end - items.length);
    if (name === 'sizes') this.pixelSizes = pixelSizes.has(items as Floats);
    this[name]!.keepLast(length);
  }

  /** Throws, with nothing added, unless the new points have the same lists as the old. */
  append(positions: Floats, added: Partial<Record<Column, Items>>): void {
    const count = positions.length / 3;
    const { length } = this.positions;
    if (Math.min(length + count, this.maxCount) > MAX_POINTS)
      throw new RangeError(`the limit is ${formatCount(MAX_POINTS)} points`);
    for (const name of COLUMNS) checkAppended(name, !!(length ? this[name] : added[name]), added[name], count);
    for (const name of COLUMNS) {
      const items = added[name];
      if (!length) this.set(name, items?.slice(0, 0) ?? null);
      if (name === 'sizes' && pixelSizes.has(items as Floats)) this.pixelSizes = true;
      this[name]?.append(items!);
      this[name]?.keepLast(this.maxCount);
    }
    this.positions.append(positions);
    this.positions.keepLast(this.maxCount);
  }

  /** Makes `parsed` give the lists as they are now. Each is joined into one array only if it is read. */
  exposeOn(parsed: object): void {
    for (const name of ['positions', ...COLUMNS] as const) {
      const list = this[name];
      const set = <T>(value: T): T => (Object.defineProperty(parsed, name, { value, writable: true }), value);
      const get = (): Items => {
        const items = list!.toArray();
        if (name === 'colors') packedLists.add(items);
        if (name === 'sizes' && this.pixelSizes) pixelSizes.add(items as Floats);
        return set(items);
      };
      if (list) Object.defineProperty(parsed, name, { configurable: true, enumerable: true, get, set });
      else Reflect.deleteProperty(parsed, name);
    }
  }
}
