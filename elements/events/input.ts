// The input of one view of a scene: pointers and keys become events on shapes, and then go on to the camera's controls.
import { html, type TemplateResult } from 'lit';
import type { Rect, Vec2 } from '../../src/math/types.js';
import { boolean, keyword, type Kind, text } from '../../src/values/kinds.js';
import type { SceneHost } from '../core/host.js';
import type { ViewElement } from '../scene/view-element.js';
import type { SceneView } from '../scene/view.js';
import { Highlighter } from './highlighter.js';
import type { Hit } from './hits.js';
import { Hover } from './hover.js';
import { interceptEvents, interceptOn } from './intercept.js';
import { Keyboard } from './keyboard.js';
import { CORNERS, fromClient, toClient } from './projection.js';
import { Router } from './router.js';

declare global {
  interface MouseEvent {
    /** On events in a `<d3-scene>`: what is under the pointer. */
    readonly hit?: Hit | null;
    /** On the same events: the `<d3-scene>` or `<d3-view>` that the pointer is in, whose pixels `offsetX` and `offsetY` count. */
    readonly viewElement?: HTMLElement;
  }
}

const highlightKind = keyword('outline', 'box', 'none');
/** Present and empty, it is `outline`. */
const highlight: Kind<'outline' | 'box' | 'none'> = {
  ...highlightKind,
  readsEmpty: true,
  read(value) {
    const word = typeof value === 'object' ? '?' : String(value);
    return /^\s*(true)?\s*$/i.test(word) ? 'outline' : /^\s*false\s*$/i.test(word) ? 'none' : highlightKind.read(value);
  },
};

export const eventAttributes = {
  highlight: {
    kind: highlight,
    initial: 'none',
    dirties: 0,
    doc: 'Marks the hovered shape with an outline or a translucent box.',
  },
  noHover: { kind: boolean, initial: false, dirties: 0, doc: 'Picks only when a button is pressed or the wheel turns.' },
  label: { kind: text, initial: '3D scene', dirties: 0, doc: 'Its accessible name.' },
};

/** `prevented` says whether a listener of the page called `preventDefault()`. */
export type InputListener = (event: Event, prevented: boolean) => void;

export class Input {
  /** They hear each original after the page has heard its copy, and the element's keys. */
  readonly listeners = new Set<InputListener>();
  readonly host: SceneHost;
  /** It holds the canvas, and is the target of events over empty space. */
  readonly element: ViewElement;
  readonly router: Router;
  readonly hover: Hover;
  readonly keyboard: Keyboard;
  readonly #highlighter: Highlighter;
  /** Empty boxes on the canvas's corners, which show where CSS transforms have put it. */
  readonly #corners = CORNERS.map((place) => {
    const corner = document.createElement('div');
    corner.style.cssText = `position: absolute; ${place}`;
    return corner;
  });

  constructor(readonly view: SceneView) {
    const host = (this.host = view.host);
    const element = (this.element = view.element);
    // The canvas is the tab stop: an attribute on the scene itself would not match what a server rendered.
    // As an application, it gets its keys even under a screen reader.
    Object.assign(view.canvas, { tabIndex: 0, role: 'application', ariaLabel: element.parsed.label });
    this.hover = new Hover(this);
    this.keyboard = new Keyboard(this);
    this.#highlighter = new Highlighter(this);
    const router = (this.router = new Router(this));
    view.whileConnected(() => interceptOn(view.window));
    interceptEvents(view.canvas, (event, origin) => {
      if (host.tools?.take(event, this)) return;
      if (!this.keyboard.handleNonPointerEvent(event, origin)) this.#forward(event, !router.deliver(event));
    });
    for (const type of ['keydown', 'keyup'] as const)
      view.listen(type, (event) => host.tools?.take(event, this) || this.#forward(event));
  }

  /** What it needs over the canvas. */
  render(): TemplateResult {
    return html`${this.#corners}${this.#highlighter.focusRectangle}${this.keyboard.status}`;
  }

  #forward(event: Event, prevented = event.defaultPrevented): void {
    for (const listener of this.listeners) listener(event, prevented);
    // The copy of a click has already followed any link or label round the scene.
    if (prevented || event.type === 'click') event.preventDefault();
  }

  get #quad(): DOMRect[] {
    return this.#corners.map((corner) => corner.getBoundingClientRect());
  }

  /** In CSS pixels from the canvas's own corner. */
  pixelOf({ clientX, clientY }: MouseEvent): Vec2 {
    const { width, height } = this.view.size;
    const [u, v] = fromClient(this.#quad, [clientX, clientY]);
    return [u * width, v * height];
  }

  clientRectOf({ x, y, width, height }: Rect): DOMRect {
    const corners = [0, 1, 2, 3].map((at) => new DOMPoint(...this.clientPointOf([x + (at & 1) * width, y + (at >> 1) * height])));
    return new DOMQuad(...corners).getBounds();
  }

  clientPointOf([x, y]: Vec2): Vec2 {
    const { width, height } = this.view.size;
    return toClient(this.#quad, [x / width, y / height]);
  }
}
