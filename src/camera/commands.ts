// The public commands: each checks its arguments, then gives the path from the camera as it stands to the result.
// Relative commands scale their arguments along the way, so that an orbit of 360 degrees really goes round.
import type { Reach, Vec2 } from '../math/types.js';
import { readAmount, readAngle, readKeyword, readNumber, readNumbers, readPositive, refuse, type Options } from './arguments.js';
import { axisAngle, blend, type Path } from './blend.js';
import type { Camera, Stage } from './camera.js';
import { fit } from './fit.js';
import { dolly, lookFrom, move, orbit, pan, roll, rotate, SIDES, turn, zoom, zoomToRegion, type Side } from './moves.js';

type Command = (camera: Camera, stage: Stage, values: readonly unknown[], options: Options) => Path;

const swing = (how: typeof turn): Command => (camera, stage, values, { free }) => {
  const yaw = readAngle('yaw', values[0]);
  const pitch = readAngle('pitch', values[1] ?? 0);
  return (t) => how(camera, stage, yaw * t, pitch * t, !!free);
};

export const COMMANDS = {
  zoom(camera, stage, [factor], { y, at }) {
    const byX = readPositive('factor', factor);
    const byY = readPositive('y', y ?? byX);
    const about = at === undefined || at === null ? undefined : readNumbers<Vec2>('at', at, ['x', 'y']);
    return (t) => zoom(camera, stage, byX ** t, byY ** t, about);
  },
  dolly(camera, stage, [factor]) {
    const by = readPositive('factor', factor);
    return (t) => dolly(camera, stage, by ** t);
  },
  pan(camera, stage, [x, y = 0]) {
    const [dx, dy] = [readNumber('dx', x), readNumber('dy', y)];
    return (t) => pan(camera, stage, dx * t, dy * t);
  },
  move(camera, stage, [x, y = 0, z = 0]) {
    const [right, up, forward] = [readNumber('right', x), readNumber('up', y), readNumber('forward', z)];
    return (t) => move(camera, stage, right * t, up * t, forward * t);
  },
  orbit: swing(orbit),
  turn: swing(turn),
  roll(camera, _, [value]) {
    const angle = readAngle('angle', value);
    return (t) => roll(camera, angle * t);
  },
  rotate(camera, _, [value], { about }) {
    const quaternion = readNumbers('quaternion', value, ['x', 'y', 'z', 'w']);
    if (!Math.hypot(...quaternion)) refuse('quaternion', 'a rotation', quaternion);
    const pivot = camera[readKeyword('about', about ?? 'target', ['target', 'position'])];
    const [axis, angle] = axisAngle(quaternion);
    return (t) => rotate(camera, axis, angle * t, pivot);
  },
  zoomToRegion(camera, stage, [value], { stretch }) {
    const [x, y, width, height] = readNumbers('region', value, ['x', 'y', 'width', 'height']);
    const region = { x, y, width: readPositive('region.width', width), height: readPositive('region.height', height) };
    return blend(camera, zoomToRegion(camera, stage, region, !!stretch), stage);
  },
  fit(camera, stage, [content], { padding, stretch }) {
    const pixels = padding === undefined || padding === null ? undefined : readAmount('padding', padding);
    return blend(camera, fit(camera, stage, content as Reach, { padding: pixels, stretch: !!stretch }), stage);
  },
  lookFrom(camera, stage, [side]) {
    return blend(camera, lookFrom(camera, stage, SIDES[readKeyword('side', side, Object.keys(SIDES) as Side[])]), stage);
  },
} satisfies Record<string, Command>;
