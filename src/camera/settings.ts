// Makes a camera from the values that a page has written.
import { normalized } from '../math/affine.js';
import type { Bounds, Reach, Vec3 } from '../math/types.js';
import { add, distance } from '../math/vectors.js';
import { compass, distanceOf, lookAt, type Camera, type Constraints, type Pose } from './camera.js';
import { fitWithLabels, type FitContent } from './fit-labels.js';
import { fit, fitAboutTarget } from './fit.js';
import { lensOf, type LensSettings } from './lens.js';
import { constrain, lookFrom } from './moves.js';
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

/** What a camera needs to know of its scene. */
export interface SceneContext {
  /** CSS pixels, above 0. */
  readonly width: number;
  readonly height: number;
  readonly parent: ParentSpace;
  /** A loose bounding box of the scene, which is cheap to get. */
  readonly bounds: Bounds | null;
  /** The scene's exact extent, at a cost that grows with the scene. */
  content(): FitContent;
  /** The extent of what has changed since the last call, or null if nothing has. */
  changes(): FitContent | null;
}

/** Where an unplaced camera looks from: to the right, above and in front, so that three faces of a box show, all unlike. */
const THREE_QUARTERS: Vec3 = [0.5, 0.55, 0.85];

export const hasLensSize = ({ width, height, frustum }: CameraSettings): boolean => !!(width ?? height ?? frustum);

export function constraintsOf(
  { up, minDistance, maxDistance, minPitch, maxPitch }: CameraSettings,
  context: SceneContext,
): Constraints {
  const { width, height, parent } = context;
  return { width, height, pole: parent.direction(up), minDistance, maxDistance: maxDistance ?? Infinity, minPitch, maxPitch };
}

/** A camera that stands on its target looks north. */
export function poseOf({ up, facing }: CameraSettings, position: Vec3, target: Vec3 | null): Pose {
  if (facing && !target) return lookAt(position, add(position, facing.back, -Math.max(Math.hypot(...position), 1)), facing.up);
  target ??= [0, 0, 0];
  const apart = distance(position, target) > Math.hypot(...position, 1) * 1e-11;
  return lookAt(position, apart ? target : add(position, compass(normalized(up)).front, -1), up);
}

/** The automatic fit. It changes only what the page left unwritten. */
export function autoFit(camera: Camera, settings: CameraSettings, context: SceneContext): Camera {
  const constraints = constraintsOf(settings, context);
  const options = { keepLens: hasLensSize(settings) };
  const start = constrain(camera, constraints);
  const fitTo = (reach: Reach): Camera => (settings.target ? fitAboutTarget : fit)(start, constraints, reach, options);
  return constrain(fitWithLabels(context.content(), constraints, fitTo), constraints);
}

/** The camera as written, in world space. */
export function cameraFromSettings(settings: CameraSettings, context: SceneContext): Camera {
  const { position, target, facing, near, far } = settings;
  const orthographic = settings.projection === 'orthographic';
  const pose = poseOf(settings, position ?? add(target ?? [0, 0, 0], facing?.back ?? [0, 0, 1], 10), target);
  const local = {
    ...pose,
    lens: lensOf(settings, false, 1),
    orthographic,
    leftHanded: settings.handedness === 'left',
    near,
    far,
  };
  const constraints = constraintsOf(settings, context);
  const world = context.parent.toWorld(position || facing ? local : lookFrom(local, normalized(settings.up), THREE_QUARTERS));
  const camera = { ...world, lens: lensOf(settings, orthographic, distanceOf(world)) };
  return position ? constrain(camera, constraints) : autoFit(camera, settings, context);
}
