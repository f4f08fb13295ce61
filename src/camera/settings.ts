// From what a page wrote to a camera.
import { normalized } from '../math/affine.js';
import type { Bounds, Vec3 } from '../math/types.js';
import { add, distance } from '../math/vectors.js';
import { compass, distanceOf, lookAt, type Camera, type Constraints, type Pose } from './camera.js';
import { fit, fitAboutTarget } from './fit.js';
import { lensOf, type LensSettings } from './lens.js';
import { constrain, lookFrom } from './moves.js';
import { fitLabelled, type Subject } from './overhang.js';
import type { ParentSpace } from './parent-space.js';

export interface CameraSettings extends LensSettings {
  readonly position: Vec3 | null;
  readonly target: Vec3 | null;
  readonly up: Vec3;
  /** The unit axes of a written rotation, which aims a camera that has no target. */
  readonly facing: { readonly back: Vec3; readonly up: Vec3 } | null;
  readonly far: number | null;
  readonly projection: 'perspective' | 'orthographic';
  readonly handedness: 'right' | 'left';
  readonly minDistance: number;
  readonly maxDistance: number | null;
  readonly minPitch: number;
  readonly maxPitch: number;
}

export interface SceneContext {
  /** CSS pixels, above 0. */
  readonly width: number;
  readonly height: number;
  readonly mount: ParentSpace;
  /** Cheap and loose. */
  readonly bounds: Bounds | null;
  /** Exact, at a cost that grows with the scene. */
  content(): Subject;
  /** Of what has changed since the last call, or null if nothing has. */
  changes(): Subject | null;
}

/** Where an unplaced camera looks from: to the right, above and in front, so that three faces of a box show, all unlike. */
const THREE_QUARTERS: Vec3 = [0.5, 0.55, 0.85];

export const hasLensSize = ({ width, height, frustum }: CameraSettings): boolean => !!(width ?? height ?? frustum);

export function stageOf({ up, minDistance, maxDistance, minPitch, maxPitch }: CameraSettings, around: SceneContext): Constraints {
  const { width, height, mount } = around;
  return { width, height, pole: mount.direction(up), minDistance, maxDistance: maxDistance ?? Infinity, minPitch, maxPitch };
}

/** A camera that stands on its target looks north. */
export function poseOf({ up, facing }: CameraSettings, position: Vec3, target: Vec3 | null): Pose {
  if (facing && !target) return lookAt(position, add(position, facing.back, -Math.max(Math.hypot(...position), 1)), facing.up);
  target ??= [0, 0, 0];
  const apart = distance(position, target) > Math.hypot(...position, 1) * 1e-11;
  return lookAt(position, apart ? target : add(position, compass(normalized(up)).front, -1), up);
}

/** The automatic fit. It changes only what the page left unwritten. */
export function framed(camera: Camera, written: CameraSettings, around: SceneContext): Camera {
  const stage = stageOf(written, around);
  const options = { keepLens: hasLensSize(written) };
  const how = written.target ? fitAboutTarget : fit;
  return constrain(fitLabelled(how, constrain(camera, stage), stage, around.content(), options), stage);
}

/** The camera as written, in world space. */
export function writtenCamera(written: CameraSettings, around: SceneContext): Camera {
  const { position, target, facing, near, far } = written;
  const orthographic = written.projection === 'orthographic';
  const pose = poseOf(written, position ?? add(target ?? [0, 0, 0], facing?.back ?? [0, 0, 1], 10), target);
  const local = { ...pose, lens: lensOf(written, false, 1), orthographic, leftHanded: written.handedness === 'left', near, far };
  const stage = stageOf(written, around);
  const world = around.mount.toWorld(position || facing ? local : lookFrom(local, normalized(written.up), THREE_QUARTERS));
  const camera = { ...world, lens: lensOf(written, orthographic, distanceOf(world)) };
  return position ? constrain(camera, stage) : framed(camera, written, around);
}
