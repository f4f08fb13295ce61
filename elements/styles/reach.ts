// What the rules around a scene can do to it: which elements they may reach, which properties they set, and what makes them change.
import { cached } from '../../src/math/arrays.js';
import type { InlineStyles } from './inline.js';
import { PROPERTIES } from './properties.js';
import type { Root } from './roots.js';
import { joinSelectors, PAGE_STATE, SHAPE_STATE, STRUCTURAL, subjectOf } from './selectors.js';
import { type Declarations, declarationsIn, type Rule, type Sheet } from './sheets.js';
import { variablesIn } from './variables.js';

/** With more selectors for shapes than this, reading every element costs less than matching. */
const MAX_SELECTORS = 256;

/** A selector whose matches can change with no change to their own attributes, or to those above them. */
export interface Volatile {
  readonly root: Root;
  readonly selector: string;
  /** Its rule can reach a shape. Others only set a variable, or undo `display: none`. */
  readonly reaches: boolean;
  matches?: ReadonlySet<Element>;
}

const transitionOf = (all: Declarations): string =>
  all.get('transition') || all.get('transition-property') || all.get('transition-duration') || '';
const animationOf = (all: Declarations): string => all.get('animation') || all.get('animation-name') || '';
const hides = (declarations: Declarations): boolean => /none|var\(/i.test(declarations.get('display') ?? '');

function sets(declarations: Declarations, names: { has(name: string): boolean }): boolean {
  for (const name of declarations.keys()) if (names.has(name)) return true;
  return false;
}

export class Reach {
  /** Matches every element that a rule may style; and every one on which a rule may set a variable that an attribute uses. */
  readonly selector: string;
  readonly scopeSelector: string;
  /** For each property, what a rule may set it on. */
  readonly selectorsByProperty = new Map<string, string>();
  /** Shadow hosts that a `:host` rule may style, which no selector outside can match. */
  readonly hosts = new Set<Element>();
  /** Those of our properties that anything sets. */
  readonly properties = new Set<string>();
  /** The variables that they or attributes use, directly or through others. */
  readonly variables: Set<string>;
  readonly attributeVariables: ReadonlySet<string>;
  readonly keyframes = new Map<string, { rule: CSSKeyframesRule; declarations: Declarations }>();
  readonly attributes = new Set(['class', 'id', 'style', 'hidden', 'part']);
  readonly media = new Set(['(prefers-color-scheme: dark)']);
  readonly volatile: Volatile[] = [];
  readonly unreadable: boolean;
  hasContainerQueries: boolean;
  /** A rule may hide an element. */
  hides: boolean;
  /** A rule may start a transition on an element that none reached before, which must already have a style to start from. */
  stylesAll = false;
  /** Equal for two that style alike. */
  key: string;

  constructor(sheets: readonly (readonly [Root, Sheet])[], { names, attributeVariables }: InlineStyles) {
    this.attributeVariables = attributeVariables;
    this.unreadable = this.hasContainerQueries = this.hides = sheets.some(([, sheet]) => sheet.unreadable);
    this.variables = new Set([...names, ...attributeVariables]);
    for (const [, sheet] of sheets) {
      for (const rule of sheet.keyframes) {
        const declarations = declarationsIn(
          Array.from(rule.cssRules, (frame) => (frame as CSSKeyframeRule).style.cssText).join(''),
        );
        this.keyframes.set(rule.name, { rule, declarations });
      }
    }
    const distinct = [...new Set(sheets.map(([, sheet]) => sheet))];
    this.#findNames([...distinct.flatMap(({ rules }) => rules), ...this.keyframes.values()]);
    this.key = `${[...this.properties]} ${[...attributeVariables]}`;
    for (const { rule, declarations } of this.keyframes.values())
      if (sets(declarations, this.variables)) this.key += rule.cssText;

    const [reaching, scoping] = [new Set<string>(), new Set<string>()];
    for (const [root, { native, rules, unreadable, version }] of sheets) {
      const { mediaText } = (native.ownerRule as CSSImportRule | null)?.media ?? native.media;
      if (mediaText) this.media.add(mediaText);
      if (unreadable) this.key += version;
      for (const rule of rules) this.#add(root, rule, reaching, scoping);
    }
    const joined = (selectors: Set<string>): string =>
      this.unreadable || (this.properties.size && selectors.size > MAX_SELECTORS) ? '*' : joinSelectors(selectors);
    this.selector = joined(reaching);
    for (const property of this.properties) {
      const setting = distinct.flatMap(({ rules }) => rules.filter(({ declarations }) => declarations.has(property)));
      this.selectorsByProperty.set(property, joined(new Set(setting.flatMap(({ selectors }) => selectors))));
    }
    this.scopeSelector = attributeVariables.size ? joined(scoping) : '';
  }

  #findNames(blocks: readonly { declarations: Declarations }[]): void {
    const { variables } = this;
    // Node 20, where pages run their jsdom tests, has no `groupBy`.
    const values = new Map<string, string[]>();
    for (const { declarations } of blocks) for (const [name, value] of declarations) cached(values, name, () => []).push(value);
    for (const name of PROPERTIES.keys())
      if (this.unreadable || values.has(name) || variables.has(name)) this.properties.add(name);
    for (const name of this.properties) variables.add(name);
    // The loop also visits what it adds.
    for (const name of variables) {
      for (const value of values.get(name) ?? []) for (const used of variablesIn(value)) variables.add(used);
    }
  }

  #animates(declarations: Declarations, names: ReadonlySet<string>): boolean {
    const words = animationOf(declarations).match(/[^\s,"]+/g) ?? [];
    return words.some((word) =>
      word.startsWith('var(')
        ? this.properties.size
        : this.keyframes.has(word) && sets(this.keyframes.get(word)!.declarations, names),
    );
  }

  /** Whether a rule or an inline style has anything to say to a shape. */
  reaches(declarations: Declarations): boolean {
    if (hides(declarations) || sets(declarations, PROPERTIES)) return true;
    if (!this.properties.size) return false;
    // Where a transition names no property, it is for all.
    const transition = transitionOf(declarations).replace(/[a-z-]+\(.*?\)|\b(ease[\w-]*|linear|allow-discrete|normal)/g, '');
    return this.#animates(declarations, this.properties) || /--d3-|\ball\b|(^|,)\s*[\d.]/.test(transition);
  }

  /** Whether it gives a value to a variable that some attribute uses. */
  scopes(declarations: Declarations): boolean {
    return sets(declarations, this.attributeVariables) || this.#animates(declarations, this.attributeVariables);
  }

  #add(root: Root, { selectors, declarations, conditions }: Rule, reaching: Set<string>, scoping: Set<string>): void {
    const reaches = this.reaches(declarations);
    const animated = this.#animates(declarations, this.variables);
    if (!reaches && !animated && !declarations.has('display') && !sets(declarations, this.variables)) return;
    const transition = transitionOf(declarations);
    this.hides ||= hides(declarations);
    this.stylesAll ||= transition.includes('--d3-') || (!!transition && sets(declarations, PROPERTIES));
    const context = `${conditions} ${selectors}`;
    this.key += `${context}{${[...declarations]}}`;
    for (const [, name] of context.matchAll(/(?<!\\)\[([\w-]+)/g)) this.attributes.add(name);
    for (const condition of conditions) {
      if (condition.startsWith('@media')) this.media.add(condition.slice(7));
      else this.hasContainerQueries ||= condition.startsWith('@container');
    }
    const scopes = this.scopes(declarations);
    for (const selector of selectors) {
      if (reaches) reaching.add(selector);
      if (scopes) scoping.add(selector);
      if ((reaches || scopes) && 'host' in root && subjectOf(selector).startsWith(':host')) this.hosts.add(root.host);
      if ([STRUCTURAL, SHAPE_STATE, PAGE_STATE].some((kind) => kind.test(selector)))
        this.volatile.push({ root, selector, reaches });
    }
  }
}
