// Stands in for the cascade, which loads late, until something on the page may style the scene. Where it cannot tell, it loads it.
import type { SceneHost } from '../core/host.js';
import { LateCode } from '../core/late-code.js';
import type { D3Node } from '../core/node.js';
import type { Styling } from './cascade.js';
import { ancestorsOf, type Root } from './roots.js';

export const styleCode = new LateCode('style engine', () => import('./cascade.js'));

/** Past this size of sheet, the cascade's audits cost less than reading all of it each time. */
const MAX_CHARACTERS = 20_000;

const textOf = (sheet: CSSStyleSheet | null): string =>
  Array.from(sheet?.cssRules ?? [], (rule) =>
    'styleSheet' in rule ? textOf(rule.styleSheet as CSSStyleSheet) : rule.cssText,
  ).join();

export class Lookout implements Styling {
  /** Those above the scene, and those of the components inside it. */
  readonly #roots = new Set<Root>();
  #ancestors: Element[] = [];
  /** How many rules each sheet had when it was read, by its first, which `replaceSync` renews. */
  readonly #lengths = new WeakMap<CSSRule, number>();
  #connected = false;
  #queued = false;
  #wanted = false;
  /** No more is to be learnt from the sheets. */
  #searched = false;
  /** The page is known to use our properties, or variables in attributes that mean nothing without the cascade. */
  #certain = false;

  constructor(readonly host: SceneHost) {}

  get withholds(): boolean {
    return this.#certain && styleCode.loading;
  }

  connect(): void {
    this.#connected = true;
    this.#ancestors = ancestorsOf(this.host.scene);
    for (const element of this.#ancestors) this.#roots.add(element.getRootNode() as Root);
    this.#auditSoon();
  }

  disconnect(): void {
    this.#connected = false;
    this.#ancestors = [];
  }

  placed(node: D3Node, wrappers?: readonly Element[]): void {
    if (!wrappers || node === this.host.builtInCamera) return;
    const { size } = this.#roots;
    for (const element of [node, ...wrappers]) this.#roots.add(element.getRootNode() as Root);
    if (this.#roots.size > size) this.#auditSoon();
  }

  #auditSoon(): void {
    if (!this.#queued) queueMicrotask(() => this.audit());
    this.#queued = true;
  }

  touch(element: Element): void {
    if ((element as D3Node).overridden || element.getAttribute('style')?.includes('--d3-')) this.#want(true);
  }

  usesVariables(): void {
    this.#want(false);
  }

  mayAnimate(): void {
    this.#want(false);
  }

  left(): void {}

  statesChanged(): void {}

  audit(): void {
    this.#queued = false;
    this.#look(true);
  }

  glance(): void {
    this.#look(false);
  }

  #look(thorough: boolean): void {
    if (!this.#connected) return;
    for (const element of this.#ancestors) this.touch(element);
    for (const root of this.#roots) if (!root.isConnected) this.#roots.delete(root);
    if (!this.#searched) for (const root of this.#roots) this.#search(root, thorough);
    this.#searched = this.#wanted;
    this.update();
  }

  #search(root: Root, thorough: boolean): void {
    for (const sheet of [...root.styleSheets, ...root.adoptedStyleSheets]) {
      try {
        const { 0: first, length } = sheet.cssRules;
        if (!first || (!thorough && this.#lengths.get(first) === length)) continue;
        // An imported sheet may be still to come.
        if (!('styleSheet' in first)) this.#lengths.set(first, length);
        const text = textOf(sheet);
        if (text.includes('--d3-')) this.#want(true);
        else if (/display: (none|var)/.test(text) || text.length > MAX_CHARACTERS) this.#want(false);
      } catch {
        // A sheet from another origin may hold any rule.
        this.#want(false);
      }
    }
    if (thorough && root.getAnimations().length) this.#want(false);
  }

  #want(certain: boolean): void {
    this.#wanted = true;
    this.#certain ||= certain;
    if (this.#connected) styleCode.use(this.host.scene, 0);
  }

  /** Hands the scene over, once the cascade is there. */
  update(): void {
    const code = this.#connected && (this.#wanted ? styleCode.use(this.host.scene, 0) : styleCode.module);
    if (!code) return;
    this.disconnect();
    (this.host.cascade = new code.Cascade(this.host)).takeOver();
  }
}
