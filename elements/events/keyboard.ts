// How the keyboard and screen readers reach the shapes that have a `label`. PageDown and PageUp step through them, and Enter clicks.
// Each is also a button in the canvas's fallback content, which is never drawn but is in the accessibility tree.
import { html, nothing, render } from 'lit';
import { project } from '../../src/camera/view.js';
import { centreOf } from '../../src/math/boxes.js';
import { scale } from '../../src/math/vectors.js';
import { type Changes, CONTENT } from '../../src/scene/changes.js';
import { HIDDEN } from '../../src/scene/store.js';
import type { D3Node } from '../core/node.js';
import { State } from '../styles/states.js';
import { dispatchCopy } from './dispatch.js';
import { dataAt } from './hits.js';
import type { Input } from './input.js';

const STEPS: Record<string, number | undefined> = { PageDown: 1, PageUp: -1 };
/** So many shapes have buttons at once. Two more buttons lead to the pages before and after. */
const PAGE = 200;
/** A scene that is off screen draws no frames, and a screen reader may still be reading it. */
const UPDATE_MS = 200;

export class Keyboard {
  /** Screen readers announce its text. */
  readonly status = Object.assign(document.createElement('output'), { ariaLive: 'polite' });
  #focused: D3Node | null = null;
  readonly #state: State;
  /** The labelled shapes that are shown, in document order; and those that are not. */
  #shapes: D3Node[] = [];
  #hidden = new Set<D3Node>();
  #version = '';
  #changes?: Changes;
  #pageStart = 0;
  #timer = 0;
  /** A key, and not a press, came last, so a `contextmenu` event is the keyboard's. */
  #keyWasLast = false;

  constructor(readonly input: Input) {
    this.#state = new State(input.host, 'focus');
    input.view.listen('blur', () => this.#focus(null));
    input.view.afterFrame.add(() => this.#update());
    input.view.whileConnected((signal) => signal.addEventListener('abort', () => this.#disconnect()));
    input.listeners.add((event, prevented) => {
      if (event.type === 'pointerdown' || event.type === 'pointerup') this.#keyWasLast = false;
      if (event.type !== 'keydown') return;
      this.#keyWasLast = true;
      const origin = event.composedPath()[0] as Node;
      if (!prevented && (origin === input.element || input.view.canvas.contains(origin)))
        this.#onKey(event as KeyboardEvent, origin);
    });
  }

  #disconnect(): void {
    this.#focus(null);
    clearTimeout(this.#timer);
    if (this.#changes) this.input.host.store.unwatch(this.#changes);
    this.#changes = undefined;
    this.#timer = 0;
  }

  /** The shape that the keyboard is on, while that is in the scene. */
  get focused(): D3Node | null {
    return this.#focused?.scene === this.input.host.scene ? this.#focused : null;
  }

  updateSoon(): void {
    const { host, view } = this.input;
    if (host.labelVersion && host.views.has(view)) this.#timer ||= window.setTimeout(() => this.#update(), UPDATE_MS);
  }

  /** Handles a mouse event that no pointer caused: one on a shape's button, or the Menu key's. False for any other. */
  handleNonPointerEvent(event: MouseEvent, origin: Node): boolean {
    const { type } = event;
    if (origin === this.input.view.canvas) {
      if (type !== 'contextmenu' || !event.isTrusted || !this.#keyWasLast) return false;
      this.#send(type, this.focused, event);
    } else if (type === 'click' || type === 'contextmenu') {
      const { value, name } = origin as HTMLButtonElement;
      if (name === 'shape') this.#send(type, this.#shapes[+value], event);
      else this.#showPage(+value, true);
    }
    return true;
  }

  #update(): void {
    const { host } = this.input;
    const store = host.flush();
    if (!host.labelVersion) return;
    clearTimeout(this.#timer);
    this.#timer = 0;
    const changes = (this.#changes ??= store.watch());
    const isHidden = ({ storeRow }: D3Node): boolean => !!(store.flags[storeRow] & HIDDEN);
    const hasToggled = (row: number): boolean => {
      const shape = host.elements[row]!;
      return host.labelled.has(shape) && isHidden(shape) !== this.#hidden.has(shape);
    };
    const version = `${store.order.version} ${host.labelVersion}`;
    const stale =
      version !== this.#version || (changes.union & CONTENT && changes.rows.subarray(0, changes.count).some(hasToggled));
    changes.clear();
    if (!stale) return;
    const [all, order] = [[...host.labelled], store.order.byRow()];
    this.#version = version;
    this.#hidden = new Set(all.filter(isHidden));
    this.#shapes = all.filter((shape) => !isHidden(shape)).sort((a, b) => order[a.storeRow] - order[b.storeRow]);
    this.#showPage(Math.max(Math.min(this.#pageStart, this.#shapes.length - 1), 0));
  }

  /** Renders the buttons of the page that holds a shape. */
  #showPage(index: number, takesFocus = false): void {
    const { canvas } = this.input.view;
    const { length } = this.#shapes;
    const start = (this.#pageStart = index - (index % PAGE));
    const pageButton = (first: number): unknown => {
      const range = `${first + 1}–${Math.min(first + PAGE, length)}/${length}`;
      return first >= 0 && first < length ? html`<button tabindex="-1" type="button" value=${first}>${range}</button>` : nothing;
    };
    const shapeButton = (shape: D3Node, at: number): unknown =>
      html`<button tabindex="-1" type="button" name="shape" value=${start + at} @focus=${() => this.#focus(shape)}>${shape.parsed.label}</button>`;
    const buttons = this.#shapes.slice(start, start + PAGE).map(shapeButton);
    render(html`${pageButton(start - PAGE)}${buttons}${pageButton(start + PAGE)}`, canvas);
    if (takesFocus) canvas.querySelector<HTMLElement>('[name]')!.focus({ preventScroll: true });
  }

  #onKey(event: KeyboardEvent, origin: Node): void {
    const { key } = event;
    const { canvas } = this.input.view;
    if (key === 'Escape') return this.#focus(null);
    const step = event.ctrlKey || event.altKey || event.metaKey ? undefined : STEPS[key];
    // A button turns Enter into a click by itself.
    if (!step && (key !== 'Enter' || origin.parentNode === canvas)) return;
    this.#update();
    const shapes = this.#shapes;
    const current = shapes.indexOf(this.focused!);
    if (step ? !shapes.length : current < 0) return;
    event.preventDefault();
    if (!step) return this.#send('click', shapes[current], event);
    const next = (Math.max(current, step > 0 ? -1 : 0) + step + shapes.length) % shapes.length;
    canvas.focus({ preventScroll: true });
    this.#showPage(next);
    this.#focus(shapes[next], `${shapes[next].parsed.label}, ${next + 1}/${shapes.length}`);
  }

  #focus(shape: D3Node | null, announcement = ''): void {
    if (shape !== this.#focused) this.input.view.requestFrame();
    this.#focused = shape;
    this.#state.set(shape ? [shape] : []);
    this.status.textContent = announcement;
  }

  /** Dispatches what a pointer on the middle of the shape would, and passes a cancellation back to the cause. */
  #send(type: string, shape: D3Node | null, cause: UIEvent): void {
    const { input } = this;
    const view = input.view.view();
    const bounds = shape?.getBounds();
    const point = bounds ? centreOf(bounds) : shape?.toWorld([0, 0, 0]);
    const { x, y, depth } = point ? project(view, point) : { x: view.width / 2, y: view.height / 2, depth: 0 };
    const details = {
      normal: scale(view.forward, -1),
      distance: depth,
      faceIndex: null,
      uv: null,
      index: null,
      value: null,
      part: null,
      properties: null,
      snap: null,
      radius: null,
      center: null,
    };
    const hit = shape && { element: shape, point: point!, data: dataAt(input.host, shape.storeRow, point!), ...details };
    const [clientX, clientY] = input.clientPointOf([x, y]);
    const changes = { pointerId: -1, clientX, clientY };
    const allowed = dispatchCopy(
      shape ?? input.element,
      type,
      cause,
      { viewElement: input.element, pixel: [x, y], hit },
      changes,
    );
    if (!allowed || type === 'click') cause.preventDefault();
  }
}
