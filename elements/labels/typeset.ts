// Lays text out. The browser does all that is hard: a canvas shapes each line, and a hidden block breaks the lines.
import { applyFont, type CanvasFont, type Context2D, type TextLayout, type TextLine } from '../../src/labels/text.js';
import type { Vec2, Vec4 } from '../../src/math/types.js';
import { runsOf } from './kerning.js';
import { rulerWith } from './ruler.js';

export interface Font {
  /** Changes when anything does that may change its glyphs. */
  readonly key: string;
  /** As a canvas takes it. */
  readonly css: string;
  readonly size: number;
  readonly ascent: number;
  readonly descent: number;
  /** As CSS has it, and in pixels. */
  readonly lineHeight: string;
  readonly line: number;
}

/** Lengths are in the font's pixels. */
export interface Setting extends Pick<CanvasFont, 'lang' | 'direction' | 'scalable'> {
  readonly font: Font;
  readonly decoration: string;
  readonly haloWidth: number;
  /** Top, right, bottom and left. */
  readonly padding: readonly number[];
  /** Where the lines stand in spare room, from 0 to 1: right and down. */
  readonly align: Vec2;
  readonly maxWidth: number;
  /** A size for the box, which otherwise fits the text. */
  readonly box?: Vec2;
}

let measuring: Context2D | undefined;
let measured = 0;

export function measurer(outfit: CanvasFont): Context2D {
  measuring ??= new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true })!;
  // Chromium keeps tens of megabytes of the texts that a canvas has measured, unless it ends a frame now and then.
  if (++measured % 128 === 0) measuring.canvas.transferToImageBitmap().close();
  return applyFont(measuring, outfit);
}

function lineOf(text: string, top: number, setting: Setting, context: Context2D): TextLine {
  const metrics = context.measureText(text);
  const runs = runsOf(text, setting, context);
  const [last, x] = runs[runs.length - 1];
  const end = x ? context.measureText(last) : metrics;
  const width = x + end.width;
  const [left, right] = [Math.max(metrics.actualBoundingBoxLeft, 0), Math.max(x + end.actualBoundingBoxRight, width)];
  const reach: Vec4 = [left, right, metrics.actualBoundingBoxAscent, metrics.actualBoundingBoxDescent];
  return { x: 0, y: top + setting.font.ascent, width, extent: reach, runs };
}

/** Each line as the browser breaks it, with the top of its font's box; and their height. */
function wrap(text: string, setting: Setting): { rows: [string, number][]; height: number } {
  const ruler = rulerWith(text, setting, setting.maxWidth);
  const { top, height } = ruler.getBoundingClientRect();
  const range = new Range();
  const topAt = (index: number): number => {
    range.setStart(ruler.firstChild!, index);
    range.setEnd(ruler.firstChild!, index + 1);
    return [...range.getClientRects()].at(-1)?.top ?? -Infinity;
  };
  const rows: [string, number][] = [];
  for (let start = 0; start < text.length;) {
    const y = topAt(start);
    // Halving finds the first letter that stands lower. A space at a break is on neither line.
    let [end, most] = [start + 1, text.length];
    while (end < most) {
      const middle = (end + most) >> 1;
      if (topAt(text[middle] === ' ' ? middle - 1 : middle) > y + 0.5) most = middle;
      else end = middle + 1;
    }
    rows.push([
      text
        .slice(start, end)
        .replace(/[ \n]+$/, '')
        .replace(/\xad$/, '-'),
      y - top,
    ]);
    start = end;
  }
  return { rows, height };
}

function typeset(text: string, setting: Setting, outfit: CanvasFont, key: string): TextLayout {
  const { font, scalable, decoration, haloWidth, padding, align, maxWidth, box } = setting;
  const context = measurer(outfit);
  const leading = Math.floor((font.line - font.ascent - font.descent) / 2);
  let lines = text.split('\n').map((own, index) => lineOf(own, index * font.line + leading, setting, context));
  let tall = lines.length * font.line;
  const widest = (): number => lines.reduce((most, { width }) => Math.max(most, width), 0);
  if (widest() > maxWidth) {
    const { rows, height } = wrap(text, setting);
    lines = rows.map((row) => lineOf(...row, setting, context));
    tall = height;
  }
  const beside = padding[1] + padding[3];
  const above = padding[0] + padding[2];
  const room = box ? box[0] - beside : widest();
  const width = (box || scalable ? room : Math.ceil(room)) + beside;
  const height = box?.[1] ?? tall + above;
  const thickness = Math.max(Math.floor(font.size / 10), 1);
  const drops: number[] = [];
  if (decoration.includes('under')) drops.push(Math.ceil(font.size / 20));
  if (decoration.includes('through')) drops.push(-Math.round(font.ascent / 3 + font.size / 20));
  // Hinting at another density can move an edge by a pixel.
  const spill = haloWidth + 1;
  const ink: [number, number, number, number] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const line of lines) {
    const { extent: reach } = line;
    const x = (line.x = padding[3] + Math.max(room - line.width, 0) * align[0]);
    const y = (line.y += padding[0] + Math.round((height - above - tall) * align[1]));
    ink[0] = Math.min(ink[0], x - reach[0] - spill);
    ink[1] = Math.min(ink[1], y + Math.min(-reach[2], drops.at(-1) ?? Infinity) - spill);
    ink[2] = Math.max(ink[2], x + reach[1] + spill);
    ink[3] = Math.max(ink[3], y + Math.max(reach[3], (drops[0] ?? -Infinity) + thickness) + spill);
  }
  return {
    key,
    font: outfit,
    lines,
    width,
    height,
    ink,
    fontSize: font.size,
    haloWidth,
    ruleOffsets: drops,
    ruleThickness: thickness,
  };
}

const MOST_REMEMBERED = 1024;

/** Lays out texts in one setting. Labels often read alike, and then share a lettering. `meet` hears of each new text. */
export function typesetter(setting: Setting, meet: (text: string) => void): (text: string) => TextLayout {
  const { font, lang, direction, scalable, decoration, haloWidth, padding, align, maxWidth, box } = setting;
  const outfit = { key: `${font.key} ${lang} ${direction} ${scalable}`, css: font.css, lang, direction, scalable };
  const key = `${outfit.key} ${decoration} ${haloWidth} ${padding} ${align} ${maxWidth} ${box} `;
  const remembered = new Map<string, TextLayout>();
  return (text) => {
    let lettering = remembered.get(text);
    if (lettering) return lettering;
    meet(text);
    if (remembered.size === MOST_REMEMBERED) remembered.clear();
    remembered.set(text, (lettering = typeset(text, setting, outfit, key + text)));
    return lettering;
  };
}
