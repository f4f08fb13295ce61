// Positions one <d3-html> without touching its `style` attribute. The page's own rules outrank these.
import { unsafeCSS } from 'lit';
import { cached, floatBits } from '../../src/math/arrays.js';
import type { Vec2 } from '../../src/math/types.js';
import { createSheet, sheetOf } from '../core/style-sheets.js';

/** The sides that an anchor may name, and so the states that a pin has for them. */
const SIDES = ['left', 'top', 'right', 'bottom'];

/** These put a pin's anchor on the layer's corner, on whole pixels and whatever its size. `pin` wraps a selector. */
const rules = (pin: (selector: string) => string): string =>
  `${pin('*')} { position: fixed; inset: 0 100% 100% 0; place-self: unsafe center; width: max-content; pointer-events: auto }
  ${pin(':state(occluded)')} { visibility: hidden }
  ${SIDES.map((side, at) => `${pin(`:state(${side})`)} { ${SIDES[at ^ 2]}: auto }`).join('')}`;

const ownStyles = unsafeCSS(`:host { visibility: visible } ${rules((selector) => `:host(${selector})`)}`);

/** For a shadow root whose `.pin` slots each hold a pin. The transition reports a `z-index` that the page sets. */
export const slotStyles = unsafeCSS(
  `.pin { display: block; position: fixed; inset: 0; visibility: visible; pointer-events: none }
  .pin::slotted(*) { transition: z-index 1ms allow-discrete }
  ${rules((selector) => `.pin::slotted(${selector})`)}`,
);

const FAR = 1e6;
export const NOT_DISPLAYED = 'display: none !important';
/** It keeps its size, its focus and its place in the order of tabbing. */
export const OFF_SCREEN = `translate: ${-FAR}px !important`;
export const INVISIBLE = `${OFF_SCREEN}; visibility: hidden !important`;

/** Floats of one sign are ordered as their bits are. Unlike a rank, this stays as it is while other pins move. */
const zIndexOf = (depth: number): number => -Math.sign(depth) * floatBits(Math.abs(depth));

export class PinStyle {
  /** The declarations that hide it, if any. */
  rule = '';
  /** That of the pin around this one, which is placed first and moves it too. */
  outer?: PinStyle;
  #x = 0;
  #y = 0;
  /** Its own opacity times those of the pins around it. */
  #totalOpacity = 1;
  #style?: CSSStyleDeclaration;
  #slot?: HTMLElement;
  #document?: Document;
  #root?: ShadowRoot;
  #sheets: CSSStyleSheet[] = [];
  #states?: CustomStateSet;
  #translate = '';
  #zIndex = NaN;
  #pageZIndex = '';
  /** NaN while nothing is written. */
  #opacity = NaN;
  #anchor?: Vec2;
  #occluded = false;

  constructor(readonly pin: HTMLElement) {}

  /** Its slot's inline style moves it. With no slot, as inside a <div>, a rule does, at twice the cost. True for a change. */
  setSlot(slot: HTMLElement | undefined): boolean {
    const { ownerDocument } = this.pin;
    if (ownerDocument === this.#document && slot === this.#slot) return false;
    this.#document = ownerDocument;
    this.#slot = slot;
    this.rule = '';
    this.#opacity = NaN;
    this.#pageZIndex = '';
    const sheets = slot ? [] : [sheetOf(ownerDocument, ownStyles), createSheet(ownerDocument, ':host {}')];
    this.#style = (slot ?? (sheets[1].cssRules[0] as CSSStyleRule)).style;
    if (slot) slot.className = 'pin';
    // A subclass may have a shadow root of its own.
    else if (!(this.#root ??= this.pin.shadowRoot ?? undefined))
      (this.#root = this.pin.attachShadow({ mode: 'closed' })).append(document.createElement('slot'));
    const root = this.#root;
    if (root) root.adoptedStyleSheets = [...sheets, ...root.adoptedStyleSheets.filter((sheet) => !this.#sheets.includes(sheet))];
    this.#sheets = sheets;
    return true;
  }

  /** The page's `z-index` for a pin counts only within its slot, so the slot takes it over. */
  syncZIndex(): void {
    if (!this.#slot) return;
    const pageZIndex = getComputedStyle(this.pin).zIndex.replace('auto', '');
    if (pageZIndex !== this.#pageZIndex) this.#style!.zIndex = (this.#pageZIndex = pageZIndex) || `${this.#zIndex}`;
  }

  hide(rule: string): void {
    this.#opacity = NaN;
    this.#x = -FAR;
    this.#y = 0;
    this.#totalOpacity = this.outer ? this.outer.#totalOpacity : 1;
    if (rule !== this.rule) this.#style!.cssText = this.rule = rule;
  }

  /** Each write costs the browser a new style for the element. */
  moveTo(x: number, y: number, depth: number, anchor: Vec2, totalOpacity: number): void {
    const style = this.#style!;
    const opacity = (this.#totalOpacity = totalOpacity) / ((this.outer && this.outer.#totalOpacity) || 1);
    if (anchor !== this.#anchor) SIDES.forEach((side, at) => this.#setState(side, anchor[at & 1] === at >> 1));
    this.#anchor = anchor;
    if (opacity !== this.#opacity) {
      if (this.rule || this.#translate || opacity < 1) style.cssText = opacity < 1 ? `opacity: ${opacity}` : '';
      this.rule = this.#translate = '';
      this.#zIndex = NaN;
      this.#opacity = opacity;
    }
    // Whole device pixels keep its text crisp.
    const ratio = this.#document!.defaultView!.devicePixelRatio;
    this.#x = Math.round(x * ratio) / ratio;
    this.#y = Math.round(y * ratio) / ratio;
    for (let { outer } = this; outer; { outer } = outer) {
      // One that moves by a rule is itself the box that this is placed in.
      const { offsetLeft = 0, offsetTop = 0, clientLeft = 0, clientTop = 0 } = outer.#slot ? {} : outer.pin;
      this.#x -= outer.#x + offsetLeft + clientLeft;
      this.#y -= outer.#y + offsetTop + clientTop;
    }
    const translate = `${this.#x}px ${this.#y}px`;
    const zIndex = zIndexOf(depth);
    if (translate !== this.#translate) style.translate = this.#translate = translate;
    if (zIndex !== this.#zIndex) style.zIndex = this.#pageZIndex || `${zIndex}`;
    this.#zIndex = zIndex;
  }

  occlude(occluded: boolean): void {
    if (occluded !== this.#occluded) this.#setState('occluded', (this.#occluded = occluded));
  }

  #setState(name: string, on: boolean): void {
    if (on) (this.#states ??= this.pin.attachInternals().states).add(name);
    else this.#states?.delete(name);
  }
}

const styles = new WeakMap<HTMLElement, PinStyle>();
export const styleOf = (pin: HTMLElement): PinStyle => cached(styles, pin, () => new PinStyle(pin));
