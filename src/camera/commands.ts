// The public commands: each checks its arguments, then gives the path from the camera as it stands to the result.
// Relative commands scale their arguments along the way, so that an orbit of 360 degrees really goes round.
import type { Reach, Vec2 } from '../math/types.js';
import { angle, nonNegative, number, positive } from '../values/kinds.js';
import { read, readFields, readKeyword, throwInvalid, type Options } from './arguments.js';
import { blend, type CameraPath } from './blend.js';
import type { Camera, Constraints, Lens } from './camera.js';
import { fit, fitWithLabels } from './fit.js';
import { centredLike } from './lens.js';
import * as moves from './moves.js';

type Command = (camera: Camera, constraints: Constraints, values: readonly unknown[], options: Options) => CameraPath;

const yawAndPitch =
  (how: typeof moves.turn): Command =>
  (camera, constraints, values, { free }) => {
    const yaw = read('yaw', angle, values[0]);
    const pitch = read('pitch', angle, values[1] ?? 0);
    return (t) => how(camera, constraints, yaw * t, pitch * t, !!free);
  };

const lookingFrom = (camera: Camera, { pole }: Constraints, name: string, side: unknown): Camera =>
  moves.lookFrom(camera, pole, moves.SIDES[readKeyword(name, side, Object.keys(moves.SIDES) as moves.Side[])]);

export const COMMANDS = {
  zoom(camera, constraints, [factor], { y, at }) {
    const byX = read('factor', positive, factor);
    const byY = read('y', positive, y ?? byX);
    const about = at == null ? undefined : readFields<Vec2>('at', at, ['x', 'y']);
    return (t) => moves.zoom(camera, constraints, byX ** t, byY ** t, about);
  },
  dolly(camera, constraints, [factor]) {
    const by = read('factor', positive, factor);
    return (t) => moves.dolly(camera, constraints, by ** t);
  },
  pan(camera, constraints, [x, y = 0]) {
    const [dx, dy] = [read('dx', number, x), read('dy', number, y)];
    return (t) => moves.pan(camera, constraints, dx * t, dy * t);
  },
  move(camera, constraints, [x, y = 0, z = 0]) {
    const [right, up, forward] = [read('right', number, x), read('up', number, y), read('forward', number, z)];
    return (t) => moves.move(camera, constraints, right * t, up * t, forward * t);
  },
  orbit: yawAndPitch(moves.orbit),
  turn: yawAndPitch(moves.turn),
  roll(camera, _, [value]) {
    const degrees = read('angle', angle, value);
    return (t) => moves.roll(camera, degrees * t);
  },
  rotate(camera, _, [value], { about }) {
    const quaternion = readFields('quaternion', value, ['x', 'y', 'z', 'w']);
    if (!Math.hypot(...quaternion)) throwInvalid('quaternion', 'a rotation', quaternion);
    const pivot = camera[readKeyword('about', about ?? 'target', ['target', 'position'])];
    const [axis, radians] = moves.axisAngle(quaternion);
    return (t) => moves.rotate(camera, axis, radians * t, pivot);
  },
  zoomToRegion(camera, constraints, [value], { stretch }) {
    const [x, y, width, height] = readFields('region', value, ['x', 'y', 'width', 'height']);
    const region = { x, y, width: read('region.width', positive, width), height: read('region.height', positive, height) };
    return blend(camera, moves.zoomToRegion(camera, constraints, region, !!stretch), constraints);
  },
  fit(camera, constraints, [content, initialLens], { padding, stretch, from }) {
    const pixels = padding == null ? undefined : read('padding', nonNegative, padding);
    const turned = from == null ? camera : moves.constrain(lookingFrom(camera, constraints, 'from', from), constraints);
    // A lens that zooms have shifted would leave the target, round which the next orbit goes, far from the content.
    const unshifted = { ...turned, lens: centredLike(camera.lens, (initialLens as Lens | undefined) ?? camera.lens) };
    const fitTo = (reach: Reach): Camera => fit(unshifted, constraints, reach, { padding: pixels, stretch: !!stretch });
    return blend(camera, stretch ? fitTo(content as Reach) : fitWithLabels(content as Reach, constraints, fitTo), constraints);
  },
  lookFrom(camera, constraints, [side]) {
    return blend(camera, lookingFrom(camera, constraints, 'side', side), constraints);
  },
} satisfies Record<string, Command>;
