// Gives a slot, and so a style and a layout, to only those children of our elements that are or hold a pin.
import { cached } from '../../src/math/arrays.js';
import { adoptStyles } from '../core/style-sheets.js';
import { assignsByHand, slotsByChild } from '../styles/slot-state.js';
import { keepStyled } from '../styles/slots.js';
import { slotStyles } from './pin-style.js';

export class PinSlots {
  readonly #slots = new Map<Element, HTMLSlotElement>();
  #children?: ReadonlySet<Element>;

  /** The slots go in `container`, within `root`, which assigns by hand. */
  constructor(
    readonly root: ShadowRoot,
    readonly container: ParentNode = root,
  ) {}

  slotOf(child: Element): HTMLSlotElement | undefined {
    return this.#slots.get(child);
  }

  /** Gives these children slots, in tab order. A slot stays where it can, as moving it lays its child out afresh. */
  show(children: ReadonlySet<Element>): void {
    this.#children = children;
    if (children.size) adoptStyles(this.root, [slotStyles]);
    const dropped: Element[] = [];
    for (const [child, slot] of this.#slots) {
      if (children.has(child)) continue;
      this.#slots.delete(child);
      slot.remove();
      if (child.parentNode === this.root.host) dropped.push(child);
    }
    keepStyled(this.root.host, dropped);
    let next = this.container.firstChild;
    for (const child of children) {
      const slot = cached(this.#slots, child, () => document.createElement('slot'));
      // Another slot may have taken it meanwhile.
      if (slotsByChild.get(child) !== slot) slot.assign(child);
      slotsByChild.set(child, slot);
      if (slot === next) next = next.nextSibling;
      else this.container.insertBefore(slot, next);
    }
  }

  /** Undoes `show(children)`, unless the element has since moved to a scene that called it again. */
  clear(children: ReadonlySet<Element>): void {
    if (children === this.#children) this.show(new Set());
  }
}

const slotsByParent = new WeakMap<Element, PinSlots>();

/** Undefined for an element whose children are not ours to hide. */
export function slotsIn(parent: Element): PinSlots | undefined {
  if (!('storeRow' in parent) || parent.shadowRoot || !/^d3-(?!html$)/.test(parent.localName)) return;
  return cached(slotsByParent, parent, () => {
    const root = parent.attachShadow({ mode: 'closed', slotAssignment: 'manual' });
    assignsByHand(parent, root);
    keepStyled(parent, [...parent.children]);
    return new PinSlots(root);
  });
}
