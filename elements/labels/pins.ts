// Keeps a scene's <d3-html> elements over their points. Only the branches that hold one are given a slot, and so a layout.
import { project, type View } from '../../src/camera/view.js';
import type { Label } from '../../src/labels/label.js';
import { originOf } from '../../src/labels/sight.js';
import { AFFINE } from '../../src/math/affine.js';
import { cached } from '../../src/math/arrays.js';
import type { Vec2 } from '../../src/math/types.js';
import { HIDDEN } from '../../src/scene/store.js';
import type { SceneHost } from '../core/host.js';
import type { D3Node } from '../core/node.js';
import { parentOf } from '../core/placement.js';
import { sightOf } from './sight.js';

export interface Place {
  readonly x: number;
  readonly y: number;
  readonly depth: number;
  readonly opacity: number;
  readonly occluded: boolean;
  /** Behind the camera, past its near or far plane, or cut away. */
  readonly away: boolean;
  /** More than a whole view away from the view, where not even what overflows its box would show. It is not followed there. */
  readonly farOut: boolean;
}

export interface Pin extends D3Node {
  readonly values: D3Node['values'] & { readonly offset: Vec2 };
  /** Its width and height, as last measured; 0 until then. */
  readonly box: readonly number[];
  /** Null while it is hidden. A higher `level` is nearer. */
  pinTo(place: Place | null, level: number): void;
  /** Its box may have changed size. */
  measure(): void;
}

const layers = new WeakMap<SceneHost, Pins>();
export const pinsOf = (host: SceneHost): Pins => cached(layers, host, () => new Pins(host));

export class Pins {
  private readonly pins = new Set<Pin>();
  private readonly layer = document.createElement('div');
  private readonly slot = document.createElement('slot');
  private readonly resizes = new ResizeObserver((entries) => entries.forEach(({ target }) => (target as Pin).measure()));
  private orderVersion = -1;

  constructor(private readonly host: SceneHost) {
    // Whatever else the branches hold inherits the slot's style. Containment makes the layer the box that pins are placed in.
    Object.assign(this.slot.style, { display: 'block', visibility: 'hidden' });
    Object.assign(this.layer.style, {
      position: 'absolute',
      inset: 0,
      contain: 'strict',
      pointerEvents: 'none',
      transition: 'visibility 1ms',
    });
    this.layer.append(this.slot);
    this.layer.addEventListener('transitionend', ({ target }) => target === this.layer && this.followVisibility());
    host.afterFrame.add((view) => this.place(view));
  }

  /** Pins make themselves visible, so they would not inherit that the scene is not. */
  private followVisibility(): void {
    this.slot.style.display = getComputedStyle(this.layer).visibility === 'visible' ? 'block' : 'none';
  }

  add(pin: Pin): void {
    this.pins.add(pin);
    this.resizes.observe(pin, { box: 'border-box' });
  }

  delete(pin: Pin): void {
    this.pins.delete(pin);
    this.resizes.unobserve(pin);
    this.orderVersion = -1;
    if (!this.pins.size) this.assign();
  }

  /** The order of the slot is the order of tabbing. */
  private assign(): void {
    const { scene, store, canvas } = this.host;
    const order = this.pins.size ? store.documentOrder() : [];
    const branchOf = (element: Element): Element => (element.parentNode === scene ? element : branchOf(parentOf(element)!));
    const sorted = [...this.pins].filter((pin) => pin.isConnected).sort((a, b) => order[a.storeRow] - order[b.storeRow]);
    const branches = [...new Set(sorted.map(branchOf))];
    const assigned = this.slot.assignedElements();
    this.orderVersion = store.orderVersion;
    if (!this.layer.parentNode) canvas.after(this.layer);
    if (branches.length) this.followVisibility();
    if (branches.length !== assigned.length || branches.some((branch, at) => branch !== assigned[at]))
      this.slot.assign(...branches);
  }

  private place(view: View): void {
    if (!this.pins.size) return;
    const { store } = this.host;
    const sight = sightOf(this.host);
    const rearranged = this.orderVersion !== store.orderVersion;
    if (rearranged) this.assign();
    const order = store.documentOrder();
    const placed = [...this.pins].map((pin): [Pin, Place | null] => {
      const row = pin.storeRow;
      if (store.flags[row] & HIDDEN) return [pin, null];
      const { x, y, depth } = project(view, originOf(store.world, row * AFFINE));
      const away = !(depth >= view.near && depth <= view.far) || (store.content[row] as Label).isCut(store, row);
      const beyond = (at: number, axis: number, side: number): boolean =>
        Math.abs(at + pin.values.offset[axis] - side / 2) > side * 1.5 + pin.box[axis];
      const farOut = pin.box[0] > 0 && (beyond(x, 0, view.width) || beyond(y, 1, view.height));
      const occluded = !away && !farOut && sight.occluded(row, view);
      return [pin, { x, y, depth, away, farOut, opacity: store.opacity[row], occluded }];
    });
    placed.sort(([a, near], [b, far]) => (far?.depth ?? 0) - (near?.depth ?? 0) || order[a.storeRow] - order[b.storeRow]);
    placed.forEach(([pin, place], level) => pin.pinTo(place, level));
    // The observer would tell only after `whenRendered` has resolved.
    if (rearranged) for (const pin of this.pins) pin.measure();
  }
}
