// Aims the canvas's pointer events at shapes, as the browser aims them at elements, then hands the originals to the controls.
import type { Vec2 } from '../../src/math/types.js';
import { Controls } from '../controls/controls.js';
import type { SceneHost } from '../core/host.js';
import type { D3Node } from '../core/node.js';
import { readWrites } from '../core/watching.js';
import type { D3Scene } from '../d3-scene.js';
import { catchEvents, catchWheel } from './catching.js';
import { type Aim, dispatchCopy, pathOf } from './copies.js';
import { castInto } from './hits.js';
import { Hover } from './hover.js';
import { slopOf } from './slop.js';

/** How long a scene must be still before large meshes get ready to be picked. */
const STILL_MS = 50;

interface Pointer {
  event: PointerEvent;
  aim: Aim;
  /** What it was last over, and that element's ancestors then. */
  over: Element | null;
  path: Element[];
  press?: Press;
  /** The shape that asked for capture, and the one that has been told that it has it. */
  captor?: D3Node;
  told?: Element;
}

interface Press {
  readonly event: PointerEvent;
  readonly target: Element;
  aim: Aim;
  dragged: boolean;
  /** Its target has released the finger. */
  released?: boolean;
  /** What a click would go to: what holds both ends of the press. */
  clicked: Element;
}

export class Router {
  readonly hover: Hover;
  readonly #pointers = new Map<number, Pointer>();
  #lastPress?: Press;
  /** The last pointer event's target and aim, which the mouse events that follow it share. */
  #last?: [Element, Aim];
  /** A pointer event has picked since the last frame. */
  #picked = false;
  #pickedFrame: unknown;
  /** A frame has been drawn since the last pick. */
  #stale = false;
  #recheck = 0;
  #stillness = 0;
  #preparedVersion = -1;
  readonly #host: SceneHost;

  constructor(host: SceneHost) {
    this.#host = host;
    const { canvas, scene } = host;
    this.hover = new Hover(host);
    new Controls(host);
    catchEvents(canvas, (event) => this.#forward(event, !this.#deliver(event)));
    for (const type of ['keydown', 'keyup']) scene.addEventListener(type, (event) => this.#forward(event));
    host.afterFrame.add(() => this.#afterFrame());
  }

  #forward(event: Event, prevented = event.defaultPrevented): void {
    readWrites();
    for (const listener of this.#host.input.listeners) listener(event, prevented);
    // The copy of a click has already followed any link or label round the scene.
    if (prevented || event.type === 'click') event.preventDefault();
  }

  #aim(event: MouseEvent, picks = true, through?: D3Node): Aim {
    const box = this.#host.canvas.getBoundingClientRect();
    const { width, height } = this.#host.size;
    const [x, y] = [(event.clientX - box.x) / box.width || 0, (event.clientY - box.y) / box.height || 0];
    const pixel: Vec2 = [x * width || 0, y * height || 0];
    const inside = x >= 0 && x <= 1 && y >= 0 && y <= 1;
    return { pixel, hit: (picks && (inside || through) && castInto(this.#host, ...pixel, false, through)[0]) || null };
  }

  /** False if the page cancelled it. */
  #deliver(event: MouseEvent): boolean {
    const { type } = event;
    const lastPress = this.#lastPress;
    const last = this.#last;
    readWrites();
    if (/^mouseo|capture$/.test(type)) return true;
    if (type.startsWith('pointer')) return this.#track(event as PointerEvent);
    if (event.isTrusted && last && type.startsWith('mouse')) return dispatchCopy(last[0], type, event, last[1]);
    if (event.isTrusted && lastPress && type !== 'wheel') {
      return !lastPress.dragged && dispatchCopy(this.#present(lastPress.clicked), type, event, lastPress.aim);
    }
    const aim = this.#aim(event);
    return dispatchCopy(aim.hit?.element ?? this.#host.scene, type, event, aim);
  }

  #present(element: Element): Element {
    return element.isConnected ? element : this.#host.scene;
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
    if (!pointer) this.#pointers.set(pointerId, (pointer = { event, aim: this.#aim(event, false), over: null, path: [] }));
    pointer.event = event;
    const acts = type === 'pointerdown' || type === 'pointerup';
    if (type === 'pointerover') catchWheel(true);
    if (type !== 'pointercancel' && (fresh || (acts && !this.hover.enabled))) this.#locate(pointer, acts);
    if (type === 'pointerover') return true;

    const { press, aim } = pointer;
    const target = this.#present(this.#holder(pointer) ?? aim.hit?.element ?? this.#host.scene);
    if (type === 'pointerdown') this.#lastPress = pointer.press = { event, target, aim, dragged: false, clicked: target };
    else if (press) {
      const strayed = Math.hypot(event.clientX - press.event.clientX, event.clientY - press.event.clientY);
      press.dragged ||= strayed > slopOf(event);
      if (type === 'pointerup') {
        const began = pathOf(press.target, this.#host.scene);
        press.clicked =
          pointer.captor ?? pathOf(target, this.#host.scene).find((element) => began.includes(element)) ?? this.#host.scene;
        if (!this.#holder(pointer)) press.aim = aim;
      }
    }
    this.#last = [target, aim];
    const allowed = dispatchCopy(target, type, event, aim);
    if (type === 'pointerup' || type === 'pointercancel') {
      const { captor } = pointer;
      pointer.press = pointer.captor = undefined;
      this.#tellCaptor(pointer);
      if (captor && type === 'pointerup' && pointerType !== 'touch') this.#locate(pointer);
    }
    return allowed;
  }

  /** What gets a pointer's events wherever it is. A finger stays with what it came down on, until that releases it. */
  #holder({ captor, press, event }: Pointer): Element | undefined {
    return captor ?? (event.pointerType === 'touch' && press?.target.isConnected && !press.released ? press.target : undefined);
  }

  #locate(pointer: Pointer, acts = false): void {
    const { hover } = this;
    if (pointer.captor?.scene !== this.#host.scene) pointer.captor = undefined;
    const { captor, event } = pointer;
    const { hit } = (pointer.aim = this.#aim(event, hover.enabled || acts || !!captor, captor));
    this.#picked = true;
    this.#stale = false;
    this.#checkNextFrame();
    const holder = this.#holder(pointer);
    const over = (hover.enabled && (holder ?? hit?.element)) || this.#host.scene;
    this.#cross(pointer, over, event.type === 'pointerover' && !pointer.over ? event.relatedTarget : pointer.over);
    this.#tellCaptor(pointer);
    if (event.isPrimary || !event.isTrusted) hover.set(pointer.path, holder ? undefined : hit?.index);
  }

  #leave(pointer: Pointer, event: PointerEvent): void {
    pointer.event = event;
    pointer.aim = this.#aim(event, false);
    pointer.press = pointer.captor = undefined;
    this.#tellCaptor(pointer);
    this.#pointers.delete(event.pointerId);
    this.#cross(pointer, null, event.relatedTarget);
    if (this.#pointers.size) return;
    catchWheel(false);
    this.hover.set([], null);
  }

  /** Moves a pointer from what it was over. `other` is the far end, if that is outside the scene. */
  #cross(pointer: Pointer, to: Element | null, other: EventTarget | null): void {
    const { over: from, path: left, event, aim } = pointer;
    const entered = (pointer.path = pathOf(to, this.#host.scene));
    pointer.over = to;
    if (from === to) return;
    for (const family of event.pointerType === 'touch' ? ['pointer'] : ['pointer', 'mouse']) {
      const send = (target: Element | null, name: string, relatedTarget: EventTarget | null, bubbles = false): unknown =>
        target?.isConnected &&
        dispatchCopy(target, family + name, event, aim, {
          relatedTarget,
          bubbles,
          composed: bubbles,
          cancelable: bubbles,
          button: family === 'mouse' ? 0 : -1,
        });
      send(from, 'out', to ?? other, true);
      for (const element of left) if (!entered.includes(element)) send(element, 'leave', to ?? other);
      send(to, 'over', from ?? other, true);
      for (const element of entered.toReversed()) if (!left.includes(element)) send(element, 'enter', from ?? other);
    }
  }

  #tellCaptor(pointer: Pointer): void {
    const { told, event, aim } = pointer;
    const captor = this.#holder(pointer);
    if (told === captor) return;
    pointer.told = captor;
    if (told) dispatchCopy(this.#present(told), 'lostpointercapture', event, aim, { cancelable: false });
    if (captor) dispatchCopy(captor, 'gotpointercapture', event, aim, { cancelable: false });
  }

  /** Native capture would lose `hit`, so the canvas takes it on the shape's behalf. */
  capture(shape: D3Node, pointerId: number): void {
    const pointer = this.#pointers.get(pointerId);
    if (pointer?.event.isTrusted ?? true) this.#host.canvas.setPointerCapture(pointerId);
    if (pointer?.press) pointer.captor = shape;
  }

  release(shape: D3Node, pointerId: number): void {
    if (!this.hasCapture(shape, pointerId)) return;
    const pointer = this.#pointers.get(pointerId)!;
    pointer.captor = undefined;
    pointer.press!.released = true;
  }

  hasCapture(shape: D3Node, pointerId: number): boolean {
    const pointer = this.#pointers.get(pointerId);
    return !!pointer && this.#holder(pointer) === shape;
  }

  /** The scene has left the page, and no event will say that the pointers have left it. */
  disconnect(): void {
    for (const pointer of this.#pointers.values()) this.#leave(pointer, pointer.event);
    this.#last = this.#lastPress = undefined;
    clearTimeout(this.#stillness);
  }

  /** Things may have moved under a still pointer. */
  #afterFrame(): void {
    const { store } = this.#host;
    this.#stale = this.#pointers.size > 0;
    if (this.#stale) this.#catchUp();
    if (store.version === this.#preparedVersion) return;
    this.#preparedVersion = store.version;
    this.#afterStillness(async () => {
      // The frame comes first: without a GPU, the two would share the processor. Nor is a slow frame stillness.
      const preparedVersion = this.#preparedVersion;
      await (this.#host.scene as D3Scene).stage.renderer?.gpu.device.queue.onSubmittedWorkDone().catch(() => undefined);
      if (preparedVersion === store.version && this.#host.scene.isConnected)
        this.#afterStillness(() => this.#host.picker.prepare());
    });
  }

  #afterStillness(action: () => unknown): void {
    clearTimeout(this.#stillness);
    this.#stillness = window.setTimeout(action, STILL_MS);
  }

  #nextFrame(): void {
    this.#recheck = 0;
    this.#catchUp();
  }

  /** Picks again, in the first frame that has had no pick. Browsers send one move a frame, just before its callbacks. */
  #catchUp(): void {
    const frame = document.timeline.currentTime;
    if (this.#picked) this.#pickedFrame = frame;
    if (this.#stale && this.#pickedFrame !== frame) {
      this.#stale = false;
      this.#pickedFrame = frame;
      for (const pointer of this.#pointers.values()) if (pointer.event.pointerType !== 'touch') this.#locate(pointer);
    }
    this.#picked = false;
    if (this.#stale) this.#checkNextFrame();
  }

  #checkNextFrame(): void {
    if (!this.#recheck) this.#recheck = requestAnimationFrame(() => this.#nextFrame());
  }
}
