// A style sheet overrides an attribute in `parsed`, which is all that tags read. What was written waits in `overridden`.
import type { Attributed, Declared } from './attributes.js';
import { CASCADE } from './dirty.js';

/** Text with `var()`, for an attribute that is no colour. It means nothing until the element's own style fills it in. */
export interface Unresolved {
  readonly unresolved: string;
}

export const isUnresolved = (value: unknown): value is Unresolved => !!(value as Partial<Unresolved> | undefined)?.unresolved;

export const isOverridden = ({ overridden }: Attributed, name: string): boolean => !!overridden && name in overridden;

/** Undefined if the page has not set it. */
export function writtenOf({ parsed, overridden }: Attributed, name: string): unknown {
  if (overridden && name in overridden) return overridden[name];
  return Object.hasOwn(parsed, name) ? (parsed as Record<string, unknown>)[name] : undefined;
}

const isSame = (a: unknown, b: unknown): boolean =>
  a === b || (Array.isArray(a) && Array.isArray(b) && a.length === b.length && a.every((item, at) => item === b[at]));

/** Null unsets the attribute, and undefined gives it back what was written. True if that changes it. */
export function override(element: Attributed, { name, dirties }: Declared, value: unknown): boolean {
  const values = element.parsed as Record<string, unknown>;
  const overridden = (element.overridden ??= {});
  const old = Object.hasOwn(values, name) ? values[name] : undefined;
  if (!(name in overridden)) overridden[name] = old;
  if (value === undefined && !isUnresolved(overridden[name])) {
    value = overridden[name];
    delete overridden[name];
  }
  if (isSame(old, value ?? undefined)) return false;
  if (value == null) delete values[name];
  else values[name] = value;
  element.invalidate(dirties & ~CASCADE, name);
  return true;
}

/** Sets a write aside if the attribute is overridden, or is to be. False for any other, which takes effect as usual. */
export function setAside(element: Attributed, declared: Declared, value: unknown): boolean {
  const { name } = declared;
  const overridden = (element.overridden ??= {});
  if (isUnresolved(overridden[name]) && !isUnresolved(value)) {
    delete overridden[name];
    element.invalidate(CASCADE);
  }
  if (!(name in overridden) && !isUnresolved(value)) return false;
  overridden[name] = value ?? undefined;
  if (isUnresolved(value)) element.hasUnresolved = true;
  element.invalidate(CASCADE);
  return true;
}
