// Asks the browser's own layout, in a hidden block, what a canvas cannot tell: where lines break, and how kana are kerned.
import type { Context2D, TextRun } from '../../src/labels/text.js';
import type { FontMetrics, LineLayout, TextStyle } from '../../src/labels/typeset.js';
import { cached } from '../../src/math/arrays.js';

let block: HTMLElement | undefined;

/** It holds the text until the task ends. */
function hiddenBlock(text: string, { font, lang, direction, scalable }: TextStyle, width?: number): HTMLElement {
  block ??= document.createElement('div');
  if (!block.isConnected) queueMicrotask(() => block!.remove());
  block.style.cssText = 'all: initial; position: fixed; visibility: hidden; white-space: pre-line; width: max-content';
  const textRendering = scalable ? 'geometricPrecision' : 'auto';
  Object.assign(block.style, { font: font.css, lineHeight: font.cssLineHeight, direction, textRendering });
  if (width !== undefined) block.style.width = `${width}px`;
  Object.assign(block, { lang, textContent: text });
  if (!block.isConnected) document.documentElement.append(block);
  return block;
}

export const wrap: LineLayout['wrap'] = (text, style) => {
  const wrapped = hiddenBlock(text, style, style.maxWidth);
  const { top, height } = wrapped.getBoundingClientRect();
  const range = new Range();
  const topAt = (index: number): number => {
    range.setStart(wrapped.firstChild!, index);
    range.setEnd(wrapped.firstChild!, index + 1);
    return [...range.getClientRects()].at(-1)?.top ?? -Infinity;
  };
  const rows: [string, number][] = [];
  for (let start = 0; start < text.length;) {
    const y = topAt(start);
    // A binary search finds the first letter that stands lower. A space at a break is on neither line.
    let [end, most] = [start + 1, text.length];
    while (end < most) {
      const middle = (end + most) >> 1;
      if (topAt(text[middle] === ' ' ? middle - 1 : middle) > y + 0.5) most = middle;
      else end = middle + 1;
    }
    const line = text.slice(start, (start = end));
    rows.push([line.replace(/[ \n]+$/, '').replace(/\xad$/, '-'), y - top]);
  }
  return { rows, height };
};

/** Two kana or wide marks in a row. A canvas shapes each by itself, and so misses their kerning. */
const UNKERNED = /(?=([\u3001-\u3096\u309b-\u30ff\uff01-\uff9d]{2}))/g;
const kerningsByFont = new WeakMap<FontMetrics, Map<string, number>>();

function kerned(text: string, style: TextStyle, context: Context2D): TextRun[] {
  const kernings = cached(kerningsByFont, style.font, () => new Map<string, number>());
  const pairs = [...text.matchAll(UNKERNED)];
  const keyOf = (pair: string): string => pair + style.lang + style.scalable;
  const unknown = [...new Set(pairs.map((pair) => pair[1]))].filter((pair) => !kernings.has(keyOf(pair)));
  if (unknown.length) {
    const range = new Range();
    range.selectNodeContents(hiddenBlock(unknown.join('\n'), { ...style, direction: 'ltr' }));
    const rects = [...range.getClientRects()].filter(({ width }) => width);
    unknown.forEach((pair, at) => kernings.set(keyOf(pair), rects[at]?.width - context.measureText(pair).width));
  }
  const runs: TextRun[] = [];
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

const hasPair = (text: string): boolean => text.search(UNKERNED) >= 0;
const LEFT_TO_RIGHT_EMBEDDING = '\u202a';

/** Kana run from left to right within such a line. The browser tells where those stretches end, and each is kerned by itself. */
function kernedRightToLeft(text: string, style: TextStyle, context: Context2D): TextRun[] {
  const node = hiddenBlock(text, style).firstChild!;
  const range = new Range();
  const stretches: string[] = [];
  let [left, at] = [Infinity, 0];
  for (const letter of text) {
    range.setStart(node, at);
    range.setEnd(node, (at += letter.length));
    const previous = left;
    ({ left } = range.getBoundingClientRect());
    stretches.push(left < previous ? letter : stretches.pop() + letter);
  }
  // What lies between them is shaped whole.
  const parts = [''];
  for (const stretch of stretches) parts.push(...(hasPair(stretch) ? [stretch, ''] : [parts.pop() + stretch]));
  const runs: TextRun[] = [];
  for (let index = parts.length - 1, start = 0; index >= 0; index--) {
    if (!parts[index]) continue;
    if (index % 2)
      for (const [run, x] of kerned(parts[index], style, context)) runs.push([LEFT_TO_RIGHT_EMBEDDING + run, start + x]);
    else runs.push([parts[index], start]);
    const [last, x] = runs.at(-1)!;
    start = x + context.measureText(last).width;
  }
  return runs;
}

export const runsOf = (text: string, style: TextStyle, context: Context2D): TextRun[] =>
  hasPair(text) ? (style.direction === 'ltr' ? kerned : kernedRightToLeft)(text, style, context) : [[text, 0]];
