// Each attribute is declared once, in a table. Its property, its parsing and its errors all follow from that.
import { cached, unshared } from '../../src/math/arrays.js';
import { messageOf } from '../../src/message.js';
import type { Kind } from '../../src/values/kinds.js';
import { quote, reportError } from './announce.js';
import type { Observer } from './observers.js';
import { watch, type Watched } from './watching.js';

export interface Attribute<T = unknown> {
  readonly kind: Kind<T>;
  /** What the property reads while nothing is written. */
  readonly initial: T | null;
  /** The bits that a write passes to `invalidate`. */
  readonly dirties: number;
  readonly doc: string;
  /** HTML already gives it a property. */
  readonly native?: boolean;
}

/** Keyed by property name. */
export type Table = Readonly<Record<string, Attribute>>;

export type Values<T extends Table> = {
  -readonly [Name in keyof T]:
    NonNullable<ReturnType<T[Name]['kind']['read']>> | (null extends T[Name]['initial'] ? null : never);
};
export type Properties<T extends Table> = {
  [Name in keyof T as T[Name] extends { native: boolean } ? never : Name]: Values<T>[Name];
};

export interface Declared extends Attribute {
  readonly name: string;
  readonly attribute: string;
  /** The last short text that was read, and its value. Neighbours in markup mostly repeat one another. */
  lastText: string | undefined;
  lastValue: unknown;
}

export interface Declarations {
  readonly byName: Readonly<Record<string, Declared>>;
  readonly byAttribute: ReadonlyMap<string, Declared>;
  readonly defaults: object;
}

export interface Attributed extends Watched {
  /** Parsed values by property name. Read these rather than the properties, which freeze what they return. */
  readonly values: object;
  /** Whether the page has written it. */
  isSet(name: string): boolean;
  /** Every write ends here. `name` is the property written, if that is the cause. */
  invalidate(bits: number, name?: string): void;
}

type Class<Instance> = new () => Instance;
type AttributedClass<Instance> = Class<Instance> & { readonly declarations: Declarations };

export const declarationsOf = (element: Attributed): Declarations =>
  (element.constructor as AttributedClass<Attributed>).declarations;

const LONGEST_REMEMBERED = 64;

const BAD = Symbol();

/** Null or undefined for the default, and BAD for a value that it has reported. */
function read(element: Attributed, declared: Declared, input: unknown): unknown {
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
    reportError(element, `${attribute}=${quote(input)}: ${problem ?? `expected ${kind.expected}`}`);
    return BAD;
  }
  // A page can change the typed array that a property gives it, so those are never shared.
  if (isText && input.length <= LONGEST_REMEMBERED && !ArrayBuffer.isView(value)) {
    declared.lastText = input;
    declared.lastValue = value;
  }
  return value;
}

/** False for a bad value. */
function write(element: Attributed, declared: Declared, input: unknown): boolean {
  const { name, dirties } = declared;
  const values = element.values as Record<string, unknown>;
  const value = input === declared.lastText ? declared.lastValue : read(element, declared, input);
  if (value == null || value === BAD) delete values[name];
  else values[name] = value;
  element.invalidate(dirties, name);
  return value !== BAD;
}

/** Call it when an element is connected or disconnected. Properties that were set before its upgrade beat its attributes. */
export function follow(element: Attributed, connected: boolean): void {
  watch(element, connected);
  const early = earlyProperties?.get(element);
  if (!early) return;
  earlyProperties!.delete(element);
  Object.assign(element, early);
}

/** Brings an element's values up to date, in a scene or not: all, or at least that of one attribute. */
export function catchUp(element: Attributed, attribute?: string): void {
  if (element.heardBy) return element.heardBy.read();
  // One that a script makes and gives properties is spared an observer of its own.
  if (!(attribute ? element.hasAttribute(attribute) : element.hasAttributes()) && !earlyProperties?.has(element)) return;
  // Midway through an upgrade, what a subclass's constructor writes is a default, which the markup must beat.
  if (element.matches(':defined')) follow(element, false);
}

/** Such a property hides its accessor, so it is set aside until the attributes have been read. */
let earlyProperties: WeakMap<Element, Record<string, unknown>> | undefined;

function setAside(element: Attributed, names: string[]): void {
  const own = element as unknown as Record<string, unknown>;
  for (const name of names) {
    if (!(name in Object.getPrototypeOf(element)) || typeof own[name] === 'function') continue;
    cached((earlyProperties ??= new WeakMap()), element, (): Record<string, unknown> => ({}))[name] = own[name];
    delete own[name];
  }
}

/** The root of an element class that has attributes. */
export function attributed<Base extends HTMLElement>(Base: abstract new () => Base): AttributedClass<Base & Attributed> {
  return class extends (Base as unknown as Class<HTMLElement>) implements Attributed {
    static readonly declarations: Declarations = { byName: {}, byAttribute: new Map(), defaults: {} };

    declare readonly values: object;
    declare heardBy: Observer | undefined;

    constructor() {
      super();
      const early = Object.keys(this);
      this.values = Object.create(declarationsOf(this).defaults);
      this.heardBy = undefined;
      if (early.length) setAside(this, early);
    }

    isSet(name: string): boolean {
      return Object.hasOwn(this.values, name);
    }

    invalidate(): void {}

    readAttribute(attribute: string): boolean {
      const declared = declarationsOf(this).byAttribute.get(attribute);
      return !declared || write(this, declared, this.getAttribute(attribute));
    }

    override removeAttribute(attribute: string): void {
      catchUp(this);
      // Vue clears a property by removing its attribute, which was never there and so makes no record.
      if (this.hasAttribute(attribute)) return super.removeAttribute(attribute);
      const { byAttribute, byName } = declarationsOf(this);
      const declared = byAttribute.get(attribute.toLowerCase()) ?? (Object.hasOwn(byName, attribute) && byName[attribute]);
      if (declared) write(this, declared, null);
    }
  } as unknown as AttributedClass<Base & Attributed>;
}

/** A subclass with more attributes. One that the parent already has is replaced. */
export function withAttributes<Base extends Attributed, T extends Table>(
  Base: AttributedClass<Base>,
  table: T,
): AttributedClass<Base & Properties<T> & { readonly values: Values<T> }> {
  const byName = { ...Base.declarations.byName };
  const Subclass = class extends (Base as Class<Attributed>) {};
  for (const name in table) {
    const declared: Declared = (byName[name] = {
      ...table[name],
      name,
      attribute: name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`),
      lastText: undefined,
      lastValue: undefined,
    });
    if (declared.native) continue;
    Object.defineProperty(Subclass.prototype, name, {
      configurable: true,
      get(this: Attributed): unknown {
        catchUp(this, declared.attribute);
        const values = this.values as Record<string, unknown>;
        const value = values[name];
        // A short list shares its buffer with others until a page asks for it.
        if (value instanceof Float64Array) return (values[name] = unshared(value));
        return Array.isArray(value) ? Object.freeze([...value]) : value;
      },
      set(this: Attributed, value: unknown): void {
        catchUp(this, declared.attribute);
        write(this, declared, value);
      },
    });
  }
  const all = Object.values(byName);
  const declarations: Declarations = {
    byName,
    byAttribute: new Map(all.map((declared) => [declared.attribute, declared])),
    defaults: Object.fromEntries(all.map(({ name, initial }) => [name, initial])),
  };
  return Object.assign(Subclass, { declarations }) as never;
}

/** Does nothing if the tag is taken, so that loading the library twice does no harm. */
export function define(tag: string, Class: CustomElementConstructor): void {
  if (globalThis.customElements && !customElements.get(tag)) customElements.define(tag, Class);
}
