import { lineFeature } from '../gpu/lines/lines.js';
import { Line } from '../src/lines/line.js';
import { LinePath } from '../src/lines/path.js';
import { dashPattern } from '../src/lines/stroke.js';
import { CONTENT } from '../src/scene/changes.js';
import { COLORED } from '../src/scene/store.js';
import { WHITE } from '../src/values/color.js';
import { amountOf, formatCount, keyword, length, type Length, numberList } from '../src/values/kinds.js';
import { reportError } from './core/announce.js';
import { define, withAttributes } from './core/attributes.js';
import { colorList, colorsOf } from './core/color-lists.js';
import { GEOMETRY, POINT_COLORS } from './core/dirty.js';
import { image } from './core/image-kind.js';
import { pictureOf } from './core/images.js';
import { D3Node } from './core/node.js';
import { currentColorOf } from './core/resolve-colors.js';
import { motionOf, strokeAttributes } from './lines/stroke-attributes.js';

const MOST_POINTS = 2_000_000;

const attributes = {
  points: { kind: numberList(3, 'points', MOST_POINTS), initial: null, dirties: GEOMETRY, doc: 'x y z for each point.' },
  topology: {
    kind: keyword('polyline', 'loop', 'segments'),
    initial: 'polyline',
    dirties: GEOMETRY,
    doc: 'Whether the points form an open path, a closed one, or separate pairs.',
  },
  width: { kind: length, initial: '2px' as Length, dirties: CONTENT, doc: 'In world units, it shrinks with distance.' },
  colors: { kind: colorList, initial: null, dirties: POINT_COLORS, doc: 'A colour for each point, used instead of `color`.' },
  ...strokeAttributes,
  src: { kind: image, initial: null, dirties: CONTENT, doc: 'An image that runs from start to end, and across the width.' },
  tile: { kind: length, initial: null, dirties: CONTENT, doc: 'The image repeats at this length; default: stretched once.' },
  blend: { kind: keyword('normal', 'add'), initial: 'normal', dirties: CONTENT, doc: '`add` adds its light to the picture.' },
  occlude: { kind: keyword('pixel', 'none'), initial: 'pixel', dirties: CONTENT, doc: '`none` draws it over everything.' },
};

/** A line through points, with the joins, caps and dashes of an SVG stroke. */
export class D3Line extends withAttributes(D3Node, attributes) {
  static readonly feature = lineFeature;

  #path: LinePath | null = null;
  #pointColors: Uint32Array | null = null;
  /** Only a line with no colour of its own has to follow `currentColor`. */
  #colored = false;

  /** @internal */
  override commit(bits: number): void {
    super.commit(bits);
    const { values } = this;
    const colored = !!(this.sceneHost!.store.ownFlags[this.storeRow] & COLORED);
    if (!(bits & (CONTENT | GEOMETRY | POINT_COLORS)) && this.#colored === colored) return;
    this.#colored = colored;
    if (bits & GEOMETRY) this.#readPath();
    if (bits & (GEOMETRY | POINT_COLORS)) this.#readColors();
    const { width, join, cap, miterLimit, arrow } = values;
    const picture = pictureOf(this, 'src');
    if (!this.#path?.segments || !amountOf(width)) return this.show(undefined);
    const dash = dashPattern(values.dash);
    const tile = values.tile && amountOf(values.tile) ? values.tile : null;
    const stroke = {
      width,
      join,
      cap,
      miterLimit,
      arrow,
      dash,
      ...motionOf(this, dash, !!picture, tile),
      colors: this.#pointColors,
      picture,
      tile,
      additive: values.blend === 'add',
      onTop: values.occlude === 'none',
    };
    this.show(new Line(this.#path, stroke, picture || this.#colored ? WHITE : currentColorOf(this)));
  }

  #readPath(): void {
    const { points, topology } = this.values;
    this.#path = points && new LinePath(points, topology);
    if (topology !== 'segments' || !this.#path || this.#path.count % 2 === 0) return;
    reportError(this, `points has ${formatCount(this.#path.count)} points; topology="segments" expects two for each segment`);
  }

  #readColors(): void {
    const colors = colorsOf(this, 'colors');
    const count = this.#path?.count;
    this.#pointColors = colors?.length === count ? colors : null;
    if (colors && count && !this.#pointColors) {
      const expected = `expected one for each of the ${formatCount(count)} points`;
      reportError(this, `colors has ${formatCount(colors.length)} entries; ${expected}`);
    }
  }
}

define('d3-line', D3Line);
