// The five ways to write a lens, and the switch between projections.
import { RADIANS } from '../math/affine.js';
import type { Vec4 } from '../math/types.js';
import { distanceOf, withTarget, type Camera, type Lens } from './camera.js';

export interface LensSettings {
  readonly fov: number;
  readonly aspect: number | null;
  readonly width: number | null;
  readonly height: number | null;
  /** Left, right, bottom, top. */
  readonly frustum: Vec4 | null;
  readonly near: number | null;
}

/** The height at distance 1 of a vertical angle in degrees. */
export const heightOfFov = (fov: number): number => 2 * Math.tan((fov * RADIANS) / 2);

export function scaledLens(lens: Lens, byX: number, byY = byX): Lens {
  return { ...lens, width: lens.width * byX, height: lens.height * byY, x: lens.x * byX, y: lens.y * byY };
}

/** The lens with the line of sight, and so the target, at the same place on screen as in another. */
export function centredLike(lens: Lens, other: Lens): Lens {
  return { ...lens, x: (other.x * lens.width) / other.width, y: (other.y * lens.height) / other.height };
}

/** Perspective sizes are those of the near plane. An orthographic lens with no size shows what `fov` would at the target. */
export function lensOf({ fov, aspect, width, height, frustum, near }: LensSettings, orthographic: boolean, range: number): Lens {
  const perUnit = !orthographic && near !== null && near > 0 ? 1 / near : 1;
  if (frustum) {
    const [left, right, bottom, top] = frustum;
    const x = (left + right) / 2;
    return scaledLens({ width: right - left, height: top - bottom, x, y: (bottom + top) / 2, follows: 'none' }, perUnit);
  }
  const tall = height ?? (width ? width / (aspect ?? 1) : heightOfFov(fov));
  const follows = aspect || (width && height) ? 'none' : width ? 'height' : 'width';
  const lens: Lens = { width: width ?? tall * (aspect ?? 1), height: tall, x: 0, y: 0, follows };
  return scaledLens(lens, width || height ? perUnit : orthographic ? range : 1);
}

/**
 * The camera in a projection, with what is at the target's depth the same on screen.
 * Going into perspective it moves to where a lens of height `spread` does that.
 */
export function withProjection(camera: Camera, orthographic: boolean, spread: number): Camera {
  if (camera.orthographic === orthographic) return camera;
  if (orthographic) return { ...camera, orthographic, lens: scaledLens(camera.lens, distanceOf(camera)) };
  const range = camera.lens.height / spread;
  return { ...withTarget(camera, camera.target, range), orthographic, lens: scaledLens(camera.lens, 1 / range) };
}
