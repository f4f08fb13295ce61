import type { Vec3, Vec4 } from '../../src/math/types.js';
import { ORIGIN } from '../../src/math/vectors.js';
import {
  boolean,
  direction,
  keyword,
  type Kind,
  nonNegative,
  number,
  numberWhere,
  orUnlimited,
  positive,
  vector,
  vector3,
} from '../../src/values/kinds.js';

const fov = numberWhere('an angle above 0 and below 180', (angle) => angle > 0 && angle < 180, true);
const pitch = numberWhere('an angle from -90 to 90', (angle) => Math.abs(angle) <= 90, true);
const frustum = vector<Vec4>(4, 'left, right, bottom and top, with left below right and bottom below top', {
  holds: ([left, right, bottom, top]) => left < right && bottom < top,
});

/** As in CSS, `16 / 9` will do. */
const ratio: Kind<number> = {
  ...positive,
  read: (value) => positive.read(typeof value === 'string' ? value.replace(/^(.+)\/(.+)$/, (_, a, b) => `${a / b}`) : value),
};

/** Nothing of a camera is in the store, so none of these dirties it. */
export const cameraAttributes = {
  position: { kind: vector3, initial: ORIGIN, dirties: 0, doc: 'Where it stands. Without one, it fits the scene.' },
  target: { kind: vector3, initial: ORIGIN, dirties: 0, doc: 'The point that it looks at and orbits.' },
  up: { kind: direction, initial: [0, 1, 0] as Vec3, dirties: 0, doc: 'The way that is up: `0 0 1` for a Z-up scene.' },
  projection: { kind: keyword('perspective', 'orthographic'), initial: 'perspective', dirties: 0, doc: 'The kind of lens.' },
  fov: { kind: fov, initial: 45, dirties: 0, doc: 'The vertical angle of view.' },
  aspect: { kind: ratio, initial: null, dirties: 0, doc: "Width over height. Default: the scene's." },
  width: {
    kind: positive,
    initial: null,
    dirties: 0,
    unstyled: true,
    doc: 'The width of an orthographic view, or of the near plane.',
  },
  height: { kind: positive, initial: null, dirties: 0, doc: 'The height of an orthographic view, or of the near plane.' },
  frustum: { kind: frustum, initial: null, dirties: 0, doc: 'The left, right, bottom and top of an off-centre lens.' },
  near: { kind: number, initial: null, dirties: 0, doc: 'Clips what is nearer. Default: nothing in front is clipped.' },
  far: { kind: orUnlimited(number), initial: null, dirties: 0, doc: 'Clips what is farther. Default: nothing is.' },
  handedness: { kind: keyword('right', 'left'), initial: 'right', dirties: 0, doc: 'A left-handed camera mirrors the picture.' },
  active: { kind: boolean, initial: false, dirties: 0, doc: 'The scene is seen through the last camera that has it.' },
  minDistance: { kind: nonNegative, initial: 0, dirties: 0, doc: 'The nearest it comes to its target.' },
  maxDistance: { kind: orUnlimited(positive), initial: null, dirties: 0, doc: 'The farthest it goes from its target.' },
  minPitch: { kind: pitch, initial: -90, dirties: 0, doc: "The lowest it goes, as an angle above the target's horizon." },
  maxPitch: { kind: pitch, initial: 90, dirties: 0, doc: "The highest it goes, as an angle above the target's horizon." },
};
