// Events about an element's state. They wait for a microtask, so that no listener runs in the middle of a change,
// and for the element to be connected, so that its ancestors hear them.
import { cached } from '../../src/math/arrays.js';

const MOST_HELD = 16;

let due: [Element, CustomEvent][] = [];
/** Made on first use, so that connecting an element usually looks nothing up. */
let held: WeakMap<Element, CustomEvent[]> | undefined;

const eventOf = (type: string, detail: unknown): CustomEvent =>
  new CustomEvent(type, { detail, bubbles: true, composed: true, cancelable: type === 'd3-error' });

/** At once. */
export const emit = (element: Element, type: string, detail?: unknown): boolean => element.dispatchEvent(eventOf(type, detail));

function deliver(): void {
  const events = due;
  due = [];
  for (const [element, event] of events) {
    if (!element.isConnected) {
      const waiting = cached((held ??= new WeakMap()), element, () => []);
      if (waiting.push(event) > MOST_HELD) waiting.shift();
    } else if (element.dispatchEvent(event) && event.cancelable) console.error(event.detail.message, element);
  }
}

function schedule(element: Element, event: CustomEvent): void {
  if (due.push([element, event]) === 1) queueMicrotask(deliver);
}

export const announce = (element: Element, type: string, detail?: unknown): void => schedule(element, eventOf(type, detail));

export const messageOf = (problem: unknown): string => (problem instanceof Error ? problem.message : String(problem));

/** One `d3-error`, logged unless it is cancelled. */
export const reportError = (element: Element, problem: unknown): void =>
  announce(element, 'd3-error', { message: `<${element.localName}>: ${messageOf(problem)}` });

export function announceHeld(element: Element): void {
  for (const event of held?.get(element) ?? []) schedule(element, event);
  held?.delete(element);
}

const LONGEST_QUOTE = 80;

/** A value as an error shows it: short, whatever its size. */
export function quote(value: unknown, depth = 0): string {
  const listed = Array.isArray(value) || value instanceof Object.getPrototypeOf(Uint8Array);
  let text: string;
  if (listed)
    text = depth > 1 ? '[…]' : `[${Array.from((value as unknown[]).slice(0, 20), (item) => quote(item, depth + 1)).join(', ')}]`;
  else if (typeof value === 'string') text = `"${value.slice(0, LONGEST_QUOTE)}"`;
  else text = Object(value) === value ? Object.prototype.toString.call(value) : String(value);
  return text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text;
}
