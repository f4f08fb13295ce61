// For picking what is sized in pixels.
import { worldPerPixel } from '../camera/view.js';
import { normalized } from '../math/affine.js';
import type { Vec3 } from '../math/types.js';
import { add, cross, distance, dot, scale } from '../math/vectors.js';
import type { Cast } from './cast.js';

/**
 * Four planes about the eye. A point's distances from them are: x and y from the pointer, in pixels times `w`;
 * `w`, which is the size of a pixel there; and its depth. A script's ray has pixels of one size, as at `centre`.
 */
export function planesAtPointer({ view, pixel, origin, direction }: Cast, centre: Vec3): number[] {
  const { right, up, forward, window, orthographic } = view;
  const unit = worldPerPixel(view, 1);
  if (!pixel) {
    const [x, y, z] = direction;
    const across = normalized(Math.abs(x) > Math.abs(z) ? [-y, x, 0] : [0, -z, y]);
    const down = cross(direction, across);
    const size = worldPerPixel(view, distance(centre, view.eye));
    return [...across, 0, ...down, 0, 0, 0, 0, size, ...direction, 0];
  }
  const squeeze = (unit * view.width) / (window.right - window.left);
  const slant = dot(forward, direction);
  const [leanX, leanY] = [dot(right, direction) / slant, dot(up, direction) / slant];
  const originDepth = dot(forward, origin) - dot(forward, view.eye);
  const [x, y] = [scale(add(right, forward, -leanX), squeeze), add(up, forward, -leanY)];
  const w = orthographic ? [0, 0, 0, unit] : [...scale(forward, unit), 0];
  return [...x, 0, ...y, 0, ...w, ...forward, originDepth];
}
