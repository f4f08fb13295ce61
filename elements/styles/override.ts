// Puts what style sheets give in the place of what was written; see core/overrides.ts.
import { areEqual } from '../../src/math/arrays.js';
import type { Attributed, Declared } from '../core/attributes.js';
import { CASCADE } from '../core/dirty.js';
import { isUnresolved } from '../core/overrides.js';

export const isOverridden = ({ overridden }: Attributed, name: string): boolean => !!overridden && name in overridden;

/** Undefined if the page has not set it. */
export function writtenOf({ parsed, overridden }: Attributed, name: string): unknown {
  if (overridden && name in overridden) return overridden[name];
  return Object.hasOwn(parsed, name) ? (parsed as Record<string, unknown>)[name] : undefined;
}

const isSame = (a: unknown, b: unknown): boolean => a === b || (Array.isArray(a) && Array.isArray(b) && areEqual(a, b));

/** Null unsets the attribute, and undefined gives it back what was written. True if that changes it. */
export function override(element: Attributed, { name, dirties }: Declared, value: unknown, byRule = false): boolean {
  const repainted = name === 'color' && byRule !== !!element.painted;
  if (repainted) element.painted = byRule;
  const values = element.parsed as Record<string, unknown>;
  const overridden = (element.overridden ??= {});
  const old = Object.hasOwn(values, name) ? values[name] : undefined;
  if (!(name in overridden)) overridden[name] = old;
  if (value === undefined && !isUnresolved(overridden[name])) {
    value = overridden[name];
    delete overridden[name];
  }
  if (!repainted && isSame(old, value ?? undefined)) return false;
  if (value == null) delete values[name];
  else values[name] = value;
  element.invalidate(dirties & ~CASCADE, name);
  return true;
}
