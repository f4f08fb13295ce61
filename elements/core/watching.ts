// Hears of attribute writes. One observer for the page costs half of what `attributeChangedCallback` does, but it tells late:
// whatever reads an element's values at a page's call must first `readWrites`, as a flush and the properties do.
import { cached } from '../../src/math/arrays.js';

/** Its attributes have not been read, so no write to them is news. */
export const UNREAD = 0;
/** The watch on an ancestor takes it in. That ends when it is removed. */
const FROM_ABOVE = 1;
const FOR_LIFE = 2;

export interface Watched extends HTMLElement {
  attributeWatch: number;
  /** False if the attribute holds a bad value. It must not come back to `watch`, as reading a property would. */
  readAttribute(attribute: string): boolean;
}

const SUBTREE = { attributes: true, subtree: true };
let observer: MutationObserver | undefined;

/** Two copies of the library share it, as their elements may share a scene. */
const pageObserver = (): MutationObserver =>
  (observer ??= (document as unknown as Record<symbol, MutationObserver>)[Symbol.for('d3-scene')] ??=
    new MutationObserver((records) => readWrites(records)));

export function readWrites(records = pageObserver().takeRecords()): void {
  if (!records.length) return;
  // Every record leads to the attribute's last value, which is worth one error at most.
  const refused = new Map<Node, string[]>();
  for (const { target, attributeName } of records as unknown as { target: Watched; attributeName: string }[]) {
    if (!target.attributeWatch || (refused.size && refused.get(target)?.includes(attributeName))) continue;
    if (!target.readAttribute(attributeName)) cached(refused, target, () => []).push(attributeName);
  }
}

function isWatchedFromAbove(element: Element): boolean {
  let above = element.parentElement as Watched | null;
  while (above && !above.attributeWatch) above = above.parentElement as Watched | null;
  return !!above;
}

/** Reads an element's attributes, the first time, and sees that later writes are heard from where it now stands. */
export function watch(element: Watched, connected: boolean): void {
  if (element.attributeWatch === FOR_LIFE) return;
  if (element.attributeWatch === UNREAD) {
    // An ancestor's watch may still hold a record of the bad value, which is dropped so that it is not reported again.
    for (const attribute of element.getAttributeNames()) if (!element.readAttribute(attribute)) readWrites();
  }
  element.attributeWatch = connected && isWatchedFromAbove(element) ? FROM_ABOVE : FOR_LIFE;
  if (element.attributeWatch === FOR_LIFE) pageObserver().observe(element, SUBTREE);
}
