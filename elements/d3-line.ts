import { lineFeature } from '../gpu/lines/lines.js';
import { Line } from '../src/lines/line.js';
import { LinePath } from '../src/lines/path.js';
import { CONTENT } from '../src/scene/changes.js';
import { COLORED } from '../src/scene/store.js';
import { WHITE } from '../src/values/color.js';
import { amountOf, formatCount, keyword, length, type Length, numberList } from '../src/values/kinds.js';
import { reportError } from './core/announce.js';
import { define, withAttributes } from './core/attributes.js';
import { colorList, colorsOf } from './core/color-lists.js';
import { currentColorOf } from './core/colors.js';
import { GEOMETRY, POINT_COLORS } from './core/dirty.js';
import { image, pictureOf } from './core/images.js';
import { D3Node } from './core/node.js';
import { strokeAttributes, strokeOf } from './lines/stroke-attributes.js';

const MAX_POINTS = 2_000_000;

const attributes = {
  points: { kind: numberList(3, 'points', MAX_POINTS), dirties: GEOMETRY, doc: 'x y z for each point.' },
  topology: {
    kind: keyword('polyline', 'loop', 'segments'),
    initial: 'polyline',
    dirties: GEOMETRY,
    doc: 'Whether the points form an open path, a closed one, or separate pairs.',
  },
  width: { kind: length, initial: '2px' as Length, doc: 'In world units, it shrinks with distance.' },
  colors: { kind: colorList, dirties: POINT_COLORS, doc: 'A colour for each point, used instead of `color`.' },
  ...strokeAttributes,
  src: { kind: image, doc: 'An image that runs from start to end, and across the width.' },
  tile: { kind: length, doc: 'The image repeats at this length; default: stretched once.' },
  blend: { kind: keyword('normal', 'add'), initial: 'normal', doc: '`add` adds its light to the picture.' },
  occlude: { kind: keyword('pixel', 'none'), initial: 'pixel', doc: '`none` draws it over everything.' },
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
    const colored = !!(this.sceneHost!.store.ownFlags[this.storeRow] & COLORED);
    if (!(bits & (CONTENT | GEOMETRY | POINT_COLORS)) && this.#colored === colored) return;
    this.#colored = colored;
    if (bits & GEOMETRY) this.#readPath();
    if (bits & (GEOMETRY | POINT_COLORS)) this.#readColors();
    const { width, blend, occlude } = this.parsed;
    const picture = pictureOf(this, 'src');
    if (!this.#path?.segments || !amountOf(width)) return this.show(undefined);
    const own = { width, colors: this.#pointColors, additive: blend === 'add', onTop: occlude === 'none' };
    const stroke = Object.assign(own, strokeOf(this, picture));
    this.show(new Line(this.#path, stroke, picture || this.#colored ? WHITE : currentColorOf(this)));
  }

  #readPath(): void {
    const { points, topology } = this.parsed;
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
