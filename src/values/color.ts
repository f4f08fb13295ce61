// Colours are sRGB bytes in one unsigned number, red lowest, as WGSL's unpack4x8unorm reads them. Alpha is straight.
import type { Vec3, Vec4 } from '../math/types.js';

export const WHITE = 0xffffffff;
export const BLACK = 0xff000000;

/** Lists that were found to have no alpha as they were packed, which spares the renderer a pass over them. */
export const knownOpaque = /* @__PURE__ */ new WeakSet<Uint32Array>();

const toByte = (part: number): number => (part >= 1 ? 255 : part > 0 ? (part * 255 + 0.5) | 0 : 0);

/** From parts between 0 and 1. */
export const packColor = (r: number, g: number, b: number, a: number): number =>
  (toByte(r) | (toByte(g) << 8) | (toByte(b) << 16) | (toByte(a) << 24)) >>> 0;

export const alphaOf = (color: number): number => (color >>> 24) / 255;

/** Any clear colour becomes 0, which stands for none. */
export const visibleOrZero = (color: number): number => (alphaOf(color) ? color : 0);

export const unpackColor = (color: number): Vec4 => [
  (color & 255) / 255,
  ((color >>> 8) & 255) / 255,
  ((color >>> 16) & 255) / 255,
  alphaOf(color),
];

export function faded(color: number, share: number): number {
  const [r, g, b, a] = unpackColor(color);
  return packColor(r, g, b, a * share);
}

/** As d3 writes colours. */
export function cssOfColor(color: number): string {
  const parts = [0, 8, 16].map((shift) => (color >>> shift) & 255).join(', ');
  return alphaOf(color) < 1 ? `rgba(${parts}, ${+alphaOf(color).toFixed(3)})` : `rgb(${parts})`;
}

export function premultiplied(color: number, opacity = 1): number[] {
  const [r, g, b, a] = unpackColor(color);
  return [r, g, b, 1].map((part) => part * a * opacity);
}

export const toLinear = (part: number): number => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4);

/** glTF's colours are linear. */
export const toSrgb = (linear: number): number =>
  linear > 0.0031308 ? 1.055 * linear ** (1 / 2.4) - 0.055 : Math.max(0, linear * 12.92) || 0;

/** The light that a colour gives off; alpha dims it. */
export function lightOf(color: number, intensity = 1): Vec3 {
  const [r, g, b, a] = unpackColor(color);
  return [toLinear(r) * a * intensity, toLinear(g) * a * intensity, toLinear(b) * a * intensity];
}

const RGB = /^rgba?\((\d+), ?(\d+), ?(\d+)(?:, ?(\d*\.?\d+))?\)$/;

function readHex(hex: string): number | undefined {
  const digits = hex.length - 1;
  if (digits !== 3 && digits !== 4 && digits !== 6 && digits !== 8) return undefined;
  let color = digits % 3 ? 0 : BLACK;
  for (let index = 0; index < digits; index++) {
    const code = hex.charCodeAt(index + 1);
    const letter = (code | 32) - 87;
    const digit = code >= 48 && code <= 57 ? code - 48 : letter >= 10 && letter <= 15 ? letter : -1;
    if (digit < 0) return undefined;
    color |= digits < 6 ? (digit * 17) << (index * 8) : digit << ((index ^ 1) * 4);
  }
  return color >>> 0;
}

/** The two forms that scripts write by the thousand, `#hex` and `rgb(r, g, b)`. The browser reads the rest. */
export function readPlainColor(css: string): number | undefined {
  if (css.charCodeAt(0) === 35) return readHex(css);
  const match = RGB.exec(css);
  return match ? packColor(+match[1] / 255, +match[2] / 255, +match[3] / 255, +(match[4] ?? 1)) : undefined;
}

/** Digits and small letters, which are most of any list. */
const isPlain = (code: number): boolean => (code >= 48 && code <= 57) || (code >= 97 && code <= 122);

/** Splits at spaces and commas outside parentheses. JSON's brackets and quotes count as spaces. */
export function splitColors(list: string): string[] {
  const colors: string[] = [];
  let depth = 0;
  let start = 0;
  for (let at = 0; at <= list.length; at++) {
    const letter = list[at];
    if (letter === '(') depth++;
    else if (letter === ')') depth--;
    else if (at === list.length || (depth === 0 && !isPlain(list.charCodeAt(at)) && /[\s,;[\]"']/.test(letter))) {
      if (at > start) colors.push(list.slice(start, at));
      start = at + 1;
    }
  }
  return colors;
}
