// Sends the canvas's pointer events to shapes, as the browser sends them to elements.
import type { PointerRouter } from '../core/host.js';
import type { D3Node } from '../core/node.js';
import { State } from '../styles/states.js';
import { type PointerSpot, dispatchCopy, pathOf } from './dispatch.js';
import { pickHits } from './hits.js';
import type { Input } from './input.js';
import { interceptWheel } from './intercept.js';
import { slopOf } from './slop.js';

interface Pointer {
  event: PointerEvent;
  spot: PointerSpot;
  /** What it was last over, and that element's ancestors then. */
  over: Element | null;
  path: Element[];
  press?: Press;
  /** The shape that asked for capture, and the one that has been told that it has it. */
  capturedBy?: D3Node;
  announced?: Element;
}

interface Press {
  readonly event: PointerEvent;
  readonly target: Element;
  spot: PointerSpot;
  dragged: boolean;
  /** Its target has released the implicit capture of a finger. */
  released?: boolean;
  /** The target of the click to come: the common ancestor of both ends of the press. */
  clicked: Element;
}

export class Router implements PointerRouter {
  readonly #pointers = new Map<number, Pointer>();
  readonly #active: State;
  #lastPress?: Press;
  /** The last pointer event's target and spot, which the mouse events that follow it share. */
  #last?: [Element, PointerSpot];
  /** A pointer event has picked since the last frame. */
  #picked = false;
  #pickedFrame: unknown;
  /** A frame has been drawn since the last pick. */
  #stale = false;
  #animationFrame = 0;

  constructor(readonly input: Input) {
    this.#active = new State(input.host, 'active');
    input.view.whileConnected((signal) => signal.addEventListener('abort', () => this.#disconnect()));
    input.view.afterFrame.add(() => {
      // Things may have moved under a still pointer.
      this.#stale = this.#pointers.size > 0;
      if (this.#stale) this.#pickAgain();
    });
  }

  #spotOf(event: MouseEvent, picks = true, through?: D3Node): PointerSpot {
    const { host, view } = this.input;
    const pixel = this.input.pixelOf(event);
    const { width, height } = view.size;
    const inside = pixel[0] >= 0 && pixel[0] <= width && pixel[1] >= 0 && pixel[1] <= height;
    const hit = (picks && (inside || through) && pickHits(host, ...pixel, false, through, view.view())[0]) || null;
    return { viewElement: view.element, pixel, hit };
  }

  /** False if the page cancelled it. */
  deliver(event: MouseEvent): boolean {
    const { type } = event;
    const lastPress = this.#lastPress;
    const last = this.#last;
    if (/^mouseo|capture$/.test(type)) return true;
    if (type.startsWith('pointer')) return this.#track(event as PointerEvent);
    if (event.isTrusted && last && type.startsWith('mouse')) return dispatchCopy(last[0], type, event, last[1]);
    if (event.isTrusted && lastPress && type !== 'wheel') {
      return !lastPress.dragged && dispatchCopy(this.#orScene(lastPress.clicked), type, event, lastPress.spot);
    }
    const spot = this.#spotOf(event);
    return dispatchCopy(spot.hit?.element ?? this.input.element, type, event, spot);
  }

  /** The target for an element that may since have been removed. */
  #orScene(element: Element): Element {
    return element.isConnected ? element : this.input.element;
  }

  #track(event: PointerEvent): boolean {
    const { type, pointerId, pointerType } = event;
    let pointer = this.#pointers.get(pointerId);
    if (type === 'pointerout') {
      if (pointer) this.#leave(pointer, event);
      return true;
    }
    // Entering and moving come as a pair, which needs one pick.
    const fresh = pointer?.event.type !== 'pointerover' || pointer.event.timeStamp !== event.timeStamp;
    if (!pointer) this.#pointers.set(pointerId, (pointer = { event, spot: this.#spotOf(event, false), over: null, path: [] }));
    pointer.event = event;
    const isButton = type === 'pointerdown' || type === 'pointerup';
    if (type === 'pointerover') interceptWheel(this.input.view.window, true);
    if (type !== 'pointercancel' && (fresh || (isButton && !this.input.hover.enabled))) this.#pick(pointer, isButton);
    if (type === 'pointerover') return true;

    const { press, spot } = pointer;
    const target = this.#orScene(this.#captureTargetOf(pointer) ?? spot.hit?.element ?? this.input.element);
    if (type === 'pointerdown') this.#lastPress = pointer.press = { event, target, spot, dragged: false, clicked: target };
    else if (press) {
      const distance = Math.hypot(event.clientX - press.event.clientX, event.clientY - press.event.clientY);
      press.dragged ||= distance > slopOf(event);
      if (type === 'pointerup') {
        const [began, ended] = [press.target, target].map((end) => pathOf(end, this.input));
        press.clicked = pointer.capturedBy ?? ended.find((element) => began.includes(element)) ?? this.input.element;
        if (!this.#captureTargetOf(pointer)) press.spot = spot;
      }
    }
    this.#last = [target, spot];
    if (type !== 'pointermove') this.#active.set(type === 'pointerdown' ? pathOf(target, this.input) : []);
    const allowed = dispatchCopy(target, type, event, spot);
    if (type === 'pointerup' || type === 'pointercancel') {
      const { capturedBy } = pointer;
      pointer.press = pointer.capturedBy = undefined;
      this.#announceCapture(pointer);
      if (capturedBy && type === 'pointerup' && pointerType !== 'touch') this.#pick(pointer);
    }
    return allowed;
  }

  /** What gets a pointer's events wherever it is. A finger stays with what it came down on, until that releases it. */
  #captureTargetOf({ capturedBy, press, event }: Pointer): Element | undefined {
    const isImplicit = event.pointerType === 'touch' && press?.target.isConnected && !press.released;
    return capturedBy ?? (isImplicit ? press.target : undefined);
  }

  #pick(pointer: Pointer, isButton = false): void {
    const { hover } = this.input;
    if (pointer.capturedBy?.scene !== this.input.host.scene) pointer.capturedBy = undefined;
    const { capturedBy, event } = pointer;
    const { hit } = (pointer.spot = this.#spotOf(event, hover.enabled || isButton || !!capturedBy, capturedBy));
    this.#picked = true;
    this.#stale = false;
    this.#checkNextFrame();
    const captureTarget = this.#captureTargetOf(pointer);
    const over = (hover.enabled && (captureTarget ?? hit?.element)) || this.input.element;
    this.#sendBoundaryEvents(pointer, over, event.type === 'pointerover' && !pointer.over ? event.relatedTarget : pointer.over);
    this.#announceCapture(pointer);
    if (event.isPrimary || !event.isTrusted) hover.set(pointer.path, captureTarget ? undefined : hit?.index);
  }

  #leave(pointer: Pointer, event: PointerEvent): void {
    pointer.event = event;
    pointer.spot = this.#spotOf(event, false);
    pointer.press = pointer.capturedBy = undefined;
    this.#announceCapture(pointer);
    this.#pointers.delete(event.pointerId);
    this.#sendBoundaryEvents(pointer, null, event.relatedTarget);
    if (this.#pointers.size) return;
    interceptWheel(this.input.view.window, false);
    this.input.hover.set([], null);
    this.#active.set([]);
  }

  /** Sends out, leave, over and enter. `other` is their `relatedTarget` where the pointer comes from or goes outside the scene. */
  #sendBoundaryEvents(pointer: Pointer, to: Element | null, other: EventTarget | null): void {
    const { over: from, path: left, event, spot } = pointer;
    const entered = (pointer.path = pathOf(to, this.input));
    pointer.over = to;
    if (from === to) return;
    for (const family of event.pointerType === 'touch' ? ['pointer'] : ['pointer', 'mouse']) {
      const button = family === 'mouse' ? 0 : -1;
      const send = (target: Element | null, name: string, relatedTarget: EventTarget | null, bubbles = false): void => {
        const changes = { relatedTarget, bubbles, composed: bubbles, cancelable: bubbles, button };
        if (target?.isConnected) dispatchCopy(target, family + name, event, spot, changes);
      };
      send(from, 'out', to ?? other, true);
      for (const element of left) if (!entered.includes(element)) send(element, 'leave', to ?? other);
      send(to, 'over', from ?? other, true);
      for (const element of entered.toReversed()) if (!left.includes(element)) send(element, 'enter', from ?? other);
    }
  }

  #announceCapture(pointer: Pointer): void {
    const { announced, event, spot } = pointer;
    const capturedBy = this.#captureTargetOf(pointer);
    if (announced === capturedBy) return;
    pointer.announced = capturedBy;
    if (announced) dispatchCopy(this.#orScene(announced), 'lostpointercapture', event, spot, { cancelable: false });
    if (capturedBy) dispatchCopy(capturedBy, 'gotpointercapture', event, spot, { cancelable: false });
  }

  has(pointerId: number): boolean {
    return this.#pointers.has(pointerId);
  }

  /** Native capture would lose `hit`, so the canvas takes it on the shape's behalf. */
  capture(shape: D3Node, pointerId: number): void {
    const pointer = this.#pointers.get(pointerId);
    if (pointer?.event.isTrusted ?? true) this.input.view.canvas.setPointerCapture(pointerId);
    if (pointer?.press) pointer.capturedBy = shape;
  }

  release(shape: D3Node, pointerId: number): void {
    if (!this.hasCapture(shape, pointerId)) return;
    const pointer = this.#pointers.get(pointerId)!;
    pointer.capturedBy = undefined;
    pointer.press!.released = true;
  }

  hasCapture(shape: D3Node, pointerId: number): boolean {
    const pointer = this.#pointers.get(pointerId);
    return !!pointer && this.#captureTargetOf(pointer) === shape;
  }

  /** The view has left the page, and no event will say that the pointers have left it. */
  #disconnect(): void {
    for (const pointer of this.#pointers.values()) this.#leave(pointer, pointer.event);
    this.#last = this.#lastPress = undefined;
    this.#animationFrame = 0;
  }

  /** Picks again, in the first frame that has had no pick. Browsers send one move a frame, just before its callbacks. */
  #pickAgain(): void {
    const frame = this.input.element.ownerDocument.timeline.currentTime;
    if (this.#picked) this.#pickedFrame = frame;
    if (this.#stale && this.#pickedFrame !== frame) {
      this.#stale = false;
      this.#pickedFrame = frame;
      for (const pointer of this.#pointers.values()) if (pointer.event.pointerType !== 'touch') this.#pick(pointer);
    }
    this.#picked = false;
    if (this.#stale) this.#checkNextFrame();
  }

  #checkNextFrame(): void {
    if (this.#animationFrame) return;
    this.#animationFrame = this.input.view.window.requestAnimationFrame(() => {
      this.#animationFrame = 0;
      this.#pickAgain();
    });
  }
}
