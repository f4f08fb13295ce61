// The elements of a scene that rules reach: decides which they are, and reads them.
import { LOOK } from '../../src/scene/changes.js';
import type { D3Node } from '../core/node.js';
import { edgeCode, ghostCode } from '../core/late-features.js';
import { isNode, parentOf } from '../core/placement.js';
import { styleWrapper, type WrapperStyle } from '../core/wrappers.js';
import type { Cascade } from './cascade.js';
import { readElement, readWrappers, restoreElement, type Texts, textsWithVariables } from './read.js';
import { shareOf } from './sheets.js';
import { giveStyles } from './slots.js';

function hasOverrides({ overridden }: D3Node): boolean {
  for (const name in overridden) return !!name;
  return false;
}

export class Reached {
  readonly elements = new Set<Element>();
  /** The elements that may set a variable which an attribute uses. */
  readonly scopes = new Set<Element>();
  /** `elements` as a list, for samples to take shares of. */
  #listed?: Element[];
  #samples = 0;

  constructor(readonly cascade: Cascade) {}

  /** Decides afresh for some elements, slots those that are reached, and adds to `toRead`. With `moved`, they may have lost their slots. */
  match(stale: ReadonlySet<Element>, toRead: Set<Element>, moved: boolean): void {
    const { cascade, elements } = this;
    const { scene } = cascade.host;
    if (cascade.reach.attributeVariables.size) for (const element of stale) this.#findScope(element);
    const toSlot: Element[] = [];
    for (const element of stale) {
      if (element === scene) toRead.add(scene);
      if (element === scene || !cascade.concerns(element)) continue;
      const wasReached = elements.has(element);
      // One that has values from rules is read in any case, so there is no need to match it.
      const isReached = (wasReached && hasOverrides(element as D3Node)) || this.#isReached(element);
      if ((moved || !wasReached) && (isReached || cascade.reach.stylesAll)) toSlot.push(element);
      if (isReached || wasReached || (element as D3Node).overridden) toRead.add(element);
      if (isReached === wasReached) continue;
      elements[isReached ? 'add' : 'delete'](element);
      this.#listed = undefined;
    }
    giveStyles(scene, toSlot);
  }

  #findScope(element: Element): void {
    const { cascade } = this;
    const { reach } = cascade;
    const inline = cascade.inline.byElement.get(element);
    const isScope =
      reach.hosts.has(element) ||
      cascade.animations.targets.has(element) ||
      (inline && reach.scopes(inline)) ||
      (reach.scopeSelector && element.matches(reach.scopeSelector));
    if (isScope && element !== cascade.host.scene && cascade.concerns(element)) this.scopes.add(element);
    else this.scopes.delete(element);
  }

  #isReached(element: Element): boolean {
    const { reach, animations, inline } = this.cascade;
    if (reach.selector && element.matches(reach.selector)) return true;
    const declarations = inline.byElement.get(element);
    if (declarations && reach.reaches(declarations)) return true;
    return reach.hosts.has(element) || animations.targets.has(element) || !!this.#textsOf(element);
  }

  /** The attributes to resolve on the element itself. The scene's probes serve its colours, unless it is in a scope. */
  #textsOf(element: Element): Texts | undefined {
    if (!isNode(element)) return undefined;
    let scope = this.scopes.size ? (element as Element) : null;
    while (scope && !this.scopes.has(scope)) scope = scope === this.cascade.host.scene ? null : parentOf(scope);
    return textsWithVariables(element, !!scope);
  }

  /** True if that changed a node or a wrapper that is reached. */
  read(element: Element): boolean {
    const { host, reach, ancestors } = this.cascade;
    const { properties } = reach;
    if (element === host.scene) {
      readElement(host.scene, { properties, hides: false });
      if (styleWrapper(element, { ...this.#readWrappers([...ancestors]), hidden: false })) host.scene.invalidate(LOOK);
    } else if (!this.elements.has(element)) this.#restore(element);
    else if (isNode(element)) return readElement(element, reach, this.#textsOf(element), this.#selectorsFor(element));
    else return styleWrapper(element, this.#readWrappers([element]));
    return false;
  }

  /** No node asks for the code that draws what wrappers pass down, so the scene does. */
  #readWrappers(wrappers: readonly Element[]): WrapperStyle {
    const { host, reach } = this.cascade;
    const passed = readWrappers(wrappers, reach.properties);
    if (passed.ghost) ghostCode.use(host.scene, 0);
    if (passed.style?.edges) edgeCode.use(host.scene, 0);
    return passed;
  }

  /** Undefined for an element that more than the known selectors may style. */
  #selectorsFor(element: Element): ReadonlyMap<string, string> | undefined {
    const { reach, animations, inline } = this.cascade;
    const byRulesAlone = !animations.targets.has(element) && !inline.byElement.has(element) && !reach.hosts.has(element);
    return byRulesAlone && !reach.unreadable ? reach.selectorsByProperty : undefined;
  }

  /** Reads the next few elements, which no known cause has changed. True if one had changed all the same. */
  sample(size: number): boolean {
    const { targets } = this.cascade.animations;
    const share = shareOf((this.#listed ??= [...this.elements]), this.#samples++, size);
    return share.some((element) => !targets.has(element) && element.isConnected && this.read(element));
  }

  delete(element: Element): void {
    this.scopes.delete(element);
    if (!this.elements.delete(element)) return;
    this.#listed = undefined;
    this.#restore(element);
  }

  #restore(element: Element): void {
    if (isNode(element)) restoreElement(element);
    else styleWrapper(element, undefined);
  }
}
