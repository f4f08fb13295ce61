// References to other elements: `#id`, a bare id in the same root, or as a property the element itself.
import { cached } from '../../src/math/arrays.js';
import type { Kind } from '../../src/values/kinds.js';
import { quote, reportError } from './announce.js';
import { declarationsOf, valueOf } from './attributes.js';
import { lease, type LeaseHolder, SharedResource } from './leases.js';

/** Resolve it with `referenced`. */
export const reference: Kind<string | Element> & { input: string } = {
  type: 'reference',
  input: 'string | Element',
  expected: 'an id, or an element',
  read(value) {
    if (typeof value === 'string') return /^\s*#?[^\s#]+\s*$/.test(value) ? value.trim() : undefined;
    return (value as Node).nodeType === 1 ? (value as Element) : undefined;
  },
};

/** What a reference must lead to. Test by tag or by fields, since classes differ when a page loads the library twice. */
export interface Expected<T> {
  /** Completes "expected …". */
  readonly what: string;
  is(element: Element): element is Element & T;
}

export const tagged = <T>(tag: string): Expected<T> => ({
  what: `a <${tag}>`,
  is: (element): element is Element & T => element instanceof (customElements.get(tag) ?? class {}),
});

/** The ids that are referred to in one document or shadow root. It is observed only while there are any. */
class Root {
  readonly targets = new Map<string | Element, Target>();
  readonly observer = new MutationObserver(() => this.reread());

  reread(): void {
    for (const target of this.targets.values()) target.reread();
  }
}

const roots = new WeakMap<Node, Root>();
const observed = new Set<Root>();

function readMutations(): void {
  for (const root of observed) if (root.observer.takeRecords().length) root.reread();
}

/** What one id, or one element, stands for in a root. */
export class Target extends SharedResource {
  element: Element | null = null;
  /** The attributes that have had their error about `element`. Thousands of shapes may share one mistake. */
  readonly reported = new Set<string>();

  constructor(
    readonly node: Node,
    readonly key: string | Element,
  ) {
    super();
    this.reread();
    if (typeof key !== 'string') return;
    const root = roots.get(node)!;
    if (!observed.has(root)) root.observer.observe(node, { subtree: true, childList: true, attributeFilter: ['id'] });
    observed.add(root);
  }

  /** It may yet become what is expected. */
  get awaitsUpgrade(): boolean {
    return !!this.element?.localName.includes('-') && !customElements.get(this.element.localName);
  }

  reread(): void {
    const { key } = this;
    const element = typeof key === 'string' ? ((this.node as Document).getElementById?.(key) ?? null) : key;
    if (element === this.element) return;
    this.element = element;
    this.reported.clear();
    if (this.awaitsUpgrade) void customElements.whenDefined(element!.localName).then(() => this.changed());
    this.changed();
  }

  protected dispose(): void {
    const root = roots.get(this.node)!;
    if (root.targets.get(this.key) === this) root.targets.delete(this.key);
    if (!root.targets.size && observed.delete(root)) root.observer.disconnect();
  }
}

/** Undefined while the attribute is not set. The holder is invalidated whenever the target's `element` changes. */
export function targetOf(holder: LeaseHolder, name: string): Target | undefined {
  const written = valueOf<string | Element>(holder, name);
  if (written === null) return;
  const key = typeof written === 'string' ? written.replace('#', '') : written;
  const node = holder.getRootNode();
  const { targets } = cached(roots, node, () => new Root());
  const target = cached(targets, key, () => new Target(node, key));
  holder.sceneHost?.beforeFlush.add(readMutations);
  return lease(holder, name, target, () => target).resource;
}

/** Reports a problem with a reference, once for all that share it. */
export function reportReference(holder: LeaseHolder, name: string, target: Target, problem: string): void {
  const { attribute } = declarationsOf(holder).byName[name];
  if (target.reported.has(attribute)) return;
  target.reported.add(attribute);
  reportError(holder, `${attribute}=${quote(valueOf(holder, name))}: ${problem}`);
}

/** Reports an id that names nothing. Its element may be still to come, so it counts as a mistake only once the page has been parsed. */
export function reportMissing(holder: LeaseHolder, name: string, problem: string): void {
  const target = targetOf(holder, name);
  if (!target || target.element) return;
  const check = (): void => {
    target.reread();
    if (!target.element && holder.leases?.[name]?.resource === target) reportReference(holder, name, target, problem);
  };
  if (document.readyState === 'loading') document.addEventListener('DOMContentLoaded', check, { once: true });
  else setTimeout(check);
}

/**
 * The element that a `reference` attribute names; null while there is none, and after one error if it is of the wrong kind.
 * Call it in `commit`, which runs again with the attribute's dirty groups when the element appears, goes or is replaced.
 */
export function referenced<T>(holder: LeaseHolder, name: string, expected: Expected<T>): (Element & T) | null {
  const target = targetOf(holder, name);
  const element = target?.element;
  if (!element || target.awaitsUpgrade) return null;
  if (expected.is(element)) return element;
  reportReference(holder, name, target, `that is a <${element.localName}>; expected ${expected.what}`);
  return null;
}

/** The kind of an attribute whose `Style` field is not the value as it was read, such as one that refers to an element. */
export interface Resolved<T> extends Kind<T> {
  /** Default: the property's name. */
  readonly field?: string;
  /** Undefined leaves the field to be inherited. */
  resolve(holder: LeaseHolder, name: string): unknown;
}
