// Wrappers: other elements, such as a <div>, between a node and its parent node. All that they can do is hide what they hold.
import { cached } from '../../src/math/arrays.js';
import { Observers } from './observers.js';

type Listener = (wrapper: Element) => void;

export const HIDING_STYLE = /(^|;)\s*display\s*:\s*none\b/i;

export const hides = (wrapper: Element): boolean =>
  wrapper.hasAttribute('hidden') || HIDING_STYLE.test(wrapper.getAttribute('style') ?? '');

const listeners = new WeakMap<Node, Set<Listener>>();
const observers = new Observers({ attributeFilter: ['hidden', 'style'] }, (records) => {
  for (const { target } of records) listeners.get(target)!.forEach((listener) => listener(target as Element));
});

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
