// Lays text out. The browser does all that is hard: a canvas shapes each line, and a hidden block breaks the lines.
import { type Context, dress, type Lettering, type Outfit, type TextLine } from '../../src/labels/text.js';
import { cached } from '../../src/math/arrays.js';
import type { Vec2, Vec4 } from '../../src/math/types.js';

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
export interface Setting extends Pick<Outfit, 'lang' | 'direction' | 'scalable'> {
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

let measuring: Context | undefined;
let measured = 0;

export function measurer(outfit: Outfit): Context {
  measuring ??= new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true })!;
  // Chromium keeps tens of megabytes of the texts that a canvas has measured, unless it ends a frame now and then.
  if (++measured % 128 === 0) measuring.canvas.transferToImageBitmap().close();
  return dress(measuring, outfit);
}

let ruler: HTMLElement | undefined;

/** A hidden block that holds the text until the task ends. */
function rulerWith(text: string, { font, lang, direction, scalable }: Setting, width: number): HTMLElement {
  ruler ??= document.createElement('div');
  if (!ruler.isConnected) queueMicrotask(() => ruler!.remove());
  ruler.style.all = 'initial';
  Object.assign(ruler.style, {
    position: 'fixed',
    visibility: 'hidden',
    font: font.css,
    lineHeight: font.lineHeight,
    direction,
    textRendering: scalable ? 'geometricPrecision' : 'auto',
    whiteSpace: 'pre-line',
    width: `${width}px`,
  });
  Object.assign(ruler, { lang, textContent: text });
  if (!ruler.isConnected) document.documentElement.append(ruler);
  return ruler;
}

/** Two kana or wide marks in a row. A canvas shapes each by itself, and so misses their kerning. */
const UNKERNED = /(?=([\u3001-\u3096\u309b-\u30ff\uff01-\uff9d]{2}))/g;
const kerningsByFont = new WeakMap<Font, Map<string, number>>();

/** Splits a line where the browser kerns and a canvas would not. */
function kerned(text: string, setting: Setting, context: Context): [string, number][] {
  const kernings = cached(kerningsByFont, setting.font, () => new Map<string, number>());
  const pairs = [...text.matchAll(UNKERNED)];
  const keyOf = (pair: string): string => pair + setting.lang + setting.scalable;
  const fresh = [...new Set(pairs.map((pair) => pair[1]))].filter((pair) => !kernings.has(keyOf(pair)));
  if (fresh.length) {
    const range = new Range();
    range.selectNodeContents(rulerWith(fresh.join('\n'), setting, setting.font.size * 9));
    const rects = [...range.getClientRects()].filter(({ width }) => width);
    fresh.forEach((pair, at) => kernings.set(keyOf(pair), rects[at]?.width - context.measureText(pair).width));
  }
  const runs: [string, number][] = [];
  let [start, x] = [0, 0];
  for (const { 1: pair, index } of pairs) {
    const kerning = kernings.get(keyOf(pair))!;
    // Layout rounds to a 64th of a pixel.
    if (!(Math.abs(kerning) > 1 / 32)) continue;
    const run = text.slice(start, (start = index + 1));
    runs.push([run, x]);
    x += context.measureText(run).width + kerning;
  }
  return [...runs, [text.slice(start), x]];
}

function lineOf(text: string, top: number, setting: Setting, context: Context): TextLine {
  const metrics = context.measureText(text);
  const runs = setting.direction === 'ltr' && text.search(UNKERNED) >= 0 ? kerned(text, setting, context) : [[text, 0] as const];
  const [last, x] = runs[runs.length - 1];
  const end = x ? context.measureText(last) : metrics;
  const width = x + end.width;
  const [left, right] = [Math.max(metrics.actualBoundingBoxLeft, 0), Math.max(x + end.actualBoundingBoxRight, width)];
  const reach: Vec4 = [left, right, metrics.actualBoundingBoxAscent, metrics.actualBoundingBoxDescent];
  return { x: 0, y: top + setting.font.ascent, width, reach, runs };
}

/** Each line as the browser breaks it, with the top of its font's box; and their height. */
function wrap(text: string, setting: Setting): { rows: [string, number][]; height: number } {
  const { top, height } = rulerWith(text, setting, setting.maxWidth).getBoundingClientRect();
  const range = new Range();
  const topAt = (index: number): number => {
    range.setStart(ruler!.firstChild!, index);
    range.setEnd(ruler!.firstChild!, index + 1);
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

let outfit: (Outfit & { readonly of: Font }) | undefined;

export function typeset(text: string, setting: Setting): Lettering {
  const { font, lang, direction, scalable, decoration, haloWidth, padding, align, maxWidth, box } = setting;
  if (outfit?.of !== font || outfit.lang !== lang || outfit.direction !== direction || outfit.scalable !== scalable)
    outfit = { key: `${font.key} ${lang} ${direction} ${scalable}`, of: font, font: font.css, lang, direction, scalable };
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
  const width = box?.[0] ?? (scalable ? widest() : Math.ceil(widest())) + beside;
  const height = box?.[1] ?? tall + above;
  const thickness = Math.max(Math.floor(font.size / 10), 1);
  const drops: number[] = [];
  if (decoration.includes('under')) drops.push(Math.ceil(font.size / 20));
  if (decoration.includes('through')) drops.push(-Math.round(font.ascent / 3 + font.size / 20));
  // Hinting at another density can move an edge by a pixel.
  const spill = haloWidth + 1;
  const ink: [number, number, number, number] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const line of lines) {
    const { reach } = line;
    const x = (line.x = padding[3] + Math.max(width - beside - line.width, 0) * align[0]);
    const y = (line.y += padding[0] + Math.round((height - above - tall) * align[1]));
    ink[0] = Math.min(ink[0], x - reach[0] - spill);
    ink[1] = Math.min(ink[1], y + Math.min(-reach[2], drops.at(-1) ?? Infinity) - spill);
    ink[2] = Math.max(ink[2], x + reach[1] + spill);
    ink[3] = Math.max(ink[3], y + Math.max(reach[3], (drops[0] ?? -Infinity) + thickness) + spill);
  }
  const key = `${outfit.key} ${decoration} ${haloWidth} ${padding} ${align} ${maxWidth} ${box} ${text}`;
  return { key, outfit, lines, width, height, ink, fontSize: font.size, haloWidth, drops, thickness };
}
