// Draws dimensions in one element's colour, font, unit and format.
import type { TextLayout } from '../../../src/labels/text.js';
import { sizeOfSpan, type Span } from '../../../src/math/span.js';
import type { Vec3 } from '../../../src/math/types.js';
import { dot, ORIGIN } from '../../../src/math/vectors.js';
import { type Colors, drawDimension } from '../../../src/tools/measure/drawing.js';
import { angleDigits, lengthDigits, withUnit } from '../../../src/tools/measure/figures.js';
import type { Sketch } from '../../../src/tools/sketch.js';
import { lightOf, packColor, unpackColor } from '../../../src/values/color.js';
import { colorOf } from '../../core/colors.js';
import type { D3Dimension } from '../../d3-dimension.js';
import type { D3Measure } from '../../d3-measure.js';
import { dataCode } from '../../data/code.js';
import { type Lettering, letteringOf } from '../../labels/lettering.js';

const LUMINANCE: Vec3 = [0.2126, 0.7152, 0.0722];
/** Ink that is lighter than this reads better on dark paper than on white. */
const LIGHT_INK = 0.25;
/** Round a figure, in ems. */
const PADDING = 0.15;

/** It is made again whenever its element commits. */
export class DimensionDrawer {
  readonly #lettering: Lettering;
  readonly #ink: number;
  readonly #format?: (value: number) => string;
  #figure?: { readonly text: string; readonly layout: TextLayout };

  constructor(
    readonly element: D3Dimension | D3Measure,
    readonly units: { readonly unit: string | null; readonly factor: number } = element.parsed,
  ) {
    this.#lettering = letteringOf(element, { padding: PADDING });
    this.#ink = colorOf(element, 'color') ?? this.#lettering.color;
    const data = element.parsed.format ? dataCode.use(element) : undefined;
    const specifier = data?.checkedFormat(element, 'format');
    if (specifier) this.#format = data!.format(specifier);
  }

  get colors(): Colors {
    const opacity = this.element.sceneHost!.store.opacity[this.element.storeRow];
    const [r, g, b, alpha] = unpackColor(this.#ink);
    const paper = dot(lightOf(packColor(r, g, b, 1)), LUMINANCE) > LIGHT_INK ? 0.08 : 1;
    return { ink: packColor(r, g, b, alpha * opacity), paper: packColor(paper, paper, paper, alpha * opacity) };
  }

  figureOf(span: Span): number {
    return sizeOfSpan(span) * this.units.factor;
  }

  textOf(span: Span, symbol: string | null): string {
    const digits = (this.#format ?? (span.via ? angleDigits : lengthDigits))(this.figureOf(span));
    return (symbol ?? '') + withUnit(digits, this.units.unit ?? (span.via ? '°' : ''));
  }

  draw(sketch: Sketch, span: Span, symbol: string | null, offset = ORIGIN): void {
    const text = this.textOf(span, symbol);
    if (this.#figure?.text !== text) this.#figure = { text, layout: this.#lettering.set(text) };
    drawDimension(sketch, span, offset, this.#figure.layout, this.colors);
  }
}
