import { read } from '../src/camera/arguments.js';
import { messageOf } from '../src/message.js';
import { PointCloud } from '../src/points/cloud.js';
import { SYMBOLS } from '../src/points/symbols.js';
import { CONTENT } from '../src/scene/changes.js';
import { WHITE } from '../src/values/color.js';
import { count, keyword, length, type Length, orUnlimited } from '../src/values/kinds.js';
import { reportError } from './core/announce.js';
import { define, withAttributes } from './core/attributes.js';
import { colorList, colorsOf, packedNow } from './core/color-lists.js';
import { currentColorOf } from './core/colors.js';
import { dataAttributes } from './core/data-attributes.js';
import { GEOMETRY, POINT_COLORS } from './core/dirty.js';
import { outline } from './core/node-attributes.js';
import { D3Node } from './core/node.js';
import './data/at-once.js';
import { dataCode } from './data/code.js';
import type { ColorsInput, DataInput } from './inputs.js';
import { positionList, sizeList, valueList } from './points/kinds.js';
import { CloudLists, COLUMNS } from './points/lists.js';

const attributes = {
  positions: { kind: positionList, dirties: GEOMETRY, doc: 'x y z for each point. One with a NaN in it is left out.' },
  colors: { kind: colorList, dirties: POINT_COLORS, doc: 'A colour for each point, used instead of `color`.' },
  values: { kind: valueList, dirties: POINT_COLORS, doc: 'A number for each point, which `colormap` colours it by.' },
  size: { kind: length, initial: '4px' as Length, doc: 'The width of each. In world units, it shrinks with distance.' },
  sizes: { kind: sizeList, dirties: POINT_COLORS, doc: 'A width for each point. Plain numbers are in the unit of `size`.' },
  symbol: { kind: keyword(...SYMBOLS), initial: 'circle' as const, doc: 'Their shape, which always faces the camera.' },
  maxCount: { kind: orUnlimited(count), dirties: GEOMETRY, doc: 'Past this many points, the oldest go.' },
  ...dataAttributes,
  outline,
};

/** A symbol at each of up to 20 million positions. */
export class D3Points extends withAttributes(D3Node, attributes) {
  #lists?: CloudLists;
  /** The dirty groups whose lists must be read again. */
  #unread = 0;
  /** Only points with no colour of their own have to follow `currentColor`. */
  #colored = false;

  /** Adds points, with the same lists as those before them, at a cost that does not depend on how many those are. @public */
  appendPoints(positions: DataInput, lists: { colors?: ColorsInput; values?: DataInput; sizes?: DataInput } = {}): void {
    const { colors, values, sizes } = lists;
    try {
      this.#readLists().append(read('positions', positionList, positions), {
        colors: colors == null ? undefined : packedNow(this, read('colors', colorList, colors)),
        values: values == null ? undefined : read('values', valueList, values),
        sizes: sizes == null ? undefined : read('sizes', sizeList, sizes),
      });
    } catch (error) {
      return reportError(this, `appendPoints(): ${messageOf(error)}`);
    }
    this.#lists!.exposeOn(this.parsed);
    this.invalidate(CONTENT);
  }

  /** @internal */
  override invalidate(bits: number, name?: string): void {
    this.#unread |= bits;
    super.invalidate(bits, name);
  }

  /** @internal */
  override commit(bits: number): void {
    super.commit(bits);
    const colored = this.sceneHost!.store.hasOwnColor(this.storeRow);
    if (!(bits & (CONTENT | GEOMETRY | POINT_COLORS)) && this.#colored === colored) return;
    this.#colored = colored;
    dataCode.use(this);
    const { positions, colors, values, sizes, pixelSizes } = this.#readLists();
    const { size, symbol } = this.parsed;
    const look = { colors, values, sizes, symbol, size: sizes && pixelSizes ? '1px' : size } as const;
    this.show(positions.bounds ? new PointCloud(positions, look, colored ? WHITE : currentColorOf(this)) : undefined);
  }

  #readLists(): CloudLists {
    const { parsed } = this;
    const unread = this.#lists ? this.#unread : GEOMETRY;
    this.#unread = 0;
    if (unread & GEOMETRY) this.#lists = new CloudLists(parsed.positions, parsed.maxCount ?? Infinity);
    for (const name of unread & (GEOMETRY | POINT_COLORS) ? COLUMNS : []) {
      const colors = (): Uint32Array | null =>
        this.sceneHost ? colorsOf(this, name) : parsed.colors && packedNow(this, parsed.colors);
      const problem = this.#lists!.set(name, name === 'colors' ? colors() : parsed[name]);
      if (problem) reportError(this, problem);
    }
    return this.#lists!;
  }
}

define('d3-points', D3Points);
