// Events about an element's state. They wait for a microtask, so that no listener runs in the middle of a change,
// and for the element to be connected, so that its ancestors hear them.
import { cached } from '../../src/math/arrays.js';
import { messageOf } from '../../src/message.js';
import { SIMULATED_DOM } from './simulated-dom.js';

const MAX_HELD = 16;

/** An event that is still to be sent. It is lighter to keep than the event, and there may be thousands. */
export type PendingEvent = { readonly element: Element; readonly type: string; readonly detail: unknown; withdrawn?: boolean };

let pending: PendingEvent[] = [];
/** The events of elements that are not connected. Made on first use, so that connecting an element usually looks nothing up. */
let held: WeakMap<Element, PendingEvent[]> | undefined;

/** Dispatches at once. False if it is cancelled. */
export const emit = (element: Element, type: string, detail?: unknown, cancelable = type === 'd3-error'): boolean =>
  element.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true, cancelable }));

function deliver(): void {
  const events = pending;
  pending = [];
  for (const event of events) {
    const { element, type, detail } = event;
    if (event.withdrawn) continue;
    if (!element.isConnected) {
      const waiting = cached((held ??= new WeakMap()), element, () => []);
      if (waiting.push(event) > MAX_HELD) waiting.shift();
    } else if (emit(element, type, detail) && type === 'd3-error') {
      // Node would print the element's whole object graph.
      console.error((detail as Error).message, SIMULATED_DOM ? '' : element);
    }
  }
}

function schedule(event: PendingEvent): PendingEvent {
  if (pending.push(event) === 1) queueMicrotask(deliver);
  return event;
}

export const announce = (element: Element, type: string, detail?: unknown): PendingEvent => schedule({ element, type, detail });

export const announceError = (element: Element, problem: unknown): PendingEvent =>
  announce(element, 'd3-error', { message: `<${element.localName}>: ${messageOf(problem)}` });

/** One `d3-error`, logged unless it is cancelled. */
export const reportError = (element: Element, problem: unknown): void => void announceError(element, problem);

export function announceHeld(element: Element): void {
  held?.get(element)?.forEach(schedule);
  held?.delete(element);
}

const MAX_QUOTE_LENGTH = 80;

/** A value as an error shows it: short, whatever its size. */
export function quote(value: unknown, depth = 0): string {
  const listed = Array.isArray(value) || value instanceof Object.getPrototypeOf(Uint8Array);
  let text: string;
  if (listed)
    text = depth > 1 ? '[…]' : `[${Array.from((value as unknown[]).slice(0, 20), (item) => quote(item, depth + 1)).join(', ')}]`;
  else if (typeof value === 'string') text = `"${value.slice(0, MAX_QUOTE_LENGTH)}"`;
  else text = Object(value) === value ? Object.prototype.toString.call(value) : String(value);
  return text.length > MAX_QUOTE_LENGTH ? `${text.slice(0, MAX_QUOTE_LENGTH)}…` : text;
}
