// Where the styles of a scene come from.

export type Root = Document | ShadowRoot;

/** An element and all above it, from the outermost in. */
export function ancestorsOf(element: Element): Element[] {
  const above: Element[] = [];
  for (
    let node: Node | null = element;
    node;
    node = (node as Element).assignedSlot ?? node.parentNode ?? (node as ShadowRoot).host
  )
    if (node.nodeType === Node.ELEMENT_NODE) above.unshift(node as Element);
  return above;
}
