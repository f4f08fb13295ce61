// Keeps a scene's <d3-html> elements, its pins, over their points.
import { memoize } from '../../gpu/memoize.js';
import { project, type View } from '../../src/camera/view.js';
import type { Label } from '../../src/labels/label.js';
import { AnchorOcclusion } from '../../src/labels/occlusion.js';
import { AFFINE, originOf } from '../../src/math/affine.js';
import { cached } from '../../src/math/arrays.js';
import type { Changes } from '../../src/scene/changes.js';
import { HIDDEN, NO_CULL } from '../../src/scene/store.js';
import { ROOT } from '../../src/scene/tree.js';
import type { SceneHost } from '../core/host.js';
import { parentOf } from '../core/placement.js';
import type { D3Html } from '../d3-html.js';
import { ANCHOR_POINTS } from './attributes.js';
import { PinSlots, slotsIn } from './pin-slots.js';
import { INVISIBLE, NOT_DISPLAYED, OFF_SCREEN, type PinStyle, styleOf } from './pin-style.js';

/** So many pins are laid out wherever they are. The rest are deferred until they first come near the view. */
const ALWAYS_LAID_OUT = 200;

/** Events after which a pin's `z-index` may differ. Our transition reports any change, but a page's own `transition` replaces it. */
const RESTYLING = ['transitionend', 'pointerover', 'pointerout', 'focusin', 'focusout'];

const BORDER_BOX = { box: 'border-box' } as const;
const FOCUSABLE = 'a[href], button, input, select, textarea, summary, iframe, audio, video, [tabindex], [contenteditable]';
/** How many pins before and after the focus are laid out for the Tab key. Some may be disabled, or out of sight. */
const TAB_AHEAD = 32;

export const pinLayerOf = memoize((host: SceneHost): PinLayer => new PinLayer(host));

/** More than a whole view away from the view, where not even what overflows its box would show. */
const isFarOut = (at: number, side: number, size: number): boolean => Math.abs(at - side / 2) > side * 1.5 + size;

/** A pin inside another is laid out with it in any case, and would show there. */
const mayDefer = ({ sceneHost, storeRow, parentElement }: D3Html): boolean =>
  !(sceneHost!.store.flags[storeRow] & NO_CULL || parentElement?.closest('d3-html'));

const isFocusable = (element: Element): unknown => element.matches(FOCUSABLE) || element.shadowRoot?.querySelector(FOCUSABLE);
const mayTakeFocus = (pin: Element): boolean => [pin, ...pin.querySelectorAll('*')].some(isFocusable);

export class PinLayer {
  readonly #deferred = new Set<D3Html>();
  readonly #laidOut = new Map<D3Html, PinStyle>();
  readonly #layer = document.createElement('div');
  readonly #branches = document.createElement('div');
  readonly #slots: PinSlots;
  #resizes?: ResizeObserver;
  readonly #changes: Changes;
  readonly #restyled: D3Html[] = [];
  #shown = new Map<PinSlots, Set<Element>>();
  /** The pins that are laid out, in document order. */
  #sorted: D3Html[] = [];
  #nested = false;
  #orderVersion = -1;
  #viewKey = '';

  constructor(readonly host: SceneHost) {
    // Whatever else the branches hold is hidden with them. Containment makes the layer the box that pins are placed in.
    this.#branches.style.visibility = 'hidden';
    this.#layer.style.cssText = 'position: absolute; inset: 0; contain: strict; pointer-events: none; transition: visibility 1ms';
    this.#layer.append(this.#branches);
    this.#slots = new PinSlots(host.scene.shadowRoot!, this.#branches);
    this.#layer.addEventListener('transitionend', ({ target }) => target === this.#layer && this.#followVisibility());
    const syncPath = (event: Event): void => event.composedPath().forEach((node) => this.syncZIndex(node as D3Html));
    for (const type of RESTYLING) this.#layer.addEventListener(type, syncPath, true);
    this.#changes = host.store.watch();
    host.main.afterFrame.add((view) => this.#place(view));
    host.whileConnected((signal) => {
      const { window } = host;
      const resizes = new window.ResizeObserver((entries) => entries.forEach(({ target }) => this.#measure(target as D3Html)));
      for (const pin of this.#laidOut.keys()) resizes.observe(pin, BORDER_BOX);
      this.#resizes = resizes;
      signal.addEventListener('abort', () => resizes.disconnect());
      window.addEventListener('keydown', (event) => event.key === 'Tab' && this.#layOutForTab(event), { capture: true, signal });
    });
  }

  /** Only what is laid out can take focus. Tab goes to a neighbour of the pin that has it, or from outside to either end. */
  #layOutForTab(event: Event): void {
    if (!this.#deferred.size) return;
    const view = this.host.view();
    const order = this.host.store.order.byRow();
    const pins = [...this.#laidOut.keys(), ...this.#deferred].sort((a, b) => order[a.storeRow] - order[b.storeRow]);
    const focused = event.composedPath().find((node) => this.#laidOut.has(node as D3Html)) as D3Html | undefined;
    const at = pins.indexOf(focused!);
    const wanted = [pins.slice(at + 1), pins.slice(0, focused ? at : undefined).reverse()].flatMap((side) => {
      let left = TAB_AHEAD;
      return side.filter((pin) => left && this.#locate(pin, view).rule === OFF_SCREEN && mayTakeFocus(pin) && left--);
    });
    if (wanted.some((pin) => this.#deferred.has(pin))) this.#place(view, new Set(wanted));
  }

  /** Pins have `visibility: visible`, so they do not inherit it from a scene that is hidden. */
  #followVisibility(): void {
    this.#branches.hidden = getComputedStyle(this.#layer).visibility !== 'visible';
  }

  add(pin: D3Html): void {
    this.#deferred.add(pin);
  }

  delete(pin: D3Html): void {
    if (this.#deferred.delete(pin)) return;
    this.#laidOut.get(pin)!.hide(NOT_DISPLAYED);
    this.#laidOut.delete(pin);
    this.#resizes?.unobserve(pin);
    this.#orderVersion = -1;
    if (!this.#laidOut.size) this.#assignSlots();
  }

  /** In a microtask, so that many changes cost one pass of styling. */
  syncZIndex(pin: D3Html): void {
    if (!this.#laidOut.has(pin) || this.#restyled.push(pin) > 1) return;
    queueMicrotask(() => {
      for (const each of this.#restyled.splice(0)) this.#laidOut.get(each)?.syncZIndex();
    });
  }

  #measure(pin: D3Html): void {
    const { offsetWidth, offsetHeight, box } = pin;
    if (offsetWidth === box[0] && offsetHeight === box[1]) return;
    pin.box = [offsetWidth, offsetHeight];
    pin.showBox();
    if (this.#laidOut.get(pin)?.rule === OFF_SCREEN || this.#nested) pin.requestFrame();
  }

  #assignSlots(): void {
    const { scene, store, canvas, elements } = this.host;
    if (!this.#layer.parentNode) canvas.after(this.#layer);
    this.#followVisibility();
    this.#orderVersion = store.order.version;
    const order = this.#laidOut.size ? store.order.byRow() : [];
    const pins = (this.#sorted = [...this.#laidOut.keys()].sort((a, b) => order[a.storeRow] - order[b.storeRow]));
    const slotsOf = (parent: Element): PinSlots | undefined => (parent === scene ? this.#slots : slotsIn(parent));
    const shown = new Map<PinSlots, Set<Element>>();
    for (const pin of pins) {
      for (let child: Element = pin, parent; child !== scene && (parent = parentOf(child)); child = parent) {
        const slots = slotsOf(parent);
        const children = slots && cached(shown, slots, () => new Set());
        if (children?.has(child)) break;
        children?.add(child);
      }
    }
    for (const slots of this.#shown.keys()) if (!shown.has(slots)) slots.clear(this.#shown.get(slots)!);
    (this.#shown = shown).forEach((children, slots) => slots.show(children));
    this.#nested = false;
    for (const pin of pins) {
      const style = this.#laidOut.get(pin)!;
      if (style.setSlot(slotsOf(parentOf(pin)!)?.slotOf(pin))) this.syncZIndex(pin);
      style.outer = undefined;
      for (let row = pin.storeRow; !style.outer && (row = store.parent[row]) > ROOT;)
        style.outer = this.#laidOut.get(elements[row] as D3Html);
      this.#nested ||= !!style.outer;
    }
  }

  /** Where a pin is on screen, and the rule that holds it out of sight, if any. */
  #locate({ storeRow: row, parsed: { offset }, box }: D3Html, view: View) {
    const { store } = this.host;
    const { x: left, y: top, depth } = project(view, originOf(store.world, row * AFFINE));
    const [x, y] = [left + offset[0], top + offset[1]];
    let rule: string | undefined;
    if (store.flags[row] & HIDDEN || !store.content[row]) rule = NOT_DISPLAYED;
    else if (!(depth >= view.near && depth <= view.far) || (store.content[row] as Label).isCut(store, row)) rule = INVISIBLE;
    else if (isFarOut(x, view.width, box[0]) || isFarOut(y, view.height, box[1])) rule = OFF_SCREEN;
    return { x, y, depth, rule };
  }

  /** `wanted` pins are laid out wherever they are. */
  #place(view: View, wanted?: Set<D3Html>): void {
    const laidOut = this.#laidOut;
    const { store } = this.host;
    if (!laidOut.size && !this.#deferred.size) return this.#changes.clear();
    // While nothing but pins changes, the others stay as they are.
    const rows = this.#changes.rows.subarray(0, this.#changes.count);
    const viewKey = JSON.stringify(view) + this.host.window.devicePixelRatio;
    const onlyPinsChanged =
      !wanted && !this.#nested && viewKey === this.#viewKey && rows.every((row) => store.content[row]?.kind === 'html');
    const changed = onlyPinsChanged ? Array.from(rows, (row) => this.host.elements[row] as D3Html) : [];
    this.#viewKey = viewKey;
    this.#changes.clear();
    const added: D3Html[] = [];
    for (const pin of onlyPinsChanged ? changed : this.#deferred) {
      if (onlyPinsChanged && !this.#deferred.has(pin)) continue;
      if (laidOut.size >= ALWAYS_LAID_OUT && !wanted?.has(pin) && this.#locate(pin, view).rule && mayDefer(pin)) continue;
      this.#deferred.delete(pin);
      laidOut.set(pin, styleOf(pin));
      added.push(pin);
      this.#resizes?.observe(pin, BORDER_BOX);
    }
    const rearranged = laidOut.size && (added.length || this.#orderVersion !== store.order.version);
    if (rearranged) this.#assignSlots();
    for (const pin of onlyPinsChanged && !rearranged ? changed : this.#sorted) {
      const style = laidOut.get(pin);
      if (!style) continue;
      const { x, y, depth, rule } = this.#locate(pin, view);
      if (rule) style.hide(rule);
      else style.moveTo(x, y, depth, ANCHOR_POINTS[pin.parsed.anchor], store.opacity[pin.storeRow]);
      style.occlude(!rule && AnchorOcclusion.of(store).isOccluded(pin.storeRow, view));
    }
    // The ResizeObserver would report only after `whenRendered` has resolved.
    for (const pin of added) this.#measure(pin);
  }
}
