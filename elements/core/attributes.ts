// Each attribute is declared once, in a table. Its property, its parsing and its errors all follow from that.
import { cached, unshared } from '../../src/math/arrays.js';
import { messageOf } from '../../src/message.js';
import { CONTENT } from '../../src/scene/changes.js';
import type { Kind } from '../../src/values/kinds.js';
import { propertyOf } from '../styles/names.js';
import { announceError, announceHeld, type PendingEvent, quote } from './announce.js';
import { GEOMETRY, OWN_ATTRIBUTES } from './dirty.js';
import type { LateCode } from './late-code.js';
import { isUnresolved, setAside, type Unresolved } from './overrides.js';

export interface Attribute<T = unknown> {
  readonly kind: Kind<T>;
  /** What the property reads while nothing is written. Default: null. */
  readonly initial?: T | null;
  /** The dirty groups that a write passes to `invalidate`. Default: CONTENT. */
  readonly dirties?: number;
  readonly doc: string;
  /** For one that dirties STYLE: the code that draws it, which starts to load when it is set. */
  readonly needs?: LateCode<object>;
  /** HTML already gives it a property. */
  readonly native?: boolean;
  /** It only shares its name with an attribute of appearance, and has no CSS property. */
  readonly unstyled?: boolean;
}

/** Keyed by property name. */
export type Table = Readonly<Record<string, Attribute>>;

/** What a page's own class gives as `static attributes`. */
export type OwnAttributes = Readonly<Record<string, Pick<Attribute, 'kind' | 'initial'>>>;

export type Values<T extends Table> = {
  -readonly [Name in keyof T]:
    NonNullable<ReturnType<T[Name]['kind']['read']>> | (T[Name] extends { initial: NonNullable<unknown> } ? never : null);
};
export type Properties<T extends Table> = {
  [Name in keyof T as T[Name] extends { native: boolean } ? never : Name]: Values<T>[Name];
};

export interface HasValues<T extends Table> {
  /** @internal */
  readonly parsed: Values<T>;
}

export interface Declared extends Attribute {
  readonly name: string;
  readonly attribute: string;
  readonly dirties: number;
  /** The CSS property that overrides it. */
  readonly css: string | undefined;
  /** The last short text that was read, and its value. Neighbours in markup mostly repeat one another. */
  lastText: string | undefined;
  lastValue: unknown;
}

export interface Declarations {
  readonly byName: Readonly<Record<string, Declared>>;
  readonly byAttribute: ReadonlyMap<string, Declared>;
  readonly byProperty: ReadonlyMap<string, Declared>;
  readonly defaults: object;
}

export interface Attributed extends HTMLElement {
  /** Parsed values by property name. Read these rather than the properties, which copy and freeze what they return. @internal */
  readonly parsed: object;
  /** The written values that style sheets have taken the place of in `parsed`. Few elements have this. @internal */
  overridden?: Record<string, unknown>;
  /** One of those has at some time been text with `var()`. @internal */
  hasUnresolved?: boolean;
  /** A rule gives its `color`, which then beats its `value` too. @internal */
  painted?: boolean;
  /** Whether the page has set it, itself or by a rule. @internal */
  isSet(name: string): boolean;
  /** Every write ends here. `name` is the property written, if that is the cause. @internal */
  invalidate(bits: number, name?: string): void;
  connectedCallback(): void;
  attributeChangedCallback(attribute: string, old: string | null, value: string | null): void;
}

type Class<Instance> = new () => Instance;
type AttributedClass<Instance> = Class<Instance> & { readonly declarations: Declarations; readonly observedAttributes: string[] };

export const declarationsOf = (element: Attributed): Declarations =>
  (element.constructor as AttributedClass<Attributed>).declarations;

export const valueOf = <T>(element: Attributed, name: string): T | null => (element.parsed as Record<string, T | null>)[name];

/** The first declaration of each CSS property, which serves for elements that are not ours. */
export const declaredByProperty = new Map<string, Declared>();

const MAX_CACHED_LENGTH = 64;
/** The kinds of value in which `var()` may stand, besides colours, which read it themselves. */
const NUMERIC = /^(number|vector|length|list)/;

/** The latest error for each attribute that holds a bad value. Made on first use, so that most writes look nothing up. */
let valueErrors: WeakMap<Element, Map<Declared, PendingEvent>> | undefined;

/** Null or undefined for the default, and for a bad value, which it reports. */
function parse(element: Attributed, declared: Declared, input: unknown): unknown {
  const { attribute, kind } = declared;
  const isText = typeof input === 'string';
  if (input == null || (!kind.readsEmpty && (isText ? !input.trim() : input === false))) return undefined;
  let value: unknown;
  let problem: string | undefined;
  try {
    value = kind.read(input);
  } catch (error) {
    problem = messageOf(error);
  }
  if (value === undefined) {
    const takesVariables = isText && 'storeRow' in element && (declared.css || NUMERIC.test(kind.type)) && kind.type !== 'color';
    if (takesVariables && /var\(\s*--/i.test(input)) return { unresolved: input } satisfies Unresolved;
    const error = announceError(element, `${attribute}=${quote(input)}: ${problem ?? `expected ${kind.expected}`}`);
    cached((valueErrors ??= new WeakMap()), element, () => new Map()).set(declared, error);
  } else if (isText && input.length <= MAX_CACHED_LENGTH && !ArrayBuffer.isView(value)) {
    // A page can change the typed array that a property gives it, so those are never shared.
    declared.lastText = input;
    declared.lastValue = value;
  }
  return value;
}

function write(element: Attributed, declared: Declared, input: unknown): void {
  const { name, dirties } = declared;
  const values = element.parsed as Record<string, unknown>;
  const value = input === declared.lastText ? declared.lastValue : parse(element, declared, input);
  if ((element.overridden || isUnresolved(value)) && setAside(element, declared, value)) return;
  if (value == null) delete values[name];
  else values[name] = value;
  element.invalidate(dirties, name);
}

/** Vue unsets a number by writing 0 and then removing the attribute, so an error that is still unsent is taken back. */
function writeAttribute(element: Attributed, declared: Declared, text: string | null): void {
  const error = valueErrors?.get(element)?.get(declared);
  if (error) error.withdrawn = true;
  write(element, declared, text);
}

/** Properties that were set before an element's upgrade, and the attributes in its markup that they outrank. */
let upgrades: WeakMap<Element, { properties?: Record<string, unknown>; outranked: Set<string> }> | undefined;

/** A property set before the upgrade hides its accessor, and cannot be written until every constructor has run. */
function saveEarlyProperties(element: Attributed, names: string[]): void {
  const own = element as unknown as Record<string, unknown>;
  for (const name of names) {
    if (!(name in Object.getPrototypeOf(element)) || typeof own[name] === 'function') continue;
    const upgrade = cached((upgrades ??= new WeakMap()), element, () => ({ properties: {}, outranked: new Set<string>() }));
    const attribute = declarationsOf(element).byName[name]?.attribute;
    if (attribute && element.hasAttribute(attribute)) upgrade.outranked.add(attribute);
    upgrade.properties![name] = own[name];
    delete own[name];
  }
}

function applyEarlyProperties(element: Attributed): void {
  const upgrade = upgrades?.get(element);
  // What a subclass's constructor writes, before the element is defined, is only a default.
  if (!upgrade?.properties || !element.matches(':defined')) return;
  const { properties } = upgrade;
  upgrade.properties = undefined;
  Object.assign(element, properties);
}

/** What `HTMLElement` lacks and Lit's classes have. */
type Callbacks = Partial<Pick<Attributed, 'connectedCallback' | 'attributeChangedCallback'>>;

/** The root of an element class that has attributes. */
export function attributed<Base extends HTMLElement>(Base: abstract new () => Base): AttributedClass<Base & Attributed> {
  const inherited = Base.prototype as Callbacks;
  return class extends (Base as unknown as Class<HTMLElement>) implements Attributed {
    static readonly declarations: Declarations = { byName: {}, byAttribute: new Map(), byProperty: new Map(), defaults: {} };

    static get observedAttributes(): string[] {
      declareOwnAttributes(this as never);
      const others: string[] = Reflect.get(Base, 'observedAttributes', this) ?? [];
      return [...others, ...this.declarations.byAttribute.keys()];
    }

    declare readonly parsed: object;

    constructor() {
      super();
      const early = Object.keys(this);
      this.parsed = Object.create(declarationsOf(this).defaults);
      if (early.length) saveEarlyProperties(this, early);
    }

    connectedCallback(): void {
      applyEarlyProperties(this);
      inherited.connectedCallback?.call(this);
      announceHeld(this);
    }

    attributeChangedCallback(attribute: string, old: string | null, value: string | null): void {
      applyEarlyProperties(this);
      const declared = declarationsOf(this).byAttribute.get(attribute);
      if (!declared) inherited.attributeChangedCallback?.call(this, attribute, old, value);
      else if (!upgrades?.get(this)?.outranked.delete(attribute)) writeAttribute(this, declared, value);
    }

    isSet(name: string): boolean {
      return Object.hasOwn(this.parsed, name);
    }

    invalidate(): void {}

    /** Frameworks unset a property by removing its attribute, which was never there and so gets no callback. */
    override removeAttribute(attribute: string): void {
      if (this.hasAttribute(attribute)) return super.removeAttribute(attribute);
      applyEarlyProperties(this);
      const { byAttribute, byName } = declarationsOf(this);
      const declared = byAttribute.get(attribute.toLowerCase()) ?? (Object.hasOwn(byName, attribute) && byName[attribute]);
      if (declared) writeAttribute(this, declared, null);
    }
  } as unknown as AttributedClass<Base & Attributed>;
}

/** A page's `geometry()` and `build()` have only properties to read, so there its own give what rules and variables have made them. */
const isBuilding = ({ sceneHost }: Attributed & { sceneHost?: { committing: boolean } | null }, { dirties }: Declared): boolean =>
  !!(dirties & OWN_ATTRIBUTES && sceneHost?.committing);

function accessorOf(declared: Declared): PropertyDescriptor {
  return {
    configurable: true,
    get(this: Attributed): unknown {
      applyEarlyProperties(this);
      const values = this.parsed as Record<string, unknown>;
      let value = values[declared.name];
      if (this.overridden && declared.name in this.overridden && !isBuilding(this, declared)) {
        value = this.overridden[declared.name] ?? Object.getPrototypeOf(values)[declared.name];
        if (isUnresolved(value)) return value.unresolved;
      }
      // A short list shares its buffer with others until a page asks for it.
      else if (value instanceof Float64Array) return (values[declared.name] = unshared(value));
      return Array.isArray(value) ? Object.freeze([...value]) : value;
    },
    set(this: Attributed, value: unknown): void {
      applyEarlyProperties(this);
      write(this, declared, value);
    },
  };
}

/** Adds attributes to a class, before it is defined. One that its parent already has is replaced. */
function declareAttributes(Class: AttributedClass<Attributed>, table: Table): void {
  const byName = { ...Class.declarations.byName };
  for (const name in table) {
    const attribute = name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
    const { initial = null, dirties = CONTENT } = table[name];
    const css = table[name].unstyled ? undefined : propertyOf(attribute);
    byName[name] = { ...table[name], initial, dirties, name, attribute, css, lastText: undefined, lastValue: undefined };
    if (css) cached(declaredByProperty, css, () => byName[name]);
    if (!table[name].native) Object.defineProperty(Class.prototype, name, accessorOf(byName[name]));
  }
  const all = Object.values(byName);
  const byAttribute = new Map(all.map((declared) => [declared.attribute, declared]));
  const byProperty = new Map(all.filter(({ css }) => css).map((declared) => [declared.css!, declared]));
  const defaults = Object.fromEntries(all.map(({ name, initial }) => [name, initial]));
  Object.assign(Class, { declarations: { byName, byAttribute, byProperty, defaults } satisfies Declarations });
}

/** Takes in the `static attributes` of a page's class, and of those that it extends, as it is defined. */
function declareOwnAttributes(Class: AttributedClass<Attributed> & { attributes?: OwnAttributes }): void {
  if (!Class.attributes || Object.hasOwn(Class, 'declarations')) return;
  declareOwnAttributes(Object.getPrototypeOf(Class));
  if (!Object.hasOwn(Class, 'attributes')) return;
  const table: Record<string, Attribute> = {};
  for (const [name, own] of Object.entries(Class.attributes)) {
    if (!own?.kind?.read) throw new TypeError(`${Class.name}.attributes.${name}: expected { kind }, with one of \`kinds\``);
    const replaced = Class.declarations.byName[name];
    table[name] = { doc: '', ...own, dirties: (replaced?.dirties ?? 0) | GEOMETRY | OWN_ATTRIBUTES };
  }
  declareAttributes(Class, table);
}

/** A subclass with more attributes, and their types. */
export function withAttributes<Base extends Attributed, T extends Table>(
  Base: AttributedClass<Base>,
  table: T,
): AttributedClass<Base & Properties<T> & HasValues<T>> {
  const Subclass = class extends (Base as AttributedClass<Attributed>) {};
  declareAttributes(Subclass, table);
  return Subclass as never;
}

/** A table whose `initial` values are the fields of the same names in `defaults`, which content with no element also uses. */
export function withDefaults<T extends Table, Defaults extends Record<string, unknown>>(table: T, defaults: Defaults) {
  const entries = Object.entries(table).map(([name, attribute]) => [name, { initial: defaults[name] ?? null, ...attribute }]);
  return Object.fromEntries(entries) as { [Name in keyof T]: T[Name] & { initial: Defaults[Name & string] } };
}

/** Does nothing if the tag is taken, so that loading the library twice does no harm. */
export function define(tag: string, Class: CustomElementConstructor): void {
  if (globalThis.customElements && !customElements.get(tag)) customElements.define(tag, Class);
}
