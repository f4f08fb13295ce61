// Lays text out in a box. A 2D canvas shapes and measures each line.
import { cached } from '../math/arrays.js';
import type { Vec2, Vec4 } from '../math/types.js';
import { applyFont, type CanvasFont, type Context2D, type TextLayout, type TextLine, type TextRun } from './text.js';

export interface FontMetrics extends Pick<CanvasFont, 'key' | 'css'> {
  readonly size: number;
  readonly ascent: number;
  readonly descent: number;
  /** In pixels, and as CSS has it, where that may be `normal`. */
  readonly lineHeight: number;
  readonly cssLineHeight?: string;
}

/** Lengths are in the font's pixels. */
export interface TextStyle extends Pick<CanvasFont, 'lang' | 'direction' | 'scalable'>, Pick<TextLayout, 'underlineGaps'> {
  readonly font: FontMetrics;
  readonly decoration: string;
  readonly haloWidth: number;
  /** Top, right, bottom and left. */
  readonly padding: readonly number[];
  /** Where the lines stand in spare room, from 0 to 1: right and down. */
  readonly align: Vec2;
  /** Only a `LineLayout` can wrap. */
  readonly maxWidth: number;
  /** A size for the box, which otherwise fits the text. */
  readonly box?: Vec2;
}

/** The parts of layout that a canvas cannot do, and a document can. */
export interface LineLayout {
  /** Called before a text is measured. */
  loadFonts(text: string): void;
  /** Each line within `maxWidth`, with the top of its font's box; and the height of all. */
  wrap(text: string, style: TextStyle): { rows: [string, number][]; height: number };
  /** Splits a line, from left to right, wherever a canvas would miss its kerning. */
  runsOf(text: string, style: TextStyle, context: Context2D): TextRun[];
}

let sharedContext: Context2D | undefined;
let measurements = 0;

function measuringContext(font: CanvasFont): Context2D {
  sharedContext ??= new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true })!;
  // Chromium keeps tens of megabytes of the texts that a canvas has measured, unless it ends a frame now and then.
  if (++measurements % 128 === 0) sharedContext.canvas.transferToImageBitmap().close();
  return applyFont(sharedContext, font);
}

export function measureFont(css: string, key = css): FontMetrics {
  const context = measuringContext({ key, css, lang: '', direction: 'ltr', scalable: false });
  const { fontBoundingBoxAscent: ascent, fontBoundingBoxDescent: descent } = context.measureText('x');
  return { key, css, size: parseFloat(/\S+px/.exec(context.font)![0]), ascent, descent, lineHeight: ascent + descent };
}

function measureLine(text: string, top: number, style: TextStyle, context: Context2D, html?: LineLayout): TextLine {
  const metrics = context.measureText(text);
  const runs = html?.runsOf(text, style, context) ?? [[text, 0]];
  const [last, x] = runs[runs.length - 1];
  const end = x ? context.measureText(last) : metrics;
  const width = x + end.width;
  const [left, right] = [Math.max(metrics.actualBoundingBoxLeft, 0), Math.max(x + end.actualBoundingBoxRight, width)];
  const extent: Vec4 = [left, right, metrics.actualBoundingBoxAscent, metrics.actualBoundingBoxDescent];
  return { x: 0, y: top + style.font.ascent, width, extent, runs };
}

function typeset(text: string, style: TextStyle, canvasFont: CanvasFont, key: string, html?: LineLayout): TextLayout {
  const { font, scalable, decoration, haloWidth, padding, align, maxWidth, box, underlineGaps } = style;
  const context = measuringContext(canvasFont);
  const leading = Math.floor((font.lineHeight - font.ascent - font.descent) / 2);
  let lines = text.split('\n').map((own, index) => measureLine(own, index * font.lineHeight + leading, style, context, html));
  let textHeight = lines.length * font.lineHeight;
  const widest = (): number => lines.reduce((most, { width }) => Math.max(most, width), 0);
  if (html && widest() > maxWidth && text !== ' ') {
    const { rows, height } = html.wrap(text, style);
    lines = rows.map((row) => measureLine(...row, style, context, html));
    textHeight = height;
  }
  const [paddingX, paddingY] = [padding[1] + padding[3], padding[0] + padding[2]];
  const room = box ? box[0] - paddingX : widest();
  const width = (box || scalable ? room : Math.ceil(room)) + paddingX;
  const height = box?.[1] ?? textHeight + paddingY;
  const ruleThickness = Math.max(Math.floor(font.size / 10), 1);
  const ruleOffsets: number[] = [];
  if (decoration.includes('under')) ruleOffsets.push(Math.ceil(font.size / 20));
  if (decoration.includes('through')) ruleOffsets.push(-Math.round(font.ascent / 3 + font.size / 20));
  // Hinting at another density can move an edge by a pixel.
  const margin = haloWidth + 1;
  const ink: [number, number, number, number] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const line of lines) {
    const { extent } = line;
    const x = (line.x = padding[3] + Math.max(room - line.width, 0) * align[0]);
    const y = (line.y += padding[0] + Math.round((height - paddingY - textHeight) * align[1]));
    ink[0] = Math.min(ink[0], x - extent[0] - margin);
    ink[1] = Math.min(ink[1], y + Math.min(-extent[2], ruleOffsets.at(-1) ?? Infinity) - margin);
    ink[2] = Math.max(ink[2], x + extent[1] + margin);
    ink[3] = Math.max(ink[3], y + Math.max(extent[3], (ruleOffsets[0] ?? -Infinity) + ruleThickness) + margin);
  }
  return {
    key,
    font: canvasFont,
    lines,
    width,
    height,
    ink,
    fontSize: font.size,
    haloWidth,
    ruleOffsets,
    ruleThickness,
    underlineGaps,
  };
}

const MAX_CACHED = 1024;

/** Lays out texts in one style. Labels often read alike, and then share a layout. */
export function typesetter(style: TextStyle, html?: LineLayout): (text: string) => TextLayout {
  const { font, lang, direction, scalable, decoration, haloWidth, padding, align, maxWidth, box, underlineGaps } = style;
  const canvasFont = { key: `${font.key} ${lang} ${direction} ${scalable}`, css: font.css, lang, direction, scalable };
  const key = `${canvasFont.key} ${decoration} ${!underlineGaps} ${haloWidth} ${padding} ${align} ${maxWidth} ${box} `;
  const layouts = new Map<string, TextLayout>();
  return (text) =>
    cached(layouts, text, () => {
      html?.loadFonts(text);
      if (layouts.size === MAX_CACHED) layouts.clear();
      return typeset(text, style, canvasFont, key + text, html);
    });
}
