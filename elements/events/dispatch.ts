// Events on shapes are copies of the canvas's own.
import type { Vec2 } from '../../src/math/types.js';
import type { Hit } from './hits.js';
import type { Input } from './input.js';

/** Where a pointer is, and what is there. */
export interface PointerSpot {
  readonly viewElement: Element;
  readonly pixel: Vec2;
  readonly hit: Hit | null;
}

/** Dispatches a copy of `event`, in the class that belongs to `type`. False if it was cancelled. */
export function dispatchCopy(target: Element, type: string, event: UIEvent, spot: PointerSpot, changes: PointerEventInit = {}) {
  const { viewElement, pixel, hit } = spot;
  const DefaultClass = type.startsWith('mouse') ? MouseEvent : PointerEvent;
  const Class = type === event.type ? (event.constructor as typeof MouseEvent) : DefaultClass;
  const init = new Proxy(changes, { get: (own, key) => Reflect.get(key in own ? own : event, key) });
  // A shape has no box of its own, so offsets are the view's pixels, as `pick` takes them.
  const added = {
    hit: { value: hit },
    viewElement: { value: viewElement },
    offsetX: { value: pixel[0] },
    offsetY: { value: pixel[1] },
  };
  return target.dispatchEvent(Object.defineProperties(new Class(type, init), added));
}

/** An element and its ancestors below the scene, nearest first. Empty space has none. */
export function pathOf(element: Element | null, { host, element: block }: Input): Element[] {
  const path = [];
  while (element && element !== host.scene && element !== block) {
    path.push(element);
    element = element.assignedSlot ?? element.parentElement ?? (element.parentNode as ShadowRoot | null)?.host ?? null;
  }
  return path;
}
