// A live camera: what was written, what has moved it since, and the automatic fit. Writes take effect together, when next read,
// so their order does not matter and a half-written pose is never seen.
import { reachOfBounds } from '../math/boxes.js';
import { type Camera, distanceOf, isUsable, viewOf } from './camera.js';
import { holds } from './fit.js';
import { lensOf, spreadOf, withProjection } from './lens.js';
import { constrain } from './moves.js';
import { type CameraSettings, framed, hasLensSize, poseOf, type SceneContext, stageOf, writtenCamera } from './settings.js';

const POSE_FIELDS = ['position', 'target', 'up', 'facing'] as const;
const LENS_FIELDS = ['fov', 'aspect', 'width', 'height', 'frustum'] as const;

export class LiveCamera {
  /** In the mount's space. This first one is seen only if nothing written is usable. */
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
  taken = false;
  /** Whether the last read left the fit to the camera. The first read, like those, starts from what is written. */
  automatic = true;
  /** What has been written since the last read, even if with the value it had. */
  readonly fresh = new Set<keyof CameraSettings>(['position']);
  /** The last perspective lens's height, for the way back from orthographic. */
  #spread = 0;
  /** The size for which the automatic fit was made; empty while there is nothing to fit. */
  #fittedSize = '';

  /** Brings `camera` up to date. Returns what is wrong with freshly written values, if anything is. */
  update(written: CameraSettings, around: SceneContext): string | undefined {
    const { fresh } = this;
    const { mount, bounds } = around;
    const has = (field: keyof CameraSettings): boolean => fresh.has(field);
    if (has('position') && !written.position) this.taken = false;
    const restarts = !this.taken && (this.automatic || !written.position) && (POSE_FIELDS.some(has) || LENS_FIELDS.some(has));
    this.automatic = !written.position && !this.taken;
    let camera = restarts ? writtenCamera(written, around) : fresh.size ? this.#rewritten(written, around) : null;
    if (this.automatic) {
      const size = bounds ? `${around.width} ${around.height}` : '';
      const changes = around.changes();
      if (bounds && !restarts && (changes || size !== this.#fittedSize)) {
        const now = camera ?? mount.toWorld(this.camera);
        const view = viewOf(now, stageOf(written, around));
        const allInView = holds(view, (...along) => reachOfBounds(bounds, ...along));
        const stays = size === this.#fittedSize && (allInView || holds(view, changes!)) && !changes!.cutBy?.(view).length;
        if (!stays) camera = framed(now, written, around);
      }
      this.#fittedSize = size;
    }
    const problem = problemOf(written, has);
    fresh.clear();
    if (camera && !this.set(mount.toLocal(camera))) return 'its position or lens is out of range, so the view stays as it was';
    return problem;
  }

  /** False if the camera is out of range, and so not set. */
  set(camera: Camera): boolean {
    const usable = isUsable(camera);
    if (usable) this.camera = camera;
    return usable;
  }

  /** The camera with only the freshly written values changed, in world space. */
  #rewritten(written: CameraSettings, around: SceneContext): Camera {
    const has = (field: keyof CameraSettings): boolean => this.fresh.has(field);
    const local = this.camera;
    const position = (has('position') && written.position) || local.position;
    const aimed = has('target') || has('facing') || (has('position') && (!this.taken || written.facing));
    let camera = around.mount.toWorld({
      ...local,
      ...(POSE_FIELDS.some(has) && poseOf(written, position, aimed ? written.target : local.target)),
      leftHanded: has('handedness') ? written.handedness === 'left' : local.leftHanded,
      near: has('near') ? written.near : local.near,
      far: has('far') ? written.far : local.far,
    });
    const orthographic = has('projection') ? written.projection === 'orthographic' : camera.orthographic;
    if (!camera.orthographic) this.#spread = camera.lens.height;
    if (LENS_FIELDS.some(has) || (has('near') && !orthographic && hasLensSize(written))) {
      camera = { ...camera, orthographic, lens: lensOf(written, orthographic, distanceOf(camera)) };
    } else {
      camera = withProjection(camera, orthographic, this.#spread || spreadOf(written.fov));
    }
    return constrain(camera, stageOf(written, around));
  }
}

/** Values that are each fine, but not together. */
function problemOf(written: CameraSettings, has: (field: keyof CameraSettings) => boolean): string | undefined {
  const { near, far, projection, minDistance, maxDistance, minPitch, maxPitch } = written;
  const clips = has('near') || has('far');
  if (clips && (near ?? 1) <= 0 && projection === 'perspective') return `near="${near}": expected above 0 in perspective`;
  if (clips && (far ?? Infinity) <= (near ?? 0)) return `far="${far}": expected more than near`;
  if ((has('minDistance') || has('maxDistance')) && minDistance > (maxDistance ?? Infinity)) {
    return `min-distance="${minDistance}": expected at most max-distance`;
  }
  if ((has('minPitch') || has('maxPitch')) && minPitch > maxPitch) return `min-pitch="${minPitch}": expected at most max-pitch`;
}
