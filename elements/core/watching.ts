// Hears of attribute writes. A mutation record costs half of what `attributeChangedCallback` does, but it comes late:
// whatever reads an element's values at a page's call must first take the records, as a flush and the properties do.
import { cached } from '../../src/math/arrays.js';
import { type Observer, Observers } from './observers.js';

export interface Watched extends HTMLElement {
  /** The one whose records count: an ancestor's or its own. None until its attributes have been read. */
  heardBy: Observer | undefined;
  /** False if the attribute holds a bad value. It must not come back to `watch`, as reading a property would. */
  readAttribute(attribute: string): boolean;
}

const observers = new Observers({ attributes: true, subtree: true }, (records, from) => {
  // Every record leads to the attribute's last value, which is worth one error at most.
  const refused = new Map<Node, string[]>();
  for (const { target, attributeName } of records as unknown as { target: Watched; attributeName: string }[]) {
    if (target.heardBy !== from || (refused.size && refused.get(target)?.includes(attributeName))) continue;
    if (!target.readAttribute(attributeName)) cached(refused, target, () => []).push(attributeName);
  }
});

/** Takes in the writes to all connected elements. */
export const readWrites = observers.read;

function observerAbove(element: Element): Observer | undefined {
  let above = element.parentElement as Watched | null;
  while (above && !above.heardBy) above = above.parentElement as Watched | null;
  return above?.heardBy;
}

/** Reads an element's attributes, the first time, and sees that later writes are heard from where it now stands. */
export function watch(element: Watched, connected: boolean): void {
  // Outside the document, nothing tells when it leaves an ancestor.
  const above = connected ? observerAbove(element) : undefined;
  if (element.heardBy) observers.release(element);
  const next = above ?? (connected ? observers.hold(element) : observers.observe(element));
  // Until `heardBy` changes, `next` drops its records of this element: it must not tell of a write, or an error, again.
  if (!element.heardBy) {
    // A property write may come next, which an ancestor's late record would undo.
    if (!connected) next.read();
    for (const attribute of element.getAttributeNames()) if (!element.readAttribute(attribute)) next.read();
  } else if (element.heardBy !== next) {
    element.heardBy.read();
    next.read();
  }
  element.heardBy = next;
}
