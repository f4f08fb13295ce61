// A camera as plain JSON. Users store these, so a change of shape needs a new version and a reader for the old one.
import type { Vec3 } from '../math/types.js';
import { distance } from '../math/vectors.js';
import { number, positive } from '../values/kinds.js';
import { read, readFields, readKeyword, throwInvalid, type Options } from './arguments.js';
import { badClipPlane, isUsable, lookAt, type Camera, type Lens } from './camera.js';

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

const XYZ = ['x', 'y', 'z'];

export function saveView(camera: Camera): SavedView {
  // A clip plane that is being ignored would make the view unreadable.
  const badPlane = badClipPlane(camera);
  if (badPlane) return saveView({ ...camera, [badPlane.name]: null });
  const { position, target, up, orthographic, leftHanded, lens, near, far } = camera;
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
  const unchanged = saveView(current);
  if (!given || typeof given !== 'object' || !Object.keys(unchanged).some((field) => field in given)) {
    throwInvalid('view', 'a value read from view', value);
  }
  const view: Options = { ...unchanged, ...given };
  if (view.version !== 1) throwInvalid('view.version', '1', view.version);
  const [position, target, up] = ['position', 'target', 'up'].map((name) => readFields<Vec3>(`view.${name}`, view[name], XYZ));
  const [near, far] = ['near', 'far'].map((name) => (view[name] === null ? null : read(`view.${name}`, number, view[name])));
  const [width, height, x, y] = readFields('view.lens', view.lens, ['width', 'height', 'x', 'y']);
  const size = { width: read('view.lens.width', positive, width), height: read('view.lens.height', positive, height) };
  const follows = readKeyword('view.lens.follows', (view.lens as Options).follows, ['width', 'height', 'none']);
  const pose = lookAt(position, target, up);
  const camera: Camera = {
    ...pose,
    // An up that was already square is kept to the last bit, so that a view read back equals the one set.
    up: distance(pose.up, up) < 1e-9 ? up : pose.up,
    orthographic: readKeyword('view.projection', view.projection, ['perspective', 'orthographic']) === 'orthographic',
    leftHanded: readKeyword('view.handedness', view.handedness, ['right', 'left']) === 'left',
    lens: { ...size, x, y, follows },
    near,
    far,
  };
  // A whole stored view may hold a plane that its camera was ignoring, and must still open.
  const stored = Object.keys(unchanged).every((field) => field in given);
  const badPlane = !stored && ('near' in given || 'far' in given) && badClipPlane(camera);
  if (badPlane) throwInvalid(`view.${badPlane.name}`, badPlane.expected, camera[badPlane.name]);
  if (!Math.hypot(...up)) throwInvalid('view.up', 'a direction', up);
  if (!distance(position, target)) throwInvalid('view.position', 'apart from the target', position);
  return isUsable(camera) ? camera : throwInvalid('view', 'within range', JSON.stringify(given));
}
