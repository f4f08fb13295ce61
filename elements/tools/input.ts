// Offers the input of a scene's views to its tools, and keeps what they take from the shapes and the camera.
import type { SceneHost } from '../core/host.js';
import type { Input } from '../events/input.js';
import { slopOf } from '../events/slop.js';
import type { Drag, Tool, ToolPointer } from './tool.js';

interface Press {
  readonly event: PointerEvent;
  readonly input: Input;
  dragged: boolean;
  /** A tool took it, so the rest of its events are no one else's, even once the drag is cancelled. */
  readonly tool?: Tool;
  drag?: Drag;
  ended?: boolean;
  /** A tool took its click, and so its double click too. */
  clicked?: boolean;
}

const pointerOf = (event: PointerEvent, input: Input): ToolPointer => ({
  event,
  input,
  view: input.view.view(),
  pixel: input.pixelOf(event),
});

export class ToolInput {
  /** The latest of the primary pointer. It is kept after it ends, for the mouse events and the click that follow. */
  #press?: Press;
  #hovered?: { readonly tool: Tool; readonly input: Input };
  readonly #lifetime = new AbortController();

  /** `shown` gives the tools in the order that they are asked. */
  constructor(
    readonly host: SceneHost,
    readonly shown: () => Tool[],
  ) {}

  /** A press that a tool took has not ended. */
  get isHeld(): boolean {
    return !!this.#press?.tool && !this.#press.ended;
  }

  get #tools(): Tool[] {
    this.host.flush();
    return this.shown();
  }

  /** Only a listener that is there before the finger can keep the page from scrolling under a drag. */
  holdTouches(): void {
    const options = { passive: false, signal: this.#lifetime.signal };
    // Chromium does not wait for a listener on the canvas itself, which is a layer of its own.
    for (const { element } of this.host.views) element.addEventListener('touchstart', this.#holdTouch, options);
  }

  readonly #holdTouch = (event: Event): void => {
    if (this.#press?.drag && event.cancelable) event.preventDefault();
  };

  take(event: Event, input: Input): boolean {
    const { type } = event;
    const press = this.#press;
    if (type.startsWith('key')) return type === 'keydown' && this.#key(event as KeyboardEvent, input);
    if (type.startsWith('pointer')) return this.#pointer(event as PointerEvent, input);
    if (press?.drag) {
      // Neither a menu nor a zoom may come in the middle of a drag.
      if (type === 'wheel' || type === 'contextmenu') event.preventDefault();
      return true;
    }
    if (type === 'mousemove') return !!this.#hovered;
    if (!press || !/^(mousedown|mouseup|click|dblclick)$/.test(type) || !(event as MouseEvent).detail) return false;
    if (press.tool || press.clicked) return true;
    if (type !== 'click' || press.dragged) return false;
    const pointer = pointerOf(press.event, input);
    return (press.clicked = this.#tools.some((tool) => tool.click?.(pointer)));
  }

  #pointer(event: PointerEvent, input: Input): boolean {
    const { type } = event;
    const press = this.#press;
    if (press && !press.ended && press.event.pointerId === event.pointerId && type !== 'pointerdown')
      return this.#follow(press, event);
    if (press?.drag && press.event.pointerId !== event.pointerId) return type === 'pointerdown';
    if (type === 'pointerdown') return this.#begin(event, input);
    if (type === 'pointerout') this.#hover(null, input);
    const hovers = (type === 'pointermove' || type === 'pointerover') && !event.buttons;
    return hovers && this.#hover(pointerOf(event, input), input);
  }

  #begin(event: PointerEvent, input: Input): boolean {
    this.#cancel();
    this.#press = undefined;
    if (event.button || (event.isTrusted && !event.isPrimary)) return false;
    const pointer = pointerOf(event, input);
    for (const tool of this.#tools) {
      const drag = tool.press?.(pointer);
      if (!drag) continue;
      this.#press = { event, input, dragged: false, tool, drag };
      const { canvas } = input.view;
      if (event.isTrusted) canvas.setPointerCapture(event.pointerId);
      canvas.focus({ preventScroll: true, focusVisible: false } as FocusOptions);
      this.#leaveShapes(event, input);
      if (drag.cursor) canvas.style.cursor = drag.cursor;
      return true;
    }
    this.#press = { event, input, dragged: false };
    return false;
  }

  #follow(press: Press, event: PointerEvent): boolean {
    const { type, clientX, clientY } = event;
    const { input, tool } = press;
    if (type === 'pointerover' || type === 'pointerout') return !!tool;
    press.dragged ||= Math.hypot(clientX - press.event.clientX, clientY - press.event.clientY) > slopOf(event);
    press.ended = type !== 'pointermove' || (event.isTrusted && !event.buttons);
    if (!tool) return false;
    if (type === 'pointercancel' || !this.#tools.includes(tool)) this.#cancel();
    const { drag } = press;
    if (!press.ended) drag?.move(pointerOf(event, input));
    else {
      press.drag = undefined;
      drag?.end(pointerOf(event, input), press.dragged);
      input.view.canvas.style.cursor = '';
      this.#hover(event.pointerType === 'touch' ? null : pointerOf(event, input), input);
    }
    return true;
  }

  #hover(pointer: ToolPointer | null, input: Input): boolean {
    const { style } = input.view.canvas;
    if (this.#hovered) this.#hovered.input.view.canvas.style.cursor = '';
    this.#hovered = undefined;
    for (const tool of this.#tools) {
      const cursor = tool.hover?.(this.#hovered ? null : pointer);
      if (!cursor || !pointer || this.#hovered) continue;
      this.#hovered = { tool, input };
      this.#leaveShapes(pointer.event, input);
      style.cursor = cursor;
    }
    return !!this.#hovered;
  }

  /** To the shapes, a pointer that a tool has taken has left the view. */
  #leaveShapes(event: PointerEvent, input: Input): void {
    const { router } = input;
    if (router.has(event.pointerId)) router.deliver(new PointerEvent('pointerout', event));
  }

  #key(event: KeyboardEvent, input: Input): boolean {
    const origin = event.composedPath()[0] as Node;
    if (event.defaultPrevented || !(origin === input.element || input.view.canvas.contains(origin))) return false;
    if (this.#press?.drag) {
      if (event.key !== 'Escape') return true;
      this.#cancel();
    } else if (!this.#tools.reverse().some((tool) => tool.key?.(event, input))) return false;
    event.preventDefault();
    return true;
  }

  #cancel(): void {
    const press = this.#press;
    const drag = press?.drag;
    if (!drag) return;
    press.drag = undefined;
    press.input.view.canvas.style.cursor = '';
    drag.cancel();
  }

  /** The tool has been removed. */
  forget(tool: Tool): void {
    if (this.#press?.tool === tool) this.#cancel();
    if (this.#hovered?.tool !== tool) return;
    this.#hovered.input.view.canvas.style.cursor = '';
    this.#hovered = undefined;
  }

  destroy(): void {
    this.#lifetime.abort();
  }
}
