// Keeps a scene's <d3-html> elements over their points.
import { project, type View } from '../../src/camera/view.js';
import type { Label } from '../../src/labels/label.js';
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
import { GONE, PARKED, type PinStyle, styleOf, UNSEEN } from './pin-style.js';
import { sightOf } from './sight.js';

/** So many are laid out wherever they are. The rest wait until they first come near the view. */
const ALWAYS_AWAKE = 200;

/** What may change a pin's style. A page's own `transition` for pins replaces the one that tells of any change. */
const RESTYLING = ['transitionend', 'pointerover', 'pointerout', 'focusin', 'focusout'];

const BORDER_BOX = { box: 'border-box' } as const;
const FOCUSABLE = 'a[href], button, input, select, textarea, summary, iframe, audio, video, [tabindex], [contenteditable]';
/** How many pins before and after the focus are laid out for the Tab key. Some may be disabled, or out of sight. */
const TAB_AHEAD = 32;

const layers = new WeakMap<SceneHost, Pins>();
export const pinsOf = (host: SceneHost): Pins => cached(layers, host, () => new Pins(host));

/** More than a whole view away from the view, where not even what overflows its box would show. */
const isFarOut = (at: number, side: number, size: number): boolean => Math.abs(at - side / 2) > side * 1.5 + size;

/** One that slept inside another would show as part of it. */
const maySleep = ({ sceneHost, storeRow, parentElement }: D3Html): boolean =>
  !(sceneHost!.store.flags[storeRow] & NO_CULL || parentElement?.closest('d3-html'));

const mayTakeFocus = (pin: Element): boolean =>
  [pin, ...pin.querySelectorAll('*')].some(
    (element) => element.matches(FOCUSABLE) || element.shadowRoot?.querySelector(FOCUSABLE),
  );

export class Pins {
  readonly #asleep = new Set<D3Html>();
  readonly #awake = new Map<D3Html, PinStyle>();
  readonly #layer = document.createElement('div');
  readonly #branches = document.createElement('div');
  readonly #slots: PinSlots;
  #resizes?: ResizeObserver;
  readonly #changes: Changes;
  readonly #restyled: D3Html[] = [];
  #shown = new Map<PinSlots, Set<Element>>();
  /** Those that are awake, in the order of the document. */
  #sorted: D3Html[] = [];
  #nested = false;
  #orderVersion = -1;
  #viewKey = '';
  readonly #host: SceneHost;

  constructor(host: SceneHost) {
    this.#host = host;
    // Whatever else the branches hold is hidden with them. Containment makes the layer the box that pins are placed in.
    this.#branches.style.visibility = 'hidden';
    Object.assign(this.#layer.style, {
      position: 'absolute',
      inset: 0,
      contain: 'strict',
      pointerEvents: 'none',
      transition: 'visibility 1ms',
    });
    this.#layer.append(this.#branches);
    this.#slots = new PinSlots(host.scene.shadowRoot!, this.#branches);
    this.#layer.addEventListener('transitionend', ({ target }) => target === this.#layer && this.#followVisibility());
    const restackAll = (event: Event): void => event.composedPath().forEach((node) => this.restack(node as D3Html));
    for (const type of RESTYLING) this.#layer.addEventListener(type, restackAll, true);
    this.#changes = host.store.watch();
    host.afterFrame.add((view) => this.#place(view));
    host.whileConnected((signal) => {
      const { window } = host;
      const resizes = new window.ResizeObserver((entries) => entries.forEach(({ target }) => this.#measure(target as D3Html)));
      for (const pin of this.#awake.keys()) resizes.observe(pin, BORDER_BOX);
      this.#resizes = resizes;
      signal.addEventListener('abort', () => resizes.disconnect());
      window.addEventListener('keydown', (event) => event.key === 'Tab' && this.#wakeForTab(event), { capture: true, signal });
    });
  }

  /** Only what is laid out can take focus. Tab goes to a neighbour of the pin that has it, or from outside to either end. */
  #wakeForTab(event: Event): void {
    if (!this.#asleep.size) return;
    const view = this.#host.view();
    const order = this.#host.store.documentOrder();
    const pins = [...this.#awake.keys(), ...this.#asleep].sort((a, b) => order[a.storeRow] - order[b.storeRow]);
    const focused = event.composedPath().find((node) => this.#awake.has(node as D3Html)) as D3Html | undefined;
    const at = pins.indexOf(focused!);
    const wanted = [pins.slice(at + 1), pins.slice(0, focused ? at : undefined).reverse()].flatMap((side) => {
      let left = TAB_AHEAD;
      return side.filter((pin) => left && this.#locate(pin, view).rule === PARKED && mayTakeFocus(pin) && left--);
    });
    if (wanted.some((pin) => this.#asleep.has(pin))) this.#place(view, new Set(wanted));
  }

  /** Pins make themselves visible, so they would not inherit that the scene is not. */
  #followVisibility(): void {
    this.#branches.hidden = getComputedStyle(this.#layer).visibility !== 'visible';
  }

  add(pin: D3Html): void {
    this.#asleep.add(pin);
  }

  delete(pin: D3Html): void {
    if (this.#asleep.delete(pin)) return;
    this.#awake.get(pin)!.withdraw(GONE);
    this.#awake.delete(pin);
    this.#resizes?.unobserve(pin);
    this.#orderVersion = -1;
    if (!this.#awake.size) this.#assign();
  }

  /** In a microtask, so that many changes cost one pass of styling. */
  restack(pin: D3Html): void {
    if (!this.#awake.has(pin) || this.#restyled.push(pin) > 1) return;
    queueMicrotask(() => {
      for (const each of this.#restyled.splice(0)) this.#awake.get(each)?.restack();
    });
  }

  #measure(pin: D3Html): void {
    const { offsetWidth, offsetHeight, box } = pin;
    if (offsetWidth === box[0] && offsetHeight === box[1]) return;
    pin.box = [offsetWidth, offsetHeight];
    pin.showBox();
    if (this.#awake.get(pin)?.rule === PARKED || this.#nested) pin.requestFrame();
  }

  #assign(): void {
    const { scene, store, canvas, elements } = this.#host;
    if (!this.#layer.parentNode) canvas.after(this.#layer);
    this.#followVisibility();
    this.#orderVersion = store.orderVersion;
    const order = this.#awake.size ? store.documentOrder() : [];
    const pins = (this.#sorted = [...this.#awake.keys()].sort((a, b) => order[a.storeRow] - order[b.storeRow]));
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
      const style = this.#awake.get(pin)!;
      if (style.rideOn(slotsOf(parentOf(pin)!)?.slotOf(pin))) this.restack(pin);
      style.outer = undefined;
      for (let row = pin.storeRow; !style.outer && (row = store.parent[row]) > ROOT;)
        style.outer = this.#awake.get(elements[row] as D3Html);
      this.#nested ||= !!style.outer;
    }
  }

  /** Where a pin is on screen, and the rule that holds it out of sight, if any. */
  #locate(
    { storeRow: row, values: { offset }, box }: D3Html,
    view: View,
  ): { x: number; y: number; depth: number; rule?: string } {
    const { store } = this.#host;
    const { x: left, y: top, depth } = project(view, originOf(store.world, row * AFFINE));
    const [x, y] = [left + offset[0], top + offset[1]];
    let rule: string | undefined;
    if (store.flags[row] & HIDDEN || !store.content[row]) rule = GONE;
    else if (!(depth >= view.near && depth <= view.far) || (store.content[row] as Label).isCut(store, row)) rule = UNSEEN;
    else if (isFarOut(x, view.width, box[0]) || isFarOut(y, view.height, box[1])) rule = PARKED;
    return { x, y, depth, rule };
  }

  /** `wanted` pins are laid out wherever they are. */
  #place(view: View, wanted?: Set<D3Html>): void {
    const awake = this.#awake;
    const { store } = this.#host;
    if (!awake.size && !this.#asleep.size) return this.#changes.clear();
    const sight = sightOf(this.#host);
    // While nothing but pins changes, the others stay as they are.
    const rows = this.#changes.rows.subarray(0, this.#changes.count);
    const viewKey = JSON.stringify(view) + this.#host.window.devicePixelRatio;
    const few = !wanted && !this.#nested && viewKey === this.#viewKey && rows.every((row) => store.content[row]?.kind === 'html');
    const changed = few ? Array.from(rows, (row) => this.#host.elements[row] as D3Html) : [];
    this.#viewKey = viewKey;
    this.#changes.clear();
    const woken: D3Html[] = [];
    for (const pin of few ? changed : this.#asleep) {
      if (few && !this.#asleep.has(pin)) continue;
      if (awake.size >= ALWAYS_AWAKE && !wanted?.has(pin) && this.#locate(pin, view).rule && maySleep(pin)) continue;
      this.#asleep.delete(pin);
      awake.set(pin, styleOf(pin));
      woken.push(pin);
      this.#resizes?.observe(pin, BORDER_BOX);
    }
    const rearranged = awake.size && (woken.length || this.#orderVersion !== store.orderVersion);
    if (rearranged) this.#assign();
    for (const pin of few && !rearranged ? changed : this.#sorted) {
      const style = awake.get(pin);
      if (!style) continue;
      const { x, y, depth, rule } = this.#locate(pin, view);
      if (rule) style.withdraw(rule);
      else style.moveTo(x, y, depth, ANCHOR_POINTS[pin.values.anchor], store.opacity[pin.storeRow]);
      style.occlude(!rule && sight.occlusion.isOccluded(pin.storeRow, view));
    }
    // The observer would tell only after `whenRendered` has resolved.
    for (const pin of woken) this.#measure(pin);
  }
}
