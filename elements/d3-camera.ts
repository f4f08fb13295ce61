import { type Options, read } from '../src/camera/arguments.js';
import { blend, type CameraPath } from '../src/camera/blend.js';
import { COMMANDS } from '../src/camera/commands.js';
import { lensOf } from '../src/camera/lens.js';
import { cameraFromSettings, type CameraSettings } from '../src/camera/live-camera.js';
import type { Side } from '../src/camera/moves.js';
import { readView, type SavedView, saveView } from '../src/camera/saved-view.js';
import { clipFromEye, project, rayThrough } from '../src/camera/view.js';
import { AFFINE, normalized, toMatrix } from '../src/math/affine.js';
import type { Ray, Rect, Vec3 } from '../src/math/types.js';
import { dot, scale } from '../src/math/vectors.js';
import { messageOf } from '../src/message.js';
import { TRANSFORM } from '../src/scene/changes.js';
import { nonNegative, number, vector3 } from '../src/values/kinds.js';
import { cameraAttributes } from './camera/attributes.js';
import { runButtonCommand } from './camera/buttons.js';
import { CameraDriver, type CameraState, type ChangeSource } from './camera/driver.js';
import { reachOfTargets } from './camera/fit-targets.js';
import { LIVE } from './camera/live.js';
import { reportError } from './core/announce.js';
import { define, withAttributes } from './core/attributes.js';
import type { SceneHost } from './core/host.js';
import { D3Node } from './core/node.js';

export interface CommandOptions {
  /** In ms. Default 0: done on return. */
  readonly duration?: number;
}

type With<More> = CommandOptions & Readonly<Partial<More>>;
type FitTargets = Element | Iterable<Element> | string;
type CommandName = keyof typeof COMMANDS | 'setView' | 'reset';
type Numbers = ArrayLike<number> | string;

const written = new Float64Array(AFFINE);
const ROTATIONS = ['rotation', 'quaternion', 'matrix'];
/** These choose a target. */
const AIMING = ['fit', 'setView', 'reset'];
const ONE_OBJECT = ['rotate', 'zoomToRegion', 'setView'];

const isOptions = (value: unknown): value is Options =>
  !!value && typeof value === 'object' && !('nodeType' in value) && !(Symbol.iterator in value);

/** A point of view. Without a `position` it fits the scene. */
export class D3Camera extends withAttributes(D3Node, cameraAttributes) {
  static {
    for (const name in LIVE) {
      Object.defineProperty(this.prototype, name, {
        ...Object.getOwnPropertyDescriptor(Object.getPrototypeOf(this.prototype), name),
        get(this: D3Camera): unknown {
          const now = this.driver.now();
          const value = LIVE[name](this.driver.live.camera, now);
          return Array.isArray(value) ? Object.freeze([...value]) : value;
        },
      });
    }
  }

  /** @internal */
  readonly driver: CameraDriver = new CameraDriver(this, () => (this.#settings ??= this.#readSettings()));
  #settings?: CameraSettings;

  constructor() {
    super();
    const run = ({ command, source }: CommandEvent): void => runButtonCommand(this, command, source);
    this.addEventListener('command', run as EventListener);
  }

  /** @internal */
  override enter(host: SceneHost, row: number): void {
    super.enter(host, row);
    host.cameras.add(this);
    this.driver.enter(host, row);
  }

  /** @internal */
  override leave(): void {
    this.driver.leave(this.sceneHost!);
    this.sceneHost!.cameras.delete(this);
    super.leave();
  }

  /** @internal */
  override invalidate(bits: number, name = ''): void {
    // The row follows the live view, not the written transform.
    super.invalidate(bits & ~TRANSFORM, name);
    this.#settings = undefined;
    if (name === 'active') this.sceneHost?.requestFrame();
    else this.requestFrame();
    if (name === 'matrix') this.driver.settingChanged('position');
    if (name === 'clamp') this.driver.dropView();
    if (ROTATIONS.includes(name)) this.driver.settingChanged('facing');
    else if (name in cameraAttributes && name !== 'active') this.driver.settingChanged(name as keyof CameraSettings);
  }

  /** A camera's row shows nothing, so its changes concern only the views through it. @internal */
  override dequeue(host: SceneHost): number {
    super.dequeue(host);
    return 0;
  }

  /** @internal */
  override requestFrame(): void {
    const host = this.sceneHost;
    if (!host) return;
    const views = host.views.size > 1 ? [...host.views].filter((view) => view.camera === this) : [];
    // One that no view shows still needs a frame, for its `d3-camerachange`.
    for (const view of views.length ? views : [host.main]) view.requestFrame();
    host.wake();
  }

  #readSettings(): CameraSettings {
    this.writeTransform(written, 0);
    const column = (at: number): Vec3 => [written[at], written[at + 1], written[at + 2]];
    const fields = Object.keys(cameraAttributes).map((name) => [name, this.parsed[name as keyof typeof cameraAttributes]]);
    return {
      ...Object.fromEntries(fields),
      position: this.isSet('position') || this.isSet('matrix') ? column(9) : null,
      target: this.isSet('target') ? this.parsed.target : null,
      facing: ROTATIONS.some((name) => this.isSet(name)) ? { back: normalized(column(6)), up: normalized(column(3)) } : null,
    };
  }

  /** @internal */
  protected override get worldAffine(): Float64Array {
    this.driver.now(undefined, true);
    return super.worldAffine;
  }

  /** @internal */
  get pole(): Vec3 {
    return this.driver.parent.direction(this.parsed.up);
  }

  /** Runs a command by name. Its options are the last argument, however many before it were left out. @internal */
  async perform(name: CommandName, given: unknown[], source: ChangeSource = 'script'): Promise<void> {
    const { driver } = this;
    const now = driver.now();
    const last = given.findLastIndex((value) => value !== undefined);
    const hasOptions = isOptions(given[last]) && (last > 0 || !ONE_OBJECT.includes(name));
    const [values, options]: [unknown[], Options] = hasOptions ? [given.slice(0, last), given[last] as Options] : [given, {}];
    let path: CameraPath;
    let duration: number;
    try {
      duration = read('duration', nonNegative, options.duration ?? 0);
      path = this.#pathOf(name, now, values, options);
    } catch (error) {
      throw new TypeError(`${name}(): ${messageOf(error)}`, { cause: error });
    }
    if (AIMING.includes(name)) driver.strayed = false;
    return driver.animate(path, now, duration, source, () => (driver.live.manual = name !== 'reset'));
  }

  #pathOf(name: CommandName, now: CameraState, values: unknown[], options: Options): CameraPath {
    const { camera, constraints, settings, context } = now;
    const [first] = values;
    if (name === 'reset') return blend(camera, cameraFromSettings(settings, context), constraints);
    if (name === 'setView') return blend(camera, context.parent.toWorld(readView(first, this.driver.live.camera)), constraints);
    if (name !== 'fit') return COMMANDS[name](camera, constraints, values, options);
    const content = first == null ? context.content() : reachOfTargets(this, first);
    return COMMANDS.fit(camera, constraints, [content, lensOf(settings, true, 1)], options);
  }

  /** The lens magnifies by `factor` (by `y` vertically), about the pixel `at` or the centre. @public */
  zoom(factor: number, options?: With<{ y: number; at: Numbers | { x: number; y: number } }>): Promise<void> {
    return this.perform('zoom', [factor, options]);
  }

  /** Divides the distance to the target by `factor`. @public */
  dolly(factor: number, options?: CommandOptions): Promise<void> {
    return this.perform('dolly', [factor, options]);
  }

  /** What is at the target's depth moves that many pixels right and down. @public */
  pan(dx: number, dy: number, options?: CommandOptions): Promise<void> {
    return this.perform('pan', [dx, dy, options]);
  }

  /** Position and target move along the camera's own axes, in world units. @public */
  move(right: number, up: number, forward: number, options?: CommandOptions): Promise<void> {
    return this.perform('move', [right, up, forward, options]);
  }

  /** The position goes right and up round the target; with `free`, about the camera's own axes and through the poles. @public */
  orbit(yaw: number, pitch: number, options?: With<{ free: boolean }>): Promise<void> {
    return this.perform('orbit', [yaw, pitch, options]);
  }

  /** Looks right and up from where it stands. @public */
  turn(yaw: number, pitch: number, options?: With<{ free: boolean }>): Promise<void> {
    return this.perform('turn', [yaw, pitch, options]);
  }

  /** Turns clockwise about its line of sight. @public */
  roll(angle: number, options?: CommandOptions): Promise<void> {
    return this.perform('roll', [angle, options]);
  }

  /** Any rotation, as x y z w in world space, about its target or its position. @public */
  rotate(quaternion: Numbers, options?: With<{ about: 'target' | 'position' }>): Promise<void> {
    return this.perform('rotate', [quaternion, options]);
  }

  /** That rectangle of pixels is centred and fills the view on one axis; on both with `stretch`. @public */
  zoomToRegion(region: Rect, options?: With<{ stretch: boolean }>): Promise<void> {
    return this.perform('zoomToRegion', [region, options]);
  }

  /** Frames an element, a list, what a selector finds or the whole scene, from the same direction or the side `from`. @public */
  fit(elements?: FitTargets | null, options?: With<{ padding: number; stretch: boolean; from: Side }>): Promise<void> {
    return this.perform('fit', [elements, options]);
  }

  /** Looks at the target from one side, at the same distance. @public */
  lookFrom(side: Side, options?: CommandOptions): Promise<void> {
    return this.perform('lookFrom', [side, options]);
  }

  /** Goes to a value read from `view`. @public */
  setView(view: Partial<SavedView> | string, options?: CommandOptions): Promise<void> {
    return this.perform('setView', [view, options]);
  }

  /** Goes back to the values last written. @public */
  reset(options?: CommandOptions): Promise<void> {
    return this.perform('reset', [options]);
  }

  /** The live view as plain JSON, to store and to write back. @public */
  get view(): SavedView {
    this.driver.now();
    return saveView(this.driver.live.camera);
  }

  set view(view: Partial<SavedView> | string | null | undefined) {
    (view ? this.setView(view) : this.reset()).catch((error) => reportError(this, error));
  }

  /** A world point in pixels from the scene's corner. It is `visible` if inside the view, whatever stands in front of it. @public */
  project(point: Numbers): { x: number; y: number; visible: boolean } {
    const view = this.driver.view();
    const { near, far } = this.driver.live.camera;
    const clipped = { ...view, near: near === null ? 0 : view.near, far: far === null ? Infinity : view.far };
    const { x, y, depth, visible } = project(clipped, read('project(): point', vector3, point));
    return { x, y, visible: visible && (view.orthographic || depth > 0) };
  }

  /** The ray through a pixel, in world space. @public */
  ray(x: number, y: number): Ray {
    const { origin, direction } = rayThrough(this.driver.view(), read('ray(): x', number, x), read('ray(): y', number, y));
    return { origin: [...origin], direction: [...direction] };
  }

  /** Unit vectors in world space, as seen on screen. @public */
  get axes(): { right: Vec3; up: Vec3; forward: Vec3 } {
    const { right, up, forward } = this.driver.view();
    return { right: scale(right, 1), up: scale(up, 1), forward: scale(forward, 1) };
  }

  /** 16 numbers by column, from the world to a space with X right, Y up and the view down -Z. @public */
  get viewMatrix(): readonly number[] {
    const { right, up, forward, eye } = this.driver.view();
    const rows = [right, up, scale(forward, -1)];
    const columns = [0, 1, 2].flatMap((axis) => rows.map((row) => row[axis]));
    return Object.freeze(toMatrix([...columns, ...rows.map((row) => -dot(row, eye))]));
  }

  /** 16 numbers by column, from that space to clip space, with depth 1 at `near` and 0 at `far`. @public */
  get projectionMatrix(): readonly number[] {
    return Object.freeze([...clipFromEye({ ...this.driver.view(), right: [1, 0, 0], up: [0, 1, 0], forward: [0, 0, -1] })]);
  }
}

define('d3-camera', D3Camera);
