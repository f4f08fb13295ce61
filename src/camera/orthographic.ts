import { normalized } from '../math/affine.js';
import type { Vec3 } from '../math/types.js';
import { cross } from '../math/vectors.js';
import type { View } from './view.js';

/** From the origin, `half` to each side, and `side` texels square. */
export function orthographicView(forward: Vec3, half: number, side: number): View {
  const [x, y, z] = forward;
  const right = normalized(Math.abs(y) < 0.9999 ? [-z, 0, x] : [-y, x, 0]);
  const up = cross(right, forward);
  const window = { left: -half, right: half, bottom: -half, top: half };
  return { eye: [0, 0, 0], right, up, forward, orthographic: true, window, near: 0, far: 1, width: side, height: side };
}
