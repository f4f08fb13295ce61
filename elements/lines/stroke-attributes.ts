import type { Stroke } from '../../src/lines/line.js';
import { dashList, dashPattern, DEFAULT_STROKE } from '../../src/lines/stroke.js';
import type { Picture } from '../../src/scene/picture.js';
import { amountOf, inPixels, keyword, numberWhere, signedLength, type Length } from '../../src/values/kinds.js';
import { reportError } from '../core/announce.js';
import { withDefaults, type Values } from '../core/attributes.js';
import { outline } from '../core/node-attributes.js';

const atLeastOne = numberWhere('a number, 1 or more', (value) => value >= 1);

const attributes = {
  outline,
  join: { kind: keyword('round', 'miter', 'bevel'), doc: 'The shape of corners, as in SVG.' },
  cap: { kind: keyword('round', 'butt', 'square'), doc: 'The shape of ends and dashes, as in SVG.' },
  miterLimit: { kind: atLeastOne, doc: 'A miter longer than this many widths becomes a bevel.' },
  dash: { kind: dashList, doc: 'Lengths of dashes and gaps in turn, as in SVG.' },
  dashOffset: { kind: signedLength, doc: "How far into the dash pattern the stroke starts, in the pattern's unit." },
  arrow: { kind: keyword('none', 'start', 'end', 'both'), doc: 'Which ends have an arrowhead.' },
  flow: { kind: signedLength, doc: 'How far dashes or the image travel toward the end each second, in their own unit.' },
};

/** What lines and decals both take. */
export const strokeAttributes = withDefaults(attributes, DEFAULT_STROKE);

type Stroked = Element & { readonly parsed: Values<typeof strokeAttributes> & { tile: Length | null } };

/** What lines and decals both give their content. `textured` says whether the image runs along the stroke. */
export function strokeOf(element: Stroked, picture: Picture | null, textured = true): Pick<Stroke, keyof typeof DEFAULT_STROKE> {
  const values = element.parsed;
  const { join, cap, miterLimit, arrow } = values;
  const dash = dashPattern(values.dash);
  const tile = values.tile && amountOf(values.tile) ? values.tile : null;
  // No count of pixels moves a pattern in world units evenly, since pixels cover more of it in the distance.
  const amountAlong = (attribute: string, value: Length, pixels: boolean): number => {
    if (pixels || !inPixels(value) || !amountOf(value)) return amountOf(value);
    reportError(element, `${attribute}="${value}": expected world units, as the pattern that it moves is in those`);
    return 0;
  };
  const dashOffset = dash ? amountAlong('dash-offset', values.dashOffset, dash.pixels) : 0;
  const flow = dash || (picture && textured) ? amountAlong('flow', values.flow, dash?.pixels || (!!tile && inPixels(tile))) : 0;
  return { join, cap, miterLimit, arrow, dash, dashOffset, flow, picture, tile };
}
