import { ORIGIN, UNIT } from '../../src/math/vectors.js';
import { LOOK, STYLE, TRANSFORM } from '../../src/scene/changes.js';
import { MOST_PLANES } from '../../src/scene/clip.js';
import { DEFAULT_STYLE } from '../../src/scene/style.js';
import {
  angles3,
  boolean,
  fraction,
  keyword,
  type Kind,
  length,
  matrix,
  numberList,
  quaternion,
  size2,
  size3,
  text,
  vector3,
} from '../../src/values/kinds.js';
import { color, colorOrNone } from './colors.js';
import { ACCESSIBLE_NAME } from './dirty.js';
import { image } from './image-kind.js';
import { HIDING_STYLE } from './wrappers.js';

const present: Kind<boolean> = { ...boolean, read: () => true };
const hidingStyle: Kind<boolean> = { ...boolean, read: (style) => HIDING_STYLE.test(style as string) };

const planeList = numberList(4, 'planes', MOST_PLANES);
const planes: Kind<Float64Array> = {
  ...planeList,
  expected: 'planes of four numbers each (nx ny nz d), with normals that are not 0',
  read(value) {
    const list = planeList.read(value);
    return list?.every((x, at) => at % 4 || x || list[at + 1] || list[at + 2]) ? list : undefined;
  },
};

export const nodeAttributes = {
  position: { kind: vector3, initial: ORIGIN, dirties: TRANSFORM, doc: "Where it is, in its parent's space." },
  rotation: { kind: angles3, initial: ORIGIN, dirties: TRANSFORM, doc: "Turns about the parent's X, then Y, then Z." },
  scale: { kind: size3, initial: UNIT, dirties: TRANSFORM, doc: 'Scales it and its children.' },
  quaternion: { kind: quaternion, initial: null, dirties: TRANSFORM, doc: 'A rotation as x y z w, used instead of `rotation`.' },
  matrix: {
    kind: matrix,
    initial: null,
    dirties: TRANSFORM,
    doc: 'A transform by columns, used instead of position, rotation and scale.',
  },
  clamp: { kind: boolean, initial: false, dirties: TRANSFORM, doc: 'Its y is measured from the highest terrain under it.' },
  hidden: {
    kind: present,
    initial: false,
    dirties: LOOK,
    native: true,
    doc: 'It and its subtree are not drawn, picked or fitted.',
  },
  style: { kind: hidingStyle, initial: false, dirties: LOOK, native: true, doc: 'An inline `display: none` hides it.' },
  color: { kind: color, initial: null, dirties: LOOK, doc: 'Its colour, which surfaces and lines inherit.' },
  opacity: { kind: fraction, initial: 1, dirties: LOOK, doc: "Multiplies its own and its subtree's opacity." },
  pickMode: {
    kind: keyword('self', 'parent', 'none'),
    initial: 'self',
    dirties: LOOK,
    doc: 'Whether a hit goes to it, goes to its parent, or passes through its subtree.',
  },
  noCull: { kind: boolean, initial: false, dirties: LOOK, doc: 'Draws it and its subtree even when out of view.' },
  clip: {
    kind: planes,
    initial: null,
    dirties: STYLE,
    doc: 'Up to six planes, nx ny nz d: cuts away its subtree where n·p > d.',
  },
  label: {
    kind: text,
    initial: null,
    dirties: ACCESSIBLE_NAME,
    doc: 'Its accessible name. The keyboard steps through shapes that have one.',
  },
  cursor: { kind: text, initial: null, dirties: 0, doc: 'The CSS cursor while it is hovered.' },
};

/** Each sets the `Style` field of the same name, for the element and all below it. */
export const surfaceAttributes = {
  map: { kind: image, initial: null, dirties: STYLE, doc: 'An image that multiplies the colour.' },
  mapRepeat: {
    kind: size2,
    initial: DEFAULT_STYLE.mapRepeat,
    dirties: STYLE,
    doc: 'How many times the map repeats, across and down.',
  },
  roughness: { kind: fraction, initial: DEFAULT_STYLE.roughness, dirties: STYLE, doc: 'From 0, a mirror, to 1, matt.' },
  metalness: { kind: fraction, initial: DEFAULT_STYLE.metalness, dirties: STYLE, doc: 'From 0 to 1, bare metal.' },
  emissive: { kind: colorOrNone, initial: null, dirties: STYLE, doc: 'Light that the surface gives off.' },
  unlit: { kind: boolean, initial: false, dirties: STYLE, doc: 'Shows the exact colour, whatever the lights.' },
  doubleSided: { kind: boolean, initial: false, dirties: STYLE, doc: 'Draws and picks back faces too.' },
  noShadow: { kind: boolean, initial: false, dirties: STYLE, doc: 'It neither casts nor receives shadows.' },
  noDecals: { kind: boolean, initial: false, dirties: STYLE, doc: 'Decals do not paint it.' },
  edges: { kind: colorOrNone, initial: null, dirties: STYLE, doc: 'Draws creases and silhouettes as lines of this colour.' },
  edgeWidth: { kind: length, initial: DEFAULT_STYLE.edgeWidth, dirties: STYLE, doc: 'The width of those lines.' },
  outline: { kind: colorOrNone, initial: null, dirties: STYLE, doc: 'Draws a selection outline of this colour.' },
};
