// As with `<input value>`, a camera's properties read the live view, while its attributes keep what was written.
import { lookAt, viewOf, type Camera } from '../../src/camera/camera.js';
import { RADIANS } from '../../src/math/affine.js';
import { distance } from '../../src/math/vectors.js';
import type { CameraState } from './driver.js';

/** Drops the last digits, which arithmetic leaves on a lens that has not changed. */
const rounded = (value: number): number => Number(value.toPrecision(13));

/** Left, right, bottom and top, as the `frustum` attribute gives them. */
function sides({ camera, constraints, settings }: CameraState): number[] {
  const depth = camera.orthographic ? 1 : Math.max(settings.near ?? 0, 0) || 1;
  return Object.values(viewOf(camera, constraints).window).map((side: number) => side * depth);
}

function extent(now: CameraState, name: 'width' | 'height', at: number): number | null {
  return now.camera.orthographic || now.settings[name] ? rounded(sides(now)[at + 1] - sides(now)[at]) : null;
}

/** `local` is the camera in its parent's space. */
export const LIVE: Record<string, (local: Camera, now: CameraState) => unknown> = {
  position: ({ position }) => position,
  target: ({ target }) => target,
  up: ({ position, target, up }, { settings }) =>
    distance(lookAt(position, target, settings.up).up, up) < 1e-9 ? settings.up : up,
  projection: ({ orthographic }) => (orthographic ? 'orthographic' : 'perspective'),
  handedness: ({ leftHanded }) => (leftHanded ? 'left' : 'right'),
  near: ({ near }) => near,
  far: ({ far }) => far,
  fov(local, { constraints, settings }) {
    const { top, bottom } = viewOf(local, constraints).window;
    return local.orthographic ? settings.fov : rounded((2 * Math.atan((top - bottom) / 2)) / RADIANS);
  },
  width: (_, now) => extent(now, 'width', 0),
  height: (_, now) => extent(now, 'height', 2),
  frustum: (_, now) => now.settings.frustum && sides(now).map(rounded),
};
