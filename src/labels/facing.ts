// Where a label lies in a view. gpu/labels/facing.wgsl.ts does the same for drawing.
import { vec3 } from 'gl-matrix';
import { isMirrored, type View, worldPerPixel } from '../camera/view.js';
import { determinant, RADIANS } from '../math/affine.js';
import { clipPolygon } from '../math/polygons.js';
import type { Vec2, Vec3, Vec4 } from '../math/types.js';
import { clamp } from '../math/vectors.js';
import { planesInto } from '../picking/box-tests.js';

export const FACINGS = ['screen', 'camera', 'axis', 'none'] as const;

/** A label has a space of its own, in which its box runs right and down from 0 0. */
export interface Placing {
  readonly width: number;
  readonly height: number;
  /** One unit of its space, in CSS pixels or else in world units. */
  readonly unit: number;
  readonly pixels: boolean;
  /** The point of the box that sits on its position, as parts of the width and height. */
  readonly anchor: Vec2;
  readonly offset: Vec2;
  readonly angle: number;
  readonly facing: (typeof FACINGS)[number];
  /** It is a caption, with no position: `offset` is measured from the view's corner. */
  readonly fixed?: boolean;
  /** A caption that is placed afresh for each view, and so is neither refitted to a picture's shape nor clipped to its box. */
  readonly laidOut?: boolean;
}

/** The part of a transform's rotation that is about its own Y, in radians. A mirror counts as a half turn. */
export function twistOf(m: Float64Array, at: number): number {
  const mirror = determinant(m, at) < 0 ? -1 : 1;
  const x = mirror * Math.hypot(m[at], m[at + 1], m[at + 2]);
  const z = Math.hypot(m[at + 6], m[at + 7], m[at + 8]);
  // The small term settles a half turn about X or Z, which has no twist to tell.
  return (Math.atan2(m[at + 6] / z - m[at + 2] / x, m[at] / x + m[at + 8] / z + 1e-9) || 0) + (mirror < 0 ? Math.PI : 0);
}

const vector = (): number[] => [0, 0, 0];
const [across, upward, toEye] = [vector(), vector(), vector()];
/** The corner of the label last posed, from the eye, and one unit right and down in its space. */
export const pose = { corner: vector(), right: vector(), down: vector() };

function face({ facing }: Placing, view: View, twist: number): void {
  if (facing === 'none') return void [across, upward].map((axis) => vec3.normalize(axis, axis));
  if (facing !== 'axis') vec3.copy(upward, view.up);
  vec3.copy(across, view.right);
  if (facing === 'screen') return;
  const hand = isMirrored(view) ? -1 : 1;
  vec3.normalize(toEye, vec3.negate(toEye, view.orthographic ? view.forward : pose.corner));
  const side = vec3.cross(pose.right, vec3.normalize(upward, upward), toEye);
  if (vec3.sqrLen(side) > 1e-8) vec3.scale(across, side, hand / vec3.len(side));
  if (facing === 'camera') vec3.scale(upward, vec3.cross(upward, toEye, across), hand);
  else vec3.scaleAndAdd(across, vec3.scale(side, vec3.cross(side, upward, across), Math.sin(twist)), across, Math.cos(twist));
}

/** A caption in a picture of another width keeps its share of the spare room on its left, and shrinks if there is none. */
function fitCaption(label: Placing, [sceneWidth, pictureWidth]: Vec2): Placing {
  const { unit, offset } = label;
  // One that starts beyond the scene was placed for the wider picture.
  if (offset[0] >= sceneWidth) return label;
  const width = Math.min(label.width * unit, sceneWidth);
  const spare = sceneWidth - width;
  // The small terms centre a caption that fills the scene.
  const shift = (Math.max(pictureWidth - width, 0) - spare) * clamp((offset[0] + 0.01) / (spare + 0.02), 0, 1);
  return { ...label, offset: [offset[0] + shift, offset[1]], unit: unit * Math.min(pictureWidth / width, 1) };
}

/** Fills `pose` for a label with the transform at `at`. False if it cannot be seen. */
export function poseLabel(label: Placing, view: View, m: Float64Array, at: number, twist = 0): boolean {
  if (label.fixed && !label.laidOut && view.captionWidths) label = fitCaption(label, view.captionWidths);
  const { corner, right, down } = pose;
  const { window, eye, orthographic } = view;
  const { pixels, unit, anchor, offset, angle, fixed } = label;
  vec3.set(across, m[at], m[at + 1], m[at + 2]);
  vec3.set(upward, m[at + 3], m[at + 4], m[at + 5]);
  vec3.set(corner, m[at + 9] - eye[0], m[at + 10] - eye[1], m[at + 11] - eye[2]);
  const depth = fixed ? view.near + Math.abs(view.near) * 1e-6 : vec3.dot(corner, view.forward);
  const spread = orthographic ? 1 : depth;
  if (pixels && !(depth >= view.near && depth <= view.far)) return false;
  const pixelX = ((window.right - window.left) / view.width) * spread;
  const pixelY = worldPerPixel(view, depth);
  if (fixed) {
    const [x, y] = view.corner ?? [0, 0];
    vec3.scaleAndAdd(corner, vec3.scale(corner, view.forward, depth), view.right, window.left * spread - x * pixelX);
    vec3.scaleAndAdd(corner, corner, view.up, window.top * spread + y * pixelY);
  }
  const scaleX = unit * (pixels ? pixelX : vec3.len(across));
  const scaleY = -unit * (pixels ? pixelY : vec3.len(upward));
  face(label, view, twist);
  const sin = angle && Math.sin(angle * RADIANS);
  const cos = angle ? Math.cos(angle * RADIANS) : 1;
  for (let axis = 0; axis < 3; axis++) {
    right[axis] = across[axis] * scaleX * cos + upward[axis] * scaleY * sin;
    down[axis] = upward[axis] * scaleY * cos - across[axis] * scaleX * sin;
    corner[axis] += view.right[axis] * offset[0] * pixelX - view.up[axis] * offset[1] * pixelY;
    corner[axis] -= right[axis] * anchor[0] * label.width + down[axis] * anchor[1] * label.height;
  }
  return true;
}

/** How far a point of the posed label lies along a direction, from the eye. */
export const along = (direction: Vec3, x: number, y: number): number =>
  vec3.dot(direction, pose.corner) + vec3.dot(direction, pose.right) * x + vec3.dot(direction, pose.down) * y;

/** The corners of the part of a rectangle (left, top, right, bottom) of the posed label that lies inside `frustumPlanes`. */
export function clipPosed([left, top, right, bottom]: Vec4, planes: Float64Array): readonly Vec3[] {
  const corners = [left, right, right, left].map((x, index): Vec3 => [x, index < 2 ? top : bottom, 0]);
  const toEyeSpace = Float64Array.of(...pose.right, ...pose.down, 0, 0, 0, ...pose.corner);
  return clipPolygon(corners, planesInto(toEyeSpace, planes, [0, 0, 0]));
}

/** Writes the posed label's left, top, right and bottom in pixels. False if that is off screen, or partly behind the eye. */
export function screenBox(out: Float64Array, { width, height }: Placing, view: View): boolean {
  const { left, right, bottom, top } = view.window;
  out[0] = out[1] = Infinity;
  out[2] = out[3] = -Infinity;
  for (let corner = 0; corner < 4; corner++) {
    vec3.scaleAndAdd(toEye, pose.corner, pose.right, (corner & 1) * width);
    vec3.scaleAndAdd(toEye, toEye, pose.down, (corner >> 1) * height);
    const depth = view.orthographic ? 1 : vec3.dot(toEye, view.forward);
    if (depth <= 0) return false;
    const x = ((vec3.dot(toEye, view.right) / depth - left) / (right - left)) * view.width;
    const y = ((top - vec3.dot(toEye, view.up) / depth) / (top - bottom)) * view.height;
    out[0] = Math.min(out[0], x);
    out[1] = Math.min(out[1], y);
    out[2] = Math.max(out[2], x);
    out[3] = Math.max(out[3], y);
  }
  return out[2] > 0 && out[3] > 0 && out[0] < view.width && out[1] < view.height;
}
