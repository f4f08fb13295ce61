// The flat drawing that <d3-extrude> raises and <d3-decal> projects.
import { readPath } from '../../src/drawing/path.js';
import { MAX_DRAWING_POINTS, type Ring } from '../../src/drawing/rings.js';
import { messageOf } from '../../src/message.js';
import { keyword, type Kind, numberList, text } from '../../src/values/kinds.js';
import { quote } from '../core/announce.js';
import { GEOMETRY } from '../core/dirty.js';

/** As in SVG, empty text is an empty drawing. */
const drawing = <T>(kind: Kind<T>): Kind<T | null> => ({
  ...kind,
  readsEmpty: true,
  read: (value) => (value === false ? null : kind.read(value)),
});

export const pairs = numberList(2, 'points', MAX_DRAWING_POINTS);
const pathData = drawing({ ...text, expected: 'SVG path data' });
const fillRules = keyword('nonzero', 'evenodd');

export const drawingAttributes = {
  points: { kind: drawing(pairs), dirties: GEOMETRY, doc: 'x z for each point.' },
  path: { kind: pathData, dirties: GEOMETRY, doc: "SVG path data, whose y is the element's z. It is used instead of `points`." },
  fillRule: { kind: fillRules, initial: 'nonzero', dirties: GEOMETRY, doc: 'Which parts are inside, as in SVG.' },
};

export function ringsOfPath(path: string): Ring[] {
  try {
    return readPath(path);
  } catch (error) {
    throw new Error(`path=${quote(path)}: ${messageOf(error)}`, { cause: error });
  }
}
