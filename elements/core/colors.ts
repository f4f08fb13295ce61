// CSS colours. They are kept as text, which the browser turns into numbers. An element commits again when a live one changes.
import { pooledArray } from '../../src/math/arrays.js';
import { CONTENT } from '../../src/scene/changes.js';
import { BLACK, packColor, readPlainColor, WHITE } from '../../src/values/color.js';
import type { Kind } from '../../src/values/kinds.js';
import { isList, readNumbers } from '../../src/values/numbers.js';
import { valueOf } from './attributes.js';
import { endLease, lease, type LeaseHolder } from './leases.js';
import { SIMULATED_DOM } from './simulated-dom.js';

/** Live colours, which depend on the scene's style: variables, `currentColor`, `light-dark()` and the system's colours. */
const LIVE = /var\(|env\(|currentcolor|light-dark\(|canvas|text\b|field|button|highlight|accent|selected|\bmark\b/i;
const MAX_CACHED = 4096;

const remembered = new Map<string, number>();
/** A page may give a few variables to thousands of shapes. */
const knownLive = new Set<string>();
/** A rule gives thousands of shapes one colour, each in turn. */
let lastPlain: string | undefined;
let lastPlainColor = 0;
let context: OffscreenCanvasRenderingContext2D | undefined;

/** Undefined for a live colour, or for text that is no colour. */
export function fixedColor(css: string): number | undefined {
  if (css === lastPlain) return lastPlainColor;
  const plain = readPlainColor(css);
  if (plain !== undefined) {
    lastPlain = css;
    return (lastPlainColor = plain);
  }
  const known = remembered.get(css);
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
  if (remembered.size === MAX_CACHED) remembered.clear();
  remembered.set(css, color);
  return color;
}

function isLiveColor(css: string): boolean {
  if (!LIVE.test(css) || !CSS.supports('color', css)) return false;
  if (knownLive.size === MAX_CACHED) knownLive.clear();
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

/** `name` and `dirties` are as for `lease`. */
function liveColors(element: LeaseHolder, name: string, colors: string[], dirties?: number): Map<string, number | null> {
  const source = colors.join();
  const { cascade } = element.sceneHost!;
  const probes = element.probes ?? element.sceneHost!.probes;
  const acquire = (): ReturnType<typeof probes.ofColors> => {
    // The probes are on the scene. If the variables are set further in, the cascade overrides the attribute.
    if ('storeRow' in element && element.isSet(name)) cascade.usesVariables(element, source);
    return probes.ofColors(colors);
  };
  return lease(element, name, source, acquire, dirties).resource.values;
}

/** Null if it names a variable that is not set. */
export const resolveColor = (element: LeaseHolder, name: string, css: string, dirties?: number): number | null =>
  fixedColor(css) ?? liveColors(element, name, [css], dirties).get(css)!;

/** A colour attribute. Null if it is not set, or, as in CSS, names a variable that is not. */
export function colorOf(element: LeaseHolder, name: string): number | null {
  const css = valueOf<string>(element, name);
  return css === null ? null : resolveColor(element, name, css);
}

/** The scene's text colour, for content that has no colour of its own. */
export const currentColorOf = (element: LeaseHolder): number => resolveColor(element, 'currentColor', 'currentColor', CONTENT)!;

export function resolveColors(element: LeaseHolder, name: string, list: readonly string[], dirties?: number): Uint32Array {
  const colors = pooledArray(Uint32Array, list.length);
  const live: number[] = [];
  for (let at = 0; at < list.length; at++) colors[at] = fixedColor(list[at]) ?? live.push(at);
  if (live.length) {
    const values = liveColors(element, name, [...new Set(live.map((at) => list[at]))], dirties);
    for (const at of live) colors[at] = values.get(list[at]) ?? WHITE;
  } else endLease(element, name);
  return colors;
}
