// CSS colours. They are kept as text, and the browser turns that into numbers.
import { BLACK, packColor, readPlainColor } from '../../src/values/color.js';
import type { Kind } from '../../src/values/kinds.js';
import { isList, readNumbers } from '../../src/values/numbers.js';
import { SIMULATED_DOM } from './simulated-dom.js';

/** Live colours, which depend on the scene's style: variables, `currentColor`, `light-dark()` and the system's colours. */
const LIVE = /var\(|env\(|currentcolor|light-dark\(|canvas|text\b|field|button|highlight|accent|selected|\bmark\b/i;
const MOST_REMEMBERED = 4096;

const remembered = new Map<string, number>();
/** A page may give a few variables to thousands of shapes. */
const knownLive = new Set<string>();
let context: OffscreenCanvasRenderingContext2D | undefined;

/** Undefined for a live colour, or for text that is no colour. */
export function fixedColor(css: string): number | undefined {
  const known = readPlainColor(css) ?? remembered.get(css);
  if (SIMULATED_DOM) return known ?? (css === 'transparent' ? 0 : css ? BLACK : undefined);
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

export function readColor(value: unknown): string | undefined {
  if (typeof value === 'string' && readPlainColor(value) !== undefined) return value;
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
