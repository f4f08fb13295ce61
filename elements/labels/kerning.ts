// Splits a line where the browser kerns and a canvas would not.
import type { Context2D, TextRun } from '../../src/labels/text.js';
import { cached } from '../../src/math/arrays.js';
import { rulerWith } from './ruler.js';
import type { Font, Setting } from './typeset.js';

/** Two kana or wide marks in a row. A canvas shapes each by itself, and so misses their kerning. */
const UNKERNED = /(?=([\u3001-\u3096\u309b-\u30ff\uff01-\uff9d]{2}))/g;
const kerningsByFont = new WeakMap<Font, Map<string, number>>();

function kerned(text: string, setting: Setting, context: Context2D): TextRun[] {
  const kernings = cached(kerningsByFont, setting.font, () => new Map<string, number>());
  const pairs = [...text.matchAll(UNKERNED)];
  const keyOf = (pair: string): string => pair + setting.lang + setting.scalable;
  const fresh = [...new Set(pairs.map((pair) => pair[1]))].filter((pair) => !kernings.has(keyOf(pair)));
  if (fresh.length) {
    const range = new Range();
    range.selectNodeContents(rulerWith(fresh.join('\n'), { ...setting, direction: 'ltr' }));
    const rects = [...range.getClientRects()].filter(({ width }) => width);
    fresh.forEach((pair, at) => kernings.set(keyOf(pair), rects[at]?.width - context.measureText(pair).width));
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
function kernedRightToLeft(text: string, setting: Setting, context: Context2D): TextRun[] {
  const node = rulerWith(text, setting).firstChild!;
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
      for (const [run, x] of kerned(parts[index], setting, context)) runs.push([LEFT_TO_RIGHT_EMBEDDING + run, start + x]);
    else runs.push([parts[index], start]);
    const [last, x] = runs.at(-1)!;
    start = x + context.measureText(last).width;
  }
  return runs;
}

/** From left to right. */
export const runsOf = (text: string, setting: Setting, context: Context2D): TextRun[] =>
  hasPair(text) ? (setting.direction === 'ltr' ? kerned : kernedRightToLeft)(text, setting, context) : [[text, 0]];
