// Wrappers: other elements, such as a <div>, between a node and its parent node. They hide what they hold, and pass down what rules give them.
import { cached } from '../../src/math/arrays.js';
import type { Store } from '../../src/scene/store.js';
import type { Style } from '../../src/scene/style.js';
import { Observers } from './observers.js';

type Listener = (wrapper: Element, restyled?: boolean) => void;

/** What rules give a wrapper, or a scene and the elements above it. */
export interface WrapperStyle {
  color: number | null;
  opacity: number;
  hidden: boolean;
  ghost?: number | false;
  style?: Partial<Style>;
}

const UNSTYLED: WrapperStyle = { color: null, opacity: 1, hidden: false };
const styles = new WeakMap<Element, WrapperStyle>();

export const HIDING_STYLE = /(^|;)\s*display\s*:\s*none\b/i;

export const hides = (wrapper: Element): boolean =>
  wrapper.hasAttribute('hidden') || !!styles.get(wrapper)?.hidden || HIDING_STYLE.test(wrapper.getAttribute('style') ?? '');

const listeners = new WeakMap<Node, Set<Listener>>();
const observers = new Observers({ attributeFilter: ['hidden', 'style'] }, (records) => {
  for (const { target } of records) listeners.get(target)!.forEach((listener) => listener(target as Element));
});

export const isWrapper = (element: Element): boolean => !!listeners.get(element)?.size;

/** True for a change. */
export function styleWrapper(wrapper: Element, style = UNSTYLED): boolean {
  if (JSON.stringify(style) === JSON.stringify(styles.get(wrapper) ?? UNSTYLED)) return false;
  styles.set(wrapper, style);
  listeners.get(wrapper)?.forEach((listener) => listener(wrapper, true));
  return true;
}

export function writeWrapper(store: Store, row: number, wrapper: Element, flags: number): void {
  const { color, opacity, ghost, style } = styles.get(wrapper) ?? UNSTYLED;
  store.setLook(row, color, opacity, flags, ghost);
  if (styles.has(wrapper)) store.setStyle(row, style);
}

/** Calls the listeners now, for changes that they have not yet heard of. */
export const readWrappers = observers.read;

/** `listener` is called when the wrapper may have been hidden or shown. */
export function watchWrapper(wrapper: Element, listener: Listener): void {
  cached(listeners, wrapper, () => new Set()).add(listener);
  observers.hold(wrapper);
}

export function unwatchWrapper(wrapper: Element, listener: Listener): void {
  const own = listeners.get(wrapper)!;
  if (own.delete(listener) && !own.size) observers.release(wrapper);
}
