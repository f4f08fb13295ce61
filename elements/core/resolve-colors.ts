// Turns an element's CSS colours into packed numbers, and has it commit again when a live one changes.
import { pooledArray } from '../../src/math/arrays.js';
import { CONTENT } from '../../src/scene/changes.js';
import { WHITE } from '../../src/values/color.js';
import { fixedColor } from './colors.js';
import { endLease, lease, type LeaseHolder } from './leases.js';

export const valueOf = <T>(element: LeaseHolder, name: string): T | null => (element.values as Record<string, T | null>)[name];

/** `name` and `dirties` are as for `lease`. */
const liveColors = (element: LeaseHolder, name: string, colors: string[], dirties?: number): Map<string, number | null> =>
  lease(element, name, colors.join(), () => element.sceneHost!.probes.ofColors(colors), dirties).resource.values;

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
