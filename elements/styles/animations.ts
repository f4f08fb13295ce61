// Follows the transitions and animations that can change a scene. The browser runs them; their targets are read as their time moves.
import type { Cascade } from './cascade.js';
import { closeKeyframes, keyframesOf, openProperties } from './keyframes.js';
import { PROPERTIES } from './properties.js';
import type { Root } from './roots.js';
import { giveStyles } from './slots.js';

interface Followed {
  readonly target: Element;
  readonly effect: KeyframeEffect;
  /** As the page gave them. */
  readonly keyframes: Keyframe[];
  /** The properties that lack a first or a last keyframe. */
  readonly open: string[];
  /** It animates a variable, which elements below its target may use. */
  readonly passesDown: boolean;
  /** When its target was last read. */
  time?: number | CSSNumericValue | null;
}

export class Animations {
  /** The elements that they animate. */
  targets = new Set<Element>();
  #followed = new Map<Animation, Followed>();
  readonly #known = new WeakMap<Animation, Followed>();

  constructor(readonly cascade: Cascade) {}

  get count(): number {
    return this.#followed.size;
  }

  /** Asks the browser for them. `restyled` elements may have other resting values than before. */
  find(roots: Iterable<Root>, restyled: ReadonlySet<Element>): void {
    const followed = new Map<Animation, Followed>();
    const toClose: [Animation, Followed][] = [];
    for (const root of roots) {
      for (const animation of root.getAnimations()) {
        const known = this.#known.get(animation);
        const entry = known ?? this.#describe(animation);
        if (!entry || !this.cascade.concerns(entry.target)) continue;
        this.#known.set(animation, entry);
        followed.set(animation, entry);
        if (entry.open.length && (!known || restyled.has(entry.target))) toClose.push([animation, entry]);
      }
    }
    for (const [animation, entry] of this.#followed) if (!followed.has(animation)) this.#moved(entry);
    this.#followed = followed;
    this.targets = new Set(Array.from(followed.values(), ({ target }) => target));
    if (this.cascade.inline.grown) this.cascade.findReach();
    if (toClose.length) this.#close(toClose);
  }

  #describe(animation: Animation): Followed | undefined {
    const { reach } = this.cascade;
    const effect = animation.effect as KeyframeEffect;
    const { target } = effect;
    if (!target || effect.pseudoElement || !this.cascade.concerns(target)) return;
    const { animationName } = animation as CSSAnimation;
    const rule = reach.keyframes.get(animationName)?.rule;
    const keyframes = keyframesOf(effect, rule);
    const entries = keyframes.flatMap(Object.entries);
    const isOurs = entries.some(([name]) => PROPERTIES.has(name) || name === 'display');
    if (isOurs) this.cascade.inline.noteDeclarations(entries);
    const passesDown = entries.some(([name]) => !PROPERTIES.has(name) && reach.variables.has(name));
    const isUnknown = animationName && !rule;
    if (isOurs || passesDown || isUnknown) return { target, effect, keyframes, open: openProperties(keyframes), passesDown };
  }

  /** An open end is the attribute's value only if no rule sets the property, which shows while the keyframes are away. */
  #close(all: readonly [Animation, Followed][]): void {
    const targets = all.map(([, { target }]) => target);
    giveStyles(
      this.cascade.host.scene,
      targets.filter((target) => !this.cascade.ancestors.has(target)),
    );
    for (const [animation, { effect }] of all) if (!('transitionProperty' in animation)) effect.setKeyframes(null);
    const unset = all.map(([animation, { target, open }]) => {
      const style = getComputedStyle(target);
      return open.filter(
        (name) => 'transitionProperty' in animation || style.getPropertyValue(name) === PROPERTIES.get(name)!.initialValue,
      );
    });
    all.forEach(([, entry], at) => {
      entry.effect.setKeyframes(closeKeyframes(entry.target, entry.keyframes, unset[at]));
      entry.time = undefined;
    });
  }

  #moved({ target, passesDown }: Followed): void {
    this.cascade.markStale(target, passesDown);
  }

  /** Marks the targets of those whose time has moved. True while any runs, or has just been moved by a script. */
  advance(): boolean {
    let going = false;
    for (const [animation, entry] of this.#followed) {
      const { currentTime, playState } = animation;
      // A scroll timeline gives a percentage.
      const time = (currentTime as CSSUnitValue | null)?.value ?? currentTime;
      const hasMoved = time !== entry.time;
      if (hasMoved) this.#moved(entry);
      entry.time = time;
      going ||= hasMoved || playState === 'running';
    }
    return going;
  }
}
