import { formatSpecifier } from 'd3-format';
import { cached } from '../../src/math/arrays.js';
import { quote, reportError } from '../core/announce.js';
import { declarationsOf, valueOf } from '../core/attributes.js';
import type { D3Node } from '../core/node.js';

/** By element and property: the bad value that was last reported. */
const reported = new WeakMap<D3Node, Map<string, string>>();

/** A property that holds a d3-format specifier. Null if it is not set or is bad, which is reported once. */
export function checkedFormat(element: D3Node, name: string): string | null {
  const specifier = valueOf<string>(element, name);
  try {
    if (specifier) formatSpecifier(specifier);
    reported.get(element)?.delete(name);
    return specifier;
  } catch {
    const known = cached(reported, element, () => new Map<string, string>());
    const { attribute } = declarationsOf(element).byName[name];
    if (known.get(name) !== specifier)
      reportError(element, `${attribute}=${quote(specifier)}: expected a d3-format specifier, such as .1f, $,d or .0%`);
    known.set(name, specifier!);
    return null;
  }
}
