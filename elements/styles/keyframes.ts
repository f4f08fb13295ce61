// An attribute is not part of the cascade, so the browser cannot start or end an animation at its value. This puts that value in.
import { STYLE } from '../../src/scene/changes.js';
import { cssOfColor } from '../../src/values/color.js';
import { type Declared, declarationsOf, declaredByProperty } from '../core/attributes.js';
import { ownValueOf } from '../core/data-attributes.js';
import { isUnresolved } from '../core/overrides.js';
import { isNode, parentOf } from '../core/placement.js';
import { writtenOf } from './override.js';
import { PROPERTIES } from './properties.js';
import { parse } from './read.js';

const textOf = (value: unknown): string => (isUnresolved(value) ? value.unresolved : [value].flat().join(' '));

/** The colour of a node's own `value`, if it has one. */
function mappedColorOf(element: Element): string | undefined {
  if (!isNode(element) || !element.sceneHost) return;
  const value = ownValueOf(element);
  if (value !== null) return cssOfColor(element.sceneHost.store.mapping.colormapOf(element.storeRow).colorOf(value));
}

/** What an element shows where no rule sets the property: its attribute, or what it inherits, or the default. */
function restingValue(element: Element, { name, dirties, initial, kind }: Declared): string {
  const isColor = name === 'color';
  let value = (isColor && mappedColorOf(element)) || (isNode(element) ? writtenOf(element, name) : undefined);
  const scene = element.closest('d3-scene');
  const inherits = isColor || name === 'ghost' || dirties & STYLE;
  for (let above = parentOf(element); value == null && inherits && above && above !== scene; above = parentOf(above)) {
    if (isNode(above) && above.isSet(name)) value = above.parsed[name as 'color'];
    if (isColor && isNode(above) && !above.painted) value = mappedColorOf(above) ?? value;
  }
  // What is solid fades from an opaque veil.
  if (name === 'ghost') return `${value === 0 ? 0 : value || 1}`;
  const noColor = isColor || name === 'fill' ? 'white' : 'transparent';
  return textOf(value ?? initial ?? (kind.type === 'color' ? noColor : ''));
}

/** Chromium leaves custom properties out of a CSS animation's keyframes, so they are taken from its rule. */
export function keyframesOf(effect: KeyframeEffect, rule?: CSSKeyframesRule): Keyframe[] {
  const frames: Keyframe[] = effect.getKeyframes().map(({ computedOffset, ...frame }) => ({ ...frame, offset: computedOffset }));
  for (const { keyText, style } of (rule?.cssRules ?? []) as Iterable<CSSKeyframeRule>) {
    const offsets = keyText.split(',').map((key) => parseFloat(key) / 100);
    for (const frame of frames.filter(({ offset }) => offsets.some((other) => Math.abs(other - offset!) < 1e-6))) {
      for (const name of style) if (name.startsWith('--')) frame[name] = style.getPropertyValue(name);
    }
  }
  return frames;
}

const givenBy = (frames: readonly Keyframe[], property: string): Keyframe[] =>
  frames.filter((frame) => frame[property] != null && frame[property] !== PROPERTIES.get(property)!.initialValue);

/** Our properties that the keyframes animate, and leave unsaid at the start or the end. */
export const openProperties = (frames: readonly Keyframe[]): string[] =>
  [...PROPERTIES.keys()].filter((property) => {
    const given = givenBy(frames, property);
    return given.length && (given[0].offset !== 0 || given.at(-1)!.offset !== 1);
  });

/** A copy of the keyframes, in which the properties start and end at the element's resting values unless they say otherwise. */
export function closeKeyframes(element: Element, original: readonly Keyframe[], properties: readonly string[]): Keyframe[] {
  const frames = original.map((frame) => ({ ...frame }));
  if (frames[0].offset) frames.unshift({ offset: 0 });
  if (frames.at(-1)!.offset !== 1) frames.push({ offset: 1 });
  for (const property of properties) {
    const declared = (isNode(element) ? declarationsOf(element).byProperty : declaredByProperty).get(property);
    if (!declared) continue;
    const given = givenBy(frames, property);
    // Lists interpolate only if they are as long, and of one unit.
    for (const frame of given) frame[property] = textOf(parse(declared, `${frame[property]}`) ?? frame[property]);
    const resting = restingValue(element, declared) || given[0][property];
    if (given[0].offset !== 0) frames[0][property] = resting;
    if (given.at(-1)!.offset !== 1) frames.at(-1)![property] = resting;
  }
  return frames;
}
