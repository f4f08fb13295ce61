// What one frame or one query sees. A camera resolves to a View; drawing and picking know nothing else of it.
import type { Ray, Rect, Size, Vec2, Vec3 } from '../math/types.js';
import { add, cross, dot, subtract } from '../math/vectors.js';

export type Window = Readonly<Record<'left' | 'right' | 'bottom' | 'top', number>>;

export interface View extends Size {
  /** Which of a scene's views it is. Default: 0, the scene's own. */
  readonly id?: number;
  /** World space, like the axes. */
  readonly eye: Vec3;
  /** Unit axes as seen on screen. A left-handed camera has `right` reversed. */
  readonly right: Vec3;
  readonly up: Vec3;
  readonly forward: Vec3;
  readonly orthographic: boolean;
  /** The frustum's cross-section: at distance 1 in perspective, in world units otherwise. */
  readonly window: Window;
  /** Distances along `forward`. In perspective `far` may be Infinity; orthographic `near` may be negative. */
  readonly near: number;
  readonly far: number;
  /** It is for a saved picture, which shows nothing of where the pointer or the keyboard is. */
  readonly isExported?: boolean;
  /** For one tile of a large picture: where its top left is in the whole, in CSS pixels. */
  readonly corner?: Vec2;
  /** For a picture in another shape than its scene: the width that captions were placed in, and the whole picture's. */
  readonly captionWidths?: Vec2;
}

/** The world vector with these parts along the view's right, up and forward. */
export const alongAxes = ({ right, up, forward }: View, x: number, y: number, z: number): Vec3 => [
  right[0] * x + up[0] * y + forward[0] * z,
  right[1] * x + up[1] * y + forward[1] * z,
  right[2] * x + up[2] * y + forward[2] * z,
];

/** True when the view mirrors the world, which turns every triangle's winding round. */
export const isMirrored = ({ right, up, forward }: View): boolean => dot(cross(right, up), forward) > 0;

/** The height of one CSS pixel in world units, at a distance along `forward`. */
export const worldPerPixel = (view: View, depth: number): number =>
  ((view.window.top - view.window.bottom) / view.height) * (view.orthographic ? 1 : depth);

/** The part of the window that a rectangle of pixels shows. */
export function windowOf(view: View, { x, y, width, height }: Rect): Window {
  const { left, right, bottom, top } = view.window;
  const across = (right - left) / view.width;
  const down = (top - bottom) / view.height;
  return { left: left + x * across, right: left + (x + width) * across, bottom: top - (y + height) * down, top: top - y * down };
}

/** A world point in pixels, with its distance along `forward`. */
export function project(view: View, point: Vec3): { x: number; y: number; depth: number; visible: boolean } {
  const offset = subtract(point, view.eye);
  const depth = dot(offset, view.forward);
  const scale = view.orthographic ? 1 : 1 / (depth || Number.EPSILON);
  const { left, right, bottom, top } = view.window;
  const x = ((dot(offset, view.right) * scale - left) / (right - left)) * view.width;
  const y = ((top - dot(offset, view.up) * scale) / (top - bottom)) * view.height;
  const visible = depth >= view.near && depth <= view.far && x >= 0 && x <= view.width && y >= 0 && y <= view.height;
  return { x, y, depth, visible };
}

/** The ray through a pixel. It starts at the eye, or on the near plane of an orthographic view. */
export function rayThrough(view: View, x: number, y: number): Ray {
  const { left, top } = windowOf(view, { x, y, width: 0, height: 0 });
  if (view.orthographic) return { origin: add(view.eye, alongAxes(view, left, top, view.near)), direction: view.forward };
  const scale = 1 / Math.hypot(left, top, 1);
  return { origin: view.eye, direction: alongAxes(view, left * scale, top * scale, scale) };
}

/** Six planes of four numbers, with unit normals. A point is inside where `normal · (point - eye) + w >= 0`. */
export function frustumPlanes(view: View, { left, right, bottom, top }: Window = view.window): Float64Array {
  const planes = new Float64Array(24);
  const set = (index: number, x: number, y: number, z: number, w: number): void => {
    const scale = 1 / Math.hypot(x, y, z);
    planes.set(alongAxes(view, x * scale, y * scale, z * scale), index * 4);
    planes[index * 4 + 3] = w;
  };
  const side = (index: number, x: number, y: number, edge: number): void =>
    view.orthographic ? set(index, x, y, 0, edge) : set(index, x, y, edge, 0);
  side(0, 1, 0, -left);
  side(1, -1, 0, right);
  side(2, 0, 1, -bottom);
  side(3, 0, -1, top);
  set(4, 0, 0, 1, -view.near);
  set(5, 0, 0, -1, Math.min(view.far, 1e37));
  return planes;
}

/** Column-major, from a position relative to the eye to clip space, with depth 1 at `near` and 0 at `far`. */
export function clipFromEye(view: View): number[] {
  const { near, far, orthographic } = view;
  const { left, right, bottom, top } = view.window;
  const shiftX = -(right + left) / (right - left);
  const shiftY = -(top + bottom) / (top - bottom);
  const slope = -(orthographic ? 1 : near) / (far - near);
  const x = alongAxes(view, 2 / (right - left), 0, orthographic ? 0 : shiftX);
  const y = alongAxes(view, 0, 2 / (top - bottom), orthographic ? 0 : shiftY);
  const z = alongAxes(view, 0, 0, slope);
  const axes = [0, 1, 2].flatMap((axis) => [x[axis], y[axis], z[axis], orthographic ? 0 : view.forward[axis]]);
  return [...axes, orthographic ? shiftX : 0, orthographic ? shiftY : 0, far === Infinity ? near : -far * slope, +orthographic];
}
