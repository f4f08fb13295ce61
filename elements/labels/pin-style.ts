// Moves one <d3-html>, leaving its `style` attribute to the page. What it is given here gives way to the page's own rules.
import { unsafeCSS } from 'lit';
import { cached, floatBits } from '../../src/math/arrays.js';
import type { Vec2 } from '../../src/math/types.js';
import { createSheet, sheetOf } from '../core/style-sheets.js';

/** The sides that an anchor may name, and so the states that a pin has for them. */
const SIDES = ['left', 'top', 'right', 'bottom'];

/** Layout hangs the box on a corner of the layer, whatever its size, and on whole pixels. `pin` wraps a selector. */
const rules = (pin: (selector: string) => string): string =>
  `${pin('*')} { position: fixed; inset: 0 100% 100% 0; place-self: unsafe center; width: max-content; pointer-events: auto }
  ${pin(':state(occluded)')} { visibility: hidden }
  ${SIDES.map((side, at) => `${pin(`:state(${side})`)} { ${SIDES[at ^ 2]}: auto }`).join('')}`;

const ownStyles = unsafeCSS(`:host { visibility: visible } ${rules((selector) => `:host(${selector})`)}`);

/** For a shadow root whose slots of the class `pin` each carry one. The transition tells of a `z-index` from the page. */
export const carrierStyles = unsafeCSS(
  `.pin { display: block; position: fixed; inset: 0; visibility: visible; pointer-events: none }
  .pin::slotted(*) { transition: z-index 1ms allow-discrete }
  ${rules((selector) => `.pin::slotted(${selector})`)}`,
);

const FAR = 1e6;
export const GONE = 'display: none !important';
/** It keeps its size, its focus and its place in the order of tabbing. */
export const PARKED = `translate: ${-FAR}px !important`;
export const UNSEEN = `${PARKED}; visibility: hidden !important`;

/** Floats of one sign are ordered as their bits are. Unlike a rank, this stays as it is while other pins move. */
const levelOf = (depth: number): number => -Math.sign(depth) * floatBits(Math.abs(depth));

export class PinStyle {
  /** What holds it out of sight, if anything. */
  rule = '';
  /** That of a pin that holds this one, which is placed first and carries it along. */
  outer?: PinStyle;
  #x = 0;
  #y = 0;
  /** The opacity that what it holds is seen through. */
  #fading = 1;
  #style?: CSSStyleDeclaration;
  #carrier?: HTMLElement;
  #document?: Document;
  #root?: ShadowRoot;
  #sheets: CSSStyleSheet[] = [];
  #states?: CustomStateSet;
  #translate = '';
  #level = NaN;
  /** The page's `z-index` for it. */
  #lifted = '';
  /** NaN while nothing is written. */
  #opacity = NaN;
  #anchor?: Vec2;
  #occluded = false;
  readonly #pin: HTMLElement;

  constructor(pin: HTMLElement) {
    this.#pin = pin;
  }

  /** A slot of its own moves it. Without one, as in an element that is not ours, a rule does, at twice the cost. True for a change. */
  rideOn(carrier: HTMLElement | undefined): boolean {
    const { ownerDocument } = this.#pin;
    if (ownerDocument === this.#document && carrier === this.#carrier) return false;
    this.#document = ownerDocument;
    this.#carrier = carrier;
    this.rule = '';
    this.#opacity = NaN;
    this.#lifted = '';
    const sheets = carrier ? [] : [sheetOf(ownerDocument, ownStyles), createSheet(ownerDocument, ':host {}')];
    this.#style = (carrier ?? (sheets[1].cssRules[0] as CSSStyleRule)).style;
    if (carrier) carrier.className = 'pin';
    // A subclass may have a shadow root of its own.
    else if (!(this.#root ??= this.#pin.shadowRoot ?? undefined))
      (this.#root = this.#pin.attachShadow({ mode: 'closed' })).append(document.createElement('slot'));
    const root = this.#root;
    if (root) root.adoptedStyleSheets = [...sheets, ...root.adoptedStyleSheets.filter((sheet) => !this.#sheets.includes(sheet))];
    this.#sheets = sheets;
    return true;
  }

  /** The page's `z-index` for a pin counts only within its slot, so the slot takes it over. */
  restack(): void {
    if (!this.#carrier) return;
    const lifted = getComputedStyle(this.#pin).zIndex.replace('auto', '');
    if (lifted !== this.#lifted) this.#style!.zIndex = (this.#lifted = lifted) || `${this.#level}`;
  }

  withdraw(rule: string): void {
    this.#opacity = NaN;
    this.#x = -FAR;
    this.#y = 0;
    this.#fading = this.outer ? this.outer.#fading : 1;
    if (rule !== this.rule) this.#style!.cssText = this.rule = rule;
  }

  /** Each write costs the browser a new style for the element. */
  moveTo(x: number, y: number, depth: number, anchor: Vec2, fading: number): void {
    const style = this.#style!;
    const opacity = (this.#fading = fading) / ((this.outer && this.outer.#fading) || 1);
    if (anchor !== this.#anchor) SIDES.forEach((side, at) => this.#setState(side, anchor[at & 1] === at >> 1));
    this.#anchor = anchor;
    if (opacity !== this.#opacity) {
      if (this.rule || this.#translate || opacity < 1) style.cssText = opacity < 1 ? `opacity: ${opacity}` : '';
      this.rule = this.#translate = '';
      this.#level = NaN;
      this.#opacity = opacity;
    }
    // Whole device pixels keep its text crisp.
    const ratio = this.#document!.defaultView!.devicePixelRatio;
    this.#x = Math.round(x * ratio) / ratio;
    this.#y = Math.round(y * ratio) / ratio;
    for (let { outer } = this; outer; { outer } = outer) {
      // One that moves by a rule is itself the box that this is placed in.
      const { offsetLeft = 0, offsetTop = 0, clientLeft = 0, clientTop = 0 } = outer.#carrier ? {} : outer.#pin;
      this.#x -= outer.#x + offsetLeft + clientLeft;
      this.#y -= outer.#y + offsetTop + clientTop;
    }
    const translate = `${this.#x}px ${this.#y}px`;
    const level = levelOf(depth);
    if (translate !== this.#translate) style.translate = this.#translate = translate;
    if (level !== this.#level) style.zIndex = this.#lifted || `${level}`;
    this.#level = level;
  }

  occlude(occluded: boolean): void {
    if (occluded !== this.#occluded) this.#setState('occluded', (this.#occluded = occluded));
  }

  #setState(name: string, on: boolean): void {
    if (on) (this.#states ??= this.#pin.attachInternals().states).add(name);
    else this.#states?.delete(name);
  }
}

const styles = new WeakMap<HTMLElement, PinStyle>();
export const styleOf = (pin: HTMLElement): PinStyle => cached(styles, pin, () => new PinStyle(pin));
