// Follows the mouse, pen and fingers from press to release, and runs the action that is bound to them.
import { type Action, actionFor } from '../../src/camera/bindings.js';
import { drag, EASE_MS, regionOf } from '../../src/camera/gestures.js';
import { zoomToRegion } from '../../src/camera/moves.js';
import type { Rect, Vec2, Vec3 } from '../../src/math/types.js';
import { distance2, ORIGIN } from '../../src/math/vectors.js';
import { prefersReducedMotion } from '../camera/driver.js';
import { slopOf } from '../events/slop.js';
import type { Controls } from './controls.js';

/** A region with a side under this many pixels is taken for an accident. */
const MIN_REGION = 4;
/** The speed at release is that of this last stretch of the drag. */
const RECENT_MS = 100;
/** A flick coasts at most this share of the way that it was dragged. */
const MAX_COAST = 0.3;
const RIGHT_BUTTON = 2;

interface Gesture {
  readonly action: Action;
  readonly buttons: number;
  readonly start: Vec2;
  last: Vec2;
  /** How far apart two fingers were. */
  spread: number;
  moved: boolean;
  grabbed?: Vec3;
  pivot?: Vec3;
  readonly recent: { time: number; at: Vec2 }[];
}

const isRegion = (action: Action) => action === 'zoom-region' || action === 'stretch-region';

export class Pointers {
  /** The pointers that are down, and that the page has left to the camera. */
  readonly #down = new Map<number, Vec2>();
  #gesture?: Gesture;
  #region?: HTMLElement;
  /** Whether the right button's last press was the camera's. Some systems open the menu on the press, before any drag. */
  #usesRightButton = false;

  constructor(readonly controls: Controls) {
    // Bound middle, back and forward buttons would otherwise scroll or leave the page.
    controls.view.input.listeners.add((event) => {
      const { type, button } = event as MouseEvent;
      const leaves = type === 'mouseup' && button > 2;
      if (leaves && actionFor(controls.settings.table, event as MouseEvent, 1 << button)) event.preventDefault();
      if (type !== 'mousedown' || button !== 1 || !this.#gesture) return;
      event.preventDefault();
      controls.view.element.focus({ preventScroll: true });
    });
  }

  handle(event: PointerEvent, prevented: boolean): void {
    const down = this.#down;
    const gesture = this.#gesture;
    const { type, pointerId, buttons } = event;
    if (type === 'pointerdown') {
      this.controls.camera.driver.press();
      this.#usesRightButton = false;
      if (event.isPrimary) down.clear();
      if (prevented) return;
    } else if (!down.has(pointerId)) return;
    if (type === 'pointercancel') {
      // The browser has taken the touch, usually to scroll the page.
      this.controls.camera.driver.undoPress();
      return this.cancel();
    }
    down.set(pointerId, this.controls.view.input.pixelOf(event));
    if (type === 'pointerdown') return this.#begin(event);
    if (gesture) this.#follow(gesture, event);
    const released = type === 'pointerup' || !buttons;
    if (!released && (event.button < 0 || event.pointerType === 'touch' || buttons === gesture?.buttons)) return;
    // A further button makes another gesture. Letting go of one ends it, so that the last to lift starts nothing new.
    if (!released && buttons > (gesture?.buttons ?? 0)) return this.#begin(event);
    if (gesture) this.#end(gesture, event.timeStamp);
    down.delete(pointerId);
    this.#gesture = undefined;
    if (down.size) this.#begin(event, 1);
  }

  /** On macOS, Ctrl and the left button also ask for the menu. */
  get blocksMenu(): boolean {
    return this.#usesRightButton || !!this.#gesture;
  }

  /** Drops the gesture; given a key's event, only if it is a region. */
  cancel(event?: Event): void {
    if (event && !this.#region) return;
    event?.preventDefault();
    this.#down.clear();
    this.#gesture = undefined;
    this.#showRegion(null);
  }

  /** The one pointer, or the middle of two fingers and how far apart they are. */
  get #centreAndSpread(): [Vec2, number] {
    const [a, b = a] = this.#down.values();
    return [[(a[0] + b[0]) / 2, (a[1] + b[1]) / 2], distance2(a, b)];
  }

  #begin(event: PointerEvent, buttons = event.buttons): void {
    const { preset, view } = this.controls;
    const { table } = this.controls.settings;
    const pinches = this.#down.size > 1 && preset !== 'none';
    const action = pinches ? (preset === 'map' ? 'slide' : 'pan') : actionFor(table, event, buttons);
    const [start, spread] = this.#centreAndSpread;
    this.#showRegion(null);
    const recent = [{ time: event.timeStamp, at: start }];
    this.#gesture = action && { action, buttons, start, last: start, spread, moved: false, recent };
    // Alone it may do nothing, yet be the first half of a chord.
    this.#usesRightButton ||= !!(buttons & RIGHT_BUTTON) && !!(action ?? actionFor(table, event, buttons | 1));
    if (action && event.isTrusted && event.buttons) view.canvas.setPointerCapture(event.pointerId);
  }

  #follow(gesture: Gesture, event: PointerEvent): void {
    const time = event.timeStamp;
    const { controls } = this;
    const { free } = controls;
    const { action, start, last, recent } = gesture;
    const [to, spread] = this.#centreAndSpread;
    const factor = spread && gesture.spread ? spread / gesture.spread : 1;
    // One finger's first move may prove to be a scroll, and is held back so that the picture does not twitch.
    const mayScroll = !gesture.moved && event.pointerType === 'touch' && event.type === 'pointermove' && !spread;
    gesture.moved ||= Math.max(distance2(start, to), Math.abs(spread - gesture.spread)) > slopOf(event);
    if (!gesture.moved || mayScroll || (!distance2(last, to) && factor === 1)) return;
    Object.assign(gesture, { last: to, spread });
    recent.push({ time, at: to });
    while (recent[1].time < time - RECENT_MS) recent.shift();
    if (isRegion(action)) return this.#showRegion(regionOf(action, controls.view.size, start, to));
    if (action !== 'orbit') controls.camera.driver.strayed = true;
    else if (!gesture.grabbed) gesture.pivot = controls.pivot(start);
    // Only these need to know what is under the pointer, and finding it is a pick.
    const grabbed = (gesture.grabbed ??= action === 'pan' || action === 'slide' ? controls.grab(start) : ORIGIN);
    controls.move((camera, constraints) => {
      const dragged = drag(camera, controls.constraintsFor(constraints), action, {
        from: last,
        to,
        grabbed,
        pivot: gesture.pivot,
        free,
      });
      return factor === 1 ? dragged : controls.magnify(dragged, constraints, factor, to, grabbed);
    });
  }

  #end({ action, start, last, moved, recent, pivot }: Gesture, time: number): void {
    const { controls } = this;
    this.#showRegion(null);
    if (isRegion(action)) {
      const region = regionOf(action, controls.view.size, start, last);
      if (Math.min(region.width, region.height) < MIN_REGION) return;
      controls.camera.driver.strayed = true;
      controls.move((camera, constraints) => zoomToRegion(camera, constraints, region, action === 'stretch-region'));
    } else if (action === 'orbit' && moved && time - recent.at(-1)!.time < RECENT_MS && !prefersReducedMotion()) {
      // Only an orbit coasts: what was grabbed stays where it was let go.
      const [{ time: since, at }] = recent;
      const gain = Math.min(EASE_MS / (time - since), (MAX_COAST * distance2(start, last)) / distance2(at, last)) || 0;
      controls.ease((camera, constraints, share) => {
        const to: Vec2 = [(last[0] - at[0]) * gain * share, (last[1] - at[1]) * gain * share];
        const step = { from: [0, 0], to, grabbed: ORIGIN, pivot, free: controls.free } as const;
        return drag(camera, controls.constraintsFor(constraints), action, step);
      });
    }
  }

  #showRegion(region: Rect | null): void {
    if (!region) {
      this.#region?.remove();
      this.#region = undefined;
      return;
    }
    this.#region ??= this.controls.view.element.shadowRoot!.appendChild(document.createElement('div'));
    this.#region.part = 'region';
    const { x, y, width, height } = region;
    Object.assign(this.#region.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
  }
}
