// Reads style sheets for the rules that could matter to a shape. The CSSOM reports no changes, so each sheet is compared with what was read.
import { cached } from '../../src/math/arrays.js';
import { angles3 } from '../../src/values/kinds.js';
import type { Root } from './roots.js';
import { splitSelectors } from './selectors.js';

/** Values by property: custom ones, and the few others that matter. */
export type Declarations = ReadonlyMap<string, string>;

export interface Rule {
  readonly selectors: readonly string[];
  readonly declarations: Declarations;
  /** The `@media`, `@container` and `@scope` rules around it, each as it opens. */
  readonly conditions: readonly string[];
}

const DECLARATION =
  /(?:^|;)\s*(--[^\s:]+|display|color|color-scheme|animation(?:-name)?|transition(?:-property|-duration)?)\s*:([^;]*)/g;
/** These serve only the sheets that they make for fonts, and pages link those without `crossorigin`. */
const FONT_SERVICE = /^https:\/\/(fonts\.(googleapis\.com|bunny\.net)|(use|p)\.typekit\.net|api\.fontshare\.com)\//;
/** How many of a long list one audit compares. */
export const AUDITED = 32;

export const declarationsIn = (text: string): Declarations =>
  new Map(Array.from(text.matchAll(DECLARATION), ([, name, value]) => [name, value.trim()]));

/** The part of a list that the audit of that number looks at. Audits in a row cover all of it. */
export function shareOf<T>(list: readonly T[], audit: number, size = AUDITED): T[] {
  const start = (audit % Math.ceil(list.length / size)) * size;
  return list.slice(start, start + size);
}

type AnyRule = CSSRule & Partial<CSSStyleRule & CSSImportRule & CSSContainerRule & CSSScopeRule & CSSKeyframesRule>;

const fingerprintOf = (rule: AnyRule): string =>
  `${rule.selectorText ?? rule.conditionText}{${rule.style?.cssText}}${rule.cssRules?.length ?? !rule.styleSheet}`;

/** No registered type takes `0 90deg 0`, or goes from angles to numbers, so a rule's angles are put in degrees, which means the same. */
function useDegrees(style: CSSStyleDeclaration): void {
  const name = '--d3-rotation';
  const text = style.getPropertyValue(name);
  const degrees = /[a-z]/.test(text) && angles3.read(text);
  if (degrees) style.setProperty(name, degrees.join(' '), style.getPropertyPriority(name));
}

let versions = 0;

export class Sheet {
  rules: Rule[] = [];
  keyframes: CSSKeyframesRule[] = [];
  imports: CSSImportRule[] = [];
  /** It is from another origin, and so may hold any rule. */
  unreadable = false;
  /** Differs between sheets, and after any change. */
  version = ++versions;
  #count = 0;
  #first?: CSSRule;
  #last?: CSSRule;
  /** Each rule as it was read: those with our properties, which are compared most often, and the rest. */
  #prints: [AnyRule, string][][] = [[], []];
  #audits = 0;
  #denied = false;

  constructor(readonly native: CSSStyleSheet) {}

  /** Notices rules that were added or removed. An audit also looks inside some of them. */
  update(audit: boolean): void {
    if (this.#denied) return;
    let list: CSSRuleList;
    try {
      list = this.native.cssRules;
    } catch (error) {
      // Firefox also throws while a sheet loads.
      this.#denied = (error as Error).name === 'SecurityError';
      this.unreadable = this.#denied && !FONT_SERVICE.test(this.native.href ?? '');
      return;
    }
    if (audit) this.#audits++;
    const edited =
      audit &&
      this.#prints.some((prints) => shareOf(prints, this.#audits).some(([rule, print]) => fingerprintOf(rule) !== print));
    // CSS-in-JS libraries append rules one by one, and only those are read.
    if (edited || (this.#count && (list[0] !== this.#first || list[this.#count - 1] !== this.#last))) {
      [this.rules, this.keyframes, this.imports, this.#prints, this.#count] = [[], [], [], [[], []], 0];
    } else if (list.length === this.#count) return;
    while (this.#count < list.length) this.#read((this.#last = list[this.#count++]) as AnyRule, '', []);
    this.#first = list[0];
    this.version = ++versions;
  }

  /** `selector` is what `&` stands for. */
  #read(rule: AnyRule, selector: string, conditions: readonly string[]): void {
    const { style, selectorText, cssRules } = rule;
    const text = style?.cssText ?? '';
    const isOurs = text.includes('--d3-');
    if (isOurs) useDegrees(style!);
    this.#prints[isOurs ? 0 : 1].push([rule, fingerprintOf(rule)]);
    if (selectorText) selector = selectorText.replace(/(?<!\\)(&|:scope)/g, () => `:is(${selector || '*'})`);
    else if (rule.findRule) this.keyframes.push(rule as CSSKeyframesRule);
    else if ('styleSheet' in rule) this.imports.push(rule as CSSImportRule);
    else if (rule.media) conditions = [...conditions, `@media ${rule.media.mediaText}`];
    else if ('containerQuery' in rule) conditions = [...conditions, `@container ${rule.conditionText}`];
    else if ('start' in rule)
      conditions = [...conditions, `@scope ${(selector = rule.start?.replaceAll('&', '*') ?? '*')} ${rule.end}`];
    const declarations = selector && declarationsIn(text);
    if (declarations && declarations.size) this.rules.push({ selectors: splitSelectors(selector), declarations, conditions });
    for (const inner of cssRules ?? []) this.#read(inner as AnyRule, selector, conditions);
  }
}

const sheets = new WeakMap<CSSStyleSheet, Sheet>();

/** The sheets in force in a root, up to date. */
export function sheetsOf(root: Root, audit: boolean): Sheet[] {
  const found: Sheet[] = [];
  const add = (native: CSSStyleSheet | null): void => {
    if (!native || native.disabled) return;
    const sheet = cached(sheets, native, () => new Sheet(native));
    sheet.update(audit);
    for (const { styleSheet } of sheet.imports) add(styleSheet);
    found.push(sheet);
  };
  for (const native of root.styleSheets) add(native);
  for (const native of root.adoptedStyleSheets) add(native);
  return found;
}
