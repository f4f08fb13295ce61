// Events about an element's state. They wait for a microtask, so that no listener runs in the middle of a change,
// and for the element to be connected, so that its ancestors hear them.
import { cached } from '../../src/math/arrays.js';
import { messageOf } from '../../src/message.js';

const MOST_HELD = 16;

/** An event is made only as it is sent, so that thousands do not outlive a collection of garbage. */
type Notice = { readonly element: Element; readonly type: string; readonly detail: unknown };

let due: Notice[] = [];
/** Made on first use, so that connecting an element usually looks nothing up. */
let held: WeakMap<Element, Notice[]> | undefined;

/** At once. False if it is cancelled. */
export const emit = (element: Element, type: string, detail?: unknown): boolean =>
  element.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true, cancelable: type === 'd3-error' }));

function deliver(): void {
  const notices = due;
  due = [];
  for (const notice of notices) {
    const { element, type, detail } = notice;
    if (!element.isConnected) {
      const waiting = cached((held ??= new WeakMap()), element, () => []);
      if (waiting.push(notice) > MOST_HELD) waiting.shift();
    } else if (emit(element, type, detail) && type === 'd3-error') console.error((detail as Error).message, element);
  }
}

function schedule(notice: Notice): void {
  if (due.push(notice) === 1) queueMicrotask(deliver);
}

export const announce = (element: Element, type: string, detail?: unknown): void => schedule({ element, type, detail });

/** One `d3-error`, logged unless it is cancelled. */
export const reportError = (element: Element, problem: unknown): void =>
  announce(element, 'd3-error', { message: `<${element.localName}>: ${messageOf(problem)}` });

export function announceHeld(element: Element): void {
  held?.get(element)?.forEach(schedule);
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
