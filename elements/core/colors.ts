// CSS colours. They are kept as text, and the browser turns that into numbers.
import { cached } from '../../src/math/arrays.js';
import { BLACK, packColor, readPlainColor, splitColors } from '../../src/values/color.js';
import { formatCount, type Kind } from '../../src/values/kinds.js';
import { isList, readNumbers } from '../../src/values/numbers.js';
import { Shared } from './shared.js';

/** Colours that depend on the scene's style: variables, `currentColor`, `light-dark()` and the system's colours. */
const LIVE = /var\(|env\(|currentcolor|light-dark\(|canvas|text\b|field|button|highlight|accent|selected|\bmark\b/i;
const MOST_REMEMBERED = 4096;
const MOST_COLORS = 20_000_000;

const remembered = new Map<string, number>();
/** A page may give a few variables to thousands of shapes. */
const knownLive = new Set<string>();
let context: OffscreenCanvasRenderingContext2D | undefined;

/** Undefined for a live colour, or for text that is no colour. */
export function fixedColor(css: string): number | undefined {
  const known = readPlainColor(css) ?? remembered.get(css);
  if (known !== undefined || LIVE.test(css) || !CSS.supports('color', css)) return known;
  context ??= new OffscreenCanvas(1, 1).getContext('2d')!;
  // A keyword such as `inherit` is ignored, and leaves this, which reads as no colour.
  context.fillStyle = context.createLinearGradient(0, 0, 0, 0);
  // Whatever its colour space, this reads back in sRGB: as `color(srgb r g b / a)`, or in Firefox as `#hex` or `rgba()`.
  context.fillStyle = `color(from ${css} srgb r g b / alpha)`;
  const written = String(context.fillStyle);
  const parts = readNumbers(written.replace(/color\(srgb|\//g, '').replaceAll('none', '0'));
  const color = parts ? packColor(parts[0], parts[1], parts[2], parts[3] ?? 1) : readPlainColor(written);
  if (color === undefined) return undefined;
  if (remembered.size === MOST_REMEMBERED) remembered.clear();
  remembered.set(css, color);
  return color;
}

function isLiveColor(css: string): boolean {
  if (!LIVE.test(css) || !CSS.supports('color', css)) return false;
  if (knownLive.size === MOST_REMEMBERED) knownLive.clear();
  knownLive.add(css);
  return true;
}

function readColor(value: unknown): string | undefined {
  // The colour objects of d3-color and the like print as CSS.
  const printable = typeof value === 'string' || (value instanceof Object && !isList(value));
  const css = printable ? String(value).trim() : '';
  return knownLive.has(css) || fixedColor(css) !== undefined || isLiveColor(css) ? css : undefined;
}

/** Resolve it with `colorOf`. */
export const color: Kind<string> = { type: 'color', expected: 'a CSS colour', read: readColor };

/** `none` is the colour `transparent`. */
export const colorOrNone: Kind<string> = {
  type: 'color',
  expected: 'a CSS colour or none',
  read: (value) => (typeof value === 'string' && value.trim().toLowerCase() === 'none' ? 'transparent' : readColor(value)),
};

function packNumbers(parts: ArrayLike<number>): Uint32Array | undefined {
  if (parts.length % 4) return undefined;
  const packed = new Uint32Array(parts.length / 4);
  for (let at = 0; at < parts.length; at += 4) {
    const r = parts[at],
      g = parts[at + 1],
      b = parts[at + 2],
      a = parts[at + 3];
    const red = (r * 255 + 0.5) | 0,
      green = (g * 255 + 0.5) | 0,
      blue = (b * 255 + 0.5) | 0,
      alpha = (a * 255 + 0.5) | 0;
    // Nearly all need no clamping. The squares catch NaN, and numbers so large that they wrap round.
    if (!((red | green | blue | alpha) >> 8) && r * r + g * g + b * b + a * a < 5)
      packed[at >> 2] = red | (green << 8) | (blue << 16) | (alpha << 24);
    else if (Math.min(r, g, b, a) >= -0.01 && Math.max(r, g, b, a) <= 1.01) packed[at >> 2] = packColor(r, g, b, a);
    else return undefined;
  }
  return packed;
}

const packedLists = new WeakSet<object>();

/** Resolve it with `colorsOf`. Numbers are packed at once, and the property gives them back in a form that it also takes. */
export const colorList: Kind<Uint32Array | string[]> = {
  type: 'colors',
  expected: 'CSS colours, or four numbers from 0 to 1 for each colour',
  read(value) {
    if (packedLists.has(value as object)) return value as Uint32Array;
    const rules = { stride: 4, most: MOST_COLORS * 4 };
    const parts = value instanceof Float32Array || value instanceof Float64Array ? value : readNumbers(value, rules);
    if (parts) {
      if (parts.length > rules.most) throw new RangeError(`the limit is ${formatCount(MOST_COLORS)} colours`);
      const packed = packNumbers(parts);
      if (packed) packedLists.add(packed);
      return packed;
    }
    const colors = (typeof value === 'string' ? splitColors(value) : Array.isArray(value) ? value : [0]).map(readColor);
    return colors.includes(undefined) ? undefined : (colors as string[]);
  },
};

/** An element that wears one live colour. A short transition on it tells when the colour changes. */
export class Probe extends Shared {
  /** Null while it names a variable that holds no colour. */
  value: number | null;
  private readonly element = document.createElement('i');

  constructor(
    container: HTMLElement,
    css: string,
    private readonly forget: () => void,
  ) {
    super();
    this.element.style.color = this.element.style.backgroundColor = css;
    this.element.addEventListener('transitionend', () => this.reread());
    container.append(this.element);
    this.value = this.read();
  }

  private read(): number | null {
    // Midway through the transition, the computed colour would still be the old one.
    getComputedStyle(this.element).getPropertyValue('color');
    for (const transition of this.element.getAnimations()) transition.finish();
    const style = getComputedStyle(this.element);
    const value = fixedColor(style.color) ?? BLACK;
    // Where the value is invalid, the text inherits its colour and the background has none.
    return value >>> 24 && fixedColor(style.backgroundColor) === 0 ? null : value;
  }

  reread(): void {
    const value = this.read();
    if (value === this.value) return;
    this.value = value;
    this.changed();
  }

  protected dispose(): void {
    if (!this.element.parentNode) return;
    this.element.remove();
    this.forget();
  }
}

/** One scene's live colours. */
export class Probes {
  readonly container = document.createElement('div');
  /** Probes of anything else in the scene's style. */
  readonly others = new Set<{ reread(): void }>();
  private readonly byCss = new Map<string, Probe>();

  of(css: string): Probe {
    return cached(this.byCss, css, () => new Probe(this.container, css, () => this.byCss.delete(css)));
  }

  /** For changes that no transition has told of: ones made just now, or while the scene was not displayed. */
  reread(): void {
    for (const probe of [...this.byCss.values(), ...this.others]) probe.reread();
  }
}
