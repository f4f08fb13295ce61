import { ORIGIN, UNIT } from '../../src/math/vectors.js';
import { LOOK, STYLE, TRANSFORM } from '../../src/scene/changes.js';
import { clipPlanes } from '../../src/scene/clip.js';
import {
  angles3,
  boolean,
  fraction,
  keyword,
  type Kind,
  matrix,
  orSwitch,
  quaternion,
  size3,
  text,
  vector3,
} from '../../src/values/kinds.js';
import { color, colorOrNone } from './colors.js';
import { ACCESSIBLE_NAME, CASCADE } from './dirty.js';
import { effectsCode } from './late-features.js';
import { HIDING_STYLE } from './wrappers.js';

const present = { ...boolean, read: (): boolean => true };
const hidingStyle = { ...boolean, read: (style: unknown) => HIDING_STYLE.test(style as string) };

const switchOrOpacity = orSwitch(fraction, 'no value, false, or an opacity from 0 to 1');
const ghost: Kind<number | false> = {
  ...switchOrOpacity,
  read(value) {
    const read = switchOrOpacity.read(value);
    return read === true ? 0.12 : read;
  },
};

export const nodeAttributes = {
  position: { kind: vector3, initial: ORIGIN, dirties: TRANSFORM, doc: "Where it is, in its parent's space." },
  rotation: { kind: angles3, initial: ORIGIN, dirties: TRANSFORM, doc: "Turns about the parent's X, then Y, then Z." },
  scale: { kind: size3, initial: UNIT, dirties: TRANSFORM, doc: 'Scales it and its children.' },
  quaternion: { kind: quaternion, dirties: TRANSFORM, doc: 'A rotation as x y z w, used instead of `rotation`.' },
  matrix: { kind: matrix, dirties: TRANSFORM, doc: 'A transform by columns, used instead of position, rotation and scale.' },
  clamp: { kind: boolean, initial: false, dirties: TRANSFORM, doc: 'Its y is measured from the highest terrain under it.' },
  hidden: {
    kind: present,
    initial: false,
    dirties: LOOK,
    native: true,
    doc: 'It and its subtree are not drawn, picked or fitted.',
  },
  style: { kind: hidingStyle, initial: false, dirties: LOOK | CASCADE, native: true, doc: '`display: none` hides it.' },
  color: { kind: color, dirties: LOOK, doc: 'Its colour, which surfaces and lines inherit.' },
  opacity: { kind: fraction, initial: 1, dirties: LOOK, doc: "Multiplies its own and its subtree's opacity." },
  ghost: {
    kind: ghost,
    initial: false,
    dirties: LOOK,
    doc: 'Its subtree is a faint veil that picks pass through. A number is its opacity; `false` makes it solid again.',
  },
  pickMode: {
    kind: keyword('self', 'parent', 'none'),
    initial: 'self',
    dirties: LOOK,
    doc: 'Whether a hit goes to it, goes to its parent, or passes through its subtree.',
  },
  noCull: { kind: boolean, initial: false, dirties: LOOK, doc: 'Draws it and its subtree even when out of view.' },
  clip: {
    kind: clipPlanes,
    dirties: STYLE,
    needs: effectsCode,
    doc: 'Up to six planes, nx ny nz d: cuts away its subtree where n·p > d.',
  },
  label: { kind: text, dirties: ACCESSIBLE_NAME, doc: 'Its accessible name. The keyboard steps through shapes that have one.' },
  cursor: { kind: text, dirties: 0, doc: 'The CSS cursor while it is hovered.' },
};

/** Surfaces, strokes and labels all take it. */
export const outline = { kind: colorOrNone, dirties: STYLE, doc: 'Draws a selection outline of this colour.' };
