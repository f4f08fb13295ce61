// Lays text out. The browser does all that is hard: a canvas shapes each line, and a hidden block breaks the lines.
import type { Lettering } from '../../src/labels/text.js';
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
export interface Setting {
  readonly font: Font;
  readonly lang: string;
  readonly direction: 'ltr' | 'rtl';
  /** It will be magnified, so its glyphs must not be spaced to fit whole pixels. */
  readonly scalable: boolean;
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

type Context = OffscreenCanvasRenderingContext2D;

interface Line {
  readonly text: string;
  x: number;
  y: number;
  readonly metrics: TextMetrics;
}

const COLORFUL = /\p{Emoji_Presentation}|\p{Extended_Pictographic}(?<![©®™])|\ufe0f|\u20e3/u;

let measuring: Context | undefined;
/** What `measuring` was last dressed for. Labels mostly share that, and dressing is slow. */
let dressedFor = '';

export function measurer(font: string): Context {
  measuring ??= new OffscreenCanvas(1, 1).getContext('2d')!;
  measuring.font = font;
  dressedFor = '';
  return measuring;
}

function dress(context: Context, { font, lang, direction, scalable }: Setting): Context {
  return Object.assign(context, {
    font: font.css,
    lang,
    direction,
    textAlign: 'left',
    textRendering: scalable ? 'geometricPrecision' : 'auto',
  });
}

let ruler: HTMLElement | undefined;

/** Each line as the browser breaks it, with the top of its font's box; and their height. */
function wrap(
  text: string,
  { font, lang, direction, scalable, maxWidth }: Setting,
): { rows: [string, number][]; height: number } {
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
    width: `${maxWidth}px`,
  });
  Object.assign(ruler, { lang, textContent: text });
  if (!ruler.isConnected) document.documentElement.append(ruler);
  const { top, height } = ruler.getBoundingClientRect();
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

export function typeset(text: string, setting: Setting): Lettering {
  const { font, lang, direction, scalable, decoration, haloWidth, padding, align, maxWidth, box } = setting;
  const outfit = `${font.key} ${lang} ${direction} ${scalable}`;
  const context = outfit === dressedFor ? measuring! : dress(measurer(font.css), setting);
  dressedFor = outfit;
  const lineOf = (own: string, top: number): Line => ({
    text: own,
    x: 0,
    y: top + font.ascent,
    metrics: context.measureText(own),
  });
  const leading = Math.floor((font.line - font.ascent - font.descent) / 2);
  let lines = text.split('\n').map((own, index) => lineOf(own, index * font.line + leading));
  let tall = lines.length * font.line;
  const widest = (): number => lines.reduce((most, { metrics }) => Math.max(most, metrics.width), 0);
  if (widest() > maxWidth) {
    const { rows, height } = wrap(text, setting);
    lines = rows.map((row) => lineOf(...row));
    tall = height;
  }
  const [beside, above] = [padding[1] + padding[3], padding[0] + padding[2]];
  const [width, height] = box ?? [(scalable ? widest() : Math.ceil(widest())) + beside, tall + above];
  const thickness = Math.max(Math.floor(font.size / 10), 1);
  const rules = [
    ['underline', Math.ceil(font.size / 20)],
    ['line-through', -Math.round(font.ascent / 3 + font.size / 20)],
  ] as const;
  const drops = rules.filter(([name]) => decoration.includes(name)).map(([, drop]) => drop);
  // Hinting at another density can move an edge by a pixel.
  const spill = haloWidth + 1;
  let ink: Vec4 = [Infinity, Infinity, -Infinity, -Infinity];
  for (const line of lines) {
    const {
      width: own,
      actualBoundingBoxLeft,
      actualBoundingBoxRight,
      actualBoundingBoxAscent,
      actualBoundingBoxDescent,
    } = line.metrics;
    const x = (line.x = padding[3] + Math.max(width - beside - own, 0) * align[0]);
    const y = (line.y += padding[0] + Math.round((height - above - tall) * align[1]));
    ink = [
      Math.min(ink[0], x - Math.max(actualBoundingBoxLeft, 0) - spill),
      Math.min(ink[1], y + Math.min(-actualBoundingBoxAscent, ...drops) - spill),
      Math.max(ink[2], x + Math.max(actualBoundingBoxRight, own) + spill),
      Math.max(ink[3], y + Math.max(actualBoundingBoxDescent, ...drops.map((drop) => drop + thickness)) + spill),
    ];
  }
  const placed = lines.map(({ text, x, y, metrics }) => ({ text, x, y, width: metrics.width }));
  return {
    key: `${outfit} ${decoration} ${haloWidth} ${padding} ${align} ${maxWidth} ${box} ${text}`,
    width,
    height,
    ink,
    fontSize: font.size,
    haloWidth,
    colorful: COLORFUL.test(text),
    draw(target, halo, top, bottom, density) {
      dress(target, setting);
      if (halo) Object.assign(target, { lineWidth: haloWidth * 2, lineJoin: 'round' });
      const snap = (value: number): number => (scalable ? value : Math.round(value * density) / density);
      const slack = font.size * 3 + haloWidth;
      for (const line of placed) {
        if (line.y < top - slack || line.y > bottom + slack || !line.text) continue;
        const [x, y] = [snap(line.x), snap(line.y)];
        target[halo ? 'strokeText' : 'fillText'](line.text, x, y);
        for (const drop of drops) target[halo ? 'strokeRect' : 'fillRect'](x, y + snap(drop), line.width, snap(thickness));
      }
    },
  };
}
