// What the style engine and pins both know of slots. It is in the entry, since each of their chunks has its own slots.ts.

/** The slot that each child was last given, here or for a pin. */
export const slotsByChild = new WeakMap<Element, HTMLSlotElement>();
/** Elements that are reached, or hold one that is. */
export const needsStyle = new WeakSet<Element>();
/** For each element whose slots we assign by hand, where in its shadow root they go. */
export const containers = new WeakMap<Element, ParentNode>();
export const holders = new WeakMap<ParentNode, Element>();

/** Says that an element's children have a style only if they are assigned a slot in `container`. */
export const assignsByHand = (parent: Element, container: ParentNode): void => void containers.set(parent, container);
