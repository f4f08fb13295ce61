// Turns an element's colour attributes into numbers, and keeps them up to date.
import { WHITE } from '../../src/values/color.js';
import type { Attributed } from './attributes.js';
import { fixedColor } from './colors.js';
import type { SceneHost } from './host.js';
import { liveColor } from './live-colors.js';
import type { Leases } from './shared.js';

export interface Resolver extends Attributed {
  readonly sceneHost: SceneHost | null;
  leases?: Leases;
  requestFrame(): void;
}

export const valueOf = <T>(element: Resolver, name: string): T | null => (element.values as Record<string, T | null>)[name];

const findColor = (element: Resolver, css: string, slot: string): number | null =>
  fixedColor(css) ?? liveColor(element, css, slot);

/** Any CSS colour, packed. A live one is followed through `slot`, as for `lease`. */
export function resolveColor(element: Resolver, css: string, slot: string): number {
  return findColor(element, css, slot) ?? WHITE;
}

/** Null if it is not set, or, as in CSS, names a variable that is not. */
export function colorOf(element: Resolver, name: string): number | null {
  const css = valueOf<string>(element, name);
  return css === null ? null : findColor(element, css, name);
}
