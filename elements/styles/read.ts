// Turns an element's computed style into the values that its tag reads.
import { STYLE } from '../../src/scene/changes.js';
import { type Attributed, type Declared, declarationsOf, declaredByProperty } from '../core/attributes.js';
import { fixedColor } from '../core/colors.js';
import type { D3Node } from '../core/node.js';
import { isUnresolved } from '../core/overrides.js';
import type { WrapperStyle } from '../core/wrappers.js';
import { isOverridden, override, writtenOf } from './override.js';
import { PROPERTIES, registerProperties } from './properties.js';
import type { Reach } from './reach.js';
import { HAS_VARIABLE, substitute } from './variables.js';

/** Undefined for a bad value, which is ignored, as CSS does. */
export function parse(declared: Declared, text: string): unknown {
  if (!text) return undefined;
  // One rule gives many elements the same text.
  if (text === declared.lastText) return declared.lastValue;
  try {
    const value = declared.kind.read(text);
    if (value !== undefined && !ArrayBuffer.isView(value)) [declared.lastText, declared.lastValue] = [text, value];
    return value;
  } catch {
    return undefined;
  }
}

/** The value that rules give an attribute, if any. */
function styledValue(element: Element, style: CSSStyleDeclaration, declared: Declared): unknown {
  const property = declared.css!;
  let text = style.getPropertyValue(property);
  // The registered type refuses `0 90deg 0`.
  if (text === PROPERTIES.get(property)!.initialValue)
    text = property === '--d3-rotation' ? (element as HTMLElement).style.getPropertyValue(property) : '';
  else if (text.includes('currentcolor')) text = substitute(text, style);
  return parse(declared, text);
}

/** Attributes as they were written, by name. */
export type Texts = Map<string, string | string[]>;

/** The attributes that use variables. Colours are left out unless asked for: the scene's probes resolve those. */
export function textsWithVariables(element: Attributed, colors: boolean): Texts | undefined {
  if (!colors && !element.hasUnresolved) return undefined;
  let texts: Texts | undefined;
  const { byName } = declarationsOf(element);
  for (const name of Object.keys(colors ? { ...element.parsed, ...element.overridden } : (element.overridden ?? {}))) {
    const written = writtenOf(element, name) as string | string[];
    const isColor = colors && byName[name].kind.type.startsWith('color') && !!written && !ArrayBuffer.isView(written);
    if (isUnresolved(written)) (texts ??= new Map()).set(name, written.unresolved);
    else if (isColor && HAS_VARIABLE.test(`${written}`)) (texts ??= new Map()).set(name, written);
  }
  return texts;
}

/** Has the browser work out `calc()` and the like, as the value of a numeric property of the scene's probes. */
function calculate({ sceneHost }: D3Node, text: string): string {
  const [{ container }, property] = [sceneHost!.probes, '--d3-scale'];
  registerProperties(sceneHost!.window);
  container.style.setProperty(property, text);
  const value = getComputedStyle(container).getPropertyValue(property);
  return value === PROPERTIES.get(property)!.initialValue ? '' : value;
}

/** Null where a variable is undefined, which leaves the attribute unset. */
function resolve(element: D3Node, declared: Declared, text: string | string[], style: CSSStyleDeclaration): unknown {
  if (typeof text !== 'string') return parse(declared, text.map((item) => substitute(item, style) || 'white').join());
  const plain = substitute(text, style);
  return parse(declared, plain) ?? parse(declared, plain.includes('(') ? calculate(element, plain) : '') ?? null;
}

/**
 * Overrides each attribute that a rule sets or that is in `texts`, and gives the others back their written values. True for a change.
 * With `selectors`, a property is read only if its selector matches, which is several times quicker to ask.
 */
export function readElement(
  element: Attributed,
  { properties, hides }: Pick<Reach, 'properties' | 'hides'>,
  texts?: Texts,
  selectors?: ReadonlyMap<string, string>,
): boolean {
  const style = getComputedStyle(element);
  const { byName, byProperty } = declarationsOf(element);
  let changed = false;
  for (const property of properties) {
    const declared = byProperty.get(property);
    if (!declared) continue;
    const wasSet = isOverridden(element, declared.name);
    const selector = wasSet ? undefined : selectors?.get(property);
    if (selector !== undefined && !(selector && element.matches(selector))) continue;
    const value = styledValue(element, style, declared);
    if (value !== undefined) texts?.delete(declared.name);
    else if (!wasSet || texts?.has(declared.name)) continue;
    changed = override(element, declared, value, value !== undefined) || changed;
  }
  if (texts)
    for (const [name, text] of texts)
      changed = override(element, byName[name], resolve(element as D3Node, byName[name], text, style)) || changed;
  const isHidden = hides && style.display === 'none';
  if (isHidden) changed = override(element, byName.style, true) || changed;
  // What is left was overridden by rules and variables that have since gone.
  for (const name in element.overridden) {
    const isCurrent = name === 'style' ? isHidden : properties.has(byName[name].css!) || texts?.has(name);
    if (!isCurrent) changed = override(element, byName[name], undefined) || changed;
  }
  return changed;
}

export function restoreElement(element: Attributed): void {
  for (const name in element.overridden) override(element, declarationsOf(element).byName[name], undefined);
}

/** What elements that are no nodes pass down, as a group would. They are given from the outermost in. */
export function readWrappers(wrappers: readonly Element[], properties: ReadonlySet<string>): WrapperStyle {
  const passed: WrapperStyle = { color: null, opacity: 1, hidden: false };
  for (const wrapper of wrappers) {
    const style = getComputedStyle(wrapper);
    passed.hidden = style.display === 'none';
    for (const property of properties) {
      const declared = declaredByProperty.get(property);
      let value = declared && styledValue(wrapper, style, declared);
      if (value == null) continue;
      const { name, kind, dirties } = declared!;
      if (kind.type === 'color') value = fixedColor(value as string) ?? null;
      if (name === 'color') passed.color = value as number;
      else if (name === 'opacity') passed.opacity *= value as number;
      else if (name === 'ghost') passed.ghost = value as number | false;
      else if (dirties & STYLE) passed.style = { ...passed.style, [name]: value };
    }
  }
  return passed;
}
