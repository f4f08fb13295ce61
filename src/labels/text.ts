import type { Vec4 } from '../math/types.js';
import { Label, type LabelLook } from './label.js';

/** What a canvas needs to shape text. */
export interface CanvasFont {
  /** Changes when anything does that may change its glyphs. */
  readonly key: string;
  /** A CSS `font`, as a canvas takes it. */
  readonly css: string;
  readonly lang: string;
  readonly direction: 'ltr' | 'rtl';
  /** It will be magnified, so its glyphs must not be spaced to fit whole pixels. */
  readonly scalable: boolean;
}

export type Context2D = OffscreenCanvasRenderingContext2D;

const appliedFonts = new WeakMap<Context2D, string>();

/** Setting a context's font is slow, and labels mostly share one. */
export function applyFont(context: Context2D, { key, css, lang, direction, scalable }: CanvasFont): Context2D {
  if (appliedFonts.get(context) === key) return context;
  appliedFonts.set(context, key);
  // Under `auto`, Chromium shapes each word alone, and misses the kerning across spaces that HTML has.
  const textRendering = scalable ? 'geometricPrecision' : 'optimizeLegibility';
  return Object.assign(context, { font: css, lang, direction, textAlign: 'left', textRendering });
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
  /** Layouts with equal keys draw the same. */
  readonly key: string;
  readonly font: CanvasFont;
  readonly lines: readonly TextLine[];
  readonly width: number;
  readonly height: number;
  /** The left, top, right and bottom of its glyphs, rules and halo. */
  readonly ink: Vec4;
  readonly fontSize: number;
  readonly haloWidth: number;
  /** How far below the baseline the top of each rule lies: an underline's is positive. */
  readonly ruleOffsets: readonly number[];
  readonly ruleThickness: number;
  /** Where an underline gives way to descenders, between two places along a line. Without it, one runs through them. */
  readonly underlineGaps?: (layout: TextLayout, line: TextLine, left: number, right: number) => number[][];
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
    const { width, height, background } = look;
    const fixed = look.fixed && !look.laidOut;
    const { ink } = look.layout;
    const [left, top, right, bottom] = ink;
    super('text', look, Math.max(0, -left, -top, right - width, bottom - height));
    // A background fills the box, and a caption is clipped to it.
    if (fixed && background) this.area = [0, 0, width, height];
    else if (fixed) this.area = [Math.max(left, 0), Math.max(top, 0), Math.min(right, width), Math.min(bottom, height)];
    else if (background) this.area = [Math.min(left, 0), Math.min(top, 0), Math.max(right, width), Math.max(bottom, height)];
    else this.area = ink;
  }
}
