// The public commands: each checks its arguments, then gives the path from the camera as it stands to the result.
// Relative commands scale their arguments along the way, so that an orbit of 360 degrees really goes round.
import type { Reach, Vec2 } from '../math/types.js';
import { angle, nonNegative, number, positive } from '../values/kinds.js';
import { type Options, read, readFields, readKeyword, refuse } from './arguments.js';
import type { Camera, Constraints, Lens } from './camera.js';
import { fit } from './fit.js';
import { centredLike } from './lens.js';
import {
  axisAngle,
  dolly,
  lookFrom,
  move,
  orbit,
  pan,
  roll,
  rotate,
  type Side,
  SIDES,
  turn,
  zoom,
  zoomToRegion,
} from './moves.js';
import { fitLabelled } from './overhang.js';
import { type CameraPath, pathTo } from './path.js';

type Command = (camera: Camera, stage: Constraints, values: readonly unknown[], options: Options) => CameraPath;

const swing =
  (how: typeof turn): Command =>
  (camera, stage, values, { free }) => {
    const yaw = read('yaw', angle, values[0]);
    const pitch = read('pitch', angle, values[1] ?? 0);
    return (t) => how(camera, stage, yaw * t, pitch * t, !!free);
  };

export const COMMANDS = {
  zoom(camera, stage, [factor], { y, at }) {
    const byX = read('factor', positive, factor);
    const byY = read('y', positive, y ?? byX);
    const about = at === undefined || at === null ? undefined : readFields<Vec2>('at', at, ['x', 'y']);
    return (t) => zoom(camera, stage, byX ** t, byY ** t, about);
  },
  dolly(camera, stage, [factor]) {
    const by = read('factor', positive, factor);
    return (t) => dolly(camera, stage, by ** t);
  },
  pan(camera, stage, [x, y = 0]) {
    const [dx, dy] = [read('dx', number, x), read('dy', number, y)];
    return (t) => pan(camera, stage, dx * t, dy * t);
  },
  move(camera, stage, [x, y = 0, z = 0]) {
    const [right, up, forward] = [read('right', number, x), read('up', number, y), read('forward', number, z)];
    return (t) => move(camera, stage, right * t, up * t, forward * t);
  },
  orbit: swing(orbit),
  turn: swing(turn),
  roll(camera, _, [value]) {
    const degrees = read('angle', angle, value);
    return (t) => roll(camera, degrees * t);
  },
  rotate(camera, _, [value], { about }) {
    const quaternion = readFields('quaternion', value, ['x', 'y', 'z', 'w']);
    if (!Math.hypot(...quaternion)) refuse('quaternion', 'a rotation', quaternion);
    const pivot = camera[readKeyword('about', about ?? 'target', ['target', 'position'])];
    const [axis, radians] = axisAngle(quaternion);
    return (t) => rotate(camera, axis, radians * t, pivot);
  },
  zoomToRegion(camera, stage, [value], { stretch }) {
    const [x, y, width, height] = readFields('region', value, ['x', 'y', 'width', 'height']);
    const region = { x, y, width: read('region.width', positive, width), height: read('region.height', positive, height) };
    return pathTo(camera, zoomToRegion(camera, stage, region, !!stretch), stage);
  },
  fit(camera, stage, [content, writtenLens], { padding, stretch }) {
    const pixels = padding === undefined || padding === null ? undefined : read('padding', nonNegative, padding);
    // A lens that zooms have shifted would leave the target, round which the next orbit goes, far from the content.
    const unshifted = { ...camera, lens: centredLike(camera.lens, (writtenLens as Lens | undefined) ?? camera.lens) };
    return pathTo(camera, fitLabelled(fit, unshifted, stage, content as Reach, { padding: pixels, stretch: !!stretch }), stage);
  },
  lookFrom(camera, stage, [side]) {
    return pathTo(camera, lookFrom(camera, stage.pole, SIDES[readKeyword('side', side, Object.keys(SIDES) as Side[])]), stage);
  },
} satisfies Record<string, Command>;
