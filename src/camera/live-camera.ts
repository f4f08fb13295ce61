// A live camera: what was written, what has moved it since, and the automatic fit. Writes take effect together, when next read,
// so their order does not matter and a half-written pose is never seen.
import { reachOfBounds } from '../math/boxes.js';
import { badClipPlane, type Camera, distanceOf, isUsable, viewOf } from './camera.js';
import { isInView } from './fit.js';
import { heightOfFov, lensOf, withProjection } from './lens.js';
import { constrain } from './moves.js';
import {
  autoFit,
  cameraFromSettings,
  type CameraSettings,
  constraintsOf,
  hasLensSize,
  poseOf,
  type SceneContext,
} from './settings.js';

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
  /** The last perspective lens's height, for the way back from orthographic. */
  #spread = 0;
  /** The size for which the automatic fit was made; empty while there is nothing to fit. */
  #fittedSize = '';

  /** Brings `camera` up to date. Returns what is wrong with freshly written values, if anything is. */
  update(settings: CameraSettings, context: SceneContext): string | undefined {
    const { changed } = this;
    const { parent, bounds } = context;
    const has = (field: keyof CameraSettings): boolean => changed.has(field);
    if (has('position') && !settings.position) this.manual = false;
    const restarts = !this.manual && (this.automatic || !settings.position) && (POSE_FIELDS.some(has) || LENS_FIELDS.some(has));
    this.automatic = !settings.position && !this.manual;
    let camera = restarts ? cameraFromSettings(settings, context) : changed.size ? this.#rewritten(settings, context) : null;
    if (this.automatic) {
      const size = bounds ? `${context.width} ${context.height}` : '';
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
    const problem = problemOf(settings, camera ?? this.camera, has);
    changed.clear();
    if (camera && !this.set(parent.toLocal(camera))) return 'its position or lens is out of range, so the view stays as it was';
    return problem;
  }

  /** False if the camera is out of range, and so not set. */
  set(camera: Camera): boolean {
    const usable = isUsable(camera);
    if (usable) this.camera = camera;
    return usable;
  }

  /** The camera with only the freshly written values changed, in world space. */
  #rewritten(settings: CameraSettings, context: SceneContext): Camera {
    const has = (field: keyof CameraSettings): boolean => this.changed.has(field);
    const local = this.camera;
    const position = (has('position') && settings.position) || local.position;
    const aimed = has('target') || has('facing') || (has('position') && (!this.manual || settings.facing));
    let camera = context.parent.toWorld({
      ...local,
      ...(POSE_FIELDS.some(has) && poseOf(settings, position, aimed ? settings.target : local.target)),
      leftHanded: has('handedness') ? settings.handedness === 'left' : local.leftHanded,
      near: has('near') ? settings.near : local.near,
      far: has('far') ? settings.far : local.far,
    });
    const orthographic = has('projection') ? settings.projection === 'orthographic' : camera.orthographic;
    if (!camera.orthographic) this.#spread = camera.lens.height;
    if (LENS_FIELDS.some(has) || (has('near') && !orthographic && hasLensSize(settings))) {
      camera = { ...camera, orthographic, lens: lensOf(settings, orthographic, distanceOf(camera)) };
    } else {
      camera = withProjection(camera, orthographic, this.#spread || heightOfFov(settings.fov));
    }
    return constrain(camera, constraintsOf(settings, context));
  }
}

/** Finds settings that are each valid, but not together. */
function problemOf(settings: CameraSettings, camera: Camera, has: (field: keyof CameraSettings) => boolean): string | undefined {
  const { minDistance, maxDistance, minPitch, maxPitch } = settings;
  const badPlane = (has('near') || has('far')) && badClipPlane(camera);
  if (badPlane) return `${badPlane.name}="${camera[badPlane.name]}": expected ${badPlane.expected}`;
  if ((has('minDistance') || has('maxDistance')) && minDistance > (maxDistance ?? Infinity)) {
    return `min-distance="${minDistance}": expected at most max-distance`;
  }
  if ((has('minPitch') || has('maxPitch')) && minPitch > maxPitch) return `min-pitch="${minPitch}": expected at most max-pitch`;
}
