// Stands in for the cascade, which loads late, until something on the page may style the scene. Where it cannot tell, it loads it.
import type { SceneHost } from '../core/host.js';
import { LateCode } from '../core/late-code.js';
import type { D3Node } from '../core/node.js';
import type { Styling } from './cascade.js';
import { ancestorsOf, AUDIT_MS, type Root } from './roots.js';

export const styleCode = new LateCode('style engine', () => import('./cascade.js'));

/** Past this many rules in a sheet, the cascade's audits cost less than reading them all each time. */
const MAX_RULES = 200;

const textOf = (sheet: CSSStyleSheet | null): string =>
  Array.from(sheet?.cssRules ?? [], (rule) =>
    'styleSheet' in rule ? textOf(rule.styleSheet as CSSStyleSheet) : rule.cssText,
  ).join();

export class Lookout implements Styling {
  /** Those above the scene, and those of the components inside it. */
  readonly #roots = new Set<Root>();
  #ancestors: Element[] = [];
  #stop?: () => void;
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
    const { scene, window } = this.host;
    this.disconnect();
    this.#ancestors = ancestorsOf(scene);
    for (const element of this.#ancestors) this.#roots.add(element.getRootNode() as Root);
    const timer = window.setInterval(() => window.document.hidden || this.audit(), AUDIT_MS);
    this.#stop = () => window.clearInterval(timer);
    this.#auditSoon();
  }

  disconnect(): void {
    this.#stop?.();
    this.#stop = undefined;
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
    if (!this.#stop) return;
    for (const element of this.#ancestors) this.touch(element);
    for (const root of this.#roots) if (!root.isConnected) this.#roots.delete(root);
    if (!this.#searched) for (const root of this.#roots) this.#search(root);
    this.#searched = this.#wanted;
    this.update();
  }

  #search(root: Root): void {
    for (const sheet of [...root.styleSheets, ...root.adoptedStyleSheets]) {
      try {
        const text = textOf(sheet);
        if (text.includes('--d3-')) this.#want(true);
        else if (/display: (none|var)/.test(text) || sheet.cssRules.length > MAX_RULES) this.#want(false);
      } catch {
        // A sheet from another origin may hold any rule.
        this.#want(false);
      }
    }
    if (root.getAnimations().length) this.#want(false);
  }

  #want(certain: boolean): void {
    this.#wanted = true;
    this.#certain ||= certain;
    if (this.#stop) styleCode.use(this.host.scene, 0);
  }

  /** Hands the scene over, once the cascade is there. */
  update(): void {
    const code = this.#stop && (this.#wanted ? styleCode.use(this.host.scene, 0) : styleCode.module);
    if (!code) return;
    this.disconnect();
    (this.host.cascade = new code.Cascade(this.host)).takeOver();
  }
}
