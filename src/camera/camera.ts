// A camera is a value: one pose and one off-centre frustum. Every move makes a new one.
import { normalized } from '../math/affine.js';
import { reachOfBounds } from '../math/boxes.js';
import type { Bounds, Size, Vec2, Vec3 } from '../math/types.js';
import { across, add, cross, distance, dot, scale, subtract } from '../math/vectors.js';
import type { View } from './view.js';

/** The frustum's cross-section: at distance 1 in perspective, in world units otherwise. */
export interface Lens {
  readonly width: number;
  readonly height: number;
  /** Its centre, from the line of sight. */
  readonly x: number;
  readonly y: number;
  /** The side that follows the scene's shape. It is stored as it would be in a square scene. */
  readonly follows: 'width' | 'height' | 'none';
}

export interface Pose {
  readonly position: Vec3;
  readonly target: Vec3;
  /** Up on screen: of unit length, and across the line of sight. */
  readonly up: Vec3;
}

export interface Camera extends Pose {
  readonly leftHanded: boolean;
  readonly orthographic: boolean;
  readonly lens: Lens;
  /** Null is automatic. */
  readonly near: number | null;
  readonly far: number | null;
}

/** Pixels at the left and right of a view, and at its bottom and top. */
export type Margins = readonly [across: Vec2, upwards: Vec2];

/** The view's size, which is above 0, and the camera's limits. No move changes them. */
export interface Constraints extends Size {
  /** What a fit leaves to legends. */
  readonly margins?: Margins;
  /** The axis that orbits go round: the written `up`, of unit length. */
  readonly pole: Vec3;
  readonly minDistance: number;
  readonly maxDistance: number;
  /** Degrees of the position above the target's horizon. */
  readonly minPitch: number;
  readonly maxPitch: number;
}

export const distanceOf = ({ position, target }: Pose): number => distance(position, target);

export const forwardOf = ({ position, target }: Pose): Vec3 => normalized(subtract(target, position));

/** The horizontal directions of a world with this up: +X and +Z where Y is up, +X and -Y where Z is. */
export function compass(pole: Vec3): { right: Vec3; front: Vec3 } {
  const right = across([1, 0, 0], pole) ?? [0, 1, 0];
  return { right, front: cross(right, pole) };
}

/** The pose that has `up` as near to upright as it can be. Straight from above, the back of the world is up, as on a map. */
export function lookAt(position: Vec3, target: Vec3, up: Vec3): Pose {
  const forward = forwardOf({ position, target, up });
  const upright = across(up, forward) ?? across(scale(compass(normalized(up)).front, dot(forward, up)), forward);
  return { position, target, up: upright ?? up };
}

/** The same camera, looking the same way, at a target from a distance. */
export function withTarget(camera: Camera, target: Vec3, range: number): Camera {
  return { ...camera, target, position: add(target, forwardOf(camera), -range) };
}

/** False once doubles can no longer hold the camera; a move that would end so is not made. */
export function isUsable(camera: Camera): boolean {
  const { position, target, up, lens } = camera;
  if (!Math.hypot(...up)) return false;
  const range = distanceOf(camera);
  const extent = Math.hypot(...position, ...target, ...up);
  const size = Math.min(lens.width, lens.height);
  const spread = Math.hypot(lens.width, lens.height, lens.x, lens.y);
  return extent < 1e18 && range > extent * 1e-12 && size > 1e-12 * (1 + spread) && spread < (camera.orthographic ? 1e18 : 1e6);
}

/** The clip plane, if any, that leaves nothing to see. A view ignores it. */
export function badClipPlane({ near, far, orthographic }: Camera): { name: 'near' | 'far'; expected: string } | undefined {
  if (!orthographic && (near ?? 1) <= 0) return { name: 'near', expected: 'above 0 in perspective' };
  if ((far ?? Infinity) <= (near ?? 0)) return { name: 'far', expected: 'more than near' };
}

/** The least and greatest distance of a box along the line of sight. */
function depthsOf({ min, max }: Bounds, eye: Vec3, forward: Vec3): [number, number] {
  const fromEye = { min: subtract(min, eye), max: subtract(max, eye) };
  return [-reachOfBounds(fromEye, ...scale(forward, -1)), reachOfBounds(fromEye, ...forward)];
}

/**
 * A near and far that clip nothing in front of the camera. Reversed floating-point depth is as precise wherever a perspective
 * near plane lies, so it stays close: thick lines, billboards and particles reach beyond any bounds.
 * An orthographic eye can stand clear of anything but endless ground, so over that it sees behind itself too.
 */
function depthRange(camera: Camera, bounds: Bounds | null, isEndless: boolean): [number, number] {
  const range = distanceOf(camera);
  const [nearest, farthest] = bounds ? depthsOf(bounds, camera.position, forwardOf(camera)) : [range, range];
  // A globe's target is its centre, yet the eye may stand on its surface: hence the cap.
  const floor = Math.min(range, farthest - nearest || range, 1000) * 1e-5;
  const behind = isEndless ? Math.min(nearest * 2, 0) : 0;
  const free = camera.orthographic ? behind : Math.min(Math.max(nearest / 2, floor), range / 100, (camera.far ?? Infinity) / 100);
  const near = camera.near !== null && (camera.orthographic || camera.near > 0) ? camera.near : free;
  if (camera.far !== null && camera.far > near) return [near, camera.far];
  return [near, camera.orthographic ? 4 * Math.max(farthest, range, near, camera.lens.height) : Infinity];
}

/** What the camera sees. `bounds` need only hold the content; without them only `near` and `far` are a guess. */
export function viewOf(camera: Camera, { width, height }: Constraints, bounds: Bounds | null = null, isEndless = false): View {
  const { lens, up, orthographic } = camera;
  const forward = forwardOf(camera);
  const halfWidth = (lens.follows === 'width' ? (lens.width * width) / height : lens.width) / 2;
  const halfHeight = (lens.follows === 'height' ? (lens.height * height) / width : lens.height) / 2;
  const [near, far] = depthRange(camera, bounds, isEndless);
  const right = camera.leftHanded ? cross(up, forward) : cross(forward, up);
  const window = { left: lens.x - halfWidth, right: lens.x + halfWidth, bottom: lens.y - halfHeight, top: lens.y + halfHeight };
  return { eye: camera.position, right, up, forward, orthographic, window, near, far, width, height };
}
