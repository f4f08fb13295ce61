// Moves one camera through time: commands, their animation, the controls' easing, and `d3-camerachange`.
import type { CameraPath } from '../../src/camera/blend.js';
import { type Camera, type Constraints, viewOf } from '../../src/camera/camera.js';
import { easedShare } from '../../src/camera/gestures.js';
import { type CameraSettings, constraintsOf, LiveCamera, type SceneContext } from '../../src/camera/live-camera.js';
import { constrain } from '../../src/camera/moves.js';
import { type ParentSpace, WORLD } from '../../src/camera/parent-space.js';
import type { View } from '../../src/camera/view.js';
import type { Size } from '../../src/math/types.js';
import { clamp } from '../../src/math/vectors.js';
import { emit, reportError } from '../core/announce.js';
import type { SceneCamera, SceneHost } from '../core/host.js';
import { SIMULATED_DOM } from '../core/simulated-dom.js';
import type { SceneView } from '../scene/view.js';
import { CameraRow, DEFAULT_SIZE, NO_SCENE } from './row.js';

export type ChangeSource = 'user' | 'script';

/** A camera as it stands, in world space, with all that a move needs. */
export interface CameraState {
  readonly camera: Camera;
  readonly constraints: Constraints;
  readonly settings: CameraSettings;
  readonly context: SceneContext;
}

/** Makes a share, from 0 to 1, of a whole move. */
export type Move = (camera: Camera, constraints: Constraints, share: number) => Camera;

/** A scene that is off screen draws no frames; this long after a transition is due, a timer ends it. */
const OVERDUE_MS = 100;
/** Easing ends when this share of the move is left. */
const SETTLED = 0.005;

export const prefersReducedMotion = (): boolean => SIMULATED_DOM || matchMedia('(prefers-reduced-motion: reduce)').matches;

/** Most frames keep the camera or move its position, and so need no closer look. */
const differ = (a: Camera, b: Camera): boolean =>
  a !== b && (a.position[0] !== b.position[0] || JSON.stringify(a) !== JSON.stringify(b));

export class CameraDriver {
  readonly live = new LiveCamera();
  /** The user has zoomed or panned since the page last chose the target, which may now be far from what is in view. */
  strayed = false;
  /** The user's moves that are still easing out. Each runs once a frame until it takes itself off. */
  readonly #easings = new Set<(time: number) => void>();
  #row?: CameraRow;
  #transition?: { step(time: number): void; stop(): void };
  /** Who has moved the camera since the last frame. */
  #source?: ChangeSource;
  #announced?: Camera;
  #beforePress?: { state: CameraState; camera: Camera; manual: boolean };
  #cached?: { version: number; view: View; camera: Camera };

  constructor(
    readonly element: SceneCamera,
    readonly settings: () => CameraSettings,
  ) {}

  enter(host: SceneHost, row: number): void {
    this.#row = new CameraRow(host.store, row);
    this.dropView();
    host.beforeFrame.add(this.#beforeFrame);
    host.afterFrame.add(this.#afterFrame);
  }

  leave(host: SceneHost): void {
    this.#stop();
    this.#row!.stopWatching();
    this.#row = undefined;
    host.beforeFrame.delete(this.#beforeFrame);
    host.afterFrame.delete(this.#afterFrame);
  }

  /** With `placesRow`, the camera's own row is brought up to date even if it has no children. */
  now(given?: Size, placesRow = false): CameraState {
    const { live, element } = this;
    element.sceneHost?.flush();
    const row = this.#row;
    const shownIn = this.#shownIn;
    const size = given ?? shownIn?.size;
    const isMap = shownIn?.element.parsed.controls === 'map';
    let context = row?.sceneContext(size?.width && size.height ? size : DEFAULT_SIZE, isMap, !shownIn?.id) ?? NO_SCENE;
    const settings = this.settings();
    const before = live.camera;
    const problem = live.update(settings, context);
    if (live.camera !== before) this.dropView();
    // The automatic fit moves it with no write, which the other views through it would not hear of.
    if (live.camera !== before && element.sceneHost?.changes) element.requestFrame();
    if (problem) reportError(element, problem);
    if (!live.automatic) row?.stopWatching();
    const constraints = constraintsOf(settings, context);
    // Moving the row wakes every watcher of the store, so it moves only when something depends on it.
    const clamps = element.parsed.clamp;
    if (row && (placesRow || clamps || row.isClamped || row.hasChildren)) {
      row.place(live.camera, constraints, clamps);
      context = { ...context, parent: row.parent };
    }
    return { camera: context.parent.toWorld(live.camera), constraints, settings, context };
  }

  get parent(): ParentSpace {
    return this.#row?.parent ?? WORLD;
  }

  /** The view whose shape its commands and its automatic fit take. */
  get #shownIn(): SceneView | undefined {
    return this.element.sceneHost?.viewThrough(this.element);
  }

  /** Every pick and projection starts here, so the answer is kept until something changes. */
  view(size = this.#shownIn?.size ?? DEFAULT_SIZE, shownIn = this.#shownIn): View {
    const store = this.element.sceneHost?.flush();
    const cached = this.#cached;
    const id = shownIn?.id;
    const sameView = cached?.view.width === size.width && cached.view.height === size.height && cached.view.id === id;
    if (sameView && cached.version === store?.version) return cached.view;
    // Views that share a camera must not take turns to fit it.
    const fits = shownIn === this.#shownIn;
    const { camera, constraints, context } = this.now(fits ? size : undefined);
    const view = { ...viewOf(camera, fits ? constraints : { ...constraints, ...size }, context.bounds, !!store?.backdrops), id };
    return (this.#cached = { version: store?.version ?? -1, camera, view }).view;
  }

  dropView(): void {
    this.#cached = undefined;
  }

  /** A write ends an animation. The user's easing goes on unless it is to the position. */
  settingChanged(field: keyof CameraSettings): void {
    if (field === 'position') this.#easings.clear();
    if (field === 'position' || field === 'target') this.strayed = false;
    this.#transition?.stop();
    this.dropView();
    this.live.changed.add(field);
    this.#source = 'script';
    this.#beforePress = undefined;
  }

  /** A press ends easing and, once there is content, the automatic fit. */
  press(): void {
    this.#easings.clear();
    const state = this.now();
    this.#beforePress = { state, camera: this.live.camera, manual: this.live.manual };
    if (state.context.bounds) this.live.manual = true;
  }

  /** Undoes the last press and the drag after it, unless a script has moved the camera since. */
  undoPress(): void {
    const before = this.#beforePress;
    if (!before) return;
    if (this.live.camera !== before.camera) this.#put(before.state.camera, before.state, 'user');
    this.live.manual = before.manual;
  }

  #stop(): void {
    this.#transition?.stop();
    this.#easings.clear();
  }

  #put(camera: Camera, { constraints, context }: CameraState, source: ChangeSource): void {
    this.live.set(context.parent.toLocal(constrain(camera, constraints)));
    this.dropView();
    this.#source = source;
    if (source === 'script') this.#beforePress = undefined;
    this.element.requestFrame();
  }

  /** A move by the user, at once. */
  moveByUser(move: Move, share = 1): void {
    this.#transition?.stop();
    const now = this.now();
    if (now.context.bounds) this.live.manual = true;
    this.#put(move(now.camera, now.constraints, share), now, 'user');
  }

  /** A move by the user that eases out. */
  ease(move: Move): void {
    // Starting a frame ago shows the response in the very next one.
    const start = performance.now() - 16;
    let done = 0;
    const step = (time: number): void => {
      const eased = Math.max(easedShare(time - start), done);
      const share = eased > 1 - SETTLED ? 1 : eased;
      if (share === 1) this.#easings.delete(step);
      this.moveByUser(move, share - done);
      done = share;
    };
    this.#easings.add(step);
    step(prefersReducedMotion() ? Infinity : start + 16);
  }

  /** Follows a path that starts at `from`. Resolves when it arrives or is interrupted. */
  animate(path: CameraPath, from: CameraState, duration: number, source: ChangeSource, arrived: () => void): Promise<void> {
    this.#stop();
    this.live.manual = true;
    return new Promise((resolve) => {
      let start = Number.MAX_VALUE;
      let timer = 0;
      const stop = (): void => {
        clearTimeout(timer);
        this.#transition = undefined;
        resolve();
      };
      const step = (time: number): void => {
        const t = time < start + duration ? clamp((time - start) / duration, 0, 1) : 1;
        this.#put(path(t * t * (3 - 2 * t)), from, source);
        if (t < 1) return;
        stop();
        arrived();
      };
      if (!duration || !this.#row || prefersReducedMotion()) return step(Infinity);
      this.#transition = { step, stop };
      start = performance.now();
      timer = window.setTimeout(step, Math.min(duration + OVERDUE_MS, 2 ** 31 - 1), Infinity);
      this.element.requestFrame();
    });
  }

  readonly #beforeFrame = (time: number): boolean => {
    this.#transition?.step(time);
    for (const ease of this.#easings) ease(time);
    if (this.#row!.hasChildren) this.now();
    return !!this.#transition || this.#easings.size > 0;
  };

  readonly #afterFrame = (view: View, shownIn: SceneView): void => {
    const source = this.#source;
    const announced = this.#announced;
    if (!source && shownIn.camera !== this.element) return;
    this.#source = undefined;
    this.#announced = this.#cached?.view === view ? this.#cached.camera : this.now().camera;
    // The first picture is no change, unless a command or the user made it.
    const changed = announced ? differ(announced, this.#announced) : this.live.manual;
    if (changed) emit(this.element, 'd3-camerachange', { source: source ?? 'script' });
  };
}
