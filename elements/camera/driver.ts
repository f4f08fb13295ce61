// Moves one camera through time: commands, their animation, the controls' easing, and the event that tells of it.
import { type Camera, type Constraints, viewOf } from '../../src/camera/camera.js';
import { LiveCamera } from '../../src/camera/live-camera.js';
import { constrain } from '../../src/camera/moves.js';
import { type ParentSpace, WORLD } from '../../src/camera/parent-space.js';
import type { CameraPath } from '../../src/camera/path.js';
import { type CameraSettings, type SceneContext, stageOf } from '../../src/camera/settings.js';
import type { View } from '../../src/camera/view.js';
import { clamp } from '../../src/math/vectors.js';
import { emit, reportError } from '../core/announce.js';
import { catchUp } from '../core/attributes.js';
import type { SceneHost } from '../core/host.js';
import type { D3Node } from '../core/node.js';
import { CameraRow, NO_SIZE, NOWHERE, type Size } from './row.js';

export type ChangeSource = 'user' | 'script';

/** A camera as it stands, in world space, with all that a move needs. */
export interface CameraState {
  readonly camera: Camera;
  readonly stage: Constraints;
  readonly written: CameraSettings;
  readonly around: SceneContext;
}

export type Move = (camera: Camera, stage: Constraints) => Camera;

interface Flight {
  step(time: number): void;
  stop(): void;
}

/** A scene that is off screen draws no frames; this long after a flight is due, a timer ends it. */
const OVERDUE_MS = 100;

export const prefersReducedMotion = (): boolean => matchMedia('(prefers-reduced-motion: reduce)').matches;

/** Most frames keep the camera or move its position, and so need no closer look. */
const differ = (a: Camera, b: Camera): boolean =>
  a !== b && (a.position[0] !== b.position[0] || JSON.stringify(a) !== JSON.stringify(b));

export class CameraDriver {
  readonly rig = new LiveCamera();
  /** The user's moves that are still easing out. Each runs once a frame until it takes itself off. */
  readonly glides = new Set<(time: number) => void>();
  #seat?: CameraRow;
  #flight?: Flight;
  /** Who has moved the camera since the last frame. */
  #source?: ChangeSource;
  #announced?: Camera;
  #kept?: { version: number; view: View; camera: Camera };
  readonly #element: D3Node;
  readonly #written: () => CameraSettings;

  constructor(element: D3Node, written: () => CameraSettings) {
    this.#element = element;
    this.#written = written;
  }

  enter(host: SceneHost, row: number): void {
    this.#seat = new CameraRow(host.store, row);
    this.dropView();
    host.beforeFrame.add(this.#beforeFrame);
    host.afterFrame.add(this.#afterFrame);
  }

  leave(host: SceneHost): void {
    this.#stop();
    this.#seat!.stopWatching();
    this.#seat = undefined;
    host.beforeFrame.delete(this.#beforeFrame);
    host.afterFrame.delete(this.#afterFrame);
  }

  /** With `carries`, the camera's own row is brought up to date even if nothing rides on it. */
  now(given?: Size, carries = false): CameraState {
    const { rig } = this;
    const element = this.#element;
    catchUp(element);
    element.sceneHost?.flush();
    const seat = this.#seat;
    const size = given ?? element.sceneHost?.size;
    let around = seat?.surroundings(size?.width && size.height ? size : NO_SIZE) ?? NOWHERE;
    const written = this.#written();
    const before = rig.camera;
    const problem = rig.update(written, around);
    if (rig.camera !== before) this.dropView();
    if (problem) reportError(element, problem);
    if (!rig.automatic) seat?.stopWatching();
    const stage = stageOf(written, around);
    // An idle row would tell everything that watches the store of each move.
    const clamps = element.values.clamp;
    if (seat && (carries || clamps || seat.isClamped || seat.hasRiders)) {
      seat.carry(rig.camera, stage, clamps);
      around = { ...around, mount: seat.mount };
    }
    return { camera: around.mount.toWorld(rig.camera), stage, written, around };
  }

  get mount(): ParentSpace {
    return this.#seat?.mount ?? WORLD;
  }

  /** Every pick and projection starts here, so the answer is kept until something changes. */
  view(size = this.#element.sceneHost?.size ?? NO_SIZE): View {
    const store = this.#element.sceneHost?.flush();
    const kept = this.#kept;
    const sameSize = kept?.view.width === size.width && kept.view.height === size.height;
    if (sameSize && kept.version === store?.version) return kept.view;
    const { camera, stage, around } = this.now(size);
    return (this.#kept = { version: store?.version ?? -1, camera, view: viewOf(camera, stage, around.bounds) }).view;
  }

  dropView(): void {
    this.#kept = undefined;
  }

  /** A write ends an animation. The user's easing goes on unless it is to the position. */
  wrote(field: keyof CameraSettings): void {
    if (field === 'position') this.glides.clear();
    this.#flight?.stop();
    this.dropView();
    this.rig.fresh.add(field);
    this.#source = 'script';
  }

  /** A press holds the view where it is. One on an empty scene leaves the fit for the content that is still to come. */
  press(): void {
    this.glides.clear();
    if (this.now().around.bounds) this.rig.taken = true;
  }

  #stop(): void {
    this.#flight?.stop();
    this.glides.clear();
  }

  #put(camera: Camera, { stage, around }: CameraState, source: ChangeSource): void {
    this.rig.set(around.mount.toLocal(constrain(camera, stage)));
    this.dropView();
    this.#source = source;
    this.#element.requestFrame();
  }

  /** A move by the user, at once. */
  steer(move: Move): void {
    this.#flight?.stop();
    const now = this.now();
    if (now.around.bounds) this.rig.taken = true;
    this.#put(move(now.camera, now.stage), now, 'user');
  }

  /** Follows a path that starts at `from`. Resolves when it arrives or is interrupted. */
  fly(path: CameraPath, from: CameraState, duration: number, source: ChangeSource, arrived?: () => void): Promise<void> {
    this.#stop();
    this.rig.taken = true;
    return new Promise((resolve) => {
      let start = Number.MAX_VALUE;
      let timer = 0;
      const stop = (): void => {
        clearTimeout(timer);
        this.#flight = undefined;
        resolve();
      };
      const step = (time: number): void => {
        const moment = time < start + duration ? clamp((time - start) / duration, 0, 1) : 1;
        this.#put(path(moment * moment * (3 - 2 * moment)), from, source);
        if (moment < 1) return;
        stop();
        arrived?.();
      };
      if (!duration || !this.#seat || prefersReducedMotion()) return step(Infinity);
      this.#flight = { step, stop };
      start = performance.now();
      timer = window.setTimeout(step, Math.min(duration + OVERDUE_MS, 2 ** 31 - 1), Infinity);
      this.#element.requestFrame();
    });
  }

  readonly #beforeFrame = (time: number): boolean => {
    this.#flight?.step(time);
    for (const glide of this.glides) glide(time);
    if (this.#seat!.hasRiders) this.now();
    return !!this.#flight || this.glides.size > 0;
  };

  readonly #afterFrame = (view: View): void => {
    const source = this.#source;
    const announced = this.#announced;
    if (!source && this.#element.sceneHost!.camera !== this.#element) return;
    this.#source = undefined;
    this.#announced = this.#kept?.view === view ? this.#kept.camera : this.now(view).camera;
    // The first picture is no change, unless a command or the user made it.
    const changed = announced ? differ(announced, this.#announced) : this.rig.taken;
    if (changed) emit(this.#element, 'd3-camerachange', { source: source ?? 'script' });
  };
}
