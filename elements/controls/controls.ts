// Turns a view's input into moves of its camera.
import type { Preset } from '../../src/camera/bindings.js';
import { type Camera, type Constraints, distanceOf } from '../../src/camera/camera.js';
import { approach, orbitInView, ringsAbout, walk } from '../../src/camera/gestures.js';
import { centreOf, pointAt, withTargetAt, zoom } from '../../src/camera/moves.js';
import { project, type View } from '../../src/camera/view.js';
import type { Vec2, Vec3 } from '../../src/math/types.js';
import { clamp } from '../../src/math/vectors.js';
import type { Move } from '../camera/driver.js';
import type { D3Camera } from '../d3-camera.js';
import { pickHits } from '../events/hits.js';
import type { SceneView } from '../scene/view.js';
import { Keys } from './keys.js';
import { Pointers } from './pointers.js';
import type { ControlSettings } from './settings.js';

/** By `deltaMode`: pixels, lines, pages. */
const WHEEL_PIXELS = [1, 33, 300];
/** A notch of 100 pixels magnifies by about a fifth. */
const ZOOM_PER_PIXEL = 0.002;
/** A map is never seen exactly edge on. */
const MIN_MAP_PITCH = 2;

function canScroll(element: Element): boolean {
  if (!(element.scrollHeight > element.clientHeight || element.scrollWidth > element.clientWidth)) return false;
  return /auto|scroll/.test(getComputedStyle(element).overflow);
}

/** Whether the wheel turned over a `<d3-html>` that has no use for it. */
function isOverUnscrollableLabel(event: WheelEvent): boolean {
  const path = event.composedPath() as Element[];
  const inLabel = path.slice(0, path.findIndex(({ localName }) => localName === 'd3-html') + 1);
  return inLabel.length > 0 && !event.defaultPrevented && (event.ctrlKey || !inLabel.some(canScroll));
}

export class Controls {
  readonly settings: ControlSettings;

  constructor(readonly view: SceneView) {
    this.settings = view.element.controlSettings;
    const pointers = new Pointers(this);
    const keys = new Keys(this);
    view.input.listeners.add((event, prevented) => {
      if (event.type.startsWith('pointer')) pointers.handle(event as PointerEvent, prevented);
      else if (event.type === 'wheel' && !prevented) this.#wheel(event as WheelEvent);
      else if ((event as KeyboardEvent).key === 'Escape') pointers.cancel(event);
      else if (event.type.startsWith('key')) keys.handle(event as KeyboardEvent, prevented);
      else if (event.type === 'contextmenu' && pointers.blocksMenu) event.preventDefault();
    });
    // The router sees only the canvas's events. Its copies of those have a `hit`.
    view.listen('wheel', (event) => event.hit === undefined && isOverUnscrollableLabel(event) && this.#wheel(event));
  }

  get preset(): Preset {
    return this.settings.parsed.controls;
  }

  get camera(): D3Camera {
    return this.view.camera;
  }

  /** Moves the camera as the user would, at once. */
  move(move: Move): void {
    this.camera.driver.moveByUser(this.#inView(move));
  }

  /** The same, easing out. */
  ease(move: Move): void {
    this.camera.driver.ease(this.#inView(move));
  }

  /** A move's pixels are this view's, though the camera may take its shape from another. */
  #inView(move: Move): Move {
    const { size, frameLoop } = this.view;
    return (camera, constraints, share) => {
      frameLoop.dragScale.moved = true;
      return move(camera, size.width && size.height ? { ...constraints, ...size } : constraints, share);
    };
  }

  /** Rotations are about the camera's own axes. */
  get free(): boolean {
    return this.preset === 'cad' || this.preset === 'presenter';
  }

  /** The camera's limits, with those of the preset. */
  constraintsFor(constraints: Constraints): Constraints {
    return this.preset === 'map' ? { ...constraints, minPitch: Math.max(constraints.minPitch, MIN_MAP_PITCH) } : constraints;
  }

  /** How far along the line of sight the thing at a pixel is. */
  #depthAt(view: View, pixel: Vec2): number | undefined {
    // The camera's children move with it, and so do captions, so neither can be grabbed.
    const hit = pickHits(this.view.host, ...pixel, false, this.camera, view)[0];
    return hit && !(hit.element.parsed as { rect?: unknown }).rect ? project(view, hit.point).depth : undefined;
  }

  /** The point of the world at a pixel: on what is there, or else at the target's depth. */
  grab(pixel: Vec2): Vec3 {
    const view = this.view.view();
    return pointAt(view, pixel, this.#depthAt(view, pixel) || distanceOf(this.camera.driver.now().camera));
  }

  /** What an orbit that starts now goes round, if not the target. `pressed` is where its drag began. */
  pivot(pressed?: Vec2): Vec3 | undefined {
    const { preset } = this;
    const { driver } = this.camera;
    const view = this.view.view();
    const grabbed = preset === 'cad' && pressed && this.#depthAt(view, pressed);
    if (grabbed) {
      // Going round another point carries the target away.
      driver.strayed = true;
      return pointAt(view, pressed, grabbed);
    }
    if (!driver.strayed || (preset !== 'orbit' && preset !== 'cad')) return;
    const middle = centreOf(view);
    for (const pixels of ringsAbout(middle, Math.min(...middle))) {
      const depth = Math.min(...pixels.map((pixel) => this.#depthAt(view, pixel) || Infinity));
      if (depth === Infinity) continue;
      // The picture stays as it is, and commands and saved views get the same pivot.
      this.move((camera, constraints) => withTargetAt(camera, constraints, depth));
      return pointAt(view, middle, depth);
    }
  }

  /** The position goes right and up by these angles. */
  orbiting(yaw: number, pitch: number, pivot?: Vec3): Move {
    return (camera, constraints, share) =>
      orbitInView(camera, this.constraintsFor(constraints), yaw * share, pitch * share, this.free, pivot);
  }

  /** What the wheel, a pinch and the + and - keys do, about a pixel or the world point there. */
  magnify(camera: Camera, constraints: Constraints, factor: number, pixel: Vec2, point: Vec3): Camera {
    if (this.preset === 'presenter') return zoom(camera, constraints, factor, factor, pixel);
    if (this.preset !== 'walk' || camera.orthographic) return approach(camera, constraints, factor, point);
    return walk(camera, constraints, 0, (Math.log(factor) * distanceOf(camera)) / 2);
  }

  #wheel(event: WheelEvent): void {
    const wanted = this.settings.parsed.wheel === 'always' || event.ctrlKey || this.view.element.matches(':focus-within');
    if (!wanted || !event.deltaY || this.preset === 'none') return;
    event.preventDefault();
    const delta = event.deltaY * WHEEL_PIXELS[event.deltaMode];
    // A pinch on a trackpad arrives as Ctrl and much smaller steps.
    const pixels = event.ctrlKey ? clamp(delta * 5, -150, 150) : clamp(delta, -600, 600);
    const pixel = this.view.input.pixelOf(event);
    const point = this.grab(pixel);
    this.camera.driver.strayed = true;
    const factor = Math.exp(-pixels * ZOOM_PER_PIXEL);
    this.ease((camera, constraints, share) => this.magnify(camera, constraints, factor ** share, pixel, point));
  }
}
