// The keyboard's way to shapes: PageDown and PageUp step through those with a label, and Enter clicks.
import { project } from '../../src/camera/view.js';
import { centreOf } from '../../src/math/boxes.js';
import type { Vec3 } from '../../src/math/types.js';
import { HIDDEN } from '../../src/scene/store.js';
import type { SceneHost } from '../core/host.js';
import type { D3Node } from '../core/node.js';
import { dispatchCopy } from './copies.js';
import { Marker } from './marker.js';

const STEPS: Record<string, number | undefined> = { PageDown: 1, PageUp: -1 };

export class Stepper {
  readonly #marker: Marker;
  /** Screen readers announce its text. */
  readonly #status = Object.assign(document.createElement('output'), { ariaLive: 'polite' });
  readonly #host: SceneHost;

  constructor(host: SceneHost) {
    this.#host = host;
    this.#marker = new Marker(host);
    this.#status.style.cssText = 'position:absolute;clip-path:inset(50%)';
    host.scene.shadowRoot!.append(this.#status);
    host.scene.addEventListener('blur', () => this.#select(null, ''));
  }

  handle(event: KeyboardEvent): void {
    const { key } = event;
    if (key === 'Escape') return this.#select(null, '');
    const step = event.ctrlKey || event.altKey || event.metaKey ? undefined : STEPS[key];
    if (!step && key !== 'Enter') return;
    const store = this.#host.flush();
    const order = store.documentOrder();
    const shapes = this.#host.elements.filter(
      (element, row): element is D3Node => !!element?.values.label && !(store.flags[row] & HIDDEN),
    );
    shapes.sort((a, b) => order[a.storeRow] - order[b.storeRow]);
    const current = shapes.indexOf(this.#marker.focused!);
    if (step ? !shapes.length : current < 0) return;
    event.preventDefault();
    if (!step) return this.#click(shapes[current], event);
    const next = (Math.max(current, step > 0 ? -1 : 0) + step + shapes.length) % shapes.length;
    this.#select(shapes[next], `${shapes[next].values.label}, ${next + 1}/${shapes.length}`);
  }

  #select(shape: D3Node | null, words: string): void {
    this.#marker.focus(shape);
    this.#status.textContent = words;
  }

  /** As a pointer would, on its middle. */
  #click(element: D3Node, { shiftKey, ctrlKey, altKey, metaKey }: KeyboardEvent): void {
    const view = this.#host.view();
    const bounds = element.getBounds();
    const point = bounds ? centreOf(bounds) : element.toWorld([0, 0, 0]);
    const { x, y, depth } = project(view, point);
    const box = this.#host.canvas.getBoundingClientRect();
    const normal = view.forward.map((part) => -part) as unknown as Vec3;
    const hit = { element, point, normal, distance: depth, faceIndex: null, uv: null, index: null, part: null };
    const init = {
      bubbles: true,
      composed: true,
      cancelable: true,
      view: window,
      pointerId: -1,
      shiftKey,
      ctrlKey,
      altKey,
      metaKey,
    };
    dispatchCopy(element, 'click', new PointerEvent('click', { ...init, clientX: box.x + x, clientY: box.y + y }), {
      pixel: [x, y],
      hit,
    });
  }
}
