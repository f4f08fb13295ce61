// Events on shapes are copies of the canvas's own. The originals are caught on the window, before any ancestor hears them.
import type { Vec2 } from '../../src/math/types.js';
import { parentOf } from '../core/placement.js';
import type { Hit } from './hits.js';

declare global {
  interface MouseEvent {
    /** On events in a `<d3-scene>`: what is under the pointer. */
    readonly hit?: Hit | null;
  }
}

const CAUGHT = [
  ...['over', 'out', 'down', 'move', 'up'].flatMap((name) => [`pointer${name}`, `mouse${name}`]),
  ...['pointercancel', 'gotpointercapture', 'lostpointercapture', 'click', 'dblclick', 'auxclick', 'contextmenu'],
];

const handlers = new WeakMap<EventTarget, (event: MouseEvent) => void>();

function intercept(event: Event): void {
  const handler = handlers.get(event.composedPath()[0]);
  if (!handler || !(event instanceof MouseEvent)) return;
  event.stopImmediatePropagation();
  handler(event);
}

// At import, so as to come before the page's own listeners on the window.
for (const type of CAUGHT) globalThis.addEventListener?.(type, intercept, true);

export function catchEvents(canvas: HTMLElement, handler: (event: MouseEvent) => void): void {
  handlers.set(canvas, handler);
  // The window cannot see into a closed shadow root.
  for (const type of [...CAUGHT, 'wheel']) canvas.addEventListener(type, intercept, { passive: false });
}

/** A wheel listener on the window makes all scrolling wait for script, so it is there only while a pointer is over a scene. */
export function catchWheel(over: boolean): void {
  if (over) addEventListener('wheel', intercept, { capture: true, passive: false });
  else removeEventListener('wheel', intercept, true);
}

/** Where a pointer is, and what is there. */
export interface Aim {
  readonly pixel: Vec2;
  readonly hit: Hit | null;
}

/** Dispatches an event like `like`, of the class that its type has. False if it was cancelled. */
export function dispatchCopy(target: Element, type: string, like: MouseEvent, { pixel, hit }: Aim, changes: PointerEventInit = {}): boolean {
  const Class = (type === like.type ? like.constructor : type.startsWith('mouse') ? MouseEvent : PointerEvent) as typeof MouseEvent;
  const init = new Proxy(changes, { get: (own, key) => Reflect.get(key in own ? own : like, key) });
  // A shape has no box of its own, so offsets are the scene's pixels, as `pick` takes them.
  const added = { hit: { value: hit }, offsetX: { value: pixel[0] }, offsetY: { value: pixel[1] } };
  return target.dispatchEvent(Object.defineProperties(new Class(type, init), added));
}

/** An element and its ancestors below the scene, nearest first. */
export function pathOf(element: Element | null, scene: Element): Element[] {
  const path = [];
  for (; element && element !== scene; element = parentOf(element)) path.push(element);
  return path;
}
