// Numbers nodes in document order, with gaps, so that one that comes or moves can be numbered from its neighbours alone.
import { NONE } from '../../src/scene/tree.js';
import type { SceneHost } from './host.js';
import type { D3Node } from './node.js';

/** Sort keys use the top bit for a flag. */
export const ORDER_END = 2 ** 31 - 1;

/** Pages add at the same end again and again, so a new node takes only a small share of a gap. */
const SHARES = 32;

export const isSlot = (element: Element): element is HTMLSlotElement => element.localName === 'slot';

/** False if that takes a walk over the whole scene: a gap is used up, or slots or element-less rows are involved. */
export function numberMoved(host: SceneHost, order: Uint32Array, moved: Set<number>, wrappers: Map<number, Element>): boolean {
  const { scene, store, elements } = host;
  const isPlain = (element: Element | null): boolean =>
    element === scene || (!!element && !element.shadowRoot && !isSlot(element) && isPlain(element.parentElement));
  const walker = document.createTreeWalker(scene, NodeFilter.SHOW_ELEMENT);
  const waiting = new Set(moved);
  for (const row of waiting) {
    const node = elements[row];
    if (!node && (store.parent[row] === NONE || wrappers.has(row))) continue;
    if (!node || node.placeItself || !isPlain(node)) return false;
    for (let child = store.firstChild[row]; child !== NONE; child = store.nextSibling[child]) if (!moved.has(child)) return false;
    const neighbours = [row];
    const bound = (step: 'previousNode' | 'nextNode', add: 'unshift' | 'push', end: number): number => {
      for (walker.currentNode = node; walker[step]() && walker.currentNode !== scene;) {
        const other = walker.currentNode as D3Node;
        if (!isPlain(other)) return NaN;
        if (elements[other.storeRow] !== other) continue;
        if (!waiting.delete(other.storeRow)) return order[other.storeRow];
        neighbours[add](other.storeRow);
      }
      return end;
    };
    const [low, high] = [bound('previousNode', 'unshift', 0), bound('nextNode', 'push', ORDER_END)];
    const step = Math.ceil((high - low) / (neighbours.length + SHARES));
    if (!(step * neighbours.length < high - low)) return false;
    const first = node.previousElementSibling ? low + step : high - step * neighbours.length;
    neighbours.forEach((each, index) => (order[each] = first + step * index));
    waiting.delete(row);
  }
  return true;
}
