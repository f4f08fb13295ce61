// Colours that follow the scene's style.
import { cached } from '../../src/math/arrays.js';
import { BLACK } from '../../src/values/color.js';
import { fixedColor, type Probes } from './colors.js';
import type { Resolver } from './resolving.js';
import { lease, Shared } from './shared.js';

const byScene = new WeakMap<Probes, Map<string, Probe>>();

/** An element that wears one live colour. A short transition on it tells when the colour changes. */
class Probe extends Shared {
  /** Null while it names a variable that holds no colour. */
  value: number | null;
  readonly #element = document.createElement('i');
  readonly #probes: Probes;
  readonly #css: string;

  constructor(probes: Probes, css: string) {
    super();
    this.#probes = probes;
    this.#css = css;
    this.#element.style.color = this.#element.style.backgroundColor = css;
    this.#element.addEventListener('transitionend', () => this.reread());
    probes.container.append(this.#element);
    probes.all.add(this);
    this.value = this.#read();
  }

  #read(): number | null {
    // Midway through the transition, the computed colour would still be the old one.
    getComputedStyle(this.#element).getPropertyValue('color');
    for (const transition of this.#element.getAnimations()) transition.finish();
    const style = getComputedStyle(this.#element);
    const value = fixedColor(style.color) ?? BLACK;
    // Where the value is invalid, the text inherits its colour and the background has none.
    return value >>> 24 && fixedColor(style.backgroundColor) === 0 ? null : value;
  }

  reread(): void {
    const value = this.#read();
    if (value === this.value) return;
    this.value = value;
    this.changed();
  }

  protected dispose(): void {
    if (!this.#probes.all.delete(this)) return;
    this.#element.remove();
    byScene.get(this.#probes)!.delete(this.#css);
  }
}

function probeOf(probes: Probes, css: string): Probe {
  const byCss = cached(byScene, probes, () => new Map<string, Probe>());
  return cached(byCss, css, () => new Probe(probes, css));
}

export const liveColor = (element: Resolver, css: string, slot: string): number | null =>
  lease(element, slot, css, () => probeOf(element.sceneHost!.probes, css)).resource.value;
