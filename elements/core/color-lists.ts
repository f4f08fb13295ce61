// A colour for each point, vertex or instance.
import { BLACK, knownOpaque, packColor, splitColors } from '../../src/values/color.js';
import { formatCount, type Kind } from '../../src/values/kinds.js';
import { readNumbers } from '../../src/values/numbers.js';
import { valueOf } from './attributes.js';
import { fixedColor, readColor, resolveColors } from './colors.js';
import type { LeaseHolder } from './leases.js';

const MAX_COLORS = 20_000_000;

/** Packs for as long as colours are opaque and need no clamping, as nearly all do. Returns where it stopped. */
function packPlain(parts: ArrayLike<number>, packed: Uint32Array, at: number, end: number): number {
  for (; at < end; at = (at + 4) | 0) {
    const r = parts[at],
      g = parts[(at + 1) | 0],
      b = parts[(at + 2) | 0];
    const red = (r * 255 + 0.5) | 0,
      green = (g * 255 + 0.5) | 0,
      blue = (b * 255 + 0.5) | 0;
    // The squares catch NaN, and numbers so large that they wrap round.
    if (parts[(at + 3) | 0] !== 1 || (red | green | blue) >> 8 || !(r * r + g * g + b * b < 4)) break;
    packed[at >> 2] = red | (green << 8) | (blue << 16) | (255 << 24);
  }
  return at;
}

function packNumbers(parts: ArrayLike<number>): Uint32Array | undefined {
  if (parts.length % 4) return undefined;
  const packed = new Uint32Array(parts.length / 4);
  let opaque = true;
  for (let at = 0; at < parts.length;) {
    // Many short calls get `packPlain` optimised while the first list is still being read.
    const end = Math.min(at + 4096, parts.length);
    for (at = packPlain(parts, packed, at, end); at < end; at += 4) {
      const r = parts[at],
        g = parts[at + 1],
        b = parts[at + 2],
        a = parts[at + 3];
      if (!(Math.min(r, g, b, a) >= -0.01 && Math.max(r, g, b, a) <= 1.01)) return undefined;
      packed[at >> 2] = packColor(r, g, b, a);
      opaque = false;
    }
  }
  if (opaque) knownOpaque.add(packed);
  return packed;
}

/** No list of numbers starts so. */
const NAMED = /^[#a-z]/i;
export const packedLists = new WeakSet<object>();

/** RGBA bytes are packed colours already. */
function packBytes(bytes: Uint8Array | Uint8ClampedArray): Uint32Array | undefined {
  if (bytes.length > MAX_COLORS * 4) throw new RangeError(`the limit is ${formatCount(MAX_COLORS)} colours`);
  if (bytes.length % 4) return undefined;
  const packed = new Uint32Array(new Uint8Array(bytes).buffer);
  packedLists.add(packed);
  return packed;
}

/** Resolve it with `colorsOf`. Numbers are packed at once, and the property gives them back in a form that it also takes. */
export const colorList: Kind<Uint32Array | string[]> = {
  type: 'colors',
  expected: 'CSS colours, or four numbers from 0 to 1 for each colour, or a Uint8Array of RGBA',
  read(value) {
    if (packedLists.has(value as object)) {
      // The page may have changed it, and painters tell lists apart by identity.
      const copy = (value as Uint32Array).slice();
      packedLists.add(copy);
      return copy;
    }
    if (value instanceof Uint8Array || value instanceof Uint8ClampedArray) return packBytes(value);
    const rules = { stride: 4, most: MAX_COLORS * 4 };
    const parts =
      value instanceof Float32Array || value instanceof Float64Array
        ? value
        : !(typeof value === 'string' && NAMED.test(value)) && readNumbers(value, rules);
    if (parts) {
      if (parts.length > rules.most) throw new RangeError(`the limit is ${formatCount(MAX_COLORS)} colours`);
      const packed = packNumbers(parts);
      if (packed) packedLists.add(packed);
      return packed;
    }
    const colors = (typeof value === 'string' ? splitColors(value) : Array.isArray(value) ? value : [0]).map(readColor);
    const bad = colors.indexOf(undefined);
    if (bad > 0) throw new TypeError(`expected CSS colours; the one at index ${formatCount(bad)} is not`);
    return bad ? (colors as string[]) : undefined;
  },
};

/** For colours that are appended to a list: those that follow the page are taken as they are now. Outside a scene they are black. */
export function packedNow(element: LeaseHolder, colors: Uint32Array | string[]): Uint32Array {
  if (!Array.isArray(colors)) return colors;
  return element.sceneHost
    ? resolveColors(element, 'appended', colors, 0)
    : Uint32Array.from(colors, (css) => fixedColor(css) ?? BLACK);
}

export function colorsOf(element: LeaseHolder, name: string): Uint32Array | null {
  const list = valueOf<Uint32Array | string[]>(element, name);
  return Array.isArray(list) ? resolveColors(element, name, list) : list;
}
