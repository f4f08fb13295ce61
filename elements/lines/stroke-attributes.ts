import { dashList, type DashPattern } from '../../src/lines/stroke.js';
import { CONTENT } from '../../src/scene/changes.js';
import { amountOf, inPixels, keyword, type Length, numberWhere, signedLength } from '../../src/values/kinds.js';
import { reportError } from '../core/announce.js';
import type { Values } from '../core/attributes.js';
import { surfaceAttributes } from '../core/node-attributes.js';

/** What lines and decals both take. */
export const strokeAttributes = {
  outline: surfaceAttributes.outline,
  join: { kind: keyword('round', 'miter', 'bevel'), initial: 'round', dirties: CONTENT, doc: 'The shape of corners, as in SVG.' },
  cap: {
    kind: keyword('round', 'butt', 'square'),
    initial: 'round',
    dirties: CONTENT,
    doc: 'The shape of ends and dashes, as in SVG.',
  },
  miterLimit: {
    kind: numberWhere('a number, 1 or more', (value) => value >= 1),
    initial: 4,
    dirties: CONTENT,
    doc: 'A miter longer than this many widths becomes a bevel.',
  },
  dash: { kind: dashList, initial: null, dirties: CONTENT, doc: 'Lengths of dashes and gaps in turn, as in SVG.' },
  dashOffset: {
    kind: signedLength,
    initial: 0 as Length,
    dirties: CONTENT,
    doc: "How far into the dash pattern the stroke starts, in the pattern's unit.",
  },
  arrow: {
    kind: keyword('none', 'start', 'end', 'both'),
    initial: 'none',
    dirties: CONTENT,
    doc: 'Which ends have an arrowhead.',
  },
  flow: {
    kind: signedLength,
    initial: 0 as Length,
    dirties: CONTENT,
    doc: 'How far dashes or the image travel toward the end each second, in their own unit.',
  },
};

/** A stroke's `dash-offset` and `flow`, in the unit of the pattern that they move. */
export function motionOf(
  element: Element & { readonly values: Values<typeof strokeAttributes> },
  dash: DashPattern | null,
  pictured: boolean,
  tile: Length | null,
): { dashOffset: number; flow: number } {
  // No count of pixels moves a pattern in world units evenly, since pixels cover more of it in the distance.
  const amountAlong = (attribute: string, value: Length, pixels: boolean): number => {
    if (pixels || !inPixels(value) || !amountOf(value)) return amountOf(value);
    reportError(element, `${attribute}="${value}": expected world units, as the pattern that it moves is in those`);
    return 0;
  };
  const { dashOffset, flow } = element.values;
  return {
    dashOffset: dash ? amountAlong('dash-offset', dashOffset, dash.pixels) : 0,
    flow: dash || pictured ? amountAlong('flow', flow, dash?.pixels || (!!tile && inPixels(tile))) : 0,
  };
}
