// Probes: hidden elements in a scene, whose computed styles give its live colours and fonts.
import { cached } from '../../src/math/arrays.js';
import { BLACK } from '../../src/values/color.js';
import { fixedColor } from './colors.js';
import { SharedResource } from './leases.js';

export class Probes {
  readonly container = document.createElement('div');
  readonly all = new Set<{ reread(): void }>();
  readonly colors = new Map<string, ColorProbe>();

  /** For changes that no transition has reported: ones made just now, or while the scene was not displayed. */
  reread(): void {
    for (const probe of this.all) probe.reread();
  }

  ofColors(colors: readonly string[]): ColorProbe {
    return cached(this.colors, colors.join(), () => new ColorProbe(this, colors));
  }
}

/**
 * An `<i>` for each of some live colours. A transition reports each change. It runs on the `::before` (see the scene's styles),
 * so the element's own computed colour is always the new one, and reading thousands restyles nothing.
 */
class ColorProbe extends SharedResource {
  /** Null for a colour that names a variable which holds none. */
  readonly values = new Map<string, number | null>();
  readonly #elements = new Map<string, HTMLElement>();

  constructor(
    readonly probes: Probes,
    colors: readonly string[],
  ) {
    super();
    for (const css of colors) {
      const element = probes.container.appendChild(document.createElement('i'));
      element.style.color = element.style.backgroundColor = css;
      element.addEventListener('transitionend', () => this.#read(css));
      this.#elements.set(css, element);
    }
    probes.all.add(this);
    this.reread();
  }

  #read(css: string): void {
    const style = getComputedStyle(this.#elements.get(css)!);
    const color = fixedColor(style.color) ?? BLACK;
    // Where the value is invalid, the text inherits its colour and the background has none.
    const value = color >>> 24 && fixedColor(style.backgroundColor) === 0 ? null : color;
    if (value === this.values.get(css)) return;
    this.values.set(css, value);
    this.changed();
  }

  reread(): void {
    for (const css of this.#elements.keys()) this.#read(css);
  }

  protected dispose(): void {
    if (!this.probes.all.delete(this)) return;
    for (const element of this.#elements.values()) element.remove();
    this.probes.colors.delete([...this.#elements.keys()].join());
  }
}
