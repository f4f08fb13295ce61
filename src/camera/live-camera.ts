// A live camera: what was written, what has moved it since, and the automatic fit. Writes take effect together, when next read,
// so their order does not matter and a half-written pose is never seen.
import { normalized } from '../math/affine.js';
import { reachOfBounds } from '../math/boxes.js';
import type { Bounds, Reach, Size, Vec3 } from '../math/types.js';
import { add, distance } from '../math/vectors.js';
import type { Camera, Constraints, Margins, Pose } from './camera.js';
import { badClipPlane, compass, distanceOf, isUsable, lookAt, viewOf } from './camera.js';
import { fit, fitAboutTarget, type FitContent, fitWithLabels, isInView } from './fit.js';
import { heightOfFov, lensOf, type LensSettings, withProjection } from './lens.js';
import { constrain, lookFrom, SIDES } from './moves.js';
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

/** What a camera needs to know of its scene, whose size is above 0. */
export interface SceneContext extends Size {
  readonly parent: ParentSpace;
  readonly margins?: Margins;
  /** It is shown with the controls of a map, which opens from above, with north up. */
  readonly isMap?: boolean;
  /** A loose bounding box of the scene, which is cheap to get. */
  readonly bounds: Bounds | null;
  /** The scene's exact extent, at a cost that grows with the scene. */
  content(): FitContent;
  /** The extent of what has changed since the last call, or null if nothing has. */
  changes(): FitContent | null;
}

/** Where an unplaced camera looks from: to the right, above and in front, so that three faces of a box show, all unlike. */
const THREE_QUARTERS: Vec3 = [0.5, 0.55, 0.85];

const hasLensSize = ({ width, height, frustum }: CameraSettings): boolean => !!(width ?? height ?? frustum);

export function constraintsOf(settings: CameraSettings, { width, height, margins, parent }: SceneContext): Constraints {
  const { up, minDistance, maxDistance, minPitch, maxPitch } = settings;
  return {
    width,
    height,
    margins,
    pole: parent.direction(up),
    minDistance,
    maxDistance: maxDistance ?? Infinity,
    minPitch,
    maxPitch,
  };
}

/** A camera that stands on its target looks north. */
function poseOf({ up, facing }: CameraSettings, position: Vec3, target: Vec3 | null): Pose {
  if (facing && !target) return lookAt(position, add(position, facing.back, -Math.max(Math.hypot(...position), 1)), facing.up);
  target ??= [0, 0, 0];
  const apart = distance(position, target) > Math.hypot(...position, 1) * 1e-11;
  return lookAt(position, apart ? target : add(position, compass(normalized(up)).front, -1), up);
}

/** The automatic fit. It changes only what the page left unwritten. */
function autoFit(camera: Camera, settings: CameraSettings, context: SceneContext): Camera {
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
  const leftHanded = settings.handedness === 'left';
  const local = { ...pose, lens: lensOf(settings, false, 1), orthographic, leftHanded, near, far };
  const side = context.isMap ? SIDES.top : THREE_QUARTERS;
  const world = context.parent.toWorld(position || facing ? local : lookFrom(local, normalized(settings.up), side));
  const camera = { ...world, lens: lensOf(settings, orthographic, distanceOf(world)) };
  return position ? constrain(camera, constraintsOf(settings, context)) : autoFit(camera, settings, context);
}

const POSE_FIELDS = ['position', 'target', 'up', 'facing'] as const;
const LENS_FIELDS = ['fov', 'aspect', 'width', 'height', 'frustum'] as const;

export class LiveCamera {
  /** In the parent's space. The initial value shows only if nothing written is usable. */
  camera: Camera = {
    position: [0, 0, 10],
    target: [0, 0, 0],
    up: [0, 1, 0],
    lens: { width: 1, height: 1, x: 0, y: 0, follows: 'width' },
    orthographic: false,
    leftHanded: false,
    near: null,
    far: null,
  };
  /** True from the first press or command, which ends the automatic fit. */
  manual = false;
  /** Whether the automatic fit was on at the last update. */
  automatic = true;
  /** The settings written since the last update, even if with the value that they had. */
  readonly changed = new Set<keyof CameraSettings>(['position']);
  readonly written = (field: keyof CameraSettings): boolean => this.changed.has(field);
  /** The last perspective lens's height, for the way back from orthographic. */
  #spread = 0;
  /** The size and margins for which the automatic fit was made; empty while there is nothing to fit. */
  #fittedSize = '';
  #wasMap?: boolean;

  /** Brings `camera` up to date. Returns what is wrong with freshly written values, if anything is. */
  update(settings: CameraSettings, context: SceneContext): string | undefined {
    const { changed, written } = this;
    const { parent, bounds } = context;
    if (written('position') && !settings.position) this.manual = false;
    if (context.isMap !== this.#wasMap && !this.manual && !settings.position) changed.add('up');
    this.#wasMap = context.isMap;
    const restarts =
      !this.manual && (this.automatic || !settings.position) && (POSE_FIELDS.some(written) || LENS_FIELDS.some(written));
    this.automatic = !settings.position && !this.manual;
    let camera = restarts ? cameraFromSettings(settings, context) : changed.size ? this.#rewritten(settings, context) : null;
    if (this.automatic) {
      const size = bounds ? `${context.width} ${context.height} ${context.margins}` : '';
      const changes = context.changes();
      if (bounds && !restarts && (changes || size !== this.#fittedSize)) {
        const now = camera ?? parent.toWorld(this.camera);
        const view = viewOf(now, constraintsOf(settings, context));
        const allInView = isInView(view, (...along) => reachOfBounds(bounds, ...along));
        const stays = size === this.#fittedSize && (allInView || isInView(view, changes!)) && !changes!.cutBy?.(view).length;
        if (!stays) camera = autoFit(now, settings, context);
      }
      this.#fittedSize = size;
    }
    const problem = problemOf(settings, camera ?? this.camera, written);
    changed.clear();
    if (camera && !this.set(parent.toLocal(camera))) return 'its position or lens is out of range, so the view stays as it was';
    return problem;
  }

  /** Has the automatic fit, if it is on, made again even though all is in view. */
  refit(): void {
    this.#fittedSize = '';
  }

  /** False if the camera is out of range, and so not set. */
  set(camera: Camera): boolean {
    const usable = isUsable(camera);
    if (usable) this.camera = camera;
    return usable;
  }

  /** The camera with only the freshly written values changed, in world space. */
  #rewritten(settings: CameraSettings, context: SceneContext): Camera {
    const { written, camera: local } = this;
    const position = (written('position') && settings.position) || local.position;
    const aimed = written('target') || written('facing') || (written('position') && (!this.manual || settings.facing));
    let camera = context.parent.toWorld({
      ...local,
      ...(POSE_FIELDS.some(written) && poseOf(settings, position, aimed ? settings.target : local.target)),
      leftHanded: written('handedness') ? settings.handedness === 'left' : local.leftHanded,
      near: written('near') ? settings.near : local.near,
      far: written('far') ? settings.far : local.far,
    });
    const orthographic = written('projection') ? settings.projection === 'orthographic' : camera.orthographic;
    if (!camera.orthographic) this.#spread = camera.lens.height;
    if (LENS_FIELDS.some(written) || (written('near') && !orthographic && hasLensSize(settings))) {
      camera = { ...camera, orthographic, lens: lensOf(settings, orthographic, distanceOf(camera)) };
    } else {
      camera = withProjection(camera, orthographic, this.#spread || heightOfFov(settings.fov));
    }
    return constrain(camera, constraintsOf(settings, context));
  }
}

/** Finds settings that are each valid, but not together. */
function problemOf(settings: CameraSettings, camera: Camera, written: LiveCamera['written']): string | undefined {
  const { minDistance, maxDistance, minPitch, maxPitch } = settings;
  const badPlane = (written('near') || written('far')) && badClipPlane(camera);
  if (badPlane) return `${badPlane.name}="${camera[badPlane.name]}": expected ${badPlane.expected}`;
  if ((written('minDistance') || written('maxDistance')) && minDistance > (maxDistance ?? Infinity)) {
    return `min-distance="${minDistance}": expected at most max-distance`;
  }
  if ((written('minPitch') || written('maxPitch')) && minPitch > maxPitch)
    return `min-pitch="${minPitch}": expected at most max-pitch`;
}
