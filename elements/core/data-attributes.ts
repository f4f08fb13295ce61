// The attributes through which numbers give colours.
import type { Colormap } from '../../src/data/colormap.js';
import { SCHEME_NAMES, schemeName } from '../../src/data/schemes.js';
import { LOOK, STYLE } from '../../src/scene/changes.js';
import { datum } from '../../src/values/data-lists.js';
import { type Attributed, declarationsOf, valueOf } from './attributes.js';
import type { LeaseHolder } from './leases.js';
import { reference, referenced, reportMissing, type Resolved, tagged, targetOf } from './references.js';

export const EXPECTED_SCHEME = 'a scheme of d3-scale-chromatic, such as viridis, RdYlBu or category10';

export function readScheme(value: unknown): string | undefined {
  const name = typeof value === 'string' ? schemeName(value.trim()) : '';
  return SCHEME_NAMES.includes(name) ? name : undefined;
}

const COLORMAP_ELEMENT = tagged<{ readonly colormap: Colormap }>('d3-colormap');

/** The colormap that an attribute names by its element or else by its scheme, if any. */
export function colormapOf(holder: LeaseHolder, name: string): Colormap | undefined {
  const written = valueOf<string | Element>(holder, name);
  const scheme = readScheme(written);
  const element = targetOf(holder, name)?.element;
  if (scheme && !(element && COLORMAP_ELEMENT.is(element))) return holder.sceneHost!.store.mapping.named(scheme);
  if (!element && typeof written === 'string' && written[0] !== '#')
    reportMissing(holder, name, `expected the id of a <d3-colormap>, or ${EXPECTED_SCHEME}`);
  return referenced(holder, name, COLORMAP_ELEMENT)?.colormap;
}

const colormapKind: Resolved<string | Element> = {
  ...reference,
  expected: "the id of a <d3-colormap>, or a scheme's name",
  resolve: colormapOf,
};

/** Null too for a page's class that declares a `value` of its own. */
export function ownValueOf(element: Attributed): number | null {
  const { value = null } = element.parsed as { value?: number | null };
  return value !== null && declarationsOf(element).byName.value.kind === datum ? value : null;
}

/** Surfaces, lines and points all take these. */
export const dataAttributes = {
  colormap: { kind: colormapKind, dirties: STYLE, doc: 'Turns values into colours, here and below. Default: `viridis`.' },
  value: { kind: datum, dirties: LOOK, doc: 'A number that gives its colour through `colormap`, in place of `color`.' },
};
