// A style sheet overrides an attribute in `parsed`, which is all that tags read. What was written waits in `overridden`.
// This is the side of the page's writes, and styles/override.ts that of the sheets.
import type { Attributed, Declared } from './attributes.js';
import { CASCADE } from './dirty.js';

/** Text with `var()`, for an attribute that is no colour. It means nothing until the element's own style fills it in. */
export interface Unresolved {
  readonly unresolved: string;
}

export const isUnresolved = (value: unknown): value is Unresolved => !!(value as Partial<Unresolved> | undefined)?.unresolved;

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
