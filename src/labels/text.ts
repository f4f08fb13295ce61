import type { Vec4 } from '../math/types.js';
import { Label, type LabelLook } from './label.js';

/** What a canvas needs to shape text. */
export interface CanvasFont {
  /** Changes when anything does that may change its glyphs. */
  readonly key: string;
  readonly css: string;
  readonly lang: string;
  readonly direction: 'ltr' | 'rtl';
  /** It will be magnified, so its glyphs must not be spaced to fit whole pixels. */
  readonly scalable: boolean;
}

export type Context2D = OffscreenCanvasRenderingContext2D;

const outfitKeys = new WeakMap<Context2D, string>();

/** Labels mostly share an outfit, and putting one on is slow. */
export function applyFont(context: Context2D, { key, css: font, lang, direction, scalable }: CanvasFont): Context2D {
  if (outfitKeys.get(context) === key) return context;
  outfitKeys.set(context, key);
  const textRendering = scalable ? 'geometricPrecision' : 'auto';
  return Object.assign(context, { font, lang, direction, textAlign: 'left', textRendering });
}

/** A part of a line that a canvas draws, and its distance from the line's left end. */
export type TextRun = readonly [string, number];

export interface TextLine {
  /** The left end of its baseline. */
  x: number;
  y: number;
  readonly width: number;
  /** How far it reaches left of `x`, right of it, above `y` and below. */
  readonly extent: Vec4;
  readonly runs: readonly TextRun[];
}

/** Lines of text, laid out in a box in the font's own pixels. */
export interface TextLayout {
  /** The same for two that draw the same. */
  readonly key: string;
  readonly font: CanvasFont;
  readonly lines: readonly TextLine[];
  readonly width: number;
  readonly height: number;
  /** The left, top, right and bottom of all that it marks. */
  readonly ink: Vec4;
  readonly fontSize: number;
  readonly haloWidth: number;
  /** How far below the baseline the top of each rule lies: an underline's is positive. */
  readonly ruleOffsets: readonly number[];
  readonly ruleThickness: number;
}

export interface TextLook extends LabelLook {
  readonly layout: TextLayout;
  readonly color: number;
  readonly halo: number;
  readonly background: number;
}

export class TextLabel extends Label<TextLook> {
  /** The left, top, right and bottom of all that it draws. */
  readonly area: Vec4;

  constructor(look: TextLook) {
    const {
      width,
      height,
      background,
      fixed,
      layout: { ink },
    } = look;
    super('text', look, Math.max(0, -ink[0], -ink[1], ink[2] - width, ink[3] - height));
    if (fixed && background) this.area = [0, 0, width, height];
    else if (!fixed && !background) this.area = ink;
    else {
      const [least, most] = fixed ? [Math.max, Math.min] : [Math.min, Math.max];
      this.area = [least(ink[0], 0), least(ink[1], 0), most(ink[2], width), most(ink[3], height)];
    }
  }
}
