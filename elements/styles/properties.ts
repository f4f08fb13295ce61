// The CSS properties of the attributes of appearance. An attribute's own declaration parses, documents and applies its property.
// This adds only what the browser needs, and needs once for all tags that share the name: a type, without which nothing interpolates.
import { STYLED } from './names.js';

export interface PropertyType {
  readonly syntax: string;
  /** A value that no page writes, which stands for "no rule sets it". A transition starts only between values of one type. */
  readonly initialValue: string;
}

const COLOR = { syntax: '<color> | none', initialValue: 'rgba(3, 1, 2, 0.996)' };
const NUMERIC = '<number>+ | <length>+ | <angle>+ | <percentage> | <number># | <length># | <custom-ident>';
const NUMBER = { syntax: NUMERIC, initialValue: '-98765' };
const VECTOR = { syntax: NUMERIC, initialValue: '-98765 0 0' };
const PIXELS = { syntax: NUMERIC, initialValue: '-98765px' };

const typed = (type: PropertyType, names: string[]): [string, PropertyType][] => names.map((name) => [`--d3-${name}`, type]);

export const PROPERTIES = new Map([
  ...typed(COLOR, STYLED.color),
  ...typed(NUMBER, STYLED.number),
  ...typed(VECTOR, STYLED.vector),
  ...typed(PIXELS, STYLED.pixels),
]);

const registered = new WeakSet<object>();

/** They do not inherit: the store passes values down, so that a child's attribute beats its parent's rule, as in SVG. */
export function registerProperties({ CSS }: typeof globalThis): void {
  if (registered.has(CSS)) return;
  registered.add(CSS);
  try {
    for (const [name, type] of PROPERTIES) CSS.registerProperty({ name, inherits: false, ...type });
  } catch {
    // Another copy of the library has registered them.
  }
}
