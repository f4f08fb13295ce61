// The space of a camera's parent. The camera's pose is kept in it; its lens and every move are in world units.
import { AFFINE, IDENTITY, invert, normalized, transform } from '../math/affine.js';
import type { Vec3 } from '../math/types.js';
import { lookAt, type Camera } from './camera.js';

export interface ParentSpace {
  toWorld(camera: Camera): Camera;
  toLocal(camera: Camera): Camera;
  /** A direction of this space, in the world and of unit length. */
  direction(local: Vec3): Vec3;
}

export const WORLD: ParentSpace = { toWorld: (camera) => camera, toLocal: (camera) => camera, direction: normalized };

function transformed(m: Float64Array, camera: Camera): Camera {
  const { position, target, up } = camera;
  return { ...camera, ...lookAt(transform(m, 0, position), transform(m, 0, target), transform(m, 0, up, 0)) };
}

/** From the parent's world transform. A parent that is scaled flat moves the camera by its position alone. */
export function parentSpaceOf(affine: Float64Array): ParentSpace {
  if (affine.every((value, index) => value === IDENTITY[index])) return WORLD;
  const inverse = new Float64Array(AFFINE);
  if (!invert(inverse, affine)) return parentSpaceOf(affine.map((value, index) => (index < 9 ? IDENTITY[index] : value)));
  return {
    toWorld: (camera) => transformed(affine, camera),
    toLocal: (camera) => transformed(inverse, camera),
    direction: (local) => normalized(transform(affine, 0, local, 0)),
  };
}
