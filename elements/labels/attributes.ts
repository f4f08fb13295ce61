import { FACINGS } from '../../src/labels/facing.js';
import { DEFAULT_LABEL, defaultOcclusion, OCCLUSIONS } from '../../src/labels/label.js';
import type { Vec2 } from '../../src/math/types.js';
import { angle, boolean, keyword, length, number, shortList, vector2, type Kind, type Length } from '../../src/values/kinds.js';
import { withDefaults, type Values } from '../core/attributes.js';
import { outline } from '../core/node-attributes.js';

const ANCHORS = ['top left', 'top', 'top right', 'left', 'center', 'right', 'bottom left', 'bottom', 'bottom right'] as const;
type Anchor = (typeof ANCHORS)[number];

/** Each as parts of a box's width and height. */
export const ANCHOR_POINTS = Object.fromEntries(
  ANCHORS.map((name, at) => [name, [(at % 3) / 2, Math.floor(at / 3) / 2]]),
) as unknown as Record<Anchor, Vec2>;

/** As in CSS, the words come in either order, and `center` may fill in. */
const anchor: Kind<Anchor> = {
  ...keyword(...ANCHORS),
  read(value) {
    if (typeof value !== 'string') return undefined;
    const text = value.trim().toLowerCase();
    const sides = text.split(/[\s,-]+/).filter((word) => word !== 'center' && word !== 'middle');
    return ANCHORS.find((name) => name === (sides.join(' ') || 'center') || name === sides.toReversed().join(' '));
  },
};

/** Pixels, which may say so. */
export const inPixelUnits = <T>(kind: Kind<T>): Kind<T> => ({
  ...kind,
  read: (value) =>
    kind.read(typeof value === 'string' || Array.isArray(value) ? String(value).replace(/(?<=[\d.])px/gi, '') : value),
});

export const lengths = (most: number, expected: string): Kind<readonly Length[]> => shortList(length, most, expected);

export const pinAttributes = {
  anchor: { kind: anchor, initial: 'center', doc: 'The point of its box that sits on its position.' },
  offset: { kind: inPixelUnits(vector2), initial: DEFAULT_LABEL.offset, doc: 'Moves it on screen, in pixels right and down.' },
};

const attributes = {
  ...pinAttributes,
  outline,
  facing: {
    kind: keyword(...FACINGS),
    doc: 'It lies parallel to the screen, faces the eye, turns only about its own Y, or does not turn.',
  },
  angle: { kind: angle, doc: 'Turns it clockwise about its anchor.' },
  occlude: {
    kind: keyword(...OCCLUSIONS),
    doc: 'Surfaces hide it by pixel, whole with its anchor, or never. Default: `anchor` for pixel sizes, else `pixel`.',
  },
  declutter: { kind: boolean, doc: 'It gives way to decluttered labels that it would overlap.' },
  priority: { kind: number, doc: 'Of decluttered labels that overlap, the highest shows.' },
};

export const labelAttributes = withDefaults(attributes, DEFAULT_LABEL);

/** What billboards and text take from `labelAttributes`, added to their `own` part of the look. */
export function labelLook<Own extends { pixels: boolean }>(values: Values<typeof labelAttributes>, own: Own) {
  const { anchor, offset, angle, facing, declutter, priority } = values;
  const occlude = values.occlude ?? defaultOcclusion(own.pixels);
  return Object.assign(own, { anchor: ANCHOR_POINTS[anchor], offset, angle, facing, occlude, declutter, priority });
}
