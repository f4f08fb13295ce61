// Keeps a scene's rows in step with the DOM: finds each node's parent, and passes through other elements.
import { put } from '../../src/math/arrays.js';
import type { RowOrder } from '../../src/scene/document-order.js';
import { HIDDEN } from '../../src/scene/store.js';
import { NONE, ROOT } from '../../src/scene/tree.js';
import { formatCount } from '../../src/values/kinds.js';
import { reportError } from './announce.js';
import type { SceneHost } from './host.js';
import type { D3Node } from './node.js';
import { isSlot, numberMoved, ORDER_END } from './numbering.js';
import { hides, unwatchWrapper, watchWrapper, writeWrapper } from './wrappers.js';

const MAX_ELEMENTS = 250_000;
const MAX_DEPTH = 256;

// Recognised by their fields, not their classes, which differ when a page loads the library twice.
export const isNode = (element: Node): element is D3Node => 'storeRow' in element;
const isScene = (element: Element): boolean => 'sceneHost' in element && !isNode(element) && element.localName !== 'd3-view';

/** Connected nodes with no scene above them, which may yet be defined or slot them in. Every copy of the library shares this set. */
const orphans = ((globalThis as Record<symbol, Set<D3Node>>)[Symbol.for('d3-scene-elements orphans')] ??= new Set());
const unreported: D3Node[] = [];

/** The parent in the tree as it is rendered. */
export function parentOf(element: Element): Element | null {
  const { parentElement } = element;
  if (parentElement) return (parentElement.shadowRoot && !isScene(parentElement) && element.assignedSlot) || parentElement;
  const parent = element.parentNode as ShadowRoot | null;
  if (!parent?.host || parent.nodeType !== Node.DOCUMENT_FRAGMENT_NODE) return null;
  parent.addEventListener('slotchange', onSlotChange);
  return parent.host;
}

/** The node that a text or another element is part of, or the node itself. */
export function closestNode(inner: Node | null): D3Node | null {
  while (inner && !isNode(inner)) inner = inner.parentNode;
  return inner;
}

/** Visits the elements below one, in document order, until `visit` returns false for a branch. */
export function walk(element: Element, visit: (element: Element) => boolean): void {
  const root = isScene(element) ? null : element.shadowRoot;
  for (const parent of root ? [root, element] : [element]) {
    for (let child = parent.firstElementChild; child; child = child.nextElementSibling) {
      if (!(root && parent === element && child.assignedSlot) && visit(child)) walk(child, visit);
    }
  }
  if (isSlot(element)) for (const child of element.assignedElements()) if (visit(child)) walk(child, visit);
}

function placeBelow(element: Element): void {
  walk(element, (below) => {
    if (isNode(below)) place(below);
    return true;
  });
}

export function onSlotChange({ target }: Event): void {
  const { host } = (target as Element).getRootNode() as ShadowRoot;
  if (host && !isScene(host)) placeBelow(host);
}

export function placeOrphans(): void {
  for (const node of [...orphans]) place(node);
}

function reportOrphan(node: D3Node): void {
  if (!orphans.has(node)) return;
  for (let above = parentOf(node); above; above = parentOf(above)) {
    // One error for a misplaced branch, and none while a component above has still to be defined.
    if (isNode(above) || !above.matches(':defined')) return;
  }
  reportError(node, 'it is not inside a <d3-scene>, so it is not drawn');
}

export const forgetOrphan = (node: D3Node): void => void orphans.delete(node);

/** Puts a connected node under its parent's row, in whichever scene that is. */
export function place(node: D3Node): void {
  let wrappers: Element[] | undefined;
  let above = parentOf(node);
  for (; above && !isNode(above) && !isScene(above); above = parentOf(above)) (wrappers ??= []).push(above);
  const parent = above && isNode(above) ? above : null;
  const host = (above as Pick<D3Node, 'sceneHost'> | null)?.sceneHost;
  if (node.sceneHost && node.sceneHost !== host) node.sceneHost.placement.remove(node);
  if (host) {
    if (orphans.size) orphans.delete(node);
    const entering = !node.sceneHost;
    host.cascade.placed(node, wrappers ?? (node.parentElement === above ? undefined : []));
    host.placement.add(node, parent?.storeRow ?? ROOT, wrappers);
    // A subclass may have made its children before it called `super.connectedCallback()`.
    if (entering && orphans.size)
      walk(node, (below) => {
        if (orphans.has(below as D3Node)) place(below as D3Node);
        return !isNode(below);
      });
  } else if (!orphans.has(node)) {
    orphans.add(node);
    if (!parent && unreported.push(node) === 1) setTimeout(() => unreported.splice(0).forEach(reportOrphan));
  }
}

export class Placement implements RowOrder {
  readonly #wrapperRows = new Map<Element, number>();
  readonly #wrappersByRow = new Map<number, Element>();
  #count = 0;
  /** The limit on elements has been reported, which is done once however many more come. */
  #full = false;

  constructor(readonly host: SceneHost) {
    host.store.order.source = this;
  }

  numberMoved(order: Uint32Array, moved: Set<number>): boolean {
    return numberMoved(this.host, order, moved, this.#wrappersByRow);
  }

  numberAll(order: Uint32Array): void {
    const gap = Math.floor(ORDER_END / (this.#count + 1));
    let next = 0;
    walk(this.host.scene, (element) => {
      if (isNode(element) && element.sceneHost === this.host) order[element.storeRow] = next += gap;
      return !!(element.firstElementChild ?? element.shadowRoot) || isSlot(element);
    });
  }

  /** `wrappers` lie between the node and the row `above`, nearest first. */
  add(node: D3Node, above: number, wrappers?: Element[]): void {
    const { store, elements } = this.host;
    let depth = 0;
    for (let row = above; row > ROOT; row = store.parent[row]) if (elements[row]) depth++;
    const entering = !node.sceneHost;
    // The scene's built-in camera is not the page's, and is not counted.
    if (depth >= MAX_DEPTH || (entering && this.#count > MAX_ELEMENTS)) {
      const limit = depth >= MAX_DEPTH ? `${MAX_DEPTH} levels of nesting` : `${formatCount(MAX_ELEMENTS)} elements in a scene`;
      if (!entering) this.remove(node);
      if (!this.#full) reportError(node, `the limit is ${limit}, so it is not drawn`);
      this.#full = this.#count > MAX_ELEMENTS;
      return;
    }
    node.placeItself?.(elements[above], wrappers);
    if (node.placeItself && !entering) return;
    const parent = node.placeItself
      ? NONE
      : (wrappers?.reduceRight((row, wrapper) => this.#wrapperRow(wrapper, row), above) ?? above);
    if (!entering) {
      this.#move(node.storeRow, parent);
      return this.host.requestFrame();
    }
    // A node that is upgraded after its children was a wrapper until now, and keeps that row.
    const wasWrapper = this.#wrapperRows.size ? this.#wrapperRows.get(node) : undefined;
    if (wasWrapper !== undefined) this.#unwrap(wasWrapper);
    if (store.size === store.capacity) store.reserve(Math.min(this.host.scene.getElementsByTagName('*').length, MAX_ELEMENTS));
    const row = wasWrapper ?? store.add(parent);
    put(elements, row, node);
    this.#count++;
    node.enter(this.host, row);
  }

  remove(node: D3Node): void {
    const { store, elements } = this.host;
    const row = node.storeRow;
    const parent = store.parent[row];
    node.leave();
    elements[row] = undefined;
    this.#count--;
    this.#full = false;
    store.remove(row);
    this.#prune(parent);
    this.host.requestFrame();
  }

  #move(row: number, parent: number): void {
    const { store } = this.host;
    const old = store.parent[row];
    // After a parent and child swap places, the first callback would otherwise link the rows in a cycle.
    if (old !== parent && store.isWithin(parent, row)) {
      let below = parent;
      while (store.parent[below] !== row) below = store.parent[below];
      store.move(below, old);
    }
    store.move(row, parent);
    if (old !== parent) this.#prune(old);
  }

  #wrapperRow(wrapper: Element, parent: number): number {
    let row = this.#wrapperRows.get(wrapper);
    if (row !== undefined) this.#move(row, parent);
    else {
      row = this.host.store.add(parent);
      this.#wrapperRows.set(wrapper, row);
      this.#wrappersByRow.set(row, wrapper);
      watchWrapper(wrapper, this.#readWrapper);
      this.#readWrapper(wrapper);
    }
    return row;
  }

  #unwrap(row: number): void {
    const wrapper = this.#wrappersByRow.get(row)!;
    this.#wrapperRows.delete(wrapper);
    this.#wrappersByRow.delete(row);
    unwatchWrapper(wrapper, this.#readWrapper);
    this.host.cascade.left(wrapper);
  }

  /** Frees the rows of wrappers that hold nothing any more. */
  #prune(row: number): void {
    const { store } = this.host;
    while (this.#wrappersByRow.has(row) && store.firstChild[row] === NONE) {
      const parent = store.parent[row];
      this.#unwrap(row);
      store.remove(row);
      row = parent;
    }
  }

  readonly #readWrapper = (wrapper: Element, restyled = false): void => {
    const row = this.#wrapperRows.get(wrapper);
    if (row === undefined) return;
    this.host.cascade.touch(wrapper);
    const flags = hides(wrapper) ? HIDDEN : 0;
    if (!restyled && (this.host.store.ownFlags[row] & HIDDEN) === flags) return;
    writeWrapper(this.host.store, row, wrapper, flags);
    this.host.requestFrame();
  };
}
