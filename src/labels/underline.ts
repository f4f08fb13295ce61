// Where an underline gives way to descenders, as with CSS's `text-decoration-skip-ink: auto`.
import { cached } from '../math/arrays.js';
import { applyFont, type CanvasFont, type Context2D, type TextLayout, type TextLine } from './text.js';

type Span = [number, number];

/** Browsers run an underline straight through these. */
const CROSSED = /[/\\_\u1100-\u11ff\u2e80-\ud7ff\uf900-\ufaff\uff00-\uffef\u{20000}-\u{3ffff}\p{Emoji_Presentation}]/u;
/** Letters that change their shape or their place with their neighbours. */
const SHAPED = /[\u0590-\u10ff\u1780-\u1cff\ufb1d-\ufefc]/;
const LETTER = /\P{M}\p{M}*/gu;
const TEXELS_PER_EM = 128;
const WIDEST = 4096;
const WIDEST_MARGIN = 13;

let scanner: Context2D | undefined;
const spansOfLetters = new WeakMap<CanvasFont, Map<string, Span | null>>();

/** The stretches of a text, between two places along it, that cross its underline. */
function inkOf({ font, fontSize, ruleOffsets, ruleThickness }: TextLayout, text: string, from: number, to: number): Span[] {
  const scale = Math.min(TEXELS_PER_EM / fontSize, WIDEST / (to - from));
  const [width, height] = [Math.ceil((to - from) * scale), Math.max(Math.round(ruleThickness * scale), 1)];
  scanner!.resetTransform();
  scanner!.clearRect(0, 0, width + 1, height);
  scanner!.setTransform(scale, 0, 0, scale, -from * scale, height / 2 - (ruleOffsets[0] + ruleThickness / 2) * scale);
  applyFont(scanner!, font).fillText(text, 0, 0);
  const { data } = scanner!.getImageData(0, 0, width, height);
  const spans: Span[] = [];
  for (let x = 0, before = false; x < width; x++) {
    let inked = false;
    for (let y = 0; y < height; y++) inked ||= data[(y * width + x) * 4 + 3] > 127;
    if (inked && !before) spans.push([from + x / scale, 0]);
    if (inked) spans.at(-1)![1] = from + (x + 1) / scale;
    before = inked;
  }
  return spans;
}

/** One stretch for each letter that reaches the underline. */
function lettersOf(layout: TextLayout, text: string, from: number, to: number): Span[] {
  const { font, fontSize } = layout;
  const known = cached(spansOfLetters, font, () => new Map<string, Span | null>());
  const widthOf = (part: string): number => applyFont(scanner!, font).measureText(part).width;
  const spans: Span[] = [];
  let [x, before] = [0, ''];
  for (const [letter] of text.matchAll(LETTER)) {
    x += widthOf(before + letter) - widthOf((before = letter));
    if (x > to) break;
    if (x < from || CROSSED.test(letter)) continue;
    const span = cached(known, letter, (): Span | null => {
      const own = inkOf(layout, letter, -fontSize, fontSize * 2);
      return own.length ? [own[0][0], own.at(-1)![1]] : null;
    });
    if (span) spans.push([x + span[0], x + span[1]]);
  }
  return spans;
}

/** The gaps between two places along a line, from left to right. */
export function underlineGaps(layout: TextLayout, { runs, extent }: TextLine, left: number, right: number): Span[] {
  const { font, fontSize, ruleOffsets, ruleThickness } = layout;
  if (extent[3] <= ruleOffsets[0]) return [];
  scanner ??= new OffscreenCanvas(WIDEST + 1, TEXELS_PER_EM).getContext('2d', { willReadFrequently: true })!;
  const margin = Math.min(ruleThickness, WIDEST_MARGIN);
  return runs
    .flatMap(([text, x]) => {
      const find = font.direction === 'rtl' || SHAPED.test(text) ? inkOf : lettersOf;
      const spans = find(layout, text, left - x - fontSize * 2, right - x + fontSize);
      return spans.map(([start, end]): Span => [x + start - margin, x + end + margin]);
    })
    .sort((a, b) => a[0] - b[0]);
}
