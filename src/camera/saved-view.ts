// A camera as plain JSON. Users store these, so a change of shape needs a new version and a reader for the old one.
import type { Vec3 } from '../math/types.js';
import { number, positive } from '../values/kinds.js';
import { read, readFields, readKeyword, refuse, type Options } from './arguments.js';
import { isUsable, lookAt, type Camera, type Lens } from './camera.js';
import { distance } from '../math/vectors.js';

export interface SavedView {
  version: 1;
  position: [number, number, number];
  target: [number, number, number];
  up: [number, number, number];
  projection: 'perspective' | 'orthographic';
  handedness: 'right' | 'left';
  lens: Lens;
  near: number | null;
  far: number | null;
}

export const XYZ = ['x', 'y', 'z'];

export function saveView({ position, target, up, orthographic, leftHanded, lens, near, far }: Camera): SavedView {
  const projection = orthographic ? 'orthographic' : 'perspective';
  const handedness = leftHanded ? 'left' : 'right';
  // Through text, so that it is a copy and equals what comes back from storage (JSON has no -0).
  return JSON.parse(JSON.stringify({ version: 1, position, target, up, projection, handedness, lens, near, far })) as SavedView;
}

function parsed(value: unknown): unknown {
  try {
    return typeof value === 'string' ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

/** From a saved view or its JSON text. Fields that it lacks stay as they are in `current`. */
export function readView(value: unknown, current: Camera): Camera {
  const given = parsed(value);
  const kept = saveView(current);
  if (!given || typeof given !== 'object' || !Object.keys(kept).some((field) => field in given)) {
    refuse('view', 'a value read from view', value);
  }
  const view: Options = { ...kept, ...given };
  if (view.version !== 1) refuse('view.version', '1', view.version);
  const [position, target, up] = ['position', 'target', 'up'].map((name) => readFields<Vec3>(`view.${name}`, view[name], XYZ));
  const [near, far] = ['near', 'far'].map((name) => (view[name] === null ? null : read(`view.${name}`, number, view[name])));
  const [width, height, x, y] = readFields('view.lens', view.lens, ['width', 'height', 'x', 'y']);
  const pose = lookAt(position, target, up);
  const camera: Camera = {
    ...pose,
    // An up that was already square is kept to the last bit, so that a view read back equals the one set.
    up: distance(pose.up, up) < 1e-9 ? up : pose.up,
    orthographic: readKeyword('view.projection', view.projection, ['perspective', 'orthographic']) === 'orthographic',
    leftHanded: readKeyword('view.handedness', view.handedness, ['right', 'left']) === 'left',
    lens: {
      width: read('view.lens.width', positive, width),
      height: read('view.lens.height', positive, height),
      x,
      y,
      follows: readKeyword('view.lens.follows', (view.lens as Options).follows, ['width', 'height', 'none']),
    },
    near,
    far,
  };
  if (!Math.hypot(...up)) refuse('view.up', 'a direction', up);
  if (!distance(position, target)) refuse('view.position', 'apart from the target', position);
  return isUsable(camera) ? camera : refuse('view', 'within range', JSON.stringify(given));
}
