// Only an element with a slot has a computed style. This slots the branches that rules reach, and no others.
import { cached } from '../../src/math/arrays.js';
import { parentOf } from '../core/placement.js';
import { containers, holders, needsStyle, slotsByChild } from './slot-state.js';

/** So that `assign` is never given more arguments than a call takes. */
const PER_SLOT = 4096;

/** HTML inside an `<svg>` is styled and animated, but gets no layout boxes. */
function holderIn(container: ParentNode): Element {
  const holder = container.appendChild(document.createElementNS('http://www.w3.org/2000/svg', 'svg'));
  holder.style.cssText = 'position: absolute; width: 0; height: 0';
  holder.ariaHidden = 'true';
  holder.addEventListener('slotchange', ({ target }) => {
    const slot = target as HTMLSlotElement;
    if (slot.parentNode === holder && !slot.assignedNodes().length) slot.remove();
  });
  return holder;
}

/** Slots those of the children that need a style and have no slot. A new slot each time leaves the others' styles alone. */
export function keepStyled(parent: Element, children: readonly Element[]): void {
  const container = containers.get(parent);
  const root = container?.getRootNode();
  const unslotted = children.filter(
    (child) =>
      root && needsStyle.has(child) && slotsByChild.get(child)?.getRootNode() !== root && !(child.slot && child.assignedSlot),
  );
  for (let at = 0; at < unslotted.length; at += PER_SLOT) {
    const slot = document.createElement('slot');
    const share = unslotted.slice(at, at + PER_SLOT);
    cached(holders, container!, () => holderIn(container!)).append(slot);
    slot.assign(...share);
    for (const child of share) slotsByChild.set(child, slot);
  }
}

/** Gives these elements of a scene a computed style, for as long as they stay where they are. */
export function giveStyles(scene: Element, elements: Iterable<Element>): void {
  const byParent = new Map<Element, Element[]>();
  for (let child of elements) {
    for (let parent; child !== scene && (parent = parentOf(child)); child = parent) {
      needsStyle.add(child);
      const siblings = byParent.get(parent);
      if (siblings?.push(child)) break;
      byParent.set(parent, [child]);
    }
  }
  for (const [parent, children] of byParent) keepStyled(parent, children);
}
