// Fonts as the scene's style resolves them, followed as that style changes and as web fonts arrive.
import type { TextLayout } from '../../src/labels/text.js';
import { type FontMetrics, measureFont } from '../../src/labels/typeset.js';
import { cached } from '../../src/math/arrays.js';
import type { SceneHost } from '../core/host.js';
import { SharedResource } from '../core/leases.js';

const SAMPLE = 'Wig 1';
const loadedFaces = (): number => [...document.fonts].filter(({ status }) => status === 'loaded').length;
const probesByHost = new WeakMap<SceneHost, Map<string, FontProbe>>();

/** A hidden element in one font. Its size, or a short transition on it, tells when that font changes. */
class FontProbe extends SharedResource {
  font!: FontMetrics;
  /** The last typesetter that was made for this font, and the values that it was made from. */
  typesetter?: { readonly inputs: readonly unknown[]; readonly set: (text: string) => TextLayout };
  #size = '';
  #faces = 0;
  readonly #element = document.createElement('b');
  readonly #resizes = new ResizeObserver(() => this.reread());
  readonly #listening = new AbortController();

  constructor(
    readonly host: SceneHost,
    readonly css: string,
  ) {
    super();
    const element = this.#element;
    const placing = { position: 'absolute', visibility: 'hidden', whiteSpace: 'pre', transition: 'font 1ms allow-discrete' };
    Object.assign(element.style, placing, { font: css });
    element.append(SAMPLE);
    element.addEventListener('transitionend', () => this.reread());
    document.fonts.addEventListener('loadingdone', () => this.reread(), { signal: this.#listening.signal });
    host.probes.container.append(element);
    host.probes.all.add(this);
    this.#resizes.observe(element);
    this.reread();
  }

  /** Starts the web fonts that a text needs, and has `whenRendered` wait for them. */
  readonly loadFonts = (text: string): void => {
    const { fonts } = document;
    if (!fonts.size || fonts.check(this.font.css, text)) return;
    this.host.track(fonts.load(this.font.css, text).then(() => this.#faces === loadedFaces() || this.reread()));
  };

  reread(): void {
    const style = getComputedStyle(this.#element);
    style.getPropertyValue('font-size');
    for (const transition of this.#element.getAnimations()) transition.finish();
    const { fontStyle, fontVariantCaps, fontWeight, fontStretch, fontSize, fontFamily, lineHeight } = style;
    if (!fontSize) return;
    const caps = fontVariantCaps === 'small-caps' ? fontVariantCaps : '';
    const css = `${fontStyle} ${caps} ${fontWeight} ${STRETCHES[parseFloat(fontStretch)] ?? ''} ${fontSize} ${fontFamily}`;
    // While the scene is not displayed, the last size stands.
    if (parseFloat(style.width)) this.#size = `${style.width} ${style.height}`;
    const key = `${css} ${lineHeight} ${this.#size} ${(this.#faces = loadedFaces())}`;
    if (key === this.font?.key) return;
    const metrics = measureFont(css, key);
    const pixels = parseFloat(lineHeight) || parseFloat(style.height) || metrics.lineHeight;
    this.font = { ...metrics, size: parseFloat(fontSize), lineHeight: pixels, cssLineHeight: lineHeight };
    this.changed();
  }

  protected dispose(): void {
    if (!this.host.probes.all.delete(this)) return;
    probesByHost.get(this.host)!.delete(this.css);
    this.#element.remove();
    this.#resizes.disconnect();
    this.#listening.abort();
  }
}

/** A canvas takes widths only by name. */
const STRETCHES: Record<number, string> = {
  50: 'ultra-condensed',
  62.5: 'extra-condensed',
  75: 'condensed',
  87.5: 'semi-condensed',
  112.5: 'semi-expanded',
  125: 'expanded',
  150: 'extra-expanded',
  200: 'ultra-expanded',
};

export function probeFont(host: SceneHost, css: string): FontProbe {
  const probes = cached(probesByHost, host, () => new Map<string, FontProbe>());
  return cached(probes, css, () => new FontProbe(host, css));
}
