import { lineFeature } from '../gpu/lines/lines.js';
import { read } from '../src/camera/arguments.js';
import { eitherForm, showsUnknown } from '../src/data/forms.js';
import { valueListOf, without } from '../src/data/values.js';
import { perItem } from '../src/geometry/mesh.js';
import { Line } from '../src/lines/line.js';
import { LinePath } from '../src/lines/path.js';
import { type LineData, type PointLists, Trail } from '../src/lines/trail.js';
import { messageOf } from '../src/message.js';
import { CONTENT } from '../src/scene/changes.js';
import { WHITE } from '../src/values/color.js';
import { dataList } from '../src/values/data-lists.js';
import { amountOf, count, formatCount, keyword, length, type Length, orUnlimited } from '../src/values/kinds.js';
import { reportError } from './core/announce.js';
import { define, withAttributes } from './core/attributes.js';
import { colorList, colorsOf, packedLists, packedNow } from './core/color-lists.js';
import { currentColorOf } from './core/colors.js';
import { dataAttributes } from './core/data-attributes.js';
import { GEOMETRY, POINT_COLORS } from './core/dirty.js';
import { image, pictureOf } from './core/images.js';
import { D3Node } from './core/node.js';
import type { ColorsInput, DataInput } from './inputs.js';
import { strokeAttributes, strokeOf } from './lines/stroke-attributes.js';

const MAX_POINTS = 2_000_000;
const NO_POINTS = new Float64Array(0);
const pointList = dataList(3, 'points', MAX_POINTS);
const valueList = dataList(1, 'values', MAX_POINTS);

let lastSeries = 0;

const attributes = {
  points: { kind: pointList, dirties: GEOMETRY, doc: 'x y z for each point. It breaks at one with a NaN in it.' },
  topology: {
    kind: keyword('polyline', 'loop', 'segments'),
    initial: 'polyline',
    dirties: GEOMETRY,
    doc: 'Whether the points form an open path, a closed one, or separate pairs.',
  },
  width: { kind: length, initial: '2px' as Length, doc: 'In world units, it shrinks with distance.' },
  colors: { kind: colorList, dirties: POINT_COLORS, doc: 'A colour for each point, used instead of `color`.' },
  values: { kind: valueList, dirties: POINT_COLORS, doc: 'A number for each point, which `colormap` colours it by.' },
  maxCount: { kind: orUnlimited(count), dirties: GEOMETRY, doc: 'Past this many points, the oldest go.' },
  ...dataAttributes,
  ...strokeAttributes,
  src: { kind: image, doc: 'An image that runs from start to end, and across the width.' },
  tile: { kind: length, doc: 'The image repeats at this length; default: stretched once.' },
  blend: { kind: keyword('normal', 'add'), initial: 'normal', doc: '`add` adds its light to the picture.' },
  occlude: { kind: keyword('pixel', 'none'), initial: 'pixel', doc: '`none` draws it over everything.' },
};

/** A line through points, with the joins, caps and dashes of an SVG stroke. */
export class D3Line extends withAttributes(D3Node, attributes) {
  static readonly feature = lineFeature;

  /** What it shows of its lists. It is read again after they change. */
  #data?: LineData = undefined;
  /** Its lists, once points have been appended, or while it has a `max-count`. */
  #trail?: Trail = undefined;
  /** New when a list is written, and not when it is appended to. */
  #series = 0;
  /** Points have been appended since `#data` was read. */
  #grown = false;
  #keptPath?: LinePath = undefined;
  /** Only a line with no colour of its own has to follow `currentColor`. */
  #colored = false;

  /** Adds points, with the same lists as those before them, at a cost that does not depend on how many those are. @public */
  appendPoints(positions: DataInput, lists: { colors?: ColorsInput; values?: DataInput } = {}): void {
    try {
      const points = read('positions', pointList, positions);
      const colors = lists.colors == null ? null : packedNow(this, read('colors', colorList, lists.colors));
      const values = lists.values == null ? null : read('values', valueList, lists.values);
      const { topology, maxCount } = this.parsed;
      const count = (this.parsed.points?.length ?? 0) / 3;
      if (Math.min(count + points.length / 3, maxCount ?? Infinity) > MAX_POINTS)
        throw new RangeError(`the limit is ${formatCount(MAX_POINTS)} points`);
      if (!count) {
        this.invalidate(GEOMETRY);
        const none = { points: points.slice(0, 0), colors: colors?.slice(0, 0) ?? null, values: values?.slice(0, 0) ?? null };
        this.#trail = new Trail(none, topology, maxCount ?? Infinity);
      }
      this.#trail ??= new Trail(this.#readLists(), topology, maxCount ?? Infinity, this.#data);
      this.#trail.append({ points, colors, values });
    } catch (error) {
      return reportError(this, `appendPoints(): ${messageOf(error)}`);
    }
    const { points, colors, values } = this.#trail.lists;
    Object.assign(this.parsed, { points }, colors && { colors }, values && { values });
    if (colors) packedLists.add(colors);
    this.#grown = true;
    this.invalidate(CONTENT);
  }

  /** @internal */
  override invalidate(bits: number, name?: string): void {
    if (bits & (GEOMETRY | POINT_COLORS)) {
      this.#trail = undefined;
      this.#series = ++lastSeries;
      // New colours or values keep the path, and so its hierarchy.
      this.#keptPath = bits & GEOMETRY || this.#grown ? undefined : (this.#data?.path ?? this.#keptPath);
      this.#data = undefined;
    }
    super.invalidate(bits, name);
  }

  /** @internal */
  override commit(bits: number): void {
    super.commit(bits);
    const colored = this.sceneHost!.store.hasOwnColor(this.storeRow);
    if (!(bits & (CONTENT | GEOMETRY | POINT_COLORS)) && this.#colored === colored) return;
    this.#colored = colored;
    if (!this.#data || this.#grown) this.#data = this.#readData();
    this.#grown = false;
    const { path, known, colors, values } = this.#data;
    const { width, blend, occlude } = this.parsed;
    const picture = pictureOf(this, 'src');
    if (!path.bounds || !amountOf(width)) return this.show(undefined);
    const own = {
      width,
      colors: values ? null : colors,
      values,
      series: this.#series,
      additive: blend === 'add',
      onTop: occlude === 'none',
    };
    const stroke = Object.assign(own, strokeOf(this, picture));
    const color = picture || values || this.#colored ? WHITE : currentColorOf(this);
    if (!known) return this.show(new Line(path, stroke, color));
    this.show(eitherForm(showsUnknown, (all, under) => new Line(all ? path : known, stroke, color, under)));
  }

  #readData(): LineData {
    const { topology, maxCount } = this.parsed;
    if (maxCount !== null) this.#trail ??= new Trail(this.#readLists(), topology, maxCount);
    if (this.#trail) return this.#trail.read();
    const { points, colors, values: list } = this.#readLists();
    const path = this.#keptPath ?? new LinePath(points, topology);
    if (topology === 'segments' && path.count % 2 && !this.#keptPath)
      reportError(this, `points has ${formatCount(path.count)} points; topology="segments" expects two for each segment`);
    const values = list && valueListOf(list);
    return { path, known: values?.hasGaps ? new LinePath(without(points, list!), topology) : null, colors, values };
  }

  /** A list that does not fit is left out. With no points yet, there is nothing for it to fit. */
  #readLists(): PointLists {
    const points = this.parsed.points ?? NO_POINTS;
    const count = points.length / 3;
    const fitting = <List extends ArrayLike<number>>(name: string, list: List | null): List | null =>
      (list && count && perItem((problem) => reportError(this, problem), [count, 'points'], name, list)) || null;
    const colors = this.sceneHost ? colorsOf(this, 'colors') : this.parsed.colors && packedNow(this, this.parsed.colors);
    return { points, colors: fitting('colors', colors), values: fitting('values', this.parsed.values) };
  }
}

define('d3-line', D3Line);
